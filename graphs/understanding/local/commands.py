"""What staff tell the bot. They write tersely, and see each proposal before they confirm it."""

import re

from domain.requests import Remedy, Slot
from graphs.understanding.briefing import Briefing
from graphs.understanding.claims import LineClaim, RequestClaim
from graphs.understanding.languages import GRAMMAR, TOPICS
from graphs.understanding.local import details
from graphs.understanding.local.clauses import Message
from graphs.understanding.local.grounds import ground_of
from graphs.understanding.local.references import LIST, Referee
from graphs.understanding.parsing.numbers import find_figures, find_shares, find_sums, without_amounts
from graphs.understanding.parsing.people import find_email, find_names
from graphs.understanding.parsing.text import fold

_VERBS: dict[str, tuple[str, Remedy | None]] = {
    "coupon": ("coupon", None),
    "cancel": ("cancel_order", None),
    "exchange": ("return_exchange", Remedy.EXCHANGE),
    "resend": ("return_exchange", Remedy.RESEND),
    "refund": ("refund", Remedy.REFUND),
    "return": ("return_exchange", None),
}
_JOINT = re.compile(r"[、。;\n]|[,.](?= )| and |(?<=[\d円])と|あと")
_SHIPPING_AND = re.compile(rf"(?:{GRAMMAR.shipping_fee.pattern})(?:と| plus)|plus (?:the )?shipping")
"""The fee and a sum as well. Code adds nothing to a sum that staff name, so the total is asked for."""


def read_commands(message: Message, briefing: Briefing) -> list[RequestClaim]:
    """Empty where staff's words are better read as anyone's."""
    folded, referee = message.folded, Referee(briefing, lambda order: True)
    is_question = any(clause.is_question for clause in message.clauses)
    base = RequestClaim(
        quote=message.words, request="order_search", customer=customer_in(message.words, briefing)
    )
    base.order = next(iter(referee.cites(folded)), None)
    if GRAMMAR.whose.search(folded):
        return [base.model_copy(update={"request": "order_status"})]
    status = details.status_in(re.split(r"から|\b(?:to|as)\b", folded)[-1])
    if status and not is_question and GRAMMAR.sets_status.search(folded):
        return [base.model_copy(update={"request": "set_status", "status": status})]
    wanted = _without_refused_verbs(folded)
    for clause in message.clauses:
        words = _without_refused_verbs(clause.folded)
        wanted = wanted.replace(words, " ") if clause.acts.of("keep") >= 0.6 else wanted
        if clause.acts.of("told", "background") >= 0.7 and any(each.asks for each in message.clauses):
            # 「クーポンの適用漏れで」 and 「16,500円のグローブ」 give neither the verb nor the sum.
            wanted = wanted.replace(words, _without_verbs(without_amounts(words)))
    is_polite = bool(TOPICS["wish"].search(folded)) and not TOPICS["progress"].search(folded)
    if (
        (is_polite or not is_question)
        and not GRAMMAR.looks_up.search(folded)
        and (verb := _verb(wanted) or _meant(message) or _paid_in(wanted, folded))
    ):
        ground = ground_of(message.clauses)
        base.ground, base.ground_quote = ground.reason, ground.quote
        return [
            claim
            for part in _parts(wanted, referee)
            for claim in _command(part, _verb(part) or verb, base, message, referee)
        ]
    filters = {} if base.order else details.search_filters(message, briefing)
    is_a_search = message.acts.of("order_search", "background", "other") > 0.3 or GRAMMAR.looks_up.search(
        folded
    )
    by = [each for each in (base.customer, *filters.values()) if each]
    if by and not base.order and (is_a_search or (base.customer and len(by) > 1 and not is_question)):
        return [base.model_copy(update=filters)]
    return []


def customer_in(words: str, briefing: Briefing) -> str | None:
    def is_known(name: str) -> bool:
        return any(_compact(name) in _compact(order.name) for order in briefing.orders)

    names = [*filter(is_known, find_names(words)), *find_names(words, titled=True)]
    return find_email(words) or next(iter(names), None)


def sum_in(folded: str, order_ids: list[str]) -> dict[str, object]:
    """Fields of a `RequestClaim`. Missing a sum would propose the whole, so a bare figure counts."""
    figures = [each for each in find_figures(folded) if not any(str(each) in cited for cited in order_ids)]
    sums = [amount for amount, _ in find_sums(folded)]
    if shares := find_shares(folded):
        return {"share": float(shares[-1])}
    if sums or figures:
        # The larger of two is the price that was paid. A small figure beside a sum is a count or a size.
        return {"amount": float(min([*sums, *(each for each in figures if each >= 100 or not sums)]))}
    return {"part": "unnamed"} if GRAMMAR.part.search(folded) else {}


