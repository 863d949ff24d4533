"""Immutable answers about what happened to a warrior: its wounds and its death."""

from dataclasses import dataclass

from corewin_py.debug.provenance import HistoryEntry, Mark, SourceLine
from corewin_py.mars.statistics import Wound
from corewin_py.redcode.instruction import Instruction


@dataclass(frozen=True)
class Injury:
    """A wound with its source lines: the `line` that was hit, and the `by_line` that hit it."""

    wound: Wound
    line: SourceLine | None
    by_line: SourceLine | None


@dataclass(frozen=True)
class Death:
    """How a warrior's last process died, on the `instruction` at `address`.

    That instruction descends from `source`, and `write` put it there. `line` is the warrior's own line
    that the cell holds, or held before. Unless the write made it deadly, the process is at fault, and
    `came_from` is the address that it ran before.
    """

    step: int
    cycle: int
    address: int
    instruction: Instruction
    cause: str
    source: SourceLine | None
    is_empty_core: bool
    line: SourceLine | None
    write: HistoryEntry | None
    write_made_it_deadly: bool
    came_from: int | None
    came_from_line: SourceLine | None


@dataclass(frozen=True)
class StoryEvent:
    """A moment in a `Story`: "first_wound", "decisive_wound", "fatal_write" or "death".

    Seek to `step` to see it just after it happened. `line` is the warrior's own line that it concerns, and
    `by_line` that of the instruction which wrote the cell.
    """

    kind: str
    title: str
    text: str
    step: int
    cycle: int
    address: int
    line: SourceLine | None
    by_line: SourceLine | None


@dataclass(frozen=True)
class Story:
    """What has happened to a warrior in this round, whether it is dead or alive.

    A first wound that is also the decisive one is a single event, and so is a fatal write that is a wound.
    """

    warrior: int
    headline: str
    events: tuple[StoryEvent, ...]
    first_wound: Wound | None
    decisive_wound: Wound | None
    self_inflicted: bool
    notes: tuple[str, ...]

    @property
    def sentences(self) -> tuple[str, ...]:
        return (self.headline, *(f"{event.title}. {event.text}" for event in self.events), *self.notes)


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
    first_wound: Wound | None
    decisive_wound: Wound | None
    story: Story
