"""Fits the classifier, and keeps what was slow to make in the user's cache."""

import asyncio
import hashlib
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import structlog
from numpy.typing import NDArray
from platformdirs import user_cache_path

from graphs.understanding.local.features import WIDTH, spelling_features
from tools.services.models import Embedder

log = structlog.get_logger()

Matrix = NDArray[np.float32]
_FIT = 60
"""scikit-learn's C. Accuracy is flat from 12 to 100."""


async def trained_weights(texts: Sequence[str], labels: Sequence[int], embedder: Embedder | None) -> Matrix:
    """A column a label; rows for the spelling features, then the embedding, then the bias."""
    # The rules are features, so weights last only as long as this package's code.
    code = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    name = f"weights-{_digest(embedder.name if embedder else '', str(labels), *texts, *code)}"
    if kept := _load(name):
        return kept["weights"]
    vectors = await _vectors(texts, embedder) if embedder else np.empty((len(texts), 0), np.float32)
    log.info("reader.training", examples=len(texts))
    weights = await asyncio.to_thread(_fit, texts, vectors, labels)
    _save(name, weights=weights)
    return weights


async def _vectors(texts: Sequence[str], embedder: Embedder) -> Matrix:
    name = f"vectors-{_digest(embedder.name)}"
    kept = _load(name)
    known = dict(zip(kept["keys"].tolist(), kept["vectors"], strict=True)) if kept else {}
    if new := sorted({text for text in texts if _digest(text) not in known}):
        known |= zip(map(_digest, new), await embedder.embed(new), strict=True)
        _save(name, keys=np.array(list(known)), vectors=np.array(list(known.values())))
    return np.array([known[_digest(text)] for text in texts])


def _fit(texts: Sequence[str], vectors: Matrix, labels: Sequence[int]) -> Matrix:
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    places, values = zip(*map(spelling_features, texts), strict=True)
    starts = np.cumsum([0, *map(len, places)])
    spelling = sparse.csr_matrix(
        (np.concatenate(values), np.concatenate(places), starts), (len(texts), WIDTH)
    )
    with threadpool_limits(1):
        evening = _evening(vectors)
        table = sparse.hstack([spelling, vectors @ evening], format="csr")
        used = np.flatnonzero(table.getnnz(axis=0))
        model = LogisticRegression(C=_FIT, max_iter=300).fit(table[:, used], labels)
    weights = np.zeros((table.shape[1] + 1, len(model.classes_)), np.float32)
    weights[used], weights[-1] = model.coef_.T, model.intercept_
    weights[WIDTH:-1] = evening @ weights[WIDTH:-1]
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


def _path(name: str) -> Path:
    return user_cache_path("madoguchi") / f"{name}.npz"


def _load(name: str) -> dict[str, NDArray[Any]]:
    try:
        with _path(name).open("rb") as file:
            return dict(np.load(file))
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return {}


def _save(name: str, **arrays: Any) -> None:
    """Whole or not at all, so processes that start together need no lock."""
    path = _path(name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            np.savez_compressed(file, **arrays)
        Path(file.name).replace(path)
    except OSError as error:
        log.warning("reader.cache_unwritable", folder=str(path.parent), error=error.strerror)
