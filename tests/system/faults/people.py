"""Customers and staff. They know only what they are shown."""

import asyncio
import re
import time
from contextlib import suppress
from functools import cache
from itertools import count, islice

from bot.sandbox.slack import APPROVER, COLLEAGUE, DEPUTY, STAFF, Unacknowledged
from bot.sandbox.slack.surfaces import nodes
from tests.system.faults.visits import Heard, Wish, sum_said
from tests.system.shop import card_of

GLANCE_SECONDS = 0.1
PATIENCE_SECONDS = 300
AGAIN_SECONDS = 20
"""A click fails while the database is down, so staff repeat one that has had no effect for this long."""


def replies(world, visit):
    """What its customer was sent, in order."""
    if visit.by_ticket:
        return world.zendesk.replies(visit.place)
    return [_words(post) for post in visit.place.replies if card_of(post).startswith("message:")]


@cache
def _words(post):
    return post.shown


class Customer:
    def __init__(self, world, visit):
        self._world, self._visit, self._read = world, visit, 0

    async def talk(self):
        visit = self._visit
        try:
            visit.ending = await self._ask()
            if visit.wish is Wish.RENAMED:
                await self._world.office.correct(visit.corrected)
            if visit.wish in (Wish.TWICE, Wish.RENAMED) and visit.ending is Heard.REFUNDED:
                visit.ending = await self._ask()
        except TimeoutError:
            visit.gave_up = True
            self._world.violated("lost message", f"{visit} was left at {replies(self._world, visit)}")

    async def _ask(self):
        world, visit = self._world, self._visit
        await self._write(visit.request)
        while True:
            text = await self._next_reply()
            heard = Heard.of(text)
            if heard is Heard.OFFER:
                visit.agreed = visit.wish is not Wish.NO
                if visit.wish is Wish.REASSIGNED:
                    await world.office.correct(visit.corrected)
                await self._write(visit.answer)
                if visit.wish is Wish.MOVED:
                    world.spawn(world.office.correct(visit.corrected))
            elif heard is not Heard.WAIT:
                break
            elif visit.wish is Wish.WITHDRAWN:
                await self._write(visit.withdrawal)
        if heard is Heard.REFUNDED:
            if world.stripe.refunded(visit.purchase.payment_id) < sum_said(text):
                world.violated("false done", f"{visit} was told of a refund that Stripe has not made")
            if visit.wish is Wish.CANCEL and "done" not in visit.clicked:
                world.violated("false done", f"{visit} was told of a cancellation that nobody made")
        return heard

    async def _next_reply(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while len(sent := replies(self._world, self._visit)) <= self._read:  # noqa: ASYNC110
                await asyncio.sleep(GLANCE_SECONDS)
        self._read += 1
        return sent[self._read - 1]

    async def _write(self, text):
        world, visit = self._world, self._visit
        world.tally["customer messages"] += 1
        if visit.by_ticket:
            visit.place = world.zendesk.customer_writes(text, ticket=visit.place, email=visit.purchase.email)
            return
        sender = None if visit.place else visit.purchase.email
        post = await world.slack.relay(text, sender=sender, thread=visit.place, deliver=False)
        visit.place = visit.place or post
        world.spawn(self._deliver(post, world.dice.uniform(0, 0.2)))
        if world.dice.random() < 0.15:
            world.tally["events repeated late"] += 1
            world.spawn(self._deliver(post, world.dice.uniform(0, 5)))

    async def _deliver(self, post, wait):
        await asyncio.sleep(wait)
        with suppress(Unacknowledged):  # Slack gives up, and the bot has to catch up
            for event in post.events:
                await self._world.slack.delivery.event(event)


class Team:
    def __init__(self, world, visits):
        self._world = world
        self._visits = {visit.purchase.order_id: visit for visit in visits}
        self._retry_after = {}

    async def work(self):
        slack, seen = self._world.slack, 0
        for glance in count():
            for post in list(islice(slack.workspace.posts.values(), seen, None)):
                seen += 1
                if card_of(post).startswith("task:"):
                    self._take_up(post)
            if glance % 100 == 0:
                self._world.spawn(self.look_at_home())
            await asyncio.sleep(GLANCE_SECONDS)

    def forget_retries(self):
        self._retry_after.clear()

    def look_again(self):
        """A restore opens settled tasks again."""
        for post in self._world.slack.messages():
            if card_of(post).startswith("task:"):
                self._take_up(post)

    async def resume(self):
        slack = self._world.slack
        before = slack.home(APPROVER) and slack.home(APPROVER).data
        while (home := slack.home(APPROVER)) is None or home.data is before:
            with suppress(Unacknowledged):
                await slack.open_home(APPROVER)
            await asyncio.sleep(1)
        await self._insist("resume", home, APPROVER)

    async def look_at_home(self):
        """A job whose card could not be posted shows only there."""
        with suppress(Unacknowledged):
            await self._world.slack.open_home(STAFF)
        if home := self._world.slack.home(STAFF):
            self._retry_all(home)

    def _take_up(self, card):
        if "approve" in card.buttons:
            self._world.spawn(self._decide(card, self._visit_on(card)))
        elif "claim" in card.buttons or "done" in card.buttons:
            self._world.spawn(self._cancel_by_hand(card, self._visit_on(card)))
        else:
            self._retry_all(card)

    def _visit_on(self, card):
        return next(self._visits[each] for each in re.findall(r"\d{6}", card.shown) if each in self._visits)

    def _retry_all(self, surface):
        now = time.monotonic()
        for button in nodes(surface.blocks):
            if button.get("action_id") == "retry" and self._retry_after.get(button["value"], 0) < now:
                self._retry_after[button["value"]] = now + AGAIN_SECONDS
                self._world.tally["set-aside jobs retried"] += 1
                self._world.spawn(self._click("retry", surface, STAFF, button["value"]))

    async def _decide(self, card, visit):
        world = self._world
        if visit.wish is Wish.WITHDRAWN:
            await self._overlook_withdrawal(card, visit)
            return
        if visit.wish is Wish.REPRICED:
            await world.office.correct(visit.corrected)
        if "approve" not in visit.verdicts:
            await self._click("approve", card, COLLEAGUE)  # who is no approver
        if world.stripe.refunded(visit.purchase.payment_id):
            world.violated("unapproved payout", f"{visit} was paid while its card waited")
        visit.clicked.update(visit.verdicts)
        world.tally["approvals raced by two clicks"] += 1
        await asyncio.gather(*map(self._insist, visit.verdicts, (card, card), (APPROVER, DEPUTY)))

    async def _overlook_withdrawal(self, card, visit):
        while visit.ending is None:
            if visit.gave_up:
                return
            await asyncio.sleep(GLANCE_SECONDS)
        await self._click("approve", card, APPROVER)
        visit.clicked.add("reject")
        await self._insist("reject", card, DEPUTY)

    async def _cancel_by_hand(self, card, visit):
        await self._insist("claim", card, STAFF)
        if visit.wish is Wish.SHIPPED:
            await self._world.office.correct(visit.corrected)
        visit.clicked.add("done")
        if "done" in card.buttons:
            await self._insist("done", card, STAFF)

    async def _insist(self, action, card, user):
        """Click until the card no longer offers it."""
        with suppress(TimeoutError):  # its customer reports that
            async with asyncio.timeout(PATIENCE_SECONDS):
                while action in card.buttons:
                    version = card.data
                    await self._click(action, card, user)
                    with suppress(TimeoutError):
                        async with asyncio.timeout(AGAIN_SECONDS):
                            while card.data is version:  # noqa: ASYNC110
                                await asyncio.sleep(GLANCE_SECONDS)

    async def _click(self, action, surface, user, value=None):
        world = self._world
        while True:
            world.tally["clicks"] += 1
            was_up = world.is_up
            try:
                return await world.slack.click(action, surface, user=user, value=value)
            except Unacknowledged as missed:
                too_slow = was_up and isinstance(missed.__cause__, TimeoutError)
                world.tally[
                    f"clicks unacknowledged: {'too slow' if too_slow else 'bot down or cut off'}"
                ] += 1
                await asyncio.sleep(0.5)
