"""A second machine that replays the round with wounds and live copies recorded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from corewin_py.debug.timeline.timeline import Timeline
from corewin_py.mars.recorded_round import RecordedRound, Recording
from corewin_py.mars.recorded_round.wounds import notable_wounds
from corewin_py.mars.statistics import Wound

Notable = tuple[Wound | None, Wound | None]

_CHECKPOINT_BUDGET = 32 * 2**20


class WoundReplay:
    """Answers questions about wounds and live copies, which would slow the debugger's own round to record.

    The machine is made on first use and stays at the step last asked for, so following a run costs only the
    new steps. An edit makes it out of date: make a new `WoundReplay` then.
    """

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._fork: Timeline | None = None
        # Cached, since the timeline asks again at every step back.
        self._furthest: tuple[int, list[Notable]] = (-1, [])
        self._samples: tuple[int, dict[int, list[int]]] = (-1, {})
        # The wound that stopped a part, which takes a replay to find, and the step from which it is known.
        # The key is the warrior and the step of the part's last work.
        self.stoppers: dict[tuple[int, int], tuple[int, Wound | None]] = {}

    @property
    def is_affordable(self) -> bool:
        """Whether it can be used without the user having asked for it."""
        return self._fork is not None or self._timeline.is_small

    def at(self, steps: int) -> RecordedRound:
        """The round at a step. It stays there only until the next call."""
        fork = self._forked()
        fork.seek(steps)
        return fork.recorded

    def at_cycle(self, cycle: int) -> RecordedRound:
        fork = self._forked()
        fork.seek_cycle(cycle)
        return fork.recorded

    def now(self) -> RecordedRound:
        """The round at the debugger's present step."""
        return self.at(self._timeline.recorded.steps)

    def notable_so_far(self) -> list[Notable]:
        """Each warrior's first and decisive wound at the furthest step."""
        furthest = self._timeline.furthest
        if furthest != self._furthest[0]:
            recorded = self.at(furthest)
            self._furthest = (
                furthest,
                [notable_wounds(recorded, each) for each in range(len(recorded.warriors))],
            )
        return self._furthest[1]

    def samples(
        self, warrior: int, cycles: Sequence[int], count: Callable[[RecordedRound], list[int]]
    ) -> list[list[int]]:
        """What `count` finds for a warrior as each cycle starts. The last call's answers are reused."""
        known = self._samples[1] if self._samples[0] == warrior else {}
        self._samples = warrior, {cycle: known.get(cycle) or count(self.at_cycle(cycle)) for cycle in cycles}
        return list(self._samples[1].values())

    @contextmanager
    def temporarily(self) -> Iterator[None]:
        """For a single question: a large core that is made for it is freed afterwards."""
        keep = self.is_affordable
        try:
            yield
        finally:
            self._fork = self._fork if keep else None

    def _forked(self) -> Timeline:
        if self._fork is None:
            self._fork = self._timeline.fork(Recording(wounds=True), _CHECKPOINT_BUDGET)
        return self._fork
