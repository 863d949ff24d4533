"""One version against its baseline: the verdict, each opponent, the rounds that flipped, and the diff."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGridLayout, QPushButton, QStyleOptionViewItem, QTabWidget, QVBoxLayout, QWidget

from corewin_py.base.tables import Column
from corewin_py.matches.intervals import Estimate
from corewin_py.qt.features.versions.diff import DiffView
from corewin_py.qt.runtime.jobs import Jobs
from corewin_py.qt.state.families import LineupFamilies
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import KeepColourDelegate
from corewin_py.qt.widgets.plain import ElidedLabel
from corewin_py.qt.widgets.plots import outcome_column
from corewin_py.qt.widgets.tables import ArrayColumn, ArrayTable, ColumnTable, Index, number_column
from corewin_py.store.store import Version
from corewin_py.tuning.comparison import FAMILY_COLUMNS, MORE, NO_FLIPS, Comparison, Matchup, matchup_columns

# Its cells are painted by `_IntervalDelegate`. The blanks give it its width.
_INTERVAL = Column[Matchup | Comparison](
    "interval",
    f"worse{' ' * 10}better",
    "The change and its 95% interval. A change is real if its line does not cross 0",
    lambda row: row.change.value,
    " ",
)
_INTERVAL_AT = [column.key for column in FAMILY_COLUMNS].index("margin") + 1  # in both tables


class Tab(IntEnum):
    OPPONENTS = 0
    FAMILIES = 1
    FLIPPED = 2
    DIFF = 3


def _change_role(change: Estimate) -> str:
    if not change.significant:
        return "muted"
    return "ok" if change.value > 0 else "error"


class _IntervalDelegate(KeepColourDelegate):
    """Draws each row's change as a point on a line as long as its interval, all to one scale."""

    def __init__(self, table: ColumnTable[Any], theme: Theme) -> None:
        super().__init__(table)
        self.reach = 1.0  # the change at either edge
        self._table, self._theme = table, theme

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        change, box = self._table.rows[self._table.item_at(index.row())].change, option.rect.toRectF()

        def point(value: float) -> QPointF:
            return box.center() + QPointF(value / self.reach * (box.width() / 2 - 8), 0)

        colour = self._theme.colour(_change_role(change))
        painter.save()
        painter.setPen(self._theme.colour("border"))
        painter.drawLine(QPointF(box.center().x(), box.top()), QPointF(box.center().x(), box.bottom()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour, 2, c=Qt.PenCapStyle.RoundCap))
        painter.setBrush(colour)
        painter.drawLine(point(change.value - change.margin), point(change.value + change.margin))
        painter.drawEllipse(point(change.value), 2.5, 2.5)
        painter.restore()


