from dataclasses import replace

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


def test_a_name_is_whole_or_absent(qapp):
    (part,) = parts(assemble_file("dwarf", Rules()), Rules())

    def painted(name, height):
        image = QImage(20, 200, QImage.Format.Format_ARGB32)
        image.fill(0)
        with QPainter(image) as painter:
            rows = [(1, QRectF(0, 0, 20, height))]
            paint_bands(painter, Theme(Settings(None)), rows, {1: replace(part, name=name)}, ())
        return image

    assert painted("stone", 18) == painted("", 18)
    assert painted("stone", 200) != painted("", 200)
