"""Yes, no and thank you. A yes moves money, so rules alone decide it, and must account for every word."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from domain.requests import Intent, Request, Situation, Topic
from graphs.understanding import courtesies, cues, refusals
from graphs.understanding.parsing.numbers import find_amounts, without_amounts
from graphs.understanding.parsing.order_ids import find_order_ids
from graphs.understanding.parsing.text import alternatives, fold, phrases


class _Word(Enum):
    YES = auto()
    NO = auto()
    EITHER = auto()
    """大丈夫です accepts or declines, by tone of voice."""
    ECHO = auto()
    """The proposal's own verb: "yes, refund it"."""
    CLOSING = auto()
    THANKS = auto()
    GREETING = auto()
    FILLER = auto()


_KINDLY = (
    r"(?:ください(?:ますよう)?|いただきますよう|いただけ(?:ます(?:でしょう)?か\??|(?:れば|ますと|ると)と?"
    r"(?:幸いです|存じます|思います|助かります)))"
)
_PLEASE = (
    r"(?:お願い(?:(?:いた)?しまー?す|申し上げます|できます(?:でしょう)?か\??|したいです"
    r"|でき(?:ますと|れば)と?(?:幸いです|存じます|助かります))?|頼みます|頼む)"
)
_THAT = (
    r"(?:それ|これ|そちら|こちら|(?:その|この|上記の?|ご(?:提案|案内|提示)(?:いただいた|の))"
    r"(?:内容|方法|金額|通り|とおり)?)"
)
_SOURCES = {
    _Word.YES: rf"""
        は[ー~]?いっ? | ハイ | ええ | うん | イエス | オッケー?(?:です)? | おっけー?(?:です)?
        オーケー(?:です)? | おk | ok(?:です|でーす) | もちろん(?:です)? | ぜひ | 是非
        (?:{_THAT}で?(?:よろしく)?)?{_PLEASE} | {_THAT}で(?:よろしく|ok(?:です)?|(?=[。!]*$))
        {_THAT}で(?:いい|良い|よい|大丈夫|結構|けっこう)(?:です|でございます)?よ?
        (?:{_THAT}で)?(?:問題|間違い|相違|異存)(?:ありません|ございません|ない(?:です)?|なし)
        (?:{_THAT}で)?(?:構|かま)いません
        (?:{_THAT}で|そのまま)?(?:お?手続きを?)?(?:進めて|お進め|そうして){_KINDLY}?
        (?:{_THAT}で)?お手続きを?{_PLEASE}
        (?:{_THAT}で)?(?:了解|りょうかい|承知|了承|同意|承諾)(?:です|(?:いた)?しま(?:した|す))?
        (?:わ|分)か(?:りました|った)
        かしこまりました | いいよ | いいですよ | 合って(?:い)?ます | そうです
        y | ye+s+ | yeah? | yep | yup | ya | sure(?: thing)? | ok(?:ay|ey)? | alright | all right | absolutely
        definitely | of course | certainly | agreed | i agree | i accept
        (?:i )?confirm(?:ed)? | (?:you can )?(?:go ahead|proceed)(?: with (?:it|that|this))? | go for it
        (?:let's )?do (?:it|that|so) | please do | no problem | fine by me
        (?:that's |it's )?correct | that's (?:right|fine|ok|okay|good|great|perfect)
        (?:that |it )?(?:sounds|looks) (?:good|great|fine|right)(?: to me)? | i'd (?:like|love) that | i do
        fine with me | (?:that )?works(?: for me)?
        that(?: would|'d| will) be (?:great|fine|perfect)
    """,
    _Word.NO: r"""
        いいえ | いえ(?:いえ)? | いや | ううん | ノー | (?:だめ|ダメ|駄目)(?:です)? | 違います | ちがいます
        違う | 不要です | (?:いり|要り)ません | (?:いら|要ら)ない(?:です)? | 必要ありません
        (?:やめ|止め|辞め)(?:ます|る|ておきます|ておく|て(?:ください)?|ときます|とく|にします)
        (?:見送り|取り下げ|お断りし|遠慮し(?:ておき)?)ます
        (?:見送らせて|取り下げさせて)(?:ください|いただきます)
        もう(?:いい|結構)(?:です)? | (?:なし|無し)で(?:お願いします)? | (?:進め|し)ないで(?:ください)?
        やっぱり?(?:いい|結構|大丈夫)(?:です)?
        n | no+ | nope | nah | no way | not (?:now|anymore|really) | never ?mind | forget (?:it|about it)
        stop | leave it(?: as it's| as is)? | i decline
        (?:please )?don't(?: (?:do (?:it|that)|bother|proceed|go ahead))? | i'd rather not
        i'll (?:pass|keep (?:it|them)) | that's (?:wrong|not right) | i don't want (?:that|to)
    """,
    _Word.EITHER: r"""
        (?:大丈夫|だいじょうぶ|結構|けっこう|いい|良い)(?:です)? | (?:it's |i'm )?(?:fine|good)
        i'm ok(?:ay)?
    """,
    _Word.ECHO: rf"""
        ご?(?:返金|キャンセル|返品|交換|再送|再配達|変更)(?:の?お?手続き)?\
            (?:[でを]?(?:よろしく)?{_PLEASE}|して(?:ください)?|します|で(?:大丈夫|結構|いい)です|\
            を?進めてください|で)
        (?:refund|cancel|return|exchange|replace|resend|change)(?: (?:it|me|them|that|(?:the|my) order))?
        (?:with |(?:process|issue|send) )(?:the|my|a|that) \
            (?:refund|cancellation|return|exchange|replacement)\
            (?: (?:back )?to (?:my|the) (?:original |same )?(?:card|payment method))?
    """,
    _Word.CLOSING: courtesies.CLOSING + "perfect",
    _Word.THANKS: courtesies.THANKS
    + r"""
        (?:thanks|thank you)(?: (?:so|very) much)? for\
            (?: (?!(?:but|and|if|only|just|not|refund\w*)\b)[a-z']+){1,7}
        (?:(?!だけ|のみ|なら|れば|たら)[^、。\d\n]){1,14}(?:いただき|くださり|いただけて|もらえて)、?\
            (?:大変|とても|本当に)?(?:助かりま(?:す|した)|感謝(?:いた)?し(?:ており)?ます|安心(?:いた)?しました)
    """,
    _Word.GREETING: courtesies.GREETING + courtesies.PLEASE_LOOK,
    _Word.FILLER: courtesies.CUSHION
    + r"""
        では | それでは | じゃあ? | やっぱり? | やはり | 今回は | あ | ね | よ
        (?:内容を?)?(?:確認|拝見)(?:いた)?しました
        please | and | then | great | cool | awesome | actually | got it | i(?:'ve)? changed my mind
        (?:なるべく|できるだけ)?(?:早めに?|早く|至急|急ぎで)(?:だと|していただけると)?
        お待ちして(?:おり|い)ます
        asap | as soon as (?:possible|you can) | that's (?:very |so |really )?kind(?: of you)?
        :[a-z_+1]{2,30}:
    """,
}
_WORDS = [
    (word, re.compile(rf"(?:{each})(?:(?<![a-z])|(?![a-z']))"))
    for word, source in _SOURCES.items()
    for each in alternatives(source)
]
_GAP = re.compile(r"(?:[^\w?:]|:(?![a-z+])|[ー_])*")
_BARE_CANCEL = re.compile(r"(?:キャンセル|cancel(?: that)?)\W*")
"""The order, or the proposal?"""
_LONGEST_OPENING = 400