def _verb(folded: str) -> str | None:
    return next((verb for verb in _VERBS if TOPICS[verb].search(folded)), None)


def _without_verbs(folded: str) -> str:
    for verb in _VERBS:
        folded = TOPICS[verb].sub(" ", folded)
    return folded


def _without_refused_verbs(folded: str) -> str:
    return GRAMMAR.negated.sub(lambda found: " " if _verb(found[0]) else found[0], folded)


def _paid_in(wanted: str, folded: str) -> str | None:
    """A sum whose verb stands in the story around it."""
    return _verb(_without_refused_verbs(folded)) if find_sums(wanted) or find_shares(wanted) else None


def _meant(message: Message) -> str | None:
    return "refund" if any(each.acts.of("refund", "part") >= 0.6 for each in message.clauses) else None


def _parts(folded: str, referee: Referee) -> list[str]:
    """「1001は500円、1002は800円返金」 is two commands; "refund 1001, 500 yen" is one."""
    parts = [""]
    for piece in _JOINT.split(folded):
        cites = [referee.cites(each) for each in (parts[-1], piece)]
        sums = [sum_in(each, cited) for each, cited in zip((parts[-1], piece), cites, strict=True)]
        verbs = {_verb(parts[-1]), _verb(piece)}
        is_apart = (
            None not in verbs
            and len(verbs) == 2
            and verbs not in ({"cancel", "refund"}, {"return", "refund"})
        )
        if (
            is_apart
            or (all(cites) and cites[0] != cites[1])
            or (all(sums) and all(referee.refer(e).lines for e in (parts[-1], piece)))
        ):
            parts.append("")
        parts[-1] += f"{piece}、"
    return parts


def _command(
    part: str, verb: str, base: RequestClaim, message: Message, referee: Referee
) -> list[RequestClaim]:
    request, remedy = _VERBS[verb]
    cited = referee.cites(message.folded)
    referee.cited = referee.cites(part) or cited
    said = referee.refer(GRAMMAR.wanted.sub(" ", part) if verb == "exchange" and cited else part)
    claim = base.model_copy(update={"request": request, "remedy": remedy, **sum_in(part, cited)})
    # A name outranks an item that only happens to be in another customer's order.
    named = [
        e
        for e in said.order_ids
        if not base.customer
        or (
            (order := referee.briefing.order(e))
            and _compact(base.customer) in _compact(order.name + order.email)
        )
    ]
    claim.order = next(iter(said.orders if referee.cites(part) else cited or named), None)
    claim.lines = [
        LineClaim(line=at + 1, quantity=n) for (each, at), n in said.lines.items() if each == claim.order
    ]
    order = referee.briefing.order(claim.order or referee.briefing.memory.order_id)
    if order and said.count and not claim.lines and order.lines[0].quantity > 1 and len(order.lines) == 1:
        claim.order, claim.lines = order.id, [LineClaim(line=1, quantity=said.count)]
    claim.unsure = [Slot.ITEMS] * bool(said.tied and not claim.amount)
    # Goods have no half: such words are about money too, and which is meant is asked.
    if request == "return_exchange" and claim.share:
        claim.remedy, claim.unsure = None, [*claim.unsure, Slot.REMEDY]
    claim.variant = details.variant(message) if verb == "exchange" else None
    if (
        len(claim.lines) == 1
        and not claim.amount
        and (order and order.lines[claim.lines[0].line - 1].quantity > 1)
    ):
        claim.lines[0].quantity = (
            claim.lines[0].quantity or said.count or (said.out_of if claim.share else None)
        )
    is_shipping_alone = any(
        GRAMMAR.only.search(e) and GRAMMAR.shipping_fee.search(e) and not sum_in(e, cited)
        for e in part.split("、")
    )
    if verb == "refund" and is_shipping_alone:
        claim.amount = None
    if verb == "refund" and claim.amount and _SHIPPING_AND.search(part):
        claim.unsure += [Slot.AMOUNT]
    if verb != "refund" or claim.amount or claim.share or not GRAMMAR.shipping_fee.search(part):
        return [claim]
    shipping = claim.model_copy(update={"part": "shipping", "lines": []})
    if said.left_out is not None and not GRAMMAR.shipping_fee.search(GRAMMAR.excepted.sub(" ", part)):
        return [claim]
    is_as_well = (claim.lines and LIST.search(part.rstrip("、")) and " and " in message.folded) or any(
        GRAMMAR.including.search(e) and GRAMMAR.shipping_fee.search(e) for e in part.split("、")
    )
    if GRAMMAR.only.search(part) or not is_as_well:
        return [shipping]
    return [claim] if order and order.is_unshipped else [claim, shipping]


def _compact(name: str) -> str:
    return "".join(fold(name).split())
