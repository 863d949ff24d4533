"""The rounds of a match in order, each with the P-space that the earlier ones left it."""

from collections import deque
from collections.abc import Callable, Iterator

from corewin_py.debug.timeline import SLICE
from corewin_py.mars.kernel.layout import NEVER, Ending, Halting
from corewin_py.mars.match import Match
from corewin_py.mars.probed import Memories, ProbedRound
from corewin_py.redcode.instruction import Opcode

# Of the rounds lately visited. Going to any other plays those before it again.
_MOST_KEPT = 256


class Series:
    """Plays the rounds that the debugger skips, on a machine of its own."""

    def __init__(self, match: Match, progress: Callable[[float], None]) -> None:
        self._match, self._progress = match, progress
        self._known: dict[int, Memories | None] = {0: None}
        # The rounds whose P-space cannot be found again by playing: the first, and those after an edit.
        self._pinned = {0}

    def remember(self, index: int, memories: Memories | None, edited: bool) -> None:
        """Let the round before, as it really went, lead into round `index`."""
        self._forget_from(index)
        self._keep(index, memories)
        if edited:
            self._pinned.add(index)

    def memories(self, index: int) -> Memories | None:
        """P-space at the start of a round."""
        if index not in self._known:
            first = max(known for known in self._known if known < index)
            memories = self._known[first]
            # Without LDP a round's result owes nothing to the last, and without STP it leaves only that.
            if not (self._match.uses(Opcode.LDP) or self._match.uses(Opcode.STP)):
                first = index - 1
            self._keep(index, deque(self._play(range(first, index), memories), maxlen=1)[0][1])
        return self._known[index]

    def find_loss(self, warrior: int, rounds: range) -> int | None:
        """The first of these rounds that the warrior does not survive."""
        memories = self.memories(rounds.start) if rounds else None
        for played, left in self._play(rounds, memories):
            if not played.counts()[warrior]:
                self._forget_from(rounds.start + 1)  # Those rounds have now been played without edits.
                self._keep(played.index, memories)
                return played.index
            memories = left
        return None

    def _keep(self, index: int, memories: Memories | None) -> None:
        if len(self._known) >= len(self._pinned) + _MOST_KEPT:
            del self._known[next(each for each in self._known if each not in self._pinned)]
        self._known[index] = memories

    def _forget_from(self, index: int) -> None:
        self._known = {known: each for known, each in self._known.items() if known < index}
        self._pinned &= self._known.keys()

    def _play(self, rounds: range, memories: Memories | None) -> Iterator[tuple[ProbedRound, Memories]]:
        played, rules = ProbedRound(self._match), self._match.rules
        for done, index in enumerate(rounds):
            played.begin(index, memories)
            ending = Ending.LIMIT
            while ending == Ending.LIMIT:
                self._progress((done + min(1.0, played.cycle / rules.max_cycles)) / len(rounds))
                ending = played.advance(played.steps + SLICE, NEVER, Halting.IGNORE, early_draw=True)
            memories = played.memories()
            yield played, memories
