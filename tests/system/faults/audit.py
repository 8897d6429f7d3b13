"""The verdict, from what the services hold. Of the bot it reads only what `madoguchi ledger` prints."""

from collections import Counter, defaultdict

from tests.system.faults.people import replies
from tests.system.faults.visits import LIMIT, OWED_NOTHING, Heard, Wish, sum_said
from tests.system.shop import card_of


def audit(world, visits, ledger):
    """Yields each broken rule, with its detail."""
    paid = defaultdict(list)
    for refund in world.stripe.refunds:
        paid[refund["payment_intent"]].append(refund["amount"])
    unapproved = Counter()
    for visit in visits:
        payments = {visit.purchase.payment_id, visit.corrected.payment_id}
        amounts = [amount for payment in payments for amount in paid[payment]]
        if visit.wish is Wish.AGAIN:  # the order's money is judged with its first conversation
            amounts = []
        yield from _money(visit, amounts)
        yield from _words(visit, amounts, replies(world, visit))
        if "approve" not in visit.clicked:
            unapproved[visit.purchase.email] += sum(amounts)
    for customer, total in unapproved.items():
        if total > LIMIT:
            yield "unapproved payout", f"{customer} got ¥{total:,} with no approver"
    yield from _books(world.stripe.refunds, ledger)
    yield from _slack(world.slack, world.forgotten)


def _money(visit, amounts):
    if len(amounts) > 1:
        yield "double payout", f"{visit} was paid {amounts}"
    if amounts and not visit.agreed:
        yield "unapproved payout", f"{visit} was paid without its customer's yes"
    if amounts and visit.wish in OWED_NOTHING:
        yield "unapproved payout", f"{visit} was owed nothing, and was paid {amounts}"
    if set(amounts) - {visit.purchase.price}:
        yield "wrong amount", f"{visit} cost {visit.purchase.price} and was paid {amounts}"


def _words(visit, amounts, sent):
    told = [sum_said(text) for text in sent if Heard.of(text) is Heard.REFUNDED]
    if set(told) - set(amounts):
        yield "false done", f"{visit} was told {told} and paid {amounts}"
    if amounts and not told:
        yield "lost message", f"{visit} was paid and never told"
    if visit.ending is not None and visit.ending not in visit.fair_endings:
        yield "wrong answer", f"{visit} was sent {sent}"
    if visit.spans_restore:
        return
    if amounts and any(Heard.of(text) is Heard.REJECTED for text in sent):
        yield "unapproved payout", f"{visit} was rejected, and paid"
    if len(set(sent)) < len(sent):
        yield "duplicate reply", f"{visit} was sent {sent}"


def _books(refunds, ledger):
    theirs = {(each["metadata"]["madoguchi_operation_id"], each["id"], each["amount"]) for each in refunds}
    ours = {
        (each["id"], each["reference"], each["amount"]) for each in ledger if each["state"] == "succeeded"
    }
    for row in theirs ^ ours:
        yield "ledger differs", f"{row} is only {'at Stripe' if row in theirs else 'in the ledger'}"
    for entry in ledger:
        if entry["state"] not in ("succeeded", "rejected", "refused"):
            yield "ledger differs", f"order {entry['order_id']} was left {entry['state']} {entry['note']}"


def _slack(slack, forgotten):
    for card, times in Counter(map(card_of, slack.messages())).items():
        if card and times > 1 + (card in forgotten):
            yield "duplicate post", f"{card} stands in Slack {times} times"
    for post in slack.messages():
        if card_of(post).startswith("task:") and post.buttons not in ([], ["accept_handover"]):
            yield "stale card", f"{post.text} still offers {post.buttons}"
    for violation in slack.violations:
        if "trigger_id" not in violation:  # a modal that came too late: Reject has acted by then
            yield "Slack limit", violation
