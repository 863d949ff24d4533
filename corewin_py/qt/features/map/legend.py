"""The map's legend, drawn with the map's own tiles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from corewin_py.qt.features.map.glyphs import Glyph, Outline
from corewin_py.qt.features.map.palette import (
    FAMILIES,
    FIRST_FAMILY,
    FIRST_WARRIOR,
    HEAT,
    NEXT,
    NO_PART,
    NOBODY,
    PART_COLOURS,
    SHADES,
    UNTOUCHED,
    Palette,
    kind,
)
from corewin_py.qt.state.theme import Theme

TILE = 10
MARGIN, SPACE, GAP = 5, 3, 8
MAX_NAMES = 8
MAX_NAME_WIDTH = 90
MAX_LINES = 3
EVENTS = (
    ("ran", Glyph.SQUARE),
    ("written", Glyph.CROSS),
    ("inc", Glyph.PLUS),
    ("dec", Glyph.MINUS),
    ("read", Glyph.DOT),
)


class Entry(NamedTuple):
    text: str
    kinds: tuple[int, ...]


FIRST_MARK = Entry("next", (kind(NEXT, Glyph.SQUARE),))


def entries(palette: Palette, names: tuple[str, ...], glyphs: bool) -> Iterator[Entry]:
    colour_by = palette.style.colour_by
    if colour_by == "heat":
        shades = range(0, SHADES, 4)
        yield Entry("recent to old", tuple(kind(HEAT, Glyph.SQUARE, shade=shade) for shade in shades))
    elif colour_by == "opcode":
        for index, family in enumerate(FAMILIES):
            yield Entry(family[0], (kind(FIRST_FAMILY + index, Glyph.SQUARE),))
    elif colour_by == "part":
        for part in palette.part_kinds:
            yield Entry(str(part), (kind(PART_COLOURS[part], Glyph.SQUARE),))
        yield Entry("no part", (kind(NO_PART, Glyph.CROSS if glyphs else Glyph.SQUARE),))
    else:
        for index, name in enumerate(names[:MAX_NAMES]):
            yield Entry(name, (kind(FIRST_WARRIOR + index, Glyph.SQUARE),))
        if glyphs:
            yield from (Entry(text, (kind(NOBODY, glyph),)) for text, glyph in EVENTS)
    yield FIRST_MARK
    if glyphs:
        yield Entry("process", (kind(NOBODY, Glyph.PROCESS),))
    yield Entry(
        "breakpoint", tuple(kind(UNTOUCHED, Glyph.BLANK, each) for each in (Outline.SQUARE, Outline.CIRCLE))
    )
    yield Entry("tracked", (kind(UNTOUCHED, Glyph.BLANK, Outline.TRACKED),))


class Legend(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Map legend")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.85)
        self.setFont(font)
        self.entries: tuple[Entry, ...] = ()
        self._theme = theme
        self._palette: Palette | None = None

    def set_entries(self, palette: Palette, names: tuple[str, ...], glyphs: bool) -> None:
        wanted = tuple(entries(palette, names, glyphs))
        if (wanted, palette) != (self.entries, self._palette):
            self.entries, self._palette = wanted, palette
            self.setAccessibleDescription(", ".join(entry.text for entry in wanted))
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        lines = max((line for _, _, line in self._flow()), default=0) + 1
        return QSize(0, min(lines, MAX_LINES) * self.fontMetrics().height() + 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, ratio = self.fontMetrics(), self.devicePixelRatioF()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._theme.colour("core"))
            painter.setPen(self._theme.colour("muted"))
            for entry, x, line in self._flow():
                assert self._palette is not None
                top = 1 + line * metrics.height()
                pixels = self._palette.picture(np.array([entry.kinds]), round(TILE * ratio))
                image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888)
                image.setDevicePixelRatio(ratio)
                painter.drawImage(QPointF(x, top + (metrics.height() - TILE + 2) // 2), image)
                left = x + TILE * len(entry.kinds) + SPACE
                painter.drawText(QRectF(left, top, self.width(), metrics.height()), entry.text)

    def _flow(self) -> Iterator[tuple[Entry, int, int]]:
        """Each entry with its left edge and its line. If one line will not do, the marks start the second."""
        metrics = self.fontMetrics()
        texts = [
            metrics.elidedText(each.text, Qt.TextElideMode.ElideRight, MAX_NAME_WIDTH)
            for each in self.entries
        ]
        widths = [
            TILE * len(entry.kinds) + SPACE + metrics.horizontalAdvance(text)
            for entry, text in zip(self.entries, texts, strict=True)
        ]
        wraps = MARGIN + sum(widths) + GAP * (len(widths) - 1) > self.width()
        x, line = MARGIN, 0
        for entry, text, width in zip(self.entries, texts, widths, strict=True):
            if x > MARGIN and (x + width > self.width() or (wraps and entry is FIRST_MARK and not line)):
                x, line = MARGIN, line + 1
            yield Entry(text, entry.kinds), x, line
            x += width + GAP
