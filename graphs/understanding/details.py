"""Fills a request's fields from its words."""

import re
from decimal import Decimal
from typing import Any

from domain.requests import Intent, Reason, Request, Situation, Topic
from graphs.understanding import cues
from graphs.understanding.local.searches import search_filters
from graphs.understanding.parsing.addresses import find_address
from graphs.understanding.parsing.days import read_day, read_hours
from graphs.understanding.parsing.numbers import read_amount
from graphs.understanding.parsing.text import phrases
from graphs.understanding.passages import gist_of
from graphs.understanding.reasons import read_reason, read_remedy, reason_for_variant, wanted_variant

ABOUT_GOODS = (Intent.REFUND, Intent.RETURN_EXCHANGE, Intent.DELIVERY_PROBLEM, Intent.CANCEL_ORDER)
ABOUT_NO_ORDER = (Intent.FAQ, Intent.ORDER_SEARCH, Intent.SMALLTALK, Intent.YES)
SAY_NOTHING = (Intent.OTHER, Intent.SMALLTALK)
ABOUT_A_DAY = (Intent.REDELIVERY, Intent.CHANGE_DELIVERY_DATE)
_HALF = phrases("半額(?!セール|で(?!も))…(?:返|戻) | half (?:(?:of )?(?:the|my) (?:price|money)|refund)")
_A_PART = phrases("円分?(?:だけ|のみ|でも|ほど) | 一部 | 値引 | just | only | partial | discount | off")
_GROUP_TOPICS = {
    Intent.CHANGE_ORDER: (Topic.ADDRESS, Topic.ITEMS, Topic.SHIPPING),
    Intent.PAYMENT_STATUS: (Topic.ODD_CHARGE,),
    Intent.HUMAN: (Topic.LEGAL, Topic.INJURY, Topic.FRAUD),
    Intent.SMALLTALK: (Topic.GREETING, Topic.THANKS),
}


def detailed(intent: Intent, text: str, situation: Situation, group: str = "") -> Request:
    """A request with all but its order. `group` is the nearest group of example phrases."""
    gist = gist_of(text)
    fields: dict[str, Any] = {"topic": Topic(group) if group in _GROUP_TOPICS.get(intent, ()) else None}
    if intent in ABOUT_GOODS:
        fields |= goods_details(intent, text)
    if intent in (Intent.REFUND, Intent.COUPON):
        fields["amount"] = read_amount(text)
    if intent in ABOUT_A_DAY:
        fields |= {"day": read_day(text, situation.today), "hours": read_hours(text)}
    if intent in (Intent.CHANGE_ORDER, Intent.DELIVERY_PROBLEM):
        fields["address"] = find_address(text)
    if intent is Intent.CHANGE_ORDER and (fields["address"] or cues.ADDRESS.search(gist)):
        fields["topic"] = Topic.ADDRESS
    if intent is Intent.PAYMENT_STATUS and cues.ODD_CHARGE.search(gist):
        fields["topic"] = Topic.ODD_CHARGE
    if intent is Intent.ORDER_SEARCH:
        fields |= search_filters(text, situation)
    return Request(intent=intent, text=text, **fields)


def wants_less_than(price: Decimal, request: Request) -> bool:
    """They would keep the goods for a part of the price: 「1000円だけ返金して」."""
    gist = gist_of(request.text)
    is_lower = request.amount is not None and request.amount < price
    return bool(_HALF.search(gist) or (is_lower and _A_PART.search(gist)))


def goods_details(intent: Intent, text: str, told_elsewhere: Reason | None = None) -> dict[str, Any]:
    gist = gist_of(text)
    reason = read_reason(gist) or told_elsewhere
    is_swap = cues.any_of((cues.EXCHANGE, cues.RESEND), gist) or re.search(r"変[更え]|change|instead", gist)
    variant = wanted_variant(text) if intent is Intent.RETURN_EXCHANGE and is_swap else None
    if variant and not reason:
        reason = reason_for_variant(variant)
    return {
        "reason": reason,
        "remedy": read_remedy(gist, reason, names_variant=bool(variant)),
        "variant": variant,
    }
