"""A match's rounds played again with every use of P-space logged."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from corewin_py.debug.timeline.edit_log import EditLog, RoundEdits
from corewin_py.debug.timeline.timeline import Timeline
from corewin_py.mars.match import Match
from corewin_py.mars.recorded_round import NEVER, Array, RecordedRound, Recording, SavedPSpace, logs, reading
from corewin_py.mars.recorded_round.cycles import CycleMap

RECORDING = Recording(log="pspace_log")
# The cycles at which it is noted what has run. A stray process may run any part, but only after the chosen
# one has started.
_OPENING_CYCLES = (8, 16, 32, 64, 128, 256, 1024)


class LoggedRound(NamedTuple):
    """A round as far as it was played.

    `earliness` is, by origin, by how many of `_OPENING_CYCLES` an instruction had run: 0 if by none.
    `results` is each warrior's cell 0 before the round's result is put there, and `left` the P-space after.
    """

    edits: RoundEdits | None
    accesses: list[logs.PSpaceAccess]
    cycles: CycleMap
    steps: int
    alive: Array
    earliness: Array
    results: list[int]
    left: SavedPSpace


def log_round(timeline: Timeline, edits: RoundEdits | None, steps: int = NEVER) -> LoggedRound:
    """Play a round that has just been started with `RECORDING`."""
    recorded = timeline.recorded
    rows, earliness = list[Array](), np.zeros(len(recorded.code.cells) + 1, np.uint8)
    for cycle in _OPENING_CYCLES:
        rows += timeline.read_log(min(steps, cycle * len(recorded.warriors)))
        earliness += reading.run_counts(recorded, range(len(earliness))) > 0
    # The user may have played on past an early draw to make an edit.
    rows += timeline.read_log(steps, early_draw=not edits)
    return LoggedRound(
        edits=edits,
        accesses=logs.pspace_accesses(np.concatenate(rows)),
        cycles=timeline.edits.cycles(recorded),
        steps=recorded.steps,
        alive=recorded.counts() > 0,
        earliness=earliness,
        results=[int(each) for w in range(len(recorded.warriors)) for each in recorded.pspace(w, 0, 1)],
        left=recorded.saved_pspace(),
    )


class PSpaceReplay:
    """Plays a match from its first round on a machine of its own, and keeps what it has found."""

    def __init__(self, match: Match, progress: Callable[[float], None]) -> None:
        self._match, self._progress = match, progress
        self._rounds: list[LoggedRound] = []

    def rounds(self, count: int, edits: Mapping[int, RoundEdits]) -> list[LoggedRound]:
        """The first `count` rounds, with the user's edits by round."""
        for index, known in enumerate(self._rounds[:count]):
            if known.edits != edits.get(index):
                del self._rounds[index:]
                break
        recorded, first = None, len(self._rounds)
        for index in range(first, count):
            done, edited = (index - first) / (count - first), edits.get(index)
            self._progress(done)
            guests = edited.guests if edited else ()
            if recorded is None or recorded.guests != guests:
                recorded = RecordedRound(self._match, guests)
                recorded.set_recording(RECORDING)
            self._rounds.append(self._play(recorded, index, edited, done, 1 / (count - first)))
        return self._rounds[:count]

    def _play(
        self, recorded: RecordedRound, index: int, edits: RoundEdits | None, done: float, share: float
    ) -> LoggedRound:
        inherited = self._rounds[index - 1].left if index else None
        recorded.begin(index, inherited)
        log = EditLog(edits.edits if edits else ())
        timeline = Timeline(recorded, inherited, log, lambda part: self._progress(done + part * share))
        timeline.checkpoints.budget = 0
        timeline.start()
        return log_round(timeline, edits)
