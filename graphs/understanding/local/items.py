"""Which of an order's lines, how many, and which entry of a list, a customer's words mean."""

import re
from collections.abc import Sequence
from itertools import pairwise

from domain.orders import Line
from graphs.understanding import cues
from graphs.understanding.local.names import named_lines
from graphs.understanding.parsing.numbers import NUMBER, WORD, number, without_amounts
from graphs.understanding.parsing.text import fold, phrases
from graphs.understanding.reasons import read_reason

_CLAUSE_END = re.compile(
    r"[。!?\n;]|\.(?!\d)|(?<=[たすん])が|(?<=[たすんいだる])(?:けど|けれど|ものの|のに)|(?<=無事)で"
    r"(?!し|す)|(?<=大丈夫)で(?!し|す)"
    r"|(?<=だった)ので|(?<=でした)ので|(?<=無事な)ので|(?<=大丈夫な)ので|(?<=fine),? so"
    r"|(?<=問題な)く|ではなく|じゃなく|以外|\b(?:but|however|although|though|while|whereas)\b|"
    r"(?=\b(?:except|not the|apart from)\b)"
    r"|(?:(?<=fine)|(?<=ok)|(?<=okay)|(?<=intact))(?:,| and)|(?:,| and)"
    r"(?= (?:the|my) [\w ]{1,30} (?:is|are|was|were) (?:fine|ok|intact))"
    r"|(?:(?<=て)|(?<=り)|(?<=[でが]))、|(?:,| and)(?= (?:[\w']+ ){0,3}keep)",
    re.ASCII,
)
_JOINT = re.compile(r"[、&]|,(?!\d{3})|(?<![ぁ-ん])[とや](?!も)|(?<=つ)と(?!も)|\band\b", re.ASCII)
_MOST_PIECES = 60
_EACH = phrases("ずつ | each")
_BOTH = phrases("両方 | どちらも | both")
_AS_WELL = phrases(r"""
    (?<![でてとどつ])も(?![うしのっらち]) | also | too(?! \w) | as well
    so (?:is|are|was|were|does|did) | same (?:with|for)
""")
_IS_FINE = phrases(r"""
    無事 | 大丈夫 | 問題[はがも]?(?:な|あり|ござ|無) | 平気 | 正常 | そのまま | 残し | 気に入って
    (?:壊れ|割れ)て[はも]?い?(?:な|ませ) | 使えま[すし] | (?:ではなく|じゃなく|以外)$
    (?:\w+'s|is|are|was|were|arrived|came|looks?|works?|seems?)(?: \w+ly| just| all)? \
        (?:fine|ok|okay|good|great|intact|perfect(?:ly)?|undamaged|safely)
    keep(?:ing)? | (?:\w+n't|not) (?:broken|damaged) | ^(?:except|not the|apart from) | happy with
""")
_ALL = phrases(r"""
    全部 | ぜんぶ | 全て | すべて | 全品 | 全商品 | 全額 | 全数 | 両方 | どちらも | どっちも | いずれも
    [つ個点台枚本]とも | 一式 | 注文(?:ごと|全体)
    (?<!tried )everything | both
    (?<!hi )(?<!hello )(?<!dear )(?<!of )(?<!at )(?<!that's )all(?! (?:i|right|good|the (?:time|way|best))\b)
    (?:whole|entire) (?:order|lot|thing)
""")
_KANA_COUNTS = {
    "ひとつ": "1つ",
    "ふたつ": "2つ",
    "みっつ": "3つ",
    "よっつ": "4つ",
    "いつつ": "5つ",
    "片方": "1つ",
    "いっこ": "1つ",
}
_COUNT = re.compile(
    rf"({NUMBER}) ?(?:[個つ点台枚本冊着足箱袋缶脚組客]|セット|[コこ](?![とのれ]))(?!目|め|入)"
    rf"|(?<![\w#.,/:-])(?<!order )(?<!size )(?<!the )(?<!this )(?<!that )(?<!new )(?<!another )(?<!no )"
    r"(?<!\ba )"
    rf"(?:x ?)?(\d{{1,2}}|{WORD}|a single)"
    r"(?![\w/:%-]|[.,]\d|[年月日時分回番度週円万千人歳]|[個つ点台枚本]|[かヶ]月| "
    r"(?:days?|weeks?|months?|years?|hours?|minutes?|times?|am|pm|cm|size|more)\b)"
    r"|(?<=×)(\d{1,2})",
    re.ASCII,
)
_OF_THE_WHOLE = re.compile(r"の?(?:うち|内|中)|を?(?:注文|購入|買|頼)")
_WHOLE_BEFORE = re.compile(r"(?:\bof(?: the| my)?|ordered|bought|purchased) \Z")
_ORDINALS = (
    "最初|はじめ|初め|先頭|一番上|上の|前者|first|1st|top|former",
    "second|2nd",
    "third|3rd",
    "fourth|4th",
    "fifth|5th",
)
_LAST = phrases("最後 | 一番下 | 下の | 後者 | last(?! (?:week|month|year|night)) | bottom | latter")
_NUMBERED = re.compile(
    rf"({NUMBER})(?:番目?|[つ個件]目|つめ)|^\W*(?:(?:the |number |no\.? ?|option )?(\d\d?|{WORD}))"
    r"\W*(?:です|で|でお願いします|の方|のほう|please)?\W*$|\b(?:number|option) (\d\d?)\b"
)


