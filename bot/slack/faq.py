"""Turns an answer that staff gave into an entry of the FAQ."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from domain.conversations import Role
from domain.faq import FaqEntry
from domain.tasks import Cause
from storage.database import Database
from storage.jobs import Job, Lane
from storage.tables import Message, Task
from tools.actions.tasks.cards import show
from tools.faq_search.faq import Faq


def entry_id(message_id: str) -> str:
    return f"slack-{message_id}"


async def unanswered_question(session: AsyncSession, reply: Message) -> str | None:
    """What the bot had found no answer to when staff wrote this reply."""
    brief = await session.scalar(
        select(Task.brief)
        .where(Task.conversation_id == reply.conversation_id, Task.cause == Cause.NO_ANSWER)
        .where(Task.created_at <= reply.created_at)
        .order_by(Task.created_at.desc())
        .limit(1)
    )
    if brief is None or brief.detail:
        return brief.detail if brief else None
    return await session.scalar(
        select(Message.text)
        .where(Message.conversation_id == reply.conversation_id, Message.role == Role.CUSTOMER)
        .where(Message.created_at <= reply.created_at)
        .order_by(Message.created_at.desc())
        .limit(1)
    )


def saving(message_id: str, question: str, answer: str) -> Job:
    args = {"message_id": message_id, "question": question, "answer": answer}
    return Job(name="slack.save_faq", key="slack.save_faq", args=args, lane=Lane.BULK)


async def save(db: Database, faq: Faq, message_id: str, question: str, answer: str) -> None:
    await faq.save(FaqEntry(id=entry_id(message_id), question=question, answer=answer))
    async with db.write() as tx:
        if message := await tx.get(Message, message_id):
            show(tx, message)
