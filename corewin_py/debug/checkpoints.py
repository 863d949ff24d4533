"""Saved states of a round, kept within a budget of memory."""

from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass

from corewin_py.mars.records import SavedRound

BUDGET = 256 * 2**20
# However small they are: with more, choosing which to drop would cost more than replaying.
_MOST = 512


@dataclass(frozen=True)
class Checkpoint:
    """`standing` names the breakpoints' rows that it holds, and `sample` is the sampler's state."""

    steps: int
    cycle: int
    saved: SavedRound
    standing: frozenset[tuple[int, int]]
    sample: tuple[int, object]


class Checkpoints:
    """In order of steps. Step 0 is never among them, since loading again rebuilds it."""

    def __init__(self) -> None:
        self.budget = BUDGET
        self.size = 0
        self._kept: list[Checkpoint] = []

    def has_room(self, size: int) -> bool:
        """Two must fit, or each would only evict the last."""
        return 2 * size <= self.budget

    def latest(self, fits: Callable[[Checkpoint], bool]) -> Checkpoint | None:
        return next((each for each in reversed(self._kept) if fits(each)), None)

    def make_room(self, size: int, steps: int) -> None:
        """Thin them out, the more the farther they are from `steps`."""
        while self._kept and (self.size + size > self.budget or len(self._kept) >= _MOST):
            edges = [0, *(each.steps for each in self._kept), max(steps, self._kept[-1].steps)]
            losses = [
                (after - before) / (abs(steps - here) + 1)
                for before, here, after in zip(edges, edges[1:], edges[2:], strict=False)
            ]
            self.size -= self._kept.pop(losses.index(min(losses))).saved.size

    def add(self, checkpoint: Checkpoint) -> None:
        insort(self._kept, checkpoint, key=lambda each: each.steps)
        self.size += checkpoint.saved.size

    def drop_from(self, steps: int) -> None:
        while self._kept and self._kept[-1].steps >= steps:
            self.size -= self._kept.pop().saved.size
