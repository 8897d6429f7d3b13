"""One request in the light of the turns before it: what is known, and what must still be asked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from domain.conversations import Memory
from domain.orders import Order, Picked, Units, normal_order_id
from domain.outcomes import Halt, Outcome, Say, to_person
from domain.requests import Intent, Language, Request, Slot
from domain.tasks import Cause
from graphs.understanding.local.items import (
    pick_choice,
    pick_items,
    read_quantity,
    says_all,
    says_also,
    says_every_one,
)
from graphs.understanding.local.names import named_lines
from graphs.understanding.parsing.text import fold
from tools.context import caller
from tools.order import get_order_details, search_orders

CHOICES = 5
TRIES = 2
ABOUT_GOODS = {Intent.REFUND, Intent.RETURN_EXCHANGE, Intent.DELIVERY_PROBLEM}
ABOUT_DAYS = {Intent.REDELIVERY, Intent.CHANGE_DELIVERY_DATE}
QUESTIONS = {
    Say.ASK_ORDER: Slot.ORDER,
    Say.ORDER_NOT_FOUND: Slot.ORDER,
    Say.ASK_ITEMS: Slot.ITEMS,
    Say.ASK_QUANTITY: Slot.QUANTITY,
    Say.ASK_REASON: Slot.REASON,
    Say.ASK_REMEDY: Slot.REMEDY,
    Say.ASK_VARIANT: Slot.VARIANT,
    Say.ASK_ADDRESS: Slot.ADDRESS,
    Say.ASK_DAY: Slot.DAY,
    Say.BAD_DAY: Slot.DAY,
    Say.BAD_HOURS: Slot.DAY,
    Say.ASK_AMOUNT: Slot.AMOUNT,
}


class SeveralOrders(Exception):
    """The request is one for each of these."""

    def __init__(self, orders: Sequence[Order]) -> None:
        self.orders = orders


@dataclass
class Dialogue:
    request: Request
    """With what earlier turns said about the same matter filled in."""
    words: str
    """Of this turn alone."""
    memory: Memory
    language: Language
    asked: Slot | None = None
    """The question that this turn answers."""
    picked: Picked | None = None
    borrows_fault: bool = False
    """The fault was told of the proposal's goods, and not in this turn."""

    @classmethod
    def of(cls, request: Request, memory: Memory, language: Language) -> "Dialogue":
        pending = memory.pending
        if pending is None or not _same_matter(request, pending, memory):
            return cls(request, request.text, memory, language)
        given = request.model_dump(exclude_none=True, exclude={"text"} if memory.asked else None)
        # After a proposal, a new message corrects it: the grounds stay, and the wish is said anew.
        kept = pending.model_dump(include=None if memory.asked else {"reason", "day", "hours"})
        memory = memory.model_copy(update={"order_id": pending.order_id})
        merged = Request(**kept | given)
        borrows_fault = pending.tells_of_a_fault and not (request.reason or memory.asked)
        return cls(merged, request.text, memory, language, memory.asked, memory.picked, borrows_fault)

    async def order(self, plausible: Callable[[Order], bool]) -> Order:
        """The one that is named, else the one under discussion, else the only plausible one."""
        order = await self._find(plausible)
        if self.borrows_fault:
            picked = self._pick(order)
            if order.id != self.memory.order_id or not picked.keys() <= self.memory.picked.keys():
                self.request, self.picked = self.request.model_copy(update={"reason": None}), picked
        return order

    async def _find(self, plausible: Callable[[Order], bool]) -> Order:
        if order_id := self._chosen() or self.request.order_id:
            return await _details(order_id)
        if self.memory.order_id and self.asked is not Slot.ORDER and caller().is_staff:
            return await _details(self.memory.order_id)
        orders: list[Order] = (
            await search_orders.ainvoke({}) if caller().email or not caller().is_staff else []
        )
        orders = [order for order in orders if not order.is_replacement or order.is_on_its_way] or orders
        named = (
            _citing(orders, self.words) or _naming(orders, self.words) or _naming(orders, self.request.text)
        )
        discussed = self.memory.order_id if self.asked is not Slot.ORDER else None
        if discussed and (not named or discussed in {order.id for order in named}):
            return await _details(discussed)
        candidates = [order for order in named or orders if plausible(order)] or named or orders
        means_each = says_every_one(self.words) and (named or self.asked is Slot.ORDER)
        if means_each and 1 < len(candidates) <= CHOICES:
            raise SeveralOrders(candidates)
        # A bare yes, after an order that was not found, does not choose another.
        if len(candidates) != 1 or (self.asked is Slot.ORDER and not self.words):
            raise Halt(Outcome(say=Say.ASK_ORDER, orders=tuple(candidates[:CHOICES])))
        return candidates[0]

    async def units(self, order: Order, *, ask: bool) -> Units | None:
        """What they mean of the order; None is all of it. With `ask`, what they left open is asked."""
        self.picked = picked = self._pick(order)
        if not picked:
            if ask and len(order.lines) > 1:
                raise Halt(Outcome(say=Say.ASK_ITEMS, order=order))
            if not ask:
                return None
            self.picked = picked = {order.lines[0].id: None}
        for line in order.lines:
            count = picked.get(line.id, 1)
            unsaid = count is None and ask and line.quantity > 1
            in_doubt = unsaid and (await caller().free_units(order)).get(line.id) != 1
            if in_doubt or not 0 < (count or 1) <= line.quantity:
                picked[line.id] = None
                raise Halt(Outcome(say=Say.ASK_QUANTITY, order=order, text=line.id))
        return {line.id: picked[line.id] or line.quantity for line in order.lines if line.id in picked}

    def remembered(self, outcome: Outcome) -> Outcome:
        """The outcome with what the next turn will need. A question that keeps failing goes to a person."""
        slot = QUESTIONS.get(outcome.say)
        if outcome.remember or (slot is None and outcome.say is not Say.PROPOSAL):
            return outcome
        no_progress = slot is not None and slot is self.asked and (self.picked or {}) == self.memory.picked
        misses = self.memory.misses + 1 if no_progress else 0
        if misses >= TRIES and not caller().is_staff:
            return to_person(Cause.NOT_UNDERSTOOD, outcome.order)
        order_id = outcome.order.id if outcome.order else None
        choices = [outcome.text] if slot is Slot.QUANTITY else [order.id for order in outcome.orders]
        memory = Memory(
            order_id=order_id,
            pending=self.request.model_copy(update={"order_id": order_id, "text": self.request.text[:1000]}),
            asked=slot,
            choices=tuple(choices),
            picked=self.picked or {},
            misses=misses,
        )
        return outcome.model_copy(update={"remember": memory})

    def _chosen(self) -> str | None:
        choices = self.memory.choices
        if self.asked is not Slot.ORDER or self.request.order_id in choices:
            return None
        choice = pick_choice(self.words, len(choices))
        return None if choice is None else choices[choice]

    def _pick(self, order: Order) -> Picked:
        known = dict(self.picked or {}) if self.memory.order_id == order.id else {}
        if self.asked is Slot.QUANTITY and (line_id := self.memory.choices[0]) in order.units:
            return known | {
                line_id: order.units[line_id] if says_all(self.words) else read_quantity(self.words)
            }
        if self.asked is Slot.ITEMS:
            named = pick_items(self.words, order.lines)
            choice = None if named else pick_choice(self.words, len(order.lines))
            return named if choice is None else {order.lines[choice].id: None}
        named = pick_items(self.words, order.lines)
        if self.asked and known:
            return known
        pending = self.memory.pending
        same_grounds = pending and pending.tells_of_a_fault == self.request.tells_of_a_fault
        if named and same_grounds and says_also(self.words):
            return known | named
        if not named and len(known) == 1 and (count := read_quantity(self.words)):
            return dict.fromkeys(known, count)  # "only one of them", of the line that was proposed
        return (
            {line_id: count or known.get(line_id) for line_id, count in named.items()}
            or known
            or pick_items(self.request.text, order.lines)
        )


