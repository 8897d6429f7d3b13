"""From a message's clauses to the requests in it."""

import re
from dataclasses import dataclass
from functools import cached_property

from domain.orders import Order
from domain.requests import Reason, Remedy, Request, Slot
from graphs.understanding.briefing import Briefing
from graphs.understanding.claims import Claims, LineClaim, RequestClaim, TalkClaim
from graphs.understanding.declarations import Catalogue, Declared
from graphs.understanding.languages import GRAMMAR, TOPICS
from graphs.understanding.local import details
from graphs.understanding.local.classifier import Odds
from graphs.understanding.local.clauses import (
    ABSENCES,
    DAYS,
    FAULTS,
    GOODS,
    OWN_REASONS,
    PARCEL,
    PAYING,
    REFUSALS,
    TALK,
    Clause,
    Message,
    best_of,
    family_of,
)
from graphs.understanding.local.grounds import Ground, ground_of, tells
from graphs.understanding.local.subjects import Subject, Subjects
from graphs.understanding.parsing.addresses import find_addresses
from tools.faq_search.wording import terms

_LIKELY = 0.3
_SURE = 0.55
"""What a write needs, and any second request."""
_WAVERS = 0.45
_CLEAR = 0.8
_OWN_SUBJECT = 5
_OWN_QUESTION = 12
"""Pieces of content words. With fewer, a question leans on the one before it."""
_NAMES = {
    "part": "refund",
    "return": "return_exchange",
    "exchange": "return_exchange",
    "resend": "return_exchange",
    "told": "return_exchange",
}
_REMEDIES = {
    "refund": Remedy.REFUND,
    "part": Remedy.REFUND,
    "exchange": Remedy.EXCHANGE,
    "resend": Remedy.RESEND,
}


@dataclass(frozen=True)
class Wish:
    clause: Clause
    act: str
    odds: float = 1

    @property
    def is_named(self) -> bool:
        return self.act in TOPICS and bool(TOPICS[self.act].search(self.clause.folded))


