"""A round that records provenance and breakpoints. It runs forwards only, and can be saved and restored."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import is_
from typing import Any, Literal, NamedTuple

import numpy as np

from corewin_py.mars import arrays, encoding, layout, machine, memory
from corewin_py.mars.cells import decode
from corewin_py.mars.layout import Array, ExitReason, Record
from corewin_py.mars.match import Match
from corewin_py.mars.native import library
from corewin_py.mars.native.arguments import Arguments
from corewin_py.mars.native.variants import Job, debug_job, variant_for
from corewin_py.mars.placement import schedule
from corewin_py.mars.record_layout import (
    FAST_LOOP_STEPS,
    MAX_ACCESSES,
    SITE,
    SPARE_ROWS,
    HaltCause,
    HaltMode,
    Records,
    Sizes,
    only_counts,
)
from corewin_py.mars.touch import Touch
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.warrior import Warrior

# The breakpoint event that each way of touching a cell raises.
EVENT_NAMES = {
    Touch.READ: "read",
    Touch.COMPARED: "compare",
    Touch.EXECUTED: "execute",
    Touch.INCREMENTED: "incdec",
    Touch.DECREMENTED: "incdec",
    Touch.WRITTEN: "write",
}
_HALT_NAMES = EVENT_NAMES | {cause: cause.name.lower() for cause in HaltCause}
# A shorter run is not worth the fast loop's set-up, nor waiting for it to be compiled.
_FAST_LOOP_FROM_STEPS = 2048
_STEPS, _CYCLE = map((layout.CLOCK.names or ()).index, ("steps", "cycle"))


@dataclass(frozen=True)
class Recording:
    """What a round records and halts on, apart from breakpoints. Anything but the default slows it down.

    `halt_on` holds names of `HaltCause` in lower case. The latest `history_length` changes to the cell
    `history_of` are logged. Wounds take about 25 more bytes a cell, and bring live copies with them.
    `log` is read with `take_log`. The turn log is of `logged_warrior`.
    """

    map_events: frozenset[Touch] = frozenset(Touch)
    attacks: bool = False
    halt_on: frozenset[str] = frozenset()
    history_of: int | None = None
    history_length: int = 0
    live_copies: bool = False
    wounds: bool = False
    log: Literal["turn_log", "pspace_log", "lost_copy_log"] | None = None
    logged_warrior: int = 0

    def sizes(self, cells: int, warriors: int, origins: int) -> Sizes:
        """The sizes of the records, with those that the halts need."""
        residents, wounds = "enemy_write" in self.halt_on, self.wounds or "wound" in self.halt_on
        live_copies = self.live_copies or residents or wounds or "self_overwrite" in self.halt_on
        wanted = self.attacks, self.history_length, residents, live_copies, wounds
        return Sizes(cells, warriors, origins, *wanted, log=self.log)

    def needs_replay_after(self, old: "Recording") -> bool:
        """Whether a round that was recorded the `old` way lacks something, or has something to forget."""
        mine, olds = ((each.map_events, each.history_of, each.sizes(0, 0, 0)) for each in (self, old))
        return mine != olds


@dataclass(frozen=True)
class SavedRound:
    """A round's state: the bytes of its arrays, and each warrior's processes."""

    machine: tuple[Array, ...]
    records: tuple[Array, ...]
    queues: tuple[Array, ...]

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in (*self.machine, *self.records, *self.queues))


class HaltRecord(NamedTuple):
    """One reason to halt. `slot` is the breakpoint's, if one caused it."""

    slot: int | None
    event: str
    warrior: int
    address: int


class QueueEdit(NamedTuple):
    """The user's change to a queue. `former` has each process's index before it, or -1 for a new one."""

    steps: int
    warrior: int
    former: Array


class SavedPSpace(NamedTuple):
    """P-space as a round of `size` cells left it: its non-zero cells, by flat index."""

    indexes: Array
    values: Array
    size: int


