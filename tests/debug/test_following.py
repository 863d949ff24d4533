"""Following one warrior, and telling time in cycles."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.scenes import scene

from corewin_py.base.refusal import Refusal

SPLITTER = "spl 2 | jmp 0 | nop 0 | jmp -1"


def test_step_warrior_goes_to_its_next_turn():
    debugger = scene("jmp 0", SPLITTER, "jmp 0")
    seen = []
    for _ in range(3):
        debugger.step_warrior(1)
        seen.append((debugger.steps, debugger.turn))
    assert seen == [(1, 1), (4, 1), (7, 1)]


def test_step_warrior_stops_at_its_death_and_then_refuses():
    debugger = scene("jmp 0", "dat 0", "jmp 0")
    debugger.step_warrior(1)
    debugger.step_warrior(1)
    assert (debugger.steps, debugger.status().warriors[1].death_address) == (2, debugger.positions[1])
    for move in (debugger.step_warrior, debugger.step_process):
        with pytest.raises(Refusal, match="no process left"):
            move(1)
    assert (debugger.preview(1), debugger.explain(1), debugger.steps) == (None, (), 2)


def test_step_process_follows_the_chosen_warriors_process():
    debugger = scene("jmp 0", SPLITTER)
    debugger.step(4)
    assert (debugger.turn, debugger.processes(1)) == (0, [4002, 4001])
    debugger.step_process(1)
    assert (debugger.turn, debugger.processes(1)) == (1, [4003, 4001])


def test_a_warrior_whose_turn_it_is_not_can_be_previewed():
    debugger = scene("jmp 0", "mov 2, @2 | jmp 0 | dat 0, 5")
    preview = debugger.preview(1)
    assert (preview.warrior, preview.a_target, preview.b_pointer, preview.b_target) == (1, 4002, 4002, 4007)
    assert (debugger.turn, debugger.cell(4007).b) == (0, 0)


def test_a_living_warrior_has_no_death_address():
    debugger = scene("spl 2 | dat 0 | jmp 0")
    debugger.step(5)
    warrior = debugger.status().warriors[0]
    assert (warrior.deaths, warrior.death_address) == (1, None)


def test_each_tracker_is_named_on_the_map():
    debugger = scene("mov 0, 1", "mov 0, 1")
    first, second = debugger.track(0), debugger.track(4000)
    debugger.add_breakpoint(10)
    debugger.step(2)
    assert debugger.survey_cells([0, 1, 10, 4001], False).tracker.tolist() == [
        first.id,
        first.id,
        0,
        second.id,
    ]


EDITS = st.tuples(st.integers(0, 12), st.sampled_from(["add", "kill"]), st.integers(0, 4))


@settings(max_examples=60)
@given(st.lists(EDITS, max_size=5), st.integers(0, 80))
def test_writes_and_copies_know_their_cycle_through_deaths_and_edits(edits, back):
    debugger = scene("mov 0, 1", "nop 0 | nop 0", "mov 0, 1", "nop 0 | nop 0 | nop 0 | nop 0", core_size=800)
    tracker, cycles = debugger.track(0), [None]

    def walk(steps):
        for _ in range(steps):
            if debugger.outcome is None:
                cycles.append(debugger.cycle)
                debugger.step()

    for steps, kind, warrior in edits:
        walk(steps)
        if kind == "add":
            debugger.add_process(warrior, 50 * warrior)
        elif warrior < len(debugger.warriors) and debugger.processes(warrior):
            debugger.kill_process(warrior, 0)
    walk(30)
    debugger.back(back)
    writes = [write for address in range(800) if (write := debugger.last_write(address))]
    for moment in (*writes, *(place for place in tracker.places() if place.step)):
        assert moment.cycle == cycles[moment.step]