HESITATION = phrases(r"""
    待って | お待ち(?:ください|いただ) | 考え(?:ます|させ|て|中|たい|る) | 検討(?:し|させ|中|いた)
    相談(?:し|させ)(?:て|ます) | 保留 | 迷って | 悩んで | (?:確認|聞いて)…から | どうしよう | うーん | たぶん
    多分 | 後で | あとで | 後ほど
    wait | hold (?:on|off) | hang on | let me (?:think|check|ask|see|talk|get back)
    think (?:about it|it over) | not (?:sure|yet) | maybe | perhaps | i guess | hmm+ | get back to you
    one (?:sec|second|moment)
""")
QUALIFIER = phrases(r"""
    でも | ただ(?!いま) | しかし | けど | けれど | ですが | ますが | だけ | のみ | なら | 場合 | 条件 | 前に
    ではなく | じゃなく | やっぱ | やはり | 代わり
    but | however | though | only | if | unless | provided | as long as | except | instead | first | before
    actually | rather | make it
""")


@dataclass(frozen=True)
class Opening:
    """What a message begins with, and the `fold`ed rest."""

    words: tuple[_Word, ...]
    rest: str

    @property
    def agrees(self) -> bool:
        return _Word.YES in self.words and _Word.NO not in self.words

    @property
    def refuses(self) -> bool:
        return [word for word in self.words if word in (_Word.YES, _Word.NO)][-1:] == [_Word.NO]


