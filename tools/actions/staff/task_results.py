"""What follows when a person settles a task that a payout or an errand waits for."""

from domain.actions import ActionKind
from domain.outcomes import Event, Outcome, Say
from domain.payouts import PayoutState
from domain.policy import Rules
from domain.requests import Intent
from domain.tasks import Cause, TaskKind
from storage.tables import Payout, Task
from storage.transaction import Tx
from tools.actions import order_edits
from tools.actions.conversations import hand_over
from tools.actions.conversations.events import emit
from tools.actions.payouts import transitions
from tools.actions.tasks.refusals import AmountOutOfRange, NotClaimed, OwnedByAnother, OwnRequest


async def approve(tx: Tx, task: Task, user: str, amount: int | None) -> None:
    payout = await tx.get_one(Payout, task.payout_id)
    if payout.requested_by == user:
        raise OwnRequest
    if amount is not None and amount != payout.amount:
        if not 0 < amount < payout.amount or payout.kind is ActionKind.REPLACEMENT:
            raise AmountOutOfRange(payout.money)
        payout.amount = amount
    payout.decided_by, payout.decided_at = user, tx.now
    await _resume(tx, payout, PayoutState.APPROVED)


async def reject(tx: Tx, rules: Rules, task: Task, user: str) -> None:
    payout = await tx.get_one(Payout, task.payout_id)
    payout.decided_by, payout.decided_at = user, tx.now
    await _resume(tx, payout, PayoutState.REJECTED)
    # The parcel is still lost, or we have their goods: either way the customer has nothing.
    if payout.case_id or (task.kind is TaskKind.APPROVAL and payout.action.return_first):
        await hand_over(tx, rules, payout.asker, Cause.NEEDS_JUDGEMENT, task.brief.order)


async def received(tx: Tx, task: Task) -> None:
    await _resume(tx, await tx.get_one(Payout, task.payout_id), PayoutState.RESERVED)


async def done(tx: Tx, rules: Rules, task: Task, user: str, reference: str | None) -> None:
    """The reference is what staff made: a coupon's code, or a replacement's order number."""
    if task.owner is None:
        raise NotClaimed
    _require_owner(task, user)
    if task.payout_id:
        payout = await tx.get_one(Payout, task.payout_id)
        if task.cause is not Cause.CHECK_WHAT_WAS_DONE:
            payout.via, payout.reference = transitions.BY_STAFF, reference or None
        await _resume(tx, payout, PayoutState.WITH_STAFF)
    elif task.brief.actions:
        await order_edits.finish(tx, rules, task.id, task.brief.actions[0], task.asker)
    elif task.conversation_id:
        contacted = (Outcome(say=Say.CARRIER_CONTACTED, order=task.brief.order),)
        emit(
            tx,
            Event(
                id=task.id,
                conversation_id=task.conversation_id,
                outcomes=contacted,
                intent=Intent.DELIVERY_PROBLEM,
                proactive=True,
            ),
        )


async def cannot(tx: Tx, rules: Rules, task: Task, user: str) -> None:
    _require_owner(task, user)
    order = task.brief.order
    if task.payout_id:
        payout = await tx.get_one(Payout, task.payout_id)
        await transitions.stop(tx, rules, payout, order, Cause.NEEDS_JUDGEMENT)
        transitions.queue_advance(tx, payout)
    elif task.brief.actions:
        await order_edits.give_up(
            tx, rules, task.id, task.brief.actions[0], task.asker, order, Cause.NEEDS_JUDGEMENT
        )


def _require_owner(task: Task, user: str) -> None:
    if task.owner and task.owner != user:
        raise OwnedByAnother(task.owner)


async def _resume(tx: Tx, payout: Payout, state: PayoutState) -> None:
    await transitions.move(tx, payout, state)
    transitions.queue_advance(tx, payout)
