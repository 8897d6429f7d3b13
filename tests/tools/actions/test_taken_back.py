"""A request that is taken back after the last decision, and before anything is sent, is not paid."""

import pytest

from bot.sandbox.slack import APPROVER, STAFF
from domain.payouts import PayoutState
from tests.shop import DELIVERED, open_shop

BROKEN = "The camera in order 801 arrived broken. Refund please."
WITHDRAWAL = "Actually, please don't refund it."


@pytest.fixture
async def shop(database_url):
    async with open_shop(database_url, {"desk": {"language": "en"}}) as shop:
        yield shop


async def switch(shop, button):
    await shop.slack.click(button, await shop.home(APPROVER))
    await shop.bot.idle()


async def offered(shop, price):
    await shop.orders({"order_id": "801", "item": "Camera", "price": price, **DELIVERED})
    await shop.customer(BROKEN)


async def cleared_while_paused(shop, price):
    await offered(shop, price)
    await switch(shop, "pause")
    await shop.customer("yes")
    if shop.slack.messages(button="approve"):
        await shop.click("approve")
    assert await states(shop) == [PayoutState.APPROVED]


async def states(shop):
    return [payout.state for payout in await shop.ledger()]


@pytest.mark.parametrize("price", [4000, 62000], ids=["automatic", "approved"])
@pytest.mark.parametrize("thread", [1, 2])
async def test_a_withdrawal_stops_a_payout_that_waits_for_resume(shop, price, thread):
    await cleared_while_paused(shop, price)
    await shop.customer(WITHDRAWAL, thread=thread)
    await switch(shop, "resume")

    assert (shop.refunded, await states(shop)) == (0, [PayoutState.REFUSED])
    assert "took the request back" in (await shop.home()).shown


async def test_taking_the_conversation_over_does_not_let_it_go(shop):
    await cleared_while_paused(shop, 62000)
    await shop.customer(WITHDRAWAL)
    await shop.click("take_over", user=STAFF)
    await switch(shop, "resume")

    assert (shop.refunded, await states(shop)) == (0, [PayoutState.REFUSED])


async def test_it_is_heard_while_an_offer_for_another_order_is_open(shop):
    await shop.orders({"order_id": "802", "item": "Mug", "price": 1000, **DELIVERED})
    await cleared_while_paused(shop, 4000)
    await shop.customer("The mug in order 802 arrived broken. Refund please.")
    await shop.customer("Please don't refund order 801 after all.")
    await switch(shop, "resume")

    assert (shop.refunded, await states(shop)) == (0, [PayoutState.REFUSED])


async def test_other_words_stop_nothing(shop):
    await cleared_while_paused(shop, 4000)
    await shop.customer("Thank you!")
    await switch(shop, "resume")

    assert shop.refunded == 4000


async def test_an_approver_who_was_shown_the_withdrawal_can_still_pay(shop):
    await offered(shop, 62000)
    await shop.customer("yes", WITHDRAWAL)
    await shop.click("take_over", user=STAFF)
    await shop.click("approve", "approve")

    assert shop.refunded == 62000
