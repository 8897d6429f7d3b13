"""Finds products in a customer's words: by part of the name, in other kana, in the plural, mistyped."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from rapidfuzz.distance import OSA

from domain.orders import Line
from graphs.understanding.parsing.text import fold, phrases

_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_WORDS = re.compile(r"[a-z][a-z0-9]*|\d+[a-z]*|[ァ-ヶー]+|[一-龥々]+|[ぁ-ん]{3,}")
_SAYS_NOTHING = phrases(r"""
    the | and | for | with | of | in | an? | set | pack | size | new | item | order | gift | box | one | all
    no | \d+
    セット | サイズ | 商品 | 送料 | 無料 | 限定 | 注文 | 返品 | 交換 | 電源 | 新品
""")
_SYNONYMS = (
    "マグ カップ コップ グラス タンブラー mug cup",
    "皿 プレート plate dish",
    "ポット 急須 teapot",
    "ケトル やかん kettle",
    "靴 シューズ スニーカー shoe sneaker trainer",
    "靴下 ソックス sock",
    "ズボン パンツ trouser pant",
    "セーター ニット sweater jumper",
    "シャツ shirt",
    "上着 ジャケット コート jacket coat",
    "マフラー スカーフ ストール scarf",
    "手袋 グローブ glove",
    "帽子 キャップ ハット hat cap",
    "鞄 カバン バッグ bag",
    "財布 ウォレット wallet",
    "時計 ウォッチ watch",
    "椅子 イス チェア chair",
    "机 デスク desk",
    "パソコン pc laptop",
)
"""What people call everyday goods, when it is not the name on the order."""
_COUNTERS = "個点台枚本冊着足箱袋缶組"
_COMMON_TAILS = (
    "ice",
    "ing",
    "her",
    "ear",
    "and",
    "are",
    "our",
    "ack",
    "back",
    "over",
    "able",
    "less",
    "out",
)


def named_lines(folded: str, lines: Sequence[Line]) -> tuple[list[Line], str]:
    """The lines that one phrase names, and the phrase without the names, whose numbers (3枚組) count nothing.

    A line loses to one that explains the same words and more. Two that explain them alike both lose.
    """
    covered = [(line, places) for line in lines if (places := _covered(folded, line))]
    covered = covered or [(line, places) for line in lines if (places := _called_otherwise(folded, line))]
    found = [
        line
        for line, places in covered
        if not any(
            places < others or (places == others and not _is_whole(folded, line, rival))
            for rival, others in covered
            if rival is not line
        )
    ]
    spelt = {at for _, places in covered for at in places}
    return found, "".join(" " if at in spelt else character for at, character in enumerate(folded))


def _is_whole(folded: str, line: Line, rival: Line) -> bool:
    return fold(line.name) in folded and fold(rival.name) not in folded


def _covered(clause: str, line: Line) -> set[int]:
    """The places in the clause that spell the line's name, a part of it, or its SKU."""
    name = fold(line.name)
    places = {
        at
        for exact in filter(None, (name, fold(line.sku or "")))
        for match in re.finditer(rf"(?<![a-z0-9]){re.escape(exact)}(?![a-z0-9])", clause)
        for at in range(*match.span())
    }
    weak: set[int] = set()
    for part in _WORDS.findall(name):
        if _SAYS_NOTHING.fullmatch(part):
            continue
        if not part.isascii() and len(part) > 2 and (at := _kana(clause).find(_kana(part))) >= 0:
            places.update(range(at, at + len(part)))
        for word in _WORDS.finditer(clause):
            if _is_alike(word[0], part) and not _SAYS_NOTHING.fullmatch(word[0]):
                (weak if part.isascii() and len(part) < 3 else places).update(range(*word.span()))
    # The M of "T-shirt M" only tells two shirts apart.
    return places | weak if places else places


def _called_otherwise(clause: str, line: Line) -> set[int]:
    parts = [_singular(part) for part in _WORDS.findall(fold(line.name))]
    words = {
        _singular(word)
        for group in map(str.split, _SYNONYMS)
        if any(
            part == _singular(each) or (not each.isascii() and part.endswith(each))
            for each in group
            for part in parts
        )
        for word in group
    }
    return {
        at for word in _WORDS.finditer(clause) if _singular(word[0]) in words for at in range(*word.span())
    }


def _kana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def _is_alike(word: str, part: str) -> bool:
    if word.isascii():
        word, part = _singular(word), _singular(part)
        is_tail = (
            len(word) > 2 and len(part) > len(word) + 2 and part.endswith(word) and word not in _COMMON_TAILS
        )
        return word == part or is_tail or (min(len(word), len(part)) > 4 and OSA.distance(word, part) <= 1)
    if re.match("[ぁ-ん]", word):
        return any(len(tail := part[at:]) > 2 and tail in _kana(word) for at in range(len(part)))
    if re.match("[一-龥]", word):
        if word in _COUNTERS:
            return False
        shared = SequenceMatcher(None, word[:20], part).find_longest_match().size
        return (
            word == part
            or (shared > 1 and shared == min(len(word), len(part)))
            or shared > 2
            or part[-1] == word
        )
    word, part = word.replace("ー", ""), part.replace("ー", "")
    if len(word) > 1 and (part.startswith(word) or part.endswith(word) or (len(word) > 2 and word in part)):
        return True
    return min(len(word), len(part)) > 2 and OSA.distance(word, part) <= (max(len(word), len(part)) > 3)


def _singular(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ies|y)$|(?<=[sxh])es$|(?<=\w{2}[^s])s$", "", word)
