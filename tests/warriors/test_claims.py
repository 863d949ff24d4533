"""Each bundled warrior does what its comments say."""

from collections import Counter

import pytest

from corewin_py import Debugger, Rules, assemble, assemble_file, play
from corewin_py.redcode.shape import to_point

pytestmark = pytest.mark.slow

SITTER = "jmp 0"
LONG_LOOP = "for 19\nnop 1, 1\nrof\njmp -19"


def battle(name, preset="94", enemy=None, at=4000):
    """The warrior at address 0, alone or against some source text."""
    rules = Rules.preset(preset)
    warriors = [assemble_file(name, rules)] + ([assemble(enemy, rules)] if enemy else [])
    return Debugger(warriors, rules, positions=[0, at][: len(warriors)])


def label(debugger, name):
    return next(index for index, names in enumerate(debugger.warriors[0].labels) if name in names)


def written(debugger, by=None):
    """The cells outside the first warrior that were changed, or last changed from the address `by`."""
    outside = range(len(debugger.warriors[0].instructions), debugger.rules.core_size)
    writes = {address: debugger.last_write(address) for address in outside}
    return [address for address, write in writes.items() if write and by in (None, write.address)]


def opcodes(debugger, addresses):
    return Counter(debugger.cell(address).opcode.name for address in addresses)


def wins(debugger):
    return debugger.run().reason == "win" and bool(debugger.processes(0))


def test_imp_walks_and_turns_what_it_runs_over_into_an_imp():
    debugger = battle("imp", enemy=SITTER, at=100)
    debugger.step(2 * 500)
    assert list(debugger.processes(0)) == [500]
    (convert,) = debugger.processes(1)
    assert convert > 400
    assert debugger.cell(convert).text(8000) == "MOV.I $0, $1"


def test_dwarf_bombs_every_fourth_cell_and_misses_itself():
    debugger = battle("dwarf")
    code = debugger.warriors[0].instructions
    assert [instruction.opcode.name for instruction in code] == ["ADD", "MOV", "JMP", "DAT"]
    debugger.step(3 * 2100)
    assert written(debugger) == list(range(7, 8000, 4))
    assert [debugger.cell(address) for address in range(3)] == list(code[:3])


def test_imp_ring_runs_three_points_that_lay_each_other():
    debugger = battle("impring")
    debugger.step(6 + 3 * 1000)
    first = label(debugger, "imp") + 1000
    assert list(debugger.processes(0)) == [first, first + 2667, first + 5334]
    assert debugger.last_write(first).step == debugger.steps
    assert debugger.last_write(first).address == first + 5334 - 1


