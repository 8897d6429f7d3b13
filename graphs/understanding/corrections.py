"""A reply that puts the open proposal right: "sorry, I meant 2006", 「マグだけで」, 「火曜の夜で」."""

from typing import Any

from domain.requests import Intent, Remedy, Request, Situation, Slot, Topic
from graphs.understanding import cues
from graphs.understanding.answers import HESITATION
from graphs.understanding.details import ABOUT_A_DAY, ABOUT_GOODS
from graphs.understanding.parsing.numbers import read_amount
from graphs.understanding.parsing.text import phrases
from graphs.understanding.passages import Passage
from graphs.understanding.slots import changes_subject, filled

_MEANT = phrases(r"""
    間違 | まちが | [でじ][はゃ]なく | 正しくは | の(?:ほう|方)(?:で|を|に) | \d{3}でした
    meant? | wrong (?:one|order|number) | instead | should (?:be|have been) | (?:not|it's) (?:order )?#?\d+
""")
_ONLY = phrases(r"""
    だけ(?![どれ]) | のみ | only(?! (?:if|when|after|once|as)) | just (?:the|one|two|\d\d?) | not the
""")
_TERMS = phrases("[半全]額 | 送料 | なら | 場合 | half | shipping | postage | if | unless")


def read_correction(text: str, situation: Situation) -> Request | None:
    """The proposed request as the `clean` text amends it. It is proposed anew, and needs a yes of its own."""
    proposed, passage = situation.proposed, Passage(text)
    if not proposed or passage.declines or passage.reason not in (None, proposed.reason):
        return None
    slot = _open_to_change(proposed, text, situation)
    if cues.any_of(cues.WISHES, passage.gist) or changes_subject(passage, slot, proposed.intent):
        return None
    changes = _changes(passage, slot, proposed, situation)
    return None if changes is None else proposed.model_copy(update={"text": text, **changes})


def _open_to_change(proposed: Request, text: str, situation: Situation) -> Slot:
    if proposed.intent in ABOUT_A_DAY:
        return Slot.DAY
    if proposed.topic is Topic.ADDRESS:
        return Slot.ADDRESS
    if proposed.remedy is Remedy.EXCHANGE and proposed.variant:
        return Slot.VARIANT
    names_a_sum = situation.from_staff and read_amount(text)
    return Slot.AMOUNT if names_a_sum and proposed.intent in (Intent.REFUND, Intent.COUPON) else Slot.ITEMS


def _changes(passage: Passage, slot: Slot, proposed: Request, situation: Situation) -> dict[str, Any] | None:
    """No fields where only the items change: the agent reads those against the order."""
    gist = passage.gist
    if others := [each for each in passage.order_ids if each != proposed.order_id]:
        return {"order_id": others[0]} if len(others) == 1 and _MEANT.search(gist) else None
    if HESITATION.search(gist) and not _MEANT.search(gist):
        return None
    if slot is not Slot.ITEMS:
        fields = filled(slot, passage, situation) or {}
        new = {name: value for name, value in fields.items() if value and value != getattr(proposed, name)}
        return new or None
    if proposed.intent not in ABOUT_GOODS or read_amount(gist) or _TERMS.search(gist):
        return None
    means_another = _MEANT.search(gist) and proposed.intent is not Intent.CANCEL_ORDER
    if means_another:
        return {"order_id": None}  # the item that they meant may be in another order
    return {} if _ONLY.search(gist) else None
