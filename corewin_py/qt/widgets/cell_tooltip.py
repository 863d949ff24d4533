"""The tooltip of a cell or a block of cells. These functions run on the engine's thread."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from corewin_py.base.wording import counted
from corewin_py.debug.views import Touch
from corewin_py.qt.state.anatomies import MatchAnatomies
from corewin_py.qt.widgets.raster import raster_of

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

SEARCH_TILES = 64


def most_active_cell(first: int, span: int, debugger: Debugger) -> int:
    """The cell that represents a block: one with a breakpoint, or a process, or else the latest event."""
    first %= debugger.core_size
    while span > 1:
        part = max(1, span // SEARCH_TILES)
        parts = ceil(min(span, debugger.core_size - first) / part)
        survey = debugger.survey(first, part, parts)
        age = np.where(survey.event == Touch.NONE, np.iinfo(np.int64).max, survey.age)
        best = np.lexsort((age, survey.process < 0, survey.breakpoint == 0))[0]
        first, span = first + int(best) * part, part
    return first


def cell_tooltip(first: int, span: int, signed: bool, anatomies: MatchAnatomies, debugger: Debugger) -> str:
    """The tooltip for `span` cells from `first`."""
    raster = raster_of(debugger)
    address = most_active_cell(first, span, debugger)
    cell = debugger.cells(address, 1)[0]
    names = [warrior.name for warrior in debugger.status().warriors]
    code = cell.instruction.text(raster.size, shape=raster.shape, signed=signed)
    lines = ["   ".join([raster.text(address), *cell.labels[:1], code])]
    survey = debugger.survey(address, 1, 1)
    touch, warrior, age = Touch(survey.event[0]), int(survey.warrior[0]), int(survey.age[0])
    if touch == Touch.LOADED and warrior >= 0:
        lines.append(f"Loaded with {names[warrior]}")
    elif touch != Touch.NONE:
        who = f" by {names[warrior]}" if warrior >= 0 else ""
        when = f"{counted(age, 'step')} ago" if age else "just now"
        lines.append(f"{touch.name.capitalize()}{who}, {when}")
    if cell.source:
        lines.append(
            f"{names[cell.source.warrior]}, line {cell.source.line}: {' '.join(cell.source.text.split())}"
        )
    if cell.origin and (part := anatomies.part(cell.origin)):
        lines.append(f"Part of {names[cell.origin.warrior]}'s {part.name}")
    if cell.processes:
        lines.append(counted(cell.processes, "process", "processes"))
    for number in cell.breakpoints:
        lines.append(
            f"{'Tracked by b' if debugger.breakpoint(number).settings.tracking else 'B'}reakpoint {number}"
        )
    if span > 1:
        last = min(first + span, raster.size) - 1
        lines.append(f"This block is cells {raster.text(first)} to {raster.text(last)}")
    return "\n".join(lines)
