"""The Versions panel: a list and a chart of the warrior's versions, above the selected one's comparison."""

from collections.abc import Callable, Mapping
from contextlib import suppress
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

from corewin_py.base.refusal import Refusal
from corewin_py.matches.executor import Threads
from corewin_py.qt.features.versions.comparison_view import ComparisonView
from corewin_py.qt.features.versions.swap import Side, VersionSwap
from corewin_py.qt.features.versions.version_list import VersionList
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.runtime.playing import progress_text
from corewin_py.qt.session import Session
from corewin_py.qt.state.tuning import Subject, subject
from corewin_py.qt.widgets.challenge_bar import ChallengeBar
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.placeholder import Placeholder
from corewin_py.store.history import History
from corewin_py.store.score_keys import file_keys, files_of
from corewin_py.store.store import Store, StoredScore, Version
from corewin_py.tournament.plan import Plan, make_tournament
from corewin_py.tuning.comparison import MORE, Comparison, Matchup, assemble_version, compare

_SCORE_FIRST = "Press Score, and the two can be compared under these rules and opponents."


class VersionsPanel(QWidget):
    """Shows the versions of the warrior being tuned. It reads the store and plays only while on screen."""

    def __init__(self, session: Session, dock: Dock, swap: VersionSwap) -> None:
        super().__init__()
        self._session, self._dock, self._swap = session, dock, swap
        self._path = Path()
        self._compared: object = None  # identifies the comparison that is shown or under way
        self._times: dict[tuple[int, int, int], int] = {}  # after Play More, by the two versions and the run
        self._subject: Subject | None = None
        self._file_key: str | None = None  # of scores with that subject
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
        self.comparison.more.clicked.connect(self._play_more)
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
        progress.setFixedSize(80, 8)
        self._session.tuning.playing.connect(progress.setVisible)
        self._session.tuning.percent_played.connect(progress.setValue)
        bar.row.addWidget(progress)
        bar.add_score_buttons(self._session.actions)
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
        session, plan = self._session, self._session.tuning.challenge
        if not self._dock.on_screen:
            if session.jobs.busy(self.comparison):
                session.jobs.discard(self.comparison)
                self._compared = None
        elif plan is None:
            session.jobs.discard(self)
            self._pages.show_message("Open a warrior, and each version that you score appears here.")
        else:
            self._read_history(plan)

    def _read_history(self, plan: Plan) -> None:
        session, seen = self._session, self.versions.history.newest_score
        store, texts = session.tuning.store(), session.documents.unfiled_texts()
        if subject(plan) != self._subject:  # The old scores must not stand under the new bar meanwhile.
            self._subject, self._file_key = subject(plan), None
            if plan.warriors[0] == self._path:
                self.versions.show_history(self.versions.history, self._editor_text(), None)
        known = self._file_key

        def work(job: Job) -> tuple[History, str | None]:
            history = History(store.versions(plan.warriors[0]))
            for version in history.versions:
                history.edit_summary(version)  # Summaries are cached, and too slow to make on the UI thread.
            newest = history.newest_score
            if newest is None or (known and (newest == seen or files_of(newest.key) == known)):
                return history, known
            return history, _file_key(plan, texts, job)

        session.jobs.start(
            work,
            lambda found: self._show_history(plan.warriors[0], *found),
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

    def _show_history(self, path: Path, history: History, file_key: str | None) -> None:
        self._path, self._file_key = path, file_key
        self.versions.show_history(history, self._editor_text(), file_key)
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
        wanted = version.id, version.title, baseline and baseline.title, score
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
            self._compare(path, baseline, version, score)

    def _play_more(self) -> None:
        """Add rounds to the comparison that is shown, or stop doing so."""
        view, new = self.comparison, self.versions.selected
        old = new and self.versions.history.baseline(new)
        score = new and (self.versions.score(new) or self.versions.latest_score)
        assert view.comparison and new and old and score
        if self._session.jobs.busy(view):
            self._session.jobs.discard(view)
            view.show_comparison(view.comparison, score.conditions)
        else:
            self._compare(self._path, old, new, score, MORE * view.comparison.times)
            view.more.setText("Cancel")

    def _compare(self, path: Path, old: Version, new: Version, score: StoredScore, times: int = 0) -> None:
        """Compare over so many `times` the run's rounds. By default that is as many as the last time."""
        store, threads = self._session.tuning.store(), self._session.threads
        say, key = self.comparison.remark.setText, (old.id, new.id, score.run)
        times = times or self._times.get(key, 1)

        def work(job: Job) -> Comparison:
            tournament = store.load_run(score.run, job.check).tournament
            before, after = (assemble_version(version, path, tournament) for version in (old, new))
            with Threads(job, tournament.rules, threads) as executor:
                return compare(before, after, tournament, score.entrant, executor, store, times)

        def show(comparison: Comparison) -> None:
            self._times[key] = times
            self.comparison.show_comparison(comparison, score.conditions)

        def fail(error: Exception) -> None:
            self.comparison.more.hide()
            say(f"They cannot be compared: {error}.")

        say("Comparing…")
        self._session.jobs.start(
            work,
            show,
            progress=lambda progress: say(progress_text("Comparing", progress)),
            failed=fail,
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


def _file_key(plan: Plan, texts: Mapping[Path, str], job: Job) -> str | None:
    """The file key that a challenge's score would have, or None if it cannot be played."""
    # Only the challenger's path counts, and its text may be half typed.
    texts = {**texts, plan.warriors[0].resolve(): "jmp 0, 0"}
    with suppress(Refusal, OSError):
        return file_keys(make_tournament(plan, lambda skipped: None, texts, job.check))[0]
    return None
