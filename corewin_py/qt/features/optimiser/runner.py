"""Runs the optimiser as a background job, and keeps each warrior's unfinished search for resuming."""

import os
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.match import new_seed
from corewin_py.mars.native.build import prepare
from corewin_py.matches.control import Progress, Stage
from corewin_py.matches.executor import Executor, Threads
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.session import Session
from corewin_py.qt.state.settings import state_folder
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.tunable.changes import Change
from corewin_py.redcode.tunable.tune import find_constants
from corewin_py.redcode.tunable.written import same_statements
from corewin_py.store.database import StoreError
from corewin_py.store.store import Store
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.journal import JournalError
from corewin_py.tournament.plan import Plan, make_tournament
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import play_tournament
from corewin_py.tuning.optimiser.edits.screening import SCREENING_JOBS, editable_instructions
from corewin_py.tuning.optimiser.journal import Heading, read_heading
from corewin_py.tuning.optimiser.model import Entry
from corewin_py.tuning.optimiser.problem import Budget, Problem
from corewin_py.tuning.optimiser.run import Optimiser
from corewin_py.tuning.optimiser.verdict import Verdict

_LEADERS, _PLOTTED = 50, 1500
_REPORT_SECONDS = 0.3


@dataclass(frozen=True)
class Report:
    """What the panel shows of a run at one moment."""

    plan: Plan
    problem: Problem
    progress: Progress
    summary: str
    leaders: list[Entry]
    candidates: list[Entry]
    history: list[tuple[int, Entry]]
    journal_error: JournalError | None
    verdict: Verdict | None = None

    @property
    def path(self) -> Path:
        return self.plan.warriors[0]


def journal_path(warrior: Path) -> Path:
    return state_folder() / f"search-{sha256(os.fsencode(warrior)).hexdigest()[:16]}.json"


def unfinished_search(warrior: Path, source: str, rules: Rules) -> Heading | None:
    """A search that was stopped or lost in a crash, if only comments and spacing have changed since."""
    with suppress(JournalError):
        if (heading := read_heading(journal_path(warrior))) and same_statements(
            heading.source, source, rules
        ):
            old, new = (
                [each.tune for each in find_constants(text, rules)] for text in (heading.source, source)
            )
            return heading if old == new else None
    return None


def version_note(verdict: Verdict, changes: Sequence[Change], scored: bool = True) -> str:
    """The note on a version that has these of the verdict's changes."""
    if verdict.problem.editable:
        found = "; ".join(change.summary() for change in changes)
    else:
        found = ", ".join(f"{name}={value}" for name, value in verdict.problem.named(verdict.values).items())
    return f"Optimised: {found}" + f". {verdict.summary()}" * scored


def keep_result(store: Store, path: Path, verdict: Verdict) -> None:
    """Keep the winner as a version. The original is noted again, since later edits are made from it."""
    if not verdict.unchanged:
        original, found = verdict.problem.original.source, version_note(verdict, verdict.changes)
        for source, note in ((original, ""), (verdict.winner.source, found), (original, "")):
            store.add_version(path, source, note)


def score_result(store: Store, path: Path, verdict: Verdict, executor: Executor) -> None:
    """Give both versions a score, as Score would. The original's is the last, which Change starts from."""
    challenge = verdict.problem.challenge
    mine, *opponents = challenge.entrants
    for warrior in () if verdict.unchanged else (verdict.winner, mine.warrior):
        entrants = (replace(mine, path=path, warrior=warrior), *opponents)
        play_tournament(results := Results(replace(challenge, entrants=entrants)), executor)
        store.finish(results)


