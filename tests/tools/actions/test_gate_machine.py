"""Any order of requests, clicks, reruns, faults and days, against the real gate, ledger and refund flow."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from bot.sandbox.stage import START
from domain.actions import ActionKind, Asker
from domain.clock import Clock
from domain.payouts import Balance, PayoutState
from domain.policy import Rules
from domain.tasks import TaskKind
from graphs.flows.refund import RefundFlow
from storage import ledger
from storage.checkpoints import open_checkpoints
from storage.database import open_database
from tools.actions import conversations, tasks
from tools.actions.desk import Desk
from tools.actions.orders import get_order
from tools.actions.payouts import transitions
from tools.actions.staff import clicks
from tools.actions.tasks.refusals import Refusal
from tools.imports.orders import load_orders
from tools.services.errors import OutcomeUnknown
from tools.services.gateway import GatewayRefund, Payment, PaymentState, RefundState
from tools.services.simulated import Simulation

PRICES = {"1": 4_000, "2": 20_000, "3": 45_000}
QUANTITY = 3
LIMIT = 50_000
picks = st.integers(0, 20)


class CarelessGateway:
    """Pays whatever it is told, as often as it is told, and can lose its answer."""

    def __init__(self):
        self.paid = []
        self.loses_answer = False

    def owns(self, order):
        return True

    async def payment(self, order):
        refunds = tuple(refund for order_id, refund, _ in self.paid if order_id == order.id)
        return Payment(state=PaymentState.PAID, amount=order.money(order.total), refunds=refunds)

    async def refund(self, order, refund):
        made = GatewayRefund(
            id=str(len(self.paid)),
            operation_id=refund.operation_id,
            amount=refund.amount,
            state=RefundState.SUCCEEDED,
        )
        self.paid.append((order.id, made, refund.units))
        if self.loses_answer:
            raise OutcomeUnknown("gateway", "timed out")
        return made


class Gate(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner, self.stack = asyncio.Runner(), AsyncExitStack()
        self.gateway, self.ids, self.approved, self.rows = CarelessGateway(), [], {}, []
        self.runner.run(self.open())

    async def open(self):
        clock, rules = Clock(START), Rules()
        folder = Path(self.stack.enter_context(TemporaryDirectory()))
        self.db = await self.stack.enter_async_context(open_database(folder, clock))
        self.checkpoints = await self.stack.enter_async_context(open_checkpoints(self.db))
        self.world = Simulation(clock)
        services = replace(self.world.services(self.db, rules.hours), gateways={"careless": self.gateway})
        self.desk = Desk(self.db, rules, services)
        self.flow = RefundFlow(self.desk, self.checkpoints)
        # One customer, by three spellings of their address.
        rows = [
            {
                "order_id": number,
                "email": f"aoi+{number}@example.com",
                "item": "Mug",
                "price": price,
                "quantity": QUANTITY,
                "status": "delivered",
            }
            for number, price in PRICES.items()
        ]
        await load_orders(self.db, rules, rows)
        async with self.db.write() as tx:
            self.conversation_id = conversations.begin(tx, rules, "relay").id

    def teardown(self):
        self.runner.run(self.stack.aclose())
        self.runner.close()

    @rule(
        order_id=st.sampled_from(list(PRICES)),
        count=st.integers(1, QUANTITY),
        kind=st.sampled_from([ActionKind.REFUND, ActionKind.REPLACEMENT]),
    )
    def ask(self, order_id, count, kind):
        async def confirm_a_proposal_that_knew_nothing_of_the_others():
            order = await get_order(self.desk, order_id)
            action = Balance(order).for_units(kind, {order.lines[0].id: count})
            async with self.db.write() as tx:
                self.ids.append(
                    transitions.request(
                        tx, action, Asker(id="customer", conversation_id=self.conversation_id)
                    ).id
                )

        self.runner.run(confirm_a_proposal_that_knew_nothing_of_the_others())

    @precondition(lambda self: self.ids)
    @rule(loses_answer=st.booleans(), loses_checkpoints=st.booleans())
    def run_every_job_at_once(self, loses_answer, loses_checkpoints):
        async def one_order(order_id):
            for payout in self.rows:
                if payout.order_id == order_id:
                    if loses_checkpoints:
                        await self.checkpoints.adelete_thread(payout.id)
                    with suppress(OutcomeUnknown):
                        await self.flow.advance(payout.id)

        async def all_orders():
            await asyncio.gather(*map(one_order, PRICES))

        self.gateway.loses_answer = loses_answer
        self.runner.run(all_orders())

    @precondition(lambda self: any(row.state is PayoutState.AWAITING_APPROVAL for row in self.rows))
    @rule(pick=picks, amount=st.sampled_from([None, 1_000, 10**6]), rejects_first=st.booleans())
    def race_clicks(self, pick, amount, rejects_first):
        async def approve(task):
            with suppress(Refusal):
                await clicks.accept(self.desk, task.id, "U0BOSS", amount=amount)
                self.approved[task.payout_id] = amount

        async def reject(task):
            with suppress(Refusal):
                await clicks.decline(self.desk, task.id, "U0LEAD")

        async def race():
            async with self.db.read() as session:
                waiting = [task for task in await tasks.open_tasks(session) if task.kind is TaskKind.APPROVAL]
            task = waiting[pick % len(waiting)]
            await asyncio.gather(
                *(
                    click(task)
                    for click in ([reject, approve] if rejects_first else [approve, approve, reject])
                )
            )

        self.runner.run(race())

    @rule()
    def a_day_passes(self):
        self.db.clock.advance(timedelta(days=1))

    @invariant()
    def the_promise_holds(self):
        async def read():
            async with self.db.read() as session:
                return await ledger.payouts(session)

        self.rows = self.runner.run(read())
        rows = {row.id: row for row in self.rows}
        refunds = {refund.operation_id: refund.amount.minor for _, refund, _ in self.gateway.paid}
        assert len(refunds) == len(self.gateway.paid), "paid twice"
        left = refunds | {operation: rows[operation].amount for operation in self.world.books.replacements}

        assert sum(amount for operation, amount in left.items() if operation not in self.approved) <= LIMIT
        units = Counter()
        for operation, amount in left.items():
            row = rows[operation]
            units[row.order_id] += sum(row.action.units.values())
            assert row.state in (PayoutState.SENDING, PayoutState.SUCCEEDED)
            assert amount == row.amount == (self.approved.get(operation) or row.action.amount.minor)
        assert max(units.values(), default=0) <= QUANTITY
        assert {row.id for row in self.rows if row.state is PayoutState.SUCCEEDED} <= left.keys()


TestGate = Gate.TestCase
TestGate.settings = settings(max_examples=25, stateful_step_count=14)
