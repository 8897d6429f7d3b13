"""What the supervisor answers itself: yes, no, thanks, and the wish for a person."""

from sqlalchemy import select

from domain.conversations import Memory, Role
from domain.orders import Order, normal_order_id
from domain.outcomes import Outcome, Say, to_person
from domain.requests import Intent, Request, Topic
from domain.tasks import Cause, TaskKind
from storage.tables import Conversation, Task
from tools.actions.tasks import open_tasks
from tools.actions.turns import Standing, Turn
from tools.context import caller

ALARMS = {Topic.LEGAL: Cause.LEGAL, Topic.INJURY: Cause.INJURY, Topic.FRAUD: Cause.FRAUD}


async def converse(request: Request, turn: Turn) -> list[Outcome]:
    memory = turn.memory
    if request.intent is Intent.HUMAN:
        if turn.from_staff:
            return [Outcome(say=Say.NOT_UNDERSTOOD)]
        cause = ALARMS.get(request.topic, Cause.ASKED_FOR_PERSON) if request.topic else Cause.ASKED_FOR_PERSON
        return [to_person(cause, turn.proposal.brief.order if turn.proposal else None)]
    if request.intent is Intent.NO:
        if not (turn.proposal or memory.asked or turn.from_staff) and (
            order := await _under_way(request, turn)
        ):
            return [to_person(Cause.SECOND_THOUGHTS, order)]
        return [
            Outcome(
                say=Say.DECLINED,
                text="proposal" if turn.proposal else "",
                remember=Memory(order_id=memory.order_id),
            )
        ]
    if request.intent is Intent.YES and turn.standing is Standing.ANSWERABLE:
        return [Outcome(say=Say.CONFIRMED, remember=Memory(order_id=memory.order_id))]
    if request.intent is Intent.SMALLTALK and _was_small_talk(turn):
        return []  # else two polite machines would thank each other for ever
    if turn.proposal:
        order = turn.proposal.brief.order
        again = (
            Outcome(say=Say.PROPOSAL, action=action, order=order, remember=memory) for action in turn.proposed
        )
        return [Outcome(say=Say.NOT_YET_CONFIRMED), *again]
    if turn.is_wordless:
        return [to_person(Cause.NOT_UNDERSTOOD)]
    if request.intent is Intent.SMALLTALK:
        thanks = request.topic is not Topic.GREETING and turn.earlier
        return [Outcome(say=Say.THANKS if thanks else Say.GREETING, remember=memory)]
    if request.topic is Topic.HESITATION:
        return [Outcome(say=Say.NO_HURRY, remember=memory)]
    return [Outcome(say=Say.EXPIRED if turn.standing is Standing.EXPIRED else Say.NOTHING_TO_CONFIRM)]


def _was_small_talk(turn: Turn) -> bool:
    theirs = [message for message in turn.earlier if message.role is Role.CUSTOMER]
    return bool(theirs) and theirs[-1].intents == (Intent.SMALLTALK,)


async def _under_way(request: Request, turn: Turn) -> Order | None:
    """The order of what they confirmed and staff have yet to decide: in this thread, or by its number."""
    waiting = Task.kind.in_([TaskKind.APPROVAL, TaskKind.RETURN, TaskKind.CHORE, TaskKind.DRAFT])
    theirs = select(Conversation.id).where(Conversation.email == turn.conversation.email)
    anywhere = request.order_id and turn.conversation.verified
    where = Task.conversation_id.in_(theirs) if anywhere else Task.conversation_id == turn.conversation.id
    async with caller().desk.db.read() as session:
        found = await open_tasks(session, where, waiting)
    orders = [task.brief.order for task in found if task.brief.actions and task.brief.order]
    named = normal_order_id(request.order_id or "")
    return next((order for order in reversed(orders) if named in ("", order.id)), None)
