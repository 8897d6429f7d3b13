"""What a writer says they do not want, or want no longer, in `fold`ed text."""

from graphs.understanding import cues
from graphs.understanding.parsing.text import phrases

_ACTION_JA = r"ご?(?:返金|返品|交換|再送|キャンセル|取り消し|再配達|クーポン|代替品|変更)"
_ACTION_EN = (
    r"(?:refund(?:ed)?|money back|return(?:ing)?|exchange|replace(?:ments?)?|resend|"
    r"cancel(?:l?ed|l?ation|l?ing)?|coupon|store credit)"
)
_REQUEST_JA = rf"{_ACTION_JA}(?:の?(?:ご?依頼|申請|申し?込み?|お?手続き?|お願い|希望))?"
_AFTER_ALL = r"(?:やっぱり?|やはり)、?"
_ENDING = r"(?:を?お願い|でき|可能|[ぁ-ん]|存じ|幸い){0,20}\??"

_DECLINED = phrases(rf"""
    {_ACTION_JA}(?:[やとも・]{_ACTION_JA})?(?:など|とか)?[はもをの]?(?:特に|別に|もう|まだ|絶対に?)?\
        (?:不要|結構|けっこう|いらな[いく]|要らな[いく]|いりません|要りません|必要(?:は|が)?\
        (?:ありません|ございません|ない|なし)|(?:希望|望んで|求めて|考えて)(?:し|して|いたし)?(?:い|おり)?\
        (?:ません|ない)|望みません|求めません|しないで(?:ください|ほしい)?|しなくて(?:も)?\
        (?:いい|大丈夫|結構)|せずに?|しません|したくな[いく]|したくありません|やめ(?:て(?:ください)?|ます)|\
        なしで|(?<=は)(?:いい|大丈夫)(?!ですか))(?:です|でございます)?(?:ので|から|が|けど)?
    {_ACTION_JA}(?:を?(?:したい|してほしい|希望|する|の依頼|のお願い))?(?:わけ|の|ん)?(?:では|じゃ)\
        (?:なく(?:て(?:も?いい)?)?(?:ので|から)?|ない(?:です)?|ありません|ございません)(?:が|けど)?
    {_ACTION_JA}(?:より[はも]?|の代わりに)
    (?:i |we )?(?:really )?(?:don't|didn't|never|no longer) (?:\w+ )?(?:want|need|wish|ask(?:ed)?|mean)\
        (?: (?:to|a|an|any|my|the|for|it|you|be|get|this|order)){{0,4}} {_ACTION_EN}\
        (?: (?:it|anything|(?:my|the) order))?(?: or (?:an? )?{_ACTION_EN})?
    (?:i'm )?not (?:(?:asking|looking|trying|after|interested|requesting) )?\
        (?:(?:to|for|in|a|an|my) ){{0,2}}{_ACTION_EN}(?: (?:it|anything))?
    (?:please )?don't {_ACTION_EN}(?: (?:it|me|anything|(?:my|the) order))?
    (?:please )?don't (?:want|need|send)(?: me)? (?:another|a new one|a replacement)(?: one)?
    (?:代わり|新し|新品)[^、。]{{0,4}}は(?:もう)?(?:不要|結構|[い要]りません|[い要]らない)
    no (?:need (?:to|for) (?:an? |the )?){_ACTION_EN}(?: it)?
    no {_ACTION_EN}(?: (?:is )?(?:needed|necessary|required|please|thanks)|(?=,))
    (?:instead of|rather than) (?:an? |my |getting an? )?{_ACTION_EN}
""")
_WITHDRAWN = phrases(rf"""
    {_REQUEST_JA}[をはの]、?(?:{_AFTER_ALL}|一旦|いったん)?(?:キャンセル|取り?消|中止){_ENDING}
    {_REQUEST_JA}[をはの、]、?(?:{_AFTER_ALL}|一旦|いったん)?\
        (?:取り下げ|撤回|[な無]かったことに|(?:取り)?やめ|見送[らり]|しないことに|[な無]しで){_ENDING}
    {_REQUEST_JA}の件(?:(?!注文|購入)[^。]){{0,30}}(?:取り下げ|撤回|[な無]かったことに|忘れて){_ENDING}
    (?:お願い|依頼|申請)(?:いた)?し(?:まし|てい)?た{_ACTION_JA}(?:の件)?(?:ですが|について|につきまして)\
        (?:(?!注文)[^。]){{0,30}}(?:取り?消|取り下げ|撤回|[な無]かったことに){_ENDING}
    {_AFTER_ALL}(?:注文は)?(?:[こそ]のまま|予定(?:どお|通)り)\
        (?:送って|発送して|届けて|で(?:お願い|いい|大丈夫|結構)){_ENDING}
    [こそ]のまま(?:使|着|履)(?:[いき]?ま|[うるく]ことに|わせて|おうと){_ENDING}
    (?:(?:i want to|i'd like to|please|(?:can|could) (?:you|i)) )?\
        (?:cancel|withdraw|retract|undo|revoke|disregard|ignore|forget|scrap|take back|\
        hold off on|never ?mind)\
        (?: about| what i said about)? (?:(?:my|the|that) (?:\w+ )?)?(?<!and )\
        (?:refund|return|exchange|replacement|cancell?ation|cancell?ing)(?: request)?(?: please)?\??
    {_ACTION_JA}[^。、]{{0,12}}(?:件|けど|たが)…もう(?:大丈夫|結構|いい)です
    (?:scratch|ignore|disregard) that | don't worry about (?:it|the {_ACTION_EN})
    leave (?:my|the) order (?:as|alone|unchanged)
    changed my mind (?:about|on) (?:the |my )?{_ACTION_EN}
    (?:decided|going|chosen) (?:not to|against) {_ACTION_EN}
    (?:i'll|i will|i'd rather|i'm going to|(?:i want|i'd like) to) (?:just )?keep \
        (?:it|them|(?:my|the) (?:order|item))
    i'm keeping (?:it|them) | decided to keep
    i (?:still|do) want (?:it|them|(?:my|the) order)(?=[.,!]|$| after all)
""")
_ASKED_BEFORE = phrases(rf"""
    {_ACTION_JA}(?:したい|してほしい)?[をとの]?(?:お願い|ご?依頼|申請|希望|言[いっ]|申|お伝え|ご?連絡)\
        (?:いた)?し?(?:て(?:い|おり))?(?:まし)?た(?![いく])
    (?:asked|requested|wrote|said|wanted|was going)(?: (?:you|for|to|about|an?|the|i|wanted)){{0,4}} \
        {_ACTION_EN}
""")
_IF_LATE = phrases(rf"""
    (?:届かな|着かな|間に合わな|発送(?:され|でき)な|遅れ|遅くな|時間がかか)[^、。]{{0,6}}?\
        (?:なら|場合は?|ようでしたら|のであれば|ければ)、?{_ACTION_JA}[^、。]*
    if (?:it|they|(?:my|the) \w+) (?:can't|won't|doesn't|isn't going to) \
        (?:ship|arrive|come|be here|make it)…{_ACTION_EN}(?: (?:it|(?:my|the) order))?
""")


def without_refused(folded: str) -> str:
    """「返金は不要です、再送してください」 is about a resend alone."""
    # "If it won't arrive by Friday I'll cancel" asks when it comes.
    folded = _IF_LATE.sub("when will it arrive" if folded.isascii() else "いつ届きますか", folded)
    rest = _DECLINED.sub(" ", _WITHDRAWN.sub(" ", folded))
    now = _ASKED_BEFORE.sub(" ", rest)
    is_superseded = rest != folded or cues.any_of(cues.ACTIONS, now)
    return (now if is_superseded else rest).strip(" ,、")


def declines(folded: str) -> bool:
    return withdraws(folded) or bool(_DECLINED.search(folded))


def withdraws(folded: str) -> bool:
    """Takes back a request. Merely declining a remedy leaves the complaint standing."""
    return bool(_WITHDRAWN.search(folded))
