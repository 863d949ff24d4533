"""Addresses, bodies and breakpoints that follow a warrior's code after it has booted."""

import pytest
from support.scenes import scene

from corewin_py import Debugger
from corewin_py.base.refusal import Refusal

# Copies its first four lines 1,000 cells on, where `ptr` then creeps back towards them.
BOOTER = (
    "gate equ ptr-5 | ptr dat 0, 30 | loop nop <ptr | jmp loop | dat 7 | "
    "boot mov }src, >src | djn boot, #4 | jmp loop+1000 | src dat ptr, ptr+1000 | end boot"
)


@pytest.fixture
def booted():
    debugger = scene(BOOTER, "jmp 0")
    debugger.seek_cycle(12)
    return debugger


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("ptr", 0), ("live(ptr)", 1000), ("LIVE( loop )+1", 1002), ("live(ptr+3)", 1003), ("live(gate)", 995),
        ("live(line(5))", 1003), ("live(2)", 1002), ("live(boot)", 4), ("live(loop)-loop", 1000),
    ],
)  # fmt: skip
def test_live_names_the_copy_that_the_warrior_uses(booted, text, address):
    assert booted.address_of(text) == address


def test_live_follows_the_round_backwards_and_through_edits(booted):
    assert booted.watch("live(ptr)").b.address == 1028
    booted.seek(0)
    assert booted.address_of("live(ptr)") == 0
    booted.set_cell(4, "jmp 0")
    booted.seek_cycle(12)
    assert booted.address_of("live(ptr)") == 0


def test_a_cell_outside_all_code_has_no_live_copy(booted):
    with pytest.raises(Refusal, match="no live copy"):
        booted.address_of("live(500)")


def test_a_copy_is_named_by_its_line(booted):
    assert [booted.expression_for(address) for address in (1000, 1003, 500)] == [
        "live(ptr)",
        "live(line(5))",
        "500",
    ]


def test_the_live_body_leaves_the_boot_code_behind():
    debugger = scene(BOOTER, "djn 0, #12 | mov 2, -2998 | jmp 0 | spl 0")
    debugger.seek_cycle(14)
    body = debugger.body(0, live=True)
    assert [cell.address for cell in body] == [1000, 1001, 1002, 1003, 4, 5, 6, 7]
    assert [cell.abandoned for cell in body] == [False] * 4 + [True] * 4
    assert [cell.damage and cell.damage.kind for cell in body[:4]] == [None, None, None, "SPL"]
    assert [cell.address for cell in debugger.body(0)] == [cell.loaded_address for cell in body]


@pytest.mark.parametrize("cycle", [0, 12])
def test_a_distance_breakpoint_halts_when_the_live_pointer_nears_the_live_code(cycle):
    debugger = scene(BOOTER, "jmp 0")
    debugger.seek_cycle(cycle)
    breakpoint = debugger.add_distance_breakpoint(debugger.address_of("live(ptr)"), "b", 5)
    assert (debugger.run().address, debugger.watch("live(ptr)").b.address) == (1000, 1008)
    assert breakpoint.settings.test == "B_DISTANCE <= 5"
    steps = debugger.steps
    debugger.restart()
    carried = Debugger.of(debugger.match, 0, debugger.breakpoint_set())
    assert debugger.run().steps == carried.run().steps == steps


def test_a_live_copy_under_a_bomb_is_still_taken_for_its_own_line():
    debugger = scene(BOOTER, "djn 0, #99 | mov 2, -3001 | jmp 0 | dat 1, 1")
    debugger.seek_cycle(110)
    assert (debugger.source_line(1000).warrior, debugger.expression_for(1000)) == (1, "live(ptr)")
    debugger.add_distance_breakpoint(1000, "b", 5)
    debugger.seek(0)
    assert (debugger.run().address, debugger.cell(1000).b) == (1000, 8)


def test_a_distance_works_as_a_condition_and_can_be_added_by_a_change():
    debugger = scene(BOOTER, "jmp 0")
    breakpoint = debugger.add_line_breakpoint(0, 2, events={"incdec"})
    debugger.change_breakpoint(breakpoint, condition="b_distance == 10")
    debugger.run()
    assert debugger.cell(1000).b == 13


def test_live_copies_are_recorded_only_while_a_breakpoint_needs_them(booted):
    breakpoint = booted.add_distance_breakpoint(1000, "a", 5)
    assert booted._state.recording.wounds
    booted.remove_breakpoint(breakpoint)
    assert (booted._state.recording.wounds, booted.cycle) == (False, 12)
