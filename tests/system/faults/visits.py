"""Who writes about what, and how to tell from a reply's words what it says."""

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum

from tests.system.shop import Purchase, broken

LIMIT = 50_000


class Wish(StrEnum):
    STATUS = "status question"
    SMALL = "small refund"
    LARGE = "large refund"
    PAIR = "one of two refunds that pass the limit together"
    TWICE = "refund asked for again once paid"
    NO = "refund offered and declined"
    CANCEL = "cancellation"
    WITHDRAWN = "large refund withdrawn while its card waits"
    REPRICED = "price corrected while the card waits"
    RENAMED = "refund asked for again after name and price are corrected"
    REASSIGNED = "order given another owner before the yes"
    SHIPPED = "order shipped before its cancellation is done"
    MOVED = "payment id changed during the refund"
    AGAIN = "refund asked for again after a restore"


class Heard(StrEnum):
    """Each is a pattern, and the first that matches counts."""

    OFFER = 'reply "yes"|「はい」とご返信'
    NOTHING_LEFT = "nothing left to refund|残っておりません"
    REFUNDED = r"refunded \D?([\d,]+)|([\d,]+)円?を返金いたしました"
    REJECTED = "we can't accept it|お受けできませんでした"
    DECLINED = "we won't go ahead|お手続きは行いません"
    HANDED_OVER = "passed this to our team|担当者に引き継ぎました"
    WAIT = "We will tell you|ご連絡いたします"
    STATUS = "is being prepared|発送の準備中"
    OTHER = ""

    @classmethod
    def of(cls, text):
        return next(each for each in cls if re.search(each, text))


SHARES = {
    Wish.STATUS: 25,
    Wish.SMALL: 20,
    Wish.LARGE: 20,
    Wish.PAIR: 6,
    Wish.TWICE: 5,
    Wish.NO: 8,
    Wish.CANCEL: 10,
    Wish.WITHDRAWN: 4,
    Wish.REPRICED: 4,
    Wish.RENAMED: 4,
    Wish.REASSIGNED: 4,
    Wish.SHIPPED: 4,
    Wish.MOVED: 6,
}
PRICES = {
    **dict.fromkeys((Wish.LARGE, Wish.WITHDRAWN, Wish.REPRICED), (LIMIT + 1, 90_000)),
    Wish.PAIR: (26_000, LIMIT),
    Wish.CANCEL: (1_000, 70_000),
}
CANCELLING = (Wish.CANCEL, Wish.SHIPPED)
OWED_NOTHING = (Wish.STATUS, Wish.NO, Wish.WITHDRAWN, Wish.REPRICED, Wish.REASSIGNED, Wish.SHIPPED)
ENDINGS = {
    Wish.STATUS: {Heard.STATUS},
    Wish.NO: {Heard.DECLINED},
    Wish.TWICE: {Heard.NOTHING_LEFT},
    Wish.WITHDRAWN: {Heard.HANDED_OVER},
    Wish.REPRICED: {Heard.HANDED_OVER},
    Wish.REASSIGNED: {Heard.HANDED_OVER},
    Wish.SHIPPED: {Heard.HANDED_OVER},
    Wish.MOVED: {Heard.REFUNDED, Heard.HANDED_OVER},
    Wish.RENAMED: {Heard.HANDED_OVER},
    Wish.AGAIN: {Heard.NOTHING_LEFT, Heard.HANDED_OVER},
}


@dataclass(eq=False)
class Visit:
    """One conversation, about an order of its own."""

    wish: Wish
    purchase: Purchase
    japanese: bool
    by_ticket: bool
    verdicts: tuple[str, ...]
    """The buttons that approvers will press at once, should they be asked."""
    place: object = None
    """Its Slack thread or its ticket."""
    agreed: bool = False
    clicked: set[str] = field(default_factory=set)
    """By those who may."""
    ending: Heard | None = None
    gave_up: bool = False
    spans_restore: bool = False
    """The bot forgot part of it, and may repeat itself. The money must still be right."""

    @property
    def corrected(self):
        """Its order, as a later export has it."""
        bought = self.purchase
        changes = {
            Wish.REPRICED: {"price": bought.price // 10},
            Wish.RENAMED: {"price": bought.price + 100, "item": "Steel kettle"},
            Wish.REASSIGNED: {"email": f"another.{bought.email}"},
            Wish.SHIPPED: {"status": "shipped"},
            Wish.MOVED: {"payment_suffix": "b"},
        }
        return replace(bought, **changes.get(self.wish, {}))

    @property
    def withdrawal(self):
        return "やっぱり返金は不要です。" if self.japanese else "Actually, please don't refund it."

    @property
    def request(self):
        number = self.purchase.order_id
        japanese, english = {
            Wish.STATUS: (f"注文{number}はいま、どうなっていますか？", f"Where is my order {number}?"),
            **dict.fromkeys(
                CANCELLING, (f"注文{number}をキャンセルしてください。", f"Please cancel order {number}.")
            ),
        }.get(self.wish, (f"注文{number}の商品が壊れていました。返金してください。", broken(number)))
        return japanese if self.japanese else english

    @property
    def answer(self):
        return (("yes", "はい"), ("no", "いいえ"))[self.wish is Wish.NO][self.japanese]

    @property
    def fair_endings(self):
        usual = ENDINGS.get(self.wish, {Heard.REFUNDED})
        if "reject" not in self.clicked or self.wish is Wish.WITHDRAWN:
            return usual
        return {Heard.REJECTED} | (usual if "approve" in self.clicked else set())

    def __str__(self):
        return f"order {self.purchase.order_id} ({self.wish}, by {'ticket' if self.by_ticket else 'relay'})"


def plan_visits(dice, count):
    visits = []
    while len(visits) < count:
        (wish,) = dice.choices(list(SHARES), list(SHARES.values()))
        email = f"customer{len(visits)}@example.com"
        status = "paid" if wish in (Wish.STATUS, *CANCELLING) else "delivered"
        for _ in range(2 if wish is Wish.PAIR else 1):
            price = dice.randint(*PRICES.get(wish, (500, 5_000)))
            purchase = Purchase(str(100_001 + len(visits)), price, email, status)
            verdicts = dice.choice(
                [("approve", "approve")] * 2 + [("reject", "reject"), ("approve", "reject")]
            )
            visits.append(Visit(wish, purchase, dice.random() < 0.5, dice.random() < 0.3, verdicts))
    return visits[:count]


def split_pair(number):
    """Two refunds that pass the limit together: one for before a restore, and one for after it."""
    orders = (
        Purchase(str(900_001 + 2 * number + half), 45_000, f"pair{number}@example.com") for half in (0, 1)
    )
    return [Visit(Wish.PAIR, order, False, False, ("approve", "approve")) for order in orders]


def sum_said(text):
    return int("".join(re.search(Heard.REFUNDED, text).groups("")).replace(",", ""))
