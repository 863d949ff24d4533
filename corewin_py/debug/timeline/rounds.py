"""The P-space that each round of a match inherits from the rounds before it."""

from collections import deque
from collections.abc import Callable, Iterator

from corewin_py.debug.timeline.edit_log import RoundEdits
from corewin_py.debug.timeline.pspace_replay import PSpaceReplay
from corewin_py.debug.timeline.timeline import SLICE
from corewin_py.mars.match import Match
from corewin_py.mars.recorded_round import NEVER, ExitReason, HaltMode, RecordedRound, SavedPSpace
from corewin_py.redcode.instruction import Opcode

# P-space is cached for this many recently visited rounds. Going to another plays those before it again.
_MAX_CACHED = 256


class MatchRounds:
    """Finds what a round inherits by playing the rounds that the debugger skips, on a machine of its own."""

    def __init__(self, match: Match, progress: Callable[[float], None]) -> None:
        self._match, self._progress = match, progress
        self._known: dict[int, SavedPSpace | None] = {0: None}
        # By round, the edits that the next has inherited. Playing without them cannot find its P-space.
        self.edits: dict[int, RoundEdits] = {}
        self.replay = PSpaceReplay(match, progress)

    def finished(self, index: int, pspace: SavedPSpace, edits: RoundEdits | None) -> None:
        """Note the P-space that a round left in the debugger, for the next round to inherit."""
        self._forget_from(index + 1)
        self._keep(index + 1, pspace)
        if edits:
            self.edits[index] = edits

    def drop_edits(self, index: int) -> None:
        """Forget what later rounds inherited from this round's edits, since it starts again without them."""
        if index in self.edits:
            self._forget_from(index + 1)

    def pspace_before(self, index: int) -> SavedPSpace | None:
        """P-space at the start of a round. None stands for P-space as it is at the start of a match."""
        if index not in self._known:
            first = max(known for known in self._known if known < index)
            pspace = self._known[first]
            # Without LDP and STP, a round inherits only the result of the one before it.
            if not (self._match.uses(Opcode.LDP) or self._match.uses(Opcode.STP)):
                first = index - 1
            self._keep(index, deque(self._play(range(first, index), pspace), maxlen=1)[0][1])
        return self._known[index]

    def find_loss(self, warrior: int, rounds: range) -> int | None:
        """The first of these rounds that the warrior does not survive."""
        pspace = self.pspace_before(rounds.start) if rounds else None
        for recorded, left in self._play(rounds, pspace):
            if not recorded.counts()[warrior]:
                self._forget_from(rounds.start + 1)  # Those rounds have now been played without edits.
                self._keep(recorded.index, pspace)
                return recorded.index
            pspace = left
        return None

    def _keep(self, index: int, pspace: SavedPSpace | None) -> None:
        if len(self._known) > len(self.edits) + _MAX_CACHED:
            del self._known[next(each for each in self._known if each and each - 1 not in self.edits)]
        self._known[index] = pspace

    def _forget_from(self, index: int) -> None:
        if max(self._known) >= index:
            self._known = {known: each for known, each in self._known.items() if known < index}
        self.edits = {edited: each for edited, each in self.edits.items() if edited + 1 < index}

    def _play(self, rounds: range, pspace: SavedPSpace | None) -> Iterator[tuple[RecordedRound, SavedPSpace]]:
        """Play each round to its end, and yield it with the P-space that it leaves."""
        recorded, rules = RecordedRound(self._match), self._match.rules
        for done, index in enumerate(rounds):
            recorded.begin(index, pspace)
            reason = ExitReason.LIMIT
            while reason == ExitReason.LIMIT:
                self._progress((done + min(1.0, recorded.cycle / rules.max_cycles)) / len(rounds))
                reason = recorded.advance(recorded.steps + SLICE, NEVER, HaltMode.IGNORE, early_draw=True)
            pspace = recorded.saved_pspace()
            yield recorded, pspace
