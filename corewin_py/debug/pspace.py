"""Immutable answers about P-space from round to round."""

from dataclasses import dataclass

from corewin_py.debug.provenance import SourceLine


@dataclass(frozen=True)
class PSpaceChange:
    """A value put into a cell of P-space: "stored" by a warrior, "edited" by the user, or a round's "result".

    A store was run by `warrior` at `writer`, and the STP there descends from `source`. It is a `brainwash` if
    that was not the warrior's own code. Of a line's stores to a cell in one round only the first and the last
    are listed, and the last stands for `times` of them.
    """

    round: int
    step: int
    cycle: int
    event: str
    before: int
    value: int
    warrior: int | None = None
    writer: int | None = None
    source: SourceLine | None = None
    brainwash: bool = False
    times: int = 1


@dataclass(frozen=True)
class PSpaceRound:
    """What a warrior did with its P-space in a round that it "won", "tied" or "lost".

    `loaded` has the first value that its own code read from each cell, and `stored` the last that it wrote to
    each. `brainwashed` names those of the stored cells whose last value an enemy's STP chose. `part` names
    the first that it started, apart from its brain, quickscan and boot.
    """

    round: int
    result: str
    loaded: dict[int, int]
    stored: dict[int, int]
    brainwashed: frozenset[int]
    part: str | None
