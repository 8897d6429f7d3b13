"""What staff tell the bot. They write tersely, and may set a status, search any orders and name sums."""

import re

from domain.requests import Intent, Request, Situation, Topic
from graphs.understanding import cues
from graphs.understanding.details import detailed
from graphs.understanding.local.searches import read_status, search_filters
from graphs.understanding.parsing.numbers import NUMBER, number
from graphs.understanding.parsing.text import phrases
from graphs.understanding.passages import Passage

_SETS_STATUS = phrases(r"""
    (?:済み?|完了|中|待ち)[」"]?(?:に(?:して|変[更え]|更新|する|しと|$)|へ(?:変更|更新)|として|扱い)
    ステータスを
    mark | set | (?:update|change|move)…(?:status|to|as)
""")
_ORDERS = phrases(r"""
    注文 | 受注 | 購入 | 履歴 | 一覧 | 検索 | 探して | orders? | ordered | purchases? | bought | buy | search
    find | list | look ?up
""")
_COMMANDS = (
    (cues.COUPON, Intent.COUPON),
    (cues.CANCEL, Intent.CANCEL_ORDER),
    (cues.EXCHANGE, Intent.RETURN_EXCHANGE),
    (cues.RESEND, Intent.RETURN_EXCHANGE),
    (cues.REFUND, Intent.REFUND),
    (cues.RETURN, Intent.RETURN_EXCHANGE),
)
_LOOKS_UP = phrases(
    "状況 | 状態 | 確認 | 履歴 | 一覧 | 見せて | 調べ | 済み? | status | check | show | list | history"
)


def read_command(passage: Passage, situation: Situation) -> Request | None:
    """None where staff's words are better read as anyone's."""
    gist = passage.gist
    is_question = cues.QUESTION.search(gist)
    if not is_question and _SETS_STATUS.search(gist) and (status := read_status(_target(gist))):
        return Request(intent=Intent.CHANGE_ORDER, topic=Topic.STATUS, status=status, text=passage.text)
    if not (
        is_question
        or _LOOKS_UP.search(gist)
        or cues.POLICY.search(gist)
        or re.search(r"cancell?ed|された|した注文", gist)
    ):
        for words, intent in _COMMANDS:
            if words.search(gist):
                return _with_bare_amount(detailed(intent, passage.text, situation), passage)
    filters = {} if passage.order_ids else search_filters(passage.text, situation)
    if "email" in filters or (filters and _ORDERS.search(gist)):
        return detailed(Intent.ORDER_SEARCH, passage.text, situation)
    return None


def _target(gist: str) -> str:
    """Of "from paid to shipped", the second."""
    return re.split(r"から|\b(?:to|as)\b", gist)[-1]


def _with_bare_amount(request: Request, passage: Passage) -> Request:
    """In "refund 1000 on order 1002" the sum has no currency; missing it would propose the whole."""
    if request.amount or request.intent not in (Intent.REFUND, Intent.COUPON):
        return request
    bare = (
        rf"(?<![\w#/-])({NUMBER})(?=だけ|のみ|分|を?返金|の?クーポン| "
        rf"(?:on|for|from|to|off|only|coupon)\b|\.?$)"
    )
    sums = [
        number(written)
        for written in re.findall(bare, passage.text, re.ASCII)
        if written not in passage.order_ids and re.search(r"\d\d|[百千万]", written)
    ]
    return request.model_copy(update={"amount": sums[0]}) if sums else request
