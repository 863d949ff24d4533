"""Whose code a warrior's processes are running, and when that makes it another creature."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corewin_py.debug.views import Census

# The gap between the two keeps a share that wavers from flipping the creature to and fro.
CONVERTS_ABOVE = 0.40
RECOVERS_BELOW = 0.15


@dataclass(frozen=True)
class Hold:
    """The enemy that holds most of a warrior's processes, its share, and whose shape the warrior has."""

    captor: int | None = None
    share: float = 0.0
    converted_to: int | None = None


def masters(census: Census, warrior: int) -> NDArray[np.int64]:
    """For each process, the warrior that it serves: its captor, or else `warrior` itself."""
    master = np.where(census.origin_warrior >= 0, census.origin_warrior, census.writer)
    return np.where(master >= 0, master, warrior)


def next_hold(previous: Hold, census: Census, warrior: int) -> Hold:
    """The hold at a sample, given the one before. The dead keep the shape in which they died."""
    if not len(census.addresses):
        return Hold(converted_to=previous.converted_to)
    shares = np.bincount(masters(census, warrior), minlength=warrior + 1) / len(census.addresses)
    shares[warrior] = 0
    captor = int(shares.argmax())
    share = float(shares[captor])
    converted_to = previous.converted_to
    if share < RECOVERS_BELOW:
        converted_to = None
    elif share > CONVERTS_ABOVE and not _holds(shares, converted_to, CONVERTS_ABOVE):
        converted_to = captor
    elif converted_to is not None and not _holds(shares, converted_to, RECOVERS_BELOW):
        converted_to = None
    return Hold(captor if share else None, share, converted_to)


def _holds(shares: NDArray[np.float64], captor: int | None, share: float) -> bool:
    return captor is not None and captor < len(shares) and bool(shares[captor] >= share)
