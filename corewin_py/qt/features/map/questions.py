"""What the map asks of the debugger. These run on the worker."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from corewin_py.debug.views import Survey
from corewin_py.qt.features.map.camera import Camera, Frame
from corewin_py.qt.widgets.raster import raster_of

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

# From this pitch on, in logical pixels, a cell has its address and opcode written in it.
LETTERED = 46


class Sighting(NamedTuple):
    frame: Frame
    survey: Survey


def is_lettered(frame: Frame) -> bool:
    return frame.pitch >= LETTERED * frame.ratio and frame.sheet.span == 1


def sight(camera: Camera, opcodes: bool, debugger: Debugger) -> Sighting:
    frame = camera.frame(raster_of(debugger))
    addresses, span = frame.addresses, frame.sheet.span
    opcodes = opcodes or is_lettered(frame)
    if not len(addresses) or (np.diff(addresses) != span).any():
        return Sighting(frame, debugger.survey_cells(addresses, opcodes=opcodes))
    return Sighting(frame, debugger.survey(int(addresses[0]), span, len(addresses), opcodes=opcodes))
