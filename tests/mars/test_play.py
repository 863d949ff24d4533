import threading
import tracemalloc

import pytest
from support.scenes import scene

from corewin_py import Rules, assemble, assemble_file, play
from corewin_py.mars import memory
from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.match import Match, every_placement
from corewin_py.mars.play import play_match, play_stages
from corewin_py.redcode.shape import to_point

RULES = Rules()


def bundled(*names, rules=RULES):
    return [assemble_file(name, rules) for name in names]


def sitters(count, rules):
    return [assemble("jmp 0", rules)] * count


def test_a_first_position_seeds_the_rest():
    result = play(bundled("imp", "dwarf"), RULES, rounds=4, first_position=4000)
    assert [(each.positions[1], each.first_mover) for each in result.rounds] == [
        (4000, 0),
        (3398, 1),
        (1376, 0),
        (5987, 1),
    ]


def test_permute_plays_every_placement_once():
    rules = Rules.preset("nano")
    result = play(sitters(2, rules), rules, every_placement(rules), seed=5, permute=True)
    assert sorted((each.positions[1], each.first_mover) for each in result.rounds) == [
        (position, mover) for position in range(5, 76) for mover in (0, 1)
    ]


@pytest.mark.parametrize("seed", [0, -7, 10**5000], ids=["zero", "negative", "huge"])
def test_any_integer_is_a_seed(seed):
    first, second = (play(bundled("imp", "dwarf"), RULES, rounds=5, seed=seed) for _ in range(2))
    assert first.rounds == second.rounds
    assert len({each.positions for each in first.rounds}) == 5


def test_each_round_opens_in_the_debugger_and_ends_alike():
    rules = Rules(min_core_size=6000, max_cycles=20_000)
    result = play(bundled("switcher", "stone", rules=Rules()), rules, rounds=8)
    assert len({each.core_size for each in result.rounds}) > 4
    for index, played in enumerate(result.rounds):
        debugger = result.debug(index)
        assert (debugger.core_size, debugger.positions) == (played.core_size, played.positions)
        debugger.run()
        assert tuple(w for w in (0, 1) if debugger.processes(w)) == played.survivors


def test_a_smaller_round_keeps_negative_numbers_negative():
    debugger = scene("jmp 0, -3", min_core_size=1000, positions=[0])
    assert debugger.cell(0).b == debugger.core_size - 3 < 7997


def test_stages_add_up_to_the_match():
    match = Match(bundled("switcher", "paper"), RULES, rounds=230, seed=1)
    stages = list(play_stages(match))
    assert len(stages) > 1
    assert all(len(result.rounds) == done for result, done in stages)
    assert stages[-1][0].rounds == play_match(match).rounds


def test_queues_grow_past_their_first_size():
    rules = Rules(max_processes=2**31, max_cycles=100_000)
    warriors = [assemble("spl 0\njmp -1", rules), assemble("spl 0\nspl -1\njmp -2", rules)]
    assert play(warriors, rules, rounds=2, seed=1).scores == (2, 2)
    debugger = scene("spl 0 | spl -1 | spl -2 | jmp -3", max_processes=2**31, max_cycles=100_000)
    debugger.run()
    assert (
        len(debugger.processes(0))
        == 1
        + debugger.line_activities([0])[0].runs[1]
        + sum(debugger.line_activities([0])[0].runs[line] for line in (2, 3))
        > 2**16
    )


def test_cancel_ends_a_round_that_would_take_minutes():
    rules, cancel = Rules(max_cycles=2**31), Cancel()
    play(sitters(2, RULES), RULES)
    threading.Timer(0.05, cancel.set).start()
    with pytest.raises(Cancelled):
        play_match(Match(sitters(2, rules), rules, rounds=1000), cancel=cancel)


@pytest.mark.parametrize(
    ("field", "settings"),
    [
        ("min_distance", {"warriors": sitters(81, RULES)}),
        ("first_position", {"first_position": 99}),
        ("positions", {"positions": [0, 0]}),
        ("positions", {"positions": [0]}),
        ("permute", {"warriors": sitters(3, RULES), "permute": True}),
        ("rounds", {"rounds": -1}),
        ("max_length", {"warriors": bundled("dwarf"), "rules": Rules(max_length=2)}),
        ("pspace_size", {"warriors": bundled("switcher"), "rules": Rules.preset("94nop")}),
    ],
)
def test_an_impossible_match_names_the_field(field, settings):
    with pytest.raises(ValueError, match=field):
        Match(**{"warriors": sitters(2, RULES), "rules": RULES, **settings})


@pytest.mark.parametrize(("shape", "warriors"), [((40, 20, 10), 8), ((7, 3, 5), 5), ((100, 2, 1), 2)])
def test_warriors_in_a_volume_start_apart_on_rows_of_their_own(shape, warriors):
    rules = Rules(shape=shape, max_cycles=1)
    gap = min(rules.min_distance, max(shape) // 4)
    for played in play(sitters(warriors, rules), rules, rounds=20, seed=1).rounds:
        points = [to_point(position, shape) for position in played.positions]
        assert len({point[1:] for point in points}) == warriors
        for index, point in enumerate(points):
            for other in points[:index]:
                assert any(gap <= (p - q) % n <= n - gap for p, q, n in zip(point, other, shape, strict=True))


@pytest.mark.parametrize("size", [16, 65_536, 65_537, 2**27])
def test_minus_one_squared_is_one_at_every_size(size):
    if not memory.fits(size * 50):
        pytest.skip("not enough memory for the largest core")
    debugger = scene("mul.ab #-1, #-1", core_size=size)
    debugger.step()
    assert debugger.cell(0).b == 1


def test_the_debugger_needs_no_more_than_48_bytes_a_cell():
    scene("jmp 0").step()
    tracemalloc.start()
    debugger = scene("mov 0, 1", "jmp 0", core_size=16_000_000)
    debugger.run()
    debugger.seek(5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 40 < peak / 16_000_000 <= 48


def test_a_core_that_memory_will_not_hold_is_refused():
    rules = Rules(core_size=2**27, pspace_size=2**27)
    with pytest.raises(ValueError, match=r"core_size of 134,217,728 needs .* GB"):
        play(sitters(1000, rules), rules)
