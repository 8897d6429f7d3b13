"""What has waited is not sent once it has stopped being true, and parcels' news reaches someone."""

from datetime import timedelta

import pytest

from bot.sandbox.slack import ALERTS, STAFF
from domain.tasks import Cause, TaskKind
from tests.shop import DELIVERED, ON_ITS_WAY, open_shop
from tools.services.errors import OutcomeUnknown, Unavailable

BROKEN = "The kettle in order 801 arrived broken. Refund please."
WHERE = "Where is order 802?"
ORDERS = (
    {"order_id": "801", **DELIVERED},
    {"order_id": "802", "tracking_number": "412345670021", "stock": 0, **ON_ITS_WAY},
)


@pytest.fixture
async def shop(database_url, request):
    async with open_shop(
        database_url, {"desk": {"language": "en", "draft": getattr(request, "param", False)}}
    ) as shop:
        await shop.orders(*ORDERS)
        await shop.carrier("輸送中", "802")
        yield shop


in_draft_mode = pytest.mark.parametrize("shop", [True], indirect=True)


def told(shop, words):
    return sum(words in text for text in shop.replies)


def alerts(shop, words):
    return [post for post in shop.slack.messages(ALERTS) if words in post.shown]


async def causes(shop, kind=TaskKind.HANDOVER):
    return [task.cause for task in await shop.open_tasks(kind)]


async def test_retry_does_not_tell_of_a_refund_that_has_failed_since(shop, monkeypatch):
    async def down(mail):
        raise Unavailable("mail", "503")

    await shop.customer(BROKEN)
    with monkeypatch.context() as outage:
        outage.setattr(shop.world.mailer, "send", down)
        await shop.customer("yes")
    await shop.fail_refunds()

    await shop.click("retry")

    assert (told(shop, "We have refunded"), told(shop, "has not reached you")) == (0, 1)
    assert any("no longer true" in post.shown for post in shop.slack.messages())


async def write_while_mail_drops(shop, text, *, arrives):
    send = shop.world.mailer.send

    async def unheard(mail):
        if arrives:
            await send(mail)
        raise OutcomeUnknown("mail", "the connection dropped")

    with pytest.MonkeyPatch.context() as outage:
        outage.setattr(shop.world.mailer, "send", unheard)
        await shop.customer(text)


async def test_a_yes_to_an_offer_that_arrived_and_was_then_withdrawn_goes_to_a_person(shop):
    await write_while_mail_drops(shop, BROKEN, arrives=True)
    await shop.orders(ORDERS[0] | {"price": 4200})
    await shop.click("retry")

    await shop.customer("yes")

    assert "passed this to our team" in shop.replies[-1]
    assert Cause.ORDER_CHANGED in await causes(shop)
    assert shop.refunded == 0


async def test_so_does_a_yes_whose_answer_was_to_state_that_offer_again(shop):
    await write_while_mail_drops(shop, BROKEN, arrives=True)
    await write_while_mail_drops(shop, "yes", arrives=False)
    await shop.orders(ORDERS[0] | {"price": 4200})

    await shop.click("retry", "retry")

    assert "passed this to our team" in shop.replies[-1]
    assert (await causes(shop), shop.refunded) == ([Cause.ORDER_CHANGED], 0)


async def test_an_offer_that_arrived_though_its_sending_failed_is_not_made_anew(shop):
    await write_while_mail_drops(shop, BROKEN, arrives=True)
    await shop.customer("yes", "yes")
    earlier = list(shop.replies)

    await shop.click("retry")

    assert (shop.replies, shop.refunded) == (earlier, 4800)


@pytest.mark.parametrize("arrives", [True, False])
async def test_a_notice_from_quiet_hours_is_sent_only_if_it_still_holds(shop, arrives):
    await shop.wait(timedelta(hours=12))
    await shop.carrier("住所不明", "802")
    if arrives:
        await shop.carrier("配達完了", "802")

    await shop.wait(timedelta(hours=11))

    assert len(shop.replies) == (not arrives)


@in_draft_mode
@pytest.mark.parametrize("words", [[WHERE], ["Where is my order?", "802"]])
async def test_an_outdated_draft_is_written_again(shop, words):
    await shop.orders({"order_id": "803", "status": "paid"})
    for text in words[:-1]:
        await shop.customer(text)
        await shop.click("send")
    await shop.customer(words[-1])
    await shop.orders(ORDERS[1] | DELIVERED)

    await shop.click("send", user=STAFF)
    assert "no longer true" in shop.slack.ephemerals(STAFF)[-1].shown
    await shop.click("send")

    assert (told(shop, "802 is on its way"), told(shop, "802 has been delivered")) == (0, 1)


@in_draft_mode
async def test_an_offer_at_a_price_since_corrected_is_made_again(shop):
    await shop.customer(BROKEN)
    await shop.orders(ORDERS[0] | {"price": 480})
    await shop.wait(timedelta(minutes=15))
    await shop.click("send")

    assert (told(shop, "¥4,800"), told(shop, "¥480")) == (0, 1)


