"""The state of a tournament, as its job reports it to the window."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from corewin_py.matches.control import Progress, Stage

if TYPE_CHECKING:
    from corewin_py.tournament.entrants import Skipped
    from corewin_py.tournament.standings import Standings


@dataclass(frozen=True)
class Report:
    """How far a tournament is. `error` says what went wrong. A run from the store has no `progress`."""

    stage: Stage = Stage.ASSEMBLING
    skipped: tuple[Skipped, ...] = ()
    progress: Progress | None = None
    standings: Standings | None = None
    error: str = ""
    preset: str | None = None  # one that would avoid the error
