"""The notation that the rules are written in, and the spelling that they expect."""

import re
import unicodedata

from rapidfuzz import process
from rapidfuzz.distance import OSA

_KEYWORDS = re.findall(
    r"\w+",
    """refund refunded cancel return exchange replacement replace order delivery delivered address coupon
    package parcel broken damaged defective received receive arrived tracking shipping password charged
    policy please status""",
)
_NEAR_MISSES = re.compile(
    r"cancer|retur?ne|older|broker|coupe|parcels?|tr?[aiu]cking|s[hlk][aiou]pping|changed|charge[rs]?|police"
    r"|arrive[sr]?|receive[rs]|damages?|detective|deliver|statu[et]s?|states|broke|charred|charmed|charted"
)
_SPELLINGS = {
    re.compile(pattern, re.ASCII): spelling
    for pattern, spelling in {
        r"\bcan ?no?t\b": "can't",
        r"\b(?:will not|wont)\b": "won't",
        r"\b(do|does|did|is|was|were|are|has|have|had|would|could|should)(?: not|nt)\b": r"\1n't",
        r"\b(?:i am|im)\b": "i'm",
        r"\b(?:i would|id(?= like))\b": "i'd",
        r"\b(what|where|that|it)(?: is|s)\b": r"\1's",
        r"\bwanna\b": "want to",
        r"\b(?:pls|plz)\b": "please",
        r"\bu\b": "you",
        r"へんきん|ヘンキン|返きん|へん金|変金|辺金|払い?戻し?|払いもどし": "返金",
        r"へんぴん|ヘンピン|返ぴん|へん品|変品": "返品",
        r"きゃんせる|キヤンセル|キャンセ[ルリ]?|キャンル|キャセル": "キャンセル",
        r"ちゅうもん": "注文",
        r"こうかん": "交換",
        r"さいはいたつ": "再配達",
        r"くーぽん": "クーポン",
        r"とど(?=[かきくけい])": "届",
        r"こわれ": "壊れ",
        r"(?<=[まかわ入回])んな(?=[いくか])": "らな",
        r"下さい": "ください",
        r"(?<=[いk夫解])っす": "です",
        r"(?<=内容|上記|金額|方法)にて": "で",
        r"(?<=[おてでご])ねがい": "願い",
        r"頂(?=[けきい])": "いただ",
        r"致し": "いたし",
        r"宜し": "よろし",
        r"出来": "でき",
        r"欲し": "ほし",
        r"有り?難う": "ありがとう",
        r"御座い": "ござい",
    }.items()
}


def alternatives(source: str) -> list[str]:
    """Regular expressions, one a line or parted by ` | `.

    An ellipsis stands for a few words of one sentence. A backslash continues a line.
    """
    found = (each.strip() for each in re.split(r"\n| \| ", re.sub(r"\\\n *", "", source)))
    return [
        each.replace("…", r"[^.!?\n]{0,40}?" if _is_english(each) else r"[^。!?\n]{0,14}?")
        for each in found
        if each
    ]


def phrases(source: str) -> re.Pattern[str]:
    """Any of the `alternatives`; the English ones as whole words."""
    choices = alternatives(source)
    english = "|".join(each for each in choices if _is_english(each))
    japanese = [each for each in choices if not _is_english(each)]
    whole_words = [rf"(?<!\w)(?:{english})(?!\w)"] if english else []
    return re.compile("|".join(japanese + whole_words), re.ASCII | re.IGNORECASE)


def _is_english(pattern: str) -> bool:
    return pattern.replace("…", "").isascii()


def normalise(text: str) -> str:
    """One form for each character, whatever its width; case and spelling stay."""
    text = unicodedata.normalize("NFKC", text.replace("〜", "~").replace("\r\n", "\n"))
    text = re.sub(r"[‐‑–−]|(?<=[0-9A-Z])[ー―](?=[0-9])", "-", text.replace("’", "'"))
    return re.sub(r"[^\S\n]+", " ", re.sub(r"[\u200b-\u200f\ufeff]", "", text))


def fold(text: str) -> str:
    """Lower case, with contractions, kana spellings and slips of the finger written one way."""
    text = normalise(text).lower()
    for pattern, spelling in _SPELLINGS.items():
        text = pattern.sub(spelling, text)
    return re.sub(r"[a-z]{4,}", lambda word: _respelt(word[0]), text).strip()


def _respelt(word: str) -> str:
    match = process.extractOne(word, _KEYWORDS, scorer=OSA.distance, score_cutoff=1)
    if not match or match[0][0] != word[0] or _NEAR_MISSES.fullmatch(word):
        return word
    return word if word in (f"{match[0]}s", f"{match[0]}d") else match[0]
