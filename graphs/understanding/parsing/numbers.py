"""Numbers and sums of money, in digits, kanji or English words."""

import re
from decimal import Decimal

from graphs.understanding.parsing.text import normalise

_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_POWERS = {"十": 10, "百": 100, "千": 1000}
_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
WORD = "|".join(_WORDS[1:])
NUMBER = (
    r"(?<![\d〇一二三四五六七八九十百千万.])(?:\d{1,12}(?:,\d{3}){0,4}(?!\d)(?:\.\d{1,2})?|"
    r"[〇一二三四五六七八九十百千万]){1,12}"
)

_MONEY = re.compile(
    rf"(?:[¥\\$€£]|\b(?:jpy|usd|eur|gbp)) ?({NUMBER})"
    rf"|({NUMBER}) ?(?:円|えん|ドル|ユーロ|[$€](?! ?\d)|"
    rf"(?:yen|jpy|usd|eur|gbp|dollars?|bucks|euros?|pounds?)\b)",
    re.ASCII | re.IGNORECASE,
)
_A_PART = re.compile(r" ?(?:だけ|のみ|分?を?返金|分の|の?クーポン|only|back|refund|coupon)", re.IGNORECASE)


def number(written: str) -> Decimal:
    """The value of what `NUMBER` or `WORD` matched: 1万2千 is 12000."""
    if written.lower() in _WORDS:
        return Decimal(_WORDS.index(written.lower()))
    total = group = digits = Decimal()
    for part in re.findall(r"\d+(?:\.\d+)?|[十百千万]", written.translate(_KANJI_DIGITS).replace(",", "")):
        if part == "万":
            total, group, digits = total + (group + digits or 1) * 10_000, Decimal(), Decimal()
        elif part in _POWERS:
            group, digits = group + (digits or 1) * _POWERS[part], Decimal()
        else:
            digits = Decimal(part)
    return total + group + digits


def find_amounts(text: str) -> list[Decimal]:
    """Every sum that is written with its currency, in major units."""
    return [number(match[1] or match[2]) for match in _MONEY.finditer(normalise(text))]


def read_amount(text: str) -> Decimal | None:
    """The sum that is asked for: of 「4,800円のうち1,000円だけ」, the second."""
    text = normalise(text)
    sums = list(_MONEY.finditer(text))
    asked = [match for match in sums if _A_PART.match(text, match.end())] or sums
    return min((number(match[1] or match[2]) for match in asked), default=None)


def without_amounts(text: str) -> str:
    return _MONEY.sub(lambda match: " " * len(match[0]), text)
