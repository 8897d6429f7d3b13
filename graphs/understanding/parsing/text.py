"""One way of writing each character and word."""

import re
import unicodedata

from rapidfuzz import process
from rapidfuzz.distance import OSA

from graphs.understanding.languages import section

_SPELLINGS = {re.compile(written, re.ASCII): spelling for written, spelling in section("spellings").items()}
_OFTEN_MISTYPED = section("typos")["words"].split()
SENTENCE = re.compile(r"(?:[^。!?\n.]|\.(?![ \n]|$)|(?<=、)\n)+[。!?.]*")
_SPACING = re.compile(r"[\s,、。.]+")
_SHORT = 30


def normalise(text: str) -> str:
    """One form for each character, whatever its width; case and spelling stay."""
    text = unicodedata.normalize("NFKC", text.replace("〜", "~").replace("\r\n", "\n"))
    text = re.sub(r"[‐‑–−]|(?<=[0-9A-Z])[ー―](?=[0-9])", "-", text.replace("’", "'"))
    return re.sub(r"[^\S\n]+", " ", re.sub(r"[\u200b-\u200f\ufeff]", "", text))


def fold(text: str) -> str:
    """Lower case, with contractions and kana spellings written one way."""
    text = normalise(text).lower()
    for written, spelling in _SPELLINGS.items():
        text = written.sub(spelling, text)
    return re.sub(r"[a-z]{5,12}", lambda word: _respelt(word[0]), text).strip()


def _respelt(word: str) -> str:
    match = process.extractOne(word, _OFTEN_MISTYPED, scorer=OSA.distance, score_cutoff=1)
    is_a_slip = (
        match
        and match[0][0] == word[0]
        and not word.startswith(match[0])
        and word not in ("cancer", "deliver")
    )
    return match[0] if match and is_a_slip else word


def is_quoted(part: str | None, text: str) -> bool:
    """Letter for letter, whatever the case, spacing and commas. 1001 is not in 21001, nor M in "my"."""
    wanted, within = (_SPACING.sub(" ", normalise(each).lower()).strip() for each in (part or "", text))
    if len(wanted) > _SHORT or not wanted.isascii():
        return bool(wanted) and wanted.replace(" ", "") in within.replace(" ", "")
    return bool(wanted and re.search(rf"(?<![a-z0-9]){re.escape(wanted)}(?![a-z0-9])", within))
