"""The bands that name a warrior's parts in the gutter."""

from collections.abc import Container, Iterable, Mapping
from functools import partial
from itertools import groupby, pairwise

from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QPainter

from corewin_py.anatomy.model import Anatomy, Part
from corewin_py.qt.features.editor.buffer import Buffer, SourceAnatomy
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.runtime.jobs import Jobs
from corewin_py.qt.state.anatomies import find_anatomies
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.part_colours import part_colour
from corewin_py.qt.state.theme import Theme, faint

_EDGE = 2  # pixels


class PartFinder(QObject):
    """Keeps each buffer's `anatomy` that of the last text that assembled."""

    def __init__(self, buffers: Buffers, battle: Battle, jobs: Jobs) -> None:
        super().__init__(buffers)
        self._battle, self._jobs = battle, jobs
        buffers.analysed.connect(self._find)
        buffers.removed.connect(lambda buffer: jobs.discard((self, buffer)))

    def _find(self, buffer: Buffer) -> None:
        warrior, rules = buffer.analysis and buffer.analysis.warrior, self._battle.rules
        if warrior and warrior.instructions:
            self._jobs.start(
                lambda job: SourceAnatomy(warrior.source, *find_anatomies([warrior], rules, job)),
                buffer.set_anatomy,
                failed=partial(_forget, buffer),
                key=(self, buffer),
            )


def _forget(buffer: Buffer, _: Exception) -> None:
    """There are no bands, as when the core is too large. The battle reports that."""
    buffer.set_anatomy(None)


def parts_by_line(anatomy: Anatomy, moved: Mapping[int, int]) -> dict[int, Part]:
    """Each line's part, once the lines have `moved`. A comment or a new line inside a part belongs to it."""
    # A FOR or an EQU may put one line in several parts. It is shown in the one that starts first.
    parts = {moved[line]: part for part in reversed(anatomy.parts) for line in part.lines if line in moved}
    for above, below in pairwise(sorted(parts)):
        if parts[above] is parts[below]:
            parts |= dict.fromkeys(range(above + 1, below), parts[above])
    return parts


def paint_bands(
    painter: QPainter,
    theme: Theme,
    rows: Iterable[tuple[int, QRectF]],
    parts: Mapping[int, Part],
    marked: Container[int],
) -> None:
    """Paint the bands in the `rows` of each line. Names run upwards, clear of the lines that are `marked`."""
    painter.save()
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 0.85)
    painter.setFont(font)
    for part, group in groupby(rows, lambda row: parts.get(row[0])):
        if part is None:
            continue
        lines, colour = list(group), part_colour(theme, part.kind)
        band = lines[0][1].united(lines[-1][1]).adjusted(0, 0, 0, -1)
        painter.fillRect(band, faint(colour, 0.22))
        painter.fillRect(QRectF(band.left(), band.top(), _EDGE, band.height()), colour)
        runs = [list(run) for busy, run in groupby(lines, lambda row: row[0] in marked) if not busy]
        if (run := max(runs, key=len, default=None)) and part.name != "padding":
            painter.setPen(theme.colour("text"))
            _paint_name(painter, run[0][1].united(run[-1][1]).adjusted(_EDGE, 1, 0, -1), part.name)
    painter.restore()


def _paint_name(painter: QPainter, box: QRectF, name: str) -> None:
    """The name, if all of it fits."""
    if painter.fontMetrics().horizontalAdvance(name) > box.height():
        return
    painter.save()
    painter.translate(box.bottomLeft())
    painter.rotate(-90)
    painter.drawText(QRectF(0, -1, box.height(), box.width()), Qt.AlignmentFlag.AlignCenter, name)
    painter.restore()
