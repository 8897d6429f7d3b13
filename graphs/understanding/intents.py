"""The intent of one passage: by rule where the words are plain, else the classifier's, within limits."""

from dataclasses import dataclass

from domain.requests import Intent, Reason, Topic
from graphs.understanding import cues
from graphs.understanding.courtesies import says_thanks
from graphs.understanding.details import SAY_NOTHING
from graphs.understanding.local.classifier import Guess
from graphs.understanding.parsing.text import fold
from graphs.understanding.passages import Passage
from graphs.understanding.reasons import denies_a_fault

_LIKELY = 0.3
_SURE = 0.55
"""What a no needs, and a write or small talk when none of its usual words is there."""
_BARE_MENTION = 20
"""No longer than 「注文1002の件です」."""
_FAQ_BESIDE_AN_ORDER = 0.1
_UNDELIVERED = (Reason.NOT_RECEIVED, Reason.LATE, Reason.LOST, Reason.MISSING_ITEM)
_USUAL_WORDS = cues.PAYING | {Intent.CHANGE_ORDER: (cues.CHANGE,)}
_FIT_A_REFUSAL = (*SAY_NOTHING, *cues.PAYING, Intent.FAQ, Intent.ORDER_STATUS)
"""What the classifier makes of the remarks around a refusal: "no refund needed, it suits me after all"."""


@dataclass(frozen=True)
class Verdict:
    intent: Intent
    confidence: float = 1


def decide(passage: Passage, guess: Guess) -> Verdict:
    if intent := _by_rule(passage):
        return Verdict(intent)
    verdict = _by_odds(passage, guess)
    if passage.only_declines and (verdict.intent in _FIT_A_REFUSAL or verdict.confidence < _SURE):
        return Verdict(Intent.NO, 0)
    says_nothing = verdict.intent is Intent.OTHER or (
        verdict.intent is Intent.SMALLTALK and guess.group(Intent.SMALLTALK) == Topic.GREETING
    )
    if says_nothing and passage.order_ids and len(passage.gist) < _BARE_MENTION:
        return Verdict(Intent.ORDER_STATUS, 0)
    return verdict


def _by_rule(passage: Passage) -> Intent | None:
    gist = passage.gist
    if cues.WANTS_PERSON.search(gist):
        return Intent.HUMAN
    if passage.retracts:
        return Intent.NO
    if passage.asks_about_policy and not passage.is_about_a_purchase:
        return Intent.FAQ if passage.names_an_action else None
    if cues.ODD_CHARGE.search(gist):
        return Intent.PAYMENT_STATUS
    if cues.REFUND_PROGRESS.search(gist) and not cues.WANTS_REFUND.search(gist):
        return Intent.PAYMENT_STATUS
    if not cues.any_of(cues.WISHES, gist):
        return _without_a_wish(passage)
    if cues.WANTS_CANCEL.search(gist) and cues.SUBSCRIPTION.search(gist) and _is_about_the_site(passage):
        return Intent.FAQ
    return None if passage.asks_about_policy else _wish(passage)


def _without_a_wish(passage: Passage) -> Intent | None:
    """Where a refund, a return or a cancellation is at most spoken of, and not asked for."""
    gist = passage.gist
    if cues.LOCKED_OUT.search(gist) and not passage.order_ids:
        return Intent.FAQ
    if passage.asks_about_policy:
        return Intent.FAQ if cues.NAMES_A_POLICY.search(gist) else None
    if passage.reason or cues.SUBSCRIPTION.search(gist):
        return None
    if cues.WAS_RETURNED.search(gist):
        return Intent.PAYMENT_STATUS
    if cues.WAS_CANCELLED.search(gist):
        return Intent.PAYMENT_STATUS if cues.REFUND.search(gist) else Intent.ORDER_STATUS
    return None


def _wish(passage: Passage) -> Intent:
    """Which one request a wish is, when it names several things: "cancel it and refund me"."""
    gist, reason = passage.gist, passage.reason
    is_fault = reason is not None and reason.is_shops_fault
    wants_money = cues.REFUND.search(gist)
    cancels = cues.WANTS_CANCEL.search(gist) or (cues.CANCEL.search(gist) and not reason)
    if cancels and not (is_fault and wants_money):
        return Intent.CANCEL_ORDER
    if cues.any_of((cues.EXCHANGE, cues.RESEND), gist):
        if cues.BEFORE_SHIPPING.search(gist) and not is_fault:
            return Intent.CHANGE_ORDER
        return Intent.DELIVERY_PROBLEM if reason in _UNDELIVERED else Intent.RETURN_EXCHANGE
    if wants_money and (is_fault or not cues.RETURN.search(gist)):
        return Intent.REFUND
    return Intent.RETURN_EXCHANGE


