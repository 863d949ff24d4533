"""The Versions panel: a list and a chart of the warrior's versions, above the selected one's comparison."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QInputDialog,
    QProgressBar,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from corewin_py.matches.executor import Threads
from corewin_py.qt.features.versions.comparison_view import ComparisonView
from corewin_py.qt.features.versions.swap import Side, VersionSwap
from corewin_py.qt.features.versions.version_list import VersionList
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.runtime.playing import progress_text
from corewin_py.qt.session import Session
from corewin_py.qt.state.tuning import subject
from corewin_py.qt.widgets.challenge_bar import ChallengeBar
from corewin_py.qt.widgets.controls import action_button
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.placeholder import Placeholder
from corewin_py.store.history import History
from corewin_py.store.store import Store, StoredScore, Version
from corewin_py.tournament.plan import Plan, make_tournament
from corewin_py.tournament.schedule import Tournament
from corewin_py.tuning.comparison import Comparison, Matchup, assemble_version, compare

_SCORE_FIRST = "Press Score, and the two can be compared under these rules and opponents."


class VersionsPanel(QWidget):
    """Shows the versions of the warrior being tuned. It reads the store and plays only while on screen."""

    def __init__(self, session: Session, dock: Dock, swap: VersionSwap) -> None:
        super().__init__()
        self._session, self._dock, self._swap = session, dock, swap
        self._path = Path()
        self._compared: object = None  # identifies the comparison that is shown or under way
        self.restore = self._action("Restore", "Put this version's text in the editor", self._restore)
        self.rename = self._action("Name…", "Name this version, which keeps it for good", self._ask_for_name)
        self.pin = self._action("Pin", "Compare every version with this one", self._toggle_pin)
        self.show_results = self._action("Results", "Show this version's run in Results", self._show_run)
        self.versions = VersionList(session.theme, [self.restore, self.rename, self.pin, self.show_results])
        self.comparison = ComparisonView(session.theme, session.jobs)
        self._content = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._pages = Placeholder(self._content, self.versions.table)
        self._lay_out()
        self.versions.shown.connect(self._show_selected)
        self.versions.table.opened.connect(lambda: self.comparison.tabs.currentWidget().setFocus())
        self.comparison.round_opened.connect(self._open_round)
        for signal in (session.tuning.changed, session.tuning.store_changed, dock.on_screen_changed):
            signal.connect(self._reload)
        session.documents.edited.connect(self._follow_text)
        self._reload()

    def _action(self, text: str, tip: str, handler: Callable[[Version], None]) -> QAction:
        """An action on the selected version."""
        action = QAction(text, self, toolTip=tip)
        action.triggered.connect(lambda: handler(self.versions.selected) if self.versions.selected else None)
        return action

    def _lay_out(self) -> None:
        bar = ChallengeBar(self._session.tuning, self._session.battle)
        progress = QProgressBar(textVisible=False)
        progress.hide()
        progress.setAccessibleName("Tournament's progress")
        progress.setFixedSize(140, 8)
        self._session.tuning.playing.connect(progress.setVisible)
        self._session.tuning.percent_played.connect(progress.setValue)
        bar.row.addWidget(progress)
        bar.row.addWidget(action_button(self._session.actions["score_warrior"], "Score"))
        self._content.addWidget(self.versions)
        self._content.addWidget(self.comparison)
        self._content.setSizes([3800, 6200])
        self.setFocusProxy(self._pages)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(bar)
        layout.addWidget(self._pages, 1)

    def _reload(self) -> None:
        session, path = self._session, self._session.tuning.warrior
        if not self._dock.on_screen:
            if session.jobs.busy(self.comparison):
                session.jobs.discard(self.comparison)
                self._compared = None
        elif path is None:
            session.jobs.discard(self)
            self._pages.show_message("Open a warrior, and each version that you score appears here.")
        else:
            store = session.tuning.store()
            session.jobs.start(
                lambda job: _read_history(store, path),
                partial(self._show_history, path),
                failed=lambda error: self._pages.show_message(f"The versions cannot be shown: {error}."),
                key=self,
            )

    def _change_store(self, change: Callable[[Store], None]) -> None:
        tuning = self._session.tuning
        self._session.jobs.start(lambda job: change(tuning.store()), lambda _: tuning.store_changed.emit())

    def _toggle_pin(self, version: Version) -> None:
        path = self._path
        self._change_store(lambda store: store.pin(path, None if version.pinned else version))

    def _ask_for_name(self, version: Version) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Name This Version")
        dialog.setLabelText(f"A name for v{version.number}. A named version is never dropped.")
        dialog.setTextValue(version.name)
        dialog.textValueSelected.connect(
            lambda name: self._change_store(lambda store: store.rename(version, name))
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _restore(self, version: Version) -> None:
        """Put a version in the editor, once the text that it replaces is safe as a version too."""
        session, path, text = self._session, self._path, self._editor_text()

        def put() -> None:
            if path != self._path:
                return
            if self._editor_text() != text:  # It was edited in the meantime.
                self._restore(version)
            elif session.documents.replace_text(path, version.source):
                # The next edit is then made from this version.
                session.tuning.record_version(path, version.source)
                session.notices.say(
                    f"Restored {version.title}. The text that it replaced is in Versions too."
                )
                self._follow_text(path)

        if text is None or any(text == each.source for each in self.versions.history.versions):
            put()
        else:
            session.tuning.record_version(path, text, f"Before restoring v{version.number}", then=put)

    def _show_run(self, version: Version) -> None:
        if score := self.versions.score(version):
            self._session.tuning.show_run.emit(score.run)

    def _show_history(self, path: Path, history: History) -> None:
        self._path = path
        self.versions.show_history(history, self._editor_text())
        if history.versions:
            self._pages.show_content()
        else:
            self._pages.show_message(
                f"Each time that you score {path.name}, its text and results are kept here."
            )

    def _editor_text(self) -> str | None:
        with suppress(OSError):
            return self._session.documents.text(self._path)
        return None

    def _follow_text(self, path: Path) -> None:
        if path == self._path and self._dock.on_screen:
            self.versions.show_editor_text(self._editor_text())

    def _show_selected(self) -> None:
        version, path = self.versions.selected, self._path
        if version is None:
            return
        baseline, own_score = self.versions.history.baseline(version), self.versions.score(version)
        self.pin.setText("Unpin" if version.pinned else "Pin")
        self.restore.setEnabled(version.source != self.versions.editor_text)
        self.show_results.setEnabled(own_score is not None)
        # A version that has not played under these conditions is compared at the placements of one that has.
        score = own_score or self.versions.latest_score
        # Unless the user has picked other scores, a verdict is taken to be about what the bar names.
        plan = self._session.tuning.challenge if self.versions.conditions.currentIndex() == 0 else None
        wanted = version.id, version.title, baseline and baseline.title, score, plan and subject(plan)
        if wanted == self._compared:
            return
        self._compared = wanted
        self._session.jobs.discard(self.comparison)
        self.comparison.show_versions(baseline, version)
        if baseline is None:
            self.comparison.remark.setText(
                "There is no earlier version to compare it with, and none is pinned."
            )
        elif score is None:
            self.comparison.remark.setText(_SCORE_FIRST)
        else:
            self._compare(path, baseline, version, score, plan)

    def _compare(self, path: Path, old: Version, new: Version, score: StoredScore, plan: Plan | None) -> None:
        store, threads = self._session.tuning.store(), self._session.threads
        say = self.comparison.remark.setText

        texts = self._session.documents.unfiled_texts() | {path: new.source}

        def work(job: Job) -> Comparison | None:
            tournament = store.load_run(score.run, job.check).tournament
            if plan and tournament.rules != plan.rules:
                return None
            before, after = (assemble_version(version, path, tournament) for version in (old, new))
            if plan and tournament.kind.has_challenger:
                chosen = make_tournament(plan, lambda skipped: None, texts, job.check)
                if _opponent_files(chosen, 0) != _opponent_files(tournament, score.entrant):
                    return None
            with Threads(job, tournament.rules, threads) as executor:
                return compare(before, after, tournament, score.entrant, executor, store)

        def show(comparison: Comparison | None) -> None:
            self.comparison.show_comparison(comparison, score.conditions) if comparison else say(_SCORE_FIRST)

        say("Comparing…")
        self._session.jobs.start(
            work,
            show,
            progress=lambda progress: say(progress_text("Comparing", progress)),
            failed=lambda error: say(f"They cannot be compared: {error}."),
            key=self.comparison,
        )

    def _open_round(self, matchup: Matchup, match: int, round: int) -> None:
        comparison, new = self.comparison.comparison, self.versions.selected
        old = new and self.versions.history.baseline(new)
        assert comparison and new and old
        old_match, new_match = comparison.matches(matchup, match)
        shown, other = (
            Side(version.title, f"{self._path.stem} v{version.number}", played)
            for version, played in ((new, new_match), (old, old_match))
        )
        self._swap.open(shown, other, round, matchup.position)


def _opponent_files(tournament: Tournament, entrant: int) -> set[Path]:
    return {tournament.files[each] for each in tournament.opponents(entrant)}


def _read_history(store: Store, path: Path) -> History:
    history = History(store.versions(path))
    for version in history.versions:
        history.edit_summary(version)  # Summaries are cached, and too slow to make on the UI thread.
    return history
