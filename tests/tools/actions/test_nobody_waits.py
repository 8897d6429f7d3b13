"""Whoever was promised an answer gets one, or a person who will give it."""

from datetime import timedelta

import pytest

from bot.sandbox.slack import STAFF
from domain.tasks import Cause, TaskKind
from tests.shop import DELIVERED, ON_ITS_WAY, open_shop
from tools.actions.staff import clicks
from tools.actions.tasks.refusals import StillOwed
from tools.services.errors import Unavailable

BROKEN = "The kettle in order 801 arrived broken. Refund please."
NOT_HERE = "Order 802 has not arrived."


@pytest.fixture
async def shop(database_url):
    async with open_shop(database_url) as shop:
        await shop.orders(
            {"order_id": "801", **DELIVERED},
            {"order_id": "802", "tracking_number": "412345670021", "promised_on": "2026-12-01", **ON_ITS_WAY},
        )
        yield shop


async def causes(shop, kind=TaskKind.HANDOVER):
    return [task.cause for task in await shop.open_tasks(kind)]


async def down(*args):
    raise Unavailable("service", "503")


async def test_a_delay_that_the_customer_finds_before_the_poll_is_answered_once(shop):
    await shop.carrier("輸送中", "802")
    shop.stage.clock.advance(timedelta(days=1))
    await shop.customer(NOT_HERE)
    await shop.wait(timedelta(minutes=15))
    assert ["running late" in text for text in shop.replies] == [True]


async def test_asking_where_a_lost_parcel_is_also_tells_what_happens_next(shop):
    await shop.stage.set_status(shop.bot, "802", "lost")
    await shop.customer("Where is order 802?")
    assert "arranged a replacement" in shop.replies[-1]


async def test_each_thread_that_is_promised_a_person_gets_one_and_keeps_it(shop):
    await shop.carrier("返品", "802")
    await shop.customer(NOT_HERE)
    await shop.carrier("配達完了", "802")
    assert await causes(shop) == [Cause.PARCEL_UNKNOWN] * 2


async def test_a_discarded_action_goes_to_a_person(database_url):
    async with open_shop(database_url, {"desk": {"draft": True}}) as shop:
        await shop.orders({"order_id": "801", **DELIVERED})
        await shop.customer(BROKEN)
        await shop.click("send", user=STAFF)
        await shop.customer("yes")
        await shop.click("discard", user=STAFF)
        assert (shop.refunded, await causes(shop)) == (0, [Cause.ACTION_DISCARDED])


async def test_a_dismissed_reply_goes_to_a_person(shop):
    shop.world.mailer.send = down
    await shop.customer("Where is order 801?")
    await shop.click("dismiss", user=STAFF)
    assert await causes(shop) == [Cause.SERVICE_DOWN]


async def test_an_unfinished_payout_cannot_be_dismissed(shop):
    await shop.customer(BROKEN)
    shop.world.gateway.payment = down
    await shop.customer("yes")
    [failed] = await shop.open_tasks(TaskKind.FAILED_JOB)
    with pytest.raises(StillOwed):
        await clicks.decline(shop.bot.desk, failed.id, STAFF)
    assert len(await shop.open_tasks(TaskKind.FAILED_JOB)) == 1


async def test_a_message_to_whoever_holds_the_conversation_is_chased_until_answered(shop):
    await shop.customer("I want to talk to a human")
    [hand_over] = await shop.open_tasks(TaskKind.HANDOVER)

    async def answer(text):
        await clicks.reply_to_customer(shop.bot.desk, hand_over.conversation_id, STAFF, text, text)

    await answer("How can I help?")
    await shop.wait(timedelta(hours=2))
    await shop.customer("It is about my kettle")
    await shop.wait(timedelta(minutes=59))
    assert await causes(shop) == []
    await shop.wait(timedelta(minutes=2))
    assert await causes(shop) == [Cause.UNANSWERED]
    await answer("Let me see.")
    await shop.wait(timedelta(hours=2))
    assert await causes(shop) == []


async def test_an_incident_asks_staff_once_to_contact_the_carrier(shop):
    rows = [{"order_id": f"90{n}", "tracking_number": f"41234567{n:04}", **ON_ITS_WAY} for n in range(6)]
    await shop.orders(*rows)
    await shop.carrier("遅延", *(row["order_id"] for row in rows))
    assert await causes(shop, TaskKind.CHORE) == [Cause.CONTACT_CARRIER]
    await shop.click("claim", "done", user=STAFF)
    assert await shop.open_tasks() == []


async def test_a_tracking_number_that_looks_like_a_card_is_given_whole(shop):
    await shop.orders(
        {"order_id": "803", "tracking_number": "4242424242424242", **ON_ITS_WAY, "carrier": "dhl"}
    )
    await shop.customer("Where is order 803?")
    assert "4242424242424242" in shop.replies[-1]
