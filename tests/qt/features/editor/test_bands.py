from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from corewin_py import Rules, assemble_file, parts
from corewin_py.qt.features.editor.bands import paint_bands
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.theme import Theme


def test_a_band_that_has_barely_scrolled_into_view_is_painted_without_its_name(qapp):
    (part,) = parts(assemble_file("dwarf", Rules()), Rules())
    image = QImage(20, 20, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        paint_bands(painter, Theme(Settings(None)), [(1, QRectF(0, 0, 20, 1.5))], {1: part}, ())
    assert not any(image.pixel(x, y) for x in range(20) for y in range(2, 20))
