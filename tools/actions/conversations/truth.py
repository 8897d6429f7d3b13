"""A message that has waited is held against the facts that it was written on, before it leaves."""

from contextlib import suppress

from sqlalchemy import ColumnElement, select

from domain.conversations import MessageState, Role
from domain.origins import Origin, Premises, standing
from domain.requests import Intent
from domain.tasks import TaskKind
from storage import ledger
from storage.tables import Message, Payout, Task
from storage.transaction import Tx
from tools.actions import tasks
from tools.actions.conversations import chasing, owed
from tools.actions.desk import Desk
from tools.actions.orders import get_order
from tools.services.errors import Refused, Unavailable

MOST_REWRITES = 3


async def still_hold(desk: Desk, premises: Premises) -> bool:
    if premises.last_day and premises.last_day < desk.today:
        return False
    if premises.payouts:
        async with desk.db.read() as session:
            rows = await ledger.payouts(session, Payout.id.in_(premises.payouts))
        if {row.id: standing(row.state, row.money) for row in rows} != premises.payouts:
            return False
    return all([each.holds_for(await get_order(desk, each.order_id)) for each in premises.orders])


async def withdraw_outdated(desk: Desk, *where: ColumnElement[bool]) -> bool:
    """Of these messages. Returns whether there was one, and raises if the shop cannot be read."""
    async with desk.db.read() as session:
        waiting = list(await session.scalars(select(Message).where(*where)))
    outdated = [each.id for each in waiting if each.origin and not await _is_true(desk, each.id, each.origin)]
    if outdated:
        async with desk.db.write() as tx:
            for message in list(await tx.scalars(select(Message).where(Message.id.in_(outdated), *where))):
                await _withdraw(tx, desk, message)
    return bool(outdated)


async def weed(desk: Desk, *where: ColumnElement[bool]) -> bool:
    """Of those that are held back. While the shop is down they stay, and are checked again as they leave."""
    with suppress(Unavailable, Refused):
        return await withdraw_outdated(
            desk, Message.state.in_([MessageState.DRAFT, MessageState.QUIET]), *where
        )
    return False


async def _is_true(desk: Desk, message_id: str, origin: Origin) -> bool:
    if origin.terms:
        async with desk.db.read() as session:
            if not await tasks.open_tasks(
                session, Task.message_id == message_id, Task.kind == TaskKind.CONFIRMATION
            ):
                return False
    return await still_hold(desk, origin.premises)


async def _withdraw(tx: Tx, desk: Desk, message: Message) -> None:
    """The question is answered afresh, or else by a person."""
    origin = message.origin
    assert origin
    await owed.drop(tx, message, MessageState.OUTDATED)
    if origin.is_notice and origin.premises.payouts:  # each step of a payout sends its own news
        return
    may_have_left = message.delivered_at is not None
    if may_have_left and await _was_answered(tx, message):
        return
    is_the_latest = await owed.take_back(tx, message)
    question = await tx.get(Message, origin.question_id or "")
    if question is None or (not is_the_latest and (origin.is_notice or origin.terms)):
        return
    # Read after later turns, a "2" or a "the other one" would answer some other question.
    stands_alone = not (origin.memory and origin.memory.pending)
    # A second offer must not follow one that may have arrived. A yes draws none, but a hand-over.
    may_offer_twice = may_have_left and question.intents != (Intent.YES,)
    may_answer = not (origin.is_notice or may_offer_twice) and (is_the_latest or stands_alone)
    if may_answer and await _may_rewrite(tx, question):
        owed.queue_turn(tx, question)
    else:
        question.owed = True
        await chasing.call_someone(tx, desk.rules, message.conversation_id)


async def _was_answered(tx: Tx, message: Message) -> bool:
    theirs = (Message.conversation_id == message.conversation_id, Message.role == Role.CUSTOMER)
    return bool(
        await tx.scalar(select(Message.id).where(*theirs, Message.created_at > message.created_at).limit(1))
    )


async def _may_rewrite(tx: Tx, question: Message) -> bool:
    for attempt in range(MOST_REWRITES):
        if await tx.first_time(f"rewritten:{question.id}:{attempt}"):
            return True
    return False
