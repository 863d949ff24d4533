"""A debugger that is used for hours stays the same size, without help from the garbage collector."""

import gc
import tracemalloc
import weakref

import numpy as np
import pytest
from support.scenes import battle, scene

from corewin_py.debug.timeline import rounds
from corewin_py.mars.match import Match

pytestmark = pytest.mark.slow

COUNTER = "ldp.ab #1, #0 | add #1, -1 | stp.b -2, #1 | jmp 0"


@pytest.fixture(autouse=True)
def only_reference_counts():
    use(battle("paper", "stone"))  # Loading the kernel leaves cycles of its own.
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def use(debugger):
    """Returns answers that a view might hold on to."""
    debugger.log_attacks(True)
    debugger.sample_every(500, lambda _, each: each.cycle)
    tracker = debugger.track(0, count=2)
    debugger.remove_copy(tracker, 1)
    debugger.step(1000)
    debugger.set_cell(50, "dat 1, 1")
    debugger.back(300)
    debugger.remove_breakpoint(tracker)
    return tracker, debugger.cell_history(3), debugger.preview(), debugger.chart(), debugger.cells(0, 9)


def big_arrays(debugger):
    recorded = debugger._state.recorded
    return [weakref.ref(array) for array in (recorded._whole_core, recorded.records.provenance.base)]


def reload(debugger):
    debugger.reload(Match(debugger.match.warriors, debugger.rules, seed=2))


@pytest.mark.parametrize("replace", [reload, lambda debugger: debugger.add_process(2, 0)])
def test_a_replaced_round_is_freed_at_once(replace):
    debugger = battle("paper", "stone")
    tracker, answers, arrays = debugger.track(4), use(debugger), big_arrays(debugger)
    replace(debugger)
    assert [array() for array in arrays] == [None, None]
    assert tracker.addresses and answers[1][0].event == "loaded"


def test_a_dropped_debugger_is_freed_at_once():
    debugger = battle("paper", "stone")
    debugger.track(4)
    use(debugger)
    arrays = big_arrays(debugger)
    del debugger
    assert [array() for array in arrays] == [None, None]


def run_to_cursor(debugger):
    debugger.aim(100)
    debugger.run(10)


def try_a_breakpoint(debugger):
    breakpoint = debugger.add_breakpoint(1, test="A == 1")
    debugger.change_breakpoint(breakpoint, events={"read"})
    debugger.remove_breakpoint(breakpoint)


def play_on(debugger):
    debugger.step(10**6)
    debugger.next_round()


def edit_again(debugger):
    debugger.restart()
    use(debugger)


@pytest.mark.parametrize("action", [reload, run_to_cursor, try_a_breakpoint, play_on, edit_again])
def test_doing_something_again_takes_no_more_memory(action, monkeypatch):
    monkeypatch.setattr(rounds, "_MAX_CACHED", 8)
    debugger = scene(COUNTER, "jmp 0", core_size=800, max_cycles=2000)

    def size_after(times):
        for _ in range(times):
            action(debugger)
        gc.collect()
        objects = len(gc.get_objects())
        traces = tracemalloc.take_snapshot().traces
        return np.array(
            [objects, sum(each.size for each in traces if each.domain == np.lib.tracemalloc_domain)]
        )

    tracemalloc.start()
    try:
        settled = size_after(40)
        objects, array_bytes = size_after(100) - settled
    finally:
        tracemalloc.stop()
    assert objects < 50
    assert array_bytes < 10_000  # The schedule has a row for each round up to the present one.


def test_an_edits_legacy_outlasts_the_rounds_that_are_forgotten(monkeypatch):
    monkeypatch.setattr(rounds, "_MAX_CACHED", 2)
    debugger = scene(COUNTER, "jmp 0", max_cycles=50)
    debugger.set_pspace(0, 1, 40)
    for _ in range(9):
        play_on(debugger)
    debugger.enter_round(3)
    assert debugger.pspace(0)[1] == 43
