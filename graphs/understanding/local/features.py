"""What the classifier sees of a text besides its embedding: n-grams, and the fields of its words."""

import re
import zlib
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from graphs.understanding.languages import GRAMMAR, TOPICS

_BUCKETS = 2**16
FIELDS = (*TOPICS.values(), GRAMMAR.question, GRAMMAR.condition)
_TURNING = ("negation", "another", "imagined", "progress")
_FIELD_WEIGHT = 0.35
WIDTH = _BUCKETS + len(FIELDS)


def spelling_features(folded: str) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """A sparse row of `WIDTH` columns: the places, and their values."""
    grams = sorted({zlib.crc32(gram.encode()) % _BUCKETS for gram in _grams(folded)})
    found = [_BUCKETS + at for at, field in enumerate(FIELDS) if field.search(folded)]
    values = [max(len(grams), 12) ** -0.5] * len(grams) + [_FIELD_WEIGHT] * len(found)
    return np.array(grams + found, np.int64), np.array(values, np.float32)


def _grams(folded: str) -> list[str]:
    words = re.findall(r"[a-z']+", folded)
    grams = [*words, *map(" ".join, pairwise(["^", *words] if words else []))]
    for word in words:
        grams += [f"<{word}>"[at : at + 4] for at in range(len(word) - 1)]
    for run in re.findall(r"[ぁ-んァ-ヶー一-龥々]+", folded):
        grams += [run[at : at + size] for size in (2, 3) for at in range(len(run) - size + 1)]
        grams += re.findall(r"[一-龥]", run)
    # Some fields turn the one beside them into another: "no damage", "my old one broke", 「返金は不要」.
    fields = [name for name, field in TOPICS.items() if field.search(folded)]
    return grams + [f"{turn} {name}" for turn in _TURNING if turn in fields for name in fields]