def _by_odds(passage: Passage, guess: Guess) -> Verdict:
    odds = _odds(passage, guess)
    for intent in sorted(odds, key=odds.__getitem__, reverse=True):
        if odds[intent] < _LIKELY:
            break
        if intent in _USUAL_WORDS and (_is_in_general(passage) or _is_about_the_site(passage)):
            return Verdict(Intent.FAQ, odds[intent] + odds[Intent.FAQ])
        if odds[intent] >= _SURE or _is_borne_out(intent, passage):
            return Verdict(intent, odds[intent])
    return Verdict(Intent.OTHER, 0)


def _is_borne_out(intent: Intent, passage: Passage) -> bool:
    if intent is Intent.RETURN_EXCHANGE and passage.reason not in (None, *_UNDELIVERED):
        return True
    if intent in _USUAL_WORDS:
        return cues.any_of(_USUAL_WORDS[intent], passage.gist)
    if intent is Intent.SMALLTALK:
        return says_thanks(fold(passage.text))
    return intent is not Intent.NO


def _odds(passage: Passage, guess: Guess) -> dict[Intent, float]:
    """A complaint is not a refund until one is asked for, and near neighbours do not split their vote."""
    gist, reason = passage.gist, passage.reason
    odds = {intent: guess.of(intent) for intent in Intent}
    if passage.order_ids and not cues.any_of((cues.POLICY, cues.NOT_AN_ORDER), gist):
        odds[Intent.FAQ] *= _FAQ_BESIDE_AN_ORDER

    def give(loser: Intent, winner: Intent) -> None:
        odds[winner], odds[loser] = odds[winner] + odds[loser], 0

    if reason is Reason.NOT_RECEIVED:
        give(Intent.ORDER_STATUS, Intent.DELIVERY_PROBLEM)
    if cues.REDELIVERY.search(gist):
        give(Intent.CHANGE_DELIVERY_DATE, Intent.REDELIVERY)
    if denies_a_fault(gist) and not (reason or passage.names_an_action):
        give(Intent.RETURN_EXCHANGE, Intent.OTHER)
    if cues.BEFORE_SHIPPING.search(gist) and not cues.RETURN.search(gist):
        give(Intent.RETURN_EXCHANGE, Intent.CHANGE_ORDER)
    elif reason and reason.is_shops_fault:
        give(Intent.CHANGE_ORDER, Intent.RETURN_EXCHANGE)
    if reason and not cues.REFUND.search(gist):
        give(Intent.REFUND, Intent.DELIVERY_PROBLEM if reason in _UNDELIVERED else Intent.RETURN_EXCHANGE)
    if not reason and odds[Intent.DELIVERY_PROBLEM] < 2 * odds[Intent.ORDER_STATUS]:
        give(Intent.DELIVERY_PROBLEM, Intent.ORDER_STATUS)
    give(*sorted((Intent.ORDER_STATUS, Intent.DELIVERY_PROBLEM), key=odds.__getitem__))
    give(*sorted((Intent.REDELIVERY, Intent.CHANGE_DELIVERY_DATE), key=odds.__getitem__))
    total = sum(odds.values())
    return {intent: each / total for intent, each in odds.items()}


def _is_about_the_site(passage: Passage) -> bool:
    """Adding to a cart, or cancelling a newsletter, changes no order."""
    gist = passage.gist
    is_about_an_order = passage.order_ids or cues.THE_ORDER.search(gist) or cues.REFUND.search(gist)
    return bool(cues.NOT_AN_ORDER.search(gist)) and not is_about_an_order


def _is_in_general(passage: Passage) -> bool:
    """「返品できますか」 with no word of a purchase asks what the shop allows."""
    if passage.is_about_a_purchase or passage.reason or cues.any_of(cues.WISHES, passage.gist):
        return False
    return bool(cues.QUESTION.search(passage.gist)) and passage.names_an_action
