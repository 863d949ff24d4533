"""A picture of the distances at which a quickscan sees an enemy."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from corewin_py.qt.state.theme import Theme, faint
from corewin_py.qt.widgets.controls import show_tip
from corewin_py.tuning.check.model import Check, ProbeResult

_MARGIN = 8
_STRIP_HEIGHT = 22
# How many pixels beside a probe's band the mouse may be.
_REACH = 4
Align = Qt.AlignmentFlag


class CoveragePicture(QWidget):
    """The distances as a strip, with a band for each probe. Overlaps are darker, and faulty probes red."""

    picked = Signal(int)  # an index into the probes
    opened = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._check: Check | None = None
        self._selected: ProbeResult | None = None
        self.setAccessibleName("The distances that the probes cover")
        self.setFixedHeight(_STRIP_HEIGHT + self.fontMetrics().height() + _MARGIN)
        theme.changed.connect(self.update)

    def show_probes(self, check: Check, selected: ProbeResult | None) -> None:
        self._check, self._selected = check, selected
        self.update()

    def band(self, distances: range) -> QRectF:
        """Where some distances are drawn."""
        assert self._check is not None
        possible = self._check.distances
        scale = (self.width() - 2 * _MARGIN) / len(possible)
        left = _MARGIN + (distances.start - possible.start) * scale
        return QRectF(left, _MARGIN / 2, max(2.0, len(distances) * scale), _STRIP_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        check, colour = self._check, self._theme.colour
        if check is None or not check.distances:
            return
        strip = self.band(check.distances)
        with QPainter(self) as painter:
            painter.fillRect(strip, colour("hover"))
            for probe in check.probes:
                if probe.distances:
                    role = "error" if probe.is_faulty else "accent"
                    painter.fillRect(self.band(probe.distances), faint(colour(role), 0.7))
            if self._selected and self._selected.distances:
                painter.setPen(colour("text"))
                painter.drawRect(self.band(self._selected.distances).adjusted(-1, -2, 1, 1))
            painter.setPen(colour("muted"))
            labels = QRectF(strip.left(), strip.bottom() + 2, strip.width(), self.fontMetrics().height())
            painter.drawText(labels, Align.AlignLeft, f"{check.distances[0]:,}")
            painter.drawText(labels, Align.AlignHCenter, "the enemy's distance")
            painter.drawText(labels, Align.AlignRight, f"{check.distances[-1]:,}")

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and self._check:
            index = self._probe_at(event.pos().x())
            show_tip("" if index is None else _tip(self._check.probes[index]), event.globalPos(), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._probe_at(event.position().x())) is not None:
            self.picked.emit(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (index := self._probe_at(event.position().x())) is not None:
            self.opened.emit(index)

    def _probe_at(self, x: float) -> int | None:
        probes = self._check.probes if self._check else ()
        bands = {index: self.band(probe.distances) for index, probe in enumerate(probes) if probe.distances}
        near = [index for index, band in bands.items() if band.left() - _REACH <= x <= band.right() + _REACH]
        return min(near, key=lambda index: abs(bands[index].center().x() - x), default=None)


def _tip(probe: ProbeResult) -> str:
    return f"Line {probe.line} sees an enemy loaded from {probe.distances[0]:,} to {probe.distances[-1]:,}"
