"""The time and memory of the plain `madoguchi` command."""

import time
from statistics import median

from tests.benchmarks.load import converse
from tests.benchmarks.results import judged, mb
from tests.benchmarks.rig import FIRST_START_SECONDS, open_rig
from tests.benchmarks.script import FAQ, WHERE, where_is
from tests.benchmarks.shop import faq_rows, order_rows, write_csv

FAQ_ENTRIES = 2_000
TURNS = 100
READERS = {"a hosted model": True, "the local reader": False}


async def order_import():
    _, few_memory = await _import(10_000)
    seconds, memory = await _import(100_000)
    return [
        judged(
            "Import of 100,000 order rows, from CSV",
            "under 30 s, memory flat (1.2 times that for 10,000)",
            f"{seconds:.1f} s; {mb(memory)} against {mb(few_memory)}",
            seconds < 30 and memory <= 1.2 * few_memory,
        )
    ]


async def _import(rows):
    async with open_rig() as rig:
        write_csv(rig.folder / "orders.csv", order_rows(rows))
        before = rig.count("orders")
        taken = await rig.command("import", "orders", "orders.csv")
        assert rig.count("orders") - before == rows // 2
    return taken


async def memory():
    results = []
    for reader, hosted, embeddings, most in (
        ("a hosted model", True, True, 500e6),
        ("a hosted model, no local embedding model,", True, False, 500e6),
        ("the local reader", False, True, 2000e6),
    ):
        async with open_rig(hosted=hosted, embeddings=embeddings, on_their_way=TURNS) as rig:
            write_csv(rig.folder / "faq.csv", faq_rows(FAQ_ENTRIES))
            await rig.command("import", "faq", "faq.csv")
            async with rig.running(simulated=False) as bot:
                await rig.take(FAQ, patience=FIRST_START_SECONDS)
                await converse(rig, range(TURNS), lambda each: where_is(each) if each % 4 else FAQ)
                assert not embeddings or bot.has_children, "The embedding model did not load."
        measure = f"Peak memory with {reader} and {FAQ_ENTRIES:,} FAQ entries"
        results.append(judged(measure, mb(most), mb(bot.peak_memory), bot.peak_memory <= most))
    return results


async def start():
    results = []
    for reader, hosted in READERS.items():
        async with open_rig(hosted=hosted) as rig:
            for thread in ("cold", "warm"):
                async with rig.running(simulated=False) as bot:
                    ready = time.monotonic() - bot.started
                    await rig.take(WHERE, thread=thread, patience=FIRST_START_SECONDS)
                    answered = time.monotonic() - bot.started
        result = f"{ready:.1f} s; first reply at {answered:.1f} s"
        results.append(judged(f"Warm start to ready, with {reader}", "10 s", result, ready <= 10))
    async with open_rig() as rig:
        seconds = median([(await rig.command("--help"))[0] for _ in range(5)])
    return [*results, judged("`--help`", "1 s", f"{seconds:.2f} s", seconds <= 1)]
