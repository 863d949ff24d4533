"""From a loaded instruction to its live copy, and back."""

import numpy as np

from corewin_py.debug.provenance import Origin
from corewin_py.debug.state import DebugState
from corewin_py.mars.recorded_round.wounds import live_copies


def live_address(state: DebugState, origin: Origin) -> int:
    return int(live_copies(state.wounds.now(), origin.warrior).addresses[origin.index])


def instruction_meant(state: DebugState, address: int) -> Origin | None:
    """The loaded instruction that a user means by a cell.

    That is the one whose live copy it is, even if a bomb lies there now. Failing that, it is the one that the
    cell descends from, or that was loaded there.
    """
    origin = state.sources.origin(state.recorded.origin(address))
    if origin is not None and live_address(state, origin) == address:
        return origin
    replay = state.wounds.now()
    for warrior in range(len(replay.warriors)):
        for index in np.flatnonzero(live_copies(replay, warrior).addresses == address).tolist():
            return Origin(warrior, index)
    return origin or state.sources.loaded_at(address)
