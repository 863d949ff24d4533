"""A batch of matches: the task that a tournament or a comparison gives to an executor."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.layout import Array
from corewin_py.mars.match import Match
from corewin_py.matches.control import Control
from corewin_py.matches.counts import count_rounds, duel_outcomes, row_width
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

# Raise it when a fix to the simulator changes a result, so that stored matches are played again.
_SIMULATOR_REVISION = 1


class MatchSpec(NamedTuple):
    """One match: its warriors, as indexes into a `Lineup` in the order of loading, and its seed."""

    warriors: tuple[int, ...]
    seed: int


@dataclass(frozen=True)
class Lineup:
    """What many matches have in common."""

    warriors: tuple[Warrior, ...]
    rules: Rules
    rounds: int
    permute: bool = False

    def match(self, spec: MatchSpec) -> Match:
        warriors = [self.warriors[index] for index in spec.warriors]
        return Match(warriors, self.rules, self.rounds, spec.seed, permute=self.permute)

    def key(self, spec: MatchSpec) -> bytes:
        """A digest that two matches share only if their rounds must end alike."""
        codes = b"".join(self.code_digests[index] for index in spec.warriors)
        return sha256(self._settings_key + codes + f"{spec.seed:x}".encode()).digest()[:16]

    @cached_property
    def code_digests(self) -> list[bytes]:
        """For each warrior, a digest of what is loaded, in which comments and labels play no part."""
        size = self.rules.core_size
        codes = (
            (each.start, each.pin, [line.text(size) for line in each.instructions]) for each in self.warriors
        )
        return [sha256(repr(code).encode()).digest() for code in codes]

    @cached_property
    def _settings_key(self) -> bytes:
        rules = self.rules.replace(early_draw=True)  # An early draw changes no result.
        return f"{_SIMULATOR_REVISION} {rules.key} {self.rounds} {self.permute} ".encode()

    def without_sources(self) -> "Lineup":
        """A smaller copy to send to workers, with only what is needed to play."""
        bare = (
            replace(warrior, source="", path=None, warnings=(), lines=(), labels=(), breaks=())
            for warrior in self.warriors
        )
        return replace(self, warriors=tuple(bare))


@dataclass(frozen=True)
class Batch:
    """Consecutive matches, numbered from `first`. Each may use `threads` threads."""

    first: int
    matches: tuple[MatchSpec, ...]
    threads: int = 1
    keep_outcomes: bool = False


@dataclass(frozen=True)
class PlayedBatch:
    """A row of counts for each finished match from `first` on, and its rounds' outcomes if they were kept."""

    first: int
    rows: Array
    outcomes: list[Array]
    seconds: float


def play_batch(lineup: Lineup, batch: Batch, control: Control) -> PlayedBatch:
    """Play a batch. If it is cancelled, the result has the matches that were finished."""
    from corewin_py.mars.play import play_stages  # The window imports this module as it starts.

    rows = np.zeros((len(batch.matches), row_width(len(batch.matches[0].warriors))), np.int64)
    outcomes = []
    started, finished = time.perf_counter(), 0
    threads = min(batch.threads, control.max_threads or batch.threads)
    with suppress(Cancelled):
        for spec, row in zip(batch.matches, rows, strict=True):
            control.check()
            counted = 0
            for result, played in play_stages(lineup.match(spec), threads, control.stop):
                row += count_rounds(result, counted, played)
                counted = played
                if played < lineup.rounds:
                    control.partial_rows[batch.first + finished] = row.copy()
                    control.check()
            if batch.keep_outcomes:
                outcomes.append(duel_outcomes(result.alive))
            finished += 1
    return PlayedBatch(batch.first, rows[:finished], outcomes, time.perf_counter() - started)
