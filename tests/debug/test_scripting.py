"""What scripts do to a debugger without thinking: threads, copies and NumPy numbers."""

import ast
import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support.scenes import battle, everything, scene

import corewin_py.debug
from corewin_py import Debugger, play

pytestmark = pytest.mark.slow

COUNTER = "ldp.ab #1, #0 | add #1, -1 | stp.b -2, #1 | jmp 0"


def papers():
    debugger = battle("paper", "paper", max_cycles=20_000)
    debugger.track(4)
    return debugger


@pytest.mark.parametrize(
    "meddle",
    [
        lambda debugger: debugger.seek(50),
        lambda debugger: debugger.explain(),
        lambda debugger: debugger.restart(),
        lambda debugger: debugger.breakpoints[0].places(),
    ],
)
def test_calls_from_several_threads_do_not_disturb_each_other(meddle):
    debugger, alone = papers(), papers()
    with ThreadPoolExecutor(1) as pool:
        runs = pool.submit(lambda: [debugger.run(4000) for _ in range(10)])
        while not runs.done():
            meddle(debugger)
        runs.result()
    for each in (debugger, alone):
        each.seek(30_000)
    assert everything(debugger) == everything(alone)


def test_a_call_waits_for_one_that_is_under_way():
    debugger = scene("jmp 0", max_cycles=10**6)
    with ThreadPoolExecutor(1) as pool:
        asked = []
        debugger.on_progress = lambda _: asked.append(pool.submit(lambda: debugger.status().steps))
        debugger.step(600_000)
        assert [each.result() for each in asked] == [600_000] * 2


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_copying_and_pickling_are_refused(duplicate):
    debugger = scene("jmp 0")
    for thing in (debugger, debugger.track(0)):
        with pytest.raises(TypeError, match="cannot be copied or pickled"):
            duplicate(thing)


@pytest.mark.parametrize("number", [np.int8, np.uint8, np.int64, np.uint64])
def test_numpy_integers_work_wherever_python_ones_do(number):
    def use(n):
        warriors = scene(COUNTER, "mov 0, 1", core_size=800).warriors
        rules = scene("jmp 0", core_size=800, max_cycles=500).rules
        debugger = Debugger(warriors, rules, first_position=n(120), rounds=n(127))
        debugger.enter_round(n(127))
        breakpoint = debugger.add_breakpoint(n(127), "write", n(2), count=n(100), warrior=n(1))
        debugger.change_breakpoint(breakpoint, frequency=n(3), address=n(120))
        debugger.add_line_breakpoint(n(0), n(2), frequency=n(0))
        debugger.remove_copy(breakpoint, n(121), n(122))
        for _ in range(3):
            debugger.step(n(127))
        debugger.back(n(100))
        debugger.fill(n(127), n(127), "nop 1")
        debugger.set_pspace(n(0), n(3), n(127))
        debugger.add_process(n(2), n(127))
        debugger.move_process(n(2), n(0), n(100))
        answers = debugger.run(n(127)), debugger.cells(n(127), n(127)), breakpoint.places(n(1), n(127))
        played = play(warriors, rules, n(127), seed=n(1), threads=n(2))
        return answers, debugger.breakpoint_set(), everything(debugger), played.debug(n(126)).positions

    assert use(number) == use(int)


@pytest.mark.parametrize("come_back", [Debugger.next_round, lambda debugger: debugger.enter_round(1)])
def test_a_dropped_pspace_edit_is_not_inherited(come_back):
    debugger = scene(COUNTER, "jmp 0", max_cycles=50, rounds=3)
    debugger.set_pspace(0, 5, 77)
    debugger.next_round()
    assert debugger.pspace(0)[5] == 77
    debugger.enter_round(2)
    debugger.enter_round(0)
    debugger.restart()
    come_back(debugger)
    assert debugger.pspace_in_use(0) == [(0, 2), (1, 1)]
    debugger.enter_round(2)
    assert debugger.pspace_in_use(0) == [(0, 2), (1, 2)]


def test_the_debug_package_reads_none_of_the_kernels_arrays():
    """import-linter cannot see these, since they need no import."""
    private = {"machine", "records", "scheduler", "control", "totals", "clock"}
    used = {
        (path.name, node.attr)
        for path in Path(corewin_py.debug.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
    }
    assert ("state.py", "recorded") in used
    assert [each for each in used if each[1] in private] == []
