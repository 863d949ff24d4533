"""Immutable answers about what happened to a warrior: its ending, its parts, its wounds and its death."""

from dataclasses import dataclass
from typing import NamedTuple

from corewin_py.anatomy.endings import How, State
from corewin_py.anatomy.model import Part, PartKind
from corewin_py.debug.provenance import HistoryEntry, Mark, SourceLine
from corewin_py.mars.recorded_round import Array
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
class Ending:
    """How a round ended for a warrior: `how` it was beaten or, if it survived, the `state` it was left in.

    A part of kind `by_part` of warrior `by` is to blame for a death or for being disabled, if any is. It took
    effect at `step`, in `cycle`; for a warrior that kept working, those are the round's last. `in_opening`
    says that it came before any part that fights had started. After a death by an edit, `how` is None.
    """

    how: How | None
    state: State | None
    by: int | None
    by_part: PartKind | None
    step: int
    cycle: int
    in_opening: bool


class Culprit(NamedTuple):
    """An enemy's part."""

    warrior: int
    part: Part


class Run(NamedTuple):
    """A turn on one of a warrior's own lines."""

    step: int
    cycle: int
    line: SourceLine | None


@dataclass(frozen=True)
class PartFate:
    """A part's first turn and its last work, if it started, and the wound that stopped it, if one did."""

    part: Part
    start: Run | None = None
    end: Run | None = None
    is_running: bool = False
    stopper: Injury | None = None
    culprit: Culprit | None = None


@dataclass(frozen=True)
class Fate:
    """What is known of a warrior's round by parts. Until the round is over, `ending` is as if it died now.

    The `culprit` cost it `cost` of its `turns`, which for a survivor are those of the last eighth. If it has
    lost most turns since some moment, it then ran `address`, which may have had an `injury`. If another part
    than the culprit made that, it is the `striker`. `attack` is its quickscan's first bomb.
    """

    warrior: int
    ending: Ending
    how: How
    culprit: Culprit | None
    cost: int
    turns: int
    processes: int
    address: int | None
    injury: Injury | None
    striker: Culprit | None
    parts: tuple[PartFate, ...]
    attack: Run | None


@dataclass(frozen=True, eq=False)
class TurnChart:
    """A warrior's turns in each band of cycles, from one of `edges` to the next.

    `own` has a column for each of its `parts`. The rest were `lost` to an enemy, or were `stray`: they ran
    a DAT that had replaced none of its code.
    """

    parts: tuple[Part, ...]
    edges: Array
    own: Array
    lost: Array
    stray: Array


@dataclass(frozen=True)
class StoryEvent:
    """A moment in a `Story`: "effect", "part", "first_wound", "decisive_wound", "fatal_write" or "death".

    Seek to `step` to see it just after it happened. `line` is the warrior's own line that it concerns, and
    `by_line` that of the instruction which wrote the cell. `summary` is the `text` in a few words.
    """

    kind: str
    title: str
    summary: str
    text: str
    step: int
    cycle: int
    line: SourceLine | None
    by_line: SourceLine | None = None
    address: int | None = None


@dataclass(frozen=True)
class Story:
    """What has happened to a warrior in this round. `ending` is None until the round is over or it is dead.

    `parts` say when the ending took effect and what became of each part. `events` are the detail: its wounds
    and its death. A first wound that is also the decisive one is a single event, and so is a fatal write that
    is a wound.
    """

    warrior: int
    headline: str
    ending: Ending | None
    parts: tuple[StoryEvent, ...]
    events: tuple[StoryEvent, ...]
    first_wound: Wound | None
    decisive_wound: Wound | None
    self_inflicted: bool
    notes: tuple[str, ...]

    @property
    def moments(self) -> tuple[StoryEvent, ...]:
        return self.parts + self.events

    @property
    def sentences(self) -> tuple[str, ...]:
        return (self.headline, *(f"{event.title}. {event.text}" for event in self.moments), *self.notes)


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
