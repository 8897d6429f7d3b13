"""A shop that does not pay large sums on a customer's word alone."""

import pytest

from bot.sandbox.slack import APPROVALS, STAFF
from bot.sandbox.slack.errors import ApiError
from domain.tasks import TaskKind
from tests.shop import DELIVERED, open_shop

LIMITS = {"low": 5000, "automatic": 50_000, "daily": 500_000, "photo": 5000, "goods_back": 20_000}
CONFIG = {"policy": {"limits": {"JPY": LIMITS}}, "desk": {"language": "en"}}
BROKEN = "The kettle in order 801 arrived broken. Refund please."
PHOTO = {"id": "F1", "name": "crack.jpg", "permalink": "https://shop.slack.com/files/U1/F1/crack.jpg"}


@pytest.fixture
async def shop(database_url):
    async with open_shop(database_url, CONFIG) as shop:
        yield shop


def images(card):
    return [block for block in card.blocks if block["type"] == "image"]


async def test_up_to_the_shops_sum_a_customers_word_is_enough(shop):
    await shop.orders({"order_id": "801", "price": 5000, **DELIVERED})
    await shop.customer(BROKEN, "yes")
    assert shop.refunded == 5000
    assert not any("photo" in reply for reply in shop.replies)


async def test_by_default_no_evidence_is_asked_for(database_url):
    async with open_shop(database_url) as shop:
        await shop.orders({"order_id": "801", "price": 45_000, **DELIVERED})
        await shop.customer(BROKEN, "yes")
        assert shop.refunded == 45_000


@pytest.mark.parametrize("words", ["", "Here you go.", "写真を送ります。"])
async def test_a_photo_that_follows_the_yes_reaches_the_approvers_card(shop, words):
    await shop.orders({"order_id": "801", "price": 9000, **DELIVERED})
    await shop.customer(BROKEN, "yes")
    [card] = shop.slack.messages(APPROVALS)
    assert "attach a photo" in shop.replies[0]
    assert "No photo has come yet" in card.shown
    assert f"What the customer says\n{BROKEN}" in card.shown.replace("*", "")

    await shop.customer(words, files=[PHOTO])

    assert "Thank you for the photo" in shop.replies[-1] or "お写真をお送りいただき" in shop.replies[-1]
    assert await shop.open_tasks(TaskKind.HANDOVER) == []
    assert [each["slack_file"] for each in images(card)] == [{"url": PHOTO["permalink"]}]
    assert shop.refunded == 0


async def test_a_photo_is_not_asked_for_twice_and_still_needs_a_persons_eye(shop):
    await shop.orders({"order_id": "801", "price": 9000, **DELIVERED})
    await shop.customer(BROKEN, files=[PHOTO])
    await shop.customer("yes")
    assert "attach a photo" not in shop.replies[0]
    assert shop.refunded == 0

    await shop.click("approve")
    assert shop.refunded == 9000


async def test_a_photo_before_the_yes_keeps_the_offer_open(shop):
    await shop.orders({"order_id": "801", "price": 9000, **DELIVERED})
    await shop.customer(BROKEN)
    await shop.customer("", files=[PHOTO])
    assert "Thank you for the photo" in shop.replies[-1]

    await shop.customer("yes")
    await shop.click("approve")
    assert shop.refunded == 9000


async def test_claiming_item_by_item_does_not_avoid_the_photo(shop):
    await shop.orders(
        *({"order_id": "801", "item": item, "price": 4000, **DELIVERED} for item in ("Kettle", "Mug"))
    )
    await shop.customer(BROKEN, "yes")
    await shop.customer("The mug in order 801 arrived broken. Refund please.", "yes", thread=2)
    assert shop.refunded == 4000
    assert len(await shop.open_tasks(TaskKind.APPROVAL)) == 1


async def test_dear_goods_come_back_at_the_shops_expense_and_the_card_says_who_took_them(shop):
    await shop.orders({"order_id": "801", "price": 30_000, **DELIVERED})
    await shop.customer(BROKEN, files=[PHOTO])
    await shop.customer("yes")
    assert all("We pay the return postage" in reply for reply in shop.replies)
    assert images(shop.slack.messages(button="received")[0])

    await shop.click("received", user=STAFF)
    [card] = shop.slack.messages(APPROVALS)
    assert f"received by <@{STAFF}>" in card.shown
    assert "confirm" in card.find_button("reject")[0]
    await shop.click("approve")
    assert shop.refunded == 30_000


async def test_staff_need_no_evidence(shop):
    await shop.orders({"order_id": "801", "price": 30_000, **DELIVERED})
    await shop.staff("refund order 801, it arrived broken")
    await shop.click("confirm", user=STAFF)
    assert shop.refunded == 30_000


async def test_a_photo_that_slack_cannot_fetch_does_not_keep_the_card_away(shop, monkeypatch):
    add = shop.slack.workspace.add

    def refuse_images(channel, content, *more, **named):
        if any(block["type"] == "image" for block in content.get("blocks", ())):
            raise ApiError("invalid_blocks")
        return add(channel, content, *more, **named)

    monkeypatch.setattr(shop.slack.workspace, "add", refuse_images)
    await shop.orders({"order_id": "801", "price": 9000, **DELIVERED})
    await shop.customer(BROKEN, files=[PHOTO])
    await shop.customer("yes")

    [card] = shop.slack.messages(APPROVALS)
    assert not images(card)
    assert "crack.jpg" in card.shown
