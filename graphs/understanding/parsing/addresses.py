"""Postal addresses, as the writer spelt them: a street and number, and the label's lines around them."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from graphs.understanding.parsing import address_parts as parts
from graphs.understanding.parsing.postcodes import serves

_REACH = 200
_AFTER = re.compile(r"(\.?[ ,、]{0,3}\n{0,2})([^,、\n]{1,80})")
_BEFORE = re.compile(r"([^,、\n:]{1,80}?)(, ?\n?| ?\n| at | )\Z")
_TAILS = re.compile(r"(?:^[ の]?|(?<=[\d号室階F方])[ の])(?=(\D{1,80})$)")
_LOOSE = re.compile(r"\d[号室階]?$|^[ァ-ヶー]{4,}$")  # may be a building that no word gives away
_FRAMING = re.compile(
    r"^(?:(?:新しい|新)?住所[は:]|(?:(?:the|my) )?(?:new )?address(?: is|:)|it's|it is"
    r"|(?:please )?send it to)"
    r"|(?:です|でお願いします|(?:,? please|[,.] thanks|[,.] thank you))?[。.!]?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Address:
    text: str
    recipient: str | None


@dataclass(frozen=True)
class _Span:
    street: re.Match[str]
    start: int
    end: int
    name: str | None = None
    is_sure: bool = True
    mark: str | None = None

    @property
    def address(self) -> Address:
        return Address(" ".join(self.street.string[self.start : self.end].split()), self.name)

    @property
    def has_town(self) -> bool:
        rest = re.split(r"[,\n]|(?<=\w) (?=[A-Z][a-z])", self.street.string[self.street.end() : self.end])
        towns = (each for each in rest if re.search(r"[A-Za-z]{3}", each) and not parts.ROOM.search(each))
        return not self.street["western"] or any(towns) or bool(parts.CODE.search(" ".join(rest)))


def find_addresses(text: str) -> list[Address]:
    return [span.address for span in _spans(text) if span.has_town]


def new_address(text: str) -> Address | None:
    """None if it cannot be told from the others, or if a part of it may lie outside what was taken."""
    spans = _spans(text)
    wanted = [span for span in spans if span.mark == "new"] or [span for span in spans if not span.mark]
    if len({span.address.text for span in wanted}) != 1 or parts.ROOM.search(_blanked(text, spans)):
        return None
    return wanted[0].address if wanted[0].is_sure and wanted[0].has_town else None


def whole_message_address(text: str) -> Address | None:
    """For the answer to "what is the new address?". What it gives has no flaw."""
    bare = " ".join(_FRAMING.sub("", text.strip()).split())
    is_label = len(bare) <= _REACH and not parts.STOP.search(bare) and len(_spans(bare)) < 2
    found = new_address(text) or (Address(bare, None) if is_label else None)
    return found if found and not flaw(found.text) else None


def flaw(address: str) -> Literal["incomplete", "postcode"] | None:
    span = next((span for span in _spans(address) if span.has_town), None)
    if span is None:  # abroad, the number may follow the street: Hauptstraße 5, 10115 Berlin
        is_abroad = re.search(r"\b\d{1,4}\b[^,]{0,40}, \d{4,5} [A-Z]", address) and not parts.STOP.search(
            address
        )
        return None if is_abroad else "incomplete"
    code = None if span.street["western"] else re.search(parts.POSTCODE, span.address.text)
    return "postcode" if code and not serves(code[0], span.street["place"] or span.address.text) else None


def is_cut_short(address: str, text: str) -> bool:
    """Whether `address`, quoted from `text`, leaves off a part that the text has."""
    quote, spans = _bare(address), _spans(text)
    quoted = [each for each in spans if _bare(each.street[0]) in quote or quote in _bare(each.address.text)]
    wholes = [span.address.text for span in quoted if span.mark != "old" or len(quoted) == 1]
    return any(_bare(part) not in quote for part in wholes + parts.ROOM.findall(_blanked(text, spans)))


def without_addresses(text: str) -> str:
    return _blanked(text, _spans(text))


def _spans(text: str) -> list[_Span]:
    spans: list[_Span] = []
    for street in parts.STREET.finditer(text):
        near = max(0, street.start() - 80), street.end() + 80
        floor = spans[-1].end if spans else 0
        if street.start() >= floor and (not street["romaji"] or parts.IN_JAPAN.search(text, *near)):
            span = _with_lines_before(_with_lines_after(street), floor)
            if not street["romaji"] or parts.IN_JAPAN.search(span.address.text):
                spans.append(span)
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return [_in_context(span, gaps[at][-_REACH:], gaps[at + 1][:_REACH]) for at, span in enumerate(spans)]


def _with_lines_after(street: re.Match[str]) -> _Span:
    text, span = street.string, _Span(street, *street.span())
    limit = _next_address(street)
    while line := _AFTER.match(text, span.end, limit):
        stop = parts.STOP.search(text, line.start(1 if street["romaji"] else 2), line.end())
        piece = text[line.start(2) : stop.start() if stop else line.end()].rstrip(" (-/、,")
        piece = piece if "(" in piece else piece.partition(")")[0]
        is_closed = street["japanese"] or parts.CODE.search(span.address.text)
        if not piece.strip() or "\n\n" in line[1]:
            return replace(span, is_sure=not _LOOSE.search(piece))
        honorific = "様" if stop and stop[0] == "宛" and piece[-1] not in "様んま殿" else ""
        for tail in _TAILS.finditer(piece if is_closed else ""):
            if (line[1] or tail.end()) and (name := _name(tail[1] + honorific)):
                end = line.start(2) + tail.start() if tail.start() else span.end
                return replace(span, end=end, name=name)
        is_town = not is_closed and (not piece.islower() or street[0].islower())
        if line[1].strip(" .") and not is_town and not parts.PREMISES.search(piece):
            return replace(span, is_sure=bool(stop) and not _LOOSE.search(piece))
        if re.search(r"[ぁ-ん]$|^[一-龥]$", piece) and not parts.PREMISES.search(piece):
            return replace(span, is_sure=False)  # a remark, or a house?
        span = replace(span, end=line.start(2) + len(piece))
        if stop:
            break
    return replace(span, is_sure=span.end < street.end() + _REACH - 2)


def _next_address(street: re.Match[str]) -> int:
    text, end = street.string, street.end() + _REACH
    for other in parts.STREET.finditer(text, street.end(), end):
        code = parts.CODE_BEFORE.search(text, street.end(), other.start()) if other["japanese"] else None
        is_line = text[other.start() - 1] in "\n、" and (not other["romaji"] or other[0].count("-") > 1)
        if code or other["prefecture"] or is_line:
            return (code or other).start()
    return end


def _with_lines_before(span: _Span, floor: int) -> _Span:
    text, floor = span.street.string, max(floor, span.start - _REACH)
    if code := parts.CODE_BEFORE.search(text, floor, span.start):
        span = replace(span, start=code.start())
    while line := _BEFORE.search(text, floor, span.start):
        stop = [None, *parts.STOP.finditer(text, line.start(), line.end(1))][-1]
        piece = text[stop.end() if stop else line.start() : line.end(1)].lstrip()
        # What stands between a room and its street is the building, however much it looks like a name.
        is_building = not stop and parts.ROOM.search(text, max(floor, line.start() - 16), line.start() + 1)
        if not is_building and (name := _name(piece)) and (not stop or stop[0] in ("to", "for", "is")):
            return replace(span, name=span.name or name)
        is_premises = is_building or parts.PREMISES.search(piece)
        if span.street["japanese"] or not is_premises or re.fullmatch(r"\W?\d+", piece):
            is_loose = not span.street["japanese"] and piece[:1].isupper() and "\n" not in line[2]
            is_house = not stop and _LOOSE.search(piece) and re.match(r"[ァ-ヶ]", piece)
            return replace(span, is_sure=span.is_sure and not is_loose and not is_house)
        span = replace(span, start=line.end(1) - len(piece))
    return span


def _in_context(span: _Span, before: str, after: str) -> _Span:
    marks = [None, *(mark.lastgroup for mark in parts.MARK.finditer(before))]
    span = replace(span, is_sure=False) if parts.BARE_ROOM.search(after) else span
    is_wished = marks[-1] == "old" and parts.NEW_AFTER.match(after)
    named = parts.RECIPIENT.search(after) or parts.RECIPIENT.search(before)
    name = span.name or (named[named.lastindex or 0] if named else None)
    mark = "old" if parts.OLD_AFTER.match(after) else None if is_wished else marks[-1]
    return replace(span, name=name, mark=mark)


def _name(piece: str) -> str | None:
    is_place = parts.PREMISES.search(piece) or piece.startswith(("実家", "自宅", "職場", "住所"))
    found = None if is_place else parts.NAME.fullmatch(piece)
    return (found[1] or found[2]) if found else None


def _blanked(text: str, spans: list[_Span]) -> str:
    letters = list(text)
    for span in spans:
        letters[span.start : span.end] = " " * (span.end - span.start)
    return "".join(letters)


def _bare(text: str) -> str:
    return re.sub(r"[\s,、.〒]|japan", "", text.lower())
