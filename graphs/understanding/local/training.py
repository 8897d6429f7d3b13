"""The classifier's weights: those that ship, else fitted here; and bent toward a shop's own phrases.

`make weights` fits the shipped ones anew. A test fails while they are stale.
"""

import asyncio
import hashlib
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import structlog
from numpy.typing import NDArray
from platformdirs import user_cache_path

from graphs.understanding.local.features import FIELDS, WIDTH, spelling_features
from tools.services.models import Embedder

log = structlog.get_logger()

Matrix = NDArray[np.float32]
"""As weights: a column for each head's each label; rows for spelling, then the embedding, then the bias."""

SHIPPED = Path(__file__).with_name("weights")
_FIT = 30
"""scikit-learn's C."""
_STEP = 1 / 16
"""Weights are rounded to this, so that the file is small."""
_REHEARSED = 500
"""How many of our examples are learnt again beside a shop's, so that theirs do not take over."""


@dataclass(frozen=True)
class Lessons:
    texts: Sequence[str]
    heads: Sequence[Sequence[int | None]]
    """For each head, the column of each text's label, or None to leave the text out."""

    def name(self, embedder: Embedder | None) -> str:
        recipe = (
            _FIT,
            [each.pattern for each in FIELDS],
            [spelling_features(e)[0].tolist() for e in self.texts[::1000]],
        )
        return _digest(embedder.name if embedder else "", str(recipe), str(self.heads), *self.texts)


async def trained_weights(ours: Lessons, theirs: Lessons, embedder: Embedder | None) -> Matrix:
    name = ours.name(embedder)
    weights = (
        await asyncio.to_thread(_weights, SHIPPED / f"{name}.npz")
        if (SHIPPED / f"{name}.npz").exists()
        else None
    )
    if weights is None and (weights := _load(_cached(name)).get("weights")) is None:
        weights = await fitted(ours, embedder)
        save(_cached(name), weights=weights)
    if not theirs.texts:
        return weights
    path = _cached(_digest(name, theirs.name(embedder)))
    if (bent := _load(path).get("weights")) is None:
        every = slice(None, None, len(ours.texts) // _REHEARSED)
        heads = [[*own, *other[every]] for own, other in zip(theirs.heads, ours.heads, strict=True)]
        lessons = Lessons([*theirs.texts, *ours.texts[every]], heads)
        bent = await asyncio.to_thread(_bend, weights, lessons, await _vectors(lessons.texts, embedder), ours)
        save(path, weights=bent)
    return bent


async def fitted(lessons: Lessons, embedder: Embedder | None) -> Matrix:
    log.info("reader.training", examples=len(lessons.texts))
    return await asyncio.to_thread(_fit, lessons, await _vectors(lessons.texts, embedder))


def ship(weights: Matrix, name: str) -> None:
    save(
        SHIPPED / f"{name}.npz",
        spelling=np.rint(weights[:WIDTH] / _STEP).astype(np.int16),
        rest=weights[WIDTH:],
    )


@cache
def _weights(shipped: Path) -> Matrix:
    kept = _load(shipped)
    return np.vstack([kept["spelling"] * np.float32(_STEP), kept["rest"]], dtype=np.float32)


async def _vectors(texts: Sequence[str], embedder: Embedder | None) -> Matrix:
    if embedder is None:
        return np.empty((len(texts), 0), np.float32)
    path = _cached(f"vectors-{_digest(embedder.name)}")
    kept = _load(path)
    known = dict(zip(kept["keys"].tolist(), kept["vectors"], strict=True)) if kept else {}
    if new := sorted({text for text in texts if _digest(text) not in known}):
        known |= zip(map(_digest, new), await embedder.embed(new), strict=True)
        save(path, keys=np.array(list(known)), vectors=np.array(list(known.values())))
    return np.array([known[_digest(text)] for text in texts])


def _table(texts: Sequence[str], dense: Matrix) -> Any:
    from scipy import sparse

    places, values = zip(*map(spelling_features, texts), strict=True)
    starts = np.cumsum([0, *map(len, places)])
    spelling = sparse.csr_matrix(
        (np.concatenate(values), np.concatenate(places), starts), (len(texts), WIDTH)
    )
    return sparse.hstack([spelling, dense], format="csr")


def _fit(lessons: Lessons, vectors: Matrix) -> Matrix:
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    columns = []
    with threadpool_limits(1):
        evening = _evening(vectors)
        table = _table(lessons.texts, vectors @ evening)
        for labels in lessons.heads:
            rows = table[[at for at, label in enumerate(labels) if label is not None]]
            used = np.flatnonzero(rows.getnnz(axis=0) > 1)
            model = LogisticRegression(C=_FIT, max_iter=300)
            model.fit(rows[:, used], [label for label in labels if label is not None])
            columns.append(np.zeros((table.shape[1] + 1, len(model.classes_)), np.float32))
            columns[-1][used], columns[-1][-1] = model.coef_.T, model.intercept_
    weights = np.hstack(columns)
    weights[WIDTH:-1] = evening @ weights[WIDTH:-1]
    return weights


def _bend(weights: Matrix, lessons: Lessons, vectors: Matrix, ours: Lessons) -> Matrix:
    """The same regression, drawn toward these weights rather than toward zero."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    weights, table = weights.copy(), _table(lessons.texts, vectors)
    for labels, all_labels in zip(lessons.heads, ours.heads, strict=True):
        head = np.array(sorted({label for label in all_labels if label is not None}))
        rows = table[[at for at, label in enumerate(labels) if label is not None]]
        right = np.array([label for label in labels if label is not None])[:, None] == head
        before, used = rows @ weights[:-1, head] + weights[-1, head], np.flatnonzero(rows.getnnz(axis=0))

        def loss(flat: Matrix, rows: Any = rows[:, used], right: Any = right, before: Any = before) -> Any:
            change = flat.reshape(rows.shape[1], -1)
            logs = log_softmax(before + rows @ change, axis=1)
            slope = rows.T @ (np.exp(logs) - right) + change / _FIT
            return (flat @ flat) / (2 * _FIT) - logs[right].sum(), slope.ravel()

        found = minimize(
            loss, np.zeros(len(used) * len(head)), jac=True, method="L-BFGS-B", options={"maxiter": 40}
        )
        weights[np.ix_(used, head)] += found.x.reshape(len(used), -1)
    return weights


def _evening(vectors: Matrix) -> Matrix:
    """Damps the directions in which phrases differ most: those tell of the goods, more than of the wish."""
    if not vectors.size:
        return np.empty((0, 0), np.float32)
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    scales = (variances.clip(0) + variances.mean()) ** -0.25
    evening: Matrix = (axes * scales / np.sqrt(variances @ scales**2)).astype(np.float32)
    return evening


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:24]


def _cached(name: str) -> Path:
    return user_cache_path("madoguchi") / f"{name}.npz"


def _load(path: Path) -> dict[str, NDArray[Any]]:
    try:
        with path.open("rb") as file:
            return dict(np.load(file))
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return {}


def save(path: Path, **arrays: Any) -> None:
    """Whole or not at all, so processes that start together need no lock."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            np.savez_compressed(file, **arrays)
        Path(file.name).replace(path)
    except OSError as error:
        log.warning("reader.cache_unwritable", folder=str(path.parent), error=error.strerror)
