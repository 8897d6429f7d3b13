from domain.findings import Finding
from domain.orders import Order, OrderStatus
from domain.outcomes import Halt, Outcome, Say, to_person
from domain.requests import Intent, Reason, Remedy
from domain.tasks import Cause
from graphs.dialogue.matter import Dialogue
from tools.context import caller
from tools.services.errors import Unavailable
from tools.shipping import arrange_redelivery, change_delivery_date, detect_delivery_anomaly, track_shipment


async def shipping_agent(dialogue: Dialogue) -> list[Outcome]:
    request = dialogue.request
    if request.intent is Intent.DELIVERY_PROBLEM:
        missing = request.reason is Reason.MISSING_ITEM
        order = await dialogue.order(
            lambda order: order.status is OrderStatus.DELIVERED if missing else order.is_expected
        )
        return await look_into(await tracked(order), request.reason, request.remedy)
    redelivery = request.intent is Intent.REDELIVERY
    order = await tracked(
        await dialogue.order(lambda order: order.is_on_its_way if redelivery else order.is_expected)
    )
    book = arrange_redelivery if redelivery and order.is_on_its_way else change_delivery_date
    return [await book.ainvoke({"order_id": order.id, "day": request.day, "hours": request.hours})]


async def tracked(order: Order) -> Order:
    if not order.is_on_its_way:
        return order
    try:
        fresh: Order = await track_shipment.ainvoke({"order_id": order.id})
    except Unavailable:
        raise Halt(to_person(Cause.CARRIER_UNREACHABLE, order)) from None
    return fresh


async def look_into(order: Order, reason: Reason | None, wish: Remedy | None) -> list[Outcome]:
    """A customer's word about a parcel is checked against the carrier's, and never replaces it."""
    me, status = caller(), Outcome(say=Say.ORDER_STATUS, order=order)
    if me.is_staff:
        return [status]
    if reason is Reason.MISSING_ITEM and not order.is_unshipped:
        return [to_person(Cause.MISSING_ITEM, order)]
    if order.status is OrderStatus.DELIVERED:
        arrived = reason not in (Reason.NOT_RECEIVED, Reason.LOST)
        return [status, to_person(Cause.NEEDS_JUDGEMENT if arrived else Cause.NOT_RECEIVED, order)]
    if not order.is_on_its_way:
        return [status]

    findings: dict[str, Finding] = await detect_delivery_anomaly.ainvoke({"order_id": order.id})
    if findings:
        # An unverified sender may hear what is going on, but not choose the remedy.
        wish = wish if me.verified else None
        troubled = (parcel for parcel in order.shipments if parcel.id in findings)
        return [
            Outcome(say=Say.TROUBLE_REPORTED, order=order, shipment=parcel, wish=wish) for parcel in troubled
        ]
    unwatched = me.desk.services.carrier is None or not any(parcel.state for parcel in order.shipments)
    promised = any(parcel.promised_on for parcel in order.shipments)
    if unwatched and (not promised or order.ran_late(me.desk.now, me.desk.rules.hours.timezone)):
        return [status, to_person(Cause.NOT_RECEIVED, order)]
    return [status, Outcome(say=Say.STILL_ON_ITS_WAY, order=order, wish=wish)]
