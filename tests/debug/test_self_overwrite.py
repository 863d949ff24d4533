"""The halt for a warrior that overwrites its own live code."""

import pytest
from support.scenes import battle, scene

BOOT = "mov 4, 1004 | mov 4, 1004 | mov 4, 1004 | jmp 1001 | "
LOOP_THEN = "djn 0, #5 | "


def first_halt(debugger):
    debugger.halt_on = {"self_overwrite"}
    stop = debugger.run(500)
    return (stop.steps, stop.address) if stop.reason == "breakpoint" else None


@pytest.mark.parametrize(
    ("source", "halt"),
    [
        pytest.param("nop 0 | mov 9, 1 | jmp -2", (2, 2), id="the next instruction"),
        pytest.param(LOOP_THEN + "mov 9, -1 | jmp 0", (6, 0), id="its loop"),
        pytest.param("nop 0 | mov 9, @2 | djn -2, #3 | dat 0, 1 | jmp 0", (2, 4), id="code yet to run"),
        pytest.param("mov 3, >2 | jmp -1 | dat 0, -1000 | dat 1, 1", None, id="far away"),
        pytest.param("mov 3, <2 | jmp -1 | dat 0, 1 | dat 1, 1", (1, 2), id="a pointer in use"),
        pytest.param("mov 9, 2 | jmp 0 | dat 5, 5", None, id="a decoy"),
        pytest.param("add #1, 1 | jmp -1, <-1", None, id="fields"),
        pytest.param("mov 1, 1 | jmp -1", None, id="no change"),
        pytest.param(BOOT + "mov 9, -1000 | jmp -1 | dat 0", None, id="the original after a boot"),
        pytest.param(BOOT + "nop 0 | mov 9, -1 | jmp 0", (6, 1004), id="the booted copy"),
        pytest.param(
            "seq 50, 60 | jmp 90 | nop 0 | " + LOOP_THEN + "mov 9, -3 | jmp 0", None, id="a quickscan"
        ),
        pytest.param("mov 3, 100 | mov 9, 99 | jmp 0 | spl 0", None, id="its own bomb"),
        pytest.param(
            "mov 4, 100 | spl 99 | mov 9, 98 | jmp 0 | jmp 0", (3, 100), id="another process's copy"
        ),
    ],
)
def test_only_live_code_counts(source, halt):
    assert first_halt(scene(source)) == halt


def test_an_enemys_write_does_not_count():
    assert first_halt(scene("mov 1, 4001 | jmp 0", "nop 0 | jmp -1")) is None


@pytest.mark.parametrize("name", ["imp", "impring", "dwarf"])
def test_sound_warriors_never_halt(name):
    debugger = battle(name)
    debugger.halt_on = {"self_overwrite"}
    assert debugger.run().reason != "breakpoint"


def test_running_backwards_finds_the_halt_and_names_it():
    debugger = scene(";name Clumsy | " + LOOP_THEN + "mov 9, -1 | jmp 0")
    debugger.step(100)
    debugger.halt_on = {"self_overwrite"}
    stop = debugger.run_back()
    assert stop.steps == 6
    assert debugger.describe(stop) == "Halted: Clumsy overwrote its own live code at 0"
