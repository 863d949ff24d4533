"""The rounds of a match in order, each with the P-space that the earlier ones left it."""

from collections import deque
from collections.abc import Callable, Iterator

from corewin_py.debug.timeline import SLICE
from corewin_py.mars.layout import NEVER, ExitReason, HaltMode
from corewin_py.mars.match import Match
from corewin_py.mars.recorded_round import RecordedRound, SavedPSpace
from corewin_py.redcode.instruction import Opcode

# Of the rounds lately visited. Going to any other plays those before it again.
_MOST_KEPT = 256


class Series:
    """Plays the rounds that the debugger skips, on a machine of its own."""

    def __init__(self, match: Match, progress: Callable[[float], None]) -> None:
        self._match, self._progress = match, progress
        self._known: dict[int, SavedPSpace | None] = {0: None}
        # The rounds whose P-space cannot be found again by playing: the first, and those after an edit.
        self._pinned = {0}

    def remember(self, index: int, memories: SavedPSpace | None, edited: bool) -> None:
        """Let the round before, as it really went, lead into round `index`."""
        self._forget_from(index)
        self._keep(index, memories)
        if edited:
            self._pinned.add(index)

    def saved_pspace(self, index: int) -> SavedPSpace | None:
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
        memories = self.saved_pspace(rounds.start) if rounds else None
        for played, left in self._play(rounds, memories):
            if not played.counts()[warrior]:
                self._forget_from(rounds.start + 1)  # Those rounds have now been played without edits.
                self._keep(played.index, memories)
                return played.index
            memories = left
        return None

    def _keep(self, index: int, memories: SavedPSpace | None) -> None:
        if len(self._known) >= len(self._pinned) + _MOST_KEPT:
            del self._known[next(each for each in self._known if each not in self._pinned)]
        self._known[index] = memories

    def _forget_from(self, index: int) -> None:
        self._known = {known: each for known, each in self._known.items() if known < index}
        self._pinned &= self._known.keys()

    def _play(
        self, rounds: range, memories: SavedPSpace | None
    ) -> Iterator[tuple[RecordedRound, SavedPSpace]]:
        played, rules = RecordedRound(self._match), self._match.rules
        for done, index in enumerate(rounds):
            played.begin(index, memories)
            ending = ExitReason.LIMIT
            while ending == ExitReason.LIMIT:
                self._progress((done + min(1.0, played.cycle / rules.max_cycles)) / len(rounds))
                ending = played.advance(played.steps + SLICE, NEVER, HaltMode.IGNORE, early_draw=True)
            memories = played.saved_pspace()
            yield played, memories
