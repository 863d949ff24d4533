"""A battle as it was set up."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from corewin_py.debug.breakpoints.settings import SavedBreakpoint
from corewin_py.redcode import Rules

SUFFIX = ".toml"
VERSION = 1


class WorkspaceError(ValueError):
    """The file could not be read or written at all. The message names it and says why."""


@dataclass(frozen=True)
class Workspace:
    """`positions`, one for each warrior, fix the placement; otherwise `seed` does, or chance."""

    warriors: tuple[Path, ...] = ()
    rules: Rules = field(default_factory=Rules)
    rounds: int = 1
    seed: int | None = None
    positions: tuple[int, ...] | None = None
    breakpoints: tuple[SavedBreakpoint, ...] = ()
    halt_on: frozenset[str] = frozenset()

    def without(self, *gone: int) -> "Workspace":
        """This workspace less some warriors, their positions and their breakpoints."""
        kept = [index for index in range(len(self.warriors)) if index not in gone]
        numbers = {old: new for new, old in enumerate(kept)}
        breakpoints = (_renumbered(saved, numbers) for saved in self.breakpoints)
        return replace(
            self,
            warriors=tuple(self.warriors[index] for index in kept),
            positions=tuple(self.positions[index] for index in kept) if self.positions and kept else None,
            breakpoints=tuple(saved for saved in breakpoints if saved is not None),
        )


def _renumbered(saved: SavedBreakpoint, numbers: dict[int, int]) -> SavedBreakpoint | None:
    settings = saved.settings
    if settings.warrior is not None:
        if settings.warrior not in numbers:
            return None
        settings = replace(settings, warrior=numbers[settings.warrior])
    lines = tuple((numbers[owner], line, nth) for owner, line, nth in saved.lines if owner in numbers)
    return replace(saved, settings=settings, lines=lines) if lines or saved.addresses else None
