"""Draws the rows of a core view."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from corewin_py.debug.stop import Halt
from corewin_py.debug.views import CellView
from corewin_py.qt.coreview.lines import (
    LINE_NUMBER_WIDTH,
    TAGS_WIDTH,
    Columns,
    Line,
    operand_tags,
    operands_onwards,
    shorten,
)
from corewin_py.qt.coreview.markers import Shape, foremost, shape_of
from corewin_py.qt.coreview.page import Page
from corewin_py.qt.map.inks import LIT, faint
from corewin_py.qt.theme import Theme

TAG_ROLES = {"A": "ok", "B": "accent"}
# In characters.
MIN_SOURCE_TEXT, WHOLE_SOURCE_TEXT = 6, 32


@dataclass(frozen=True)
class Highlights:
    """What stands out on a page. `waiting` are the addresses of all warriors' next processes."""

    waiting: frozenset[int] = frozenset()
    halts: tuple[Halt, ...] = ()


class RowPainter:
    def __init__(
        self, painter: QPainter, theme: Theme, page: Page, marks: Highlights, columns: Columns, height: int
    ) -> None:
        self._painter, self._theme, self._page, self._marks = painter, theme, page, marks
        self._columns, self._height = columns, height
        metrics = painter.fontMetrics()
        self._baseline = (height - metrics.height()) // 2 + metrics.ascent()
        self._tags = operand_tags(page.preview)
        self._colours = {role: theme.colour(role) for role in ("text", "muted", "next", "base")}
        owners = {cell.owner for cell in page.cells if cell.owner is not None}
        self._owners = {owner: theme.warrior(owner) for owner in owners}

    def background(self, top: int, cell: CellView, selection: QColor | None) -> None:
        row = QRectF(0, top, self._columns.end, self._height)
        if selection:
            self._painter.fillRect(row, selection)
        if cell.address in self._marks.waiting:
            now = self._page.preview is not None and self._page.preview.address == cell.address
            self._painter.fillRect(row, faint(self._colours["next"], 0.2 if now else 0.08))
        if cell.owner is not None:
            left = round(self._columns.stripe + self._columns.character / 2)
            self._painter.fillRect(left, top, 3, self._height, self._owners[cell.owner])

    def text(self, top: int, cell: CellView, line: Line) -> None:
        columns, y = self._columns, top + self._baseline
        painter, colours = self._painter, self._colours
        painter.setPen(colours["next" if cell.address in self._marks.waiting else "muted"])
        painter.drawText(QPointF(columns.stripe - len(line.address) * columns.character, y), line.address)
        painter.setPen(colours["muted" if cell.owner is None else "text"])
        painter.drawText(QPointF(columns.opcode, y), line.opcode)
        painter.drawText(QPointF(columns.a, y), line.a)
        busy = line.processes or cell.address in self._tags
        room = columns.characters(columns.b, columns.tags if busy else columns.end)
        painter.drawText(QPointF(columns.b, y), shorten(line.b, room))
        if line.processes:
            painter.setPen(colours["text"])
            left = columns.source - (len(line.processes) + 0.7) * columns.character
            painter.drawText(QPointF(left, y), line.processes)
        if cell.source:
            self._origin(y, cell.source.warrior, cell.source.line, line)

    def signs(self, top: int, cell: CellView, leaving: tuple[int, int] | None, hovered: bool) -> None:
        """The marker and the operands' tags."""
        centre = QPointF(round(self._columns.address / 2) - 0.5, top + self._height // 2 + 0.5)
        here = {
            each: self._page.breakpoints[each] for each in cell.breakpoints if (cell.address, each) != leaving
        }
        halts = [halt.breakpoint for halt in self._marks.halts if halt.address == cell.address]
        halting = {each: settings for each, settings in here.items() if each in halts}
        number = foremost(halting or here)
        if any(settings.tracking and settings.enabled for settings in here.values()):
            self._marker(centre, Shape.TRACKED, QColor(LIT[self._theme.dark]), filled=False, radius=6.5)
        if number is not None and not (here[number].tracking and here[number].enabled):
            colour = self._colours["next" if halting else "text" if here[number].enabled else "muted"]
            self._marker(centre, shape_of(here[number]), colour, filled=here[number].enabled)
        elif hovered:
            self._marker(centre, Shape.FIXED, self._colours["muted"], filled=False)
        elif number is not None:
            self._marker(centre, Shape.TRACKED, QColor(LIT[self._theme.dark]), filled=True, radius=1.5)
        for place, (name, is_target) in enumerate(self._tags.get(cell.address, ())):
            self._tag(top, place, name, is_target)

    def _origin(self, y: int, warrior: int, number: int, line: Line) -> None:
        columns, painter = self._columns, self._painter
        if line.label:
            painter.setPen(self._owners.get(warrior) or self._theme.warrior(warrior))
            room = columns.characters(columns.label, columns.opcode) - 1
            painter.drawText(QPointF(columns.label, y), shorten(line.label, room))
        room = columns.characters(columns.source, columns.end)
        text = f"{number:>{LINE_NUMBER_WIDTH}}"
        if room >= len(text):
            if room > len(text) + MIN_SOURCE_TEXT:
                source = line.source if room >= WHOLE_SOURCE_TEXT else operands_onwards(line)
                text = shorten(f"{text}: {source}", room)
            painter.setPen(faint(self._colours["muted"], 0.85))
            painter.drawText(QPointF(columns.source, y), text)

    def _marker(self, centre: QPointF, shape: Shape, colour: QColor, filled: bool, radius: float = 4) -> None:
        painter = self._painter
        painter.setPen(QPen(colour, 1))
        painter.setBrush(colour if filled else Qt.BrushStyle.NoBrush)
        if shape is Shape.FIXED:
            painter.drawRect(QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius))
        elif shape is Shape.CUSTOM:
            corners = ((0, -1), (1, 0), (0, 1), (-1, 0))
            painter.drawPolygon([centre + QPointF(*corner) * (radius + 1.2) for corner in corners])
        else:
            painter.drawEllipse(centre, radius + 0.3, radius + 0.3)

    def _tag(self, top: int, place: int, name: str, is_target: bool) -> None:
        painter, colour = self._painter, self._theme.colour(TAG_ROLES[name])
        width = round(TAGS_WIDTH * self._columns.character / 2)
        box = QRectF(
            round(self._columns.tags) + place * (width + 1) + 0.5, top + 2.5, width - 1, self._height - 5
        )
        painter.setPen(colour)
        painter.setBrush(colour if is_target else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 2.5, 2.5)
        painter.save()
        font = QFont(painter.font())
        font.setPointSizeF(font.pointSizeF() * 0.8)
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(self._colours["base"] if is_target else colour)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
        painter.restore()
