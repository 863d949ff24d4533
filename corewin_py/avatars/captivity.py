"""Captive processes, which run an enemy's code, and the conversion of a creature that has many."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corewin_py.debug.views import Census

# Two thresholds, so that a share that hovers near one does not make the creature flicker.
CONVERTS_ABOVE = 0.40
RECOVERS_BELOW = 0.15


@dataclass(frozen=True)
class Captivity:
    """The enemy that has captured most of a warrior's processes, and the share that it has.

    `converted_to` is the enemy whose shape the creature has taken, if any.
    """

    captor: int | None = None
    share: float = 0.0
    converted_to: int | None = None


def code_owners(census: Census, warrior: int) -> NDArray[np.int64]:
    """For each process, the warrior whose code it is running: its captor, or else `warrior` itself."""
    owner = np.where(census.origin_warrior >= 0, census.origin_warrior, census.writer)
    return np.where(owner >= 0, owner, warrior)


def next_captivity(previous: Captivity, census: Census, warrior: int) -> Captivity:
    """A warrior's captivity now, given that at the previous sample. A dead warrior stays converted."""
    if not len(census.addresses):
        return Captivity(converted_to=previous.converted_to)
    shares = np.bincount(code_owners(census, warrior), minlength=warrior + 1) / len(census.addresses)
    shares[warrior] = 0
    captor = int(shares.argmax())
    share = float(shares[captor])
    converted_to = previous.converted_to
    if share < RECOVERS_BELOW:
        converted_to = None
    elif share > CONVERTS_ABOVE and not _has_share(shares, converted_to, CONVERTS_ABOVE):
        converted_to = captor
    elif converted_to is not None and not _has_share(shares, converted_to, RECOVERS_BELOW):
        converted_to = None
    return Captivity(captor if share else None, share, converted_to)


def _has_share(shares: NDArray[np.float64], captor: int | None, share: float) -> bool:
    return captor is not None and captor < len(shares) and bool(shares[captor] >= share)
