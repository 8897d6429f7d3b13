"""How much one sender may write before the bot stops answering and calls a person."""

from datetime import timedelta

from sqlalchemy import func, select

from domain.conversations import Role
from domain.policy import DeskRules
from domain.tasks import Cause
from storage.tables import Conversation, Message
from storage.transaction import Tx

ECHOES = 4
"""So many mails in a row that begin alike are a machine's."""
_OPENING, _FEWEST_LETTERS = 300, 12


async def past_limits(
    tx: Tx, rules: DeskRules, conversation: Conversation, message: Message, *, by_mail: bool
) -> Cause | None:
    if len(message.text) > rules.message_characters:
        return Cause.TOO_LONG
    # An unverified sender cannot use up the allowance of the customer whose address they typed.
    sender = (Conversation.email == conversation.email) & (Conversation.verified == conversation.verified)
    threads = select(Conversation.id).where(
        sender if conversation.email else Conversation.id == conversation.id
    )
    theirs = Message.conversation_id.in_(threads), Message.role == Role.CUSTOMER
    this_hour = select(func.count()).where(*theirs, Message.created_at > tx.now - timedelta(hours=1))
    if (await tx.scalar(this_hour) or 0) > rules.messages_per_hour:
        return Cause.TOO_MANY_MESSAGES
    if not by_mail:
        return None
    # An auto-responder may have no header that says so, take hours, and begin a new thread each time.
    this_week = select(func.substr(Message.text, 1, _OPENING)).where(
        *theirs, Message.created_at > tx.now - timedelta(days=7)
    )
    mails = list(
        await tx.scalars(this_week.order_by(Message.created_at.desc()).limit(rules.mails_per_week + 1))
    )
    return Cause.TOO_MANY_MESSAGES if len(mails) > rules.mails_per_week or _are_echoes(mails) else None


def _are_echoes(newest_first: list[str]) -> bool:
    """By their letters alone: a machine's ticket number and time change."""
    gists = ["".join(filter(str.isalpha, text))[: _OPENING // 3] for text in newest_first[:ECHOES]]
    return len(gists) == ECHOES and len(set(gists)) == 1 and len(gists[0]) >= _FEWEST_LETTERS
