"""A round by parts: how it ended for a warrior, what became of each part, and how its turns were spent."""

import numpy as np

from corewin_py.anatomy.endings import HOWS, STATES, State, endings, parts_left
from corewin_py.anatomy.turns import BattleParts, PartTurns
from corewin_py.debug.provenance import Origin
from corewin_py.debug.sources import Sources
from corewin_py.debug.state import DebugState
from corewin_py.debug.story import Culprit, Ending, Fate, Injury, PartFate, Run, TurnChart
from corewin_py.mars.recorded_round import NEVER, RecordedRound, last_eighth, reading
from corewin_py.mars.recorded_round.wounds import damage_at, ledger_of, notable_wounds, wounds_used
from corewin_py.mars.statistics import Wound

# The chart of turns has from half as many bands of cycles to this many.
_CHART_BANDS = 128
# A process that a changed field derails leaves its loop within so many turns.
_LAPS_TO_STOP = 8
# Between its last work and the wound, a process may run a JMP and a SPL or two.
_LAPS_TO_WOUND = 4


class RoundByParts:
    """The round so far, read by parts."""

    def __init__(self, state: DebugState) -> None:
        recorded = state.recorded
        self._sources, self._battle = state.sources, BattleParts(recorded.warriors, recorded.rules)
        self._cycle_of = state.timeline.edits.cycles(recorded).cycle_of
        self._deaths = reading.deaths(recorded)
        is_early_draw = state.early_draw_step == recorded.steps
        self.is_over = recorded.over or is_early_draw
        self._earlier = None
        if self.is_over:  # After an early draw, every later cycle would be like the last.
            first = max(0, recorded.cycle - 1) if is_early_draw else last_eighth(recorded.cycle)
            self._earlier = ledger_of(state.wounds.at_cycle(first))
        self._recorded, self._replays, self._ledger = recorded, state.wounds, ledger_of(state.wounds.now())

    def fate(self, warrior: int) -> Fate:
        replay, death = self._replays.now(), self._deaths.get(warrior)
        whole = PartTurns(self._battle, warrior, self._ledger)
        late = PartTurns(self._battle, warrior, self._ledger, self._earlier)
        survived, (_, decisive) = self.is_over and death is None, notable_wounds(replay, warrior)
        (row,) = endings(whole, late, np.array([survived]), np.array([self._writer(decisive)]))
        step = int(row["step"]) or (death.step if death else replay.steps)
        culprit, state = self._culprit(int(row["by"])), STATES[row["state"]] if survived else None
        ending = Ending(
            how=None if survived else HOWS[row["how"]],
            state=state,
            by=culprit and culprit.warrior,
            by_part=culprit and culprit.part.kind,
            step=step,
            cycle=self._cycle(step),
            in_opening=bool(row["in_opening"]),
        )
        address = None if row["address"] < 0 else int(row["address"])
        damage = None if address is None else damage_at(replay, warrior, np.array([address]))[0]
        damage = damage if damage and damage.step < step else None
        striker = self._culprit(self._writer(damage))
        is_other = striker and (striker.warrior, striker.part.kind) != (ending.by, ending.by_part)
        counted = late if survived else whole
        origins, costs = counted.enemy_costs
        return Fate(
            warrior=warrior,
            ending=ending,
            how=HOWS[row["how"]],
            culprit=culprit,
            address=address,
            injury=injury(self._sources, warrior, damage) if damage else None,
            striker=striker if is_other and striker and striker.warrior != warrior else None,
            cost=int(costs[0, origins == row["by"]].sum()),
            turns=int(counted.total[0]),
            processes=int(self._recorded.counts()[warrior]),
            parts=self._parts(
                whole, late if survived else None, death is None and state is not State.DISABLED
            ),
            attack=self._attack(whole),
        )

    def _parts(self, whole: PartTurns, late: PartTurns | None, may_run: bool) -> tuple[PartFate, ...]:
        """The parts that fight, and one of the opening if a wound stopped it from starting them."""
        fates, recorded = [], self._recorded
        # A process waits a cycle for each of the others.
        recent = min(last_eighth(recorded.cycle), recorded.cycle - 4 * int(recorded.counts()[whole.warrior]))
        for index, part in enumerate(whole.parts):
            first, last = int(whole.starts[0, index]), int(whole.ends[0, index])
            if not whole.started[0, index]:
                fates += [PartFate(part)] * part.kind.fights
                continue
            is_left = bool(parts_left(late)[0, index]) if late else may_run and self._cycle(last) >= recent
            matters = part.kind.fights or not whole.started[0, whole.fights].all()
            stopper = self._stopper(whole, index) if matters and not is_left else None
            if part.kind.fights or stopper:
                start, end = self._run(whole, "first_step", first), self._run(whole, "last_step", last)
                writer = self._writer(stopper)
                hit = injury(self._sources, whole.warrior, stopper) if stopper else None
                culprit = self._culprit(writer) if whole.is_enemys(writer) else None
                fates.append(PartFate(part, start, end, is_left, hit, culprit))
        return tuple(fates)

    def _stopper(self, whole: PartTurns, index: int) -> Wound | None:
        """The wound that a part ran into as it did its last work: a new one if it can, and the earliest."""
        warrior, last, known = whole.warrior, int(whole.ends[0, index]), self._replays.stoppers
        sure_from, stopper = known.get((warrior, last), (NEVER, None))
        if sure_from <= self._recorded.steps:
            return stopper
        # The steps in which each process has a turn.
        lap = len(self._battle.warriors) * (int(self._replays.at(last).counts()[warrior]) + 1)
        new_from = last - _LAPS_TO_STOP * lap
        for step in range(last + lap, last + (_LAPS_TO_WOUND + 1) * lap, lap):
            replay = self._replays.at(min(step, self._recorded.steps))
            used = wounds_used(replay, warrior, whole.parts[index].instructions, since=last - lap)
            # A changed field that the part has long worked with did not stop it.
            if wounds := [each for each in used if each.turns or each.used_step > new_from]:
                break
        stopper = min(wounds, key=lambda wound: (wound.used_step <= new_from, wound.step), default=None)
        if step <= self._recorded.steps:
            known[warrior, last] = step, stopper
        return stopper

    def _writer(self, wound: Wound | None) -> int:
        """The origin of the instruction that made a wound, or 0."""
        return self._sources.number(Origin(*wound.writer_origin)) if wound and wound.writer_origin else 0

    def _attack(self, whole: PartTurns) -> Run | None:
        step = int(whole.quickscan_attacks.min(initial=NEVER))
        return None if step == NEVER else self._run(whole, "first_step", step)

    def _run(self, whole: PartTurns, field: str, step: int) -> Run:
        """The turn at a step, which some instruction has in this field of the ledger."""
        index = int((whole.runs[field][0] == step).argmax())
        return Run(step, self._cycle(step), self._sources.line(Origin(whole.warrior, index)))

    def _culprit(self, origin: int) -> Culprit | None:
        return Culprit(self._battle.locate(origin)[0], self._battle.part(origin)) if origin else None

    def _cycle(self, step: int) -> int:
        return self._cycle_of(step) if step else 0


def injury(sources: Sources, warrior: int, wound: Wound) -> Injury:
    by_line = sources.line(Origin(*wound.writer_origin)) if wound.writer_origin else None
    return Injury(wound, sources.line(Origin(warrior, wound.index)), by_line)


def turn_chart(state: DebugState, warrior: int) -> TurnChart | None:
    """A warrior's turns by part, as far as the round has been run. None in a core too large to replay."""
    if not state.wounds.is_affordable:
        return None
    battle = BattleParts(state.recorded.warriors, state.recorded.rules)
    last = int(state.timeline.chart.chart(state.recorded).cycles[-1])
    edges = np.array([*range(0, last, 1 << (last // _CHART_BANDS).bit_length()), last])

    def count(replay: RecordedRound) -> list[int]:
        turns = PartTurns(battle, warrior, ledger_of(replay))
        own, lost = turns.own[0].tolist(), int(turns.lost_to_enemies[0])
        return [*own, lost, int(turns.total[0]) - sum(own) - lost]

    counts = np.diff(state.wounds.samples(warrior, edges.tolist(), count), axis=0)
    return TurnChart(battle.of(warrior), edges, counts[:, :-2], counts[:, -2], counts[:, -1])
