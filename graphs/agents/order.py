from domain.orders import Order
from domain.outcomes import Outcome, Say, to_person
from domain.requests import Intent, Reason, Topic
from domain.tasks import Cause
from graphs.dialogue.matter import Dialogue
from graphs.flows import inquiry
from tools.context import caller
from tools.order import cancel_order, change_address, search_orders, update_order_status


class OrderAgent:
    def __init__(self) -> None:
        self.inquiry = inquiry.build()

    async def __call__(self, dialogue: Dialogue) -> list[Outcome]:
        request = dialogue.request
        if request.intent is Intent.CANCEL_ORDER:
            return [await _cancel(dialogue)]
        if request.intent is Intent.CHANGE_ORDER:
            return [await _change(dialogue)]
        if request.intent is Intent.ORDER_SEARCH and not request.order_id:
            return [await _search(dialogue)]
        outcomes: list[Outcome] = (await self.inquiry.ainvoke({"dialogue": dialogue}))["outcomes"]
        return outcomes


async def _search(dialogue: Dialogue) -> Outcome:
    filters = dialogue.request.model_dump(include={"email", "name", "status", "since", "until"})
    orders: list[Order] = await search_orders.ainvoke(filters)
    if dialogue.request.reason is Reason.LATE:
        desk = caller().desk
        orders = [order for order in orders if order.ran_late(desk.now, desk.rules.hours.timezone)]
    return Outcome(say=Say.ORDER_LIST, orders=tuple(orders), order=orders[0] if len(orders) == 1 else None)


async def _cancel(dialogue: Dialogue) -> Outcome:
    order = await dialogue.order(lambda order: order.is_unshipped)
    if order.is_unshipped and await dialogue.units(order, ask=False) not in (None, order.units):
        return to_person(Cause.ORDER_CHANGE, order)
    outcome: Outcome = await cancel_order.ainvoke({"order_id": order.id})
    return outcome


async def _change(dialogue: Dialogue) -> Outcome:
    request = dialogue.request
    outcome: Outcome
    if request.topic is Topic.ADDRESS:
        order = await dialogue.order(lambda order: order.is_expected)
        outcome = await change_address.ainvoke({"order_id": order.id, "address": request.address})
    elif request.topic is Topic.STATUS and request.status:
        order = await dialogue.order(lambda order: True)
        outcome = await update_order_status.ainvoke({"order_id": order.id, "status": request.status})
    else:
        outcome = to_person(Cause.ORDER_CHANGE, await dialogue.order(lambda order: order.is_unshipped))
    return outcome
