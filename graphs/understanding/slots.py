"""Short answers to the bot's own question."""

import re
from typing import Any

from domain.orders import normal_order_id
from domain.requests import Intent, Remedy, Request, Situation, Slot
from graphs.understanding import cues
from graphs.understanding.details import ABOUT_GOODS, detailed
from graphs.understanding.local.items import pick_choice, read_quantity, says_all
from graphs.understanding.parsing.addresses import find_address
from graphs.understanding.parsing.days import read_day, read_hours
from graphs.understanding.parsing.numbers import NUMBER, number, read_amount
from graphs.understanding.parsing.order_ids import find_order_ids
from graphs.understanding.parsing.text import phrases
from graphs.understanding.passages import Passage
from graphs.understanding.reasons import any_variant, denies_a_fault, read_remedy, wanted_variant

_LONGEST_ANSWER = 160
_LONGEST_NAME = 30
_LONGEST_LIST = 20
_OFFERED = (Remedy.REFUND, Remedy.RESEND)
"""In the order of the bot's question."""
_DOES_NOT_KNOW = phrases(
    "(?:わ|分)か(?:らな|りませ|んな) | 忘れ | 覚えて | don't (?:know|remember) | no idea | forgot"
)
_POLITE_ENDING = re.compile(r"(?:です|で(?:お願いします)?|,? please)?[。.!]*$")
_MAY_I = phrases(r"""
    (?:でき|可能|いただけ|もらえ|大丈夫|いかが)…か[。?]*$ | how about | what about | possible
    (?:can|could) (?:you|i|it)
""")
_OWN_WORDS = {
    Intent.REFUND: (cues.REFUND, cues.RETURN),
    Intent.RETURN_EXCHANGE: (cues.REFUND, cues.RETURN, cues.EXCHANGE, cues.RESEND),
    Intent.CANCEL_ORDER: (cues.CANCEL, cues.REFUND),
    Intent.PAYMENT_STATUS: (cues.REFUND,),
}


def read_slot_answer(text: str, situation: Situation) -> Request | None:
    """The answer, if rules can read one in the `clean` text and the writer has not changed the subject."""
    slot, intent = situation.asked, situation.asked_about
    passage = Passage(text)
    if not slot or not intent or changes_subject(passage, slot, intent):
        return None
    fields = filled(slot, passage, situation)
    return None if fields is None else _as_answer(text, intent, situation).model_copy(update=fields)


def _as_answer(text: str, intent: Intent, situation: Situation) -> Request:
    """With whatever else the answer tells: 「1002です。割れていました」."""
    is_about_numbers = situation.asked in (Slot.AMOUNT, Slot.ADDRESS, Slot.QUANTITY)
    order_id = None if is_about_numbers else next(iter(find_order_ids(text)), None)
    return detailed(intent, text, situation).model_copy(update={"order_id": order_id})


def changes_subject(passage: Passage, slot: Slot, intent: Intent) -> bool:
    gist = passage.gist
    if len(gist) > _LONGEST_ANSWER or passage.retracts or cues.WANTS_PERSON.search(gist):
        return True
    suggests = slot in (Slot.DAY, Slot.VARIANT, Slot.REMEDY) and _MAY_I.search(gist)
    if cues.QUESTION.search(gist) and not suggests and not re.fullmatch(r"[\w#/-]+\?", gist, re.ASCII):
        return True
    own = _OWN_WORDS[Intent.RETURN_EXCHANGE] if slot is Slot.REMEDY else _OWN_WORDS.get(intent, ())
    return any(cue.search(gist) for cue in cues.ACTIONS if cue not in own)


def filled(slot: Slot, passage: Passage, situation: Situation) -> dict[str, Any] | None:
    """The fields to set; none for an answer that the agent reads against the order. None for no answer."""
    text = passage.text
    bare = _POLITE_ENDING.sub("", text)
    fields: dict[str, Any] = {}
    match slot:
        case Slot.ORDER if find_order_ids(text) or pick_choice(text, _LONGEST_LIST) is not None:
            return {}
        case Slot.ORDER if re.fullmatch(r"[\w-]*\d{3}", bare, re.ASCII):
            fields = {"order_id": normal_order_id(bare)}
        case Slot.ITEMS | Slot.QUANTITY:
            is_counted = read_quantity(text) or says_all(text) or pick_choice(text, _LONGEST_LIST) is not None
            return {} if is_counted else None
        case Slot.REASON:
            fields = {"reason": passage.reason}
        case Slot.REMEDY:
            fields = _remedy(text, passage.gist)
        case Slot.VARIANT:
            fields = {
                "variant": wanted_variant(text) or any_variant(text) or (bare if bare.isdigit() else None)
            }
        case Slot.ADDRESS:
            fields = {"address": find_address(text)}
        case Slot.DAY:
            fields = {"day": read_day(text, situation.today), "hours": read_hours(text)}
        case Slot.AMOUNT:
            fields = {"amount": number(bare) if re.fullmatch(NUMBER, bare) else read_amount(text)}
    return fields if any(fields.values()) else None


def _remedy(text: str, gist: str) -> dict[str, Any]:
    variant = wanted_variant(text)
    remedy = read_remedy(gist, None, names_variant=bool(variant))
    if remedy is Remedy.EXCHANGE and not variant:
        remedy = Remedy.RESEND  # The choice is only offered for a fault, where 交換 is the same item again.
    if (
        not remedy
        and not cues.REFUND.search(gist)
        and re.search(r"新し|新品|送って|\b(?:new|another|send)\b", gist)
    ):
        remedy = Remedy.RESEND
    if not remedy and (choice := pick_choice(text, len(_OFFERED))) is not None:
        remedy = _OFFERED[choice]
    return {"remedy": remedy, "variant": variant}


def read_free_answer(text: str, situation: Situation, read_as: Intent) -> Request | None:
    """An answer in words that no rule knows, such as a product's name, once nothing else was made of it."""
    slot, intent = situation.asked, situation.asked_about
    passage = Passage(text)
    gist = passage.gist
    if not slot or not intent or not gist or read_as is Intent.NO or changes_subject(passage, slot, intent):
        return None
    is_same_matter = read_as in (intent, Intent.OTHER) or (read_as in ABOUT_GOODS and intent in ABOUT_GOODS)
    says_more = passage.reason or (cues.asks(gist) and len(gist) > _LONGEST_NAME)
    if _DOES_NOT_KNOW.search(gist) or (says_more and not is_same_matter):
        return None
    answer = _as_answer(text, intent, situation)
    bare = _POLITE_ENDING.sub("", text)
    if slot is Slot.VARIANT:
        return answer.model_copy(update={"variant": bare})
    if slot is Slot.ADDRESS and re.search(r"\d", bare):
        return answer.model_copy(update={"address": " ".join(bare.split())})
    if slot is Slot.REASON and denies_a_fault(gist):
        return answer
    return answer if slot in (Slot.ITEMS, Slot.ORDER) else None
