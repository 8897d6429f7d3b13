"""Makes one answer of what the agents came to, each unaware of the others."""

from collections.abc import Sequence

from domain.outcomes import Outcome, Say
from domain.requests import Reading
from graphs.dialogue.matter import QUESTIONS
from tools.actions.turns import Turn

FACTS = (Say.ORDER_STATUS, Say.ORDER_LIST, Say.PAYMENT_STATUS, Say.PAYOUT)
AT_A_LOSS = (Say.NOT_UNDERSTOOD, Say.NOTHING_TO_CONFIRM, Say.NO_HURRY)


def unless_with_staff(outcome: Outcome, turn: Turn) -> Outcome:
    """Of an order that waits for a person the bot gives only facts. What it cannot place is for them."""
    theirs = outcome.order is not None and outcome.order.id in turn.orders_with_staff
    grave = outcome.cause is not None and outcome.cause.silences_bot
    if (theirs and outcome.say not in FACTS and not grave) or (
        turn.orders_with_staff and outcome.say in AT_A_LOSS
    ):
        return Outcome(say=Say.ALREADY_WITH_STAFF)
    return outcome


def coherent(outcomes: Sequence[Outcome], turn: Turn, reading: Reading) -> list[Outcome]:
    """One question at a time, nothing said twice, and nothing dropped without a word."""
    kept: list[Outcome] = []
    for outcome in outcomes:
        if not turn.from_staff and any(_overtakes(other, outcome) for other in outcomes):
            continue
        question = next((each for each in kept if each.say in QUESTIONS), None)
        if question and outcome.say in QUESTIONS:
            if _same_request(outcome, question):
                continue
            outcome = Outcome(say=Say.SET_ASIDE)
        if not any(_repeats(outcome, earlier) for earlier in kept):
            kept.append(outcome)
    return _withdrawn(kept, turn, reading) + kept


def _overtakes(hand_over: Outcome, outcome: Outcome) -> bool:
    """The bot asks nothing about a matter that it is giving to a person."""
    cause = hand_over.cause
    if cause is None or not (outcome.say in QUESTIONS or outcome.say is Say.PROPOSAL):
        return False
    same_order = bool(hand_over.order and outcome.order and hand_over.order.id == outcome.order.id)
    return cause.silences_bot or (cause.takes_order and same_order)


def _withdrawn(outcomes: Sequence[Outcome], turn: Turn, reading: Reading) -> list[Outcome]:
    """A new request closes the open proposal. Unless it is a correction of that one, they are told."""
    if not reading.asks_for_change or any(each.say in (Say.DECLINED, Say.CONFIRMED) for each in outcomes):
        return []
    renewed = {each.order.id for each in outcomes if each.order and each.remember}
    return [Outcome(say=Say.SET_ASIDE, action=each) for each in turn.proposed if each.order_id not in renewed]


def _same_request(one: Outcome, other: Outcome) -> bool:
    def matter(outcome: Outcome) -> object:
        pending = outcome.remember and outcome.remember.pending
        return pending and (pending.order_id or pending.intent)

    return matter(one) == matter(other)


def _repeats(outcome: Outcome, earlier: Outcome) -> bool:
    if outcome.action and earlier.action and outcome.action.order_id == earlier.action.order_id:
        return outcome.action == earlier.action or bool(
            outcome.action.units.keys() & earlier.action.units.keys()
        )
    return outcome.model_copy(update={"remember": None}) == earlier.model_copy(update={"remember": None})