class Runner(QObject):
    """One run at a time. `plan` is that of the latest, and follows its warrior through Save As."""

    reported = Signal(object)  # a Report
    compiling = Signal()
    ended = Signal(object)  # the error that ended it, or None

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.plan: Plan | None = None
        self._session = session
        self._job: Job | None = None
        self._optimiser: Optimiser | None = None
        self._journal = Path()
        session.battle.renamed.connect(self._follow_rename)

    @property
    def running(self) -> bool:
        return self._job is not None

    @property
    def paused(self) -> bool:
        return self._job is not None and self._job.paused

    def start(
        self,
        plan: Plan,
        source: str,
        budget: Budget,
        left_out: Collection[int] | None,
        resume: Heading | None = None,
    ) -> None:
        """Search from `source`, and for edits too to all lines but those `left_out`, unless that is None.

        A resumed search keeps its own budget, lines and seed. Any other has placements never used before.
        """
        path, threads = plan.warriors[0], self._session.threads
        self.plan = plan = replace(plan, seed=resume.seed if resume else new_seed())
        texts = self._session.documents.unfiled_texts() | {path.resolve(): source}
        journal = self._journal = journal_path(path)
        store = self._session.tuning.store()

        def work(job: Job) -> Report:
            assemble(source, plan.rules, 2, plan.match_rounds, path=path)  # Its errors are the best message.
            challenge = make_tournament(plan, job.report, texts, job.check)
            edits, warrior = resume.edits if resume else None, challenge.entrants[0].warrior
            if (edits if resume else left_out) is not None:
                prepare(
                    plan.rules, SCREENING_JOBS, lambda: job.report(Progress(Stage.COMPILING)), job.stop.is_set
                )
            if left_out is not None and not resume:
                every = editable_instructions(warrior, plan.rules)
                edits = [index for index in every if warrior.lines[index] not in left_out]
            problem = Problem(challenge, resume.budget if resume else budget, edits=edits)
            if not resume:
                journal.unlink(missing_ok=True)
            optimiser, reported_at = Optimiser(problem, journal), 0.0

            def on_progress(progress: Progress) -> None:
                nonlocal reported_at
                self._optimiser = optimiser
                if time.monotonic() - reported_at >= _REPORT_SECONDS:
                    reported_at = time.monotonic()
                    job.report(_report(self.plan or plan, optimiser, progress))

            with Threads(job, plan.rules, threads) as executor:
                job.on_progress = on_progress
                verdict = optimiser.run(executor)
                job.on_progress = lambda progress: None
                try:  # Here, so that the result is safe before the journal goes.
                    keep_result(store, (self.plan or plan).warriors[0], verdict)
                    if not optimiser.stopped:
                        journal.unlink(missing_ok=True)
                    score_result(store, (self.plan or plan).warriors[0], verdict, executor)
                except StoreError as error:
                    store.warn(str(error))
            return replace(_report(self.plan or plan, optimiser, optimiser.progress()), verdict=verdict)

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

    def _follow_rename(self, old: Path, new: Path) -> None:
        if self.plan and self.plan.warriors == (old,):
            self.plan = replace(self.plan, warriors=(new,))
        if not (self.running and self._journal == journal_path(old)):
            _move_journal(journal_path(old), new)

    def _pass_on(self, news: Report | Skipped | Progress) -> None:
        if isinstance(news, Skipped):
            text = f"Opponents that do not assemble, such as {news.path.name}, are left out of the search."
            self._session.notices.warn(text, topic="optimiser")
        elif isinstance(news, Report):
            self.reported.emit(news)
        elif news.stage is Stage.COMPILING:
            self.compiling.emit()

    def _finish(self, report: Report) -> None:
        self.reported.emit(replace(report, plan=self.plan or report.plan))
        self._session.tuning.store_changed.emit()
        self._end(None)

    def _end(self, error: Exception | None) -> None:
        self._job = self._optimiser = None
        if self.plan:
            _move_journal(self._journal, self.plan.warriors[0])
        self.ended.emit(None if isinstance(error, Cancelled) else error)


def _move_journal(journal: Path, warrior: Path) -> None:
    with suppress(OSError):  # Usually there is none.
        journal.replace(journal_path(warrior))


def _report(plan: Plan, optimiser: Optimiser, progress: Progress) -> Report:
    leaders, candidates = optimiser.leaders(_LEADERS), optimiser.candidates(_PLOTTED)
    return Report(
        plan,
        optimiser.problem,
        progress,
        optimiser.summary(),
        leaders,
        candidates,
        optimiser.history(),
        optimiser.journal_error,
    )
