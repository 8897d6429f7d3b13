"""Joins the searches' scores, and decides whether the best entry may be given to a customer.

Every search has a best entry, for nonsense too. It is an answer only if it is about the question, which
matters most in a small FAQ, and stands clear of the rest, which matters most in a large one.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from domain.faq import FaqEntry, FaqResult
from tools.faq_search.wording import coverage, normalised, terms

Scores = Mapping[str, float]

_HITS = 5
# An entry's score is its cosine, plus these for being the best match of each keyword search.
_TEXT_WEIGHT = 0.15
_TERMS_WEIGHT = 0.2

_RELEVANT = 0.85
"""The least for cosine + `_COVERAGE_WEIGHT` × the share of the question's words that the entry has."""
_COVERAGE_WEIGHT = 0.6
_LEAD = 0.22
"""The least lead over the best other answer."""
_AGREEMENT = 0.08
"""Counts toward the lead, for each keyword search that agrees with the vector search on the best answer."""

_TITLES = 3
_NEAR = 0.33
"""The least relevance, of any of the first three, for their titles to be worth offering."""
_NO_COSINE = 0.25
"""Stands in for an entry's cosine while there are no vectors."""

_KEYWORD_COVERAGE = 0.5
_KEYWORD_RELEVANT = 0.95
"""Without vectors: the least for that share + the share of the entry's title that the question has."""
_KEYWORD_LEAD = 0.07


@dataclass(frozen=True)
class Matches:
    """What each search found, by entry id."""

    text: Scores
    terms: Scores
    cosines: Scores


def rank(question: str, matches: Matches, entries: Mapping[str, FaqEntry]) -> FaqResult:
    scores = _fuse(matches)
    ranked = [entries[id] for id in sorted(scores, key=lambda id: (-scores[id], id))]
    if not ranked:
        return FaqResult(hits=(), answered=False)
    best = ranked[0]
    rival = next((each for each in ranked if each.answer != best.answer), None)
    lead = scores[best.id] - (scores[rival.id] if rival else 0)
    covered = coverage(question, f"{best.question}\n{best.answer}")

    def is_first_in(found: Scores) -> bool:
        return bool(found) and entries[max(found, key=found.__getitem__)].answer == best.answer

    if question.casefold() == normalised(best.question).casefold():
        answered = True
    elif rival and coverage(question, best.question) == coverage(question, rival.question) == 1:
        answered = False  # both titles hold all that was asked, so only the asker can choose
    elif matches.cosines:
        agreeing = is_first_in(matches.cosines) * (is_first_in(matches.text) + is_first_in(matches.terms))
        relevance = matches.cosines.get(best.id, 0) + _COVERAGE_WEIGHT * covered
        answered = bool(terms(question)) and relevance >= _RELEVANT and lead + _AGREEMENT * agreeing >= _LEAD
    else:
        relevance = covered + coverage(best.question, question)
        answered = covered >= _KEYWORD_COVERAGE and relevance >= _KEYWORD_RELEVANT and lead >= _KEYWORD_LEAD
    hits = tuple(ranked[:_HITS])
    is_near = any(
        matches.cosines.get(each.id, _NO_COSINE)
        + _COVERAGE_WEIGHT * coverage(question, f"{each.question}\n{each.answer}")
        >= _NEAR
        for each in hits[:_TITLES]
    )
    return FaqResult(hits=hits, answered=answered, near=min(len(hits), _TITLES) * is_near)


def _fuse(matches: Matches) -> dict[str, float]:
    """Adds scores, not ranks, which forget how far ahead an entry is."""
    farthest = min(matches.cosines.values(), default=0)
    scores = dict.fromkeys([*matches.text, *matches.terms], farthest) | dict(matches.cosines)
    for found, weight in ((matches.text, _TEXT_WEIGHT), (matches.terms, _TERMS_WEIGHT)):
        top = max(found.values(), default=0)
        for id, score in found.items():
            scores[id] += weight * score / top
    return scores
