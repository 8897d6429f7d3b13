"""A message without what its writer did not write for us: quoted history and the signature."""

import re

from domain.requests import Language
from graphs.understanding.languages import phrases
from graphs.understanding.parsing.text import normalise

_REPLY_SUBJECT = re.compile(r"(?:(?:subject|件名) ?: ?)?(?:re|fwd?|返信) ?(?:\[?\d+\]?)?:.*", re.I)
_HISTORY = re.compile(
    r"""^(?: On\ .{5,200}(?:\n.{0,120})?\bwrote:\ ?$
        | -{2,20}\ ?(?:original\ message|元のメッセージ|オリジナルメッセージ|引用)
        | (?:From|差出人|送信者)\ ?:.{1,200}\n(?:Sent|Date|To|送信日時|日時|日付|宛先)\ ?:
        | (?:On\ )?\d{4}[年/-]\d{1,2}[月/-]\d{1,2}.{0,160}
          (?:@.{1,80}>\ ?:|のメール\ ?:|書きました\ ?:?|wrote:)\ ?$
        | \#\#-\ )""",
    re.I | re.M | re.X,
)
_QUOTED = re.compile(r"^(?:>|&gt;).*\n?", re.M)
_RULE = re.compile(r"[-=_*~+#─━―ー☆★◆◇■□・ ]{3,}|--")
_SIGN_OFF = re.compile(
    r"(?:(?:best|kind|warm|warmest) )?(?:regards|wishes)[,.!]?|(?:yours )?(?:sincerely|faithfully|truly)[,.]?"
    r"|(?:best|cheers|(?:many )?thanks|thank you)[,.!]?|敬具|草々|以上(?:です)?。?"
    r"|.{0,40}(?:よろしく|宜しく)お願い.{0,10}",
    re.I,
)
_DEVICE = re.compile(r"^(?:sent from my .{1,30}|get outlook for .{1,20}|.{1,20}から送信)$", re.I | re.M)
_CONTACT = phrases(r"""
    (?:tel|fax|phone|mobile)\W{1,4}\d+ | inc | ltd | llc | corp | https? | www | \w+@\w+
    0\d{1,4}-\d{1,4}-\d{4}
    (?:電話|携帯)(?:番号)?\W{0,3}\d | 株式会社 | 有限会社 | 合同会社 | \(株\)
""")
_NAME = re.compile(
    r"-? ?[A-Z][a-z]*\.?(?: [A-Z][A-Za-z]*\.?){0,2}|[一-龥々]{1,4}(?: [一-龥々ぁ-んァ-ヶ]{1,4}|[一-龥]{0,3})"
)
_PROSE = phrases(r"""
    [。?]$ | (?:ます|です|ません|ください|下さい|たい|ない|して|った|した)[。!]?$ | 追伸
    ご?注文(?:番号|id|no)? ?[:#\d]
    [ぁ-ん]{5} | [^ぁ-ん ](?:[でをにもはが]|から|まで)[^ぁ-ん ]*$ | ただし | (?-i:[a-z]+ [a-z]+)
    だけ | のみ | でも | 待 | 保留 | 検討 | 半[額分] | 全額 | 返[金品] | 交換 | 再送 | 取消 | 中止 | 不要
    至急 | 却下
    商品 | 品名 | 数量 | 理由 | 希望 | 破損 | 不良 | お届け先 | 配送先 | 新住所 | キャンセル
    p\.?s | order\W{0,3}(?:no|number|id)?\W{0,3}[a-z-]{0,6}\d+ | but | wait | only | no | not | don'?t | stop
    actually
    yes | ok | refund | cancel | return | exchange | replace\w* | broken | damaged | i | my | please
""")
_POINTS_BELOW = phrases(
    "下記 | 以下 | 次の | 新しい住所 | 新住所 | below | following | new address"
    " | 〒 ?\\d{3} | [区市町]\\S{0,60}\\d-\\d"
)
_NAMED = re.compile(
    r"(\A(?:Hi|Hello|Hey)(?= [A-Z][a-z]+,)|\b(?:Cheers|Thanks|Regards)(?=,? [A-Z][a-z]+\Z)),? ([A-Z][a-z]+)"
)
"""Our name in the greeting, or the writer's on the line of the sign-off."""
_SIGNATURE_LINES = 15

_KANA_OR_KANJI = re.compile(r"[ぁ-んァ-ヶ一-龥]")
_GRAMMAR_KANA = re.compile(r"[ぁ-ん]")
_NO_LANGUAGE = re.compile(
    r"\S{0,64}[@\d]\S{0,64}|https?:\S+|\b(?:ok(?:ay)?|ng|x{0,3}[sl]|m)\b", re.I | re.ASCII
)


def clean(text: str) -> str:
    """The writer's own words, in normal forms."""
    whole = "\n".join(line.strip() for line in normalise(text).strip().split("\n"))
    history = _HISTORY.search(whole)
    own = _DEVICE.sub("", _QUOTED.sub("", whole[: history.start()] if history else whole))
    own = _NAMED.sub(lambda match: match[0] if _PROSE.search(match[2]) else match[1], own.strip())
    lines = [line for line in own.split("\n") if line]
    if len(lines) > 1 and _REPLY_SUBJECT.fullmatch(lines[0]):
        del lines[0]
    return "\n".join(line for line in _unsigned(lines) if not _RULE.fullmatch(line))


def reply_subject(text: str) -> str:
    """A leading "Re: ..." line. It may name the order, but the wish in it is an old one."""
    first = normalise(text).strip().partition("\n")[0]
    return first if _REPLY_SUBJECT.fullmatch(first) else ""


def _unsigned(lines: list[str]) -> list[str]:
    if "--" in lines[1:]:
        lines = lines[: lines.index("--", 1)]
    is_awaited = False
    for at in range(max(1, len(lines) - _SIGNATURE_LINES), len(lines)):
        above = lines[at - 1]
        # After 「下記に変更してください」, a name and an address are the message, until a sign-off.
        is_awaited = bool(_POINTS_BELOW.search(above) or (is_awaited and not _SIGN_OFF.fullmatch(above)))
        if not is_awaited and _is_signature(above, lines[at:]):
            return lines[:at]
    return lines


def _is_signature(above: str, lines: list[str]) -> bool:
    if any(_PROSE.search(line) and not _CONTACT.search(line) for line in lines):
        return False
    if _SIGN_OFF.fullmatch(above):
        return True
    if above.endswith(":") or _PROSE.search(lines[0]):
        return False
    if _RULE.fullmatch(lines[0]):
        return True
    if len(lines) == 1 and _NAME.fullmatch(lines[0]):
        return not _SIGN_OFF.fullmatch(lines[0]) and not above.endswith((",", "様"))
    return bool(_NAME.match(lines[0]) and len(lines[0]) < 25 and _CONTACT.search("\n".join(lines)))


def language_of(text: str, so_far: Language) -> Language:
    """By script. A Japanese name or product in an English sentence does not make it Japanese."""
    japanese = len(_KANA_OR_KANJI.findall(text))
    latin = re.sub(_NO_LANGUAGE, " ", _KANA_OR_KANJI.sub(" ", text))
    words = len(re.findall(r"[A-Za-z]{2,}", latin))
    if japanese and (words < 3 or len(_GRAMMAR_KANA.findall(text)) >= words or japanese > 3 * words):
        return "ja"
    return "en" if words else so_far