@in_draft_mode
async def test_news_of_a_payout_replaces_its_unsent_older_news(shop):
    await shop.orders(ORDERS[0] | {"price": 62_000})
    await shop.customer(BROKEN)
    await shop.click("send")
    await shop.customer("yes")
    await shop.click("send", "approve")

    home = await shop.home()
    assert ("We have refunded" in home.shown, "needs a review" in home.shown) == (True, False)


async def test_a_lost_and_refunded_order_is_not_on_its_way(shop):
    await shop.carrier("紛失", "802")
    earlier = len(shop.replies)
    await shop.customer(WHERE)

    (answer,) = shop.replies[earlier:]
    assert "on its way" not in answer
    assert "We have refunded ¥4,800" in answer


@pytest.mark.parametrize("again", [BROKEN, "Has my refund for order 801 gone through?"])
async def test_whoever_asks_again_hears_that_it_was_paid_and_when(shop, again):
    await shop.customer(BROKEN, "yes")
    await shop.wait(timedelta(days=2))
    await shop.customer(again, thread=2)

    assert "We have refunded ¥4,800" in shop.replies[-1]
    assert "Tuesday, December 1" in shop.replies[-1]


@pytest.mark.parametrize("between", [[], ["輸送中"], ["遅延"]])
async def test_an_address_that_fails_again_is_news_and_then_a_persons(shop, between):
    for words in "住所不明", *between, "住所不明":
        await shop.carrier(words, "802")
    await shop.wait(timedelta(minutes=15))
    assert (told(shop, "could not find the address"), len(alerts(shop, "New trouble"))) == (2, 1)

    for _ in range(3):
        await shop.carrier("住所不明", "802")
    assert await causes(shop) == [Cause.ADDRESS_KEEPS_FAILING]


async def test_new_trouble_on_a_closed_case_is_posted_anew(shop):
    await shop.carrier("遅延", "802")
    await shop.click("close_case")
    await shop.carrier("紛失", "802")

    assert len(alerts(shop, "New trouble: Lost")) == 1


@pytest.mark.parametrize(
    "missed",
    [
        "I missed yesterday's redelivery of order 802.",
        "I missed the redelivery of order 802 on December 2. Can you bring it again?",
        "注文802、昨日の再配達を受け取れませんでした。もう一度お願いします。",
    ],
)
async def test_a_booked_day_is_in_the_status_and_missing_it_is_no_bad_day(shop, missed):
    await shop.carrier("ご不在", "802")
    await shop.customer("Please redeliver order 802 tomorrow.", "yes", WHERE)
    assert "booked for: Wednesday, December 2" in shop.replies[-1]
    await shop.wait(timedelta(days=2))
    await shop.carrier("ご不在", "802")

    await shop.customer(missed, thread=2)

    assert "Which day and time" in shop.replies[-1] or "ご希望の日" in shop.replies[-1]


async def test_the_end_of_a_holding_period_is_an_alert(shop):
    await shop.carrier("ご不在", "802")
    await shop.wait(timedelta(days=6))
    assert await causes(shop) == []

    for _ in range(2):
        await shop.wait(timedelta(days=1))

    assert await causes(shop) == [Cause.UNCOLLECTED]
    assert (len(alerts(shop, "Holding period over")), told(shop, "holding period has ended")) == (1, 1)


async def test_an_incident_counts_what_is_still_late_and_takes_its_task_with_it(shop):
    numbers = [f"90{n}" for n in range(6)]
    await shop.orders(
        *({"order_id": each, "tracking_number": f"412345670{each}", **ON_ITS_WAY} for each in numbers)
    )
    await shop.carrier("遅延", *numbers)
    (card,) = alerts(shop, "6 parcels delayed")

    assert (await shop.home()).buttons == ["claim", "notify_all"]

    await shop.carrier("配達完了", *numbers[:4])
    assert "2 parcels delayed" in card.shown
    assert await causes(shop, TaskKind.CHORE) == [Cause.CONTACT_CARRIER]

    await shop.carrier("輸送中", *numbers[4:])
    assert await shop.open_tasks() == []


@in_draft_mode
async def test_a_booking_whose_day_passed_while_it_waited_says_so(shop):
    await shop.carrier("ご不在", "802")
    await shop.customer("Please redeliver order 802 tomorrow.")
    await shop.click("send")
    await shop.customer("yes")
    await shop.wait(timedelta(days=2))
    await shop.click("send")

    assert (await causes(shop), shop.world.carrier.bookings) == ([Cause.DAY_PASSED], {})


@in_draft_mode
async def test_the_promise_of_a_person_is_not_sent_after_that_person_has_written(shop):
    await shop.carrier("調査中", "802")
    await shop.fill_in("reply", reply="I am asking the carrier.")

    assert await shop.open_tasks(TaskKind.DRAFT) == []
