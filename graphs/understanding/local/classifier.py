"""Logistic regression from a text to the groups of example phrases."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from domain.requests import Intent
from graphs.understanding.local.features import WIDTH, spelling_features
from graphs.understanding.local.phrasebook import Example
from graphs.understanding.local.training import Matrix, trained_weights
from graphs.understanding.passages import gist_of
from tools.services.models import Embedder


@dataclass(frozen=True)
class Guess:
    odds: dict[tuple[Intent, str], float]
    """The probability of each intent's each group."""

    def of(self, intent: Intent) -> float:
        return sum(odds for (each, _), odds in self.odds.items() if each is intent)

    def group(self, intent: Intent) -> str:
        return max((label for label in self.odds if label[0] is intent), key=self.odds.__getitem__)[1]


class Classifier:
    """Trains on first use. With an embedder, it raises `Unavailable` when that does."""

    def __init__(self, examples: Sequence[Example], embedder: Embedder | None) -> None:
        self._examples = examples
        self._embedder = embedder
        self._labels = sorted({(example.intent, example.group) for example in examples})
        self._weights: Matrix | None = None
        self._training = asyncio.Lock()

    async def guess(self, gists: Sequence[str]) -> list[Guess]:
        weights = await self._trained()
        texts = [_without_numbers(gist) for gist in gists]
        scores = np.array([values @ weights[places] for places, values in map(spelling_features, texts)])
        scores += weights[-1]
        if self._embedder:
            scores += await self._embedder.embed(texts) @ weights[WIDTH:-1]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return [Guess(dict(zip(self._labels, row.tolist(), strict=True))) for row in odds]

    async def _trained(self) -> Matrix:
        async with self._training:
            if self._weights is None:
                texts = await asyncio.to_thread(lambda: self._texts)
                labels = [self._labels.index((each.intent, each.group)) for each in self._examples]
                self._weights = await trained_weights(texts, labels, self._embedder)
            return self._weights

    @cached_property
    def _texts(self) -> list[str]:
        return [_without_numbers(gist_of(each.text) or each.text) for each in self._examples]


def _without_numbers(gist: str) -> str:
    """An order number says nothing of the intent, and takes much of a short text's embedding."""
    return re.sub(r"#?(?<![a-z])[a-z]{0,4}-?\d{4,}[\d-]*", "", gist)
