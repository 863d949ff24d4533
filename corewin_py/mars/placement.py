"""Each round's core size, positions and first mover."""

from random import Random

import numpy as np

from corewin_py.mars import volume
from corewin_py.mars.layout import Rounds
from corewin_py.mars.match import Match, every_placement
from corewin_py.mars.memory import require
from corewin_py.mars.native.library import load
from corewin_py.mars.native.variants import PLACEMENT


def schedule(match: Match, count: int) -> Rounds:
    """The first `count` rounds, not yet played. A longer schedule starts with the shorter."""
    rules, warriors, state = match.rules, len(match.warriors), match.first_state()
    require(count * (32 + 5 * warriors), "rounds", f"of {count:,}")
    rounds = Rounds(
        sizes=np.full(count, rules.core_size, np.uint32),
        positions=np.zeros((count, warriors), np.uint32),
        first_movers=np.arange(count, dtype=np.uint32) % np.uint32(max(warriors, 1)),
        alive=np.zeros((count, warriors), np.bool_),
        lengths=np.full(count, rules.max_cycles, np.int64),
    )
    # Of Python's and NumPy's generators, only Random.random() promises the same numbers in every version.
    if rules.min_core_size is not None:
        random, choices = Random(state), rules.core_size - rules.min_core_size + 1
        rounds.sizes[:] = [rules.min_core_size + int(random.random() * choices) for _ in range(count)]
    if match.positions is not None:
        rounds.positions[:] = match.positions
    elif match.permute:
        _permute(match, state, rounds)
    elif volume.has_rows(rules):
        random = Random(state)
        for row in rounds.positions:
            row[:] = volume.scatter(rules, warriors, random)
    else:
        load(PLACEMENT)["place"](state, rules.min_distance, rounds.sizes, rounds.positions)
    return rounds


def _permute(match: Match, state: int, rounds: Rounds) -> None:
    rules = match.rules
    cards = np.empty(len(rounds.sizes), np.uint32)
    load(PLACEMENT)["deal"](state, np.empty(every_placement(rules), np.uint32), cards)
    places, rounds.first_movers[:] = np.divmod(cards, 2)
    rows = volume.has_rows(rules)
    rounds.positions[:, 1] = volume.second_positions(rules)[places] if rows else rules.min_distance + places
