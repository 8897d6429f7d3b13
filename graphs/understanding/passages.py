"""Cuts a message where another request may begin."""

import re
from dataclasses import dataclass
from functools import cached_property

from domain.requests import Reason
from graphs.understanding import cues, refusals
from graphs.understanding.courtesies import without_courtesies
from graphs.understanding.parsing.order_ids import find_order_ids
from graphs.understanding.parsing.text import fold, normalise
from graphs.understanding.reasons import read_reason

_FLAGS = re.ASCII | re.IGNORECASE
_BESIDES = (
    r"(?:あと(?![でかのに\d一二三少ど])|それと(?!も)|それから|また(?=[、,]|別)|ちなみに|ついでに|"
    r"ところで|[併合あ]わ?せて(?=[、,])|加えて|別件|もう[1一ひ]と?[つ点件]"
    r"|(?:and |oh,? )?(?:also|btw|by the way|additionally|separately|secondly|one more thing|another "
    r"(?:thing|question))\b"
    r"|i also\b|p\.?s\b|追伸|\(?[2-5][.)] ?(?!\d))"
)
_NEW_SUBJECT = re.compile(rf"[ ,、]*{_BESIDES}", _FLAGS)
_SENTENCE_END = re.compile(
    r"(?<=[。!?])(?![。!?」)])|(?<=\.)(?<!\bno\.)(?<!\b[ap]\.m\.)(?<!\b\d\.)(?= )|(?<![、,:])\n"
    r"|(?<=、)(?=あと(?![でかのに\d])|それと|それから|ついでに)|,? (?=and also\b)|, (?=also\b)|"
    r"(?<=のと)、|(?<=[^ま]して)、"
    r"|,? (?=and (?:can|could|what|where|when|how|do you|is there|tell me|let me know|i need|i want|"
    r"i'd like)\b)",
    _FLAGS,
)
_JOINT = re.compile(r"(?<=[、,;])|(?= (?:and|but) )")
_CLAUSE_END = re.compile(r"(?<=[。、,.!?])|(?<=ので|から|ため)|(?<=[^ -~] )|(?= (?:so|and|because)\b)")
_HEADING = re.compile(r"^[^。]*(?:につきまして|について|の件ですが)、")
_ONLY_NAMES_ORDERS = re.compile(r"(?:[\W\dと]|ご?注文|番号|\b(?:orders?|and|[a-z]{1,2})\b)*+", re.IGNORECASE)
_FIRST_SENTENCES, _LAST_SENTENCES, _LONGEST_SENTENCE = 30, 10, 600
_MOST_PASSAGES = 6


@dataclass(frozen=True)
class Passage:
    text: str
    is_aside: bool = False
    """Set off by the writer: "also, ..."."""
    focus: tuple[str, ...] = ()
    """The orders that the wish is about, where the rest of the passage names others too."""

    @cached_property
    def gist(self) -> str:
        return gist_of(self.text)

    @cached_property
    def order_ids(self) -> list[str]:
        return list(self.focus) or find_order_ids(self.text)

    @cached_property
    def reason(self) -> Reason | None:
        return read_reason(self.gist)

    @cached_property
    def names_an_action(self) -> bool:
        return cues.any_of(cues.ACTIONS, self.gist)

    @cached_property
    def account(self) -> "Passage":
        """What it tells, without what it asks for: "the lid wobbles" of "the lid wobbles, so refund me"."""
        clauses = _CLAUSE_END.split(_HEADING.sub("", self.gist))
        return Passage("".join(each for each in clauses if not cues.any_of(cues.ACTIONS, each)).strip())

    @cached_property
    def has_grounds(self) -> bool:
        """It tells of something wrong, or names something to do: "order 1001 was fine" does neither."""
        return bool(self.reason or self.names_an_action or cues.CHANGE.search(self.gist))

    @cached_property
    def declines(self) -> bool:
        return refusals.declines(fold(self.text))

    @cached_property
    def only_declines(self) -> bool:
        return self.declines and not self._wants_something and self.reason in (None, Reason.CHANGE_OF_MIND)

    @cached_property
    def retracts(self) -> bool:
        """It takes a request back, and asks for nothing in its place."""
        return refusals.withdraws(fold(self.text)) and not self._wants_something

    @property
    def _wants_something(self) -> bool:
        return cues.asks(self.gist) or self.names_an_action

    @cached_property
    def is_about_a_purchase(self) -> bool:
        return bool(self.order_ids or cues.OWN_PURCHASE.search(self.gist))

    @cached_property
    def asks_about_policy(self) -> bool:
        return bool(cues.POLICY.search(self.gist) and cues.QUESTION.search(self.gist))

    def joined(self, following: "Passage") -> "Passage":
        asking = [each for each in (self, following) if cues.asks(each.gist) or each.has_grounds]
        asking = [each for each in asking if cues.asks(each.gist) and each.order_ids] or asking
        focus = dict.fromkeys(order_id for each in asking for order_id in each.order_ids)
        return Passage(f"{self.text}\n{following.text}", self.is_aside, tuple(focus))

    def is_about_other_orders(self, other: "Passage") -> bool:
        return bool(self.order_ids and other.order_ids) and set(self.order_ids).isdisjoint(other.order_ids)


def gist_of(text: str) -> str:
    """`fold`ed, without courtesies and without what the writer says they do not want."""
    gist = without_courtesies(refusals.without_refused(fold(text))).replace("\n", " ")
    aside = _NEW_SUBJECT.match(gist)
    return gist[aside.end() :].strip(" ,、") if aside else gist


def passages_of(text: str) -> list[Passage]:
    """Empty if the `clean` text is all courtesy. A statement stays with the wish that it explains."""
    passages: list[Passage] = []
    has_asked = False
    for sentence in _sentences(text):
        asks = cues.asks(sentence.gist)
        is_apart = passages and (
            sentence.is_aside or (asks and has_asked) or sentence.is_about_other_orders(passages[-1])
        )
        if not passages or (is_apart and len(passages) < _MOST_PASSAGES):
            passages.append(sentence)
            has_asked = asks
        else:
            passages[-1] = passages[-1].joined(sentence)
            has_asked |= asks
    return passages


def question_in(text: str) -> str | None:
    """The one sentence that asks, if there are others."""
    sentences = _sentences(normalise(text))
    asking = [each for each in sentences if cues.QUESTION.search(each.gist)]
    return asking[0].text if len(asking) == 1 < len(sentences) else None


def _sentences(text: str) -> list[Passage]:
    found = [each.strip()[:_LONGEST_SENTENCE] for each in _SENTENCE_END.split(text) if each.strip()]
    del found[_FIRST_SENTENCES:-_LAST_SENTENCES]
    clauses = (clause for sentence in found for clause in _by_order(sentence))
    sentences = (Passage(clause, bool(_NEW_SUBJECT.match(clause))) for clause in clauses)
    return [sentence for sentence in sentences if sentence.gist or sentence.declines]


def _by_order(sentence: str) -> list[str]:
    """「1001はキャンセル、1002は返金で」 is two clauses; "cancel 1001 and 1002" is one."""
    if len(find_order_ids(sentence)) < 2:
        return [sentence]
    clauses = [""]
    for part in _JOINT.split(sentence):
        says_more = not any(map(_ONLY_NAMES_ORDERS.fullmatch, (clauses[-1], part)))
        if says_more and Passage(part).is_about_other_orders(Passage(clauses[-1])):
            clauses.append("")
        clauses[-1] += part
    return clauses
