"""Driven by events: picks who hears of one, and by which channels."""

from domain.outcomes import Event
from graphs.replies import Replies
from storage.tables import Conversation
from tools.context import caller
from tools.notification import send_email, send_push, send_slack


async def notification_agent(event: Event, replies: Replies) -> None:
    desk = caller().desk
    async with desk.db.read() as session:
        conversation = await session.get(Conversation, event.conversation_id)
    if conversation is None:
        return
    if event.for_staff:
        text = replies.compose(event.outcomes, desk.rules.desk.language, desk.now, for_staff=True)
        await send_slack.ainvoke({"event": event, "text": text})
        return
    text = replies.compose(event.outcomes, conversation.language, desk.now, name=conversation.name)
    terms = replies.terms(event.outcomes, conversation.language, desk.now)
    await send_email.ainvoke({"event": event, "text": text, "terms": terms})
    if event.proactive:
        await send_push.ainvoke(
            {"event": event, "text": replies.headline(event.outcomes[0], conversation.language, desk.now)}
        )
