"""The Notification agent's tools. Each returns the message's state, or None if nothing was to be sent."""

from langchain_core.tools import tool

from domain.conversations import MessageState
from domain.outcomes import Event
from tools.actions.turns import notices
from tools.context import caller


@tool
async def send_email(event: Event, text: str, terms: str = "") -> MessageState | None:
    """Write to the customer: on their ticket, else by mail. `terms` is the part that makes an offer."""
    return await notices.to_customer(caller().desk, event, text, terms)


@tool
async def send_slack(event: Event, text: str) -> MessageState | None:
    """Tell staff, in the conversation's thread."""
    return await notices.to_staff(caller().desk, event, text)


@tool
async def send_push(event: Event, text: str) -> MessageState | None:
    """Notify the customer's devices."""
    return await notices.to_devices(caller().desk, event, text)
