from sqlalchemy.ext.asyncio import AsyncSession

from storage.transaction import Tx, mark

PAUSED = "paused"
"""The mark that holds who paused automatic replies and payouts."""
RESTORED = "restore"


async def is_paused(session: AsyncSession) -> bool:
    return await mark(session, PAUSED) is not None


async def is_unreconciled(session: AsyncSession) -> bool:
    return await mark(session, PAUSED) == RESTORED


async def note_reconciled(tx: Tx) -> None:
    """It stays paused, but an approver may now resume it."""
    if await is_unreconciled(tx):
        await tx.set_mark(PAUSED, "reconcile")
