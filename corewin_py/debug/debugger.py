"""The debugger as scripts, the console and the window use it."""

import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from threading import RLock
from typing import Any, Self

from corewin_py.base.refusal import Refusal
from corewin_py.debug import edits
from corewin_py.debug.breakpoints import commands, overwritten
from corewin_py.debug.breakpoints.breakpoint import Breakpoint
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.debug.breakpoints.settings import BreakpointSettings, OverwrittenCopy
from corewin_py.debug.guard import guarded, plain
from corewin_py.debug.provenance import HistoryEntry, Mark, SourceLine, Write
from corewin_py.debug.pspace import PSpaceChange, PSpaceRound
from corewin_py.debug.queries import (
    bodies,
    core,
    expressions,
    history,
    parts,
    post_mortem,
    preview,
    pspace,
    search,
    status,
    trail,
)
from corewin_py.debug.queries.process_groups import process_groups
from corewin_py.debug.queries.tiles import survey, survey_cells
from corewin_py.debug.state import DebugState
from corewin_py.debug.stop import HALTS, Stop
from corewin_py.debug.story import PostMortem, Story, TurnChart
from corewin_py.debug.text import Phrases
from corewin_py.debug.text.explain import explain
from corewin_py.debug.timeline import moves
from corewin_py.debug.timeline.timeline import Sampler
from corewin_py.debug.trail import Trail
from corewin_py.debug.views import (
    HEADINGS,
    Attacks,
    BodyCell,
    CellView,
    Census,
    Chart,
    LineActivity,
    Preview,
    ProcessGroup,
    Status,
    Survey,
    Touch,
    Watch,
)
from corewin_py.mars.match import Match
from corewin_py.mars.recorded_round import Array
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior


