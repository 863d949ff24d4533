"""Tournaments in the window: the actions, the job that plays, and the Results dock."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from corewin_py.matches.control import Stage
from corewin_py.qt.features.tournament.exporting import Exporter
from corewin_py.qt.features.tournament.report import Report
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.session import Session
from corewin_py.qt.state.tuning import is_played_exactly
from corewin_py.qt.widgets.default_layouts import TUNE
from corewin_py.qt.widgets.dock import LazyDock
from corewin_py.qt.widgets.plain import Button, choose
from corewin_py.tournament.plan import HILL_SEED, Plan
from corewin_py.tournament.schedule import Kind

if TYPE_CHECKING:
    from corewin_py.qt.features.tournament.panel import ResultsPanel

# A tournament that has run for less than this is stopped without asking.
_WORTH_ASKING_SECONDS = 10
_TOPIC = "tournament"


def install(session: Session) -> None:
    Tournaments(session)


class Tournaments(QObject):
    """Plays one tournament at a time. `report` is the latest news of it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.report = Report(Stage.ENDED)
        self._session, self._tuning = session, session.tuning
        self._job: Job | None = None
        self.dock: LazyDock[ResultsPanel] = LazyDock("results", "Results", session.engine, self._make_panel)
        session.docks.add(self.dock, "results")
        self._exporter = Exporter(session, lambda style, details: self.dock.panel.export(style, details))
        self._exporter.busy_changed.connect(self._enable)
        for name, handler in (
            ("new_tournament", self._set_up),
            ("score_warrior", lambda: self.start(self._tuning.challenge)),
            ("rank_warrior", self._rank),
            ("play_match", self._play_battle),
            ("run_again", lambda: self.start(self._tuning.last_plan)),
            ("pause_tournament", self._pause),
            ("cancel_tournament", lambda: self._job and self._job.cancel()),
            ("show_results", self.dock.reveal),
            ("export_results", self._exporter.ask),
        ):
            session.actions.bind(name, handler)
        session.battle.changed.connect(self._enable)
        self._tuning.changed.connect(self._enable)
        self._tuning.changed.connect(lambda: session.notices.withdraw(_TOPIC))
        self._tuning.show_run.connect(self._show_stored_run)
        session.before_close(self._may_stop)
        self._enable()

    def start(self, plan: Plan | None, chosen: Path | None = None) -> None:
        """Play a plan, with each warrior as it stands in the editor. `chosen` is the file to select."""
        from corewin_py.qt.features.tournament.playing import TournamentWork

        if plan is None or not self._may_stop():
            return
        session, tuning = self._session, self._tuning
        tuning.set_last_plan(plan)
        session.actions["pause_tournament"].setChecked(False)
        work = TournamentWork(plan, session.documents.unfiled_texts(), session.threads, tuning.store())
        self._job = session.jobs.start(
            work,
            self._finish,
            progress=self._show,
            failed=lambda error: self._finish(replace(self.report, stage=Stage.ENDED, error=str(error))),
            key=self,
        )
        self.dock.panel.begin(plan, chosen)
        self._show(Report())
        self._bring_into_view(plan)

    def _make_panel(self) -> ResultsPanel:
        from corewin_py.qt.features.tournament.panel import ResultsPanel

        panel = ResultsPanel(self._session, self.dock)
        panel.file_opened.connect(self._edit)
        return panel

    def _bring_into_view(self, plan: Plan) -> None:
        """Show the results without moving the focus. All but a single match need the Tune layout's room."""
        docks, focus = self._session.docks, self._session.window.focusWidget()
        if plan.kind is not Kind.MELEE and docks.layout is not TUNE and docks.maximised is not self.dock:
            docks.switch(TUNE)
        if not (
            plan.kind is Kind.CHALLENGE and any(each.shows_score and each.on_screen for each in docks.all)
        ):
            self.dock.bring_forward()
        if focus and focus.isVisible():
            focus.setFocus()

    def _rank(self) -> None:
        if challenge := self._tuning.challenge:
            self.start(replace(challenge, kind=Kind.HILL, seed=HILL_SEED))

    def _set_up(self) -> None:
        from corewin_py.qt.features.tournament.dialog import SetupDialog

        session, setup = self._session, self._session.battle.own.setup
        dialog = SetupDialog(
            session.window, session.theme, session.jobs, self._suggestion(), setup.paths, setup.rules
        )
        dialog.accepted.connect(lambda: self.start(dialog.plan))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _suggestion(self) -> Plan:
        """The last tournament, but with the warrior and opponents that have been chosen since."""
        tuning, battle, last = self._tuning, self._session.battle.own.setup, self._tuning.last_plan
        if last and not last.kind.has_challenger and last.warriors != battle.paths:
            return last
        kind = last.kind if last and last.kind.has_challenger else Kind.CHALLENGE
        return replace(tuning.choices, kind=kind)

    def _play_battle(self) -> None:
        battle = self._session.battle
        rounds = max(battle.match.rounds, self._tuning.usual_rounds)
        plan = Plan(Kind.MELEE, battle.paths, (), battle.rules, rounds)
        if len(battle.paths) == 2 and is_played_exactly(battle.rules):
            plan = replace(plan, rounds=None, permute=True)
        chosen = battle.paths[min(self._session.selection.warrior, len(battle.paths) - 1)]
        self.start(plan if battle.match.seed is None else replace(plan, seed=battle.match.seed), chosen)

    def _show_stored_run(self, run: int) -> None:
        from corewin_py.qt.features.tournament.playing import stored_report

        if self._may_stop():
            store = self._tuning.store()
            self._session.jobs.start(lambda job: stored_report(store, run, job), self._show, key=self)
            self.dock.panel.begin(None, self._tuning.warrior)
            self._show(replace(self.report, stage=Stage.ENDED))
            self.dock.reveal()

    def _pause(self, paused: bool) -> None:
        if self._job:
            self._job.pause() if paused else self._job.resume()
        self._show(self.report)

    def _show(self, report: Report) -> None:
        self.report = report
        self.dock.panel.show_report(report, bool(self._job and self._job.paused))
        self._tuning.playing.emit(report.stage is not Stage.ENDED)
        self._tuning.percent_played.emit(int(100 * report.progress.share) if report.progress else 0)
        if report.stage is Stage.ENDED:
            self._session.actions["pause_tournament"].setChecked(False)
        self._enable()

    def _finish(self, report: Report) -> None:
        self._show(report)
        self._tuning.store_changed.emit()
        results = report.standings and report.standings.results
        if results and results.complete and (challenger := results.tournament.challenger) is not None:
            played = results.tournament
            self._session.checks.scored.emit(
                played.files[challenger], played.entrants[challenger].warrior, played.rules
            )
            self._tuning.challenge_played.emit()
        notices, documents = self._session.notices, self._session.documents

        def is_users(path: Path) -> bool:
            return path == self._tuning.warrior or path in documents.unfiled_texts()

        if preset := report.preset:
            offer = f"Switch to {preset}", partial(self._tuning.choose_preset, preset)
            notices.warn(f"Not played: {report.error}.", offer, topic=_TOPIC)
        # A warrior that the user has just broken must not drop out unnoticed.
        elif file := next((each for each in report.skipped if is_users(each.path)), None):
            text = f"{file.path.name} does not assemble, so it did not play."
            notices.warn(
                text, ("Show", lambda: self._edit(file.path, file.line)), topic=_TOPIC, error_in=file.path
            )
        elif report.error:
            notices.warn(f"Tournament: {report.error}.", topic=_TOPIC)

    def _enable(self) -> None:
        actions, playing = self._session.actions, self.report.stage is not Stage.ENDED
        has_results = self.dock.built and self.dock.panel.standings is not None
        for name in ("score_warrior", "rank_warrior"):
            actions[name].setEnabled(self._tuning.challenge is not None)
        actions["play_match"].setEnabled(len(self._session.battle.paths) > 1)
        actions["run_again"].setEnabled(self._tuning.last_plan is not None)
        actions["pause_tournament"].setEnabled(playing)
        actions["cancel_tournament"].setEnabled(playing)
        actions["export_results"].setEnabled(has_results and not self._exporter.busy)

    def _may_stop(self) -> bool:
        progress = self.report.progress
        if self.report.stage is Stage.ENDED or not progress or progress.seconds < _WORTH_ASKING_SECONDS:
            return True
        question = "A tournament is being played. Stop it and drop its results?"
        return choose(self._session.window, question, Button.Yes | Button.No) == Button.Yes

    def _edit(self, path: Path, line: int) -> None:
        self._session.docks.unmaximise()
        self._session.selection.open_file.emit(path.resolve(), line)
