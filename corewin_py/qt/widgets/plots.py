"""A base class for plots of results, and the colours of wins, ties and losses."""

from collections.abc import Mapping, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QToolTip, QVBoxLayout, QWidget

from corewin_py.mars.layout import Array
from corewin_py.matches.counts import Outcome
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plain import tooltip
from corewin_py.qt.widgets.tables import ArrayColumn

# Blue and orange, which the colour-blind can tell apart.
OUTCOME_ROLES = {Outcome.WIN: "accent", Outcome.TIE: "muted", Outcome.LOSS: "warning"}
_LOSS_FILL = QColor("#e8912d")


def outcome_fill(theme: Theme, outcome: Outcome) -> QColor:
    return (theme.colour("accent"), theme.colour("border"), _LOSS_FILL)[outcome]


def outcome_column(title: str, meaning: str, outcomes: Array) -> ArrayColumn:
    """A table's column of Win, Tie and Loss, each in its colour."""
    return ArrayColumn(
        title,
        meaning,
        outcomes,
        lambda item: Outcome(outcomes[item]).name.title(),
        numeric=False,
        colour=lambda item: OUTCOME_ROLES[outcomes[item]],
    )


class _NumberAxis(pg.AxisItem):  # type: ignore[misc]
    """An axis that writes its numbers in full. pyqtgraph's own writes 20,000 as 2e+04."""

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [f"{round(value * scale, 6):z,.15g}" for value in values]


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """A plot in the theme's colours. A subclass gives the tooltip and the double click at each point."""

    def __init__(self, name: str, theme: Theme, axisItems: Mapping[str, pg.AxisItem] | None = None) -> None:
        axes = {side: _NumberAxis(side) for side in ("left", "bottom")}
        super().__init__(enableMenu=False, axisItems={**axes, **(axisItems or {})})
        self.theme = theme
        self.view = self.getPlotItem().getViewBox()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(100, 50)
        self.getPlotItem().hideButtons()
        self.view.disableAutoRange()
        theme.changed.connect(self.recolour)

    def describe(self, x: float, y: float) -> str:
        """The tooltip at a point, in the plot's coordinates."""
        raise NotImplementedError

    def open_at(self, x: float, y: float) -> None:
        """Respond to a double click."""
        raise NotImplementedError

    def recolour(self) -> None:
        self.setBackground(self.theme.colour("base"))
        for side in ("left", "bottom"):
            axis = self.getPlotItem().getAxis(side)
            axis.setPen(self.theme.colour("border"))
            axis.setTextPen(self.theme.colour("muted"))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (point := self._point(event.position().toPoint())):
            self.open_at(*point)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            point = self._point(event.pos())
            QToolTip.showText(event.globalPos(), tooltip(self.describe(*point) if point else ""), self)
            return True
        return bool(super().viewportEvent(event))

    def _point(self, position: QPoint) -> tuple[float, float] | None:
        scene = self.mapToScene(position)
        point = self.view.mapSceneToView(scene)
        return (point.x(), point.y()) if self.view.sceneBoundingRect().contains(scene) else None


class _Legend(QLabel):
    def __init__(self, theme: Theme, words: tuple[str, str, str]) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText)
        self._theme, self._words = theme, words
        theme.changed.connect(self._recolour)
        self._recolour()

    def _recolour(self) -> None:
        fills = (outcome_fill(self._theme, outcome).name() for outcome in Outcome)
        pairs = zip(fills, self._words, strict=True)
        keys = (f'<font color="{fill}">■</font> {word}' for fill, word in pairs if word)
        self.setText(" &nbsp;".join(keys))


def captioned(plot: Plot, caption: QLabel, legend: tuple[str, str, str]) -> QWidget:
    """The plot under a line with its caption, and a word for each outcome's colour that it uses."""
    caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    line = QHBoxLayout()
    line.setContentsMargins(6, 1, 6, 1)
    line.addWidget(caption, 1)
    line.addWidget(_Legend(plot.theme, legend))
    whole = QWidget()
    layout = QVBoxLayout(whole)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    layout.addLayout(line)
    layout.addWidget(plot, 1)
    layout.addStretch()
    return whole
