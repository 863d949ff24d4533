"""Icons drawn from the Material Design Icons font.

The font comes with QtAwesome. Importing that would load eleven other fonts and most of Qt, which takes a
fifth of the window's start, so only its files are used.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

# The glyphs fill their squares, and look better with a margin.
_GLYPH_SHARE = 0.875


def font_icon(name: str, colour: QColor, disabled_colour: QColor) -> QIcon:
    """The icon of a name such as "mdi6.play". It keeps the colours, so changing them recolours it."""
    family, codes = _font()
    return QIcon(
        _GlyphEngine(family, chr(int(codes[name.removeprefix("mdi6.")], 16)), colour, disabled_colour)
    )


@cache
def _font() -> tuple[str, dict[str, str]]:
    """The font's family, and the hexadecimal code of each icon."""
    package = find_spec("qtawesome")
    assert package and package.submodule_search_locations
    folder = Path(package.submodule_search_locations[0], "fonts")
    font, names = (next(folder.glob(f"materialdesignicons6-*.{suffix}")) for suffix in ("ttf", "json"))
    number = QFontDatabase.addApplicationFont(str(font))
    return QFontDatabase.applicationFontFamilies(number)[0], json.loads(names.read_bytes())


class _GlyphEngine(QIconEngine):
    def __init__(self, family: str, glyph: str, colour: QColor, disabled_colour: QColor) -> None:
        super().__init__()
        self._family, self._glyph, self._colours = family, glyph, (colour, disabled_colour)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        font = QFont(self._family)
        font.setPixelSize(max(1, round(_GLYPH_SHARE * rect.height())))
        painter.save()
        painter.setFont(font)
        painter.setPen(self._colours[mode == QIcon.Mode.Disabled])
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._glyph)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        if not pixmap.isNull():
            with QPainter(pixmap) as painter:
                self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _GlyphEngine(self._family, self._glyph, *self._colours)