def pick_items(text: str, lines: Sequence[Line]) -> dict[str, int | None]:
    """The lines in question by id, each with its stated quantity. Empty if none is named.

    Words that fit several lines equally ("the mug", of a red and a blue one) name none of them.
    A line that is only mentioned ("I bought a mug and a pot") gives way to one that is complained of.
    """
    picked: dict[str, int | None] = {}
    spared: set[str] = set()
    accused: set[str] = set()
    means_all = False
    current = list(lines) if len(lines) == 1 else []
    for clause in _cut(_plain(text), _CLAUSE_END):
        parts = [named_lines(part, lines) for part in _parts(clause, lines)]
        named = {line.id for found, _ in parts for line in found}
        if _IS_FINE.search(clause):
            spared |= named
            continue
        has_grounds = read_reason(clause) or cues.any_of(cues.ACTIONS, clause)
        if has_grounds or (accused and says_also(clause)):
            accused |= named
        if says_every_one(clause) and not named:
            accused |= picked.keys()
        means_all |= says_all(clause)
        each = _count(clause) if _EACH.search(clause) else None
        for found, rest in parts:
            # 「マグを2個買いました。1個割れていました」 goes on about the line named last.
            current = found or current
            # Of two lines, "both" is the two of them and not every unit.
            rest = _BOTH.sub("", rest) if len(named) > 1 else rest
            for line in current:
                stated = each or _count(rest) or picked.get(line.id)
                quantity = stated or (line.quantity if says_every_one(rest) else None)
                if found or quantity:
                    picked[line.id] = quantity
    if means_all and not picked:
        # "All the shirts" fits several lines alike, and is still not the whole order.
        meant = [line for line in lines if named_lines(_plain(text), [line])[0] and line.id not in spared]
        return {line.id: line.quantity for line in meant or lines if line.id not in spared}
    if accused:
        return {line_id: count for line_id, count in picked.items() if line_id in accused}
    reason = read_reason(fold(text))
    is_unclear = len(picked) > 1 and not means_all and reason is not None and reason.is_shops_fault
    return {} if is_unclear else picked


def pick_choice(text: str, count: int) -> int | None:
    """The entry of a numbered list, from zero."""
    text = _plain(text)
    chosen = {at for at, words in enumerate(_ORDINALS) if phrases(words.replace("|", " | ")).search(text)}
    if _LAST.search(text):
        chosen.add(count - 1)
    if not chosen:
        chosen = {int(number(match[1] or match[2] or match[3])) - 1 for match in _NUMBERED.finditer(text)}
    return min(chosen) if len(chosen) == 1 and 0 <= min(chosen) < count else None


def read_quantity(text: str) -> int | None:
    """An answer to "how many?". For "all of them" see `says_all`."""
    text = _plain(text)
    bare = re.fullmatch(rf"({NUMBER})(?:です|で|だけ)?\W*", text)
    return (int(number(bare[1])) or None) if bare else _count(text)


def says_all(text: str) -> bool:
    text = fold(text)
    return bool(_ALL.search(text)) and not re.search(
        r"not (?:all|both|everything)|(?:全部|全て|すべて|両方)(?:では|じゃ)", text
    )


def says_every_one(text: str) -> bool:
    """`says_all` of the things themselves, and not only of their price."""
    return says_all(text.replace("全額", ""))


def says_also(text: str) -> bool:
    return bool(_AS_WELL.search(fold(text)))


def _plain(text: str) -> str:
    return re.sub("|".join(_KANA_COUNTS), lambda match: _KANA_COUNTS[match[0]], without_amounts(fold(text)))


def _cut(text: str, boundary: re.Pattern[str]) -> list[str]:
    ends = [0, *(match.end() for match in boundary.finditer(text)), len(text)]
    return [piece for start, end in pairwise(ends) if (piece := text[start:end].strip())][:_MOST_PIECES]


def _parts(clause: str, lines: Sequence[Line]) -> list[str]:
    """Cut between the things that it lists, so that each keeps its own number."""
    names = (fold(line.name) for line in lines)
    has_joint_in_name = any(_JOINT.search(name) and name in clause for name in names)
    return [clause] if has_joint_in_name else _cut(clause, _JOINT)


def _count(words: str) -> int | None:
    """The number in question, not the number bought: 1 in 「2個のうち1個」 and in "1 of the 2"."""
    counts = [
        int(number((match[1] or match[2] or match[3]).replace("a single", "1")))
        for match in _COUNT.finditer(words)
        if not _OF_THE_WHOLE.match(words, match.end())
        and not _WHOLE_BEFORE.search(words[max(0, match.start() - 12) : match.start()])
    ]
    return (counts[-1] or None) if counts else None