def opening_of(text: str, *, echoes: bool = False) -> Opening:
    """The stock phrases up to the last punctuation that they reach: "no one came" begins with none."""
    folded = fold(text)
    words: list[_Word] = []
    kept, rest, at = 0, 0, _skip(folded, 0)
    while at < min(len(folded), _LONGEST_OPENING):
        ends = [(match.end(), word) for word, pattern in _WORDS if (match := pattern.match(folded, at))]
        ends = [(end, word) for end, word in ends if echoes or word is not _Word.ECHO]
        if not ends:
            break
        end, word = max(ends, key=lambda found: found[0])
        words.append(word)
        at = _skip(folded, end + (word is _Word.GREETING and folded[end : end + 1] == "?"))
        if at == len(folded) or folded[end:at].strip(" ") or QUALIFIER.match(folded, at):
            kept, rest = len(words), at
    return Opening(tuple(words[:kept]), folded[rest:])


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def read_stock_answer(text: str, situation: Situation) -> Request | None:
    """The request, if the `clean` text is nothing but a yes, a no, a two-faced word, a greeting or thanks."""
    opening = opening_of(text, echoes=True)
    if opening.rest and situation.proposal_open:
        restated = opening_of(_without_terms(text, _proposal(situation)), echoes=True)
        opening = restated if restated.agrees else opening
    words = set(opening.words)
    if situation.proposal_open and _BARE_CANCEL.fullmatch(fold(text)):
        return hesitation(text)
    if opening.rest or words >= {_Word.ECHO, _Word.NO}:
        return _refusal(text, situation)
    if HESITATION.search(fold(text)):  # A word that passed for a name: 「お世話になります。保留です」
        return hesitation(text)
    if _Word.ECHO in words:
        is_echo = situation.proposal_open and _echoes_proposal(text, situation)
        return Request(intent=Intent.YES, text=text) if is_echo else None
    if opening.refuses:
        return Request(intent=Intent.NO, text=text)
    is_awaited = situation.proposal_open or situation.asked
    if (opening.agrees and (is_awaited or _Word.THANKS not in words)) or (
        situation.proposal_open and _Word.CLOSING in words and not words & {_Word.EITHER, _Word.NO}
    ):
        return Request(intent=Intent.YES, text=text)
    if words & {_Word.EITHER, _Word.NO}:
        return hesitation(text)
    if words - {_Word.FILLER}:
        topic = Topic.THANKS if _Word.THANKS in words else Topic.GREETING
        return Request(intent=Intent.SMALLTALK, topic=topic, text=text)
    return hesitation(text) if situation.proposal_open else None


def hesitation(text: str) -> Request:
    return Request(intent=Intent.OTHER, topic=Topic.HESITATION, text=text)


def _refusal(text: str, situation: Situation) -> Request | None:
    rest = opening_of(text).rest
    is_all_said = refusals.declines(rest) and not opening_of(refusals.without_refused(rest)).rest
    return Request(intent=Intent.NO, text=text) if situation.proposal_open and is_all_said else None


def read_hesitation(text: str, situation: Situation) -> Request | None:
    """A few words that ask for time, and for nothing else."""
    opening = opening_of(text)
    rest = refusals.without_refused(opening.rest)
    if cues.any_of(cues.WISHES, rest) or cues.WANTS_PERSON.search(rest):
        return None
    is_an_answer = situation.proposal_open or opening.agrees or HESITATION.match(rest)
    if is_an_answer and len(rest) < 100 and HESITATION.search(rest) and "?" not in rest:
        return hesitation(text)
    return None


def _proposal(situation: Situation) -> str:
    return next((fold(said.text) for said in reversed(situation.history) if said.by == "bot"), "")


def _without_terms(text: str, proposal: str) -> str:
    """A yes may repeat the whole of what was proposed: its one sum, its one order, or "both" of two."""
    text, orders, sums = fold(text), find_order_ids(proposal), set(find_amounts(proposal))
    if len(sums) == 1 and set(find_amounts(text)) == sums:
        text = re.sub(" {3,}[のをで]?", " ", without_amounts(text))
    if len(orders) == 1:
        named = (
            rf"(?:(?:for |on )?(?:my )?order |ご?注文(?:番号)? ?)?#?\b{re.escape(fold(orders[0]))}\b[のをで]?"
        )
        text = re.sub(named, "", text, flags=re.ASCII)
    if len(orders) == 2:
        text = re.sub(r"(?:両方|どちらも|2[つ件])(?:とも)?|(?:to |for )?both(?: of them)?", "", text)
    return text


def _echoes_proposal(text: str, situation: Situation) -> bool:
    """Only if the bot's last words offered just that: a refund in answer to a resend is a new request."""
    proposal = _proposal(situation)
    offers_goods = cues.any_of((cues.RESEND, cues.EXCHANGE), proposal)
    if offers_goods and cues.REFUND.search(proposal):
        return False
    named = [cue for cue in cues.ACTIONS if cue.search(fold(text))]
    return bool(named) and all(cue.search(proposal) for cue in named)
