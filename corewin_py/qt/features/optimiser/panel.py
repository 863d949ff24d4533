"""The Optimiser panel: the warrior's constants, the search's leaderboard and plots, and its verdict."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QProgressBar, QPushButton, QSplitter, QVBoxLayout, QWidget

from corewin_py.base.wording import counted
from corewin_py.matches.control import Stage
from corewin_py.qt.features.optimiser.budget_box import BudgetBox
from corewin_py.qt.features.optimiser.constants import ConstantsTable
from corewin_py.qt.features.optimiser.edits import edit_source
from corewin_py.qt.features.optimiser.plots import SearchPlots
from corewin_py.qt.features.optimiser.results import ResultTabs
from corewin_py.qt.features.optimiser.rounds import open_candidate, open_final_round
from corewin_py.qt.features.optimiser.runner import (
    Report,
    Runner,
    keep_result,
    unfinished_search,
    version_note,
)
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.runtime.playing import COMPILING
from corewin_py.qt.session import Session
from corewin_py.qt.state.action_table import native_text
from corewin_py.qt.state.sources import SourceKind
from corewin_py.qt.state.tuning import Subject, subject
from corewin_py.qt.widgets.challenge_bar import ChallengeBar
from corewin_py.qt.widgets.controls import button, restyle
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.plain import ElidedLabel, plain_label
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.tunable.tune import Constant, find_constants, set_tune, set_values
from corewin_py.tuning.optimiser.journal import Heading, OtherSearchError
from corewin_py.tuning.optimiser.space import Values

_TYPING_PAUSE_MS = 250


class OptimiserPanel(QWidget):
    """Tunes the warrior that `session.tuning` names. A run goes on while the panel is hidden."""

    def __init__(self, session: Session, dock: Dock) -> None:
        super().__init__()
        self._session, self._dock = session, dock
        self.runner = Runner(session, self)
        self.report: Report | None = None
        self._reports: dict[Subject, Report] = {}  # the last of each search that has ended
        self._unfinished: Heading | None = None
        self._failed_on: object = None  # An error stays on show until these inputs change.
        self.budget = BudgetBox(session.settings)
        self.start = button(QPushButton(), "Optimise", self._start, "Search for better values")
        self.pause = button(QPushButton(), "Pause", self._toggle_pause)
        self.stop = button(QPushButton(), "Stop", self._stop, "End the search, and score the best so far")
        self.resume = button(QPushButton(), "Resume Search", self._resume, "Go on with the unfinished search")
        self.apply = button(QPushButton(), "Apply", self._apply, "Write the best values into the editor")
        self.headline, self.detail = ElidedLabel(role="heading"), ElidedLabel(lines=2, role="muted")
        self._bar = QProgressBar(textVisible=False, maximum=1000)
        self._bar.setAccessibleName("Optimiser's progress")
        self.constants = ConstantsTable()
        self.results = ResultTabs(session.theme)
        self.plots = SearchPlots(session.theme)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._lay_out()
        self._connect()
        self._read_source()

    def _lay_out(self) -> None:
        self._challenge = ChallengeBar(self._session.tuning, self._session.battle)
        for widget in (plain_label("for"), self.budget, self.start, self.pause, self.stop):
            self._challenge.row.addWidget(widget)
        self._bar.setFixedSize(160, 8)
        status = QGridLayout()
        status.setContentsMargins(8, 6, 6, 4)
        status.setVerticalSpacing(0)
        status.addWidget(self.headline, 0, 0)
        status.addWidget(self.detail, 1, 0)
        for column, control in enumerate((self._bar, self.resume, self.apply), 1):
            status.addWidget(control, 0, column, 2, 1)
        status.setColumnStretch(0, 1)
        tables = QSplitter(childrenCollapsible=False)
        tables.addWidget(self.constants)
        tables.addWidget(self.results)
        tables.setSizes([4300, 5700])
        content = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        content.addWidget(tables)
        content.addWidget(self.plots)
        content.setSizes([4200, 5800])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._challenge)
        layout.addLayout(status)
        layout.addWidget(content, 1)
        self.setFocusProxy(self.constants)
        self._show_report(None)

    def _connect(self) -> None:
        session = self._session
        for signal in (session.tuning.changed, self._dock.on_screen_changed, self._typing.timeout):
            signal.connect(self._read_source)
        session.documents.edited.connect(lambda _: self._typing.start())
        session.battle.renamed.connect(self._follow_rename)
        self.constants.tune_requested.connect(self._set_tune)
        self.runner.reported.connect(self._show_report)
        self.runner.compiling.connect(lambda: self._say(COMPILING))
        self.runner.ended.connect(self._end)
        self.results.candidate_opened.connect(self._open_candidate)
        self.plots.opened.connect(self._open_candidate)
        self.results.opponent_opened.connect(self._open_final_round)

    def _read_source(self) -> None:
        """List the warrior's constants again, and look for an unfinished search of it."""
        plan = self._session.tuning.challenge
        if plan is None:
            self._session.jobs.discard(self)
            self._show_source(([], None))
            return
        if not self._dock.on_screen:
            return
        path = plan.warriors[0]
        source = self._text(path)

        def work(job: Job) -> tuple[list[Constant], Heading | None]:
            return find_constants(source, plan.rules), unfinished_search(path, source)

        self._session.jobs.start(work, self._show_source, key=self)

    def _text(self, path: Path) -> str:
        with suppress(OSError):
            return self._session.documents.text(path)
        return ""

    def _show_source(self, found: tuple[list[Constant], Heading | None]) -> None:
        constants, self._unfinished = found
        self.constants.show_constants(constants)
        if not self.runner.running:
            plan = self._session.tuning.challenge
            if (report := self._reports.get(subject(plan)) if plan else None) is not self.report:
                self._show_report(report)
            if self.report is None and self._failed_on != self._inputs():
                self._invite()
        self._update_buttons()

    def _follow_rename(self, old: Path, new: Path) -> None:
        """A result goes with its warrior to another file, and into that file's versions."""
        tuning = self._session.tuning
        for report in [each for each in self._reports.values() if each.path == old]:
            moved = replace(report, plan=replace(report.plan, warriors=(new,)))
            self._reports[subject(moved.plan)] = moved
            # An untitled warrior's versions are all moved.
            if (verdict := report.verdict) and self._session.documents.source(old).kind is SourceKind.FILE:
                self._session.jobs.start(
                    partial(lambda verdict, job: keep_result(tuning.store(), new, verdict), verdict),
                    lambda _: tuning.store_changed.emit(),
                )

    def _invite(self) -> None:
        path, constants = self._session.tuning.warrior, self.constants.constants
        ticked = sum(each.tune is not None for each in constants)
        key = native_text(self._session.actions["tune_number"].shortcut())
        tip = f"To tune a plain number, put the editor's cursor on it and press {key}."
        if path is None:
            self._say("Open a warrior to tune its constants.")
        elif self._unfinished:
            self._say(
                f"A search of {path.name} is unfinished.", "Resume it, or press Optimise to start again."
            )
        elif ticked:
            self._say(
                f"Ready to tune {counted(ticked, 'constant')}.", f"Double-click a range to change it. {tip}"
            )
        else:
            self._say("Tick the constants to tune." if constants else f"{path.name} has no EQUs.", tip)

    def _set_tune(self, name: str, wanted: str | None) -> None:
        def failed(error: Exception) -> None:
            self.constants.show_constants(self.constants.constants)
            self._session.notices.warn(f"The range of {name} is unchanged: {error}.", topic="optimiser")

        if plan := self._session.tuning.challenge:
            self._session.notices.withdraw("optimiser")
            edit_source(
                self._session,
                plan.warriors[0],
                lambda text: set_tune(text, plan.rules, name, wanted),
                lambda old, new: self._read_source(),
                failed,
            )

    def _start(self, resume: Heading | None = None) -> None:
        if plan := self._session.tuning.challenge:
            self._reports.pop(subject(plan), None)
            self.runner.start(
                plan, resume.source if resume else self._text(plan.warriors[0]), self.budget.budget, resume
            )
            self._show_report(None)
            self._say("Starting…")

    def _resume(self) -> None:
        self._start(self._unfinished)

    def _toggle_pause(self) -> None:
        self.runner.toggle_pause()
        self._update_buttons()

    def _stop(self) -> None:
        self.runner.stop()
        self._update_buttons()

    def _end(self, error: Exception | None) -> None:
        if self.report:
            self._reports[subject(self.report.plan)] = self.report
        if isinstance(error, AssemblyError):
            first = error.diagnostics[0]
            self._fail(f"Line {first.line}: {first.message}.")
            self._session.selection.open_file.emit(error.path, first.line)
        elif isinstance(error, OtherSearchError):
            self._fail("The opponents or the rules have changed since that search, so it cannot be resumed.")
        elif error:
            self._fail(f"{str(error)[:1].upper()}{str(error)[1:]}.")
        elif self.report and not self.report.verdict:
            self._say("Stopped before the final scoring.", "The estimates below are likely to be too high.")
        self._update_buttons()
        self._read_source()

    def _fail(self, reason: str) -> None:
        self._failed_on = self._inputs()
        self._say("The optimiser could not run.", reason, "error")

    def _inputs(self) -> object:
        plan = self._session.tuning.challenge
        return plan, plan and self._text(plan.warriors[0])

    def _say(self, headline: str, detail: str = "", role: str = "muted") -> None:
        self.headline.setText(headline)
        self.detail.setText(detail)
        restyle(self.detail, "role", role)

    def _show_report(self, report: Report | None) -> None:
        self.report = report
        shown = report is not None and bool(report.leaders)
        self.results.setVisible(shown)
        self.plots.setVisible(shown)
        self.constants.show_best(report.problem.named(report.leaders[0].values) if report and shown else {})
        self._bar.setValue(round(1000 * report.progress.share) if report else 0)
        if report:
            self.results.show_report(report)
            self.plots.show_report(report)
            self._describe(report)
        self._update_buttons()

    def _describe(self, report: Report) -> None:
        progress, verdict = report.progress, report.verdict
        searched = f"{report.summary}, seed {report.problem.seed}."
        if verdict:
            self._say(verdict.advice(), f"{verdict.summary()}, {verdict.basis()}. {searched}")
        elif self.runner.paused:
            self._say("Paused", searched)
        elif progress.stage is Stage.PLAYING:
            self._say("Scoring the best values and the original on new placements…", searched)
        else:
            left = progress.seconds_left
            self._say("Searching…" if left is None else f"Searching, {_duration(left)} to go…", searched)

    def _update_buttons(self) -> None:
        running, verdict = self.runner.running, self.report and self.report.verdict
        for widget in (self.pause, self.stop, self._bar):
            widget.setVisible(running)
        self.budget.setEnabled(not running)
        self._challenge.fix(self.runner.plan if running else None)
        self.start.setVisible(not running)
        self.start.setEnabled(any(each.tune is not None for each in self.constants.constants))
        self.pause.setText("Continue" if self.runner.paused else "Pause")
        self.resume.setVisible(not running and self._unfinished is not None)
        self.apply.setVisible(bool(verdict and not verdict.unchanged))
        if verdict:
            now = {each.name: each.text for each in self.constants.constants}
            best = verdict.problem.named(verdict.values)
            applied = all(now.get(name) == str(value) for name, value in best.items())
            self.apply.setText("Applied" if applied else "Apply" if verdict.improved else "Apply Anyway")
            self.apply.setEnabled(not applied)

    def _apply(self) -> None:
        assert self.report and self.report.verdict
        session, path, problem = self._session, self.report.path, self.report.problem
        verdict = self.report.verdict
        values = problem.named(verdict.values)

        def record(old: str, new: str) -> None:
            # The score is not this text's if it was edited after the search began.
            note = version_note(verdict, scored=new == verdict.winner.source)
            session.tuning.record_version(path, new, note, after=old)
            undo = native_text(QKeySequence.StandardKey.Undo)
            session.notices.say(
                f"The values are in the editor and in Versions. {undo} in the editor undoes that."
            )
            self._read_source()

        edit_source(session, path, lambda text: set_values(text, problem.rules, values), record)

    def _open_candidate(self, values: Values) -> None:
        if self.report:
            open_candidate(self._session, self.report, values)

    def _open_final_round(self, opponent: int, tuned: bool) -> None:
        if self.report:
            open_final_round(self._session, self.report, opponent, tuned)


def _duration(seconds: float) -> str:
    return counted(round(seconds / 60), "minute") if seconds > 90 else counted(round(seconds), "second")
