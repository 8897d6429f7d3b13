"""The team's control over the bot, and what happens as time passes."""

from datetime import timedelta

import pytest

from bot.sandbox.slack import APPROVER, STAFF
from domain.conversations import ConversationState, Ending
from domain.payouts import PayoutState
from domain.tasks import TaskKind
from storage.tables import Case, Conversation, Incident, Notice
from tests.shop import DELIVERED, ON_ITS_WAY, open_shop
from tools.actions.staff import clicks
from tools.services.errors import Unavailable

BROKEN = "The kettle in order 801 arrived broken. Refund please."


@pytest.fixture
async def shop(database_url):
    async with open_shop(database_url) as shop:
        await shop.orders({"order_id": "801", **DELIVERED})
        yield shop


@pytest.fixture
async def drafting(database_url):
    async with open_shop(database_url, {"desk": {"draft": ["refund"]}}) as shop:
        await shop.orders({"order_id": "801", **DELIVERED})
        yield shop


async def parcels(shop, count):
    rows = [
        {
            "order_id": f"90{n}",
            "email": f"c{n}@example.com",
            "tracking_number": f"41234567{n:04}",
            **ON_ITS_WAY,
        }
        for n in range(count)
    ]
    await shop.orders(*rows)
    return [row["order_id"] for row in rows]


async def notices(shop, kind):
    return [
        each.facts
        for each in sorted(await shop.rows(Notice, Notice.kind == kind), key=lambda each: each.created_at)
    ]


async def test_draft_mode_holds_the_reply_then_the_action_for_its_intents_only(drafting):
    shop = drafting
    await shop.customer("Where is order 801?", BROKEN)
    assert len(shop.replies) == 1
    await shop.click("send", user=STAFF)
    await shop.customer("yes")
    assert shop.refunded == 0
    await shop.click("send", user=STAFF)
    assert (shop.refunded, len(shop.replies)) == (4800, 2)


async def test_a_yes_does_not_answer_a_draft(drafting):
    await drafting.customer(BROKEN, "yes")
    assert (await drafting.ledger(), drafting.replies) == ([], [])
    assert len(await drafting.open_tasks(TaskKind.DRAFT)) == 1


async def test_the_pause_holds_payouts_and_replies_until_resumed(shop):
    await shop.customer(BROKEN)
    await clicks.set_pause(shop.bot.desk, APPROVER, True)
    await shop.customer("yes", "Where is order 801?")
    assert (shop.refunded, len(shop.replies)) == (0, 1)
    await clicks.set_pause(shop.bot.desk, APPROVER, False)
    await shop.bot.idle()
    assert shop.refunded == 4800


async def test_while_a_person_holds_it_the_bot_says_nothing(shop):
    await shop.orders({"order_id": "802", "price": 62000, **DELIVERED})
    await shop.customer("Order 802 is defective, refund please", "yes")
    await shop.click("take_over", user=STAFF)
    said = shop.replies
    await shop.customer("Where is order 801?")
    await shop.click("approve", "approve")
    assert (shop.refunded, shop.replies) == (62000, said)
    await shop.click("hand_back", user=STAFF)
    await shop.customer("Where is order 801?")
    assert "has been delivered" in shop.replies[-1]


async def test_an_approver_can_pay_less_and_the_customer_hears_the_real_sum(shop):
    await shop.orders({"order_id": "802", "price": 62000, **DELIVERED})
    await shop.customer("Order 802 is defective, refund please", "yes")
    await shop.click("approve_less")
    assert await shop.slack.submit({"amount": "70000"})
    await shop.slack.submit({"amount": "30,000"})
    await shop.bot.idle()
    assert shop.refunded == 30000
    assert "refunded ¥30,000" in shop.replies[-1]


@pytest.mark.parametrize("text", ["I want to talk to a human", "Please cancel order 802"])
async def test_what_waits_is_chased_after_one_business_hour_and_escalated_after_four(shop, text):
    await shop.orders({"order_id": "802", "status": "paid"})
    await shop.wait(timedelta(hours=7, minutes=30))
    await shop.customer(text)
    seen = []
    for hours in (15, 1.1, 2.5, 0.5, 24):  # 08:30, 09:36, 12:06, 12:36, a day on
        await shop.wait(timedelta(hours=hours))
        seen.append([facts["escalated"] for facts in await notices(shop, "chase")])
    assert seen == [[], [False], [False], [False, True], [False, True]]


