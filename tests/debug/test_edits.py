import pytest
from support.scenes import everything, scene, text

from corewin_py import Debugger, Rules


def test_a_fill_wraps_round_the_core():
    debugger = scene("jmp 0", positions=[100])
    debugger.fill(-1, 3, "spl 1")
    assert [text(debugger, address)[:3] for address in range(-2, 3)] == ["DAT", "SPL", "SPL", "SPL", "DAT"]


def test_processes_are_added_moved_and_killed():
    debugger = scene("jmp 0", "jmp 0")
    debugger.add_process(0, 7)
    debugger.add_process(0, 8)
    debugger.move_process(0, 2, -1)
    debugger.kill_process(0, 1)
    assert debugger.processes(0) == [0, 7999]
    debugger.kill_process(1, 0)
    assert (debugger.outcome, debugger.post_mortem(1)) == ("win", None)


@pytest.mark.parametrize("source", ["dat 0", "jmp 0"])
def test_a_new_process_reopens_a_finished_round(source):
    debugger = scene("jmp 0", source, max_cycles=20)
    debugger.run()
    steps = debugger.steps
    debugger.add_process(1, 0)
    debugger.step(4)
    assert (debugger.outcome, debugger.steps) == (None, steps + 4)
    assert debugger.run().reason == "draw"


def test_a_battle_can_be_built_in_an_empty_core():
    debugger = Debugger([], Rules())
    assert (debugger.outcome, debugger.run().reason) == (None, "dead")
    debugger.set_cell(10, "mov 0, 1")
    debugger.add_process(0, 10)
    debugger.step(3)
    debugger.add_process(1, 10)
    debugger.step(4)
    state = everything(debugger)
    assert state["queues"] == [[15], [12]]
    debugger.seek(0)
    debugger.seek(7)
    assert everything(debugger) == state
    debugger.restart()
    assert debugger.warriors == ()


def test_random_and_clear_replay_alike():
    debugger = scene("jmp 0", core_size=100)
    debugger.step()
    debugger.randomise()
    state = everything(debugger)
    assert len({cell[0] for cell in state["cells"]}) > 90
    debugger.seek(0)
    debugger.step()
    assert everything(debugger) == state
    debugger.clear()
    assert ({cell.instruction for cell in debugger.cells(0, 100)}, debugger.processes(0)) == (
        {debugger.rules.empty_cell},
        [],
    )


def test_shared_pspace_is_edited_for_all_but_cell_0():
    debugger = scene("pin 7 | jmp 0", "pin 7 | jmp 0")
    debugger.set_pspace(1, 0, 5)
    debugger.set_pspace(1, 1, -2)
    assert (debugger.pspace(0)[:2], debugger.pspace(1)[:2]) == ([7999, 7998], [5, 7998])


@pytest.mark.parametrize(
    "call",
    [
        ("set_cell", 0, "mov"),
        ("fill", 0, 101, "dat 0"),
        ("set_pspace", 0, 99, 1),
        ("add_process", 5, 0),
        ("kill_process", 0, 1),
        ("move_process", -1, 0, 0),
        ("seek", -1),
        ("enter_round", -1),
    ],
)
def test_bad_input_changes_nothing(call):
    debugger = scene("jmp 0", core_size=100)
    debugger.step(3)
    before = everything(debugger)
    with pytest.raises(ValueError, match=r"\w"):
        getattr(debugger, call[0])(*call[1:])
    assert everything(debugger) == before
