"""The filters of an order search."""

import re
from typing import Any

from domain.orders import OrderStatus, normal_email
from domain.requests import Reason, Situation
from graphs.understanding.parsing.days import read_period
from graphs.understanding.parsing.text import fold, phrases
from graphs.understanding.reasons import REASONS

# The first that fits wins, so "not shipped" stands before "shipped".
_STATUSES = (
    (
        OrderStatus.PENDING,
        phrases("未入金 | 未払 | 未決済 | (?:入金|支払い?|決済)待ち | unpaid | pending | awaiting payment"),
    ),
    (
        OrderStatus.PAID,
        phrases(r"""
            未(?:発送|出荷) | (?:発送|出荷)(?:待ち|前|されていな|していな|してな)
            (?:入金|支払い?|決済)(?:済|完了)
            paid | unshipped | unfulfilled | (?:not|\w+n't) (?:yet |been )?shipped
        """),
    ),
    (OrderStatus.CANCELLED, phrases("キャンセル(?:済|され|した|にな) | cancell?ed")),
    (OrderStatus.IN_TRANSIT, phrases("(?:配送|輸送|配達)中 | in[ _-]transit | on (?:the|its|their) way")),
    (OrderStatus.DELIVERED, phrases("(?:配達|配送|お届け|到着)(?:済|完了) | delivered")),
    (OrderStatus.SHIPPED, phrases("(?:発送|出荷)(?:済|完了|した|され) | shipped | dispatched | fulfilled")),
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_PERSON = r"[A-Z][a-z]+(?: [A-Z][a-z]+)?"
_NAME = re.compile(
    r"(?<![一-龥])(?!お?客|皆)([一-龥々ァ-ヶー]{1,8}(?: [一-龥々ァ-ヶー]{1,6})?|[A-Za-z]{2,20})(?<!客) ?"
    r"(?:さん|様|さま|氏)"
    rf"|\b(?:for|from|by|of|customer|named|did|has) (?:Mr?s?\.? )?({_PERSON})"
    rf"|\b(?!(?:Show|List|Find|Search|Get|Check|What|Which|Today|Yesterday)\b)({_PERSON})'s\b",
    re.ASCII,
)


def read_status(folded: str) -> OrderStatus | None:
    return next((status for status, words in _STATUSES if words.search(folded)), None)


def search_filters(text: str, situation: Situation) -> dict[str, Any]:
    """Only the filters that the text states, by their names in `Request`."""
    email = _EMAIL.search(text)
    text = _EMAIL.sub(" ", text)
    folded = fold(text)
    since, until = read_period(text, situation.today)
    is_late = REASONS[Reason.LATE].search(folded)
    filters: dict[str, Any] = {
        "status": None if is_late else read_status(folded),
        "reason": Reason.LATE if is_late else None,
        "since": since,
        "until": until,
    }
    if situation.from_staff:
        names = (match[1] or match[2] or match[3] for match in _NAME.finditer(text))
        people = (name for name in names if not any(read_period(f"in {name}", situation.today)))
        filters |= {"email": email and normal_email(email[0]), "name": next(people, None)}
    return {name: value for name, value in filters.items() if value}
