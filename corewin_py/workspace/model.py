"""What a workspace holds."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.settings import SavedBreakpoint
from corewin_py.redcode.rules import Rules

SUFFIX = ".toml"
VERSION = 2


class WorkspaceError(Refusal):
    """The file could not be read or written at all. The message names it and says why."""


@dataclass(frozen=True)
class Workspace:
    """A battle's set-up, its breakpoints, and where the user was in it.

    `positions`, one for each warrior, fix the placement; otherwise `seed` does, or chance. `absent` are
    warriors that are not in the battle but have breakpoints, which number them after `warriors`. `window`
    has a table for each of the window's features that stores something.
    """

    warriors: tuple[Path, ...] = ()
    rules: Rules = field(default_factory=Rules)
    rounds: int = 1
    seed: int | None = None
    positions: tuple[int, ...] | None = None
    breakpoints: tuple[SavedBreakpoint, ...] = ()
    halt_on: frozenset[str] = frozenset()
    permute: bool = False
    absent: tuple[Path, ...] = ()
    round: int = 0
    step: int = 0
    window: dict[str, dict[str, Any]] = field(default_factory=dict)

    def without(self, *removed: int) -> "Workspace":
        """A copy without some warriors, their positions and their breakpoints."""
        everyone, count = (*self.warriors, *self.absent), len(self.warriors)
        kept = [index for index in range(len(everyone)) if index not in removed]
        fighting = [index for index in kept if index < count]
        numbers = {old: new for new, old in enumerate(kept)}
        breakpoints = (_renumbered(saved, numbers) for saved in self.breakpoints)
        changed = replace(
            self,
            warriors=tuple(everyone[index] for index in fighting),
            absent=tuple(everyone[index] for index in kept[len(fighting) :]),
            positions=tuple(self.positions[index] for index in fighting)
            if self.positions and fighting
            else None,
            breakpoints=tuple(saved for saved in breakpoints if saved is not None),
        )
        return changed if len(fighting) == count else replace(changed, permute=False, round=0, step=0)


def _renumbered(saved: SavedBreakpoint, numbers: dict[int, int]) -> SavedBreakpoint | None:
    settings = saved.settings
    if settings.warrior is not None:
        if settings.warrior not in numbers:
            return None
        settings = replace(settings, warrior=numbers[settings.warrior])
    lines = tuple((numbers[owner], line, nth) for owner, line, nth in saved.lines if owner in numbers)
    return replace(saved, settings=settings, lines=lines) if lines or saved.addresses else None
