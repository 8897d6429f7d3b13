"""Which days and times a carrier can be asked for."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from domain.findings import held_until
from domain.parcels import Shipment
from domain.policy import Rules
from domain.requests import Hours

NOTICE_HOURS = 2


def first_bookable_day(parcel: Shipment | None, now: datetime, rules: Rules) -> date:
    today = rules.hours.today(now)
    if parcel is None:
        return today + timedelta(days=rules.parcels.lead_days)
    is_too_late = bool(rules.parcels.slots_of(parcel.carrier)) and not open_slots(parcel, today, now, rules)
    soonest = today + timedelta(days=is_too_late)
    if parcel.is_held or parcel.held_since:  # it has reached the customer's town, whatever was expected
        return soonest
    overnight = rules.hours.today(parcel.shipped_at) + timedelta(days=1) if parcel.shipped_at else soonest
    return max(soonest, parcel.expected_on or parcel.promised_on or overnight)


def last_bookable_day(parcel: Shipment | None, today: date, rules: Rules) -> date:
    latest = today + timedelta(days=rules.parcels.booking_days)
    return min(latest, (held_until(parcel, rules) if parcel else None) or latest)


def open_slots(parcel: Shipment, day: date, now: datetime, rules: Rules) -> tuple[Hours, ...]:
    earliest = now + timedelta(hours=NOTICE_HOURS)
    slots = rules.parcels.slots_of(parcel.carrier)
    return tuple(slot for slot in slots if rules.hours.at(day) + timedelta(hours=slot.start) >= earliest)


def fitting_slot(wish: Hours, slots: Sequence[Hours]) -> Hours | None:
    """The slot that was named, else the first that lies within the wish, else the first that holds it."""
    within = (slot for slot in slots if wish.start <= slot.start and slot.end <= wish.end)
    around = (slot for slot in slots if slot.start <= wish.start < slot.end and wish.end <= slot.end)
    return wish if wish in slots else next(within, None) or next(around, None)