class RecordedRound:
    """One round of a match in the kernel, with its records. `begin` it before anything else.

    `guests` are warriors that the console has made: they have no code, and no process at the start.
    """

    def __init__(self, match: Match, guests: Sequence[Warrior] = ()) -> None:
        self.match, self.rules, self.guests = match, match.rules, tuple(guests)
        self.warriors = (*match.warriors, *guests)
        memory.check_memory(self.rules, len(self.warriors), debugging=True)
        self._kernel = library.load(variant_for(Job.DEBUG, self.rules))
        self.machine = machine.new_machine(self.rules, self.warriors, narrow=False)
        self.scheduler = machine.new_scheduler(self.rules, len(self.warriors), narrow=False)
        self.code = machine.new_code(self.rules, self.warriors)
        self.recording = Recording()
        self.records = arrays.allocate(Records, self._sizes(0))
        self.clock, self.control = self.scheduler.clock[0], self.records.control[0]
        # The clock as plain numbers, which are several times as quick to read.
        self._clock = self.scheduler.clock.view(np.int64).data
        self.set_recording(self.recording)
        self.index = 0
        self.queue_edits: list[QueueEdit] = []  # These complete the turn log.
        self._code = Arguments(self.code)
        self._laid_out: tuple[object, ...] = (None,)
        self._arguments = self._after_machine = Arguments()
        # What the records were allocated for, and the bytes of their state until an array is replaced.
        self._allocated: Sizes | None = None
        self._state_bytes: list[Array] = []
        self._whole_core = self.machine.core
        self._schedule = schedule(match, 1)

    @property
    def totals(self) -> Record:
        return self.records.totals[0]

    @property
    def size(self) -> int:
        return self.machine.size

    @property
    def steps(self) -> int:
        return self._clock[_STEPS]

    @property
    def cycle(self) -> int:
        return self._clock[_CYCLE]

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(self._schedule.positions[self.index].tolist())

    @property
    def over(self) -> bool:
        return layout.is_over(self.clock)

    @property
    def turn(self) -> int | None:
        return None if self.over else int(self.scheduler.order[self.clock["turn"]])

    @property
    def outcome(self) -> str | None:
        """None until the round is over, then "win", "draw", or "dead" if no warrior is left."""
        if not self.over or not self.warriors:
            return None
        if self.clock["alive"] >= self.clock["fewest"]:
            return "draw"
        return "win" if self.clock["alive"] else "dead"

    @property
    def status_byte(self) -> int | None:
        """X16's counter, or None in another dialect."""
        status = self.machine.status
        return None if status is None or self.rules.dialect != "x16" else int(status[0])

    @property
    def last_halt(self) -> int:
        """The latest step at which a run in `HaltMode.SCAN` passed a halt."""
        return int(self.control["last_halt"])

    @last_halt.setter
    def last_halt(self, step: int) -> None:
        self.control["last_halt"] = step

    def set_recording(self, recording: Recording) -> None:
        """Choose what is recorded. If the change needs a replay, `begin` the round again afterwards."""
        if recording.sizes(0, 0, 0).wounds and not len(self.records.wounds.cells):
            needed = memory.wound_bytes(self.rules, len(self.warriors))
            memory.require(needed, "core_size", f"of {self.rules.core_size:,} with wounds tracked")
        self.recording, control = recording, self.control
        control["drawn"] = sum(1 << touch for touch in {Touch.NONE, Touch.LOADED, *recording.map_events})
        control["halt_on"] = sum(1 << HaltCause[name.upper()] for name in recording.halt_on)
        control["history_address"] = -1 if recording.history_of is None else recording.history_of
        control["logged_warrior"] = recording.logged_warrior

    def constants(self) -> dict[str, int]:
        """The assembler's predefined constants, as they are in this round."""
        return self.rules.constants(len(self.warriors), self.match.rounds) | {"CORESIZE": self.size}

    def twin(self, *newcomers: Warrior) -> "RecordedRound":
        """Another machine for the same warriors, and any more guests. It has not begun a round."""
        twin = RecordedRound(self.match, (*self.guests, *newcomers))
        twin._schedule = self._schedule
        return twin

    def begin(self, index: int, inherited: SavedPSpace | None) -> None:
        """Go to step 0 of a round, with P-space as an earlier round left it."""
        if index >= len(self._schedule.sizes):
            self._schedule = schedule(self.match, max(index + 1, 2 * len(self._schedule.sizes)))
        self.index, size = index, int(self._schedule.sizes[index])
        if size != self.size:
            self.machine = self.machine._replace(core=self._whole_core[:size], size=size)
        pspace = self.machine.pspace
        pspace.fill(0)
        pspace[0 if inherited is None else len(self.match.warriors) :, 0] = size - 1
        if inherited is not None:
            indexes, values, old_size = inherited
            if old_size != size:
                values = np.array(
                    [encoding.resize(each, old_size, size) for each in values.tolist()], np.uint32
                )
            pspace.put(indexes, values)
        self._clear_records(self._sizes(size))
        if self.guests:  # The kernel sets up only the queues of the warriors that it loads.
            self.scheduler.queues.fill(0)
        self.control["round"] = index + 1
        self.call(
            "begin", self._code, self._schedule.positions[index], self._schedule.first_movers.item(index)
        )

    def call(self, function: str, *more: Any) -> int:
        """Call one of the kernel's entry points on this round."""
        return self._kernel[function](self._state(), *more)

    def saved_pspace(self) -> SavedPSpace:
        """What the next round inherits, once this one is decided."""
        pspace = self.machine.pspace[: len(self.match.warriors)].copy()
        self.call("conclude", pspace)
        (indexes,) = pspace.ravel().nonzero()
        return SavedPSpace(indexes, pspace.take(indexes), self.size)

    def advance(self, step: int, cycle: int, mode: HaltMode, early_draw: bool) -> ExitReason:
        """Run until a step or the start of a cycle, making room as it is needed."""
        self.control["mode"] = mode
        steps = min(step - self.steps, 2 * (cycle - self.cycle), int(self.clock["budget"]))
        fast = self._fast_loop(steps, mode)
        kernel, state = (fast, self._fast_state) if fast else (self._kernel["advance"], self._state)
        while (reason := kernel(state(), step, cycle, early_draw)) == ExitReason.NEEDS_ROOM:
            self._make_room(int(self.counts().max(initial=0)))
            self._reserve_sites(0)
            self.records = self.records._replace(wounds=machine.larger_wounds(self.records.wounds))
        return ExitReason(reason)

    def halts(self) -> list[HaltRecord]:
        """The halts of the step at which `advance` stopped."""
        count = self.control["halts"]
        return [
            HaltRecord(slot if slot >= 0 else None, _HALT_NAMES[event], warrior, address)
            for slot, event, warrior, address in (self.records.halts[:count].tolist() if count else ())
        ]

    def halts_ahead(self) -> list[HaltRecord]:
        """The halts that come before the next instruction."""
        if len(self.records.breakpoints) == SPARE_ROWS:
            return []
        self.advance(0, 0, HaltMode.STOP, False)
        return self.halts()

    def take_log(self) -> Array:
        """The rows logged since the last call, which must be at most `LOG_ROWS` steps ago."""
        name = self.recording.log
        assert name, "no log is being kept"
        rows: Array = getattr(self.records, name)[: self.totals[name]].copy()
        self.totals[name] = 0
        return rows

    def take_queue_edits(self) -> list[QueueEdit]:
        edits, self.queue_edits = self.queue_edits, []
        return edits

    def survey(self, first: int, shift: int, tiles: int, locate: bool) -> tuple[Array, Array]:
        """The latest stamp in each tile of 2**shift cells and, if asked, the cell that has it."""
        stamps, where = np.empty(tiles, np.int64), np.empty(tiles if locate else 0, np.int64)
        self.call("latest_in_tiles", first, shift, stamps, where)
        return stamps, where

    def survey_cells(self, addresses: Array) -> Array:
        stamps = np.empty(len(addresses), np.int64)
        self.call("latest_in_cells", addresses.astype(np.int64), stamps)
        return stamps

    def cell(self, address: int) -> Instruction:
        return decode(*self.machine.core[address].item())

    def origin(self, address: int) -> int:
        """The number of the loaded instruction that a cell descends from, or 0."""
        return int(self.records.provenance["origin"][address])

    def counts(self) -> Array:
        """How many processes each warrior has."""
        counts: Array = self.scheduler.queues["tail"] - self.scheduler.queues["head"]
        return counts

    def queue(self, warrior: int, first: int = 0, count: int | None = None) -> Array:
        """A copy of a warrior's processes, next to run first."""
        head, tail = self.scheduler.queues[warrior].item()
        start = head + max(first, 0)
        end = tail if count is None else min(start + max(count, 0), tail)
        processes: Array = self.scheduler.processes[warrior, start:end].copy()
        return processes

    def processes(self, warrior: int, first: int = 0, count: int | None = None) -> Array:
        """The addresses of a warrior's processes, next to run first."""
        return (self.queue(warrior, first, count) & encoding.ADDRESS_MASK).astype(np.int64)

    def headings(self, warrior: int, first: int = 0, count: int | None = None) -> Array:
        """Each process's heading in a volume: 0 to 5 for +x, -x, +y, -y, +z and -z."""
        return self.queue(warrior, first, count) >> encoding.HEADING_SHIFT

    def next_address(self, warrior: int) -> int | None:
        """The address of the process that a warrior will run next, unless it is dead."""
        head, tail = self.scheduler.queues[warrior].item()
        return int(self.scheduler.processes[warrior, head]) & encoding.ADDRESS_MASK if head < tail else None

    def pspace(self, warrior: int, first: int = 0, count: int | None = None) -> Array:
        """A copy of a warrior's P-space. Cell 0 is its own, and the rest may be shared by PIN."""
        return machine.pspace_of(self.machine, warrior, first, count)[: self.rules.pspace_size]

    def set_queue(self, warrior: int, processes: Array) -> None:
        self._make_room(len(processes))
        head = int(self.scheduler.queues["head"][warrior])
        if head + len(processes) > self.scheduler.processes.shape[1]:
            head = 0
        self.scheduler.processes[warrior, head : head + len(processes)] = processes
        self.scheduler.queues[warrior] = head, head + len(processes)

    def set_breakpoints(self, table: Array, bytecode: Array) -> None:
        """Install the settings of every breakpoint, each in its numbered row."""
        if len(table) == len(self.records.breakpoints) and len(bytecode) == len(self.records.bytecode) == 0:
            arrays.as_bytes(self.records.breakpoints)[:] = arrays.as_bytes(table)  # spares a new `_state`
            return
        self.records = self.records._replace(
            breakpoints=table.copy(),
            bytecode=bytecode,
            counts=arrays.grown(self.records.counts, len(table)),
            halts=arrays.grown(self.records.halts, MAX_ACCESSES * len(table)),
        )

    def set_sites(self, number: int, addresses: Array, add: bool) -> None:
        """Put a breakpoint on some addresses, or take it off them."""
        self._reserve_sites(len(addresses) * add)
        self.call("set_sites", number, addresses.astype(np.int64), add)

    def sites(self) -> Array:
        return self.records.sites[: self.totals["sites_used"]]

    def save(self) -> SavedRound:
        return SavedRound(
            machine=tuple(arrays.as_bytes(array).copy() for array in self._machine_arrays()),
            records=tuple(arrays.as_bytes(array).copy() for array in arrays.state_of(self.records)),
            queues=tuple(self.queue(warrior) for warrior in range(len(self.warriors))),
        )

    def saved_size(self) -> int:
        """The bytes that `save` would take."""
        saved = (*self._machine_arrays(), *arrays.state_of(self.records))
        return sum(array.nbytes for array in saved) + self.scheduler.processes.itemsize * int(
            self.counts().sum()
        )

    def restore(self, saved: SavedRound) -> None:
        for array, content in zip(self._machine_arrays(), saved.machine, strict=True):
            arrays.as_bytes(array)[:] = content
        arrays.restore(self.records, saved.records)
        for warrior, processes in enumerate(saved.queues):
            self.set_queue(warrior, processes)

    def _machine_arrays(self) -> list[Array]:
        """The state outside the records, except for the processes, of which only those in use are saved."""
        core, pspace, status = self.machine.core, self.machine.pspace, self.machine.status
        ends, order, clock = self.scheduler.queues, self.scheduler.order, self.scheduler.clock
        return [array for array in (core, pspace, status, ends, order, clock) if array is not None]

    def _clear_records(self, sizes: Sizes) -> None:
        """Zero the records' state. For a small core, new arrays would take longer than a short round."""
        if sizes == self._allocated and sizes.small_cells:
            self._state()
            self._state_bytes = self._state_bytes or arrays.state_bytes(self.records)
            for raw in self._state_bytes:
                raw.fill(0)
            return
        if not sizes.small_cells:  # Let go of the old records before the new ones are made.
            self.records, self._allocated = arrays.allocate(Records, self._sizes(0), self.records), None
            self._state()
        self.records, self._allocated = arrays.allocate(Records, sizes, self.records), sizes

    def _sizes(self, cells: int) -> Sizes:
        return self.recording.sizes(cells, len(self.warriors), len(self.code.cells) + 1)

    def _state(self) -> Arguments:
        """The first arguments of every call, laid out again only when a bundle has been replaced."""
        bundles = self.machine, self.scheduler, self.records
        if not all(map(is_, bundles, self._laid_out)):
            self._laid_out, self._state_bytes = bundles, []
            self._after_machine = Arguments(self.scheduler, self.records)
            self._arguments = Arguments(self.machine, self._after_machine)
        return self._arguments

    def _fast_state(self) -> Arguments:
        """`_state` for the fast loop, which looks up how limits fold an offset."""
        state, limits = self._state(), self.machine.limits
        if limits is None:
            return state
        return Arguments(
            self.machine._replace(limits=machine.with_folds(limits, self.size)), self._after_machine
        )

    def _fast_loop(self, steps: int, mode: HaltMode) -> library.Function | None:
        """The fast loop for a run, if it is worth using and it is not being built in the background."""
        if steps < _FAST_LOOP_FROM_STEPS or self.clock["alive"] < 2:
            return None
        sizes = self._sizes(self.size)
        if sizes.log == "pspace_log":  # The fast loop keeps this one.
            sizes = sizes._replace(log=None)
        if not sizes.small_cells or sizes != Sizes(sizes.cells, sizes.warriors, sizes.origins):
            return None
        rows = self.records.breakpoints
        in_use = (rows["events"] != 0) | (rows["test"] >= 0)
        only_tracks = in_use.any() and (only_counts(rows, mode) == in_use).all()
        variant = library.available(variant_for(debug_job(len(self.warriors), only_tracks), self.rules))
        if not variant.is_fast:
            return None
        (function,) = library.load(variant).values()
        return function

    def _make_room(self, processes: int) -> None:
        while self.scheduler.processes.shape[1] < layout.queue_capacity(processes):
            queues = [self.queue(warrior) for warrior in range(len(self.warriors))]
            self.scheduler = self.scheduler._replace(processes=machine.larger_queues(self.scheduler))
            for warrior, queue in enumerate(queues):
                self.set_queue(warrior, queue)

    def _reserve_sites(self, more: int) -> None:
        needed = int(self.totals["sites_used"]) + FAST_LOOP_STEPS * len(self.records.breakpoints) + more
        if needed > len(self.records.sites):
            memory.require(2 * needed * SITE.itemsize, "breakpoints", f"at {needed:,} addresses")
            self.records = self.records._replace(sites=arrays.grown(self.records.sites, needed))
