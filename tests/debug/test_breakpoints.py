import pytest
from support.scenes import battle, halting_steps, scene

from corewin_py import Debugger, assemble
from corewin_py.mars.match import Match

LOOP = "nop 0 | nop 0 | jmp -2"


def reload(debugger, *sources, same_cycle=False):
    warriors = [assemble(source.replace(" | ", "\n"), debugger.rules) for source in sources]
    positions = debugger.positions[: len(sources)]
    debugger.reload(Match(warriors, debugger.rules, positions=positions), same_cycle)


@pytest.mark.parametrize(("frequency", "steps"), [(1, [0, 3, 6]), (3, [6, 15, 24])])
def test_frequency_halts_before_every_nth_execution(frequency, steps):
    debugger = scene(LOOP)
    breakpoint = debugger.add_breakpoint(0, frequency=frequency)
    assert halting_steps(debugger, 3) == steps
    assert breakpoint.hits == 3 * frequency - 1


def test_frequency_zero_counts_but_never_halts():
    debugger = scene(LOOP, max_cycles=30)
    breakpoint = debugger.add_breakpoint(0, frequency=0)
    assert (debugger.run().reason, breakpoint.hits) == ("draw", 10)


def test_stepping_counts_hits_without_halting():
    debugger = scene(LOOP)
    breakpoint = debugger.add_breakpoint(0)
    debugger.step(10)
    assert (debugger.steps, breakpoint.hits) == (10, 4)


def test_only_the_first_run_of_a_fresh_round_halts_at_step_0():
    debugger = scene(LOOP)
    debugger.add_breakpoint(0)
    assert halting_steps(debugger, 2) == [0, 3]
    debugger.seek(0)
    assert debugger.run().steps == 3
    debugger.restart()
    assert debugger.run().steps == 0


def test_a_run_in_slices_halts_where_one_run_would():
    debugger = scene(LOOP, max_cycles=20)
    debugger.add_breakpoint(0, frequency=2)
    stops = [debugger.run(max_steps=1) for _ in range(20)]
    assert [stop.steps for stop in stops if stop.reason == "breakpoint"] == [3, 9, 15]
    assert stops[-1].reason == "draw"


def test_halts_on_one_step_are_one_stop():
    debugger = scene(";name Solo | mov 0, 5 | jmp 0")
    debugger.add_breakpoint(1)
    debugger.add_breakpoint(5, events={"write"})
    stop = debugger.run()
    assert debugger.describe(stop) == (
        "Halted: Solo wrote 5 (breakpoint 2); Solo is about to run 1 (breakpoint 1)"
    )


def test_a_movable_breakpoint_is_copied_by_mov_i_and_the_source_keeps_it():
    debugger = scene("mov 3, 10 | mov.f 2, 19 | mov 8, 28 | dat 1, 2")
    tracker = debugger.track(3)
    debugger.step(3)
    assert (tracker.addresses, tracker.copies) == ((3, 10, 30), 2)
    last = tracker.places(order="step", descending=True)[0]
    assert (last.address, last.step, last.copied_from, last.warrior, last.writer) == (30, 3, 10, 0, 2)


def test_copies_counts_every_mov_that_carried_it():
    debugger = scene("mov 2, 10 | jmp -1 | dat 1, 2")
    tracker = debugger.track(2)
    debugger.step(10)
    assert (tracker.addresses, tracker.copies) == ((2, 10), 5)


def test_mov_i_replaces_a_movable_breakpoint_after_reporting_the_write():
    debugger = scene("add #1, 10 | mov 5, 9 | mov 4, 8 | jmp 0")
    movable = debugger.add_breakpoint(10, events={"write"}, movable=True)
    fixed = debugger.add_breakpoint(10, events={"write"}, frequency=0)
    carried = debugger.track(6)
    assert (debugger.run().steps, movable.addresses) == (1, (10,))
    assert (debugger.run().steps, movable.addresses) == (2, ())
    assert debugger.run().reason == "draw"
    assert (fixed.addresses, fixed.hits, carried.addresses) == ((10,), 3, (6, 10))


def test_a_fixed_breakpoint_is_not_copied():
    debugger = scene("mov 0, 1")
    breakpoint = debugger.add_breakpoint(0, frequency=0)
    debugger.step(5)
    assert (breakpoint.addresses, breakpoint.copies) == ((0,), 0)


def test_frequency_counts_over_all_copies_and_hits_are_kept_by_address():
    debugger = scene("mov 0, 1")
    breakpoint = debugger.add_breakpoint(0, frequency=4, movable=True)
    assert debugger.run().address == 3
    assert [(place.address, place.hits) for place in breakpoint.places()] == [(0, 1), (1, 1), (2, 1), (3, 0)]


def test_a_cell_holds_any_number_of_breakpoints():
    debugger = scene("mov 0, 1")
    trackers = [debugger.track(0) for _ in range(40)]
    debugger.step(200)
    assert {tracker.addresses for tracker in trackers} == {tuple(range(201))}


