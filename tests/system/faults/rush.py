"""Lets customers in a few at a time, and kills a worker after each few."""

import asyncio
import signal
import sys
from contextlib import suppress
from itertools import islice
from math import ceil

from tests.system.faults.people import PATIENCE_SECONDS, Customer
from tests.system.faults.visits import Visit, Wish
from tests.system.shop import card_of

AT_ONCE_PER_WORKER = 50
KILLS_IN_A_VISIT = 6
KILLS_BEFORE_RESTORE = 3


class Rush:
    def __init__(self, plan, world, shop, team, server):
        self._plan, self._world, self._shop, self._team, self._server = plan, world, shop, team, server
        # Kills wait for seats. With too many, a slow machine would do little but restart.
        seats = min(
            AT_ONCE_PER_WORKER * plan.workers, KILLS_IN_A_VISIT * ceil(plan.conversations / plan.kills)
        )
        self._seats, self._talks = asyncio.Semaphore(seats), {}
        self._at_work = world.spawn(team.work())

    async def run(self, visits, pairs):
        """Returns the visits that took place: all, unless SIGTERM asked for an early verdict."""
        plan, enough = self._plan, asyncio.Event()
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, enough.set)
        backups = dict(zip(plan.backup_turns, pairs, strict=True))
        turns = (
            (turn, visits[len(visits) * (turn - 1) // plan.kills : len(visits) * turn // plan.kills])
            for turn in range(1, plan.kills + 1)
        )
        for turn, newcomers in turns:
            await self._turn(turn, newcomers)
            if turn in backups:
                await self._lose_a_while(islice(turns, KILLS_BEFORE_RESTORE), *backups[turn])
            if enough.is_set():
                break
        await self._close()
        self._at_work.cancel()
        return list(self._talks)

    async def _turn(self, turn, newcomers):
        world = self._world
        await self._let_in(*newcomers)
        if turn % 5 == 2:
            world.tally["socket drops"] += 1
            await world.slack.drop_socket()
        if turn % 10 == 3:
            world.begin_outage()
        if turn % 10 == 1 and self._server:
            await asyncio.sleep(world.dice.uniform(0.05, 0.6))
            await asyncio.to_thread(self._server.stop)
            await asyncio.to_thread(self._server.start)
            world.tally["PostgreSQL crashes"] += 1
        await _kill_one(world, self._shop, aimed=turn % 3 == 0)
        if turn % 10 == 0:
            over = sum(talk.done() for talk in self._talks.values())
            print(f"{turn} kills, {over} conversations over, violations: {world.violations}", file=sys.stderr)

    async def _let_in(self, *visits):
        for visit in visits:
            await self._seats.acquire()
            self._talks[visit] = self._world.spawn(Customer(self._world, visit).talk())
            self._talks[visit].add_done_callback(lambda _: self._seats.release())

    async def _lose_a_while(self, turns, first_half, second_half):
        """Back up under traffic, go on, and restore. Then those who were paid meanwhile try their luck."""
        world, slack = self._world, self._world.slack
        # A withdrawn request's customer has gone, while its card still waits.
        over = {
            visit for visit, talk in self._talks.items() if talk.done() and visit.wish is not Wish.WITHDRAWN
        }
        posts, refunds = len(slack.messages()), len(world.stripe.refunds)
        file = await world.office.back_up()
        await self._let_in(first_half)
        for turn in turns:
            await self._turn(*turn)
        await self._close()

        lost = [visit for visit in self._talks if visit not in over]
        for visit in lost:
            visit.spans_restore = True
        world.forgotten.update(map(card_of, slack.messages()[posts:]))
        await world.office.restore(file)
        self._team.forget_retries()
        world.workers[:] = [await self._shop.start() for _ in world.workers]
        await self._settle(errands=False)  # a chore cannot be claimed until Resume
        await self._team.resume()
        await self._settle()
        self._team.look_again()
        paid = {refund["payment_intent"] for refund in world.stripe.refunds[refunds:]}
        lucky = (
            each
            for each in lost
            if each.wish in (Wish.SMALL, Wish.LARGE) and each.purchase.payment_id in paid
        )
        await self._let_in(
            second_half, *(Visit(Wish.AGAIN, each.purchase, each.japanese, False, ()) for each in lucky)
        )

    async def _close(self):
        await asyncio.gather(*self._talks.values())
        await self._settle()
        for worker in self._world.workers:
            if status := await worker.stop():
                self._world.violated("crash", f"a worker left with status {status}: {worker.log[-500:]}")

    async def _settle(self, *, errands=True):
        """Until late repeats have arrived and the queue is empty: a duplicate may be the last thing sent."""
        world, worker = self._world, self._world.workers[0]
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while (errands and world.errands != {self._at_work}) or not await _has_nothing_to_do(worker):  # noqa: ASYNC110
                    await asyncio.sleep(0.3)
        except TimeoutError:
            world.violated("stuck queue", f"jobs were left {PATIENCE_SECONDS} s after the last customer")


async def _kill_one(world, shop, *, aimed):
    """An aimed kill comes just as Stripe has made a refund, before the bot can have written that down."""
    stripe, workers = world.stripe, world.workers
    await asyncio.sleep(world.dice.uniform(0.05, 0.6))
    victim = world.dice.choice(workers)
    if aimed:
        made = len(stripe.refunds)
        with suppress(TimeoutError):
            await stripe.until(lambda: len(stripe.refunds) > made, timeout=2)
            victim = max(workers, key=lambda each: each.payouts_in_flight)
    if (status := await victim.kill()) != -signal.SIGKILL:
        world.violated("crash", f"a worker left by itself with status {status}: {victim.log[-500:]}")
    world.tally["kills"] += 1
    world.tally["kills with jobs in flight"] += victim.jobs_in_flight > 0
    world.tally["kills with a payout in flight"] += victim.payouts_in_flight > 0
    stripe.expire_keys()
    workers[workers.index(victim)] = await shop.start()


async def _has_nothing_to_do(worker):
    no_failures = 'madoguchi_open_tasks{kind="failed_job"} 0.0'
    return await worker.is_idle() and no_failures in (await worker.get("/metrics"))[1]
