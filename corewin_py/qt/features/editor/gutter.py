"""The margin beside the code: parts, breakpoints, line numbers, run counts and processes."""

from collections.abc import Container, Iterator, Mapping
from math import log

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QPlainTextEdit, QToolTip, QWidget

from corewin_py.anatomy.model import Part
from corewin_py.qt.features.editor.bands import paint_bands
from corewin_py.qt.features.editor.marks import Marks
from corewin_py.qt.state.documents import LineFigure
from corewin_py.qt.state.theme import Theme, faint
from corewin_py.qt.widgets.breakpoint_marker import paint_marker
from corewin_py.qt.widgets.plain import tooltip

_MARKER = 15  # pixels across
_GAP = 3
_TIP = 5  # of the arrow on the next line to run
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def short_count(count: int) -> str:
    """A count in at most four characters."""
    for unit in ("", "k", "M"):
        if count < (1000 if unit else 10_000):
            return f"{count}{unit}"
        count //= 1000
    return f"{count}G"


class Gutter(QWidget):
    """Paints a source's marks. `colour` is its warrior's, or None for a file that is not in the battle."""

    clicked = Signal(int, bool)  # line, with Shift

    def __init__(self, edit: QPlainTextEdit, theme: Theme) -> None:
        super().__init__(edit)
        self.setAccessibleName("Breakpoints and line numbers")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._edit, self._theme = edit, theme
        self.marks = Marks()
        self.halted: Container[int | None] = ()  # ids of breakpoints
        self.loaded_lines: Container[int] | None = None  # those that are as in core; None if all are
        self.colour: QColor | None = None
        self.show_runs = False
        self.figures: Mapping[int, LineFigure] = {}  # such as each line's share of losses
        self.parts: Mapping[int, Part] = {}  # their bands lie behind the breakpoints, and so take no width

    def wanted_width(self) -> int:
        return _MARKER + sum(self._columns()) + _GAP

    def line_at(self, y: int) -> int | None:
        return next((line for line, row in self._rows() if row.top() <= y < row.bottom()), None)

    def describe(self, line: int) -> str:
        marks, sentences = self.marks, []
        if figure := self.figures.get(line):
            sentences.append(figure.tip)
        if line in marks.next_lines:
            sentences.append("This warrior runs this line next.")
        if count := marks.processes.get(line):
            sentences.append(f"Processes here or on a copy: {count:,}")
        if count := marks.runs.get(line):
            sentences.append(f"Times run: {count:,}")
        for state in marks.breakpoints.get(line, ()):
            kind = "Tracker" if state.settings.tracking else "Breakpoint"
            off = "" if state.settings.enabled else " (disabled)"
            sentences.append(f"{kind} {state.id}{off}: hits {state.hits:,}, copies {state.copies:,}")
        if self.loaded_lines is not None and line not in self.loaded_lines:
            sentences.append("Edited since the last reload.")
        text = "\n".join(sentences) or "Click for a breakpoint (F9). Shift+click tracks copies (Shift+F9)."
        return f"{text}\nPart: {self.parts[line].name}" if line in self.parts else text

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            line = self.line_at(event.y())
            QToolTip.showText(event.globalPos(), tooltip(self.describe(line) if line else ""), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (line := self.line_at(int(event.position().y()))):
            self.clicked.emit(line, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._edit.wheelEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        numbers, figures, runs, processes = self._columns()
        current = self._edit.textCursor().blockNumber() + 1
        most_runs = max(self.marks.runs.values(), default=1)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self._theme.colour("alternate"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font())
            column = QRectF(0, 0, _MARKER + 1, self.height())
            rows = (
                (line, QRectF(0, row.top(), _MARKER + 1, row.height()) & column) for line, row in self._rows()
            )
            paint_bands(painter, self._theme, rows, self.parts, self.marks.breakpoints)
            for line, row in self._rows():
                top, height = row.top(), min(row.height(), self._edit.fontMetrics().height() + 1)
                here = {state.id: state.settings for state in self.marks.breakpoints.get(line, ())}
                centre = QPointF(_MARKER / 2 + 1, top + height // 2 + 0.5)
                paint_marker(painter, centre, self._theme, here, self.halted)
                painter.setPen(self._theme.colour("text" if line == current else "muted"))
                painter.drawText(QRectF(_MARKER, top, numbers - _GAP, height), _RIGHT, str(line))
                left = _MARKER + numbers
                if figure := self.figures.get(line):
                    self._paint_figure(
                        painter, QRectF(left, top, figures - 1, height), figure.text, figure.weight, "error"
                    )
                if runs and (count := self.marks.runs.get(line)):
                    box, weight = (
                        QRectF(left + figures, top, runs - 1, height),
                        log(count + 1) / log(most_runs + 1),
                    )
                    self._paint_figure(painter, box, short_count(count), weight, "warning")
                if processes and line in self.marks.processes:
                    self._paint_processes(
                        painter, QRectF(left + figures + runs, top + 1, processes, height - 2), line
                    )
                if self.loaded_lines is not None and line not in self.loaded_lines:
                    painter.fillRect(
                        QRectF(self.width() - 2, top, 2, row.height()), self._theme.colour("warning")
                    )

    def _font(self) -> QFont:
        font = self._edit.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        return font

    def _columns(self) -> tuple[int, int, int, int]:
        """The widths for line numbers, figures, run counts and processes. A run does not change them."""
        digit = QFontMetrics(self._font()).horizontalAdvance("0")
        numbers = digit * max(2, len(str(self._edit.blockCount()))) + 2 * _GAP
        figures = max((digit * len(each.text) + 2 * _GAP for each in self.figures.values()), default=0)
        if self.colour is None:
            return numbers, figures, 0, 0
        return numbers, figures, (4 * digit + 2 * _GAP) * self.show_runs, 4 * digit + _TIP

    def _rows(self) -> Iterator[tuple[int, QRectF]]:
        block = self._edit.firstVisibleBlock()
        while block.isValid():
            row = self._edit.blockBoundingGeometry(block).translated(self._edit.contentOffset())
            if row.top() > self.height():
                return
            yield block.blockNumber() + 1, row
            block = block.next()

    def _paint_figure(self, painter: QPainter, box: QRectF, text: str, weight: float, role: str) -> None:
        painter.fillRect(box, faint(self._theme.colour(role), 0.08 + 0.32 * weight))
        painter.setPen(self._theme.colour("text"))
        painter.drawText(box.adjusted(0, 0, -2, 0), _RIGHT, text)

    def _paint_processes(self, painter: QPainter, box: QRectF, line: int) -> None:
        text = short_count(self.marks.processes[line])
        body = box.adjusted(0, 0, -_TIP + 1, 0)
        body.setLeft(body.right() - max(12, painter.fontMetrics().horizontalAdvance(text) + 4))
        painter.setPen(Qt.PenStyle.NoPen)
        if line in self.marks.next_lines:
            painter.setBrush(self._theme.colour("next"))
            tip = QPointF(box.right() + 1, box.center().y())
            painter.drawPolygon([body.topLeft(), body.topRight(), tip, body.bottomRight(), body.bottomLeft()])
        elif self.colour:
            painter.setBrush(self.colour)
            painter.drawRoundedRect(body, 3, 3)
        painter.setPen(self._theme.colour("base"))
        painter.drawText(body, Qt.AlignmentFlag.AlignCenter, text)
