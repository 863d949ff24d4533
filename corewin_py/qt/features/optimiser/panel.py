"""The Optimiser panel: what may change, the search's leaderboard and plots, and its verdict."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QProgressBar,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from corewin_py.base.wording import counted
from corewin_py.mars.native.build import prepare
from corewin_py.matches.control import Stage
from corewin_py.qt.features.optimiser.applying import apply_result
from corewin_py.qt.features.optimiser.budget_box import BudgetBox
from corewin_py.qt.features.optimiser.constants import ConstantsTable
from corewin_py.qt.features.optimiser.edits import edit_source
from corewin_py.qt.features.optimiser.lines import LinesTree, Listing
from corewin_py.qt.features.optimiser.plots import SearchPlots
from corewin_py.qt.features.optimiser.results import ResultTabs
from corewin_py.qt.features.optimiser.rounds import open_candidate, open_edit, open_final_round
from corewin_py.qt.features.optimiser.runner import (
    Report,
    Runner,
    keep_result,
    unfinished_search,
)
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.runtime.playing import COMPILING
from corewin_py.qt.session import Session
from corewin_py.qt.state.action_table import native_text
from corewin_py.qt.state.sources import SourceKind
from corewin_py.qt.state.tuning import Subject, subject
from corewin_py.qt.widgets.challenge_bar import ChallengeBar
from corewin_py.qt.widgets.controls import Strip, button, restyle
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.plain import ElidedLabel, plain_label
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.tunable.changes import Change, apply_changes
from corewin_py.redcode.tunable.tune import Constant, find_constants, set_tune
from corewin_py.tuning.optimiser.edits.screening import SCREENING_JOBS, editable_parts
from corewin_py.tuning.optimiser.journal import Heading, OtherSearchError
from corewin_py.tuning.optimiser.space import Values
from corewin_py.tuning.optimiser.verdict import Verdict

_TYPING_PAUSE_MS = 250
_EDITS_KEY = "optimiser/edits"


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
        self.start = button(QPushButton(), "Optimise", self._start, "Search for a better warrior")
        self.pause = button(QPushButton(), "Pause", self._toggle_pause)
        self.stop = button(QPushButton(), "Stop", self._stop, "End the search, and score the best so far")
        self.resume = button(QPushButton(), "Resume Search", self._resume, "Go on with the unfinished search")
        self.apply = button(QPushButton(), "Apply", self._apply, "Write what was found into the editor")
        self.headline, self.detail = ElidedLabel(role="heading"), ElidedLabel(lines=2, role="muted")
        self._bar = QProgressBar(textVisible=False, maximum=1000)
        self._bar.setAccessibleName("Optimiser's progress")
        self.constants = ConstantsTable()
        self.try_edits = button(
            QCheckBox(),
            "Search for edits to the instructions",
            self._toggle_edits,
            "Also try other modes, modifiers, opcodes, spare operands and orders of lines",
        )
        self.try_edits.setChecked(session.settings.get(_EDITS_KEY, False))
        self.lines = LinesTree(session.theme)
        self.results = ResultTabs(session.theme, session.jobs)
        self.plots = SearchPlots(session.theme)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._lay_out()
        self._connect()
        self._read_source()

    def _lay_out(self) -> None:
        self._challenge = ChallengeBar(self._session.tuning, self._session.battle, with_rounds=False)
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
        strip, stack = Strip(), QVBoxLayout(choices := QWidget())
        strip.row.addWidget(self.try_edits)
        stack.setContentsMargins(0, 0, 0, 0)
        stack.setSpacing(0)
        for choice, stretch in ((strip, 0), (self.lines, 1), (self.constants, 1)):
            stack.addWidget(choice, stretch)
        tables = QSplitter(childrenCollapsible=False)
        tables.addWidget(choices)
        tables.addWidget(self.results)
        tables.setSizes([4300, 5700])
        content = self._content = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        content.addWidget(tables)
        content.addWidget(self.plots)
        self._make_room()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._challenge)
        layout.addLayout(status)
        layout.addWidget(content, 1)
        self.setFocusProxy(self.constants)
        self._show_report(None)

    def _make_room(self) -> None:
        """A search for edits has more to list, and only one plot."""
        self.lines.setVisible(self.try_edits.isChecked())
        self._content.setSizes([7200, 2800] if self.try_edits.isChecked() else [4600, 5400])

    def _toggle_edits(self) -> None:
        self._session.settings.set(_EDITS_KEY, self.try_edits.isChecked())
        self._make_room()
        self._read_source()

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
        self.results.edits.opened.connect(self._open_edit)
        self.results.edits.itemChanged.connect(self._update_buttons)

    def _read_source(self) -> None:
        """List the warrior's constants and parts again, and look for an unfinished search of it."""
        plan = self._session.tuning.challenge
        if plan is None:
            self._session.jobs.discard(self)
            self._show_source(([], None, None))
            return
        if not self._dock.on_screen:
            return
        path = plan.warriors[0]
        source, rules, wants_parts = self._text(path), plan.rules, self.try_edits.isChecked()

        def work(job: Job) -> tuple[list[Constant], Heading | None, Listing | None]:
            listing = None
            if wants_parts:
                prepare(rules, SCREENING_JOBS, cancelled=job.stop.is_set)
                with suppress(AssemblyError):
                    listing = Listing(
                        path, source, editable_parts(assemble(source, rules, 2, plan.match_rounds), rules)
                    )
            return find_constants(source, rules), unfinished_search(path, source, rules), listing

        self._session.jobs.start(work, self._show_source, key=self)

    def _text(self, path: Path) -> str:
        with suppress(OSError):
            return self._session.documents.text(path)
        return ""

    def _show_source(self, found: tuple[list[Constant], Heading | None, Listing | None]) -> None:
        constants, self._unfinished, listing = found
        self.lines.show_listing(listing)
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
        self.lines.follow_rename(old, new)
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
            self._say("Open a warrior to tune it.")
        elif self._unfinished:
            self._say(
                f"A search of {path.name} is unfinished.", "Resume it, or press Optimise to start again."
            )
        elif self.try_edits.isChecked():
            also = f" and tune {counted(ticked, 'constant')}" * bool(ticked)
            self._say(f"Ready to search for edits{also}.", "Untick any parts or lines to leave as they are.")
        elif ticked:
            self._say(
                f"Ready to tune {counted(ticked, 'constant')}.", f"Double-click a range to change it. {tip}"
            )
        else:
            self._say(
                "Tick the constants to tune, or search for edits."
                if constants
                else f"{path.name} has no EQUs, but you can search for edits.",
                tip,
            )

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
            source = self._text(plan.warriors[0])
            left_out = self.lines.left_out(plan.warriors[0], source) if self.try_edits.isChecked() else None
            self.runner.start(plan, source, self.budget.budget, left_out, resume)
            self._show_report(None)
            self._say("Starting…")

    def _resume(self) -> None:
        if self._unfinished and self.try_edits.isChecked() == (self._unfinished.edits is None):
            self.try_edits.click()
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
        to_go = "" if progress.seconds_left is None else f", {_duration(progress.seconds_left)} to go"
        searched = f"{report.summary}, seed {report.problem.seed}."
        if report.journal_error and not verdict:
            searched += f" It could not be resumed from here: {report.journal_error}."
        if verdict:
            self._say(
                verdict.advice(),
                " ".join(
                    filter(None, [verdict.carry_over(), f"{verdict.summary()}, {verdict.basis()}.", searched])
                ),
            )
        elif self.runner.paused:
            self._say("Paused", searched)
        elif progress.stage is Stage.PLAYING:
            self._say(f"Scoring the best found and the original on new placements{to_go}…", searched)
        else:
            self._say(f"Searching{to_go}…", searched)

    def _update_buttons(self) -> None:
        running, verdict = self.runner.running, self.report and self.report.verdict
        for widget in (self.pause, self.stop, self._bar):
            widget.setVisible(running)
        for setting in (self.budget, self.try_edits, self.lines):
            setting.setEnabled(not running)
        self._challenge.fix(self.runner.plan if running else None)
        self.start.setVisible(not running)
        marked = any(each.tune is not None for each in self.constants.constants)
        self.start.setEnabled(marked or (self.try_edits.isChecked() and bool(self._session.tuning.challenge)))
        self.pause.setText("Continue" if self.runner.paused else "Pause")
        self.resume.setVisible(not running and self._unfinished is not None)
        self.apply.setVisible(bool(verdict and not verdict.unchanged))
        if self.report and verdict:
            chosen, text = self._chosen(verdict), self._text(self.report.path)
            applied = chosen and apply_changes(verdict.problem.original.source, chosen, text) == (text, [])
            some = f" {len(chosen)} of {len(verdict.changes)}" * (len(chosen) < len(verdict.changes))
            self.apply.setText("Applied" if applied else f"Apply{some or ' Anyway' * (not verdict.improved)}")
            self.apply.setEnabled(bool(chosen) and not applied)

    def _chosen(self, verdict: Verdict) -> list[Change]:
        return sorted({*verdict.changes} - self.results.edits.unticked)

    def _apply(self) -> None:
        if self.report and (verdict := self.report.verdict):
            apply_result(self._session, self.report.path, verdict, self._chosen(verdict), self._read_source)

    def _open_edit(self, change: Change) -> None:
        if self.report:
            open_edit(self._session, self.report, change)

    def _open_candidate(self, values: Values) -> None:
        if self.report:
            open_candidate(self._session, self.report, values)

    def _open_final_round(self, opponent: int, tuned: bool) -> None:
        if self.report:
            open_final_round(self._session, self.report, opponent, tuned)


def _duration(seconds: float) -> str:
    return counted(round(seconds / 60), "minute") if seconds > 90 else counted(round(seconds), "second")
