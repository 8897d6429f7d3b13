import argparse
import asyncio
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.fakes.postgres import running_postgres
from tests.system.faults.run import Plan, run


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.system.faults",
        description="Kill the bot under traffic, then audit the services.",
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--conversations", type=int, default=200)
    parser.add_argument("--restores", type=int, default=1, help="how often to go back to a backup")
    parser.add_argument("--postgres", action="store_true", help="start a PostgreSQL server, and run on it")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument(
        "--no-idempotency",
        action="store_true",
        help="Stripe ignores keys and hides earlier refunds, so the run must fail",
    )
    asked = parser.parse_args()
    if min(asked.kills, asked.conversations, asked.workers) < 1:
        parser.error("--kills, --conversations and --workers must be at least 1")
    if not 0 <= asked.restores <= asked.kills // 5:
        parser.error("each of --restores needs five kills")
    if asked.workers > 1 and not asked.postgres:
        parser.error("several workers need --postgres")
    plan = Plan(
        asked.seed, asked.kills, asked.conversations, asked.workers, not asked.no_idempotency, asked.restores
    )
    folder = Path(tempfile.mkdtemp(prefix="madoguchi-faults-"))
    print(f"Logs and data are in {folder}, and stay there if the run fails.", file=sys.stderr)
    with ExitStack() as stack:
        server = stack.enter_context(running_postgres()) if asked.postgres else None
        report = asyncio.run(run(plan, folder, server and stack.enter_context(server.database()), server))
    print(report)
    if report.violations:
        sys.exit(1)
    shutil.rmtree(folder)


main()
