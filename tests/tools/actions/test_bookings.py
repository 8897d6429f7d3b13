from datetime import date, datetime, timedelta
from types import SimpleNamespace

import pytest

from domain.actions import ActionKind
from domain.orders import Order
from domain.outcomes import Say
from domain.parcels import Shipment
from domain.policy import Rules
from tools.actions.proposals.offers import booking

MORNING = datetime.fromisoformat("2026-12-01T10:00+09:00")
NIGHT = MORNING + timedelta(hours=10)


def december(day):
    return date(2026, 12, day)


def book(parcel, day, now=MORNING):
    desk = SimpleNamespace(rules=Rules(), now=now, today=now.date())
    parcels = [Shipment(order_id="1", carrier="yamato", tracking_number="4", **parcel)] if parcel else []
    status = "in_transit" if parcel else "paid"
    order = Order(id="1", email="a@example.com", status=status, lines=(), shipments=parcels)
    return booking(desk, order, ActionKind.DATE_CHANGE, day, None)


@pytest.mark.parametrize(
    ("parcel", "now", "first"),
    [
        (None, MORNING, 3),
        ({"state": "moving", "promised_on": december(4)}, MORNING, 4),
        ({"state": "delayed", "promised_on": december(2), "expected_on": december(5)}, MORNING, 5),
        ({"state": "moving", "promised_on": december(5), "expected_on": december(2)}, MORNING, 2),
        ({"state": "moving", "promised_on": date(2026, 11, 28)}, MORNING, 1),
        ({"state": "moving", "shipped_at": MORNING}, MORNING, 2),
        ({"state": "absent", "promised_on": december(4)}, MORNING, 1),
        ({"state": "absent"}, NIGHT, 2),
    ],
)
def test_no_day_is_booked_before_the_parcel_can_make_it(parcel, now, first):
    first = december(first)
    asked, early, possible = (book(parcel, day, now) for day in (None, first - timedelta(1), first))
    assert (asked.say, asked.first_day, asked.day) == (Say.ASK_DAY, first, december(15))
    refusal = Say.BAD_DAY if first > now.date() else Say.ASK_DAY  # a day that is past is no wish
    assert (early.say, early.first_day, early.day) == (refusal, first, december(15))
    assert possible.action.day == first


@pytest.mark.parametrize(
    "parcel",
    [{"state": "moving", "expected_on": december(20)}, {"state": "held", "held_since": NIGHT - timedelta(6)}],
)
def test_with_no_day_left_to_offer_a_person_takes_over(parcel):
    assert book(parcel, None, NIGHT).say is Say.HANDED_OVER
