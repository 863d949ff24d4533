"""The copies of a tracker that have been overwritten."""

import pytest
from support.scenes import battle, scene

COPIER = "mov 5, 100 | mov 4, 199 | add #1, 3 | mov 2, 97 | jmp 0 | spl 7"
BOMBER = "nop 0 | nop 0 | nop 0 | nop 0 | mov 2, -3804 | jmp 0 | dat 1, 2"


def listed(debugger, tracker):
    return [(each.step, each.address) for each in debugger.overwritten_copies(tracker)]


@pytest.mark.parametrize("core_size", [8000, 2**17])
def test_each_says_when_and_by_what(core_size):
    debugger = scene(COPIER, BOMBER, positions=[0, 4000], core_size=core_size)
    tracker = debugger.track(5)
    debugger.step(20)
    again, bombed = debugger.overwritten_copies(tracker)
    assert (again.address, again.made_cycle, again.cycle, again.warrior, again.by_copy) == (
        100,
        0,
        3,
        0,
        True,
    )
    assert (bombed.address, bombed.step, bombed.writer, bombed.by_copy) == (200, 10, 4004, False)
    assert (bombed.source.warrior, bombed.source.line, bombed.instruction.b) == (1, 5, 2)
    assert tracker.addresses == (5, 100)


def test_the_list_follows_going_back_and_edits():
    debugger = scene(COPIER, BOMBER)
    tracker = debugger.track(5)
    debugger.step(20)
    assert listed(debugger, tracker) == [(7, 100), (10, 200)]
    debugger.seek(8)
    assert listed(debugger, tracker) == [(7, 100)]
    debugger.set_cell(4004, "nop 0")
    debugger.step(12)
    assert listed(debugger, tracker) == [(7, 100)]


def test_a_copy_that_the_user_took_off_is_not_listed():
    debugger = scene(COPIER, BOMBER)
    tracker = debugger.track(5)
    debugger.step(20)
    assert len(listed(debugger, tracker)) == 2
    debugger.seek(8)
    debugger.remove_copy(tracker, 200)
    debugger.seek(20)
    assert listed(debugger, tracker) == [(7, 100)]


def test_it_lists_exactly_the_copies_that_stepping_sees_go():
    debugger = battle("paper", "stone")
    debugger.add_breakpoint(debugger.positions[1], frequency=0, movable=True)
    debugger.step(20_000)
    tracker, gone = debugger.track(1000, 500), []
    for _ in range(1500):
        before = set(tracker.addresses)
        debugger.step()
        gone += [(debugger.steps, address) for address in before - set(tracker.addresses)]
    assert gone
    assert [
        (each.step, each.address) for each in debugger.overwritten_copies(tracker) if not each.by_copy
    ] == gone
