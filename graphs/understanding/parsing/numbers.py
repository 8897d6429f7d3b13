"""Numbers, sums, shares and counts, in digits, kanji or English words."""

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

_CURRENCIES = {
    "JPY": r"[¥\\]|円|えん|yen|jpy",
    "USD": r"\$|ドル|usd|dollars?|bucks",
    "EUR": r"€|ユーロ|eur|euros?",
    "GBP": r"£|ポンド|gbp|pounds?",
}
_MONEY = re.compile(
    rf"([¥\\$€£]|\b(?:jpy|usd|eur|gbp)) ?({NUMBER})"
    rf"|({NUMBER}) ?({'|'.join(_CURRENCIES.values())})(?![a-z])(?<![¥\\£])(?:(?<![$€])|(?! ?\d))",
    re.ASCII | re.IGNORECASE,
)
_FRACTIONS = {"半額|半分|half": 2, "third": 3, "quarter": 4}
_SHARE = re.compile(
    rf"(?P<percent>{NUMBER}|{WORD}) ?(?:%|パー(?:セント)?|per ?cent)|(?P<tenths>{NUMBER})割(?!れ)"
    r"(?:(?P<hundredths>[1-9一二三四五六七八九])分(?!の))?"
    rf"|(?P<whole>{NUMBER})分の(?P<parts>{NUMBER})|(?P<named>半額|半分|\bhalf\b|(?<=a )third|(?<=a )quarter)",
    re.ASCII | re.IGNORECASE,
)
_KANA_COUNTS = {
    "ひとつ": "1つ",
    "ふたつ": "2つ",
    "みっつ": "3つ",
    "よっつ": "4つ",
    "片方": "1つ",
    "いっこ": "1つ",
}
_COUNT = re.compile(
    rf"({NUMBER}) ?(?:[個つ点台枚本冊着足箱袋缶脚組客瓶]|セット|パック|ケース|[コこ](?![とのれ]))"
    r"(?!目|め|入|[上下])"
    r"|(?<![\w#.,/:-])(?<!order )(?<!size )(?<!the )(?<!this )(?<!that )"
    r"(?<!new )(?<!another )(?<!no )(?<!\ba )"
    rf"(?:x ?)?(\d{{1,2}}|{WORD}|a single)"
    r"(?![\w/:%-]|[.,]\d|[一-龥ァ-ヶつか]| "
    r"(?:days?|weeks?|months?|years?|hours?|minutes?|seconds?|times?|uses?|wash(?:es)?|am|pm|cm|size|more)\b)"
    r"|(?<=×)(\d{1,2})",
    re.ASCII,
)
_PRONOUN = re.compile(
    r"\b(?:the|that|this|an?|which|another)(?: (?!of|and|only|just)[a-z-]+){1,2} one\b(?! of)"
    r"|\bone of (?:the|my|those|these) (?:\w+ )?orders"
)
_OF_THE_WHOLE = re.compile(r"の?(?:うち|内|中)|を?(?:注文|購入|買|頼)")
_WHOLE_BEFORE = re.compile(r"(?:\bof(?: the| my| his| her| our| th[eo]se)?|ordered|bought|purchased) \Z")
_ORDINALS = (
    "最初|一番上|上の|前者|first|1st|top|former",
    "second|2nd",
    "third|3rd",
    "fourth|4th",
    "fifth|5th",
)
_LAST = re.compile(r"最後|一番下|下の|後者|last(?! (?:week|month|year|night))|bottom|latter")
_BARE = re.compile(
    rf"\A\W*(?:the |number |no\.? ?|option )?({NUMBER}|{WORD})番?目?"
    r"(?:\W*(?:です|で|でお願いします|please))?\W*",
    re.I,
)
_NUMBERED = re.compile(rf"({NUMBER})(?:番目?|[つ個件]目|つめ)|\b(?:number|option) (\d\d?)\b")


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


def is_bare_number(text: str) -> bool:
    return bool(_BARE.fullmatch(text))


def find_sums(text: str) -> list[tuple[Decimal, str]]:
    """Every sum that is written with its currency, in major units."""
    return [
        (number(match[2] or match[3]), code)
        for match in _MONEY.finditer(normalise(text))
        for code, sign in _CURRENCIES.items()
        if re.fullmatch(sign, (match[1] or match[4]).lower())
    ]


def find_figures(text: str) -> list[Decimal]:
    """Figures that could be a sum without its currency: not a count, a share, a date or a code."""
    bare = rf"(?<![\w#/-])({NUMBER})(?![\w/%-]|[個つ点台枚本割年月日時])"
    return [
        figure for figure in map(number, re.findall(bare, without_amounts(text), re.ASCII)) if figure >= 10
    ]


def find_shares(text: str) -> list[Decimal]:
    """From 0 to 1: half, 10%, 2割, 3分の1."""
    shares = []
    for match in _SHARE.finditer(text):
        if match["named"]:
            name = match["named"].lower()
            shares.append(1 / Decimal(next(n for words, n in _FRACTIONS.items() if name in words)))
        elif match["whole"]:
            shares.append(number(match["parts"]) / (number(match["whole"]) or 1))
        else:
            percent = number(match["percent"] or match["hundredths"] or "0")
            shares.append((10 * number(match["tenths"] or "0") + percent) / 100)
    return [share for share in shares if 0 < share <= 1]


def find_counts(folded: str) -> tuple[int | None, int | None]:
    """How many are in question, and out of how many: 1 and 2 in 「2個のうち1個」 and in "1 of the 2"."""
    text = re.sub("|".join(_KANA_COUNTS), lambda match: _KANA_COUNTS[match[0]], without_amounts(folded))
    text = _PRONOUN.sub("it", text)
    count = whole = None
    for match in _COUNT.finditer(text):
        value = int(number((match[1] or match[2] or match[3]).replace("a single", "1")))
        is_a_part = value == 1 and text[: match.start()].endswith("of ")  # "half of one mug"
        if not is_a_part and (
            _OF_THE_WHOLE.match(text, match.end()) or _WHOLE_BEFORE.search(text[: match.start()][-12:])
        ):
            whole = value
        else:
            count = value
    return count, whole


def sole_count(folded: str) -> int | None:
    """The answer to "how many?", whatever it is counted in."""
    if bare := _BARE.fullmatch(folded):
        return int(number(bare[1]))
    counted = re.fullmatch(r"(\d{1,3}) ?[一-龥ァ-ヶー]{1,4}(?<![日時円番])\D*", folded)
    return int(counted[1]) if counted else None


def pick_choice(folded: str, count: int) -> int | None:
    """The entry of a numbered list, from zero."""
    if bare := _BARE.fullmatch(folded):
        chosen = {int(number(bare[1])) - 1}
    else:
        chosen = {
            at for at, words in enumerate(_ORDINALS) if re.search(rf"(?<![a-z])(?:{words})(?![a-z])", folded)
        }
        chosen |= {count - 1} if _LAST.search(folded) else set()
        chosen = chosen or {int(number(match[1] or match[2])) - 1 for match in _NUMBERED.finditer(folded)}
    return min(chosen) if len(chosen) == 1 and 0 <= min(chosen) < count else None


def without_amounts(text: str) -> str:
    return _MONEY.sub(lambda match: " " * len(match[0]), text)
