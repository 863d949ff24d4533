"""A warrior's parts and family."""

from dataclasses import dataclass
from enum import StrEnum


class PartKind(StrEnum):
    """What a part does."""

    QUICKSCAN = "quickscan"
    BRAIN = "brain"
    BOOT = "boot"
    SCANNER = "scanner"
    VAMPIRE = "vampire"
    STONE = "stone"
    PAPER = "paper"
    CLEAR = "clear"
    IMP = "imp"
    DECOY = "decoy"

    @property
    def fights(self) -> bool:
        """Whether such a part goes on working after the opening."""
        return self not in (PartKind.QUICKSCAN, PartKind.BRAIN, PartKind.BOOT, PartKind.DECOY)


class Family(StrEnum):
    """The kind of warrior that its parts add up to."""

    PAPER = "paper"
    PAPER_IMP = "paper/imp"
    PAPER_STONE = "paper/stone"
    STONE = "stone"
    STONE_IMP = "stone/imp"
    SCANNER = "scanner"
    CLEAR = "clear"
    CLEAR_IMP = "clear/imp"
    IMP = "imp"
    SWITCHER = "switcher"
    OTHER = "other"


@dataclass(frozen=True)
class Part:
    """Instructions that do one job together.

    `instructions` are indices into the warrior's, and `lines` their source lines, each once. `data` are those
    of them that never run, such as a bomb. `name` is the kind, with a number if there are two: `paper 2`.
    """

    kind: PartKind
    lines: tuple[int, ...]
    instructions: tuple[int, ...]
    name: str
    data: tuple[int, ...] = ()


@dataclass(frozen=True)
class Anatomy:
    """A warrior's parts, in the order in which they start. `part_of[i]` is the index of instruction i's.

    `description` reads like "a quickscan, then a stone and a paper".
    """

    parts: tuple[Part, ...]
    family: Family
    part_of: tuple[int, ...]
    description: str
