"""A round that records what the debugger needs to know.

This package is the only code outside the kernel that knows how those records are laid out.
"""

from corewin_py.mars.layout import NEVER, Array, ExitReason
from corewin_py.mars.record_layout import DeathCause, HaltMode, last_eighth
from corewin_py.mars.recorded_round.round import HaltRecord, RecordedRound, Recording, SavedPSpace, SavedRound

__all__ = [
    "NEVER",
    "Array",
    "DeathCause",
    "ExitReason",
    "HaltMode",
    "HaltRecord",
    "RecordedRound",
    "Recording",
    "SavedPSpace",
    "SavedRound",
    "last_eighth",
]
