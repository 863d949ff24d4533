"""Warriors' parts, found in the background so that neither the window nor a query waits for them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

from corewin_py.anatomy.model import Anatomy, Part
from corewin_py.debug.provenance import Origin
from corewin_py.mars.match import Match
from corewin_py.mars.native import build, variants
from corewin_py.qt.runtime.jobs import Job, Jobs
from corewin_py.qt.state.battle import Battle
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

# Each search takes a core's worth of memory. And a job that waits may find its warrior already done.
_ONE_AT_A_TIME = threading.Lock()


def find_anatomies(warriors: Sequence[Warrior], rules: Rules, job: Job) -> tuple[Anatomy, ...]:
    """The work of a job. `anatomy_of` remembers them, so a query may then ask for them at no cost."""
    from corewin_py.anatomy.find import anatomy_of

    build.prepare(rules, [variants.Job.TRACE], cancelled=job.stop.is_set)
    found = []
    for warrior in warriors:
        with _ONE_AT_A_TIME:
            job.check()
            found.append(anatomy_of(warrior, rules))
    return tuple(found)


@dataclass(frozen=True, eq=False)
class MatchAnatomies:
    """The anatomy of each of a match's warriors, or of none until they have been found."""

    each: tuple[Anatomy, ...] = ()

    def of(self, warrior: int) -> Anatomy | None:
        return self.each[warrior] if warrior < len(self.each) else None

    def part(self, origin: Origin | None) -> Part | None:
        anatomy = origin and self.of(origin.warrior)
        if origin and anatomy and origin.index < len(anatomy.part_of):
            return anatomy.parts[anatomy.part_of[origin.index]]
        return None


NOT_FOUND = MatchAnatomies()


class Anatomies(QObject):
    """The anatomies of the battle's warriors. `found` is emitted when a new battle's are known."""

    found = Signal()

    def __init__(self, battle: Battle, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._battle, self._jobs = battle, jobs
        self._match, self._found = battle.match, NOT_FOUND
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._find)
        battle.changed.connect(self._follow_battle)

    def of(self, match: Match) -> MatchAnatomies:
        """Those of a snapshot's match. There are none if the battle has changed since."""
        return self._found if match is self._match else NOT_FOUND

    def are_ready(self, match: Match) -> bool:
        return len(self.of(match).each) == len(match.warriors)

    def _follow_battle(self) -> None:
        old, new = self._match, self._battle.match
        self._match = new
        if (old.warriors, old.rules) != (new.warriors, new.rules):
            self._found = NOT_FOUND
            self._jobs.discard(self)
            self._timer.start(0)  # Not at once, lest its slow imports delay the window's first showing.

    def _find(self) -> None:
        warriors, rules = self._match.warriors, self._match.rules
        if warriors:
            self._jobs.start(lambda job: find_anatomies(warriors, rules, job), self._finish, key=self)

    def _finish(self, found: tuple[Anatomy, ...]) -> None:
        self._found = MatchAnatomies(found)
        self.found.emit()
