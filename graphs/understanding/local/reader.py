"""The reader that needs no chat model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import structlog

from domain.requests import Intent, Reason, Request, Situation
from graphs.understanding import cues, refusals
from graphs.understanding.answers import QUALIFIER, Opening, hesitation, opening_of
from graphs.understanding.details import (
    ABOUT_A_DAY,
    ABOUT_GOODS,
    ABOUT_NO_ORDER,
    SAY_NOTHING,
    detailed,
    goods_details,
)
from graphs.understanding.intents import Verdict, decide
from graphs.understanding.local.classifier import Classifier, Guess
from graphs.understanding.local.commands import read_command
from graphs.understanding.local.phrasebook import Example
from graphs.understanding.parsing.numbers import find_amounts
from graphs.understanding.parsing.order_ids import find_order_ids
from graphs.understanding.parsing.text import phrases
from graphs.understanding.passages import Passage, passages_of
from graphs.understanding.reasons import denies_a_fault
from graphs.understanding.slots import read_free_answer
from tools.services.errors import Unavailable
from tools.services.models import Embedder

log = structlog.get_logger()

_STANDS_ALONE = 0.6
"""How sure a second request must be, unless the writer set it off."""
_A_FAULT = (Intent.RETURN_EXCHANGE, "fault")
_SURE_OF_A_FAULT = 0.7
_SHORTEST_ACCOUNT = 6
_MOST_ORDERS = 10
_ONE_MATTER = (
    {*ABOUT_GOODS},
    {Intent.ORDER_STATUS, Intent.DELIVERY_PROBLEM},
    {Intent.ORDER_STATUS, Intent.ORDER_SEARCH},
    {*ABOUT_A_DAY, Intent.DELIVERY_PROBLEM},
    {Intent.REFUND, Intent.PAYMENT_STATUS},
)
_QUESTIONS = (Intent.FAQ, Intent.ORDER_STATUS, Intent.ORDER_SEARCH, Intent.PAYMENT_STATUS)
_WHEN = phrases("いつ | 何日 | どのくらい | どれくらい | when | how long")
_TERMS = phrases("金額 | 全額 | 込み | 含[まみ] | amount | full | includ\\w+ | that | it | this")


@dataclass(frozen=True)
class _Read:
    passage: Passage
    guess: Guess
    verdict: Verdict

    @property
    def is_background(self) -> bool:
        says_something = cues.asks(self.passage.gist) or self.passage.has_grounds or self.passage.is_aside
        is_remark = (
            self.verdict.intent in (Intent.ORDER_STATUS, Intent.ORDER_SEARCH)
            or self.verdict.confidence < _STANDS_ALONE
        )
        return self.verdict.intent in SAY_NOTHING or (is_remark and not says_something)


class LocalReader:
    def __init__(self, examples: Sequence[Example], embedder: Embedder | None) -> None:
        self._by_meaning = Classifier(examples, embedder) if embedder else None
        self._by_spelling = Classifier(examples, None)
        self._has_warned = False

    async def warm_up(self) -> None:
        await self._guess(["hello"])

    async def read(self, text: str, situation: Situation) -> list[Request]:
        """The requests in a `clean` text that is more than a stock answer."""
        opening = opening_of(text)
        requests = await self._requests(text, situation)
        if answer := read_free_answer(text, situation, requests[0].intent):
            return [answer]
        return _after_opening(opening, requests, text, situation)

    async def _requests(self, text: str, situation: Situation) -> list[Request]:
        reads = await self._read_each(passages_of(text), [])
        reads = await self._read_each(_regrouped(reads), reads)
        reads = [read for read in reads if read.verdict.intent not in SAY_NOTHING] or reads[:1]
        if not reads:
            return [Request(intent=Intent.OTHER, text=text)]
        named = find_order_ids(text)
        requests = []
        for read in reads:
            request = await self._with_described_fault(_request(read, situation), read.passage)
            if len(reads) == 1:
                request = request.model_copy(update={"text": text})
            is_shared = len(named) == 1 and request.intent not in ABOUT_NO_ORDER
            order_ids = read.passage.order_ids[:_MOST_ORDERS] or (named if is_shared else [])
            if request.intent in (Intent.FAQ, Intent.HUMAN, *SAY_NOTHING):
                order_ids = order_ids[:1]
            requests += [request.model_copy(update={"order_id": each}) for each in order_ids] or [request]
        return _sharing_reason(requests, text)

    async def _with_described_fault(self, request: Request, passage: Passage) -> Request:
        """No list of words knows every way in which goods fail: "the water never gets hot"."""
        if request.reason or request.intent not in (Intent.REFUND, Intent.RETURN_EXCHANGE):
            return request
        account = passage.account.gist
        if len(account) < _SHORTEST_ACCOUNT or denies_a_fault(passage.gist):
            return request
        [guess] = await self._guess([account])
        if guess.odds.get(_A_FAULT, 0) < _SURE_OF_A_FAULT:
            return request
        return request.model_copy(update=goods_details(request.intent, passage.text, Reason.DEFECTIVE))

    async def _read_each(self, passages: list[Passage], known: list[_Read]) -> list[_Read]:
        reads = {read.passage: read for read in known}
        if new := [passage for passage in passages if passage not in reads]:
            for passage, guess in zip(new, await self._guess([each.gist for each in new]), strict=True):
                reads[passage] = _Read(passage, guess, decide(passage, guess))
        return [reads[passage] for passage in passages]

    async def _guess(self, gists: list[str]) -> list[Guess]:
        why = "no embedding model is installed or set"
        if self._by_meaning:
            try:
                return await self._by_meaning.guess(gists)
            except Unavailable as error:
                why = error.detail
        if not self._has_warned:
            self._has_warned = True
            log.warning("reader.using_ngrams", why=why)
        return await self._by_spelling.guess(gists)


def _regrouped(reads: list[_Read]) -> list[Passage]:
    """Joins the passages that turn out to be one request."""
    groups: list[_Read] = []
    for read in reads:
        if groups and _is_one_request(groups[-1], read):
            last = groups.pop()
            leading = read if last.is_background else last
            read = _Read(last.passage.joined(read.passage), leading.guess, leading.verdict)
        groups.append(read)
    return [group.passage for group in groups]


def _is_one_request(first: _Read, second: _Read) -> bool:
    intents = {first.verdict.intent, second.verdict.intent}
    if first.is_background or second.is_background:
        return True
    if first.passage.is_about_other_orders(second.passage):
        return False
    if intents == {Intent.FAQ}:
        return not second.passage.is_aside
    if len(intents) == 1 or any(intents <= matter for matter in _ONE_MATTER):
        return True
    if second.passage.is_aside:
        return False
    if second.verdict.intent is Intent.FAQ and cues.HOW_TO_GO_ON.search(second.passage.gist):
        return True
    return min(first.verdict.confidence, second.verdict.confidence) < _STANDS_ALONE


def _request(read: _Read, situation: Situation) -> Request:
    if situation.from_staff and (command := read_command(read.passage, situation)):
        return command
    intent = read.verdict.intent
    return detailed(intent, read.passage.text, situation, read.guess.group(intent))


def _sharing_reason(requests: list[Request], text: str) -> list[Request]:
    """In "both arrived broken: refund 1001 and resend 1002", the reason is said once."""
    reason = next((each.reason for each in requests if each.reason), None)
    if not re.search(r"(?i)\bboth\b|どちらも|両方|いずれも|[つ件]とも", text):
        return requests
    return [
        each.model_copy(update=goods_details(each.intent, each.text, reason))
        if each.intent in ABOUT_GOODS
        else each
        for each in requests
    ]


def _after_opening(
    opening: Opening, requests: list[Request], text: str, situation: Situation
) -> list[Request]:
    """What a leading yes or no still means, given what follows it."""
    says_nothing = requests[0].intent in SAY_NOTHING
    if requests[0].intent is Intent.NO:
        return requests
    refuses = opening.refuses or (situation.proposal_open and refusals.declines(opening.rest))
    if refuses and says_nothing:
        return [Request(intent=Intent.NO, text=text)]
    if refuses and situation.proposal_open:
        return [Request(intent=Intent.NO, text=text), *requests]
    is_qualified = QUALIFIER.search(opening.rest) or find_amounts(opening.rest)
    if not opening.agrees:
        return [hesitation(text)] if situation.proposal_open and says_nothing and is_qualified else requests
    is_new_request = cues.QUESTION.search(opening.rest) or cues.any_of(cues.WISHES, opening.rest)
    if says_nothing or (situation.proposal_open and is_qualified and not is_new_request):
        return [hesitation(text)]
    is_question = cues.QUESTION.search(opening.rest) and all(each.intent in _QUESTIONS for each in requests)
    touches_terms = cues.any_of((*cues.ACTIONS, _TERMS), opening.rest) and not _WHEN.search(opening.rest)
    if situation.proposal_open and is_question and not is_qualified and not touches_terms:
        # The payout's own message says when the money comes; the ledger does not know of it yet.
        asked = [each for each in requests if each.intent is not Intent.PAYMENT_STATUS or each.order_id]
        return [Request(intent=Intent.YES, text=text), *asked]
    return requests