async def test_endings_are_told_apart_and_a_new_message_reopens(shop):
    await shop.customer("Where is order 801?", "Thank you!")
    await shop.customer("Where is order 801?", thread=2)
    await shop.wait(timedelta(days=4))
    assert {each.ending for each in await shop.rows(Conversation)} == {Ending.CONFIRMED, Ending.SILENT}
    await shop.customer(BROKEN, thread=2)
    [reopened] = await shop.rows(Conversation, Conversation.state == ConversationState.BOT)
    assert (reopened.reopened, reopened.ending) == (1, None)


async def test_many_delays_are_one_incident_and_customers_hear_when_staff_say_so(shop):
    order_ids = await parcels(shop, 7)
    await shop.carrier("遅延", *order_ids)
    assert (len(await shop.rows(Incident)), await shop.rows(Case, Case.alerted), shop.replies) == (1, [], [])
    await shop.click("notify_all", "notify_all", user=STAFF)
    assert len({sent.to for sent in shop.world.mailer.sent}) == len(shop.replies) == 7
    await shop.carrier("配達完了", *order_ids)
    assert (await shop.rows(Incident))[0].resolved_at


async def test_a_carrier_outage_is_one_hand_over_that_closes_by_itself(shop):
    order_ids = await parcels(shop, 7)
    await shop.carrier("timeout", *order_ids)
    await shop.wait(timedelta(minutes=15))
    assert len(await shop.open_tasks()) == len(await shop.rows(Incident)) == 1
    await shop.carrier("輸送中", *order_ids)
    assert (await shop.open_tasks(), await shop.rows(Case, Case.resolved_at.is_(None)), shop.replies) == (
        [],
        [],
        [],
    )


async def test_held_parcels_reach_staff_as_one_digest_a_day(shop):
    await shop.carrier("持戻（ご不在）", *await parcels(shop, 3))
    await shop.wait(timedelta(hours=1))
    await shop.wait(timedelta(hours=1))
    assert [len(facts["case_ids"]) for facts in await notices(shop, "digest")] == [3]


async def test_last_weeks_figures_are_posted_once_on_monday(shop):
    await shop.customer(BROKEN, "yes")
    for days in (1, 5, 1):
        await shop.wait(timedelta(days=days))
    assert [facts["conversations"] for facts in await notices(shop, "report")] == [1]


async def test_news_of_a_parcel_also_goes_to_the_customers_device(shop):
    await shop.orders(
        {"order_id": "802", "tracking_number": "412345670021", "device_token": "phone-1", **ON_ITS_WAY}
    )
    await shop.carrier("遅延", "802")
    [push] = shop.world.pusher.sent
    assert (push.to, "遅れ" in push.text) == ("phone-1", True)


async def test_one_apology_coupon_is_offered_for_verified_trouble(database_url):
    async with open_shop(database_url, {"policy": {"apology_coupons": True}}) as shop:
        await shop.orders({"order_id": "802", "tracking_number": "412345670021", **ON_ITS_WAY})
        await shop.customer("注文802のお詫びにクーポンをください", "はい")
        assert shop.world.books.coupons == {}
        await shop.carrier("遅延", "802")
        await shop.customer("はい")
        await shop.customer("注文802のお詫びにクーポンをください", "はい", thread=2)
        assert [coupon.amount.minor for coupon in shop.world.books.coupons.values()] == [1000]


async def test_a_job_that_keeps_failing_is_set_aside_and_can_be_retried(shop):
    async def down(order):
        raise Unavailable("gateway", "503")

    await shop.customer(BROKEN)
    shop.world.gateway.payment = down
    await shop.customer("yes", "Where is order 801?")
    assert "has been delivered" in shop.replies[-1]
    assert (shop.refunded, len(await shop.open_tasks(TaskKind.FAILED_JOB))) == (0, 1)
    del shop.world.gateway.payment
    await shop.click("retry", user=STAFF)
    assert [payout.state for payout in await shop.ledger()] == [PayoutState.SUCCEEDED]
