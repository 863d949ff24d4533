"""The map's query. It runs on the engine's thread."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from corewin_py.debug.views import Survey
from corewin_py.qt.features.map.camera import Camera, Frame
from corewin_py.qt.widgets.raster import raster_of

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

# From this pitch on, in logical pixels, a cell has its address and opcode written in it.
TEXT_PITCH = 46


class MapData(NamedTuple):
    """The tiles on screen, and what the debugger recorded for each."""

    frame: Frame
    survey: Survey


def has_text(frame: Frame) -> bool:
    """Whether cells are large enough to show their address and opcode."""
    return frame.pitch >= TEXT_PITCH * frame.ratio and frame.layout.span == 1


def read_map(camera: Camera, opcodes: bool, debugger: Debugger) -> MapData:
    frame = camera.frame(raster_of(debugger))
    addresses, span = frame.addresses, frame.layout.span
    opcodes = opcodes or has_text(frame)
    if not len(addresses) or (np.diff(addresses) != span).any():
        return MapData(frame, debugger.survey_cells(addresses, opcodes=opcodes))
    return MapData(frame, debugger.survey(int(addresses[0]), span, len(addresses), opcodes=opcodes))
