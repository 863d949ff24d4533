"""How a round ended for a warrior, and which enemy part is to blame. docs/debugger.md has the rules."""

from enum import StrEnum

import numpy as np

from corewin_py.anatomy.model import PartKind
from corewin_py.anatomy.turns import PartTurns
from corewin_py.mars.layout import NEVER, Array, fields
from corewin_py.mars.record_layout import Cost


class How(StrEnum):
    """How a warrior was beaten."""

    KILLED = "killed"
    STUNNED = "stunned"
    CAPTURED = "captured"
    SELF_INFLICTED = "self-inflicted"


class State(StrEnum):
    """What a survivor was doing in the last eighth of the round."""

    WORKING = "working"
    ONLY_IMPS = "only imps"
    DISABLED = "disabled"


HOWS, STATES = tuple(How), tuple(State)

# `how` indexes HOWS, for a warrior that is dead or disabled, and `by` is an origin in the enemy part to
# blame, or 0. `state` indexes STATES, for a survivor. The ending took effect at `step`, or 0 if that is the
# round's last, and the warrior then ran `address`, or -1 if that is not known. Of the parts that still ran
# then, `part` stopped first. `in_opening` says that no fighting part had started, though it has one.
ENDING = np.dtype([*fields("how state by step address part"), ("in_opening", np.bool_)])

# With less than this share of its turns spent on work, a warrior or a part has stopped.
_IDLE_SHARE = 0.01
_ONLY_IMPS_SHARE = 0.95
# A disabled warrior keeps less than this share of its turns, and the enemy costs it more.
_DISABLED_SHARE = 0.25


def endings(whole: PartTurns, late: PartTurns, alive: Array, wound_origins: Array) -> Array:
    """An ENDING for each round, from the turns of the `whole` round and of its last eighth.

    `wound_origins` are the origins of the instructions that made the decisive wounds. Where no part cost a
    turn, the one that derailed the warrior by changing a field is to blame.
    """
    found = np.zeros(len(alive), ENDING)
    found["state"] = np.where(alive, _states(late), 0)
    is_disabled, only_imps = (found["state"] == STATES.index(s) for s in (State.DISABLED, State.ONLY_IMPS))
    (by, how), (late_by, late_how) = _blame(whole), _blame(late)
    is_derailed = (by == 0) & whole.is_enemys(wound_origins)
    by, how = np.where(is_derailed, wound_origins, by), np.where(is_derailed, HOWS.index(How.KILLED), how)
    found["by"], found["how"] = np.where(alive, late_by * is_disabled, by), np.where(alive, late_how, how)

    lost = whole.lost
    took_effect = (2 * lost["turns"] - whole.total > lost["lowest"]) & (is_disabled | ~alive)
    is_imp = np.array([part.kind is PartKind.IMP for part in whole.parts], bool)
    last_work = (whole.ends * whole.fights * ~(is_imp & only_imps[:, None])).max(axis=1, initial=0)
    found["step"] = np.where(took_effect, lost["since_step"], last_work * (is_disabled | only_imps))
    found["address"] = np.where(took_effect, lost["since_address"], -1)

    if whole.parts:
        step = np.where(found["step"] > 0, found["step"], NEVER)
        # The last own turn before the effect was one cycle earlier.
        latest = np.minimum(step - len(whole.battle.warriors), whole.ends.max(axis=1))
        # Once the opening is over, only stray processes run its lines.
        counts = whole.started & (whole.fights | (step <= whole.opening_end)[:, None])
        is_running = counts & (whole.ends >= latest[:, None]) & (whole.starts <= step[:, None])
        found["part"] = np.where(is_running, whole.ends, NEVER - whole.ends * counts).argmin(axis=1)
        found["in_opening"] = ~alive & (step <= whole.opening_end) & whole.fights.any()
    return found


def parts_left(late: PartTurns) -> Array:
    """By round and part, whether it was still running in the turns that `late` covers."""
    return np.asarray(np.where(late.can_work, late.work, late.own) > _IDLE_SHARE * late.total[:, None])


def _states(late: PartTurns) -> Array:
    is_imp = np.array([part.kind is PartKind.IMP for part in late.parts], bool)
    # Where both sides have imps, each soon runs the other's, and is none the worse.
    origins, costs = late.enemy_costs
    shared = costs[:, _are(late, origins, PartKind.IMP), Cost.WORKING].sum(axis=1) * late.started[
        :, is_imp
    ].any(axis=1)
    total, own, cost = late.total, late.own.sum(axis=1) + shared, late.lost_to_enemies - shared
    work, imps = late.work.sum(axis=1) + shared, late.work[:, is_imp].sum(axis=1) + shared
    is_held = (own < _DISABLED_SHARE * total) & (cost >= _DISABLED_SHARE * total)
    is_idle = (work < _IDLE_SHARE * total) & late.can_work[late.fights | ~late.fights.any()].any()
    return np.select(
        [is_held | is_idle, imps > _ONLY_IMPS_SHARE * work],
        [STATES.index(State.DISABLED), STATES.index(State.ONLY_IMPS)],
        STATES.index(State.WORKING),
    )


def _blame(turns: PartTurns) -> tuple[Array, Array]:
    """An origin in the enemy part that cost the most turns, and an index into HOWS."""
    origins, costs = turns.enemy_costs
    worst = costs.sum(axis=2).argmax(axis=1)
    fatal, holding, working = costs[np.arange(len(worst)), worst].T
    # Each turn on a SPL makes a process that must die too, so DATs must be over two thirds of a kill.
    is_held = 2 * holding >= fatal
    # The SPLs of a paper, an imp or a pit are its working code too.
    captures = _are(turns, origins, PartKind.PAPER, PartKind.IMP, PartKind.VAMPIRE)[worst]
    is_captured = np.where(captures, 2 * (holding + working) >= fatal, working > np.maximum(fatal, holding))
    hows = [HOWS.index(each) for each in (How.SELF_INFLICTED, How.CAPTURED, How.STUNNED)]
    return origins[worst], np.select([worst == 0, is_captured, is_held], hows, HOWS.index(How.KILLED))


def _are(turns: PartTurns, origins: Array, *kinds: PartKind) -> Array:
    """Whether each origin is in a part of one of these kinds."""
    return np.array([bool(each) and turns.battle.part(each).kind in kinds for each in origins.tolist()])
