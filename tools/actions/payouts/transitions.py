"""A ledger row's moves, and what is said about each."""

from domain.actions import Action, Asker
from domain.basis import Change
from domain.orders import Order
from domain.outcomes import Outcome, Progress, Say, to_person
from domain.payouts import PayoutState
from domain.policy import Rules
from domain.tasks import Brief, Cause, TaskKind
from storage.jobs import Job
from storage.tables import Case, Payout, Task, new_id
from storage.transaction import Tx
from tools.actions import conversations, tasks
from tools.actions.conversations.events import report_back
from tools.actions.tasks.cards import show

BY_STAFF = "staff"
NEEDS_BANK_DETAILS = "needs_customer"


def request(tx: Tx, action: Action, asker: Asker) -> Payout:
    """Write the request into the ledger. It holds nothing until the gate reserves it."""
    assert action.amount
    payout = Payout(
        id=new_id("op"),
        kind=action.kind,
        state=PayoutState.REQUESTED,
        order_id=action.order_id,
        customer_key="",
        currency=action.amount.currency,
        amount=action.amount.minor,
        action=action,
        requested_by=asker.id,
        verified=asker.verified,
        conversation_id=asker.conversation_id,
        case_id=asker.case_id,
        created_at=tx.now,
    )
    tx.add(payout)
    queue_advance(tx, payout)
    return payout


def queue_advance(tx: Tx, payout: Payout) -> None:
    tx.defer(Job(name="payout.advance", key=f"order:{payout.order_id}", args={"payout_id": payout.id}))


def queue_recheck(tx: Tx, payout: Payout, once: str | None = None) -> None:
    tx.defer(
        Job(name="payout.recheck", key=f"order:{payout.order_id}", args={"payout_id": payout.id}, once=once)
    )


async def move(tx: Tx, payout: Payout, state: PayoutState) -> None:
    payout.state = state
    payout.settled_at = None if state.is_open else tx.now
    if payout.decided_by and state is not PayoutState.SENDING:
        show(tx, *await tx.scalars(tasks.of_payout(payout.id, TaskKind.APPROVAL)))


async def wait_for(
    tx: Tx,
    rules: Rules,
    payout: Payout,
    order: Order,
    state: PayoutState,
    kind: TaskKind,
    cause: Cause | None = None,
    changes: tuple[Change, ...] = (),
) -> None:
    """Give the next step to a person, and say so."""
    await move(tx, payout, state)
    transcript = await conversations.transcript(tx, payout.conversation_id)
    brief = Brief(
        actions=(as_it_stands(payout),),
        order=order,
        transcript=transcript,
        detail=payout.note,
        changes=changes,
    )
    await tasks.open_task(tx, rules, kind, brief, payout.asker, cause=cause, payout_id=payout.id)
    await report(tx, rules, payout, order)


async def stop(
    tx: Tx,
    rules: Rules,
    payout: Payout,
    order: Order | None,
    cause: Cause,
    detail: str = "",
    *,
    changes: tuple[Change, ...] = (),
) -> None:
    """Pay nothing, and have a person look."""
    payout.note = f"{cause} {detail or '; '.join(map(str, changes))}".strip()
    await move(tx, payout, PayoutState.REFUSED)
    await conversations.hand_over(
        tx, rules, payout.asker, cause, order, detail, stopped=as_it_stands(payout), changes=changes
    )
    await tell(tx, rules, payout, to_person(cause, order))


async def report(tx: Tx, rules: Rules, payout: Payout, order: Order | None) -> None:
    """Say where it stands, once for each place. What staff asked for reaches the customer when it is real."""
    concerns_customer = payout.state in (
        PayoutState.SUCCEEDED,
        PayoutState.PENDING,
        PayoutState.AWAITING_RETURN,
    )
    outcome = Outcome(say=Say.PAYOUT, payouts=(progress(payout).model_copy(update={"done_at": None}),))
    if payout.case_id and payout.state is PayoutState.REJECTED:
        outcome = to_person(Cause.NEEDS_JUDGEMENT, order)  # they asked for nothing that we could turn down
    elif payout.case_id and payout.state is PayoutState.AWAITING_APPROVAL:
        return  # they were just told that we are looking at it
    await tell(tx, rules, payout, outcome, also_to=order if concerns_customer else None)
    if (
        payout.case_id
        and payout.state is PayoutState.SUCCEEDED
        and (case := await tx.get(Case, payout.case_id))
    ):
        case.resolved_at = case.resolved_at or tx.now
        await tasks.lapse(tx, Task.case_id == case.id, Task.cause == Cause.CONTACT_CARRIER)
        show(tx, case)


async def tell(
    tx: Tx, rules: Rules, payout: Payout, outcome: Outcome, *, also_to: Order | None = None
) -> None:
    if payout.conversation_id is None:  # found at the gateway, or its customer was erased
        return
    event_id = f"{payout.id}:{payout.state}:{payout.via}:{payout.order_cancelled}"
    await report_back(tx, rules, event_id, payout.asker, payout.action, outcome, also_to=also_to)


def as_it_stands(payout: Payout) -> Action:
    return payout.action.model_copy(update={"amount": payout.money})


def progress(payout: Payout) -> Progress:
    return Progress(
        action=payout.action.model_copy(update={"basis": None}),
        amount=payout.money,
        state=payout.state,
        order_cancelled=payout.order_cancelled,
        by_staff=payout.via == BY_STAFF,
        needs_bank_details=payout.note == NEEDS_BANK_DETAILS,
        reference=payout.reference,
        id=payout.id,
        done_at=payout.settled_at if payout.state is PayoutState.SUCCEEDED else None,
    )
