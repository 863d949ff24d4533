"""Draws the rows of a core view."""

from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from corewin_py.debug.stop import Halt
from corewin_py.debug.views import CellView
from corewin_py.qt.features.coreview.columns import (
    LINE_NUMBER_WIDTH,
    TAGS_WIDTH,
    Columns,
    Line,
    operand_tags,
    origin_text,
    shorten,
)
from corewin_py.qt.features.coreview.page import Page
from corewin_py.qt.state.anatomies import NOT_FOUND, MatchAnatomies
from corewin_py.qt.state.part_colours import part_colour
from corewin_py.qt.state.theme import Theme, faint
from corewin_py.qt.widgets.breakpoint_marker import Shape, paint_marker, paint_shape

TAG_ROLES = {"A": "ok", "B": "accent"}
_PART_EDGE = 2  # pixels


@dataclass(frozen=True)
class Highlights:
    """What to highlight on a page: next instructions, where warriors died, the halt's causes, and parts."""

    next_addresses: frozenset[int] = frozenset()
    deaths: frozenset[int] = frozenset()
    halts: tuple[Halt, ...] = ()
    anatomies: MatchAnatomies = NOT_FOUND


class RowPainter:
    """Paints a page's rows in layers: background, text, then markers and tags."""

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
        self._parts = {cell.address: marks.anatomies.part(cell.origin) for cell in page.cells}
        runs = groupby(page.cells, lambda cell: self._parts[cell.address])
        self._named = {next(cells).address for _, cells in runs}

    def background(self, top: int, cell: CellView, selection: QColor | None) -> None:
        row = QRectF(0, top, self._columns.end, self._height)
        if selection:
            self._painter.fillRect(row, selection)
        if cell.address in self._marks.next_addresses:
            now = self._page.preview is not None and self._page.preview.address == cell.address
            self._painter.fillRect(row, faint(self._colours["next"], 0.2 if now else 0.08))
        if cell.address in self._marks.deaths:
            self._painter.fillRect(row, faint(self._colours["muted"], 0.22))
        if cell.owner is not None:
            left = round(self._columns.stripe + self._columns.character / 2)
            self._painter.fillRect(left, top, 3, self._height, self._owners[cell.owner])
        if part := self._parts[cell.address]:
            colour, left = part_colour(self._theme, part.kind), round(self._columns.source) - _PART_EDGE
            self._painter.fillRect(row.adjusted(left, 0, 0, 0), faint(colour, 0.1))
            self._painter.fillRect(left, top, _PART_EDGE, self._height, colour)

    def text(self, top: int, cell: CellView, line: Line) -> None:
        columns, y = self._columns, top + self._baseline
        painter, colours = self._painter, self._colours
        painter.setPen(colours["next" if cell.address in self._marks.next_addresses else "muted"])
        painter.drawText(QPointF(columns.stripe - len(line.address) * columns.character, y), line.address)
        painter.setPen(colours["muted" if cell.owner is None else "text"])
        painter.drawText(QPointF(columns.opcode, y), line.opcode)
        painter.drawText(QPointF(columns.a, y), line.a)
        processes = line.processes or "died" * (cell.address in self._marks.deaths)
        busy = processes or cell.address in self._tags
        room = columns.characters(columns.b, columns.tags if busy else columns.end)
        painter.drawText(QPointF(columns.b, y), shorten(line.b, room))
        if processes:
            painter.setPen(colours["text"])
            left = columns.source - (len(processes) + 0.7) * columns.character
            painter.drawText(QPointF(left, y), processes)
        if cell.source:
            self._origin(y, cell.address, cell.source.warrior, cell.source.line, line)

    def markers_and_tags(
        self, top: int, cell: CellView, pending_removal: tuple[int, int] | None, hovered: bool
    ) -> None:
        """Paint the breakpoint marker and the operands' tags."""
        centre = QPointF(round(self._columns.address / 2) - 0.5, top + self._height // 2 + 0.5)
        here = {
            each: self._page.breakpoints[each]
            for each in cell.breakpoints
            if (cell.address, each) != pending_removal
        }
        halts = [halt.breakpoint for halt in self._marks.halts if halt.address == cell.address]
        if hovered and not here:
            paint_shape(self._painter, centre, Shape.FIXED, self._colours["muted"], filled=False)
        paint_marker(self._painter, centre, self._theme, here, halts)
        for place, (name, is_target) in enumerate(self._tags.get(cell.address, ())):
            self._tag(top, place, name, is_target)

    def _origin(self, y: int, address: int, warrior: int, number: int, line: Line) -> None:
        columns, painter = self._columns, self._painter
        if line.label:
            painter.setPen(self._owners.get(warrior) or self._theme.warrior(warrior))
            room = columns.characters(columns.label, columns.opcode) - 1
            painter.drawText(QPointF(columns.label, y), shorten(line.label, room))
        room = columns.characters(columns.source, columns.end)
        part = self._parts[address]
        if part and address in self._named and room >= LINE_NUMBER_WIDTH:
            # The first row of a part has its name, in place of the line number if need be.
            name = shorten(part.name, room)
            room -= len(name) + 1
            painter.setPen(self._colours["text"])
            painter.drawText(QPointF(columns.source + (room + 1) * columns.character, y), name)
        painter.setPen(faint(self._colours["muted"], 0.85))
        painter.drawText(QPointF(columns.source, y), origin_text(number, line, room))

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
