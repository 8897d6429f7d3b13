"""The long fuzzing run. See docs/reliability.md."""

import argparse
import logging
import random
import sys

import structlog

from tests.fuzz.growth import is_linear, pump
from tests.fuzz.targets import pattern_targets, reader_targets


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.fuzz", description="Look for texts that are slow to read."
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tries", type=int, default=1000, help="for each pattern and reader")
    asked = parser.parse_args()
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL))
    dice, targets, found = random.Random(asked.seed), [*pattern_targets(), *reader_targets()], 0
    for target in targets:
        texts = (pump(dice, target.pieces) for _ in range(asked.tries))
        if slow := next((each for each in texts if not is_linear(target.work, each, target.length)), None):
            found += 1
            print(f"{target.name} is slow on {slow}", flush=True)
    print(f"targets: {len(targets)}, texts each: {asked.tries}, slow: {found}")
    sys.exit(bool(found))


main()
