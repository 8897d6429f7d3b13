"""Puts an event's words into a conversation, once."""

from sqlalchemy import select

from domain.conversations import CUSTOMER, ConversationState, MessageState, Route
from domain.outcomes import Event, Say
from storage.tables import Conversation, Device
from storage.transaction import Tx
from tools.actions.conversations.reply import note, private_route_of, reply
from tools.actions.desk import Desk
from tools.actions.proposals import confirmation


async def to_customer(desk: Desk, event: Event, text: str) -> MessageState | None:
    async with desk.db.write() as tx:
        conversation = await _untold(tx, event, "customer")
        if conversation is None:
            return None
        route = private_route_of(desk, conversation)
        message = await reply(
            tx, desk, conversation, text, intents=(event.intent,), route=route, proactive=event.proactive
        )
        if conversation.state is ConversationState.HELD:
            return message.state
        for outcome in event.outcomes:
            if outcome.remember:
                conversation.memory = conversation.memory | {CUSTOMER: outcome.remember}
            if outcome.say is Say.PROPOSAL and outcome.action:
                await confirmation.propose(tx, desk.rules, message, CUSTOMER, [outcome.action], outcome.order)
        return message.state


async def to_devices(desk: Desk, event: Event, text: str) -> MessageState | None:
    """None if the customer has no device."""
    theirs = select(Device.token).join(Conversation, Conversation.email == Device.email)
    async with desk.db.read() as session:
        if not await session.scalar(theirs.where(Conversation.id == event.conversation_id).limit(1)):
            return None
    async with desk.db.write() as tx:
        conversation = await _untold(tx, event, "push")
        if conversation is None:
            return None
        message = await reply(
            tx, desk, conversation, text, intents=(event.intent,), route=Route.PUSH, proactive=event.proactive
        )
        return message.state


async def to_staff(desk: Desk, event: Event, text: str) -> MessageState | None:
    async with desk.db.write() as tx:
        conversation = await _untold(tx, event, "staff")
        return note(tx, conversation, text).state if conversation else None


async def _untold(tx: Tx, event: Event, channel: str) -> Conversation | None:
    first = await tx.first_time(f"told:{event.id}:{channel}")
    return await tx.get(Conversation, event.conversation_id) if first else None