def _same_matter(request: Request, pending: Request, memory: Memory) -> bool:
    intents = {request.intent, pending.intent}
    if memory.asked is Slot.ORDER:
        return len(intents) == 1
    related = len(intents) == 1 or intents <= ABOUT_GOODS or intents <= ABOUT_DAYS
    return related and request.order_id in (None, pending.order_id)


def _citing(orders: Sequence[Order], text: str) -> list[Order]:
    """A reader must guess which figures are order numbers. Here the customer's real ones are known."""
    cited = set(re.findall(r"(?<![\w¥$,.-])[\w-]+(?![\w円個点-])", normal_order_id(text), re.ASCII))
    return [order for order in orders if len(order.id) > 2 and order.id in cited]


def _naming(orders: Sequence[Order], text: str) -> list[Order]:
    # "One of them" or "everything" fits any order. An item's name is what tells them apart.
    lines = [
        line.model_copy(update={"id": f"{order.id}/{line.id}"}) for order in orders for line in order.lines
    ]
    named = pick_items(text, lines) if len(lines) > 1 else {}
    if len(named) == len(lines) and len(named_lines(fold(text), lines)[0]) < len(lines):
        return []
    return [order for order in orders if any(f"{order.id}/{line.id}" in named for line in order.lines)]


async def _details(order_id: str) -> Order:
    order: Order = await get_order_details.ainvoke({"order_id": order_id})
    return order
