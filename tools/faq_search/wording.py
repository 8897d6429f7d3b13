"""What a question is about, once courtesies and grammar are set aside."""

import re
import unicodedata

_NAME_JA = r"(?:[^\s。、!?]{1,12}(?:です|と申します)[。!\s]+)?"
_COURTESIES = re.compile(
    rf"(?:いつも)?(?:大変)?お世話になっ?(?:て(?:おり|い)|り)ます[。、!\s]*{_NAME_JA}"
    r"|[^\s。、!?]{1,12}と申します[。!]?"
    r"|(?:こんにち[はわ]|こんばん[はわ]|おはようございます|(?:はじ|初)めまして|ご担当者様|す[みい]ません(?:が)?"
    r"|(?:お忙しいところ)?(?:恐れ入ります|恐縮です|お手数です|お手数をおかけします)が?|ありがとうございます"
    r"|(?:以上|ご(?:確認|回答|返信|対応)(?:のほど)?)?、?(?:どうぞ|何卒)?"
    r"(?:よろ|宜)しくお願い(?:いた|致|申し上げ)?し?ます)[。、!]*"
    r"|^\W*(?:(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: there| team)?\b"
    r"|dear [\w ]{1,30}[,\n])[,.!]*"
    r"|(?<=[.?!\n])\s{0,9}(?:(?:many )?thanks|thank you|(?:best|kind) regards|regards|best|cheers|sincerely)"
    r"(?: in advance| so much)?(?:[,.!\n]\s{0,9}(?:\w{1,30} ?){0,2})?\W*$",
    re.IGNORECASE,
)
_GRAMMAR_JA = re.compile(
    r"教え|知りた|お願い|下さ|頂[けきい]|致し|出来|場合|方法|仕方|可能|大丈夫|平気|対応|質問|何[かがをで]|私|方(?![一-龥])"
)
_GRAMMAR_EN = frozenset(
    """a about also am an and any anything are as at available be been but by can cant could d did do does
    doing dont for from get got had has have how i if im in into is it its just know like ll m me much my need
    no not of offer on one or our please possible s should so some something t tell than that the their them
    there these they this to u us ve want was we were what whats when where which who why will with would you
    your""".split()  # noqa: SIM905
)
# Hiragana is nearly all grammar. It is taken for a noun, like のし, only at the head of a clause.
_WORD = re.compile(
    r"[一-龥々]+|[ァ-ヶー]{2,}|[a-z0-9]+"
    r"|(?<!\w)(?![こそあど][のれこち]|いつ|いく|なに|どう)[ぁ-ん]{2,3}?(?=[をがは]|の[一-龥])"
)


def normalised(text: str) -> str:
    """Half of a surrogate pair, as in a cut emoji, is dropped: it cannot be encoded."""
    return unicodedata.normalize("NFKC", text).encode(errors="ignore").decode().strip()


def without_courtesies(text: str) -> str:
    return _COURTESIES.sub(" ", text).strip()


def terms(text: str) -> list[str]:
    return [term for word in _words(text) for term in word]


def coverage(question: str, source: str) -> float:
    """The share of the question's content words that the source has too, from 0 to 1."""
    known = set(terms(source))
    shares = [sum(term in known for term in word) / len(word) for word in _words(question)]
    return sum(shares) / len(shares) if shares else 0.0


def _words(text: str) -> list[list[str]]:
    text = _GRAMMAR_JA.sub("、", normalised(text).casefold())
    return [_parts(word) for word in _WORD.findall(text) if word not in _GRAMMAR_EN]


def _parts(word: str) -> list[str]:
    """Pieces that a word shares with its forms and compounds: 届く with お届け, ship with shipping."""
    if word.isascii():
        stem = re.sub(r"(?<=[a-z]{3})(?:ing|ed|ies|es|[sey])$", "", word)
        return [re.sub(r"([a-z])\1$", r"\1", stem)[:6] if word.isalpha() else word]
    if re.match(r"[ぁ-ヶー]", word):
        return _runs(word, 3) or [word]
    return [*word, *_runs(word, 2)]


def _runs(word: str, length: int) -> list[str]:
    return [word[at : at + length] for at in range(len(word) - length + 1)]
