"""The statistics of a match's rounds."""

from typing import Any, NamedTuple

from corewin_py.mars.kernel.compiler.intrinsics import prefetch
from corewin_py.mars.kernel.compiler.jit import at, inline, int64
from corewin_py.mars.kernel.isa.address import move_on
from corewin_py.mars.kernel.isa.observer import Cell, fetch
from corewin_py.mars.kernel.isa.turn import Turn
from corewin_py.mars.kernel.observers import wounds
from corewin_py.mars.kernel.observers.monitor import Actor
from corewin_py.mars.layout import Array, Code, Machine
from corewin_py.mars.record_layout import ORIGIN, OWNER, Counters, Statistics, decisive_wound
from corewin_py.mars.touch import Touch

_decisive_wound = inline(decisive_wound)


class StatisticsObserver(NamedTuple):
    """Counts what one instruction does. `origin` is what that instruction descends from."""

    counters: Counters
    actor: Actor
    origin: int

    def on_pointer(self, core: Array, address: int, is_altered: bool) -> None:
        _use(self.counters, self.actor, address)

    def on_source(self, core: Array, address: int) -> None:
        _use(self.counters, self.actor, address)

    def on_change(self, core: Array, touch: Touch, address: int, before: Cell) -> None:
        _mark_written(self.counters, self.actor, address)
        after = fetch(core, address)
        wounds.change_fields(
            self.counters.wounds, self.actor, self.origin, touch.value, address, before, after
        )

    def on_copy(self, core: Array, source: int, target: int, before: Cell) -> None:
        _mark_written(self.counters, self.actor, target)
        after = fetch(core, target)
        wounds.copy_cell(self.counters.wounds, self.actor, self.origin, source, target, before, after)

    def on_split(self, spawned: bool, processes: int) -> None:
        totals = self.counters.totals[at(self.actor.warrior)]
        totals.spawned += spawned
        totals.peak_processes = max(totals.peak_processes, processes)


class StatisticsMonitor(NamedTuple):
    """Counts each round in `counters`, and then copies the outcome to its row of `statistics`."""

    counters: Counters
    statistics: Statistics

    def begin_round(self, machine: Machine, code: Code, positions: Array) -> None:
        counters, tracked = self.counters, self.counters.wounds
        for address in range(len(tracked.cells)):
            for column in range(tracked.cells.shape[1]):
                tracked.cells[at(address), at(column)] = 0
        for origin in range(len(counters.ran)):
            counters.ran[origin] = False
        tracked.damage_count[0] = 0
        for warrior in range(len(positions)):
            totals, notable = counters.totals[warrior], tracked.notable[warrior]
            totals.death_cycle, totals.spawned, totals.peak_processes = -1, 0, 1
            notable.first = notable.most_run = notable.last = notable.most_turns = 0
            for address in range(counters.visits.shape[1]):
                visits = counters.visits[warrior, at(address)]
                visits.ran = visits.wrote = 0
            address = int64(positions[warrior])
            for index in range(code.firsts[warrior], code.firsts[warrior + 1]):
                wounds.load_cell(tracked, address, warrior, index + 1)
                address = move_on(address, machine.size, machine.volume)

    def make_room(self, steps: int) -> bool:
        return wounds.make_room(self.counters.wounds, steps)

    def prefetch_cell(self, machine: Machine, address: int) -> None:
        cells = self.counters.wounds.cells
        prefetch(cells, address * cells.shape[1])

    def begin_turn(self, machine: Machine, actor: Actor) -> StatisticsObserver:
        counters = self.counters
        cells = counters.wounds.cells
        origin, is_own = int64(cells[at(actor.pc), ORIGIN]), cells[at(actor.pc), OWNER] == actor.warrior + 1
        if counters.visits.shape[1]:
            counters.visits[at(actor.warrior), at(actor.pc)].ran = 1
        counters.ran[at(origin * is_own)] = True
        wounds.use_cell(counters.wounds, actor, actor.pc, True)
        return StatisticsObserver(counters, actor, origin)

    def end_turn(self, machine: Machine, actor: Actor, observer: Any, turn: Turn) -> bool:
        if turn.died and not actor.processes:
            self.counters.totals[at(actor.warrior)].death_cycle = actor.cycle
        return False

    def end_round(self, machine: Machine, index: int) -> None:
        counters, statistics, tracked = self.counters, self.statistics, self.counters.wounds
        for warrior in range(len(counters.totals)):
            totals, ran, wrote = counters.totals[warrior], 0, 0
            for address in range(counters.visits.shape[1]):
                ran += counters.visits[warrior, at(address)].ran
                wrote += counters.visits[warrior, at(address)].wrote
            totals.cells_run, totals.cells_written = ran, wrote
            statistics.totals[index, warrior] = totals
            statistics.wounds[index, warrior, 0] = tracked.damages[tracked.notable[warrior].first]
            statistics.wounds[index, warrior, 1] = tracked.damages[_decisive_wound(tracked.notable[warrior])]
        for origin in range(len(counters.ran)):
            statistics.ran[index, origin] = counters.ran[origin]


@inline
def _use(counters: Counters, actor: Actor, address: int) -> None:
    wounds.use_cell(counters.wounds, actor, address, False)


@inline
def _mark_written(counters: Counters, actor: Actor, address: int) -> None:
    if counters.visits.shape[1]:
        counters.visits[at(actor.warrior), at(address)].wrote = 1
