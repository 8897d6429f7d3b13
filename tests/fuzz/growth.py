"""Whether work grows faster than its input. It compares two sizes, so no machine is too slow for it."""

import time

FACTOR = 8
MOST_GROWTH = 24
"""Linear work grows 8 times, and quadratic 64."""
NOISE_SECONDS = 0.004


def pump(dice, pieces):
    """A text of any length: an opening, a few pieces over and over, and an ending that spoils the match."""
    head, tail = (dice.choice(["", dice.choice(pieces)]) for _ in range(2))
    unit = "".join(dice.choices(pieces, k=dice.choice((1, 1, 2, 2, 3, 4))))
    return head, unit, tail + dice.choice(("", "\x01"))


def is_linear(work, pumped, length):
    head, unit, tail = pumped
    short, long = (head + unit * max(size // len(unit), 1) + tail for size in (length // FACTOR, length))
    # Another process can only add to a measurement, so one good try settles it.
    return any(
        (cost := _cost(work, long)) < NOISE_SECONDS or cost < MOST_GROWTH * _cost(work, short)
        for _ in range(4)
    )


def _cost(work, text):
    began = time.thread_time()
    work(text)
    return time.thread_time() - began
