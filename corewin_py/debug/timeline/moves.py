"""Stepping, running and seeking within a round."""

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.commands import clear_run_target
from corewin_py.debug.queries.trail import process_index
from corewin_py.debug.state import DebugState
from corewin_py.debug.stop import Halt, Stop
from corewin_py.mars.recorded_round import NEVER, ExitReason, HaltMode, HaltRecord


def step(state: DebugState, count: int) -> None:
    state.timeline.forward(min(state.recorded.steps + _not_negative(count), NEVER))


def step_warrior(state: DebugState, warrior: int) -> None:
    """Run at least one instruction, and on until it is this warrior's turn or it has died."""
    if not state.recorded.over:
        _check_alive(state, warrior)
        step(state, 1)
        _run_to_turn(state, warrior)


def step_process(state: DebugState, warrior: int | None) -> None:
    """Run a warrior's next process, and on until that process is next again, if it lives."""
    recorded = state.recorded
    if recorded.turn is None:
        return
    warrior = recorded.turn if warrior is None else _check_alive(state, warrior)
    _run_to_turn(state, warrior)
    cycle, others = recorded.cycle, int(recorded.counts()[warrior]) - 1
    step(state, 1)
    if recorded.counts()[warrior] > others:
        state.timeline.forward(cycle=cycle + others + 1)
        _run_to_turn(state, warrior)


def back(state: DebugState, count: int) -> None:
    seek(state, max(0, state.recorded.steps - _not_negative(count)))


def back_process(state: DebugState, warrior: int | None) -> None:
    """Go back to just before the last turn of a warrior's next process, or of the one that split it off."""
    warrior = state.check_warrior((state.recorded.turn or 0) if warrior is None else warrior)
    turns = state.lineage(warrior).path(process_index(state, warrior, 0), most_turns=1).turns
    if not len(turns):
        raise Refusal(f"{state.recorded.warriors[warrior].name}'s next process has not run yet")
    seek(state, int(turns["step"][0]) - 1)


def back_cycle(state: DebugState) -> None:
    steps = state.recorded.steps
    seek_cycle(state, state.recorded.cycle)
    if state.recorded.steps == steps:
        seek_cycle(state, max(0, state.recorded.cycle - 1))


def seek(state: DebugState, steps: int) -> None:
    state.timeline.seek(min(_not_negative(steps), NEVER))


def seek_cycle(state: DebugState, cycle: int) -> None:
    state.timeline.seek_cycle(min(_not_negative(cycle), NEVER))


def run(state: DebugState, max_steps: int | None) -> Stop:
    recorded, drawn_at = state.recorded, state.early_draw_step
    limit = NEVER if max_steps is None else min(recorded.steps + _not_negative(max_steps), NEVER)
    may_halt, state.may_halt_at_start = state.may_halt_at_start, False
    if may_halt and recorded.steps == 0 and (halts := recorded.halts_ahead()):
        return _halted(state, halts)
    if limit == recorded.steps:
        return Stop("paused", steps=recorded.steps)
    early_draw = recorded.rules.early_draw and (drawn_at is None or recorded.steps < drawn_at)
    reason = state.timeline.forward(limit, mode=HaltMode.STOP, early_draw=early_draw)
    if reason == ExitReason.HALT:
        return _halted(state, state.timeline.halts)
    if reason == ExitReason.LIMIT:
        return Stop("paused", steps=recorded.steps)
    clear_run_target(state)
    if reason == ExitReason.EARLY_DRAW:
        state.early_draw_step = recorded.steps
        return Stop("early_draw", steps=recorded.steps)
    return Stop(recorded.outcome or "dead", steps=recorded.steps)


def run_back(state: DebugState) -> Stop:
    clear_run_target(state)
    if not state.timeline.run_back():
        return Stop("start")
    state.may_halt_at_start = False
    return _halted(state, state.timeline.halts)


def _run_to_turn(state: DebugState, warrior: int) -> None:
    while state.recorded.turn not in (warrior, None) and state.recorded.counts()[warrior]:
        step(state, 1)


def _halted(state: DebugState, records: list[HaltRecord]) -> Stop:
    table = state.breakpoints

    def halt(record: HaltRecord) -> Halt:
        id = None if record.slot is None else table.in_slot(record.slot).id
        return Halt(id or None, "cursor" if id == 0 else record.event, record.warrior, record.address)

    def order(record: HaltRecord) -> tuple[bool, int]:
        """Sort key: what has just happened before what is about to, and then older breakpoints first."""
        serial = NEVER if record.slot is None else table.binding(table.in_slot(record.slot)).serial
        return record.event == "execute", serial

    halts = tuple(map(halt, sorted(records, key=order)))
    clear_run_target(state)
    state.timeline.chart.mark_halt(state.recorded, halts[0].warrior)
    return Stop("breakpoint", halts[0].address, state.recorded.steps, halts)


def _check_alive(state: DebugState, warrior: int) -> int:
    if not state.recorded.counts()[state.check_warrior(warrior)]:
        raise Refusal(f"{state.recorded.warriors[warrior].name} has no process left to run")
    return warrior


def _not_negative(number: int) -> int:
    if number < 0:
        raise Refusal(f"steps and cycles cannot be negative, as {number} is")
    return int(number)
