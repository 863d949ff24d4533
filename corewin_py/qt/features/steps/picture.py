"""A picture of how a step fills the core."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from corewin_py.qt.state.theme import Theme, faint
from corewin_py.tuning.steps import Numbers, hit_addresses, longest_gap

# More hits than this would fill every pixel.
_MOST_HITS = 512
_MARGIN = 10
_TALLEST_ROW = 56
Align = Qt.AlignmentFlag


class FillPicture(QWidget):
    """The core as a strip, drawn again each time the hits have doubled. The longest gap is shaded."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._size = 1
        self.title = ""
        self.rows: list[Numbers] = []
        self.setAccessibleName("How the step fills the core")
        self.setMinimumSize(200, 120)
        theme.changed.connect(self.update)

    def show_step(self, title: str, core_size: int, step: int, most_hits: int = _MOST_HITS) -> None:
        hits = hit_addresses(core_size, step, min(most_hits, _MOST_HITS))
        counts = sorted({min(2**power, len(hits)) for power in range(1, _MOST_HITS.bit_length())})
        self.title, self._size, self.rows = title, core_size, [hits[:count] for count in counts]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, line = self._theme.colour, self.fontMetrics().height()
        left = _MARGIN + self.fontMetrics().horizontalAdvance("Hits") + 8
        right = (
            self.width() - _MARGIN - self.fontMetrics().horizontalAdvance(f"{max(self._size, 1000):,}") - 8
        )
        top = _MARGIN + 2.5 * line
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("base"))
            if not self.rows:
                return
            painter.drawText(QRectF(_MARGIN, _MARGIN, self.width(), line), Align.AlignLeft, self.title)
            painter.setPen(colour("muted"))
            self._draw_labels(painter, QRectF(left, top - line, right - left, line), "Hits", "Gap")
            painter.drawText(QRectF(left, top - line, right - left, line), Align.AlignLeft, "0")
            painter.drawText(
                QRectF(left, top - line, right - left, line), Align.AlignRight, f"{self._size:,}"
            )
            height = min((self.height() - top - _MARGIN) / len(self.rows), _TALLEST_ROW)
            earlier = 0
            for number, hits in enumerate(self.rows):
                strip = QRectF(left, top + (number + 0.1) * height, right - left, 0.75 * height)
                self._draw_strip(painter, strip, hits, earlier)
                earlier = len(hits)

    def _draw_strip(self, painter: QPainter, strip: QRectF, hits: Numbers, earlier: int) -> None:
        """The hits from `earlier` on are new since the strip above."""
        colour, scale = self._theme.colour, strip.width() / self._size
        start, length = longest_gap(self._size, hits)
        painter.fillRect(strip, colour("alternate"))
        gap = QRectF(strip.left() + start * scale, strip.top(), length * scale, strip.height())
        painter.fillRect(gap, faint(colour("warning"), 0.3))
        for role, part in (("accent", hits[earlier:]), ("muted", hits[:earlier])):
            painter.setPen(colour(role))
            columns = np.unique((strip.left() + part * scale).round()).tolist()
            painter.drawLines([QLineF(x, strip.top(), x, strip.bottom() - 1) for x in columns])
        painter.setPen(colour("text"))
        self._draw_labels(painter, strip, f"{len(hits):,}", f"{length:,}")

    def _draw_labels(self, painter: QPainter, strip: QRectF, before: str, after: str) -> None:
        flags = Align.AlignRight | Align.AlignVCenter | Qt.TextFlag.TextDontClip
        painter.drawText(QRectF(0, strip.top(), strip.left() - 8, strip.height()), flags, before)
        painter.drawText(QRectF(0, strip.top(), self.width() - _MARGIN, strip.height()), flags, after)
