"""One round under the debugger's records. It runs forwards only, and can be saved and restored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from corewin_py.mars import encoding, layout, machine, memory
from corewin_py.mars.cells import decode
from corewin_py.mars.kernel import advance as entry
from corewin_py.mars.kernel.execute import Effect
from corewin_py.mars.kernel.jit import compiled
from corewin_py.mars.kernel.sites import set_stands
from corewin_py.mars.kernel.survey import survey, survey_cells
from corewin_py.mars.layout import Array, ExitReason, HaltCause, HaltMode
from corewin_py.mars.match import Match
from corewin_py.mars.placement import schedule
from corewin_py.mars.records import SavedRound, clear_records, grown, new_records
from corewin_py.mars.touch import Touch
from corewin_py.redcode import Instruction, Warrior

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
_RECENT_ATTACKS = 256


@dataclass(frozen=True)
class Recording:
    """What a round records and halts on, apart from breakpoints. Anything but the default slows it down.

    `halt_on` holds names of `HaltCause` in lower case. The latest `history_length` changes to the cell
    `history_of` are logged.
    """

    map_events: frozenset[Touch] = frozenset(Touch)
    attacks: bool = False
    halt_on: frozenset[str] = frozenset()
    history_of: int | None = None
    history_length: int = 0

    def needs_replay_after(self, old: "Recording") -> bool:
        """Whether a round that was recorded the `old` way lacks something, or has something to forget."""
        records_residents = "enemy_write" in self.halt_on ^ old.halt_on
        return records_residents or replace(self, halt_on=old.halt_on) != old


class HaltRecord(NamedTuple):
    """One reason to halt. `slot` is the breakpoint's, if one caused it."""

    slot: int | None
    event: str
    warrior: int
    address: int


class SavedPSpace(NamedTuple):
    """P-space as a round of `size` cells left it: its non-zero cells, by flat index."""

    indexes: Array
    values: Array
    size: int