def test_tracking_a_paper_finds_every_copy_of_its_line():
    debugger = battle("paper", "dwarf")
    line = debugger.source_line(5).line
    tracker = debugger.track(5)
    debugger.step(20_000)
    copies = [cell.address for cell in debugger.cells(0, 8000) if cell.source == debugger.source_line(5)]
    assert debugger.source_line(5).line == line
    assert len(copies) > 50
    assert list(tracker.addresses) == copies


@pytest.mark.parametrize(
    ("condition", "steps"),
    [("CYCLE > 10", 12), ("cycle == 8001", 8001), ("ROUND == 1 && PROCESSES == 1 && CYCLE", 3)],
)
def test_a_condition_filters_hits(condition, steps):
    debugger = scene(LOOP)
    breakpoint = debugger.add_breakpoint(0, condition=condition)
    assert (debugger.run().steps, breakpoint.hits) == (steps, 0)


def test_processes_are_the_acting_warriors():
    debugger = scene("spl 0 | jmp -1", "jmp 0")
    debugger.add_breakpoint(0, condition="PROCESSES >= 5")
    debugger.run()
    assert len(debugger.processes(0)) == 5


def test_a_breakpoint_can_be_limited_to_one_warrior():
    debugger = scene("mov 0, 100 | jmp -1", "nop 0 | nop 0 | mov 0, -3902")
    debugger.add_breakpoint(100, events={"write"}, warrior=1)
    assert debugger.run().steps == 6


def test_a_range_wraps_round_the_core():
    assert scene(LOOP).add_breakpoint(-2, count=4).addresses == (0, 1, 7998, 7999)


def test_a_disabled_breakpoint_halts_again_when_enabled():
    debugger = scene(LOOP)
    breakpoint = debugger.add_breakpoint(0, enabled=False)
    assert debugger.run(max_steps=10).reason == "paused"
    debugger.change_breakpoint(breakpoint, enabled=True)
    assert debugger.run().steps == 12


def test_changing_its_events_recounts_from_where_it_was_set():
    debugger = scene("add #1, 5 | jmp -1")
    debugger.step(10)
    breakpoint = debugger.add_breakpoint(5)
    debugger.step(10)
    debugger.change_breakpoint(breakpoint, events={"write"})
    assert (debugger.steps, breakpoint.hits) == (20, 5)


def test_removing_one_copy_or_all():
    debugger = scene("mov 0, 1")
    tracker, fixed = debugger.track(0), debugger.add_breakpoint(20, count=3)
    debugger.step(3)
    debugger.remove_copy(tracker, 3)
    debugger.remove_copy(fixed, 21)
    debugger.step(3)
    assert (tracker.addresses, fixed.addresses) == ((0, 1, 2), (20, 22))
    debugger.remove_breakpoint(tracker)
    debugger.seek(2)
    assert (tracker.addresses, debugger.breakpoints_at(1), debugger.breakpoints) == ((), (), (fixed,))


@pytest.mark.parametrize("movable", [False, True])
def test_many_addresses_are_removed_with_one_replay_at_most(movable):
    debugger, reports = scene(LOOP, max_cycles=10**6), []
    breakpoint = debugger.add_breakpoint(0, count=500, movable=movable)
    debugger.step(300_000)
    with pytest.raises(ValueError, match="is not on that cell"):
        debugger.remove_copy(breakpoint, 499, 500)
    debugger.on_progress = reports.append
    debugger.remove_copy(breakpoint, *range(1, 499))
    assert (breakpoint.addresses, debugger.steps) == ((0, 499), 300_000)
    assert len(reports) <= 1
    debugger.remove_copy(breakpoint, 0, 499)
    assert debugger.breakpoints == ()


@pytest.mark.parametrize(
    ("cause", "steps", "address"),
    [
        ("pspace_store", 3, 1),
        ("enemy_write", 7, 4000),
        ("process_death", 4, 4002),
        ("warrior_death", 8, 4000),
    ],
)
def test_halts_without_a_breakpoint(cause, steps, address):
    debugger = scene("mov 9, 2000 | stp #1, #1 | nop 0 | mov 9, 3997 | jmp 0", "jmp 0")
    debugger.add_process(1, 4002)
    debugger.halt_on = {cause}
    stop = debugger.run()
    assert (stop.reason, stop.halts[0].event, stop.address) == ("breakpoint", cause, address)
    assert stop.steps == steps


def test_counts_restart_and_breakpoints_follow_their_code_from_round_to_round():
    debugger = battle("imp", "dwarf", rounds=3)
    on_code, on_core = debugger.add_breakpoint(debugger.positions[1] + 1), debugger.add_breakpoint(50)
    debugger.step(30)
    old = debugger.positions
    debugger.next_round()
    assert debugger.positions != old
    assert (on_code.addresses, on_code.hits, on_core.addresses) == ((debugger.positions[1] + 1,), 0, (50,))


