"""The families of the opponents that a panel lists."""

from time import monotonic

from PySide6.QtCore import QObject, Signal

from corewin_py.matches.lineup import Lineup
from corewin_py.qt.runtime.jobs import Job, Jobs
from corewin_py.tournament.families import Families, find_families

# A large hill's families are shown after this long, and then ever less often: each time redraws a long table.
_FIRST_REPORT_SECONDS = 2


class LineupFamilies(QObject):
    """Finds one lineup's families in a job. `found` is emitted when more are known."""

    found = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._lineup: Lineup | None = None
        self._families: Families = {}

    def of(self, lineup: Lineup) -> Families:
        """Those that are known so far."""

        def find(job: Job) -> Families:
            families, started, due = {}, monotonic(), _FIRST_REPORT_SECONDS
            for index, family in find_families(lineup, job):
                families[index] = family
                if monotonic() - started >= due:
                    job.report(dict(families))
                    due *= 3
            return families

        if lineup is not self._lineup:
            self._lineup, self._families = lineup, {}
            self._jobs.start(find, self._show, progress=self._show, key=self)
        return self._families

    def _show(self, families: Families) -> None:
        self._families = families
        self.found.emit()
