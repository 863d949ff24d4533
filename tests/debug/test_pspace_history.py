"""P-space from round to round."""

import pytest
from support.scenes import battle, scene

COUNTER = "ldp #7, #0 | add #1, -1 | stp.b -2, #7 | jmp 0"
# It drops an STP on the counter's last line.
WASHER = "nop 0 | nop 0 | nop 0 | mov 2, -4000 | jmp 0 | stp #99, #7"


def values(debugger, index=7):
    return [(each.round, each.event, each.value) for each in debugger.pspace_history(0, index)]


def test_a_cells_history_runs_from_the_first_round_to_the_present_step():
    debugger = scene(COUNTER, "jmp 0", rounds=4, max_cycles=50)
    debugger.enter_round(2)
    assert values(debugger) == [(0, "stored", 1), (1, "stored", 2)]
    debugger.step(10)
    last = debugger.pspace_history(0, 7)[-1]
    assert (last.round, last.step, last.cycle, last.before, last.value) == (2, 5, 2, 2, 3)
    assert (last.source.line, last.writer, last.brainwash) == (3, 2, False)
    assert values(debugger, 0) == [(0, "result", 2), (1, "result", 2)]
    assert debugger.pspace_history(1, 7) == []
    with pytest.raises(ValueError, match="P-space has 500 cells"):
        debugger.pspace_history(0, 500)


def test_a_brainwash_names_the_enemys_line():
    debugger = scene(COUNTER, WASHER, rounds=2)
    debugger.run()
    own, washed = debugger.pspace_history(0, 7)
    assert (own.brainwash, washed.brainwash, washed.value) == (False, True, 99)
    assert (washed.warrior, washed.source.warrior, washed.source.line) == (0, 1, 6)
    first, second = debugger.pspace_rounds(0)
    assert (first.result, first.loaded, first.stored, first.brainwashed) == ("lost", {7: 0}, {7: 99}, {7})
    assert second.loaded == {7: 99}
    assert debugger.pspace_rounds(1)[0].result == "won"


def test_a_loop_of_stores_is_listed_by_its_first_and_last():
    debugger = scene("stp #0, #7 | jmp -1, }-1", "jmp 0")
    debugger.run()
    assert [(each.value, each.times) for each in debugger.pspace_history(0, 7)] == [(0, 1), (7999, 39_999)]


def test_edits_are_listed_and_inherited_until_their_round_is_restarted():
    debugger = scene(COUNTER, "jmp 0", rounds=3, max_cycles=50)
    assert [each.stored for each in debugger.pspace_rounds(0)] == [{7: 1}, {7: 2}, {7: 3}]
    debugger.set_pspace(0, 7, 40)
    debugger.add_process(2, 4000)
    assert [each.stored for each in debugger.pspace_rounds(0)] == [{7: 41}, {7: 42}, {7: 43}]
    debugger.next_round()
    debugger.enter_round(2)
    assert values(debugger) == [(0, "edited", 40), (0, "stored", 41), (1, "stored", 42)]
    assert debugger.pspace(0)[7] == 42
    debugger.enter_round(0)
    assert [each.stored for each in debugger.pspace_rounds(0)] == [{7: 1}, {7: 2}, {7: 3}]


def test_a_shared_cell_shows_the_other_warriors_store():
    debugger = scene("pin 1 | jmp 0", "pin 1 | stp #5, #7 | jmp 0")
    debugger.step(4)
    (change,) = debugger.pspace_history(0, 7)
    assert (change.warrior, change.value, change.brainwash) == (1, 5, False)


def test_a_switchers_part_follows_the_value_that_it_stored():
    rounds = battle("switcher", "scanner", rounds=30).pspace_rounds(0)
    choices = {((each.loaded | each.stored)[1], each.part) for each in rounds if each.part}
    assert len(choices) == len({value for value, _ in choices}) == len({part for _, part in choices}) > 1


def test_a_stray_process_does_not_change_the_part_that_was_started():
    debugger = battle("switcher", "imp")
    debugger.set_pspace(0, 1, 1)
    debugger.seek_cycle(100)
    debugger.add_process(0, debugger.address_of("motor"))
    assert debugger.pspace_rounds(0)[0].part == "paper"


def test_each_round_loads_what_the_debugger_inherits():
    debugger = battle("switcher", "stone", rounds=12)
    for each in debugger.pspace_rounds(0):
        debugger.enter_round(each.round)
        assert each.loaded
        assert each.loaded == {index: debugger.pspace(0)[index] for index in each.loaded}
