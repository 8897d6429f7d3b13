"""What the chat model cost, how long it took, and how often it failed."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sqlalchemy import func, select

from storage.database import Database
from storage.tables import ModelCall
from tools.services.errors import Unavailable
from tools.services.models import ChatModel, Shape

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage, BaseMessage
    from langchain_core.tools import BaseTool


class MeteredChat:
    """A `ChatModel`. `spending` is the database in which the wrapped one records its calls."""

    def __init__(self, chat: ChatModel, name: str, spending: Database) -> None:
        self._chat, self._name, self._spending = chat, name, spending
        self._seconds = 0.0
        self._answer_seconds: list[float] = []
        self._failures: Counter[str] = Counter()

    async def structured(
        self, shape: type[Shape], messages: Sequence["BaseMessage"], conversation_id: str | None
    ) -> Shape:
        with self._call():
            return await self._chat.structured(shape, messages, conversation_id)

    async def with_tools(
        self, tools: Sequence["BaseTool"], messages: Sequence["BaseMessage"], conversation_id: str | None
    ) -> "AIMessage":
        with self._call():
            return await self._chat.with_tools(tools, messages, conversation_id)

    @contextmanager
    def _call(self) -> Iterator[None]:
        start = time.monotonic()
        try:
            yield
        except Unavailable as error:
            self._failures[error.detail] += 1
            raise
        else:
            self._answer_seconds.append(time.monotonic() - start)
        finally:
            self._seconds += time.monotonic() - start

    async def report(self) -> list[str]:
        columns = (ModelCall.input_tokens, ModelCall.output_tokens, ModelCall.micro_usd)
        async with self._spending.read() as session:
            sums = (await session.execute(select(*map(func.sum, columns)))).one()
        sent, got, micro_usd = (int(each or 0) for each in sums)
        answered, failed = len(self._answer_seconds), self._failures.total()
        # Calls to a server that is down fail at once, and would flatter the mean.
        mean = f", {sum(self._answer_seconds) / answered:.2f} per answered call" if answered else ""
        return [
            f"Model {self._name}",
            f"  calls    {answered + failed:,}, of which {failed:,} failed",
            f"  tokens   {sent:,} in, {got:,} out",
            f"  dollars  {micro_usd / 1_000_000:.4f}",
            f"  seconds  {self._seconds:.1f}{mean}",
            *self._caveat(answered, failed),
        ]

    def _caveat(self, answered: int, failed: int) -> Iterator[str]:
        if not failed and not answered:
            yield "WARNING: THE MODEL WAS NEVER CALLED. This score says nothing of it."
        elif not answered:
            yield "WARNING: THE MODEL NEVER ANSWERED. This is the local reader's score, not the model's."
        elif failed:
            yield (
                f"WARNING: The local reader stood in for {failed:,} of {answered + failed:,} calls. "
                "This score is not the model's alone."
            )
        for cause, count in self._failures.most_common():
            yield f"  {count:,} × {cause}"
