"""Immutable answers about how a round came to its present state."""

from dataclasses import dataclass

from corewin_py.redcode.instruction import Instruction


@dataclass(frozen=True)
class Origin:
    """A loaded instruction: its warrior, and its index in that warrior's code. Copies share their origin."""

    warrior: int
    index: int


@dataclass(frozen=True)
class SourceLine:
    """A line of a warrior's source. Lines count from 1."""

    warrior: int
    line: int
    text: str

    @property
    def code(self) -> str:
        """The text without its comment or extra blanks."""
        return " ".join(self.text.partition(";")[0].split())


@dataclass(frozen=True)
class Write:
    """A write to a cell, by the instruction at `address`, which descends from `source`.

    `step` is the debugger's `steps` just after it.
    """

    warrior: int
    step: int
    address: int
    source: SourceLine | None
    cycle: int


@dataclass(frozen=True)
class Mark:
    """A moment on the timeline: "contact", "death", "halt", "first_wound" or "decisive_wound".

    A wound has the warrior's `line` that was hit, and the enemy's `by_line` that hit it.
    """

    kind: str
    steps: int
    cycle: int
    warrior: int | None
    address: int | None = None
    line: SourceLine | None = None
    by_line: SourceLine | None = None


@dataclass(frozen=True)
class HistoryEntry:
    """One change to a cell: "loaded", "written", "incremented", "decremented" or "edited".

    An edit has no warrior, and neither it nor a load has a `writer` address.
    """

    step: int
    cycle: int
    warrior: int | None
    event: str
    writer: int | None
    source: SourceLine | None
    before: Instruction
    after: Instruction
