"""The one gate for all value. Each step acts on a row in one state only, so running it again is harmless."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from domain.actions import ActionKind
from domain.orders import Order, OrderStatus
from domain.outcomes import Outcome, Say, to_person
from domain.payouts import AboveRemaining, AlreadyOpen, NotPayable, PayoutState, RefundedElsewhere, assess
from domain.tasks import Cause, TaskKind
from storage import ledger
from storage.tables import Payout
from storage.transaction import Tx
from tools.actions.desk import Desk
from tools.actions.payouts import transitions


def still_stands(payout: Payout, order: Order) -> bool:
    """Whether the order is still in the state for which this was asked."""
    if payout.kind is ActionKind.CANCELLATION:
        if order.status is OrderStatus.CANCELLED:
            return payout.state is not PayoutState.REQUESTED
        return order.is_unshipped and (order.is_paid and order.total > 0) == (payout.amount > 0)
    if payout.case_id and payout.kind is not ActionKind.COUPON:
        found_again = any(parcel.id == payout.case_id and parcel.may_arrive for parcel in order.shipments)
        return order.is_on_its_way and not found_again
    return payout.asker.is_staff or order.status is not OrderStatus.CANCELLED


async def refuse_changed(desk: Desk, payout_id: str, order: Order | None) -> Payout:
    async with _row(desk, payout_id) as (tx, payout):
        await transitions.stop(tx, desk.rules, payout, order, Cause.ORDER_CHANGED)
    return payout


async def reserve(desk: Desk, payout_id: str, order: Order) -> Payout:
    """Take the units and the sum out of what is left of the order, if they are still there."""
    async with _row(desk, payout_id) as (tx, payout):
        if payout.state is not PayoutState.REQUESTED:
            return payout
        payout.customer_key = await ledger.customer_key(tx, order.email)
        try:
            (await ledger.balance(tx, order)).confirm(payout.action)
        except RefundedElsewhere:
            await transitions.stop(tx, desk.rules, payout, order, Cause.FOREIGN_REFUND)
        except AboveRemaining:
            await transitions.stop(tx, desk.rules, payout, order, Cause.ORDER_CHANGED)
        except NotPayable as refusal:
            payout.note = "asked for already"
            await transitions.move(tx, payout, PayoutState.REFUSED)
            held = await ledger.payouts(tx, Payout.order_id == order.id, ledger.HOLDS_VALUE)
            await transitions.tell(tx, desk.rules, payout, explain(refusal, order, held))
        else:
            payout.state = PayoutState.RESERVED
            if payout.action.return_first:
                await transitions.wait_for(
                    tx, desk.rules, payout, order, PayoutState.AWAITING_RETURN, TaskKind.RETURN
                )
    return payout


async def assess_risk(desk: Desk, payout_id: str, order: Order) -> Payout:
    """Judge and record in one transaction: of two requests at once, the second counts the first."""
    async with _row(desk, payout_id) as (tx, payout):
        if payout.state is not PayoutState.RESERVED:
            return payout
        exposure = await ledger.exposure(tx, payout, order, desk.rules)
        payout.assessment = assess(payout.action, exposure, desk.rules.policy)
        if payout.assessment.concerns:
            await transitions.wait_for(
                tx, desk.rules, payout, order, PayoutState.AWAITING_APPROVAL, TaskKind.APPROVAL
            )
        else:
            payout.state, payout.automatic, payout.decided_at = PayoutState.APPROVED, True, tx.now
    return payout


def explain(refusal: NotPayable, order: Order, held: list[Payout]) -> Outcome:
    match refusal:
        case RefundedElsewhere():
            return to_person(Cause.FOREIGN_REFUND, order)
        case AboveRemaining():
            return Outcome(say=Say.ABOVE_REMAINING, order=order, amount=refusal.remaining)
        case AlreadyOpen():
            still_open = (each for each in held if each.state is not PayoutState.SUCCEEDED)
            return Outcome(say=Say.PAYOUT, order=order, payouts=tuple(map(transitions.progress, still_open)))
    return Outcome(say=Say.NOTHING_LEFT, order=order)


@asynccontextmanager
async def _row(desk: Desk, payout_id: str) -> AsyncIterator[tuple[Tx, Payout]]:
    async with desk.db.write() as tx:
        yield tx, await tx.get_one(Payout, payout_id)
