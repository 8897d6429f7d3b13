"""Keeps of a model's reading what the writer's own words bear out.

The model says what is wanted. Rules fill in the details, as for the local reader. Where they find nothing,
the model may point at what was written, but a fault, a remedy, a day and an email are the rules' alone.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel

from domain.orders import normal_order_id
from domain.requests import Intent, Reason, Remedy, Request, Situation, Slot, Topic
from graphs.understanding import cues
from graphs.understanding.answers import hesitation
from graphs.understanding.details import ABOUT_GOODS, ABOUT_NO_ORDER, SAY_NOTHING, detailed
from graphs.understanding.local.commands import read_command
from graphs.understanding.parsing.numbers import NUMBER, number, without_amounts
from graphs.understanding.parsing.order_ids import find_order_ids
from graphs.understanding.parsing.text import normalise
from graphs.understanding.passages import Passage, passages_of
from graphs.understanding.slots import read_free_answer

_MOST_REQUESTS = 10


# A request as the model tells it. A docstring here would be sent with every call.
class Claim(BaseModel):
    intent: Intent
    quote: str | None
    order_id: str | None
    reason: Reason | None
    topic: Literal["address", "items", "shipping", "odd_charge", "legal", "injury", "fraud", "thanks"] | None
    amount: float | None
    value: str | None


def grounded(claims: Sequence[Claim], words: str, situation: Situation) -> list[Request]:
    """At least one request, from the `clean` words. Never a yes: rules alone read those."""
    believed = [claim for claim in claims[:_MOST_REQUESTS] if claim.intent is not Intent.YES]
    believed = [claim for claim in believed if claim.intent not in SAY_NOTHING] or believed[:1]
    requests: list[Request] = []
    for claim in believed:
        text = _passage(claim, words) if len(believed) > 1 else words
        if intent := _borne_out(claim.intent, Passage(text), situation):
            order_id = None if intent in ABOUT_NO_ORDER else _order_id(claim, text, words, situation)
            request = _request(claim, intent, text, situation).model_copy(update={"order_id": order_id})
            if not any(_repeats(request, earlier, claim) for earlier in requests):
                requests.append(request)

    if answer := read_free_answer(words, situation, requests[0].intent if requests else Intent.OTHER):
        requests = [answer]
    if not requests:
        is_doubtful_yes = situation.proposal_open and any(claim.intent is Intent.YES for claim in claims)
        requests = [hesitation(words) if is_doubtful_yes else Request(intent=Intent.OTHER, text=words)]
    return requests


def _passage(claim: Claim, words: str) -> str:
    """The whole passage around the quote, which by itself could leave out a "not"."""
    passages = passages_of(words)
    quoted = [each for each in passages if _is_in(claim.quote, each.text)]
    naming = [each for each in passages if normal_order_id(claim.order_id or "") in each.order_ids]
    return next((each.text for each in (*quoted, *naming)), words)


def _order_id(claim: Claim, text: str, words: str, situation: Situation) -> str | None:
    """The request's own words outrank the rest of the message, and that outranks the history."""
    claimed = normal_order_id(claim.order_id or "")
    if named := find_order_ids(text) or find_order_ids(words):
        return claimed if claimed in named else named[0] if len(named) == 1 else None
    # Which of the bot's list is meant is for the rules to say.
    history = () if situation.asked is Slot.ORDER else situation.history
    is_known = any(claimed in find_order_ids(said.text) for said in history)
    is_written = re.search(r"\d{3}", claimed) and _is_in(claimed, without_amounts(words))
    return claimed if is_known or is_written else None


def _borne_out(intent: Intent, passage: Passage, situation: Situation) -> Intent | None:
    """A request that can end in a payout needs words for it. The gist lacks what the writer declines."""
    if passage.retracts:
        return Intent.NO
    if intent not in cues.PAYING or (intent is situation.asked_about and not passage.declines):
        return intent
    gist, reason = passage.gist, passage.reason
    if passage.asks_about_policy and not passage.is_about_a_purchase:
        return Intent.FAQ
    named = [each for each, words in cues.PAYING.items() if cues.any_of(words, gist)]
    if named:
        return intent if intent in named else named[0]
    if reason and reason.is_shops_fault:
        return Intent.RETURN_EXCHANGE
    if passage.declines:
        return Intent.NO if passage.only_declines else None
    if reason is Reason.CHANGE_OF_MIND:
        return intent
    # A return pays only once staff have the goods, so here the model may know words that the rules do not.
    return intent if intent is Intent.RETURN_EXCHANGE and not cues.QUESTION.search(gist) else None


def _repeats(request: Request, earlier: Request, claim: Claim) -> bool:
    """The same words make a second request only if it is another matter, and the model can quote it."""
    if request.order_id != earlier.order_id:
        return False
    if request.text != earlier.text:
        return bool(request.order_id) and request.intent is earlier.intent
    intents = {request.intent, earlier.intent}
    return len(intents) == 1 or intents <= cues.PAYING.keys() or not _is_in(claim.quote, request.text)


def _request(claim: Claim, intent: Intent, text: str, situation: Situation) -> Request:
    command = read_command(Passage(text), situation) if situation.from_staff else None
    if command and command.intent is intent:
        request = command
    else:
        request = detailed(intent, text, situation, claim.topic or "")
    pointed_at = _pointed_at(claim, request, situation)
    return request.model_copy(
        update={name: value for name, value in pointed_at.items() if getattr(request, name) is None}
    )


def _pointed_at(claim: Claim, request: Request, situation: Situation) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    # The shop's fault pays out with no return, so it is never the model's to declare.
    if request.intent in ABOUT_GOODS and claim.reason and not claim.reason.is_shops_fault:
        fields["reason"] = claim.reason
    if request.intent in (Intent.REFUND, Intent.COUPON) and claim.amount:
        fields["amount"] = _written_amount(claim.amount, request.text)
    if claim.value and _is_in(claim.value, request.text):
        value = normalise(claim.value).strip()
        if request.topic is Topic.ADDRESS and _could_be_an_address(value):
            fields["address"] = value
        elif request.remedy is Remedy.EXCHANGE:
            fields["variant"] = value
        elif request.intent is Intent.ORDER_SEARCH and situation.from_staff and "@" not in value:
            fields["name"] = value
    return fields


def _written_amount(amount: float, text: str) -> Decimal | None:
    """A sum with no currency beside it. An order number is none, nor is the 2 of "2 mugs"."""
    order_ids = find_order_ids(text)
    written = (each for each in re.findall(NUMBER, text) if not any(each in known for known in order_ids))
    return next((each for each in map(number, written) if each == Decimal(str(amount)) and each >= 10), None)


def _could_be_an_address(value: str) -> bool:
    return len(value) >= 10 and bool(re.search(r"\d", value)) and not re.search(r"(?i)注文|order", value)


def _is_in(part: str | None, text: str) -> bool:
    """As whole words: 1001 is not in 21001, nor M in "my"."""
    wanted = re.escape(" ".join(normalise(part or "").split()))
    within = " ".join(text.split())
    return bool(wanted and re.search(rf"(?<![a-z0-9]){wanted}(?![a-z0-9])", within, re.IGNORECASE))
