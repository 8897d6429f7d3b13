"""Lets go what waited for the end of quiet hours or of a pause, if it is still true."""

from sqlalchemy import ColumnElement, false, select

from domain.conversations import BOT, MessageState
from domain.tasks import Cause, TaskKind, TaskState
from storage.tables import Conversation, Message, Task
from tools.actions import tasks
from tools.actions.conversations import truth
from tools.actions.conversations.reply import release, why_withheld
from tools.actions.desk import Desk
from tools.actions.pause import is_paused

_PAUSED = (tasks.IS_OPEN, Task.kind == TaskKind.DRAFT, Task.cause == Cause.PAUSED)


async def let_go(desk: Desk) -> None:
    await truth.weed(desk, await _are_due(desk))
    due = select(Message, Conversation).join(Conversation, Conversation.id == Message.conversation_id)
    due = due.where(await _are_due(desk)).order_by(Message.created_at)
    async with desk.db.write() as tx:
        for message, conversation in (await tx.execute(due)).all():
            draft = await tx.scalar(select(Task).where(Task.message_id == message.id, *_PAUSED))
            if draft and (cause := await why_withheld(tx, desk, conversation, message.intents)):
                draft.cause = cause
                await tasks.show_task(tx, draft)
                continue
            if draft:
                await tasks.settle(tx, draft.id, TaskState.ACCEPTED, BOT)
            await release(tx, desk, conversation, message)


async def _are_due(desk: Desk) -> ColumnElement[bool]:
    async with desk.db.read() as session:
        paused = (
            false() if await is_paused(session) else Message.id.in_(select(Task.message_id).where(*_PAUSED))
        )
    return paused if desk.rules.hours.quiet_ends(desk.now) else paused | (Message.state == MessageState.QUIET)
