"""A day in draft mode: no draft vanishes, outlives its purpose, or turns into consent."""

from datetime import timedelta

import pytest

from bot.sandbox.slack import APPROVER, STAFF
from domain.conversations import ConversationState
from domain.requests import Intent
from domain.tasks import Cause, TaskKind
from storage.tables import Conversation, Notice
from tests.shop import DELIVERED, open_shop
from tools.reports import build_report
from tools.reports.printing import as_text

BROKEN = "The kettle in order 801 arrived broken. Refund please."
WHERE = "Where is order 801?"
PHOTO = "Can you send a photo?"


@pytest.fixture
async def shop(database_url):
    async with open_shop(
        database_url, {"desk": {"draft": True, "language": "en", "shop_name": "Komorebi"}}
    ) as shop:
        await shop.orders({"order_id": "801", **DELIVERED})
        yield shop


async def report(shop):
    desk = shop.bot.desk
    return await build_report(desk.db, desk.rules, desk.now - timedelta(days=30), desk.now)


async def kinds(shop):
    return sorted((task.kind, task.cause) for task in await shop.open_tasks())


async def test_home_shows_a_draft_with_its_question(shop):
    home = await shop.home()
    await shop.customer(WHERE)

    assert "Draft: not sent yet" in home.shown
    assert WHERE in home.shown
    assert "has been delivered" in home.shown
    assert home.buttons == ["send", "edit", "discard"]


async def test_an_unsent_offer_stays_and_can_be_accepted_for_three_days_once_sent(shop):
    await shop.customer(BROKEN)
    for _ in range(3):
        await shop.wait(timedelta(days=2))
    assert (await report(shop)).outcomes.by_bot == 0

    await shop.click("send", user=STAFF)
    await shop.wait(timedelta(days=2))
    await shop.customer("yes")
    await shop.click("send", user=STAFF)

    assert shop.refunded == 4800


@pytest.mark.parametrize("question", [WHERE, BROKEN, "Hello"])
async def test_a_discarded_answer_becomes_a_hand_over(shop, question):
    await shop.customer(question)
    await shop.click("discard", user=STAFF)
    await shop.wait(timedelta(days=4))

    assert await kinds(shop) == [(TaskKind.HANDOVER, Cause.UNANSWERED)]
    assert question in (await shop.home()).shown
    assert (await report(shop)).outcomes.by_bot == 0


async def test_discarding_a_draft_that_a_later_one_overtook_calls_nobody(shop):
    await shop.customer("Hello", WHERE)
    first, _ = shop.slack.messages(button="discard")
    await shop.slack.click("discard", first)
    await shop.click("send", user=STAFF)

    assert await kinds(shop) == []


async def test_a_no_takes_an_unsent_offer_with_it(shop):
    await shop.customer(BROKEN, "no")
    offer, _ = shop.slack.messages(button="send")
    assert offer.buttons == []


@pytest.mark.parametrize("how", ["reply", "resolve"])
async def test_a_draft_goes_once_staff_have_answered_or_resolved(shop, how):
    await shop.customer(BROKEN)
    await (shop.fill_in("reply", reply="We will call you.") if how == "reply" else shop.click("resolve"))
    await shop.wait(timedelta(days=1))

    assert await kinds(shop) == []
    assert await shop.rows(Notice, Notice.kind == "chase") == []


async def test_an_offer_that_stands_keeps_its_terms_whatever_is_typed(shop):
    await shop.customer(BROKEN)
    await shop.click("edit", user=STAFF)
    words, _ = shop.slack.modal(STAFF).inputs
    assert "initial_value" not in words["element"]
    assert "4,800" in shop.slack.modal(STAFF).shown

    await shop.slack.submit({"reply": "So sorry!", "offer": "stands"}, user=STAFF)
    await shop.bot.idle()
    await shop.customer("yes")
    await shop.click("send", user=STAFF)

    assert shop.replies[0].startswith("So sorry!\n\nYou told us")
    assert shop.replies[0].endswith('reply "yes" within 3 days.\n\nKomorebi')
    assert shop.refunded == 4800


@pytest.mark.parametrize("offer_was_sent", [False, True])
async def test_a_yes_to_staffs_own_question_is_no_consent(shop, offer_was_sent):
    await shop.customer(BROKEN)
    if offer_was_sent:
        await shop.click("send", user=STAFF)
        await shop.customer(WHERE)
    await shop.fill_in("edit", reply=f"Order 801, ¥4,800: {PHOTO}", offer="withdrawn")
    await shop.customer("yes")

    assert shop.replies[-1].endswith(f"{PHOTO}\n\nKomorebi")
    assert (await kinds(shop), await shop.ledger()) == ([], [])
    assert "💬 yes" in (await shop.home()).shown


async def test_the_report_says_what_became_of_drafts(shop):
    for thread in range(4):
        await shop.customer(WHERE, thread=thread)
        await (
            shop.fill_in("edit", reply="It came on Saturday.")
            if thread == 0
            else shop.click("discard" if thread == 1 else "send")
        )
    await shop.customer(BROKEN, thread=5)
    await shop.fill_in("edit", offer="stands")

    found = await report(shop)
    assert {intent: each.model_dump() for intent, each in found.drafts.items()} == {
        Intent.ORDER_STATUS: {"unedited": 2, "edited": 1, "discarded": 1},
        Intent.REFUND: {"unedited": 1, "edited": 0, "discarded": 0},
    }
    assert "50% unedited, 25% edited, 25% discarded" in as_text(found)


async def test_resume_sends_what_waited_except_where_a_person_has_taken_over(database_url):
    async with open_shop(database_url) as shop:
        await shop.orders({"order_id": "801", **DELIVERED})
        await shop.slack.click("pause", await shop.home(APPROVER))
        await shop.customer(BROKEN)
        await shop.customer(WHERE, thread=2)
        await shop.click("take_over")
        await shop.slack.click("resume", await shop.home(APPROVER))
        await shop.bot.idle()
        await shop.customer("yes")

        assert shop.refunded == 4800
        assert await kinds(shop) == [(TaskKind.DRAFT, Cause.HELD)]
        assert len(await shop.rows(Conversation, Conversation.state == ConversationState.HELD)) == 1