class ComparisonView(QWidget):
    """`comparison` is None until the rounds have been played. The diff is shown at once."""

    round_opened = Signal(object, int, int)  # Matchup, match, round

    def __init__(self, theme: Theme, jobs: Jobs) -> None:
        super().__init__()
        self.comparison: Comparison | None = None
        self._names, self._title = ("", ""), ""
        self.verdict, self.remark = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.more = QPushButton("Play More")
        self.more.setToolTip(f"Play on to {MORE} times the rounds, to see a smaller change")
        self.opponents = ColumnTable[Matchup]("Change against each opponent", theme, lambda row: row.opponent)
        self.families = ColumnTable[Comparison]("Change against each family", theme, lambda row: row.family)
        self._known_families = LineupFamilies(jobs, self)
        self.flipped = ArrayTable("Rounds that flipped", theme)
        self.diff = DiffView(theme)
        self.tabs = QTabWidget(documentMode=True)
        for widget, title, tip in (
            (self.opponents, "Opponents", "The change against each opponent. Enter lists its flipped rounds"),
            (self.families, "Families", "The change against each family. Enter lists its flipped rounds"),
            (
                self.flipped,
                "Flipped Rounds",
                "Rounds that the two versions ended differently. Enter debugs one",
            ),
            (self.diff, "Diff", "The lines that differ from the baseline"),
        ):
            self.tabs.setTabToolTip(self.tabs.addTab(widget, title), tip)
        self._intervals = {each: _IntervalDelegate(each, theme) for each in (self.opponents, self.families)}
        for table, delegate in self._intervals.items():
            table.setItemDelegateForColumn(_INTERVAL_AT, delegate)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.setSpacing(1)
        layout.addLayout(heading := QGridLayout())
        heading.setContentsMargins(6, 0, 3, 0)
        heading.addWidget(self.verdict, 0, 0)
        heading.addWidget(self.remark, 1, 0)
        heading.addWidget(self.more, 0, 1, 2, 1)
        heading.setColumnStretch(0, 1)
        self.more.hide()
        layout.addWidget(self.tabs, 1)
        self.opponents.opened.connect(lambda item: self._show_flipped(self.opponents.rows[item]))
        self.families.opened.connect(lambda item: self._show_flipped(self.families.rows[item]))
        self._known_families.found.connect(self._fill_changes)
        self.flipped.opened.connect(self._open)

    def show_versions(self, old: Version | None, new: Version) -> None:
        """Show the diff, and forget the last comparison."""
        self.comparison, self._names = None, (f"v{old.number}" if old else "", f"v{new.number}")
        self.diff.show_sources(old.source if old else None, new.source)
        self._title = f"{new.title} against {old.title}" if old else new.title
        self.verdict.setText(self._title)
        self.more.hide()
        self.tabs.setTabText(Tab.FLIPPED, "Flipped Rounds")
        self.tabs.setTabText(Tab.DIFF, "Diff" if old else "Source")
        had_only_source = not self.tabs.isTabVisible(Tab.OPPONENTS)
        for tab in (Tab.OPPONENTS, Tab.FAMILIES, Tab.FLIPPED):
            self.tabs.setTabVisible(tab, old is not None)
        if old and had_only_source:
            self.tabs.setCurrentIndex(Tab.OPPONENTS)
        self._fill_tables()

    def show_comparison(self, comparison: Comparison, conditions: str) -> None:
        self.comparison = comparison
        verdict, *remarks = comparison.sentences()
        self.verdict.setText(f"{self._title}. {verdict}")
        self.more.setText("Play More")
        self.more.setVisible(comparison.undecided)
        self.remark.setText(" ".join([f"{conditions}.", *remarks]))
        self.tabs.setTabText(Tab.FLIPPED, f"Flipped Rounds ({len(comparison.flips):,})")
        self._fill_tables()

    def _fill_changes(self) -> None:
        comparison = self.comparison
        families = self._known_families.of(comparison.lineup) if comparison else {}
        matchups = sorted(comparison.matchups if comparison else (), key=lambda each: each.change.value)
        self._fill(self.opponents, matchup_columns(families), matchups)
        self._fill(self.families, FAMILY_COLUMNS, comparison.against_families(families) if comparison else [])

    def _fill(self, table: ColumnTable[Any], columns: Sequence[Column[Any]], rows: Sequence[Any]) -> None:
        titles = dict(zip(("old", "new"), self._names, strict=True))
        # The interval's line gives the verdict, in less room.
        columns = [
            replace(each, title=titles.get(each.key, each.title)) for each in columns if each.key != "verdict"
        ]
        columns.insert(_INTERVAL_AT, _INTERVAL)
        self._intervals[table].reach = max(
            [1.0, *(abs(each.change.value) + each.change.margin for each in rows)]
        )
        table.show_rows(columns, rows, _colour)

    def _fill_tables(self) -> None:
        matchups, flips = (
            (self.comparison.matchups, self.comparison.flips) if self.comparison else ((), NO_FLIPS)
        )
        old, new = self._names
        self._fill_changes()

        def opponent(flip: int) -> str:
            return matchups[int(flips["matchup"][flip])].opponent

        flip_columns = [
            ArrayColumn("Opponent", "The opponent", flips["matchup"], opponent, numeric=False),
            outcome_column(f"With {old}", "How the round ended for the baseline", flips["old"]),
            outcome_column(f"With {new}", "How the round ended for the selected version", flips["new"]),
            number_column("Round", "Double-click a round, or press Enter, to debug it", flips["round"] + 1),
        ]
        if flips["match"].any():
            meaning = "Several matches are played with P-space, and after Play More"
            flip_columns.append(number_column("Match", meaning, flips["match"] + 1))
        self.flipped.show_columns(flip_columns)
        self.flipped.select(0)

    def _show_flipped(self, row: Matchup | Comparison) -> None:
        """Go to an opponent's or a family's flipped rounds, and to one that changed the way its score did."""
        assert self.comparison
        matchups = row.matchups if isinstance(row, Comparison) else [row]
        flips = self.comparison.flips[self.flipped.order]
        theirs = np.isin(flips["matchup"], [self.comparison.matchups.index(each) for each in matchups])
        typical = theirs & ((flips["new"] < flips["old"]) == (row.change.value > 0))
        if theirs.any():
            self.tabs.setCurrentIndex(Tab.FLIPPED)
            self.flipped.selectRow(int(np.argmax(typical if typical.any() else theirs)))
            self.flipped.scrollTo(self.flipped.currentIndex(), self.flipped.ScrollHint.PositionAtTop)
            self.flipped.setFocus()

    def _open(self, item: int) -> None:
        assert self.comparison
        flip = self.comparison.flips[item]
        self.round_opened.emit(
            self.comparison.matchups[flip["matchup"]], int(flip["match"]), int(flip["round"])
        )


def _colour(column: Column[Any], row: Matchup | Comparison) -> str | None:
    if column.key == "difference":
        return _change_role(row.change)
    return "muted" if column.key == "margin" else None