@dataclass
class Wishes:
    message: Message
    briefing: Briefing
    catalogue: Catalogue

    @cached_property
    def found(self) -> list[Wish]:
        """The likeliest first."""
        message = self.message
        asking = [e for e in message.clauses if e.asks and not message.is_quoted_speech(e)]
        asked = self._with_the_gist([self._weighed(each, is_alone=len(asking) == 1) for each in asking])
        asked = sorted((each for each in asked if each.odds >= _LIKELY), key=lambda each: -each.odds)
        plain = [e for e in asked if e.act not in PAYING or not message.is_conditional(e.clause)]
        asked = plain if any(each.act in PAYING for each in plain) else asked
        asked = list(filter(self._stands_alone, asked)) or asked[:1]
        if self.is_under_way:
            asked = [each for each in asked if not self._is_taken_back(each)]
        acts = {each.act for each in asked}
        may_move = any(each.of("change_address") > 0.15 for each in (message.acts, *(e.acts for e in asking)))
        if may_move and find_addresses(message.words) and not acts & {*PAYING, "change_address"}:
            asked = [
                Wish(message.clauses[0], "change_address", 0.99),
                *(e for e in asked if e.odds > 0.8 and e.act not in PARCEL),
            ]
        elif (complaint := self._complaint()) and not acts & {*PAYING, "human", "odd_charge"}:
            asked = [
                complaint,
                *(e for e in asked if e.odds > 0.8 and e.clause.is_question and e.act not in PARCEL),
            ]
        return [
            each for each in asked if not any(self._absorbs(other, each) for other in asked)
        ] or self._implied()

    @cached_property
    def _gist(self) -> str | None:
        """What the message as a whole asks for, if that is clear."""
        act = best_of(self.message.acts)
        is_clear = act not in TALK and self.message.acts.of(*family_of(act)) >= _CLEAR
        return act if is_clear and self._has_an_order(act) else None

    def _with_the_gist(self, asked: list[Wish]) -> list[Wish]:
        if not self._gist:
            return asked
        gist = [each for each in asked if each.act in family_of(self._gist) and each.odds >= _WAVERS]
        kept = [each for each in asked if each in gist or self._is_its_own(each)]
        return kept if gist or any(each.act in PAYING for each in kept) else [*kept, *self._implied()]

    def _is_its_own(self, wish: Wish) -> bool:
        """A request beside the gist names its subject. "What is going on?" only leans on the rest."""
        clause = wish.clause
        if GRAMMAR.besides.search(clause.sentence) or re.search(r"\d{3}", clause.folded):
            return True
        if wish.act == "faq":
            return len(terms(clause.folded)) >= _OWN_SUBJECT
        if wish.act in PARCEL:
            return bool(TOPICS["carriage"].search(clause.folded))
        return wish.odds >= _SURE and (clause.acts.of(wish.act) >= _CLEAR or wish.is_named)

    @property
    def is_under_way(self) -> bool:
        return bool(self.briefing.payouts or self.briefing.agreed or self.briefing.offered)

    def _is_taken_back(self, wish: Wish) -> bool:
        """「先ほどの返金ですが、取り下げます」 names the request only in order to withdraw it."""
        following = self.message.clauses[self.message.clauses.index(wish.clause) + 1 :]
        is_a_no = self.message.acts.of("no") >= _SURE and wish.clause.acts.of("no") >= _LIKELY
        return wish.act in PAYING and (
            is_a_no or any(e.acts.of("no") >= _SURE and _refuses(e, wish.act) for e in following)
        )

    def claims(self, wishes: list[Wish] | None = None) -> Claims:
        wishes = self.found if wishes is None else wishes
        if any(wish.act == "human" and wish.odds >= _SURE for wish in wishes):
            return Claims.saying("person", self.message.words)
        sure = [wish for wish in wishes if self._is_sure(wish)]
        if not sure:
            return Claims(talk=[self.unclear()])
        in_turn = sorted(sure, key=lambda wish: self.message.clauses.index(wish.clause))
        if self._gist and not self._declared(self._gist).writes:
            in_turn.sort(key=lambda wish: wish.act in PARCEL and self._gist not in PARCEL)
        return Claims(requests=_merged([claim for wish in in_turn for claim in self.claim(wish, sure)]))

    def unclear(self) -> TalkClaim:
        odds = Odds()
        for act, share in self.message.acts.items():
            odds[name_of(act)] = odds.of(name_of(act)) + share
        for wish in self.found:
            odds[name_of(wish.act)] = odds.of(name_of(wish.act)) + wish.odds
        names = sorted(filter(self.catalogue.named, odds), key=odds.of, reverse=True)
        return TalkClaim(
            talk="unclear", quote=self.message.words, between=[e for e in names if odds[e] > 0.08]
        )

    def claim(self, wish: Wish, among: list[Wish]) -> list[RequestClaim]:
        declared, message = self._declared(wish.act), self.message
        base = RequestClaim(
            request=declared.name, quote=message.words if len(among) == 1 else wish.clause.sentence
        )
        base = base.model_copy(update=details.of(declared, wish.clause, message, self.briefing))
        if Slot.ORDER not in declared.slots:
            return [base]
        base.conditional = wish.act in PAYING and wish.act != "told" and message.is_conditional(wish.clause)
        is_haggling = wish.act in ("refund", "part") and wish.clause.acts.of("part") >= (
            0.2 if GRAMMAR.part.search(wish.clause.folded) else _WAVERS
        )
        if is_haggling and not (base.amount or base.share):
            base.part = "unnamed"
        ground = ground_of(message.clauses)
        hint = declared.request(reason=ground.reason)
        subjects = Subjects(
            message, [each.clause for each in among], self.briefing, lambda order: declared.fits(order, hint)
        )
        return [
            claim
            for subject in subjects.of(wish.clause)
            for claim in self._about(base, wish, subject, subjects)
        ]

    def _about(
        self, base: RequestClaim, wish: Wish, subject: Subject, subjects: Subjects
    ) -> list[RequestClaim]:
        """A claim for each ground that the subject's lines have."""
        base = base.model_copy(update={"order": subject.order_id, "candidates": subject.candidates})
        if wish.act not in PAYING:
            told = ground_of(subjects.bearing_on(subject.order_id, None, wish.clause)).reason
            base.ground = told if told in ABSENCES else base.ground
            base.unsure = base.unsure + subject.unsure * bool(
                subject.candidates and self._declared(wish.act).writes
            )
            if wish.act in PARCEL and base.ground:
                base.request = "delivery_problem"
            return [base]
        base.unsure = [*subject.unsure, *[Slot.REQUEST] * self._is_unaccounted(wish, subject, subjects)]
        kept = [e for e in self.message.clauses if e.act == "keep" and TOPICS["keeping"].search(e.folded)]
        kept = [each for each in kept if not GRAMMAR.other.search(each.folded)]
        keeps_it = wish.act == "refund" and any(not subjects.is_about_other_goods(e, subject) for e in kept)
        keeps_it &= not subject.leaves_some
        base.part = "unnamed" if keeps_it or subject.counts_pieces else base.part
        grouped: dict[Ground, list[LineClaim]] = {}
        places: list[int | None] = [*subject.lines] or [None]
        for at in places:
            clauses = subjects.bearing_on(subject.order_id, at, wish.clause)
            ground = ground_of(clauses, was_asked=self.briefing.asked is Slot.REASON)
            is_unread = self.message.is_cut and ground.reason in FAULTS
            ground = Ground(in_doubt=True) if is_unread else ground
            lines = grouped.setdefault(ground, [])
            lines += [] if at is None else [LineClaim(line=at + 1, quantity=subject.lines[at])]
        return [self._with_ground(base, wish, ground, lines) for ground, lines in grouped.items()]

    def _is_unaccounted(self, wish: Wish, subject: Subject, subjects: Subjects) -> bool:
        """A cancellation needs no ground, so only the rest of the message can speak against it."""
        clauses = self.message.clauses
        others = [
            e for e in clauses if e is not wish.clause and not subjects.is_about_other_goods(e, subject)
        ]
        if wish.odds == 1 or wish.act == "told":
            return False
        if wish.act != "cancel_order":
            return self._is_taken_back(wish)
        following = [each for each in others if clauses.index(each) > clauses.index(wish.clause)]
        return (
            self.message.is_cut
            or (
                subject.has_stray_noun
                and not subject.unsure
                and not any(e.grounds.of(*OWN_REASONS) > 0.9 for e in others)
            )
            or any(each.wavers >= _WAVERS and _refuses(each, wish.act) for each in others)
            or any(each.acts.of("yes", "faq") >= _SURE and not each.is_question for each in following)
        )

    def _with_ground(
        self, base: RequestClaim, wish: Wish, ground: Ground, lines: list[LineClaim]
    ) -> RequestClaim:
        claim = base.model_copy(
            update={"lines": lines, "ground": ground.reason, "ground_quote": ground.quote}
        )
        order = self.briefing.order(claim.order)
        if wish.act == "cancel_order" and not (order and ground.reason in FAULTS and not order.is_unshipped):
            return claim
        is_odd = wish.act in ("return", "exchange") and ground.reason in ABSENCES
        claim.unsure = [*claim.unsure, *[Slot.REASON] * (ground.in_doubt or is_odd)]
        claim.remedy = remedy_in(wish.clause, wish.act)
        if wish.act == "cancel_order":
            claim.request = "refund"
        elif claim.remedy is None:
            claim.request = "return_exchange"
            refusals = (each for each in self.message.clauses if each.act in REFUSALS)
            claim.unsure += [Slot.REMEDY] * any(TOPICS["refund"].search(each.folded) for each in refusals)
        if claim.remedy is not Remedy.REFUND and (
            claim.remedy or ground.reason in (Reason.SIZE, Reason.COLOUR)
        ):
            claim.variant = details.variant(self.message)
            claim.remedy = Remedy.EXCHANGE if claim.variant else claim.remedy
        return claim

    def _declared(self, act: str) -> Declared:
        declared = self.catalogue.named(name_of(act)) or self.catalogue.named("faq")
        assert declared
        return declared

    def _weighed(self, clause: Clause, *, is_alone: bool) -> Wish:
        """In the light of the whole message, and of the orders that they have."""
        by_the_whole = 0.55 if is_alone and clause.acts.of(*GOODS) < _CLEAR else 0.25
        odds = Odds()
        for act in (each for each in clause.acts if each not in TALK):
            share = (1 - by_the_whole) * clause.acts[act] + by_the_whole * self.message.acts.of(act)
            odds[act] = share if self._has_an_order(act) else 0.4 * share
        if any(
            order.id.lower() in re.findall(r"[\w-]+", clause.folded, re.A) for order in self.briefing.orders
        ):
            odds["faq"] *= 0.5  # a question about one's own order is seldom a general one
        act = best_of(odds, (GOODS, PARCEL, DAYS))
        spoken = sum(odds.values()) / max(clause.acts.of(*odds), 0.01)
        return Wish(clause, act, min(odds.of(*family_of(act)) / min(spoken, 1), 0.99))

    def _has_an_order(self, act: str) -> bool:
        declared = self.catalogue.named(name_of(act))
        orders: tuple[Order, ...] = self.briefing.orders
        request = Request(intent=declared.intent) if declared else None
        return (
            not (declared and request and orders)
            or act == "refund"
            or any(declared.fits(e, request) for e in orders)
        )

    def _stands_alone(self, wish: Wish) -> bool:
        return wish.odds >= (_WAVERS if wish.is_named else _SURE) and (
            wish.act in (*PAYING, "odd_charge") or wish.clause.is_a_wish or tells(wish.clause)
        )

    def _is_sure(self, wish: Wish) -> bool:
        has_grounds = (
            wish.act in PAYING and wish.act != "cancel_order" and any(map(tells, self.message.clauses))
        )
        if wish.act == "delivery_problem" and not (
            tells(wish.clause) or TOPICS["carriage"].search(self.message.folded)
        ):
            return wish.odds == 1 or self._gist in PARCEL or any(map(tells, self.message.clauses))
        return wish.act != "human" and (
            wish.odds >= _SURE or has_grounds or not self._declared(wish.act).writes
        )

    def _complaint(self) -> Wish | None:
        """A complaint about goods asks for something, though it does not say what."""
        told = [e for e in self.message.clauses if e.act == "told" and tells(e) and e.ground not in ABSENCES]
        is_closed = any(
            each.acts.of("remark", "no") > 0.6
            or (self.is_under_way and each.act == "keep" and _refuses(each, "told"))
            for each in self.message.clauses
        )
        told = [
            each for each in told if each.grounds.of(*FAULTS, *OWN_REASONS, "damaged_in_use", "injury") >= 0.7
        ]
        faulty = [each for each in told if each.ground not in OWN_REASONS]
        if (
            not told
            or is_closed
            or self.briefing.from_staff
            or self.message.acts.of("told", *GOODS) < _LIKELY
        ):
            return None
        is_a_story = not faulty and (
            any(each.asks for each in self.message.clauses) or self.message.acts.of("told", *GOODS) < _SURE
        )
        is_a_story |= bool(self.briefing.orders) and all(order.is_unshipped for order in self.briefing.orders)
        return None if is_a_story else Wish((faulty or told)[0], "told", 0.99)

    def _absorbs(self, wish: Wish, other: Wish) -> bool:
        """ "It hasn't come. Where is it? Refund me" is one request."""
        cites = [set(re.findall(r"\d{3,}", each.clause.folded)) for each in (wish, other)]
        if (
            wish is other
            or wish.odds < min(_SURE, other.odds)
            or (cites[1] and cites[0] and cites[0].isdisjoint(cites[1]))
        ):
            return False
        if wish.act == other.act == "faq":  # "Do you engrave? How much is it?"
            follows = self.message.clauses.index(other.clause) > self.message.clauses.index(wish.clause)
            return (
                follows
                and len(terms(other.clause.folded)) < _OWN_QUESTION
                and not GRAMMAR.besides.search(other.clause.sentence)
            )
        if wish.act == "odd_charge":
            return other.act in (*GOODS, "payment_status", "faq")
        if other.act in PARCEL and wish.act not in (*PARCEL, "faq", "coupon", "payment_status"):
            return not GRAMMAR.besides.search(wish.clause.sentence) and (
                not other.clause.is_question
                or wish.act in PAYING
                or other.clause.sentence == wish.clause.sentence
            )
        is_a_detail = other.act == "payment_status" or (other.act == "refund" and wish.act == "cancel_order")
        return wish.act in PAYING and (is_a_detail or (other.act == "faq" and other.odds < 0.85))

    def _implied(self) -> list[Wish]:
        """No clause asks, but the message as a whole may."""
        clauses, act = self.message.clauses, best_of(self.message.acts)
        if not clauses or any(each.wavers >= _SURE for each in clauses):
            return []
        odds = self.message.acts.of(*family_of(act))
        if act in TALK or odds < _LIKELY or not self._has_an_order(act):
            return []
        return [Wish(max(clauses, key=lambda clause: clause.acts.of(*family_of(act))), act, odds * 0.9)]


