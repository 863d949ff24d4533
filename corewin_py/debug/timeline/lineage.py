"""Which turn queued each of a warrior's processes, found by replaying the round with its turns logged."""

from collections import deque
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from corewin_py.debug.timeline.timeline import Timeline
from corewin_py.mars.recorded_round import Array, Recording, logs

# The latest turns that are kept, at 40 bytes each. A standard round has 80,000.
MAX_TURNS = 2**20
# A process's *parent* is twice the number of the turn that queued it, plus 1 if SPL made it there. For one
# that the user placed it is _PLACED minus the step.
_LOADED, _PLACED = -1, -2


class Path(NamedTuple):
    """The turns of one process and its ancestors, oldest first, and whether each split off the next.

    `start` is "loaded", "placed" by the user at `start_step`, or "forgotten" if earlier turns were dropped.
    """

    turns: Array
    splits: Array
    start: str
    start_step: int


class Lineage:
    """A warrior's turns, each with the turn before it of the same process. An edit makes it out of date.

    A queue is first in, first out, so the nth process to be run is the nth to have been queued. The replay
    only ever runs forwards, and so going back costs nothing.
    """

    def __init__(self, timeline: Timeline, warrior: int) -> None:
        self._timeline, self._warrior = timeline, warrior
        self._fork: Timeline | None = None
        self._clear()

    def path(self, index: int, most_turns: int = MAX_TURNS) -> Path:
        """The way to the process that is now at `index` in the queue. With -1, to the latest turn's end."""
        steps = self._timeline.recorded.steps
        self._reach(steps)
        done = int(np.searchsorted(self._turns["step"], steps, "right"))
        parent = int(self._parents[done + index]) if index >= 0 else 2 * (self._dropped + done - 1)
        parents, links = self._parents.data, list[int]()
        while parent >= 2 * self._dropped and len(links) < most_turns:
            links.append(parent)
            parent = parents[parent // 2 - self._dropped]
        numbers, splits = np.divmod(np.array(links[::-1], np.int64), 2)
        start = "forgotten" if parent >= 0 else "loaded" if parent == _LOADED else "placed"
        return Path(self._turns[numbers - self._dropped], splits == 1, start, max(0, _PLACED - parent))

    def _clear(self) -> None:
        is_loaded = self._warrior < len(self._timeline.recorded.match.warriors)
        self._turns, self._dropped = logs.no_turns(), 0
        # The parent of each of `_turns`, and then of each process that is queued.
        self._parents: Array = np.array([_LOADED] if is_loaded else [], np.int64)
        # The steps at which the queue can be read off `_parents`.
        self._first_step, self._last_step = 0, -1

    def _reach(self, steps: int) -> None:
        if self._first_step <= steps <= self._last_step:
            return
        if self._fork is None or steps < self._first_step:
            self._clear()
            self._fork = self._timeline.fork(Recording(log="turn_log", logged_warrior=self._warrior))
        fork, self._fork, self._last_step = self._fork, None, -1  # A cancelled replay starts afresh.
        self._extend(fork, steps)
        self._fork, self._last_step = fork if fork.is_small else None, steps

    def _extend(self, fork: Timeline, steps: int) -> None:
        known, queue = np.split(self._parents, [len(self._turns)])
        # Runs of turns, each with their parents.
        runs, count = deque([(self._turns, known)]), self._dropped + len(self._turns)
        for log in fork.read_log(steps):
            edits = [edit for edit in fork.recorded.take_queue_edits() if edit.warrior == self._warrior]
            pieces = np.split(log, np.searchsorted(log["step"], [edit.steps for edit in edits], "right"))
            for turns, edit in zip_longest(pieces, edits):
                links = 2 * count + np.flatnonzero(turns["queued"][:, None] > [0, 1])
                parents, queue = np.split(np.concatenate([queue, links]), [len(turns)])
                runs.append((turns, parents))
                count += len(turns)
                if edit:
                    queue, self._first_step = np.append(queue, _PLACED - edit.steps)[edit.former], edit.steps
            while count - self._dropped > MAX_TURNS + len(runs[0][0]):
                self._dropped += len(runs.popleft()[0])
        self._turns = np.concatenate([turns for turns, _ in runs])
        self._parents = np.concatenate([*(parents for _, parents in runs), queue])
        if self._dropped:
            self._first_step = max(self._first_step, int(self._turns["step"][len(self._turns) // 2]))
