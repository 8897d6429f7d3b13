"""Postal addresses, as the writer spelt them."""

import re

_POSTCODE = r"(?:〒 ?\d{3}-?\d{4}|(?<![\d-])\d{3}-\d{4})\s{0,2}"
_PLACE = r"[一-龥々ァ-ヶー]"
_TOWN = (
    rf"(?:{_PLACE}{{1,10}}|{_PLACE}{{0,4}}(?:さいたま|つくば|いわき|ひたちなか|むつ|うるま|あきる野))"
    rf"[市区町村郡]"
)
_BLOCK = (
    r"(?:\d{1,5}|[一二三四五六七八九十]{1,3}(?=丁目))"
    r"(?:(?:丁目|番地?|号|条[東西南北]?|-|の(?=\d)) ?\d{0,5}){0,5}"
)
_NAMED_BUILDING = (
    r"[ \n](?![にへでをが]|まで|宛|TEL|電話|注文|ご注文)[^\s、。\d]{2,24} ?\d{1,4}(?![\d-])(?:号室|号|階|F)?"
)
_BUILDING = (
    rf"(?:{_NAMED_BUILDING}| ?(?!TEL|電話|注文)[一-龥々ァ-ヶーA-Za-z・]"
    rf"[一-龥々ァ-ヶーA-Za-z・ ]{{0,24}}\d{{1,4}}(?:号室|号|階|F)?| \d{{3,4}}号?室?)?"
)
_STREET = r"(?i:street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|way|court|ct|place|pl|terrace)"
_ADDRESS = re.compile(
    rf"(?:{_POSTCODE})?{_TOWN}(?:{_PLACE}|[ぁ-ん](?<![にへはをで])| ){{0,20}}{_BLOCK}{_BUILDING}"
    rf"|(?:(?i:flat|apt|unit|suite)\.? \w{{1,5}}, )?\b\d{{1,5}} "
    rf"(?:(?!(?i:on|the|to|is|in)\b)[\w.']{{1,20}} ){{1,4}}{_STREET}\b\.?"
    r"(?:[ ,\n]{1,3}(?:(?i:apt|unit|suite)\.? ?#?\w{1,5}|(?!(?:I|Please|Thanks?|Can|Order|My)\b)[A-Z\d#]"
    r"[\w-]{0,20})){0,8}"
    r"|\b\d{1,2}-\d{1,2}(?:-\d{1,3})?,? [A-Z][\w-]{1,20}(?:,? [A-Z\d][\w-]{0,20}){1,7}",
    re.ASCII,
)


def find_address(text: str) -> str | None:
    """The last one: a move is told from the old address to the new."""
    found = _ADDRESS.findall(text)
    return " ".join(found[-1].split()) if found else None


def without_addresses(text: str) -> str:
    return _ADDRESS.sub(lambda match: " " * len(match[0]), text)
