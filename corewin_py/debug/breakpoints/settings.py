"""What a breakpoint is set to do, and immutable reports on one."""

from dataclasses import dataclass

from corewin_py.base.refusal import Refusal
from corewin_py.debug.provenance import SourceLine
from corewin_py.mars.bytecode import compile_expression, measures_distance
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.rules import Rules

EVENTS = ("execute", "write", "incdec", "compare", "read")
MAX_FREQUENCY = 2**62
# Each address of a range takes a record of its own.
MAX_RANGE = 2**20


@dataclass(frozen=True)
class BreakpointSettings:
    """When a breakpoint is hit, and when it halts.

    A hit is any one of `events`, or a change to the cell that leaves `test` true. It counts only if
    `condition` holds and `warrior`, if given, caused it. Every `frequency`th hit halts.
    """

    events: frozenset[str] = frozenset({"execute"})
    frequency: int = 1
    movable: bool = False
    test: str | None = None
    condition: str | None = None
    warrior: int | None = None
    enabled: bool = True

    def __post_init__(self) -> None:
        events = {self.events} if isinstance(self.events, str) else self.events
        object.__setattr__(self, "events", frozenset(events))
        for field in ("movable", "enabled"):
            object.__setattr__(self, field, bool(getattr(self, field)))
        for field in ("test", "condition"):
            object.__setattr__(self, field, (getattr(self, field) or "").strip() or None)

    @property
    def plain(self) -> bool:
        """Whether this is what a click sets: a halt before every execution."""
        return self == BreakpointSettings(movable=self.movable, enabled=self.enabled)

    @property
    def tracking(self) -> bool:
        return self.movable and self.frequency == 0

    @property
    def measures_distance(self) -> bool:
        return any(text and measures_distance(text) for text in (self.test, self.condition))

    def check(self, rules: Rules) -> dict[str, str]:
        """An error message for each field that is not valid."""
        errors = {}
        if unknown := self.events - set(EVENTS):
            errors["events"] = f"{min(map(repr, unknown))} is not one of {', '.join(EVENTS)}"
        elif not self.events and self.test is None:
            errors["events"] = "a breakpoint needs an event or a test"
        if not isinstance(self.frequency, int) or not 0 <= self.frequency <= MAX_FREQUENCY:
            errors["frequency"] = "the frequency is a whole number from 0, which never halts, to 2^62"
        if self.warrior is not None and self.warrior < 0:
            errors["warrior"] = "there is no such warrior"
        for field, text in (("test", self.test), ("condition", self.condition)):
            try:
                if text is not None:
                    compile_expression(text, rules.constants(), rules.shape, condition=field == "condition")
            except Refusal as error:
                errors[field] = str(error)
        return errors


@dataclass(frozen=True)
class BreakpointState:
    """A breakpoint at one moment. It was set on `count` cells from `address`, and is now on `places` cells.

    `source` is the line that it follows through edits. `instruction` is the one that a movable breakpoint was
    set on, or what a fixed one's first cell holds now; `instruction_source` is the line it descends from.
    """

    id: int
    settings: BreakpointSettings
    address: int
    count: int
    source: SourceLine | None
    hits: int
    copies: int
    places: int
    from_directive: bool
    instruction: Instruction | None
    instruction_source: SourceLine | None


@dataclass(frozen=True)
class Place:
    """A cell that a breakpoint is on.

    For a copy, the other fields say when it was made, from which cell, by which warrior, and the address of
    the instruction that made it.
    """

    address: int
    hits: int
    step: int | None = None
    copied_from: int | None = None
    warrior: int | None = None
    writer: int | None = None
    cycle: int | None = None


@dataclass(frozen=True)
class OverwrittenCopy:
    """A copy at `address` that was made in `made_cycle`, or None if the breakpoint was set there.

    In `step`, `warrior`'s MOV at `writer`, which descends from `source`, put `instruction` in its place.
    `by_copy` is true if that was another copy, with other fields, so that the breakpoint stayed there.
    """

    address: int
    hits: int
    made_cycle: int | None
    step: int
    cycle: int
    warrior: int
    writer: int
    source: SourceLine | None
    instruction: Instruction
    by_copy: bool


@dataclass(frozen=True)
class SavedBreakpoint:
    """A breakpoint as plain data, apart from any round.

    It is on runs of `addresses`, each (first, count), and on `lines`, each (warrior, line, n) for the nth
    instruction that the line makes. One set in the editor's `gutter` is on every instruction of its line.
    """

    settings: BreakpointSettings
    addresses: tuple[tuple[int, int], ...] = ()
    lines: tuple[tuple[int, int, int], ...] = ()
    gutter: bool = False