class RecordedRound:
    """`guests` are warriors that the console has made: they have no code, and no process at the start."""

    def __init__(self, match: Match, guests: Sequence[Warrior] = ()) -> None:
        self.match, self.rules, self.guests = match, match.rules, tuple(guests)
        self.warriors = (*match.warriors, *guests)
        memory.check_memory(self.rules, len(self.warriors), debugging=True)
        self._variant, narrow, _ = machine.variant(self.rules, debugging=True)
        self.machine = machine.new_machine(self.rules, self.warriors, narrow)
        self.scheduler = machine.new_scheduler(self.rules, len(self.warriors), narrow)
        self.code = machine.new_code(self.rules, self.warriors)
        self.records = new_records([len(warrior.instructions) for warrior in self.warriors])
        self.clock = self.scheduler.clock[0]
        self.control, self.totals = self.records.control[0], self.records.totals[0]
        self.index = 0
        self.recording = Recording()
        self._flags_are_stale = True
        self._whole_core = self.machine.core
        self._schedule = schedule(match, 1)
        # The loop for two warriors is worth its long compile only under the usual rules.
        self._duels = self._variant == "plain" or None

    @property
    def size(self) -> int:
        return self.machine.size

    @property
    def steps(self) -> int:
        return int(self.clock["steps"])

    @property
    def cycle(self) -> int:
        return int(self.clock["cycle"])

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(self._schedule.positions[self.index].tolist())

    @property
    def over(self) -> bool:
        return bool(self.clock["budget"] <= 0 or self.clock["alive"] < self.clock["fewest"])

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
        return None if self.machine.status is None else int(self.machine.status[0])

    @property
    def last_halt(self) -> int:
        """The latest step at which a run in `HaltMode.SCAN` passed a halt."""
        return int(self.control["last_halt"])

    @last_halt.setter
    def last_halt(self, step: int) -> None:
        self.control["last_halt"] = step

    def set_recording(self, recording: Recording) -> None:
        """Choose what is recorded. If the change needs a replay, `begin` the round again afterwards."""
        old, self.recording, control = self.recording, recording, self.control
        control["drawn"] = sum(1 << touch for touch in {Touch.NONE, Touch.LOADED, *recording.map_events})
        control["halt_on"] = sum(1 << HaltCause[name.upper()] for name in recording.halt_on)
        control["log_hits"] = recording.attacks
        control["history_address"] = -1 if recording.history_of is None else recording.history_of
        if recording.attacks != old.attacks:
            warriors = len(self.warriors) * recording.attacks
            self.records = self.records._replace(
                last_runs=np.zeros(len(self.records.runs) * recording.attacks, np.int64),
                hit_log=np.zeros(_RECENT_ATTACKS * recording.attacks, layout.CHANGE),
                hit_counts=np.zeros((warriors, warriors), np.int64),
            )
        if recording.history_length != old.history_length:
            self.records = self.records._replace(history=np.zeros(recording.history_length, layout.CHANGE))
        self._flags_are_stale = True

    def constants(self) -> dict[str, int]:
        """The assembler's predefined constants, as they are in this round."""
        return self.rules.constants(len(self.warriors), self.match.rounds) | {"CORESIZE": self.size}

    def twin(self, *newcomers: Warrior) -> "RecordedRound":
        """Another machine for the same warriors, and any more guests. It has not begun a round."""
        twin = RecordedRound(self.match, (*self.guests, *newcomers))
        twin._schedule = self._schedule
        return twin

    def begin(self, index: int, memories: SavedPSpace | None) -> None:
        """Go to step 0 of a round, with P-space as an earlier round left it."""
        if index >= len(self._schedule.sizes):
            self._schedule = schedule(self.match, max(index + 1, 2 * len(self._schedule.sizes)))
        self.index, size = index, int(self._schedule.sizes[index])
        pspace = np.zeros(self.machine.pspace.shape, np.uint32)
        pspace[:, 0] = size - 1
        if memories is not None:
            pspace[: len(self.match.warriors), 0] = 0
            pspace.flat[memories.indexes] = [
                encoding.resize(v, memories.size, size) for v in memories.values.tolist()
            ]
        self.machine = self.machine._replace(core=self._whole_core[:size], size=size, pspace=pspace)
        self.records = clear_records(self.records, 0)  # Lets go of the old records before the new are made.
        self.records = clear_records(self.records, size)
        self.scheduler.queues.fill(0)
        self.control["round"] = index + 1
        positions, first_mover = self._schedule.positions[index], int(self._schedule.first_movers[index])
        compiled(entry.begin, self._variant)(
            self.machine, self.scheduler, self.records, self.code, positions, first_mover
        )

    def saved_pspace(self) -> SavedPSpace:
        """What the next round inherits, once this one is decided."""
        pspace = self.machine.pspace[: len(self.match.warriors)].copy()
        compiled(entry.conclude)(pspace, self.scheduler)
        indexes = np.flatnonzero(pspace)
        return SavedPSpace(indexes, pspace.flat[indexes], self.size)

    def advance(self, step: int, cycle: int, mode: HaltMode, early_draw: bool) -> ExitReason:
        """Run until a step or the start of a cycle, making room as it is needed."""
        self._update_flags()
        self.control["mode"] = mode
        kernel = compiled(entry.advance, self._variant)
        while (
            ending := kernel(self.machine, self.scheduler, self.records, step, cycle, early_draw, self._duels)
        ) == ExitReason.NEEDS_ROOM:
            self._make_room(int(self.counts().max(initial=0)) + layout.CHECK_CYCLES)
            self._reserve_stands(0)
        return ExitReason(ending)

    def halts(self) -> list[HaltRecord]:
        """The halts of the step at which `advance` stopped."""
        return [
            HaltRecord(slot if slot >= 0 else None, _HALT_NAMES[event], warrior, address)
            for slot, event, warrior, address in self.records.halts[: self.control["halts"]].tolist()
        ]

    def halts_ahead(self) -> list[HaltRecord]:
        """The halts that come before the next instruction."""
        self.advance(0, 0, HaltMode.STOP, False)
        return self.halts()

    def rehearse(
        self, warrior: int
    ) -> tuple[Effect, dict[int, tuple[Instruction, Instruction]], tuple[int, int] | None]:
        """Run the next instruction and undo it.

        Returns its effect, each cell that it touched before and after, and any store to P-space.
        """
        m, control = self.machine, self.control
        status = None if m.status is None else m.status.copy()
        process = int(self.queue(warrior, 0, 1)[0])
        listening, drawn = control["listening"], control["drawn"]
        control["listening"], control["drawn"] = True, 0
        effect = compiled(entry.rehearse, self._variant)(
            m._replace(status=status), self.records, warrior, process
        )
        fields = ("event", "address", "word", "a", "b", "write", "writer", "writer_origin")
        notes = list(zip(*(control[field][: control["notes"]].tolist() for field in fields), strict=True))
        control["notes"], control["listening"], control["drawn"] = 0, listening, drawn
        after = {address: self.cell(address) for _, address, *_ in notes}
        stored = None
        for event, address, word, a, b, *written in reversed(notes):
            if event == encoding.STORED:
                stored, m.pspace[a, b] = (b, int(m.pspace[a, b])), word
            else:
                m.core[address] = word, a, b
                for field, value in zip(fields[-len(written) :], written, strict=True):
                    self.records.provenance[field][address] = value
        return effect, {address: (self.cell(address), cell) for address, cell in after.items()}, stored

    def survey(self, first: int, shift: int, tiles: int, locate: bool) -> tuple[Array, Array]:
        """Each tile's latest stamp and, if asked, the cell that bears it."""
        stamps, where = np.empty(tiles, np.int64), np.empty(tiles if locate else 0, np.int64)
        compiled(survey)(self.records, first, shift, stamps, where)
        return stamps, where

    def survey_cells(self, addresses: Array) -> Array:
        stamps = np.empty(len(addresses), np.int64)
        compiled(survey_cells)(self.records, addresses.astype(np.int64), stamps)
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
        row, start = self.scheduler.processes[warrior], min(head + max(first, 0), tail)
        length = tail - start if count is None else min(max(count, 0), tail - start)
        start %= len(row)
        return np.concatenate((row[start : start + length], row[: max(0, start + length - len(row))]))

    def processes(self, warrior: int, first: int = 0, count: int | None = None) -> Array:
        """The addresses of a warrior's processes, next to run first."""
        return (self.queue(warrior, first, count) & encoding.ADDRESS_MASK).astype(np.int64)

    def headings(self, warrior: int, first: int = 0, count: int | None = None) -> Array:
        """Each process's heading in a volume: 0 to 5 for +x, -x, +y, -y, +z and -z."""
        return self.queue(warrior, first, count) >> encoding.HEADING_SHIFT

    def next_address(self, warrior: int) -> int | None:
        """The address of the process that a warrior will run next, unless it is dead."""
        head, tail = self.scheduler.queues[warrior].item()
        row = self.scheduler.processes[warrior]
        return int(row[head % len(row)]) & encoding.ADDRESS_MASK if head < tail else None

    def pspace(self, warrior: int, first: int = 0, count: int | None = None) -> Array:
        """A copy of a warrior's P-space. Cell 0 is its own, and the rest may be shared by PIN."""
        pspace, row = self.machine.pspace, self.machine.shared[warrior]
        values: Array = pspace[row, : self.rules.pspace_size][first:][:count].copy()
        if first == 0:
            values[:1] = pspace[warrior, 0]
        return values

    def set_queue(self, warrior: int, processes: Array) -> None:
        self._make_room(len(processes))
        head, row = int(self.scheduler.queues["head"][warrior]), self.scheduler.processes[warrior]
        row.put(np.arange(len(processes)) + head % len(row), processes, mode="wrap")
        self.scheduler.queues["tail"][warrior] = head + len(processes)

    def set_breakpoints(self, table: Array, bytecode: Array) -> None:
        """Install the settings of every breakpoint, each in its numbered row."""
        self.records = self.records._replace(
            breakpoints=table,
            bytecode=bytecode,
            counts=grown(self.records.counts, len(table)),
            halts=grown(self.records.halts, layout.MAX_NOTES * (len(table) + 1)),
        )
        self._flags_are_stale = True

    def set_sites(self, number: int, addresses: Array, add: bool) -> None:
        """Stand a breakpoint on some addresses, or take it off them."""
        self._reserve_stands(len(addresses) * add)
        compiled(set_stands)(self.records, number, addresses.astype(np.int64), add)

    def sites(self) -> Array:
        return self.records.sites[: self.totals["sites_used"]]

    def save(self) -> SavedRound:
        return SavedRound(
            fixed=tuple(array.copy() for array in self._fixed()),
            queues=tuple(self.queue(warrior) for warrior in range(len(self.warriors))),
            counts=self.records.counts.copy(),
            sites=self.sites().copy(),
        )

    def saved_size(self) -> int:
        return (
            sum(array.nbytes for array in self._fixed()) + self.sites().nbytes + 4 * int(self.counts().sum())
        )

    def restore(self, saved: SavedRound) -> None:
        for array, content in zip(self._fixed(), saved.fixed, strict=True):
            array[:] = content
        for warrior, processes in enumerate(saved.queues):
            self.set_queue(warrior, processes)
        self.records.counts.fill(0)
        self.records.counts[: len(saved.counts)] = saved.counts
        self.records.sites[: len(saved.sites)] = saved.sites

    def _fixed(self) -> list[Array]:
        """As bytes, which NumPy copies many times faster than records."""
        m, scheduler, records = self.machine, self.scheduler, self.records
        arrays = [m.core, m.pspace, m.status, scheduler.queues, scheduler.order, scheduler.clock]
        arrays += [records.totals, records.provenance, records.residents, records.summary, records.deaths]
        arrays += [records.runs, records.last_runs, records.hit_log, records.hit_counts]
        return [array.reshape(-1).view(np.uint8) for array in arrays if array is not None]

    def _update_flags(self) -> None:
        """Tell the kernel which checks it can skip. This reads every breakpoint, so it waits for a run."""
        if not self._flags_are_stale:
            return
        table, recording, execute = self.records.breakpoints, self.recording, 1 << Touch.EXECUTED
        self.control["halts_before"] = np.any(((table["events"] & execute) != 0) & (table["period"] != 0))
        self.control["listening"] = (
            np.any(((table["events"] & ~execute) != 0) | (table["test"] >= 0))
            or bool(recording.halt_on & {"enemy_write", "pspace_store"})
            or recording.history_of is not None
            or recording.attacks
        )
        filtered = np.any((table["condition"] >= 0) | (table["warrior"] >= 0))
        self.control["quiet_from"] = layout.NEVER if filtered else table["since"].max()
        self._flags_are_stale = False

    def _make_room(self, processes: int) -> None:
        while self.scheduler.processes.shape[1] <= min(processes, self.rules.max_processes):
            queues = [self.queue(warrior) for warrior in range(len(self.warriors))]
            self.scheduler = self.scheduler._replace(processes=machine.larger_queues(self.scheduler))
            for warrior, queue in enumerate(queues):
                self.set_queue(warrior, queue)

    def _reserve_stands(self, more: int) -> None:
        needed = int(self.totals["sites_used"]) + layout.DUEL_STEPS * len(self.records.breakpoints) + more
        if needed > len(self.records.sites):
            memory.require(2 * needed * layout.SITE.itemsize, "breakpoints", f"at {needed:,} addresses")
            self.records = self.records._replace(sites=grown(self.records.sites, needed))
