"""A row of the benchmark's table."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rows.fields import KINDS

DUELS = tuple(kind for kind in KINDS if kind != "melee")
LARGE = ("large",)


class Row(NamedTuple):
    """`samples(field)` yields seconds and an amount: of instructions, of repeats, or of a peer's seconds."""

    samples: Callable
    unit: str = "ms"
    kinds: tuple = tuple(KINDS)
    sizes: tuple = ("small", "large")
    warms_up: bool = True

    def figure(self, seconds, amount):
        rate = amount / seconds
        value = {"M instr/s": rate / 1e6, "x peer": rate, "ms": 1e3 / rate, "s": 1 / rate}[self.unit]
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def row(unit="ms", **more):
    return partial(Row, unit=unit, **more)


def seconds(work, *arguments, **keywords):
    started = time.process_time()
    work(*arguments, **keywords)
    return time.process_time() - started