def test_stone_bombs_coarsely_at_first_and_leaves_a_trail():
    debugger = battle("stone")
    debugger.step(400)
    bombs, trail = (written(debugger, by=line) for line in (1, 3))
    assert {address % 5 for address in bombs} == {label(debugger, "bomb")}
    assert {address // 200 for address in bombs} == set(range(40))
    assert len(trail) > 100
    assert max(trail) - min(trail) < 150
    assert len(debugger.processes(0)) > 10


@pytest.mark.parametrize(("name", "preset"), [("paper", "94"), ("volume-paper", "volume")])
def test_papers_fill_core_with_running_copies(name, preset):
    debugger = battle(name, preset)
    head = label(debugger, "head")
    debugger.step(7)
    assert list(debugger.processes(0)) == [head] * 8
    debugger.step(10_000)
    running = set(debugger.processes(0))
    assert len(running) > 100
    assert sum(debugger.source_line(address) is not None for address in running) > 0.75 * len(running)
    assert {address // 800 for address in running} == set(range(10))


def test_volume_paper_hops_on_every_axis_at_once():
    debugger = battle("volume-paper", "volume")
    debugger.step(7 + 8)
    child = debugger.processes(0)[1]
    assert tuple(to_point(child, (40, 20, 10))) == (label(debugger, "head") + 9, 3, 1)


def test_scanner_stuns_and_then_kills():
    debugger = battle("scanner", enemy="for 30\nnop 1, 1\nrof\njmp -30")
    debugger.step(2 * 3000)
    assert len(debugger.processes(1)) > 1000
    assert opcodes(debugger, written(debugger)).keys() <= {"SPL"}
    assert wins(debugger)


def test_vampire_traps_its_enemy_in_the_pit_and_then_kills_it():
    debugger = battle("vampire", enemy=SITTER, at=4004)
    debugger.step(2 * 3 * 999)
    pit = label(debugger, "pit")
    fangs = written(debugger)
    assert len(fangs) == 999
    assert {(address + debugger.cell(address).a) % 8000 for address in fangs} == {pit}
    assert set(debugger.processes(1)) == {pit, pit + 1}
    assert len(debugger.processes(1)) > 100
    assert wins(debugger)


@pytest.mark.parametrize(("name", "preset", "steps"), [("clear", "94", 13_000), ("nano", "nano", 120)])
def test_clears_sweep_every_other_cell_and_start_again(name, preset, steps):
    debugger = battle(name, preset)
    outside = list(range(len(debugger.warriors[0].instructions), debugger.rules.core_size))
    debugger.step(steps)
    assert written(debugger) == outside
    assert opcodes(debugger, outside).keys() == {"DAT"}
    debugger.step(steps)
    assert debugger.last_write(outside[0]).step > steps // 2


def test_switcher_changes_strategy_after_a_loss_and_only_then():
    rules = Rules()
    result = play([assemble_file(name, rules) for name in ("switcher", "scanner")], rules, 30, seed=1)
    paper_expected, losses = False, 0
    for index, round_ in enumerate(result.rounds):
        debugger = result.debug(index)
        debugger.step(2 * 8)
        assert (min(debugger.processes(0)) >= label(debugger, "paper")) == paper_expected
        if 0 not in round_.survivors:
            paper_expected, losses = not paper_expected, losses + 1
    assert 2 <= losses < 30


def test_hybrid_quickscan_bombs_a_long_enemy_within_200_cycles():
    enemy = "for 50\ndat 1, 1\nrof\ntop nop 1, 1\nfor 48\nnop 1, 1\nrof\njmp top\nend top"
    for at in range(400, 7800, 370):
        debugger = battle("hybrid", enemy=enemy, at=at)
        debugger.step(2 * 200)
        volley = written(debugger, by=label(debugger, "volley"))
        hits = sum(at <= address < at + 100 for address in volley)
        assert hits >= 10 or (hits and not debugger.processes(1))


def test_hybrid_launches_a_stone_and_a_paper():
    debugger = battle("hybrid")
    warrior = debugger.warriors[0]
    assert len(warrior.instructions) >= 90
    debugger.step(300)
    copies = [address for address in debugger.processes(0) if address >= len(warrior.instructions)]
    lines = {source.line for source in map(debugger.source_line, copies) if source}
    assert lines & {warrior.lines[label(debugger, name)] for name in ("throw", "aim")}
    assert lines & {warrior.lines[label(debugger, name)] for name in ("head", "middle")}


def test_tiny_finds_its_enemy_stuns_it_and_then_kills_it():
    debugger = battle("tiny", "tiny", LONG_LOOP, at=400)
    debugger.step(2 * 100)
    assert 380 < min(written(debugger, by=label(debugger, "sweep"))) < 420
    debugger.step(2 * 500)
    assert len(debugger.processes(1)) > 100
    assert wins(debugger)


def test_swapper_alternates_its_pointers_and_throws_a_spl_for_three_dats():
    debugger = battle("x16-swapper", "x16")
    debugger.step()
    assert (debugger.cell(0).a, debugger.cell(0).b) == (100, 2000)
    debugger.step(6000)
    bombs = written(debugger)
    assert {2000 + 1237, 100 + 1237} <= set(bombs)
    thrown = opcodes(debugger, bombs)
    assert thrown["DAT"] == pytest.approx(3 * thrown["SPL"], rel=0.1)


def test_volume_clear_sweeps_backwards_with_spl_and_then_with_dat():
    debugger = battle("volume-clear", "volume")
    debugger.step(30)
    assert min(written(debugger)) > 7900
    while debugger.last_write(6) is None:
        debugger.step(50)
    assert opcodes(debugger, range(6, 7900)) == {"SPL": 7894}
    debugger.step(13_000)
    assert opcodes(debugger, range(6, 8000)) == {"DAT": 7994}


def test_volume_turner_turns_and_sweeps_from_its_column():
    debugger = battle("volume-turner", "volume")
    corner = label(debugger, "corner")
    debugger.step(5)
    assert list(debugger.headings(0)) == ["+x"]
    debugger.step(20_000)
    assert set(debugger.headings(0)) == {"+y"}
    assert set(debugger.processes(0)) == {corner + 40 * y for y in (1, 2, 3)}
    assert debugger.cell(corner).opcode.name == "DAT"
    assert len(written(debugger)) > 8000 - 5 * 40


def test_oneshot_boots_eleven_lines_and_leaves_its_loaded_code():
    debugger = battle("oneshot")
    debugger.step(2 * 11 + 1)
    copy = written(debugger)
    assert [debugger.cell(address) for address in copy] == list(debugger.warriors[0].instructions[:11])
    assert list(debugger.processes(0)) == [copy[label(debugger, "look")]]


def test_oneshot_stuns_what_it_sees_and_later_kills_it():
    debugger = battle("oneshot", enemy="for 60\ndat 1, CURLINE\nrof\nlast jmp 0\nend last")
    debugger.step(2 * 3000)
    assert len(debugger.processes(1)) > 1000
    assert wins(debugger)


def test_mite_beats_the_untuned_nano_warrior():
    rules = Rules.preset("nano")
    scores = play([assemble_file(name, rules) for name in ("mite", "nano")], rules, 142, permute=True).scores
    assert scores[0] > 1.3 * scores[1]
