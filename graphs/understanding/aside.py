import asyncio
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_QUICK_CHARACTERS = 1000


async def aside(words: str, work: Callable[[], Result]) -> Result:
    """Work on a long message runs in a thread, so that clicks and health checks are answered meanwhile."""
    return work() if len(words) <= _QUICK_CHARACTERS else await asyncio.to_thread(work)
