import asyncio
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import structlog
from sqlalchemy import select

from domain.faq import FaqEntry, FaqResult
from storage.database import Database
from storage.tables import FaqRow
from storage.transaction import mark
from tools.faq_search.ranking import Matches, rank
from tools.faq_search.wording import normalised, terms, without_courtesies
from tools.services.errors import Unavailable
from tools.services.models import Embedder

if TYPE_CHECKING:
    from storage.faq_index import FaqIndex, VectorIndex, WordIndex

log = structlog.get_logger()

REVISION = "faq_revision"
_LONGEST_QUESTION = 2000
_PATIENCE_SECONDS = 10
"""How long a search waits for vectors that another is making, before it goes by keywords."""


@dataclass
class _Edition:
    """The FAQ at one revision, with its indexes."""

    entries: Mapping[str, FaqEntry]
    questions: Mapping[str, str]
    """As embedded, by entry id."""
    index: "FaqIndex"
    words: "WordIndex"
    vectors: "VectorIndex | None" = None


class Faq:
    """The `faq` table is the truth. Each machine derives its index when the table's revision changes."""

    def __init__(self, db: Database, embedder: Embedder | None) -> None:
        self._db, self._embedder = db, embedder
        self._loading = asyncio.Lock()
        self._revision: str | None = None
        self._edition: _Edition | None = None

    async def search(self, text: str) -> FaqResult:
        """By meaning and by keywords; by keywords alone while there are no vectors."""
        return await self._search(text, by_meaning=True)

    async def keyword_search(self, text: str) -> FaqResult:
        return await self._search(text, by_meaning=False)

    async def entries(self, ids: Iterable[str]) -> list[FaqEntry]:
        """Those that still exist."""
        edition = await self._current()
        return [edition.entries[id] for id in ids if edition and id in edition.entries]

    async def save(self, entry: FaqEntry) -> None:
        """Add or replace an entry. The next search finds it, in every process."""
        async with self._db.write() as tx:
            await tx.merge(FaqRow(**entry.model_dump()))
            await tx.set_mark(REVISION, secrets.token_hex(8))

    async def refresh(self) -> None:
        """Bring the index up to date now, so that no search has to. It costs one query if nothing changed."""
        if edition := await self._current():
            await self._vectors(edition, wait=-1)

    async def _search(self, text: str, *, by_meaning: bool) -> FaqResult:
        question = without_courtesies(normalised(text[:_LONGEST_QUESTION]))
        try:
            return await self._look_up(question, by_meaning)
        except (OSError, RuntimeError) as error:  # its files were deleted or replaced while open
            log.warning("faq.index_reopened", error=str(error))
            self._edition = None
            return await self._look_up(question, by_meaning)

    async def _look_up(self, question: str, by_meaning: bool) -> FaqResult:
        if not (question and (edition := await self._current())):
            return FaqResult(hits=(), answered=False)
        matches = Matches(
            cosines=await self._cosines(edition, question) if by_meaning else {},
            text=await edition.words.matching("text", question),
            terms=await edition.words.matching("terms", " ".join(terms(question))),
        )
        return rank(question, matches, edition.entries)

    async def _cosines(self, edition: _Edition, question: str) -> dict[str, float]:
        if not (self._embedder and (vectors := await self._vectors(edition, _PATIENCE_SECONDS))):
            return {}
        try:
            [vector] = await self._embedder.embed([question])
        except Unavailable as error:
            log.warning("faq.keywords_only", why=str(error))
            return {}
        near = await vectors.nearest(vector)
        return {id: near[title] for id, title in edition.questions.items() if title in near}

    async def _vectors(self, edition: _Edition, wait: float) -> "VectorIndex | None":
        if self._embedder and not edition.vectors:
            questions = dict.fromkeys(edition.questions.values())
            try:
                edition.vectors = await edition.index.vectors(
                    questions, self._embedder.name, self._embedder.embed, wait
                )
            except (Unavailable, TimeoutError) as error:
                log.warning("faq.keywords_only", why=str(error))
        return edition.vectors

    async def _current(self) -> _Edition | None:
        """None while the FAQ is empty."""
        async with self._loading:
            async with self._db.read() as session:
                # The revision is read first: a change between the two reads is seen next time.
                revision = await mark(session, REVISION)
                if self._edition and revision == self._revision:
                    return self._edition
                rows = await session.scalars(select(FaqRow).order_by(FaqRow.id))
                entries = {row.id: FaqEntry.model_validate(row, from_attributes=True) for row in rows}
            self._edition = await _indexed(entries, self._db.folder / "faq-index") if entries else None
            self._revision = revision
            return self._edition


async def _indexed(entries: Mapping[str, FaqEntry], folder: Path) -> _Edition:
    def prepare() -> tuple["FaqIndex", list[dict[str, str]]]:
        from storage.faq_index import FaqIndex

        return FaqIndex(folder), [_searchable(entry) for entry in entries.values()]

    index, rows = await asyncio.to_thread(prepare)
    questions = {id: normalised(entry.question) for id, entry in entries.items()}
    return _Edition(entries, questions, index, await index.words(rows))


def _searchable(entry: FaqEntry) -> dict[str, str]:
    """The title says what an entry is about, so its terms count twice."""
    return {
        "id": entry.id,
        "text": normalised(f"{entry.question}\n{entry.answer}"),
        "terms": " ".join(terms(entry.question) * 2 + terms(entry.answer)),
    }
