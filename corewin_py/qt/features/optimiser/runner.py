"""Runs the optimiser as a background job, and keeps each warrior's unfinished search for resuming."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.match import new_seed
from corewin_py.matches.control import Progress, Stage
from corewin_py.matches.executor import Threads
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.session import Session
from corewin_py.qt.state.settings import state_folder
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.journal import JournalError
from corewin_py.tournament.plan import Plan, make_tournament
from corewin_py.tuning.optimiser.journal import Heading, read_heading
from corewin_py.tuning.optimiser.model import Entry
from corewin_py.tuning.optimiser.problem import Budget, Problem
from corewin_py.tuning.optimiser.run import Optimiser
from corewin_py.tuning.optimiser.verdict import Verdict

_LEADERS, _PLOTTED = 50, 1500
_REPORT_SECONDS = 0.3


@dataclass(frozen=True)
class Report:
    """What the panel shows of a run at one moment. `path` is the warrior's."""

    path: Path
    problem: Problem
    progress: Progress
    summary: str
    leaders: list[Entry]
    candidates: list[Entry]
    history: list[tuple[int, Entry]]
    verdict: Verdict | None = None


def journal_path(warrior: Path) -> Path:
    return state_folder() / f"search-{sha256(os.fsencode(warrior)).hexdigest()[:16]}.json"


def unfinished_search(warrior: Path) -> Heading | None:
    """The search of this warrior that was stopped or lost in a crash, if there is one."""
    with suppress(JournalError):
        return read_heading(journal_path(warrior))
    return None


class Runner(QObject):
    """One run at a time."""

    reported = Signal(object)  # a Report
    compiling = Signal()
    ended = Signal(object)  # the error that ended it, or None

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._job: Job | None = None
        self._optimiser: Optimiser | None = None

    @property
    def running(self) -> bool:
        return self._job is not None

    @property
    def paused(self) -> bool:
        return self._job is not None and self._job.paused

    def start(self, plan: Plan, source: str, budget: Budget, resume: Heading | None = None) -> None:
        """Search from `source`. Unless it resumes, it has a new seed, and so placements never used before."""
        path, threads = plan.warriors[0], self._session.threads
        plan = replace(plan, seed=resume.seed if resume else new_seed())
        texts = self._session.tuning.texts(plan) | {path.resolve(): source}

        def work(job: Job) -> Report:
            assemble(source, plan.rules, 2, plan.match_rounds, path=path)  # Its errors are the best message.
            challenge = make_tournament(plan, job.report, texts, job.check)
            problem, journal = Problem(challenge, resume.budget if resume else budget), journal_path(path)
            if not resume:
                journal.unlink(missing_ok=True)
            optimiser, reported_at = Optimiser(problem, journal), 0.0

            def on_progress(progress: Progress) -> None:
                nonlocal reported_at
                self._optimiser = optimiser
                if time.monotonic() - reported_at >= _REPORT_SECONDS:
                    reported_at = time.monotonic()
                    job.report(_report(path, optimiser, progress))

            with Threads(job, plan.rules, threads) as executor:
                job.on_progress = on_progress
                verdict = optimiser.run(executor)
            if not optimiser.stopped:
                journal.unlink(missing_ok=True)
            return replace(_report(path, optimiser, optimiser.progress()), verdict=verdict)

        self._job = self._session.jobs.start(work, self._finish, progress=self._pass_on, failed=self._end)

    def toggle_pause(self) -> None:
        if self._job:
            self._job.resume() if self.paused else self._job.pause()

    def stop(self) -> None:
        """End the search, and score the best so far. Before the search or after it, give up."""
        if self._job and self._optimiser and self._optimiser.searching:
            self._optimiser.stop()
            self._job.resume()
        elif self._job:
            self._job.cancel()

    def _pass_on(self, news: Report | Skipped | Progress) -> None:
        if isinstance(news, Skipped):
            text = f"Opponents that do not assemble, such as {news.path.name}, are left out of the search."
            self._session.notices.warn(text, topic="optimiser")
        elif isinstance(news, Report):
            self.reported.emit(news)
        elif news.stage is Stage.COMPILING:
            self.compiling.emit()

    def _finish(self, report: Report) -> None:
        self.reported.emit(report)
        self._end(None)

    def _end(self, error: Exception | None) -> None:
        self._job = self._optimiser = None
        self.ended.emit(None if isinstance(error, Cancelled) else error)


def _report(path: Path, optimiser: Optimiser, progress: Progress) -> Report:
    leaders, candidates = optimiser.leaders(_LEADERS), optimiser.candidates(_PLOTTED)
    return Report(
        path, optimiser.problem, progress, optimiser.summary(), leaders, candidates, optimiser.history()
    )