def name_of(act: str) -> str:
    """The declared request that an act asks for."""
    return _NAMES.get(act, act)


def remedy_in(clause: Clause, act: str) -> Remedy | None:
    """None also if they leave the choice open: 「交換か返金を」."""
    money, goods = clause.acts.of("refund", "part"), clause.acts.of("exchange", "resend")
    wished = GRAMMAR.excepted.sub(" ", clause.folded)
    says_money = TOPICS["refund"].search(wished)
    says_goods = TOPICS["exchange"].search(wished) or TOPICS["resend"].search(wished)
    if (
        act == "told"
        or (says_money and says_goods)
        or min(money, goods) > _LIKELY
        or (max(money, goods) < _WAVERS and not says_money and not says_goods)
    ):
        return None
    return Remedy.REFUND if says_money and goods < _SURE else _REMEDIES.get(act)


def _refuses(clause: Clause, act: str) -> bool:
    """ "I don't want a refund" does not refuse a resend."""
    named = [
        name
        for name in ("refund", "cancel", "return", "exchange", "resend")
        if TOPICS[name].search(clause.folded)
    ]
    return not named or any(act.startswith(name) for name in named)


def _merged(claims: list[RequestClaim]) -> list[RequestClaim]:
    """ "I want to return it and get my money back" is one request."""
    merged: list[RequestClaim] = []
    for claim in claims:
        twin = next((each for each in merged if _is_twin(each, claim)), None)
        if twin is None:
            merged.append(claim)
        elif claim.remedy and twin.request != "cancel_order":
            is_open = twin.remedy and (twin.remedy is Remedy.REFUND) != (claim.remedy is Remedy.REFUND)
            twin.remedy, twin.request = (None, "return_exchange") if is_open else (claim.remedy, twin.request)
            twin.variant, twin.part = twin.variant or claim.variant, twin.part or claim.part
    return merged


def _is_twin(one: RequestClaim, other: RequestClaim) -> bool:
    kinds = {one.request, other.request}
    if kinds == {"faq"}:
        return one.quote == other.quote
    lines = [{each.line for each in claim.lines} for claim in (one, other)]
    is_akin = len(kinds) == 1 or any(
        kinds <= {*each}
        for each in (("refund", "return_exchange"), PARCEL, ("redelivery", "change_delivery_date"))
    )
    return is_akin and one.order == other.order and (not all(lines) or not lines[0].isdisjoint(lines[1]))
