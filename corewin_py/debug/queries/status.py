"""The state of the round and of its warriors."""

from collections import Counter

import numpy as np

from corewin_py.debug.state import DebugState
from corewin_py.debug.views import LineActivity, Status, WarriorStatus
from corewin_py.mars.recorded_round import Array, reading


def status(state: DebugState) -> Status:
    recorded, deaths = state.recorded, reading.deaths(state.recorded)
    positions = recorded.positions + (0,) * len(recorded.guests)
    counts, lost = recorded.counts().tolist(), reading.processes_lost(recorded).sum(axis=1).tolist()
    warriors = tuple(
        WarriorStatus(
            name=warrior.name,
            author=warrior.author,
            position=positions[number],
            length=len(warrior.instructions),
            processes=counts[number],
            next_address=recorded.next_address(number),
            deaths=lost[number],
            death_address=deaths[number].address if number in deaths else None,
        )
        for number, warrior in enumerate(recorded.warriors)
    )
    ended_by_death = recorded.outcome in ("win", "dead")
    last_cycles = (
        death.cycle for death in deaths.values() if ended_by_death and death.step == recorded.steps
    )
    cycles = state.timeline.edits.cycles(recorded)
    return Status(
        round=recorded.index,
        rounds=max(recorded.match.rounds, recorded.index + 1),
        steps=recorded.steps,
        cycle=recorded.cycle,
        shown_cycle=next(last_cycles, recorded.cycle),
        between_cycles=recorded.steps > 0 and cycles.cycle_of(recorded.steps) < recorded.cycle,
        max_cycles=recorded.rules.max_cycles,
        core_size=recorded.size,
        shape=recorded.rules.shape,
        turn=recorded.turn,
        outcome=recorded.outcome,
        status_byte=recorded.status_byte,
        furthest=state.timeline.furthest,
        warriors=warriors,
        edits=len(state.timeline.edits),
    )


def pspace_in_use(state: DebugState, warrior: int) -> list[tuple[int, int]]:
    values = state.recorded.pspace(warrior)
    used = np.flatnonzero((values != 0) | (np.arange(len(values)) == 0))
    return list(zip(used.tolist(), values[used].tolist(), strict=True))


def line_activity(state: DebugState, warrior: int) -> LineActivity:
    recorded, numbers = state.recorded, state.sources.numbers(warrior)
    lines = recorded.warriors[warrior].lines
    indexes = reading.origins(recorded, recorded.processes(warrior)) - numbers.start
    on_own_line = (indexes >= 0) & (indexes < len(lines))

    def by_line(counts: Array) -> dict[int, int]:
        totals = Counter[int]()
        for index in np.flatnonzero(counts[: len(lines)]).tolist():
            totals[lines[index]] += int(counts[index])
        return dict(totals)

    return LineActivity(
        next_line=lines[indexes[0]] if on_own_line[:1].any() else None,
        processes=by_line(np.bincount(indexes[on_own_line])),
        runs=by_line(reading.run_counts(recorded, numbers)),
    )
