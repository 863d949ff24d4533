"""Finding the parts of the battle's warriors in the background, so that no query has to wait for that."""

from PySide6.QtCore import QObject, Signal

from corewin_py.mars.match import Match
from corewin_py.mars.native import build, variants
from corewin_py.qt.runtime.jobs import Job, Jobs


def find_parts(match: Match, job: Job) -> None:
    """Have `anatomy_of` remember each warrior's parts. It may first have to be compiled."""
    from corewin_py.anatomy.find import anatomy_of

    build.prepare(match.rules, [variants.Job.TRACE], cancelled=job.stop.is_set)
    for warrior in match.warriors:
        job.check()
        anatomy_of(warrior, match.rules)


class Anatomies(QObject):
    """Says whether a query may ask for the parts of a match's warriors. If not, `found` follows."""

    found = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._match: Match | None = None
        self._are_found = False

    def are_ready(self, match: Match) -> bool:
        if match is not self._match:
            self._match, self._are_found = match, False
            self._jobs.start(lambda job: find_parts(match, job), self._finish, key=self)
        return self._are_found

    def _finish(self, _: None) -> None:
        self._are_found = True
        self.found.emit()
