"""The statistics of a match's rounds."""

from typing import Any, NamedTuple

from corewin_py.mars.kernel.compiler.intrinsics import flattened, prefetch
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.address import move_on
from corewin_py.mars.kernel.isa.observer import Cell, fetch
from corewin_py.mars.kernel.isa.turn import Turn
from corewin_py.mars.kernel.observers import ledger, wounds
from corewin_py.mars.kernel.observers.monitor import Actor
from corewin_py.mars.layout import NEVER, Array, Code, Machine
from corewin_py.mars.record_layout import DAMAGED, Counters, Ledger, Statistics, decisive_wound, last_eighth
from corewin_py.mars.touch import Touch

_decisive_wound, _last_eighth = inline(decisive_wound), inline(last_eighth)


class StatisticsObserver(NamedTuple):
    """Counts what one instruction does. `origin` is what that instruction descends from."""

    counters: Counters
    is_brief: bool
    actor: Actor
    origin: int

    def on_pointer(self, core: Array, address: int, is_altered: bool) -> None:
        _use(self, address)

    def on_source(self, core: Array, address: int) -> None:
        _use(self, address)

    def on_change(self, core: Array, touch: Touch, address: int, before: Cell) -> None:
        _mark_written(self, address)
        if not self.is_brief or self.counters.watches[at(self.actor.warrior)].changes:
            after = fetch(core, address)
            wounds.change_fields(
                self.counters.wounds, self.actor, self.origin, touch.value, address, before, after
            )

    def on_copy(self, core: Array, source: int, target: int, before: Cell) -> None:
        _mark_written(self, target)
        after = fetch(core, target)
        wounds.copy_cell(self.counters.wounds, self.actor, self.origin, source, target, before, after)

    def on_split(self, spawned: bool, processes: int) -> None:
        if not self.is_brief:
            totals = self.counters.totals[at(self.actor.warrior)]
            totals.spawned += spawned
            totals.peak_processes = max(totals.peak_processes, processes)


class StatisticsMonitor(NamedTuple):
    """Counts each round in `counters`, and then copies the outcome to its row of `statistics`.

    In a fast variant, `is_brief` is a constant to the compiler.
    """

    counters: Counters
    statistics: Statistics
    is_brief: bool

    def begin_round(self, machine: Machine, code: Code, positions: Array) -> None:
        counters, tracked = self.counters, self.counters.wounds
        numbers = flattened(tracked.cells)
        for index in range(len(numbers)):
            numbers[at(index)] = 0
        ledger.clear(tracked.ledger)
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

    def pause(self, index: int, cycle: int, max_cycles: int) -> int:
        notable = self.counters.wounds.notable
        # Once a warrior has run a replaced cell, only such cells can be its decisive wound.
        undecided = 0
        for warrior in range(len(notable)):
            undecided += not notable[warrior].most_run
        for warrior in range(len(notable)):
            watches, is_undecided = self.counters.watches[warrior], not notable[warrior].most_run
            watches.uses, watches.changes = -int64(is_undecided), -int64(undecided > is_undecided)
        if cycle == _last_eighth(max_cycles):
            _keep_ledger(self, index, int64(0))
        return _last_eighth(max_cycles) if cycle < _last_eighth(max_cycles) else NEVER

    def make_room(self, steps: int) -> bool:
        return wounds.make_room(self.counters.wounds, steps)

    def prefetch_cell(self, machine: Machine, address: int) -> None:
        cells = self.counters.wounds.cells
        # Only a duel is analysed in a loop that prefetches, and a constant frees a register.
        prefetch(cells, address * (DAMAGED + 2 if self.is_brief else cells.shape[1]))

    def word_to_run(self, early: int, actual: int) -> int:
        return actual  # Counting the turn hides the wait for it, and needs the registers.

    def begin_turn(self, machine: Machine, actor: Actor) -> StatisticsObserver:
        counters = self.counters
        wounds.count_turn(counters.wounds, actor, int64(machine.core[at(actor.pc)].word))
        origin = wounds.origin_run(counters.wounds, actor)
        observer = StatisticsObserver(counters, self.is_brief, actor, origin)
        _use(observer, actor.pc)
        if not self.is_brief:
            counters.visits[at(actor.warrior), at(actor.pc)].ran = 1
        return observer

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
        for origin in range(len(tracked.ledger.runs)):
            statistics.ran[index, origin] = tracked.ledger.runs[origin].turns != 0
        _keep_ledger(self, index, int64(1))


@subroutine
def _keep_ledger(monitor: StatisticsMonitor, index: int, moment: int) -> None:
    rows = monitor.statistics
    if moment < rows.runs.shape[1]:
        row = Ledger(rows.runs[index, moment], rows.costs[index, moment], rows.lost[index, moment])
        ledger.copy(monitor.counters.wounds.ledger, row)


@inline
def _use(observer: StatisticsObserver, address: int) -> None:
    counters, actor = observer.counters, observer.actor
    if observer.is_brief:
        wounds.note_last_use(counters.wounds, actor, address, counters.watches[at(actor.warrior)].uses)
    else:
        wounds.use_cell(counters.wounds, actor, address)


@inline
def _mark_written(observer: StatisticsObserver, address: int) -> None:
    if not observer.is_brief:
        observer.counters.visits[at(observer.actor.warrior), at(address)].wrote = 1
