"""A warrior's versions as a table and a chart, with the choice of which scores they show."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QDateTime, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QSplitter, QVBoxLayout, QWidget

from corewin_py.base.tables import Column
from corewin_py.qt.features.versions.chart import ScoreChart
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import Strip, action_button, name_control
from corewin_py.qt.widgets.tables import ColumnTable
from corewin_py.store.history import History
from corewin_py.store.score_keys import files_of
from corewin_py.store.store import StoredScore, Version

_UNSCORED = "Not yet scored under the rules and opponents above"


class VersionList(QWidget):
    """The table and chart of a warrior's versions. `actions` become its buttons and its context menu."""

    shown = Signal()  # the selected version, or anything known about it, may have changed

    def __init__(self, theme: Theme, actions: Sequence[QAction]) -> None:
        super().__init__()
        self.history = History()
        self.editor_text: str | None = None
        self._file_key: str | None = None
        self.table = ColumnTable[Version]("Versions", theme, lambda version: version.number)
        self.table.addActions(actions)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.chart = ScoreChart(theme)
        self.conditions = QComboBox()
        self.conditions.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        name_control(
            self.conditions, "Scores to show", "Scores compare only against the same files and rules"
        )
        split = QSplitter(childrenCollapsible=False)
        split.addWidget(self.table)
        split.addWidget(self.chart)
        split.setSizes([6400, 3600])
        buttons = Strip()
        for action in actions:
            buttons.row.addWidget(action_button(action))
        buttons.row.addWidget(self.conditions, 1)
        buttons.row.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(split, 1)
        layout.addWidget(buttons)
        self.table.picked.connect(self._draw_chart)
        self.chart.picked.connect(self._select)
        self.conditions.activated.connect(self._draw)

    @property
    def selected(self) -> Version | None:
        return self.table.chosen

    @property
    def latest_score(self) -> StoredScore | None:
        """The last score of any version under the chosen conditions."""
        return self.history.latest_scores.get(self.conditions.currentData())

    def score(self, version: Version) -> StoredScore | None:
        """A version's last score under the chosen conditions."""
        key = self.conditions.currentData()
        return next((score for score in reversed(version.scores) if score.key == key), None)

    def show_history(self, history: History, editor_text: str | None, file_key: str | None) -> None:
        """List the scores that have the challenge's `file_key`, until the user picks others.

        Whatever is new, a run or a version, is selected. Otherwise the selection stays.
        """
        before, self.history, self.editor_text = self.history, history, editor_text
        key = self.conditions.currentData() if file_key == self._file_key else None
        self._file_key, number = file_key, self.table.wanted
        if (newest := history.newest_score) and newest != before.newest_score:
            key, number = None, next(each.number for each in history.versions if newest in each.scores)
        if history.versions and all(each.id != history.versions[-1].id for each in before.versions):
            number = history.versions[-1].number
        scores = sorted(history.latest_scores.values(), key=lambda each: files_of(each.key) != file_key)
        self.conditions.clear()
        if scores and files_of(scores[0].key) != file_key:
            self.conditions.addItem(_UNSCORED)
        for score in scores:
            self.conditions.addItem(score.conditions, score.key)
        self.conditions.setCurrentIndex(max(0, self.conditions.findData(key)) if key else 0)
        self.conditions.setVisible(self.conditions.count() > 1)
        self._select(number)

    def show_editor_text(self, text: str | None) -> None:
        """Mark the version, if there is one, that the editor now holds."""
        before, self.editor_text = self.editor_text, text
        if any(version.source in (before, text) for version in self.history.versions):
            self._draw()

    def _select(self, number: object) -> None:
        self.table.wanted = number
        self._draw()
        self.table.scrollTo(self.table.currentIndex())

    def _draw(self) -> None:
        def figure(name: str) -> Callable[[Version], float | None]:
            return lambda version: getattr(self.score(version), name, None)

        def description(version: Version) -> str:
            return version.name or self.history.edit_summary(version)

        def state(version: Version) -> str:
            marks = {"in the editor": version.source == self.editor_text, "pinned": version.pinned}
            return ", ".join(mark for mark, applies in marks.items() if applies)

        columns: list[Column[Version]] = [
            Column("number", "#", "The version's number", lambda version: version.number, "v{}"),
            Column("score", "Score", "Its last score against these opponents", figure("score"), "{:.1f}"),
            Column("margin", "±95%", "Half the width of the score's interval", figure("margin"), "±{:.1f}"),
            Column("edit", "Name or edit", "Its name, or else what was changed", description),
            Column("state", "", "Whether it is in the editor, or pinned as the baseline", state),
            Column("created", "Made", "When it was first kept", _time_text),
        ]
        self.table.show_rows(columns, self.history.versions[::-1], _colour)
        self._draw_chart()

    def _draw_chart(self) -> None:
        scored = [(each, score) for each in self.history.versions if (score := self.score(each))]
        selected = self.selected
        self.chart.show_scores(scored, selected, selected and self.history.baseline(selected))
        self.shown.emit()


def _time_text(version: Version) -> str:
    time = QDateTime.fromSecsSinceEpoch(int(version.created))
    return time.toString("HH:mm" if time.date() == QDateTime.currentDateTime().date() else "yyyy-MM-dd")


def _colour(column: Column[Version], version: Version) -> str | None:
    if column.key == "edit":
        return None if version.name else "muted"
    return {"margin": "muted", "created": "muted", "state": "accent"}.get(column.key)
