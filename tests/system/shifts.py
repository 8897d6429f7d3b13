"""A seeded state machine over messages, clicks, scans, outages and the clock. See docs/reliability.md.

Its checks see what people see: the mail that customers get, and the Home tab.
"""

import argparse
import asyncio
import logging
import random
import re
from collections import Counter
from datetime import timedelta

import structlog

from bot.sandbox.slack import APPROVER, STAFF
from bot.sandbox.slack.surfaces import nodes
from domain.tasks import TaskKind
from storage.tables import Conversation, Task
from tests.shop import DELIVERED, ON_ITS_WAY, open_shop
from tools.services.errors import Unavailable
from tools.services.gateway import RefundState

CUSTOMERS = (1, 2, 3)
WORDS = (
    "Where is order {n}02?",
    "Order {n}02 has not arrived.",
    "Please redeliver order {n}02 tomorrow.",
    "The kettle in order {n}01 arrived broken. Refund please.",
    "I changed my mind about order {n}01 and want to return it.",
    "Has order {n}01 been refunded?",
    "Do you sell gift cards?",
    "I want to talk to a human",
    "no",
    *["yes"] * 3,
    "Thanks!",
)
SCANS = ("輸送中", "遅延", "ご不在", "住所不明", "紛失", "配達完了")
# What a mail says of a parcel, and the scans under which that is so.
CLAIMS = {
    r"Order (\d+) is on its way": {"輸送中", "遅延", "ご不在", "住所不明"},
    r"order (\d+) is running late": {"輸送中", "遅延"},
    r"holding the parcel for order (\d+)": {"ご不在"},
    r"find the address for order (\d+)": {"住所不明"},
    r"parcel for order (\d+) was lost": {"紛失"},
}
PROMISES_A_PERSON = re.compile("passed this to our team|already has this matter")
BY_STAFF = "A person's own words."
# Resolve and Pause end or stall much else, so they are pressed less often.
WEIGHTS = {"send": 4, "resolve": 0.3, "pause": 0.15, "resume": 2}


