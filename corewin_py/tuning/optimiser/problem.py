"""What the optimiser is asked to do, and how that divides into rounds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from math import ceil
from random import Random

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import counted
from corewin_py.mars.match import Match, every_placement
from corewin_py.matches.intervals import match_seeds, reads_pspace
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.tunable.changes import change_between, code_summary
from corewin_py.redcode.tunable.editable import EditableSource
from corewin_py.redcode.tunable.template import Template
from corewin_py.redcode.tunable.tune import find_constants, set_values, tuned_ranges
from corewin_py.redcode.warrior import Warrior
from corewin_py.tournament.entrants import Entrant
from corewin_py.tournament.schedule import Tournament
from corewin_py.tuning.optimiser.space import Space, Values

# A block has about so many rounds in all, or fewer if the budget would not make enough blocks.
_BLOCK_ROUNDS, _FEWEST_BLOCKS = 96, 200
# A warrior that reads P-space learns during a match, so it is never judged by a very short one.
_PSPACE_ROUNDS, _FEWEST_PSPACE_BLOCKS = 50, 40
# A search for edits has far more candidates to try, and can drop most after one round against each opponent.
_FEWEST_EDIT_BLOCKS = 800
# From so many opponents on, a search for edits never meets this share of them.
_ENOUGH_OPPONENTS, _HELD_BACK_SHARE = 16, 0.25
# The final scoring has about so many rounds for each version, within these limits for each opponent.
_FINAL_ROUNDS, _FEWEST_FINAL, _MOST_FINAL = 12_000, 100, 4000
# The number of placements that the final scoring always plays in full (`tiny` has 1,522, `nano` 142).
_FEW_PLACEMENTS, _VERY_FEW_PLACEMENTS = 2000, 300
# Every candidate plays every placement if the budget allows it for so many. With very few, fewer will do.
_EXACT_CANDIDATES, _EXACT_CANDIDATES_IF_VERY_FEW = 1000, 20
# Rough figures, to turn a time into rounds: cycles a second, and the default budget in cycles.
_CYCLES_PER_SECOND, _DEFAULT_CYCLES = 200_000_000, 8_000_000_000


@dataclass(frozen=True)
class Budget:
    """How long to search: a number of rounds, or else a number of seconds."""

    rounds: int | None = None
    seconds: float | None = None

    @classmethod
    def default(cls, rules: Rules) -> "Budget":
        """About a minute of one processor core: 100,000 rounds under the standard rules."""
        return cls(rounds=min(max(_DEFAULT_CYCLES // rules.max_cycles, 20_000), 10_000_000))


class Problem:
    """A warrior's constants, their ranges, the opponents and the budget.

    `challenge` is the warrior against its opponents, and has the rules and the seed. `options` are ranges as
    `--tune` takes them. `final_rounds` is the length of the final scoring, for each opponent. `edits` are
    the indexes of the instructions that may be edited, or None to tune only constants.
    """

    def __init__(
        self,
        challenge: Tournament,
        budget: Budget,
        options: Sequence[str] = (),
        final_rounds: int | None = None,
        edits: Collection[int] | None = None,
    ) -> None:
        self.challenge, self.budget = challenge, budget
        self.rules, self.seed = challenge.rules, challenge.seed
        self.original: Warrior = challenge.entrants[0].warrior
        self.opponents: tuple[Entrant, ...] = challenge.entrants[1:]
        source = self.original.source
        try:
            ranges = tuned_ranges(source, self.rules, options)
        except AssemblyError as error:
            raise AssemblyError(error.diagnostics, self.original.path) from None
        if not ranges and edits is None:
            raise Refusal(
                "no constant is marked for tuning: mark an EQU, as in 'STEP equ 20 ;tune 4..100', "
                "or search for edits"
            )
        self.names, self.edits = tuple(ranges), None if edits is None else sorted(edits)
        self.space = Space(list(ranges.values()), self.rules.core_size)
        self.template = Template(source, self.rules, self.names, 2, challenge.rounds)
        constants = {each.name: each for each in find_constants(source, self.rules)}
        self.constants = tuple(constants[name] for name in self.names)
        self.start = self.space.nearest([each.value for each in self.constants])
        self.editable: EditableSource | None = None
        if edits is not None:
            lines = {self.original.lines[index] for index in edits}
            self.editable = EditableSource(self.original, self.rules, self.names, lines, challenge.rounds)
            self.start += self.editable.unedited
            if not self.start:
                raise Refusal("there is no line left to edit, and no constant is marked for tuning")
        self.final_rounds = final_rounds or min(
            max(ceil(_FINAL_ROUNDS / len(self.opponents)), _FEWEST_FINAL), _MOST_FINAL
        )
        self.uses_pspace = tuple(reads_pspace([self.original, each.warrior]) for each in self.opponents)
        if budget.rounds is not None and budget.rounds < len(self.opponents):
            opponents = counted(len(self.opponents), "opponent")
            raise Refusal(f"a budget of {counted(budget.rounds, 'round')} is too small for {opponents}")

    @cached_property
    def held_back(self) -> tuple[int, ...]:
        """The opponents that only the final scoring meets, to see whether the gain carries over to them."""
        count = len(self.opponents)
        if not self.editable or count < _ENOUGH_OPPONENTS:
            return ()
        random = Random(f"{self.seed:x}/held back")
        return tuple(sorted(random.sample(range(count), int(count * _HELD_BACK_SHARE))))

    @cached_property
    def searched(self) -> tuple[int, ...]:
        """The opponents that the search plays."""
        return tuple(sorted({*range(len(self.opponents))} - {*self.held_back}))

    @cached_property
    def placements(self) -> int:
        """The number of different rounds that two warriors can play."""
        return every_placement(self.rules)

    @cached_property
    def score_scale(self) -> float:
        """What a win is worth, as a multiple of the usual 3 points. The search sees scores divided by it."""
        return max(1, *map(abs, self.challenge.points)) / 3

    @cached_property
    def exact_final(self) -> bool:
        """Whether the final scoring plays every placement, and so has no luck in it."""
        if any(self.uses_pspace) or self.rules.min_core_size is not None:
            return False
        return self.placements <= max(_FEW_PLACEMENTS, 2 * self.final_rounds)

    @cached_property
    def exact_search(self) -> bool:
        """Whether every candidate plays every placement."""
        if self.editable:
            return False
        very_few = self.placements <= _VERY_FEW_PLACEMENTS
        candidates = min(self.space.size, _EXACT_CANDIDATES_IF_VERY_FEW if very_few else _EXACT_CANDIDATES)
        return self.exact_final and candidates * self.placements * len(self.opponents) <= self._rough_rounds

    @cached_property
    def block(self) -> tuple[int, ...]:
        """The rounds against each searched opponent in a block, which is the least that a candidate plays."""
        if self.exact_search:
            return (self.placements,) * len(self.opponents)
        each = self._rough_rounds // len(self.searched)
        if self.editable:
            longer = min(max(2, each // _FEWEST_EDIT_BLOCKS), _PSPACE_ROUNDS)
            return tuple(longer if self.uses_pspace[opponent] else 1 for opponent in self.searched)
        usual = max(1, min(ceil(_BLOCK_ROUNDS / len(self.opponents)), each // _FEWEST_BLOCKS))
        longer = max(usual, min(_PSPACE_ROUNDS, each // _FEWEST_PSPACE_BLOCKS))
        return tuple(longer if pspace else usual for pspace in self.uses_pspace)

    def final_matches(self, warrior: Warrior, opponent: int) -> list[Match]:
        """The matches of the final scoring against one opponent. Every version gets the same placements."""
        pair = [warrior, self.opponents[opponent].warrior]
        seeds = match_seeds(self.challenge.match_seed(opponent), [self.original, pair[1]])
        if self.exact_final:
            rounds = self.placements
        else:
            rounds = max(ceil(self.final_rounds / len(seeds)), min(self.final_rounds, self.challenge.rounds))
        return [Match(pair, self.rules, rounds, seed, permute=self.exact_final) for seed in seeds]

    def named(self, values: Values) -> dict[str, int]:
        """A candidate's constants."""
        return dict(zip(self.names, values[: len(self.names)], strict=True))

    def edits_between(self, old: Values, new: Values) -> str:
        """The instructions that `new` has and `old` lacks, on one line."""
        if not self.editable:
            return ""
        change = change_between(self.editable.text(old), self.editable.text(new))
        return code_summary(row for _, _, row in change.rows())

    def warrior(self, values: Values) -> Warrior:
        """A candidate, assembled in full from the source with these values written into it."""
        source = self.editable.text(values) if self.editable else self.original.source
        return self.assemble(set_values(source, self.rules, self.named(values)))

    def assemble(self, source: str) -> Warrior:
        """Another version of the warrior. Raises AssemblyError."""
        return assemble(source, self.rules, 2, self.challenge.rounds, path=self.original.path)

    def fingerprint(self, source: str) -> str:
        """Equal for two problems only if a search of one can be continued as a search of the other.

        `source` is the text that the search began with, whose comments may have been edited since.
        """
        ranges = dict(zip(self.names, self.space.ranges, strict=True))
        settings = (self.budget.rounds, self.budget.seconds, self.final_rounds, self.block, ranges)
        identity = (self.challenge.fingerprint(), source, settings, *(self.edits or ()))
        return sha256(ascii(identity).encode()).hexdigest()

    @property
    def _rough_rounds(self) -> int:
        seconds = self.budget.seconds or 0
        return self.budget.rounds or int(seconds * _CYCLES_PER_SECOND / self.rules.max_cycles)