def test_reload_keeps_a_breakpoint_on_its_line():
    debugger = scene("add #4, 3 | mov 2, @2 | jmp -2")
    on_line, in_gutter = debugger.add_breakpoint(1), debugger.add_line_breakpoint(0, 3)
    debugger.step(7)
    reload(debugger, "; new | nop 0 | nop 0 | add #4, 3 | mov 2, @2 | jmp -2", same_cycle=True)
    assert (on_line.addresses, in_gutter.addresses, debugger.cycle) == ((3,), (4,), 7)
    reload(debugger, "; new | nop 0 | nop 0 | add #4, 3 | jmp -2")
    assert (on_line.addresses, in_gutter.addresses) == ((3,), (3,))


def test_reload_drops_only_the_breakpoints_of_a_warrior_that_has_gone():
    debugger = scene(";name A | jmp 0", ";name B | nop 0 | jmp 0")
    debugger.add_breakpoint(0)
    kept = debugger.add_breakpoint(4001, warrior=1)
    reload(debugger, ";name B | nop 0 | jmp 0")
    assert (debugger.breakpoints, kept.addresses, kept.settings.warrior) == ((kept,), (1,), 0)


def test_a_gutter_breakpoint_is_carried_by_copies_that_already_exist():
    debugger = scene("mov 0, 1")
    debugger.step(5)
    assert debugger.add_line_breakpoint(0, 1).addresses == tuple(range(6))
    assert debugger.run().address == 6


def test_a_gutter_breakpoint_covers_all_that_a_for_block_makes():
    assert scene("for 3 | nop 0 | rof | jmp 0").add_line_breakpoint(0, 2).addresses == (0, 1, 2)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("nop 0 | ;break | nop 0 | nop 0", [((1,), True)]),
        (";trace | nop 0 | nop 0 | ;trace off | nop 0", [((0, 1), True)]),
        (";debug static | nop 0 | ;break | nop 0", [((1,), False)]),
        (";debug off | ;break | nop 0 | ;debug | ;break | nop 0", [((1,), True)]),
    ],
)
def test_directives_set_breakpoints(source, expected):
    debugger = scene(source)
    reload(debugger, source)
    assert [(each.addresses, each.settings.movable) for each in debugger.breakpoints] == expected
    assert debugger.breakpoint_set().breakpoints == ()


def test_saved_breakpoints_come_back_in_another_debugger():
    debugger, other = battle("imp", "dwarf"), battle("imp", "dwarf", seed=2)
    debugger.add_breakpoint(debugger.positions[1] + 2, events={"read"}, frequency=5, condition="A > 1")
    debugger.add_breakpoint(50, count=3)
    other = Debugger.of(other.match, 0, debugger.breakpoint_set())
    assert [each.addresses for each in other.breakpoints] == [(other.positions[1] + 2,), (50, 51, 52)]
    assert other.breakpoints[0].settings == debugger.breakpoints[0].settings


def test_run_to_cursor_halts_once_and_leaves_no_breakpoint():
    debugger = scene(LOOP, max_cycles=50)
    debugger.aim(2)
    assert (debugger.run().halts[0].event, debugger.steps, debugger.breakpoints) == ("cursor", 2, ())
    assert debugger.run().reason == "draw"


@pytest.mark.parametrize(
    "settings",
    [
        {"events": {"jump"}},
        {"events": ()},
        {"frequency": -1},
        {"test": "CYCLE"},
        {"condition": "1 +"},
        {"count": 0},
    ],
)
def test_a_bad_breakpoint_is_refused_and_changes_nothing(settings):
    debugger = scene(LOOP)
    with pytest.raises(ValueError, match=r"\w"):
        debugger.add_breakpoint(0, **settings)
    assert debugger.breakpoints == ()


def test_a_breakpoint_for_a_console_warrior_goes_with_that_warrior():
    debugger = scene(LOOP)
    debugger.add_process(1, 0)
    own = debugger.add_breakpoint(1)
    debugger.add_breakpoint(1, warrior=1)
    debugger.restart()
    assert debugger.breakpoints == (own,)


def test_a_refused_run_does_not_use_up_the_halt_at_step_0():
    debugger = scene(LOOP)
    debugger.add_breakpoint(0)
    with pytest.raises(ValueError, match="cannot be negative"):
        debugger.run(-1)
    assert debugger.run().steps == 0


def test_halts_on_one_step_are_named_oldest_first():
    debugger = scene(LOOP)
    first, second = debugger.add_breakpoint(1), debugger.add_breakpoint(1)
    debugger.remove_breakpoint(first)
    third = debugger.add_breakpoint(1)
    assert [halt.breakpoint for halt in debugger.run().halts] == [second.id, third.id]


def test_another_debuggers_breakpoint_is_refused():
    debugger, other = scene(LOOP), scene(LOOP)
    own = debugger.add_breakpoint(1)
    with pytest.raises(ValueError, match="removed"):
        debugger.remove_breakpoint(other.add_breakpoint(1))
    assert own.addresses == (1,)


def test_movable_and_enabled_take_any_truth_value():
    debugger = scene("mov 0, 1")
    breakpoint = debugger.add_breakpoint(0, movable="yes", enabled=None)
    assert (debugger.run(2).reason, breakpoint.addresses) == ("paused", (0, 1, 2))