@guarded
class Debugger:
    """A match, one round at a time, with breakpoints, editable state and a timeline.

    Warriors are numbered from 0, and addresses wrap round the core. A call that raises `Refusal` has changed
    nothing. Calls from several threads run one after another.

    This class only delegates: `DebugState` owns the round, and the modules imported here work on it.
    """

    def __init__(
        self,
        warriors: Sequence[Warrior],
        rules: Rules,
        *,
        positions: Sequence[int] | None = None,
        seed: int | None = None,
        first_position: int | None = None,
        rounds: int = 1,
    ) -> None:
        self._open(Match(warriors, rules, plain(rounds), seed, plain(first_position), positions=positions))

    @classmethod
    def of(cls, match: Match, round: int = 0, breakpoints: BreakpointSet | None = None) -> Self:
        """A debugger at the start of one of a match's rounds, with the breakpoints of an earlier one."""
        debugger = cls.__new__(cls)
        debugger._open(match, plain(round), breakpoints)
        return debugger

    def _open(self, match: Match, round: int = 0, breakpoints: BreakpointSet | None = None) -> None:
        self._lock = RLock()
        self._state = DebugState(match, round, breakpoints or BreakpointSet(), self._lock)

    # The battle and the present moment

    @property
    def match(self) -> Match:
        return self._state.recorded.match

    @property
    def warriors(self) -> tuple[Warrior, ...]:
        return self._state.recorded.warriors

    @property
    def rules(self) -> Rules:
        return self._state.recorded.rules

    @property
    def core_size(self) -> int:
        """This round's core size. It differs from the rules' if sizes are drawn from a range."""
        return self._state.recorded.size

    @property
    def round(self) -> int:
        return self._state.recorded.index

    @property
    def positions(self) -> tuple[int, ...]:
        return self._state.recorded.positions

    @property
    def steps(self) -> int:
        """Instructions run in this round."""
        return self._state.recorded.steps

    @property
    def cycle(self) -> int:
        """Cycles completed in this round."""
        return self._state.recorded.cycle

    @property
    def turn(self) -> int | None:
        """The warrior to move next, or None once the round is over."""
        return self._state.recorded.turn

    @property
    def outcome(self) -> str | None:
        """None until the round is over, then "win", "draw" or "dead"."""
        return self._state.recorded.outcome

    @property
    def status_byte(self) -> int | None:
        """X16's counter, or None in another dialect."""
        return self._state.recorded.status_byte

    def status(self) -> Status:
        return status.status(self._state)

    @property
    def on_progress(self) -> Callable[[float], None] | None:
        """A function that is told how much of a long move is done, from 0 to 1. It may raise `Cancelled`."""
        return self._state.progress.listener

    @on_progress.setter
    def on_progress(self, listener: Callable[[float], None] | None) -> None:
        self._state.progress.listener = listener

    # Moving within a round

    def step(self, n: int = 1) -> None:
        """Run `n` more instructions, counting hits but halting for none."""
        moves.step(self._state, n)

    def step_cycle(self) -> None:
        self._state.timeline.forward(cycle=self.cycle + 1)

    def step_warrior(self, warrior: int) -> None:
        """Run to a warrior's next turn, or to its death."""
        moves.step_warrior(self._state, warrior)

    def step_process(self, warrior: int | None = None) -> None:
        """Run the next process, or a given warrior's, and on until that same process is next again."""
        moves.step_process(self._state, warrior)

    def back(self, n: int = 1) -> None:
        moves.back(self._state, n)

    def back_process(self, warrior: int | None = None) -> None:
        """Undo `step_process`: go back until the next process, or the one that split it off, is next."""
        moves.back_process(self._state, warrior)

    def back_cycle(self) -> None:
        """Go to the start of this cycle or, from there, to the start of the one before."""
        moves.back_cycle(self._state)

    def seek(self, steps: int) -> None:
        """Go to any step, or to the end of the round if that comes first."""
        moves.seek(self._state, steps)

    def seek_cycle(self, cycle: int) -> None:
        moves.seek_cycle(self._state, cycle)

    def run(self, max_steps: int | None = None) -> Stop:
        """Run to the next halt or the end of the round. After `max_steps` the reason is "paused"."""
        return moves.run(self._state, max_steps)

    def run_back(self) -> Stop:
        """Go back to the latest step at which a run would have halted, or else to the start."""
        return moves.run_back(self._state)

    def describe(self, stop: Stop) -> str:
        """Why a run stopped, in words."""
        return Phrases(self.status()).stop(stop)

    # Moving between rounds

    def restart(self) -> None:
        """Start this round again, without its edits and with every breakpoint counting from step 0."""
        self._state.enter_round(self.round)

    def enter_round(self, index: int) -> None:
        """Go to the start of any round, even one past the match's last."""
        self._state.enter_round(index)

    def next_round(self) -> None:
        """Go to the next round. An edited round is first played out, for its P-space to be inherited."""
        self._state.next_round()

    def next_lost_round(self, warrior: int) -> int | None:
        """Go to the next round of the match that a warrior does not survive, if there is one."""
        return self._state.next_lost_round(warrior)

    def place(self, warrior: int, address: int) -> None:
        """Load a warrior at an address and restart this round. Every round then uses the same positions."""
        self._state.place(warrior, address)

    def reload(self, match: Match, same_cycle: bool = False, round: int | None = None) -> None:
        """Go to this round, or another, of a different match. Breakpoints follow their warriors and lines."""
        cycle = self.cycle
        self._state.load(match, self.round if round is None else round)
        if same_cycle:
            self.seek_cycle(cycle)

    # Core, queues and P-space

    def cell(self, address: int) -> Instruction:
        return self._state.recorded.cell(address % self.core_size)

    def cells(self, first: int, count: int) -> tuple[CellView, ...]:
        return core.cells(self._state, first % self.core_size, count)

    def processes(self, warrior: int, first: int = 0, count: int | None = None) -> list[int]:
        """The addresses of a warrior's processes, next to run first."""
        addresses = self._state.recorded.processes(self._state.check_warrior(warrior), first, count)
        return list(addresses.tolist())

    def process_groups(self, warrior: int, by: str = "line") -> list[ProcessGroup]:
        """A warrior's processes by "line" or by "part", with its imp rings named. Largest first."""
        return process_groups(self._state, self._state.check_warrior(warrior), by)

    def headings(self, warrior: int, first: int = 0, count: int | None = None) -> tuple[str, ...]:
        """Each process's heading in a volume, such as "+x"."""
        headings = self._state.recorded.headings(self._state.check_warrior(warrior), first, count)
        return tuple(HEADINGS[each] for each in headings.tolist())

    def pspace(self, warrior: int, first: int = 0, count: int | None = None) -> list[int]:
        """A warrior's P-space, cell 0 first."""
        return list(self._state.recorded.pspace(self._state.check_warrior(warrior), first, count).tolist())

    def pspace_in_use(self, warrior: int) -> list[tuple[int, int]]:
        """The index and value of P-space cell 0, and of each other cell that is not zero."""
        return status.pspace_in_use(self._state, self._state.check_warrior(warrior))

    def search(self, pattern: str, start: int = 0, backwards: bool = False) -> int | None:
        """The first cell from `start` that matches a pattern such as `dat ?, #5` or `mov*`."""
        return search.search(self._state, pattern, start % self.core_size, backwards)

    def preview(self, warrior: int | None = None) -> Preview | None:
        """What a warrior's next instruction would do if it ran now. By default, the warrior on turn's."""
        return preview.preview(self._state, warrior)

    def explain(self, warrior: int | None = None) -> tuple[str, ...]:
        """The preview in sentences."""
        effect = self.preview(warrior)
        return () if effect is None else tuple(explain(Phrases(self.status()), effect))

    # Expressions

    def evaluate(self, text: str, cursor: int = 0, *, warrior: int | None = None) -> int:
        """The value of an expression. It may use labels, EQUs, `live(label)`, `pc`, and `.` for the cursor.

        If warriors share a name, it is `warrior`'s, or else that of the one whose code is at the cursor.
        """
        return expressions.evaluate(self._state, text, cursor, warrior)

    def address_of(self, text: str, cursor: int = 0, *, warrior: int | None = None) -> int:
        return self.evaluate(text, cursor, warrior=warrior) % self.core_size

    def watch(self, text: str, warrior: int | None = None) -> Watch:
        """An expression's value and, if it is an address, that cell and what each of its fields points at."""
        return expressions.watch(self._state, text, warrior)

    def labels(self, near: int | None = None) -> dict[str, int]:
        """Where each label was loaded. A shared label is that of the warrior whose code is at `near`."""
        return expressions.label_addresses(self._state, near)

    def names(self) -> list[str]:
        """Every label and EQU that an expression can use."""
        return expressions.names(self._state)

    def expression_for(self, address: int, live: bool = True) -> str:
        """An expression for a cell, such as `live(gate)`. Evaluate it for the warrior whose code that is."""
        return expressions.expression_for(self._state, address % self.core_size, live)

    def expression_for_line(self, warrior: int, line: int, live: bool = True) -> str:
        return expressions.expression_for_line(self._state, warrior, line, live)

    # Provenance

    def last_write(self, address: int) -> Write | None:
        return core.last_write(self._state, address % self.core_size)

    def source_line(self, address: int) -> SourceLine | None:
        """The line that a cell's instruction descends from, through any number of copies."""
        return self._state.sources.line_of(self._state.recorded.origin(address % self.core_size))

    def line_activities(self, warriors: Sequence[int]) -> list[LineActivity]:
        return [status.line_activity(self._state, self._state.check_warrior(each)) for each in warriors]

    def cell_history(self, address: int) -> Sequence[HistoryEntry]:
        """Every change to a cell so far, oldest first. This replays the round."""
        return history.cell_history(self._state, address % self.core_size)

    def trail(self, warrior: int, index: int = 0) -> Trail:
        """How the process at `index` in the queue, or a dead warrior's last, got there. This replays."""
        return trail.trail(self._state, self._state.check_warrior(warrior), index)

    def pspace_history(self, warrior: int, index: int) -> list[PSpaceChange]:
        """Every value put into a P-space cell in the match so far, oldest first. This replays the rounds."""
        return pspace.pspace_history(self._state, self._state.check_warrior(warrior), index)

    def pspace_state_cell(self, warrior: int) -> int:
        """The P-space cell that a warrior first stores to in the match's first round, or else 0."""
        return pspace.state_cell(self._state, self._state.check_warrior(warrior))

    def pspace_rounds(self, warrior: int) -> list[PSpaceRound]:
        """Each round's result, the P-space that it loaded and stored, and its parts. This plays the match."""
        return pspace.pspace_rounds(self._state, self._state.check_warrior(warrior))

    def post_mortem(self, warrior: int) -> PostMortem | None:
        """How a warrior died, with its wounds, or None while it lives. This replays the round."""
        return post_mortem.post_mortem(self._state, self._state.check_warrior(warrior))

    def story(self, warrior: int) -> Story:
        """A warrior's round so far: its ending, parts, wounds and death. This replays the round."""
        return post_mortem.story(self._state, self._state.check_warrior(warrior))

    # Data for the timeline, the map and Avatars

    def chart(self) -> Chart:
        """Each warrior's processes by cycle, as far as the round has been run."""
        return self._state.timeline.chart.chart(self._state.recorded)

    def wound_marks(self) -> tuple[Mark, ...]:
        """The warriors' first and decisive wounds, as far as the round has been run. This replays it."""
        return post_mortem.wound_marks(self._state)

    def turn_chart(self, warrior: int) -> TurnChart | None:
        """A warrior's turns by part, as far as the round has been run. This replays it."""
        return parts.turn_chart(self._state, self._state.check_warrior(warrior))

    def survey(self, first: int, span: int, tiles: int, opcodes: bool = False) -> Survey:
        """The map's tiles. `span`, the cells in each, is a power of two and does not affect the cost."""
        return survey(self._state, first, span, tiles, opcodes)

    def survey_cells(self, addresses: Array, opcodes: bool = False) -> Survey:
        """A tile for each address, in an array of the same shape."""
        return survey_cells(self._state, addresses, opcodes)

    def draw_events(self, events: Iterable[Touch]) -> None:
        """Choose which touches the map shows. A change replays the round."""
        self._state.record(map_events=frozenset({Touch.NONE, Touch.LOADED, *events}))

    def body(self, warrior: int, live: bool = False) -> tuple[BodyCell, ...]:
        """The cells into which a warrior was loaded, or their `live` copies, as they are now."""
        return bodies.body(self._state, self._state.check_warrior(warrior), live)

    def census(self, warrior: int) -> Census:
        return bodies.census(self._state, self._state.check_warrior(warrior))

    def log_attacks(self, on: bool) -> None:
        """Choose whether writes to other warriors' cells are recorded. A change replays the round."""
        self._state.record(attacks=bool(on))

    def attacks(self) -> Attacks:
        """The writes to other warriors' cells. There are none unless `log_attacks` is on."""
        return bodies.attacks(self._state)

    def sample_every(self, cycles: int, update: Callable[[Any, Any], object] | None) -> None:
        """Call `update(self.sampled, self)` at cycle 0 and every `cycles`, or with None stop doing so."""
        if cycles < 1:
            raise Refusal("samples are at least one cycle apart")
        me = weakref.ref(self)
        self._state.set_sampler(None if update is None else Sampler(cycles, lambda last: update(last, me())))

    @property
    def sampled(self) -> Any:
        """What `update` last returned, as of this step."""
        return self._state.timeline.sample[1]

    # Breakpoints

    @property
    def breakpoints(self) -> tuple[Breakpoint, ...]:
        return tuple(each for each in self._state.breakpoints if each.id)

    def breakpoint(self, id: int) -> Breakpoint:
        for each in self.breakpoints:
            if each.id == id:
                return each
        raise Refusal(f"there is no breakpoint {id}")

    def breakpoints_at(self, address: int) -> tuple[Breakpoint, ...]:
        return tuple(self._state.breakpoints.at(address % self.core_size))

    def add_breakpoint(
        self,
        address: int,
        events: Iterable[str] = ("execute",),
        frequency: int = 1,
        movable: bool = False,
        test: str | None = None,
        condition: str | None = None,
        *,
        count: int = 1,
        warrior: int | None = None,
        enabled: bool = True,
    ) -> Breakpoint:
        """Set a breakpoint on `count` cells. It is counted, and copied if movable, from this step on."""
        names = frozenset([events] if isinstance(events, str) else events)
        settings = BreakpointSettings(names, frequency, movable, test, condition, warrior, enabled)
        return commands.add_on_cells(self._state, address, count, settings)

    def track(self, address: int, count: int = 1) -> Breakpoint:
        """Follow where instructions are copied to, without ever halting."""
        return self.add_breakpoint(address, frequency=0, movable=True, count=count)

    def overwritten_copies(self, breakpoint: Breakpoint) -> Sequence[OverwrittenCopy]:
        """A movable breakpoint's copies that have been overwritten, oldest first. This replays the round."""
        return overwritten.overwritten_copies(self._state, breakpoint)

    def add_line_breakpoint(self, owner: int, line: int, **settings: Any) -> Breakpoint:
        """Set a breakpoint on a line of a warrior's source, and so on every copy of it, old or new."""
        return commands.add_on_line(
            self._state, owner, line, BreakpointSettings(**{"movable": True, **settings})
        )

    def add_distance_breakpoint(self, address: int, field: str, cells: int) -> Breakpoint:
        """Halt when field "a" or "b" of a cell comes to point within `cells` of its warrior's live code."""
        return commands.add_distance(self._state, address, field, cells)

    def change_breakpoint(
        self, breakpoint: Breakpoint, *, address: int | None = None, count: int | None = None, **settings: Any
    ) -> None:
        """Change a breakpoint. New events, conditions or cells are counted from when it was set."""
        commands.change(self._state, breakpoint, address, count, settings)

    def remove_breakpoint(self, breakpoint: Breakpoint) -> None:
        commands.remove(self._state, breakpoint)

    def remove_copy(self, breakpoint: Breakpoint, address: int, *others: int) -> None:
        """Take a breakpoint off some of its addresses. If none is left, it is removed."""
        commands.remove_copies(self._state, breakpoint, (address, *others))

    @property
    def halt_on(self) -> frozenset[str]:
        """What halts a run without a breakpoint: some of the names in `stop.HALTS`."""
        return self._state.recording.halt_on

    @halt_on.setter
    def halt_on(self, causes: Iterable[str]) -> None:
        causes = frozenset(causes)
        if not causes <= set(HALTS):
            raise Refusal(f"a run can halt on {', '.join(HALTS)}")
        self._state.record(halt_on=causes)

    def aim(self, address: int | None = None, source: tuple[int, int] | None = None) -> None:
        """Run to cursor: have the next run also stop at an address, or in any copy of a (warrior, line)."""
        commands.set_run_target(self._state, address, source)

    def breakpoint_set(self) -> BreakpointSet:
        """The breakpoints as plain data, with those of absent warriors, for `Debugger.of` or a workspace."""
        return replace(self._state.breakpoints.as_set(), halt_on=self.halt_on)

    def use_breakpoints(self, wanted: BreakpointSet) -> None:
        """Have these breakpoints and no others. Those that are set already keep their ids and counts."""
        commands.replace_all(self._state, wanted)
        if wanted.halt_on != self.halt_on:
            self.halt_on = wanted.halt_on

    # Edits. Each happens again on replay, and discards whatever had been played after this step.

    def set_cell(self, address: int, text: str) -> None:
        """Assemble one line into core. It may use the warriors' labels."""
        edits.fill(self._state, address, 1, text)

    def fill(self, first: int, count: int, text: str) -> None:
        """Put the same instruction into `count` cells. Its labels are taken relative to the first."""
        edits.fill(self._state, first, count, text)

    def randomise(self, seed: int | None = None) -> None:
        """Fill core with DATs of random numbers."""
        edits.randomise(self._state, seed)

    def clear(self) -> None:
        """Empty the core and remove every process."""
        edits.clear(self._state)

    def set_pspace(self, warrior: int, index: int, value: int) -> None:
        edits.set_pspace(self._state, warrior, index, value)

    def add_process(self, warrior: int, address: int) -> None:
        """Queue a process, reopening a finished round. The next unused number makes a new warrior."""
        edits.add_process(self._state, warrior, address)

    def kill_process(self, warrior: int, index: int) -> None:
        """Remove the process at `index` in the queue, where 0 is the next to run."""
        edits.kill_process(self._state, warrior, index)

    def move_process(self, warrior: int, index: int, address: int) -> None:
        edits.move_process(self._state, warrior, index, address)
