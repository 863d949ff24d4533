"""Saved states of a round, kept within a memory budget."""

from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass

from corewin_py.debug.breakpoints.table import Installed
from corewin_py.mars.recorded_round import SavedRound

BUDGET = 256 * 2**20
# With more than this, choosing which to drop would cost more than the replays that they save.
_MAX_CHECKPOINTS = 512


@dataclass(frozen=True)
class Checkpoint:
    """A round's state at one step, with the breakpoints that it holds and the sampler's latest value."""

    steps: int
    cycle: int
    saved: SavedRound
    breakpoints: Installed
    sample: tuple[int, object]


class Checkpoints:
    """Checkpoints in order of steps. There is none for step 0, which is rebuilt by loading the warriors."""

    def __init__(self) -> None:
        self.budget = BUDGET
        self.size = 0
        self._kept: list[Checkpoint] = []

    def has_room(self, size: int) -> bool:
        """Whether two of this size fit. If not, each new one would only evict the last."""
        return 2 * size <= self.budget

    def latest(self, wanted: Callable[[Checkpoint], bool]) -> Checkpoint | None:
        return next((each for each in reversed(self._kept) if wanted(each)), None)

    def make_room(self, size: int, steps: int) -> None:
        """Drop checkpoints until another fits, leaving wider gaps the farther they are from `steps`."""
        while self._kept and (self.size + size > self.budget or len(self._kept) >= _MAX_CHECKPOINTS):
            edges = [0, *(each.steps for each in self._kept), max(steps, self._kept[-1].steps)]
            costs = [
                (after - before) / (abs(steps - here) + 1)
                for before, here, after in zip(edges, edges[1:], edges[2:], strict=False)
            ]
            self.size -= self._kept.pop(costs.index(min(costs))).saved.size

    def add(self, checkpoint: Checkpoint) -> None:
        insort(self._kept, checkpoint, key=lambda each: each.steps)
        self.size += checkpoint.saved.size

    def drop_from(self, steps: int) -> None:
        while self._kept and self._kept[-1].steps >= steps:
            self.size -= self._kept.pop().saved.size
