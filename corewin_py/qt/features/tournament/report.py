"""The state of a tournament, as its job reports it to the window."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corewin_py.tournament.entrants import Skipped
    from corewin_py.tournament.runner import Progress
    from corewin_py.tournament.standings import Standings


class Stage(Enum):
    ASSEMBLING = auto()
    COMPILING = auto()
    PLAYING = auto()
    ENDED = auto()


@dataclass(frozen=True)
class Report:
    """How far a tournament is. `error` says what went wrong. A run from the store has no `progress`."""

    stage: Stage = Stage.ASSEMBLING
    skipped: tuple[Skipped, ...] = ()
    progress: Progress | None = None
    standings: Standings | None = None
    error: str = ""
