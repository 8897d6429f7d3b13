"""Words that may name a customer. The shop's orders say which of them do."""

import re

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}", re.ASCII)
_JAPANESE = (
    r"(?<![一-龥々ァ-ヶー])(?!お?客|皆)[一-龥々ァ-ヶー]{1,8}(?: ?[一-龥々ァ-ヶー]{1,6}| ?[ぁ-ん]{2,4}?)?"
)
_WESTERN = r"[A-Z][a-z]{1,20}(?: [A-Z][a-z]{1,20})?"
_SURELY = re.compile(
    rf"({_JAPANESE}|[A-Za-z]{{2,20}})(?<!客) ?(?:さん|様|さま|氏)|\b(?:Mr?s?\.?|named) ({_WESTERN})"
)
_POSSIBLY = re.compile(
    rf"({_JAPANESE})(?=の(?:ご?注文|件)|に)|\b(?=({_WESTERN}))"
    rf"|\b([A-Za-z]{{2,20}}(?: [A-Za-z]{{2,20}})?)'s\b",
    re.ASCII,
)


def find_email(text: str) -> str | None:
    match = _EMAIL.search(text)
    return match[0] if match else None


def find_names(text: str, *, titled: bool = False) -> list[str]:
    """With `titled`, only those that a title marks as a name."""
    text = _EMAIL.sub(" ", text)
    found = [*_SURELY.findall(text), *([] if titled else _POSSIBLY.findall(text))]
    return list(dict.fromkeys("".join(groups) for groups in found))
