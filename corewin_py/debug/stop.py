"""Why the debugger stopped."""

from dataclasses import dataclass

# What can halt a run without a breakpoint.
HALTS = ("process_death", "warrior_death", "enemy_write", "pspace_store", "wound", "self_overwrite")


@dataclass(frozen=True)
class Halt:
    """One cause of a stop: a breakpoint's event, "test", one of `HALTS`, or "cursor"."""

    breakpoint: int | None
    event: str
    warrior: int
    address: int


@dataclass(frozen=True)
class Stop:
    """Where a run stopped, and why.

    `reason` is "breakpoint", "win", "draw", "early_draw", "dead", "start" or "paused".
    """

    reason: str
    address: int | None = None
    steps: int = 0
    halts: tuple[Halt, ...] = ()
