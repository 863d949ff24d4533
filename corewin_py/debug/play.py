"""Playing a match from Python, with every round a call away from the debugger."""

from collections.abc import Sequence

from corewin_py.debug.debugger import Debugger
from corewin_py.debug.guard import plain
from corewin_py.mars.match import Match
from corewin_py.mars.play import Arena
from corewin_py.mars.results import MatchResult
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior


class PlayedMatch(MatchResult):
    """A match's result, any round of which can be opened in the debugger."""

    def debug(self, index: int) -> Debugger:
        """A debugger at the start of one of the rounds."""
        index = plain(index)
        if not -self.match.rounds <= index < self.match.rounds:
            raise IndexError(f"the match has {self.match.rounds:,} rounds, numbered from 0")
        return Debugger.of(self.match, index % self.match.rounds)


def play(
    warriors: Sequence[Warrior],
    rules: Rules,
    rounds: int = 1,
    *,
    seed: int | None = None,
    first_position: int | None = None,
    permute: bool = False,
    threads: int | None = None,
    statistics: bool = False,
) -> PlayedMatch:
    """Play a match. `first_position` is pMARS's -F and `permute` its -P. Threads never change the result."""
    rounds, first_position, threads = map(plain, (rounds, first_position, threads))
    match = Match(warriors, rules, rounds, seed=seed, first_position=first_position, permute=permute)
    arena = Arena(match, threads, statistics=bool(statistics))
    return PlayedMatch(match, arena.play(match.rounds), arena.statistics)
