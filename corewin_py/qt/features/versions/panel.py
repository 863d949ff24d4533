"""The Versions panel: a list and a chart of the warrior's versions, above the selected one's comparison."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QLocale, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QComboBox,
    QInputDialog,
    QProgressBar,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from corewin_py.mars.match import Match
from corewin_py.qt.features.versions.chart import ScoreChart
from corewin_py.qt.features.versions.comparison_view import ComparisonView
from corewin_py.qt.features.versions.swap import Side, VersionSwap
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.runtime.playing import job_threads
from corewin_py.qt.session import Session
from corewin_py.qt.state.action_table import native_text
from corewin_py.qt.widgets.challenge_bar import ChallengeBar
from corewin_py.qt.widgets.controls import Strip, action_button, name_control, stack
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.plain import plain_label
from corewin_py.qt.widgets.tables import ColumnTable
from corewin_py.tournament.formats import Column
from corewin_py.tournament.history import History
from corewin_py.tournament.store import Store, StoredScore, Version
from corewin_py.tuning.comparison import Comparison, Matchup, assemble_version, compare


class VersionsPanel(QWidget):
    """Shows the versions of the warrior being tuned. It reads the store and plays only while on screen."""

    def __init__(self, session: Session, dock: Dock, swap: VersionSwap) -> None:
        super().__init__()
        self.history = History()
        self._session, self._dock, self._swap = session, dock, swap
        self._path = Path()
        self._text: str | None = None  # the file's, as the user sees it
        self._newest_run: int | None = None
        self._compared: object = None  # identifies the comparison that is shown or under way
        self.table = ColumnTable[Version]("Versions", session.theme, lambda version: version.number)
        self.chart = ScoreChart(session.theme)
        self.comparison = ComparisonView(session.theme)
        self.conditions = QComboBox(
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        name_control(
            self.conditions, "Scores to show", "Scores compare only against the same files and rules"
        )
        self.restore = self._action("Restore", "Put this version's text in the editor", self._restore)
        self.rename = self._action("Name…", "Name this version, which keeps it for good", self._ask_for_name)
        self.pin = self._action("Pin", "Compare every version with this one", self._toggle_pin)
        self.show_results = self._action("Results", "Show this version's run in Results", self._show_run)
        self._empty = plain_label(role="muted")
        self._pages = QStackedWidget()
        self._lay_out()
        self.table.picked.connect(self._show_selected)
        self.table.opened.connect(lambda: self.comparison.tabs.currentWidget().setFocus())
        self.chart.picked.connect(self._select)
        self.conditions.activated.connect(self._show_versions)
        self.comparison.round_opened.connect(self._open_round)
        for signal in (session.tuning.changed, session.tuning.store_changed, dock.on_screen_changed):
            signal.connect(self._reload)
        session.documents.edited.connect(self._follow_text)
        self._reload()

    def _action(self, text: str, tip: str, handler: Callable[[Version], None]) -> QAction:
        """An action on the selected version, for a button and for the list's context menu."""
        action = QAction(text, self, toolTip=tip)
        action.triggered.connect(lambda: handler(self.table.chosen) if self.table.chosen else None)
        self.table.addAction(action)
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
        buttons = Strip()
        for action in self.table.actions():
            buttons.row.addWidget(action_button(action))
        buttons.row.addWidget(self.conditions, 1)
        buttons.row.addStretch()
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        versions = QSplitter(childrenCollapsible=False)
        versions.addWidget(self.table)
        versions.addWidget(self.chart)
        versions.setSizes([6400, 3600])
        self._content = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._content.addWidget(stack(versions, buttons, main=versions))
        self._content.addWidget(self.comparison)
        self._content.setSizes([3800, 6200])
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setWordWrap(True)
        self._empty.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # It holds the focus until the list appears.
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self._content)
        self.setFocusProxy(self._empty)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(bar)
        layout.addWidget(self._pages, 1)

    # Reading and changing the store

    def _reload(self) -> None:
        session, path = self._session, self._session.tuning.warrior
        if not self._dock.on_screen:
            if session.jobs.busy(self.comparison):
                session.jobs.discard(self.comparison)
                self._compared = None
        elif path is None:
            session.jobs.discard(self)
            self._show_empty("Open a warrior, and each version that you score appears here.")
        else:
            store = session.tuning.store()
            session.jobs.start(
                lambda job: _read_history(store, path),
                partial(self._show_history, path),
                failed=lambda error: self._show_empty(f"The versions cannot be shown: {error}."),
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
        if self._session.documents.replace_text(self._path, version.source):
            undo = native_text(QKeySequence.StandardKey.Undo)
            self._session.notices.say(f"Restored {version.title}. {undo} in the editor undoes that.")
            self._follow_text(self._path)

    def _show_run(self, version: Version) -> None:
        if score := self._score(version):
            self._session.tuning.show_run.emit(score.run)

    # The list and the chart

    def _show_empty(self, text: str) -> None:
        self._empty.setText(text)
        self._turn_to(self._empty, self._empty)

    def _turn_to(self, page: QWidget, focus: QWidget) -> None:
        focused = self.hasFocus()
        self._pages.setCurrentWidget(page)
        self.setFocusProxy(focus)
        if focused:
            self.setFocus()

    def _show_history(self, path: Path, history: History) -> None:
        """Whatever is new, a run or a version, is selected. Otherwise the selection stays."""
        same_file, known = path == self._path, {version.id for version in self.history.versions}
        self._path, self.history, self._text = path, history, self._read_text(path)
        if not history.versions:
            self._show_empty(f"Each time that you score {path.name}, its text and results are kept here.")
            return
        newest, key = next(iter(history.latest_scores.values()), None), self.conditions.currentData()
        if newest and (newest.run != self._newest_run or not same_file):
            key, self._newest_run = newest.key, newest.run
            self.table.wanted = next(each.number for each in history.versions if newest in each.scores)
        elif history.versions[-1].id not in known:
            self.table.wanted = history.versions[-1].number
        self.conditions.clear()
        for score in history.latest_scores.values():
            self.conditions.addItem(score.conditions, score.key)
        self.conditions.setCurrentIndex(max(0, self.conditions.findData(key)))
        self.conditions.setVisible(self.conditions.count() > 1)
        self._turn_to(self._content, self.table)
        self._show_versions()
        self.table.scrollTo(self.table.currentIndex())

    def _read_text(self, path: Path) -> str | None:
        with suppress(OSError):
            return self._session.documents.text(path)
        return None

    def _follow_text(self, path: Path) -> None:
        if path == self._path and self._dock.on_screen and self.history.versions:
            texts = self._text, self._read_text(path)
            self._text = texts[1]
            if any(version.source in texts for version in self.history.versions):
                self._show_versions()

    def _score(self, version: Version) -> StoredScore | None:
        """A version's last score under the chosen conditions."""
        key = self.conditions.currentData()
        return next((score for score in reversed(version.scores) if score.key == key), None)

    def _select(self, number: int) -> None:
        self.table.wanted = number
        self._show_versions()
        self.table.scrollTo(self.table.currentIndex())

    def _show_versions(self) -> None:
        def state(version: Version) -> str:
            marks = {"in the editor": version.source == self._text, "pinned": version.pinned}
            return ", ".join(mark for mark, applies in marks.items() if applies)

        def figure(name: str) -> Callable[[Version], float | None]:
            return lambda version: getattr(self._score(version), name, None)

        columns: list[Column[Version]] = [
            Column("number", "#", "The version's number", lambda version: version.number, "v{}"),
            Column("score", "Score", "Its last score against these opponents", figure("score"), "{:.1f}"),
            Column(
                "margin", "±95%", "Half the width of the score's 95% interval", figure("margin"), "±{:.1f}"
            ),
            Column("edit", "Name or edit", "Its name, or else what was changed", self._description),
            Column("state", "", "Whether it is in the editor, or pinned as the baseline", state),
            Column("created", "Made", "When it was first kept", _time_text),
        ]
        self.table.show_rows(columns, self.history.versions[::-1], _colour)
        self._show_selected()

    def _description(self, version: Version) -> str:
        return version.name or self.history.edit_summary(version)

    # The comparison

    def _show_selected(self) -> None:
        version, path = self.table.chosen, self._path
        assert version
        baseline, own_score = self.history.baseline(version), self._score(version)
        scored = [(each, score) for each in self.history.versions if (score := self._score(each))]
        self.chart.show_scores(scored, version, baseline)
        self.pin.setText("Unpin" if version.pinned else "Pin")
        self.restore.setEnabled(version.source != self._text)
        self.show_results.setEnabled(own_score is not None)
        # A version that has not played under these conditions is compared at the placements of one that has.
        score = own_score or self.history.latest_scores.get(self.conditions.currentData())
        wanted = path, version.title, baseline and baseline.title, score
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
            self.comparison.remark.setText("Press Score, and the two can be compared.")
        else:
            self._compare(path, baseline, version, score)

    def _compare(self, path: Path, old: Version, new: Version, score: StoredScore) -> None:
        store, threads, say = (
            self._session.tuning.store(),
            self._session.threads,
            self.comparison.remark.setText,
        )

        def work(job: Job) -> Comparison:
            tournament = store.load_run(score.run, job.check).tournament
            before, after = (assemble_version(version, path, tournament) for version in (old, new))

            def report(played: int, total: int) -> None:
                job.report(f"Comparing: {played:,} of {total:,} rounds played…")

            with job_threads(job, tournament.rules, threads) as executor:
                return compare(before, after, tournament, score.entrant, executor, store, report)

        say("Comparing…")
        self._session.jobs.start(
            work,
            lambda comparison: self.comparison.show_comparison(comparison, score.conditions),
            progress=say,
            failed=lambda error: say(f"They cannot be compared: {error}."),
            key=self.comparison,
        )

    def _open_round(self, matchup: Matchup, match: int, round: int) -> None:
        comparison, new = self.comparison.comparison, self.table.chosen
        old = new and self.history.baseline(new)
        assert comparison and new and old
        old_match, new_match = comparison.matches(matchup, match)
        shown, other = (
            self._side(new, new_match, matchup.position),
            self._side(old, old_match, matchup.position),
        )
        self._session.tuning.keep_warrior()  # It may be about to leave the battle.
        self._swap.open(shown, other, round, matchup.position)

    def _side(self, version: Version, match: Match, position: int) -> Side:
        """A version that is not the editor's text gets its own name, and so its own tab in the editor."""
        path = self._path
        warriors = list(match.warriors)
        if version.source != self._text:
            warriors[position] = replace(warriors[position], path=Path(f"{path.stem} v{version.number}"))
        return Side(version.title, replace(match, warriors=warriors))


def _read_history(store: Store, path: Path) -> History:
    history = History(store.versions(path))
    for version in history.versions:
        history.edit_summary(version)  # Summaries are cached, and too slow to make on the UI thread.
    return history


def _time_text(version: Version) -> str:
    time = QDateTime.fromSecsSinceEpoch(int(version.created))
    today = time.date() == QDateTime.currentDateTime().date()
    return QLocale().toString(time, "HH:mm" if today else "yyyy-MM-dd")


def _colour(column: Column[Version], version: Version) -> str | None:
    if column.key == "edit":
        return None if version.name else "muted"
    return {"margin": "muted", "created": "muted", "state": "accent"}.get(column.key)
