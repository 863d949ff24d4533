"""What an analysis keeps of one round: how it ended, and its decisive wound."""

import numpy as np

from corewin_py.anatomy.endings import HOWS, STATES, endings
from corewin_py.anatomy.model import PartKind
from corewin_py.anatomy.turns import BattleParts, PartTurns
from corewin_py.mars.layout import Array, fields
from corewin_py.mars.record_layout import FieldDamage, Ledger, Statistics
from corewin_py.matches.counts import Outcome, duel_outcomes
from corewin_py.tournament.pairing import Pairing

# A round from the side of the analysed warrior, which is loaded first. `weight` is how many rounds this one
# stands for in a sample.
# The ending is the `victim`'s, as in `endings.ENDING`. That is the loser, or in a tie the side that was worse
# off. `how` is 0 in a tie, and the states are 0 otherwise. `by_part` indexes KINDS. `my_part` indexes the
# analysed warrior's parts: the one to blame in a win, and otherwise the one that stopped first.
# The wound is the decisive one: the opponent's in a win, and otherwise the warrior's own. Without one, `kind`
# is NO_WOUND, the lines are 0, and `step` and `cycle` are the round's last.
ROUND = np.dtype(
    [
        *fields("round last_cycle effect_step effect_cycle step cycle"),
        *fields("effect_address my_part", np.int32),
        *fields("opponent address my_line their_line", np.uint32),
        *fields("outcome victim how my_state their_state by_part in_opening kind", np.uint8),
        *fields("weight", np.float64),
    ]
)
KINDS = (None, *PartKind)
NO_WOUND = max(FieldDamage) + 1
NO_PART = -1


def summarise(pairing: Pairing, battle: BattleParts, statistics: Statistics) -> tuple[Array, PartTurns]:
    """ROUND records, as yet without their numbers, and how the analysed warrior spent its turns."""
    rounds = np.zeros(len(statistics.totals), ROUND)
    rounds["outcome"], rounds["last_cycle"] = duel_outcomes(pairing.rounds.alive), pairing.last_cycles
    won, tied = (rounds["outcome"] == outcome for outcome in (Outcome.WIN, Outcome.TIE))
    # Both warriors take a turn in every cycle, and the round ends with the loser's.
    last_steps = 2 * pairing.rounds.lengths - 1 + (tied | (pairing.rounds.first_movers != won))
    _add_wounds(rounds, battle, statistics, last_steps)
    return rounds, _add_endings(rounds, battle, statistics, last_steps)


def cause_keys(rounds: Array, battle: BattleParts) -> Array:
    """For each round, a number that it shares only with those of a like ending and wound."""
    mine, theirs = (np.unique([0, *warrior.lines]) for warrior in battle.warriors)
    digits = [
        (rounds["how"] + rounds["my_state"], len(HOWS)),
        (rounds["their_state"], len(STATES)),
        (rounds["by_part"], len(KINDS)),
        (rounds["in_opening"], 2),
        (rounds["my_part"] - NO_PART, len(battle.of(0)) + 1),
        (rounds["kind"], NO_WOUND + 1),
        (np.searchsorted(mine, rounds["my_line"]), len(mine)),
        (np.searchsorted(theirs, rounds["their_line"]), len(theirs)),
    ]
    return np.asarray(np.ravel_multi_index(*zip(*digits, strict=True)))


def _add_wounds(rounds: Array, battle: BattleParts, statistics: Statistics, last_steps: Array) -> None:
    won = rounds["outcome"] == Outcome.WIN
    wounds = statistics.wounds[np.arange(len(won)), won.astype(np.int64), 1]
    wounded = wounds["step"] > 0
    rounds["kind"] = np.where(wounded, wounds["kind"], NO_WOUND)
    rounds["step"] = np.where(wounded, wounds["step"], last_steps)
    rounds["cycle"] = np.where(wounded, wounds["cycle"], rounds["last_cycle"])
    rounds["address"] = wounds["address"]
    rounds["my_line"] = battle.reader.lines(np.where(won, wounds["by_origin"], wounds["origin"]), 0)
    rounds["their_line"] = battle.reader.lines(np.where(won, wounds["origin"], wounds["by_origin"]), 1)


def _add_endings(rounds: Array, battle: BattleParts, statistics: Statistics, last_steps: Array) -> PartTurns:
    won, tied = (rounds["outcome"] == outcome for outcome in (Outcome.WIN, Outcome.TIE))
    earlier, final = (Ledger(*(getattr(statistics, name)[:, at] for name in Ledger._fields)) for at in (0, 1))
    turns = [PartTurns(battle, side, final) for side in (0, 1)]
    mine, theirs = (
        endings(
            whole, PartTurns(battle, side, final, earlier), tied, statistics.wounds["by_origin"][:, side, 1]
        )
        for side, whole in enumerate(turns)
    )
    rounds["victim"] = won | (theirs["state"] > mine["state"])  # STATES go from best to worst.
    ending = np.where(rounds["victim"], theirs, mine)
    rounds["how"], rounds["in_opening"] = ending["how"] * ~tied, ending["in_opening"]
    rounds["my_state"], rounds["their_state"] = mine["state"], theirs["state"]
    rounds["effect_step"] = np.where(ending["step"] > 0, ending["step"], last_steps)
    rounds["effect_cycle"], rounds["effect_address"] = (rounds["effect_step"] - 1) // 2, ending["address"]
    rounds["my_part"] = np.where(won, NO_PART, mine["part"])
    for origin in np.unique(ending["by"][ending["by"] > 0]).tolist():
        blamed = ending["by"] == origin
        rounds["by_part"][blamed] = KINDS.index(battle.part(origin).kind)
        rounds["my_part"][blamed & won] = battle.locate(origin)[1]
    return turns[0]
