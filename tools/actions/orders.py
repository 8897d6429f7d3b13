"""Orders as the shop has them, joined with what the carriers last said."""

from sqlalchemy import update

from domain.orders import Order, OrderQuery, OrderStatus
from storage import shipments
from storage.tables import OrderRow, ShipmentRow
from storage.transaction import Tx
from tools.actions.desk import Desk


async def get_order(desk: Desk, order_id: str) -> Order | None:
    order = await desk.services.shop.get_order(order_id)
    return (await _with_shipments(desk, [order]))[0] if order else None


async def find_orders(desk: Desk, query: OrderQuery) -> list[Order]:
    return await _with_shipments(desk, await desk.services.shop.search_orders(query))


async def note_status(tx: Tx, order_id: str, status: OrderStatus) -> None:
    """Staff changed the real order, so our imported copy follows, if there is one."""
    delivered = {"delivered_at": tx.now} if status is OrderStatus.DELIVERED else {}
    await tx.execute(update(OrderRow).where(OrderRow.id == order_id).values(status=status, **delivered))


async def _with_shipments(desk: Desk, orders: list[Order]) -> list[Order]:
    if not orders:
        return []
    async with desk.db.read() as session:
        known = await shipments.find(session, ShipmentRow.order_id.in_([order.id for order in orders]))
    return [order.with_shipments(each for each in known if each.order_id == order.id) for order in orders]
