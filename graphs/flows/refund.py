"""Every payout's way through the gate, checkpointed on a thread of its own.

The ledger row is the authority. A click changes the row and queues `advance`; the checkpoint only says
where to go on, and without one the flow finds its place again from the row.
Stored checkpoints name these nodes, so their names never change.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

from domain.orders import Order
from domain.payouts import PayoutState
from storage.tables import Payout
from tools.actions.desk import Desk
from tools.actions.orders import get_order
from tools.actions.payouts import by_hand, gate, transitions
from tools.actions.payouts.execution import OnHold, Paying
from tools.services.errors import OutcomeUnknown

State = PayoutState


class Refund(TypedDict):
    payout_id: str


@dataclass
class Run:
    """One job's view, which is never checkpointed."""

    desk: Desk
    payout: Payout
    order: Order | None


async def verify_order(state: Refund, runtime: Runtime[Run]) -> None:
    run = runtime.context
    if run.payout.state is State.REQUESTED:
        run.payout = await gate.verify(run.desk, state["payout_id"], run.order, State.REQUESTED)


async def calculate_refund(state: Refund, runtime: Runtime[Run]) -> None:
    run = runtime.context
    if run.order and run.payout.state is State.REQUESTED:
        run.payout = await gate.reserve(run.desk, state["payout_id"], run.order)


async def await_return(state: Refund, runtime: Runtime[Run]) -> None:
    _wait_while(runtime.context, State.AWAITING_RETURN)


async def assess_risk(state: Refund, runtime: Runtime[Run]) -> None:
    run = runtime.context
    if run.payout.state is State.RESERVED:
        run.payout = await gate.verify(run.desk, state["payout_id"], run.order, State.RESERVED)
    if run.order and run.payout.state is State.RESERVED:
        run.payout = await gate.assess_risk(run.desk, state["payout_id"], run.order)
    _wait_while(run, State.RESERVED)


async def auto_approve(state: Refund) -> None:
    """The approval itself is written with the assessment, so that no other payout slips between."""


async def human_approval(state: Refund, runtime: Runtime[Run]) -> None:
    _wait_while(runtime.context, State.AWAITING_APPROVAL)


async def execute_or_reject(state: Refund, runtime: Runtime[Run]) -> None:
    run = runtime.context
    if run.payout.state is State.WITH_STAFF:
        run.payout = await by_hand.follow_up(run.desk, run.payout)
    if run.payout.state in (State.APPROVED, State.SENDING):
        # Read again: an approval may be days old.
        if order := await get_order(run.desk, run.payout.order_id):
            paying = Paying(run.desk, run.payout, order)
            with suppress(OnHold):
                await paying.run()
            run.payout = await _load(run.desk, state["payout_id"])
        elif run.payout.state is State.SENDING:
            raise OutcomeUnknown("shop", f"order {run.payout.order_id} is gone, and may have been paid")
        else:
            run.payout = await gate.verify(run.desk, state["payout_id"], None, State.APPROVED)
    _wait_while(run, State.APPROVED, State.SENDING, State.WITH_STAFF)


async def notify(state: Refund, runtime: Runtime[Run]) -> None:
    """A refusal or a failure was told when it happened."""
    run = runtime.context
    if run.payout.state in (State.SUCCEEDED, State.REJECTED):
        async with run.desk.db.write() as tx:
            await transitions.report(tx, run.desk.rules, run.payout, run.order)


def _wait_while(run: Run, *states: PayoutState) -> None:
    while run.payout.state in states:
        interrupt(run.payout.state.value)


async def _goods_first(state: Refund, runtime: Runtime[Run]) -> Literal["await_return", "assess_risk"]:
    return "await_return" if runtime.context.payout.state is State.AWAITING_RETURN else "assess_risk"


async def _who_decides(state: Refund, runtime: Runtime[Run]) -> Literal["auto_approve", "human_approval"]:
    return "auto_approve" if runtime.context.payout.automatic else "human_approval"


async def _load(desk: Desk, payout_id: str) -> Payout:
    async with desk.db.read() as session:
        return await session.get_one(Payout, payout_id)


class RefundFlow:
    def __init__(self, desk: Desk, checkpoints: BaseCheckpointSaver[str] | None) -> None:
        graph = StateGraph(Refund, Run)
        graph.add_sequence([verify_order, calculate_refund])
        graph.add_sequence([await_return, assess_risk])
        graph.add_sequence([human_approval, execute_or_reject, notify])
        graph.add_node(auto_approve)
        graph.add_edge(START, "verify_order")
        graph.add_conditional_edges("calculate_refund", _goods_first)
        graph.add_conditional_edges("assess_risk", _who_decides)
        graph.add_edge("auto_approve", "execute_or_reject")
        self.graph = graph.compile(checkpoints, name="refund")
        self._desk = desk

    async def advance(self, payout_id: str) -> None:
        """Go on as far as the row allows. Jobs of one order run one at a time, since threads have no lock."""
        payout = await _load(self._desk, payout_id)
        run = Run(self._desk, payout, await get_order(self._desk, payout.order_id))
        config: RunnableConfig = {"configurable": {"thread_id": payout_id}}
        saved = await self.graph.aget_state(config)
        start: Refund = {"payout_id": payout_id}
        resume: Command[str] = Command(resume={each.id: payout.state.value for each in saved.interrupts})
        step = resume if saved.interrupts else None if saved.next else start
        result = await self.graph.ainvoke(step, config, context=run, durability="sync")
        # After a restore, the checkpoint can be ahead of the row. The row wins.
        if (
            step is not start
            and run.payout.state in (State.REQUESTED, State.RESERVED)
            and "__interrupt__" not in result
        ):
            await self.graph.ainvoke(start, config, context=run, durability="sync")
