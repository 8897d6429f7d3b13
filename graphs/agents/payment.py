from domain.orders import Order, OrderStatus
from domain.outcomes import Halt, Outcome, Say, to_person
from domain.requests import Intent, Reason, Remedy, Slot, Topic
from domain.tasks import Cause
from graphs.agents.faq import answer_from_faq
from graphs.agents.shipping import look_into, tracked
from graphs.dialogue.matter import Dialogue
from graphs.understanding.details import wants_less_than
from tools.actions.proposals import is_past_window
from tools.context import caller
from tools.payment import check_payment_status, issue_coupon, process_refund

NOT_IN_HAND = (Reason.NOT_RECEIVED, Reason.LOST, Reason.LATE, Reason.MISSING_ITEM)


async def payment_agent(dialogue: Dialogue) -> list[Outcome]:
    match dialogue.request.intent:
        case Intent.PAYMENT_STATUS:
            return [await _payment_status(dialogue)]
        case Intent.COUPON:
            return [await _coupon(dialogue)]
    return await _put_right(dialogue)


async def _payment_status(dialogue: Dialogue) -> Outcome:
    request = dialogue.request
    if request.topic is Topic.ODD_CHARGE and not caller().is_staff:
        order_id = request.order_id or dialogue.memory.order_id
        return to_person(Cause.ODD_CHARGE, await caller().order(order_id) if order_id else None)
    order = await dialogue.order(lambda order: True)
    outcome: Outcome = await check_payment_status.ainvoke({"order_id": order.id})
    return outcome


async def _coupon(dialogue: Dialogue) -> Outcome:
    me, request = caller(), dialogue.request
    about_an_order = request.order_id or dialogue.memory.order_id
    if not me.is_staff and not request.order_id and (answer := await answer_from_faq(dialogue)):
        return answer
    if not me.is_staff and not (me.desk.rules.policy.apology_coupons or about_an_order):
        return to_person(Cause.COUPON_REQUEST)
    order = await dialogue.order(lambda order: True)
    outcome: Outcome = await issue_coupon.ainvoke({"order_id": order.id, "amount": request.amount})
    return outcome


async def _put_right(dialogue: Dialogue) -> list[Outcome]:
    """A refund, a resend, a return or an exchange."""
    absent = dialogue.request.reason in (Reason.NOT_RECEIVED, Reason.LOST, Reason.LATE)
    order = await dialogue.order(
        lambda order: order.is_expected if absent else order.status is OrderStatus.DELIVERED
    )
    me, request = caller(), dialogue.request
    wish = request.remedy or (Remedy.REFUND if request.intent is Intent.REFUND else None)
    if me.is_staff or order.is_unshipped:
        return await _propose(dialogue, order, wish or Remedy.REFUND, request.reason)
    if order.status is OrderStatus.CANCELLED:
        status: Outcome = await check_payment_status.ainvoke({"order_id": order.id})
        return [status if status.payouts or status.cause else to_person(Cause.NEEDS_JUDGEMENT, order)]

    order = await tracked(order)
    if order.is_on_its_way and request.reason and request.reason not in NOT_IN_HAND:
        # They write as if it had come, and no scan says so.
        outcomes = await look_into(order, None, wish)
        unchecked = request.tells_of_a_fault or me.desk.services.carrier is None
        return (
            [to_person(Cause.NEEDS_JUDGEMENT, order)]
            if unchecked and outcomes[0].say is Say.ORDER_STATUS
            else outcomes
        )
    if order.is_on_its_way or request.reason in NOT_IN_HAND:
        return await look_into(order, request.reason, wish)
    if is_past_window(me.desk, order, faulty=True) and is_past_window(me.desk, order, faulty=False):
        return [to_person(Cause.PAST_WINDOW, order)]

    reason = request.reason
    if reason is None and wish is not Remedy.EXCHANGE:
        returning = request.intent is Intent.RETURN_EXCHANGE and wish is not Remedy.RESEND
        if not returning and not (dialogue.asked is Slot.REASON and dialogue.words):
            raise Halt(Outcome(say=Say.ASK_REASON, order=order))
        if wish is Remedy.RESEND:
            return [to_person(Cause.NEEDS_JUDGEMENT, order)]
    if (
        wish is None
        and request.tells_of_a_fault
        and order.has_stock(await dialogue.units(order, ask=True) or {})
    ):
        raise Halt(Outcome(say=Say.ASK_REMEDY, order=order))
    return await _propose(dialogue, order, wish or Remedy.REFUND, reason)


async def _propose(dialogue: Dialogue, order: Order, wish: Remedy, reason: Reason | None) -> list[Outcome]:
    request, faulty = dialogue.request, reason is not None and reason.is_shops_fault
    if wish is Remedy.RESEND and reason in (Reason.SIZE, Reason.COLOUR):
        wish = Remedy.EXCHANGE
    if wish is Remedy.EXCHANGE and faulty and not request.variant:
        wish = Remedy.RESEND
    # A return is of everything unless they say less. What is paid out on their word alone is never guessed.
    exact = (faulty or wish is Remedy.EXCHANGE) and not caller().is_staff and not order.is_unshipped
    units = await dialogue.units(order, ask=exact)
    if wish is Remedy.EXCHANGE and not request.variant and not order.is_unshipped:
        raise Halt(Outcome(say=Say.ASK_VARIANT, order=order))
    wanted = {
        "order_id": order.id,
        "units": units,
        "reason": reason,
        "variant": request.variant,
        "amount": request.amount,
    }
    outcome: Outcome = await process_refund.ainvoke(wanted | {"remedy": wish})
    if outcome.say is Say.OUT_OF_STOCK:
        return [outcome, await process_refund.ainvoke(wanted | {"remedy": Remedy.REFUND})]
    if caller().is_staff:
        return [outcome]
    # Only staff may set a sum other than the price.
    price = outcome.action.amount if outcome.action else None
    if (price and wants_less_than(price.major, request)) or outcome.say is Say.ABOVE_REMAINING:
        return [to_person(Cause.NEEDS_JUDGEMENT, order)]
    if request.remedy and any(
        each.action.kind.returns_money != (wish is Remedy.REFUND) for each in outcome.payouts
    ):
        return [to_person(Cause.SECOND_THOUGHTS, order)]  # another remedy is already under way
    return [outcome]
