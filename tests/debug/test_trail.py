"""How a process got where it is, and stepping it backwards."""

import random

import pytest
from support.scenes import battle, everything, scene

from corewin_py.debug.timeline import lineage


def hops(trail):
    return [(hop.kind, hop.address, hop.target, hop.times) for hop in trail.hops]


def test_a_loop_takes_one_entry_however_often_it_ran():
    debugger = scene("spl 2 | dat 0 | nop 0 | djn -1, #5000 | seq 9, 10 | dat 0 | jmp 2 | dat 0 | nop 0")
    debugger.step(10_004)
    trail = debugger.trail(0)
    assert hops(trail) == [("split", 0, 2, 1), ("jump", 3, 2, 4999), ("jump", 6, 8, 1)]
    loop = trail.hops[1]
    assert (loop.first_step, loop.step, loop.source.line, loop.target_source.line) == (4, 10_000, 4, 3)
    assert (trail.address, trail.turns, trail.start, trail.start_address) == (8, 10_003, "loaded", 0)


def test_it_shows_a_process_running_off_its_code_into_an_enemys():
    debugger = scene("nop 0 | nop 0 | djn 0, #1", "mov 2, -3997 | jmp 0 | jmp 0")
    debugger.step(6)
    (hop,) = debugger.trail(0).hops
    assert (hop.kind, hop.target, hop.target_source.warrior, hop.target_is_copy) == ("fall", 3, 1, True)


def test_a_jump_is_given_as_it_was_when_it_ran():
    debugger = scene("jmp 2, <0 | dat 0 | mov 9, -2 | jmp 0")
    debugger.step(2)
    assert debugger.trail(0).hops[0].instruction.text(8000) == "JMP.B $2, <0"


def test_an_imp_is_one_entry_after_its_first_move():
    debugger = scene("mov 0, 1")
    debugger.step(5000)
    assert hops(debugger.trail(0)) == [("fall", 0, 1, 1), ("fall", 4999, 5000, 4999)]


def test_a_dead_warrior_has_the_trail_of_its_last_process():
    debugger = scene("jmp 2 | jmp 0 | dat 0")
    debugger.run()
    trail = debugger.trail(0)
    assert (trail.is_dead, trail.address, hops(trail)) == (True, 2, [("jump", 0, 2, 1)])
    debugger.back_process(0)
    assert debugger.processes(0) == [2]


def test_a_turn_in_a_volume_is_no_jump():
    debugger = scene("jmn 5, #0 | jmn 2, #1 | dat 0 | nop 0", shape=(10, 10, 10))
    debugger.step(2)
    assert hops(debugger.trail(0)) == [("jump", 1, 3, 1)]


def test_stepping_a_process_back_undoes_stepping_it_on():
    debugger = battle("paper", "stone")
    debugger.step(3000)
    debugger.step_warrior(0)
    before = everything(debugger)
    for _ in range(3):
        debugger.step_process(0)
    for _ in range(3):
        debugger.back_process(0)
    assert everything(debugger) == before


def test_a_child_steps_back_to_its_spl_and_no_further_than_the_start():
    debugger = scene("spl 2 | jmp 0 | nop 0")
    debugger.step(2)
    debugger.back_process()
    assert debugger.steps == 0
    with pytest.raises(ValueError, match="has not run yet"):
        debugger.back_process()
    with pytest.raises(ValueError, match="no such process"):
        debugger.trail(0, 1)


@pytest.mark.parametrize("seed", range(4))
def test_trails_agree_with_following_every_process_through_edits_and_going_back(seed):
    debugger, chance = battle("paper", "stone", seed=seed + 1, max_processes=20), random.Random(seed)
    queue, expected = [(0, debugger.processes(0)[0], 0)], {}  # its start's step and address, and its turns
    while debugger.steps < 600 and debugger.outcome is None:
        index, address = chance.randrange(len(queue)), debugger.positions[0] + chance.randrange(5)
        edit = chance.randrange(60)
        if edit == 0 and len(queue) > 1:
            debugger.kill_process(0, index)
            del queue[index]
        elif edit == 1 and len(queue) < 20:
            debugger.add_process(0, address)
            queue.append((debugger.steps, address, 0))
        elif edit == 2:
            debugger.move_process(0, index, address)
            queue[index] = debugger.steps, address, 0
        expected[debugger.steps] = list(queue)
        is_mine = debugger.turn == 0
        debugger.step()
        if is_mine:
            step, start, turns = queue.pop(0)
            queue += [(step, start, turns + 1)] * (len(debugger.processes(0)) - len(queue))
    for steps in chance.sample(sorted(expected), 25):
        debugger.seek(steps)
        trails = [debugger.trail(0, index) for index in range(len(expected[steps]))]
        assert [(each.start_step, each.start_address, each.turns) for each in trails] == expected[steps]


def test_a_guest_begins_where_it_was_put():
    debugger = scene("jmp 0")
    debugger.step(3)
    debugger.add_process(1, 0)
    debugger.step(4)
    trail = debugger.trail(1)
    assert (trail.start, trail.start_step, trail.turns) == ("placed", 3, 2)


def test_a_very_long_trail_is_cut_short_and_says_so(monkeypatch):
    monkeypatch.setattr(lineage, "MAX_TURNS", 1000)
    debugger = scene("jmp 0", max_cycles=200_000)
    debugger.step(150_000)
    trail = debugger.trail(0)
    assert trail.start == "forgotten"
    assert trail.start_step + trail.turns == 150_000
    debugger.seek(500)
    assert (debugger.trail(0).start, debugger.trail(0).turns) == ("loaded", 500)
