"""Immutable answers about how a round came to its present state."""

from dataclasses import dataclass

from corewin_py.redcode.instruction import Instruction


@dataclass(frozen=True)
class Origin:
    """The loaded instruction that a cell descends from."""

    warrior: int
    index: int


@dataclass(frozen=True)
class SourceLine:
    warrior: int
    line: int
    text: str


@dataclass(frozen=True)
class Write:
    """`step` is the value of `steps` just after the instruction at `address`, from `source`, ran."""

    warrior: int
    step: int
    address: int
    source: SourceLine | None


@dataclass(frozen=True)
class Mark:
    """A moment on the timeline: "contact", "death" or "halt"."""

    kind: str
    steps: int
    cycle: int
    warrior: int | None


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


@dataclass(frozen=True)
class PostMortem:
    """How a warrior's last process died. `deaths` counts all its processes' deaths by cause."""

    warrior: int
    step: int
    cycle: int
    address: int
    instruction: Instruction
    cause: str
    fatal_write: HistoryEntry | None
    first_contact: Mark | None
    deaths: dict[str, int]
    sentences: tuple[str, ...]
