"""Rows as the rest of the bot would store them."""

from sqlalchemy import select

from domain.actions import Action, ActionKind, Item
from domain.conversations import ConversationState, MessageState, Role, Route
from domain.findings import Finding
from domain.money import Money
from domain.orders import Line, Order, OrderStatus
from domain.parcels import Shipment
from domain.payouts import Assessment, Concern, Exposure, PayoutState, Risk
from domain.requests import Reason
from domain.tasks import Brief, TaskKind, TaskState
from storage.tables import Case, Conversation, Message, Notice, Payout, Task, new_id
from tools.actions.tasks.cards import Card, show

HANA = "hana@example.com"
ORDER = Order(
    id="1001",
    email=HANA,
    name="山田 花子",
    status=OrderStatus.DELIVERED,
    lines=(Line(id="1", name="カシミヤのコート", paid=62_000),),
    payment_id="pi_1001",
    shipments=(Shipment(order_id="1001", carrier="yamato", tracking_number="4000-1234", words="配達完了"),),
)
REFUND = Action(
    kind=ActionKind.REFUND,
    order_id="1001",
    amount=Money(62_000, "JPY"),
    units={"1": 1},
    items=(Item(name="カシミヤのコート", quantity=1),),
    reason=Reason.DAMAGED,
)


class Rows:
    """Each is stored and shown, and returned once Slack has its card."""

    def __init__(self, db):
        self.db = db

    async def add(self, row):
        async with self.db.write() as tx:
            await tx.merge(row)
            if isinstance(row, Card):
                show(tx, row)
        await self.db.jobs.idle()
        return row

    async def all(self, table, *where):
        await self.db.jobs.idle()
        async with self.db.read() as session:
            return list(await session.scalars(select(table).where(*where)))

    async def fresh(self, row):
        [found] = await self.all(type(row), type(row).id == row.id)
        return found

    async def change(self, row, **fields):
        row = await self.fresh(row)
        for name, value in fields.items():
            setattr(row, name, value)
        return await self.add(row)

    async def conversation(self, **fields):
        now = self.db.clock.now()
        usual = {"source": "mail", "email": HANA, "verified": True, "state": ConversationState.BOT}
        rest = {"language": "ja", "memory": {}, "opened_at": now, "updated_at": now}
        return await self.add(Conversation(id=new_id("conv"), **usual | rest | fields))

    async def message(self, conversation, text="Thank you for writing.", **fields):
        usual = {"role": Role.REPLY, "state": MessageState.NOT_SENT, "route": Route.THREAD, "text": text}
        return await self._new(Message, usual | fields, conversation_id=conversation.id)

    async def task(self, kind, conversation=None, **fields):
        usual = {"kind": kind, "state": TaskState.OPEN, "brief": Brief(), "requester": "customer"}
        return await self._new(Task, usual | fields, conversation_id=conversation and conversation.id)

    async def payout(self, conversation=None, action=REFUND, **fields):
        usual = {
            "kind": action.kind,
            "state": PayoutState.AWAITING_APPROVAL,
            "order_id": action.order_id,
            "customer_key": "hana",
            "currency": action.amount.currency,
            "amount": action.amount.minor,
            "action": action,
            "assessment": Assessment(risk=Risk.HIGH, concerns=(Concern.OVER_LIMIT,), exposure=Exposure()),
            "requested_by": "customer",
            "verified": True,
        }
        return await self._new(Payout, usual | fields, conversation_id=conversation and conversation.id)

    async def approval(self, conversation=None, order=ORDER, **fields):
        payout = await self.payout(conversation or (conversation := await self.conversation()), **fields)
        brief = Brief(actions=(payout.action,), order=order)
        return await self.task(
            TaskKind.APPROVAL, conversation, brief=brief, payout_id=payout.id, requester=payout.requested_by
        )

    async def case(self, **fields):
        usual = {"order_id": "1001", "carrier": "yamato", "finding": Finding.DELAYED, "alerted": True}
        return await self.add(
            Case(**{"id": new_id("case"), "opened_at": self.db.clock.now()} | usual | fields)
        )

    async def notice(self, kind, **facts):
        return await self._new(Notice, {"kind": kind, "facts": facts})

    async def _new(self, table, fields, **more):
        return await self.add(
            table(id=new_id(table.__tablename__), created_at=self.db.clock.now(), **fields, **more)
        )
