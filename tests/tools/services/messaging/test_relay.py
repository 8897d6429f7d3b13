import hmac
import json
import time

import pytest

from domain.value import Mistake
from tools.services.errors import Forged

POST = {"id": "form-1", "email": "hana@example.com", "text": "注文 1001 はいつ届きますか"}


@pytest.fixture
async def relay(connect):
    return (await connect({"RELAY_WEBHOOK_SECRET": "secret"})).webhooks["relay"]


def signed(post, *, secret=b"secret", age=0):
    body, timestamp = json.dumps(post).encode(), int(time.time() - age)
    signature = hmac.digest(secret, b"%d.%b" % (timestamp, body), "sha256").hex()
    return {"x-madoguchi-timestamp": str(timestamp), "x-madoguchi-signature": f"sha256={signature}"}, body


async def read(relay, **fields):
    [wrote] = await relay.interpret(relay.accept(*signed(POST | fields)).payload)
    return wrote


async def test_a_post_is_what_a_customer_wrote(relay):
    files = [{"name": "box.jpg", "url": "https://shop.example/box.jpg"}]
    wrote = await read(
        relay, id=7, name="花", subject=None, attachments=files, verified=True, device_token="phone"
    )
    assert (wrote.id, wrote.source, wrote.email, wrote.text) == (
        "relay:7",
        "relay",
        POST["email"],
        POST["text"],
    )
    assert (wrote.name, wrote.verified, wrote.device_token) == ("花", True, "phone")
    assert [file.model_dump(exclude_defaults=True) for file in wrote.attachments] == files


async def test_a_sender_is_unverified_unless_the_shop_says_so_and_then_gets_no_pushes(relay):
    wrote = await read(relay, device_token="phone")
    assert (wrote.verified, wrote.device_token) == (False, None)


async def test_posts_join_only_by_their_conversation(relay):
    first, second = [await read(relay, id=name, conversation="c") for name in "ab"]
    assert first.refs == second.refs != (await read(relay, id="c")).refs


async def test_card_numbers_are_masked_before_the_post_is_stored(relay):
    card = "4242 4242 4242 4242"
    assert card not in relay.accept(*signed(POST | {"text": card, "subject": card})).model_dump_json()


@pytest.mark.parametrize("wrong", [{"secret": b"guess"}, {"age": 600}, {"age": -600}])
async def test_a_wrong_secret_or_time_is_forged(relay, wrong):
    with pytest.raises(Forged):
        relay.accept(*signed(POST, **wrong))


@pytest.mark.parametrize(
    "wrong",
    [
        {"id": None},
        {"email": "a@example.com, b@example.com"},
        {"text": " "},
        {"verified": "no"},
        {"mesage": "typo"},
        {"written_at": "2026-12-01 10:00"},
        {"attachments": [{"name": "x", "url": "javascript:alert(1)"}]},
    ],
)
async def test_a_bad_field_is_named(relay, wrong):
    with pytest.raises(Mistake, match=f"^{next(iter(wrong))}"):
        relay.accept(*signed(POST | wrong))


@pytest.mark.parametrize("field", ["subject", "name", "email", "device_token"])
async def test_an_endless_field_is_refused_by_name(relay, field):
    with pytest.raises(Mistake, match=f"{field}: .* at most"):
        await read(relay, **{field: "1," * 50_000})


async def test_half_an_emoji_is_stored_as_a_question_mark(relay):
    assert (await read(relay, text="Thanks \ud83d")).text == "Thanks ?"
