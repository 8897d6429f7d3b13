"""The Shipping agent's tools. One that would write returns a proposal."""

from datetime import date

from langchain_core.tools import tool

from domain.actions import ActionKind
from domain.findings import Finding, diagnose
from domain.orders import Order
from domain.outcomes import Outcome
from domain.requests import Hours
from tools.actions.parcels import tracking
from tools.actions.proposals import offers
from tools.context import caller


@tool
async def track_shipment(order_id: str) -> Order:
    """Ask the carrier where an order's parcels are now."""
    me = caller()
    order = me.orders[order_id] = await tracking.track(me.desk, await me.order(order_id))
    return order


@tool
async def detect_delivery_anomaly(order_id: str) -> dict[str, Finding]:
    """Say what is wrong with each of an order's parcels that is in trouble, by its last scan."""
    order = await caller().order(order_id)
    return {
        parcel.id: finding for parcel in order.shipments if (finding := diagnose(parcel, caller().desk.rules))
    }


@tool
async def arrange_redelivery(order_id: str, day: date | None = None, hours: Hours | None = None) -> Outcome:
    """Propose a redelivery of a parcel that found nobody at home."""
    return await _book(order_id, ActionKind.REDELIVERY, day, hours)


@tool
async def change_delivery_date(order_id: str, day: date | None = None, hours: Hours | None = None) -> Outcome:
    """Propose another day or time for a delivery."""
    return await _book(order_id, ActionKind.DATE_CHANGE, day, hours)


async def _book(order_id: str, kind: ActionKind, day: date | None, hours: Hours | None) -> Outcome:
    order = await caller().order(order_id)
    caller().require_verified(order)
    return offers.booking(caller().desk, order, kind, day, hours)
