"""Immutable answers to "How did this process get here?"."""

from dataclasses import dataclass

from corewin_py.debug.provenance import SourceLine
from corewin_py.redcode.instruction import Instruction


@dataclass(frozen=True)
class Hop:
    """A "jump", a "split", or a "fall" from one piece of code into whatever lay after it.

    The process or its ancestors have made it `times` times, first in `first_step`. The other fields are of
    the latest: `instruction` at `address` ran in `step`, and the process then came to `target`. A cell that
    `is_copy` holds a copy of its source line.
    """

    kind: str
    step: int
    cycle: int
    address: int
    instruction: Instruction
    source: SourceLine | None
    is_copy: bool
    target: int
    target_source: SourceLine | None
    target_is_copy: bool
    times: int
    first_step: int
    first_cycle: int


@dataclass(frozen=True)
class Trail:
    """The way by which a process came to `address`, where it waits or, if it `is_dead`, died.

    Each distinct hop is listed once, in the order in which they were last made, so a loop takes one entry.
    `start` is "loaded", "placed" by the user, or "forgotten" if the way is too long to follow further back.
    """

    warrior: int
    address: int
    source: SourceLine | None
    is_copy: bool
    is_dead: bool
    turns: int
    hops: tuple[Hop, ...]
    start: str
    start_step: int
    start_cycle: int
    start_address: int
    start_source: SourceLine | None