class Shift:
    def __init__(self, shop, seed):
        self.shop, self.dice, self.tally, self.story, self.violations = (
            shop,
            random.Random(seed),
            Counter(),
            [],
            [],
        )
        self.scans = dict.fromkeys(CUSTOMERS, "輸送中")
        self.waiting, self.promised = set(), set()
        self.mail_is_down = False
        self._send, shop.world.mailer.send = shop.world.mailer.send, self.send

    async def open(self):
        for n in CUSTOMERS:
            await self.shop.orders(
                {"order_id": f"{n}01", "email": email(n), "price": 62_000 if n == 1 else 4800, **DELIVERED},
                {
                    "order_id": f"{n}02",
                    "email": email(n),
                    "tracking_number": f"41234567002{n}",
                    "stock": 0,
                    **ON_ITS_WAY,
                },
            )
        await self.shop.carrier("輸送中", *(f"{n}02" for n in CUSTOMERS))
        for user in STAFF, APPROVER:
            await self.shop.home(user)

    async def step(self):
        moves = {
            self.write: 6,
            self.click: 9,
            self.scan: 2,
            self.wait: 2,
            self.outage: 0.7,
            self.fail_refunds: 0.3,
        }
        [move] = self.dice.choices(list(moves), list(moves.values()))
        await move()
        await self.shop.bot.idle()
        await self.check_home()

    async def write(self):
        n, text = self.dice.choice(CUSTOMERS), self.dice.choice(WORDS)
        self.note("messages", n, text)
        self.waiting |= set() if text == "Thanks!" else {n}
        await self.shop.customer(text.format(n=n), thread=n, sender=email(n))

    async def click(self):
        slack, user = self.shop.slack, self.dice.choice((STAFF, APPROVER))
        cards = [post for post in slack.messages() if "take_over" in post.buttons]
        offered = [
            (each, node)
            for each in (slack.home(user), *cards[:1])
            for node in nodes(each.blocks)
            if node.get("type") == "button"
        ]
        offered = [each for each in offered if each[1]["action_id"] not in ("page", "approve_less")]
        if not offered:
            return
        [(surface, button)] = self.dice.choices(
            offered, [WEIGHTS.get(each["action_id"], 1) for _, each in offered]
        )
        action, value = button["action_id"], button["value"]
        self.note("clicks", action, value)
        if action == "resolve":
            [closed] = await self.shop.rows(Conversation, Conversation.id == value)
            self.waiting.discard(number(closed.email))
            self.promised.discard(number(closed.email))
        await slack.click(action, surface, user=user, value=value)
        if (modal := slack.modal(user)) and action in ("reply", "edit"):
            choice = {"offer": self.dice.choice(("stands", "withdrawn"))} if len(modal.inputs) > 1 else {}
            await slack.submit({"reply": BY_STAFF} | choice, user=user)
        slack.close_modal(user)

    async def scan(self):
        n = self.dice.choice(CUSTOMERS)
        if self.scans[n] != "配達完了":
            self.scans[n] = self.dice.choice(SCANS)
            self.note("scans", n, self.scans[n])
            await self.shop.carrier(self.scans[n], f"{n}02")

    async def wait(self):
        hours = self.dice.choice((0.5, 2, 6, 13, 30, 80))
        self.note("waits", hours)
        await self.shop.wait(timedelta(hours=hours))
        await self.shop.home(STAFF), await self.shop.home(APPROVER)

    async def outage(self):
        self.mail_is_down = not self.mail_is_down and self.dice.random() < 0.5
        self.note("outages", self.mail_is_down)

    async def fail_refunds(self):
        self.note("failed refunds")
        await self.shop.fail_refunds()

    async def send(self, mail):
        if self.mail_is_down:
            raise Unavailable("mail", "503")
        n = number(mail.to)
        self.note("mails", n, mail.text)
        self.violations += [f"false when sent: {claim}" async for claim in self.false_claims(n, mail.text)]
        if BY_STAFF in mail.text:
            self.promised.discard(n)
        elif PROMISES_A_PERSON.search(mail.text) and n in self.waiting:
            self.promised.add(n)
        self.waiting.discard(n)
        await self._send(mail)

    async def false_claims(self, n, text):
        for pattern, scans in CLAIMS.items():
            if (said := re.search(pattern, text)) and self.scans[n] not in scans:
                yield said[0]
        made = {
            each.operation_id
            for each in self.shop.world.gateway.refunds
            if each.state is RefundState.SUCCEEDED
        }
        ledger = await self.shop.ledger()
        for order_id in re.findall(r"We have refunded \S+ for order (\d+)", text):
            if not any(row.order_id == order_id and (row.id in made or row.via == "staff") for row in ledger):
                yield f"refunded {order_id}"
        for order_id in re.findall(r"for order (\d+) needs a review", text):
            if not any(row.order_id == order_id and row.state == "awaiting_approval" for row in ledger):
                yield f"reviewing {order_id}"
        if "Shall we go ahead?" in text:
            offers = await self.shop.open_tasks(TaskKind.CONFIRMATION)
            if not any(task.brief.order.email == email(n) for task in offers):
                yield "an offer that a yes cannot accept"

    async def check_home(self):
        """As it has refreshed itself. Only a list that is too long for the first page is opened."""
        homes = [self.shop.slack.home(user) for user in (STAFF, APPROVER)]
        shown = "".join(home.shown for home in homes)
        for n in self.waiting | self.promised:
            if email(n) not in shown and "page" not in homes[1].buttons:
                self.violations.append(f"dropped: customer {n}")
        live = {task.id for task in await self.shop.open_tasks()}
        for surface in (*homes, *self.shop.slack.messages()):
            values = (node["value"] for node in nodes(surface.blocks) if node.get("type") == "button")
            self.violations += [
                f"stale button: {each}" for each in values if each.startswith("task_") and each not in live
            ]

    async def check_chasing(self):
        self.mail_is_down = False
        for _ in range(4):
            await self.shop.wait(timedelta(days=2))
        chased = {
            task.conversation_id for task in await self.shop.rows(Task, Task.state == "open", Task.chases > 0)
        }
        theirs = {number(each.email) for each in await self.shop.rows(Conversation) if each.id in chased}
        self.violations += [f"not chased: customer {n}" for n in (self.waiting | self.promised) - theirs]

    def note(self, kind, *what):
        self.tally[kind] += 1
        self.story.append((kind, *what))


def email(n):
    return f"customer{n}@example.com"


def number(address):
    return int(re.search(r"\d", address)[0])


async def run(seed, steps, database_url=None):
    """Odd seeds are in draft mode."""
    async with open_shop(database_url, {"desk": {"language": "en", "draft": bool(seed % 2)}}) as shop:
        shift = Shift(shop, seed)
        await shift.open()
        for _ in range(steps):
            await shift.step()
            if shift.violations:
                return shift
        await shift.check_chasing()
    return shift


async def main():
    parser = argparse.ArgumentParser(prog="python -m tests.system.shifts")
    parser.add_argument("--seed", type=int, default=0, help="of the first shift")
    parser.add_argument("--shifts", type=int, default=100)
    parser.add_argument("--steps", type=int, default=60)
    asked = parser.parse_args()
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL))
    tally = Counter(violations=0)
    for seed in range(asked.seed, asked.seed + asked.shifts):
        shift = await run(seed, asked.steps)
        tally.update(shift.tally + Counter(violations=len(shift.violations)))
        if shift.violations:
            print(f"Seed {seed}: {shift.violations}", *shift.story, sep="\n  ", flush=True)
    print(dict(tally))
    return bool(tally["violations"])


if __name__ == "__main__":
    raise SystemExit(asyncio.run(main()))
