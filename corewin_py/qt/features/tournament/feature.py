"""Joining tournaments to the window: the actions, the dialog, the job and the dock."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from corewin_py.mars.match import Match
from corewin_py.qt.features.tournament.dialog import MOST_ROUNDS, SetupDialog
from corewin_py.qt.features.tournament.dock import ResultsDock
from corewin_py.qt.features.tournament.exporting import Exporter
from corewin_py.qt.features.tournament.jobs import Lane, Report, Stage, TournamentJob
from corewin_py.qt.session import Session
from corewin_py.qt.widgets.plain import Button, choose
from corewin_py.tournament.plan import DEFAULT_ROUNDS, Plan
from corewin_py.tournament.schedule import Kind

# A tournament that has run for less than this is stopped without asking.
_WORTH_ASKING_SECONDS = 10
_TOPIC = "tournament"


def install(session: Session) -> None:
    Tournaments(session)


class Tournaments(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plan: Plan | None = None
        self._session, actions = session, session.actions
        self._lane = Lane("corewin-tournament", self)
        percent = QAction(session.theme.icon("mdi6.percent-outline"), "Percentages", self, checkable=True)
        percent.setToolTip("Show percentages, not counts")
        percent.setChecked(session.settings.get("tournament/percent", False))
        percent.toggled.connect(lambda on: session.settings.set("tournament/percent", on))
        self.dock = ResultsDock(session.engine, session.theme, percent)
        self.dock.bar.add_buttons(
            *(
                actions[name]
                for name in ("pause_tournament", "cancel_tournament", "run_again", "new_tournament")
            ),
            percent,
            actions["export_results"],
            session.docks.maximise_action(self.dock, session.theme.icon("mdi6.arrow-expand")),
        )
        self._exporter = Exporter(self.dock, session.notices)
        self.dock.show_empty(
            f"Scores over many rounds appear here: choose Tournament > {actions['new_tournament'].toolTip()}."
        )
        session.docks.add(self.dock, "results")
        self.dock.rounds.opened.connect(self._debug)
        self.dock.file_opened.connect(self._edit)
        self._lane.told.connect(self._show)
        self._exporter.ready_changed.connect(self._enable)
        for name, handler in (
            ("new_tournament", self._set_up),
            ("challenge", self._play_battle),
            ("run_again", lambda: self.plan and self.start(self.plan)),
            ("pause_tournament", self._pause),
            ("cancel_tournament", lambda: self._lane.control.cancel()),
            ("show_results", self.dock.reveal),
            ("export_results", self._exporter.ask),
        ):
            actions.bind(name, handler)
        session.battle.changed.connect(self._enable)
        session.before_close(self._may_stop)
        for lane in (self._lane, self.dock.rounds.lane, self._exporter.lane):
            session.on_close(lane.close)
        self._enable()

    def start(self, plan: Plan, chosen: Path | None = None) -> None:
        """Play, with each warrior as it stands in the editor. The focus stays where it is."""
        if not self._may_stop():
            return
        self.plan = plan
        self._session.notices.withdraw(_TOPIC)
        self._session.actions["pause_tournament"].setChecked(False)
        self._lane.start(TournamentJob(plan, self._texts(plan), self._session.threads))
        self.dock.begin(chosen)
        self._show(Report())
        self.dock.show()
        self.dock.raise_()

    def _texts(self, plan: Plan) -> dict[Path, str]:
        battle, texts = self._session.battle, {}
        with suppress(OSError):  # The job will meet the same trouble, and report it.
            for path in (path for side in plan.files() for path in side):
                if (text := self._session.documents.unsaved_text(path.resolve())) is not None:
                    texts[path.resolve()] = text
                elif not path.is_absolute():
                    texts[path.resolve()] = battle.read(path)
        return texts

    def _set_up(self) -> None:
        session, battle = self._session, self._session.battle
        dialog = SetupDialog(session.window, session.theme, self._suggestion(), battle.paths, battle.rules)
        dialog.accepted.connect(lambda: self._accept(dialog))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _suggestion(self) -> Plan:
        """The last tournament, or else the battle's first warrior against the last opponents."""
        if self.plan and self.plan.warriors != self._session.battle.paths:
            return self.plan
        settings, battle = self._session.settings, self._session.battle
        stored = [Path(str(each)) for each in settings.get("tournament/opponents", list[str]())]
        opponents = tuple(path for path in stored if path.exists()) or battle.paths[1:]
        return Plan(Kind.CHALLENGE, battle.paths[:1], opponents, battle.rules, self._usual_rounds())

    def _usual_rounds(self) -> int:
        return min(max(1, self._session.settings.get("tournament/rounds", DEFAULT_ROUNDS)), MOST_ROUNDS)

    def _accept(self, dialog: SetupDialog) -> None:
        settings, plan = self._session.settings, dialog.plan
        assert plan
        settings.set("tournament/rounds", plan.rounds or self._usual_rounds())
        if plan.opponents:
            settings.set("tournament/opponents", [str(path) for path in plan.opponents])
        self.start(plan)

    def _play_battle(self) -> None:
        battle = self._session.battle
        plan = Plan(
            Kind.MELEE, battle.paths, (), battle.rules, max(battle.match.rounds, self._usual_rounds())
        )
        chosen = battle.paths[min(self._session.selection.warrior, len(battle.paths) - 1)]
        self.start(plan if battle.match.seed is None else replace(plan, seed=battle.match.seed), chosen)

    def _pause(self, paused: bool) -> None:
        control = self._lane.control
        control.pause() if paused else control.resume()
        self._show(self.dock.report)

    def _show(self, report: Report) -> None:
        self.dock.show_report(report, self._lane.control.paused)
        if report.stage is Stage.ENDED:
            self._session.actions["pause_tournament"].setChecked(False)
            self._warn_of_trouble(report)
        self._enable()

    def _warn_of_trouble(self, report: Report) -> None:
        """A warrior that the user has just broken must not drop out unnoticed."""
        edited = [
            file for file in report.skipped if self._session.documents.unsaved_text(file.path) is not None
        ]
        if edited:
            file = edited[0]
            text = f"{file.path.name} does not assemble, so it did not play."
            self._session.notices.warn(text, ("Show", lambda: self._edit(file.path, file.line)), topic=_TOPIC)
        elif report.trouble:
            self._session.notices.warn(f"Tournament: {report.trouble}.", topic=_TOPIC)

    def _enable(self) -> None:
        actions, playing = self._session.actions, self.dock.report.stage is not Stage.ENDED
        actions["challenge"].setEnabled(len(self._session.battle.paths) > 1)
        actions["run_again"].setEnabled(self.plan is not None)
        actions["pause_tournament"].setEnabled(playing)
        actions["cancel_tournament"].setEnabled(playing)
        actions["export_results"].setEnabled(self._exporter.ready)

    def _may_stop(self) -> bool:
        report = self.dock.report
        if (
            report.stage is Stage.ENDED
            or not report.progress
            or report.progress.seconds < _WORTH_ASKING_SECONDS
        ):
            return True
        question = "A tournament is being played. Stop it and drop its results?"
        return choose(self._session.window, question, Button.Yes | Button.No) == Button.Yes

    def _debug(self, match: Match, round: int, seat: int) -> None:
        self._session.open_round(match, round, warrior=seat)

    def _edit(self, path: Path, line: int) -> None:
        self._session.docks.unmaximise()
        self._session.selection.open_file.emit(path.resolve() if path.is_absolute() else path, line)
