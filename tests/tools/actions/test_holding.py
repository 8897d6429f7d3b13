"""While a person holds a conversation, and when they hand it back."""

from datetime import timedelta

import pytest

from bot.sandbox.slack import COLLEAGUE, STAFF
from domain.tasks import Cause
from storage.tables import Conversation
from tests.shop import DELIVERED, open_shop

WHERE = "Where is order 801?"


@pytest.fixture
async def shop(database_url):
    async with open_shop(database_url, {"desk": {"language": "en"}}) as shop:
        await shop.orders({"order_id": "801", **DELIVERED})
        await shop.customer("I want to talk to a human")
        await shop.click("take_over", user=STAFF)
        yield shop


async def causes_later(shop):
    await shop.wait(timedelta(hours=2))
    return [task.cause for task in await shop.open_tasks()]


async def test_hand_back_answers_what_was_written_meanwhile(shop):
    await shop.fill_in("reply", reply="How can I help?")
    await shop.customer(WHERE)
    await shop.click("hand_back", user=STAFF)

    assert "has been delivered" in shop.replies[-1]
    assert await causes_later(shop) == []


async def test_hand_back_leaves_alone_what_a_person_answered(shop):
    await shop.customer(WHERE)
    await shop.fill_in("reply", reply="It came on Saturday.")
    await shop.click("hand_back", user=STAFF)

    assert shop.replies[-1] == "It came on Saturday."


@pytest.mark.parametrize("clicks", [(), ("hand_back",)])
async def test_a_promised_person_who_never_writes_is_chased_until_they_resolve(shop, clicks):
    await shop.click(*clicks, user=STAFF)
    assert "talk to a human" in (await shop.home(COLLEAGUE)).shown
    for _ in range(2):
        assert await causes_later(shop) == [Cause.UNANSWERED]
        await shop.click("accept_handover", user=STAFF)

    await shop.click("resolve", user=STAFF)
    assert await causes_later(shop) == []


@pytest.mark.parametrize(
    ("words", "needs_an_answer"),
    [
        ("Thanks!", False),
        ("Thank you so much for your help. Have a nice day!", False),
        ("ご丁寧にありがとうございました。助かりました。", False),
        ("Thanks. When will I hear more?", True),
        ("ありがとうございます。でも、まだ届いていません。", True),
        ("Thanks, but the lid is cracked too.", True),
        ("Thanks. The blue one, please.", True),
        ("yes", True),
    ],
)
async def test_only_a_plain_thank_you_needs_no_answer(shop, words, needs_an_answer):
    await shop.fill_in("reply", reply="I have looked into it.")
    await shop.customer(words)

    assert await causes_later(shop) == [Cause.UNANSWERED] * needs_an_answer


async def test_whoever_replies_takes_over(shop):
    await shop.fill_in("reply", COLLEAGUE, reply="I will look after this.")

    assert [each.owner for each in await shop.rows(Conversation)] == [COLLEAGUE]
