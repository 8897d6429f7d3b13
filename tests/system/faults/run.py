"""Sets up the shop and its services, lets the rush happen, and reports."""

import asyncio
import json
import random
import time
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass

import aiohttp

from bot.sandbox.slack import SlackStandIn
from tests.fakes.stripe import FakeStripe
from tests.system.faults.audit import audit
from tests.system.faults.office import Office
from tests.system.faults.people import Team
from tests.system.faults.rush import Rush
from tests.system.faults.visits import plan_visits, split_pair
from tests.system.faults.world import ForgetfulStripe, World
from tests.system.processes import Installation
from tests.system.shop import broken, sell, slack_variables

IMPATIENT_JOBS = {"JOBS_ATTEMPTS": "2", "JOBS_FIRST_RETRY_SECONDS": "0.2"}


@dataclass(frozen=True)
class Plan:
    seed: int
    kills: int
    conversations: int
    workers: int = 1
    idempotency: bool = True
    restores: int = 0

    @property
    def backup_turns(self):
        return [self.kills * (2 * each + 1) // (2 * self.restores) for each in range(self.restores)]


@dataclass
class Report:
    figures: dict
    violations: list[str]

    def __str__(self):
        lines = [f"{name}: {figure}" for name, figure in self.figures.items()]
        return "\n".join([*lines, f"violations: {len(self.violations)}", *self.violations])


async def run(plan, folder, database_url=None, server=None):
    """`server` is the PostgreSQL to restart now and then."""
    began = time.monotonic()
    visits = plan_visits(random.Random(plan.seed), plan.conversations)
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        slack = await enter(SlackStandIn(retry_waits=(0, 1, 5, 30)))
        stripe = await enter(FakeStripe() if plan.idempotency else ForgetfulStripe())
        http = await enter(aiohttp.ClientSession())
        world = World(plan.seed, slack, stripe, http, await enter(asyncio.TaskGroup()))
        zendesk = await enter(world.zendesk)
        variables = slack_variables(slack) | stripe.environment | zendesk.environment | IMPATIENT_JOBS
        shop = await enter(Installation(folder, variables | {"DATABASE_URL": database_url}))

        pairs = [split_pair(number) for number in range(plan.restores)]
        everyone = [*visits, *(visit for pair in pairs for visit in pair)]
        purchases = [visit.purchase for visit in everyone]
        world.office = Office(world, shop, purchases)
        orders = sell(purchases, stripe, folder)
        await shop.command("import", "orders", str(orders))
        await _train_reader(shop)
        world.workers += [await shop.start() for _ in range(plan.workers)]
        world.break_services(calls=30 * plan.conversations)
        team = Team(world, everyone)
        rush = Rush(plan, world, shop, team, server)
        visits = await rush.run(visits, pairs)
        for rule, detail in audit(world, visits, await shop.ledger()):
            world.violated(rule, detail)
        if world.violations and database_url:  # its server's data goes with the run
            await world.office.back_up()
        for errand in world.errands:
            errand.cancel()

    figures = {
        "database": "PostgreSQL" if database_url else "SQLite",
        "workers": plan.workers,
        "seed": plan.seed,
        "conversations": len(visits),
        "conversations by ticket": sum(visit.by_ticket for visit in visits),
        "wishes": _listed(Counter(visit.wish for visit in visits)),
        **dict(sorted(world.tally.items())),
        **{f"faults at {name}": _listed(faults) for name, faults in world.faults_met().items()},
        "payouts": len(stripe.refunds),
        "yen paid": stripe.refunded(),
        "seconds": round(time.monotonic() - began),
    }
    return Report(figures, world.violations)


async def _train_reader(shop):
    """Otherwise, on a new machine, the first kills would all land in its training."""
    (shop.folder / "message.jsonl").write_text(json.dumps({"text": broken("1")}))
    await shop.command("understand", "message.jsonl")


def _listed(counts):
    return ", ".join(f"{name} × {times}" for name, times in sorted(counts.items()))
