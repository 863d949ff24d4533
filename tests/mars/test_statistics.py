"""Wounds and statistics: each rule on a small battle, and all of them against the reference machine."""

from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import reference_battles as generated
from support.reference import play_rounds
from support.reference_wounds import WoundedMachine
from support.variants import only_variants

from corewin_py import Rules, assemble, assemble_file, play
from corewin_py.mars.layout import NEVER
from corewin_py.mars.match import Match
from corewin_py.mars.play import Arena, play_match
from corewin_py.mars.record_layout import Cost, Ledger, last_eighth
from corewin_py.mars.recorded_round import HaltMode, RecordedRound, Recording
from corewin_py.mars.recorded_round.wounds import notable_wounds
from corewin_py.mars.statistics import StatisticsReader

pytestmark = pytest.mark.slow

SMALL = Rules(200, max_cycles=60, max_length=20)


def victim_of(victim, attacker):
    """The statistics of a warrior at 0, against one at 100 that moves second."""
    warriors = [assemble(text.replace("; ", "\n"), SMALL) for text in (victim, attacker)]
    return play_match(Match(warriors, SMALL, positions=[0, 100]), statistics=True).rounds[0].statistics[0]


def brief(wound):
    return wound and (wound.kind, wound.line, wound.by_line, wound.address, wound.cycle)


@pytest.mark.parametrize(
    ("attack", "kind"),
    [
        ("mov.i 2, -99; jmp 0; spl 0", "SPL"),
        ("mov.i 2, -99; jmp 0; dat 1", "DAT"),
        ("mov.ab #7, -99; jmp 0", "fields"),
        ("add.ab #7, -99; jmp 0", "fields"),
        ("nop 0, <-99; jmp 0", "decrement"),
        ("djn.b 1, -99; jmp 0", "decrement"),
        ("nop 0, >-99; jmp 0", "increment"),
    ],
)
def test_a_wound_names_its_kind_both_lines_and_the_enemys_write(attack, kind):
    wound = victim_of("nop 0; jmp -1", attack).first_wound
    assert brief(wound) == (kind, 2, 1, 1, 0)
    assert (wound.step, wound.by, wound.used_step) == (2, 1, 3)


@pytest.mark.parametrize(
    ("victim", "is_wound"),
    [
        ("nop 0; jmp -1; dat 0", False),
        ("nop 0; seq 1, 9; jmp 0", True),
        ("seq 2, 9; jmp -1; dat 3", False),
        ("nop 0, @2; jmp -1; dat 0", True),
        ("mov 2, 9; jmp -1; dat 0", True),
        ("add.f 2, 9; jmp -1; dat 0", True),
        ("add #1, 2; jmp -1; dat 0", False),
    ],
)
def test_damage_is_a_wound_only_once_it_is_run_or_used_as_a_pointer_or_a_value(victim, is_wound):
    assert bool(victim_of(victim, "mov.ab #7, -98; jmp 0").first_wound) == is_wound


def test_a_write_that_changes_nothing_is_no_damage():
    assert victim_of("nop 0; jmp -1", "add #0, -99; jmp 0").first_wound is None


@pytest.mark.parametrize(("imp", "is_wound"), [("#7, 1", False), ("#1, *0", False), ("#7, 2", True)])
def test_an_imp_over_one_with_the_same_step_is_no_damage(imp, is_wound):
    assert bool(victim_of("mov.i 0, 1", f"mov.i 2, -99; jmp 0; mov.i {imp}").first_wound) == is_wound


def test_a_cell_keeps_its_first_damage_unless_a_whole_instruction_replaces_a_change_of_fields():
    waits = "djn 0, #9; jmp 0"
    assert victim_of(waits, "nop 0, <-99; add #5, -100; jmp 0").first_wound.kind == "decrement"
    bombs = "nop 0, <-99; mov 3, -100; mov 3, -101; jmp 0; spl 0; dat 0"
    assert brief(victim_of(waits, bombs).first_wound) == ("SPL", 2, 2, 1, 1)


def test_a_repair_clears_the_damage():
    assert victim_of("nop 0; mov 2, 1; jmp 0; jmp 0", "mov 9, -98; jmp 0").first_wound is None


def test_a_copy_spreads_the_damage_and_its_turns_count_for_the_original():
    wound = victim_of("nop 0; mov 2, 49; jmp 48; nop 0", "mov 2, -97; jmp 0; jmp 0, 1").decisive_wound
    assert brief(wound) == ("JMP", 4, 1, 3, 0)
    assert wound.turns == 57


def test_the_decisive_wound_is_the_stun_and_not_the_bomb_that_kills():
    attacker = "nop 0, <-100; mov 5, -100; djn 0, #20; mov 4, -102; jmp 0; nop 0; jmp 0, 5; dat 0"
    statistics = victim_of("nop 0; jmp -1", attacker)
    assert (statistics.first_wound.kind, statistics.decisive_wound.kind) == ("decrement", "JMP")
    assert statistics.death_cycle == 23


def test_with_no_replaced_instruction_run_the_decisive_wound_is_the_last_used():
    statistics = victim_of("nop 0; jmp -1", "nop 0, <-100; add.a #9, -100; jmp 0")
    assert (statistics.first_wound.line, statistics.decisive_wound.line) == (1, 2)


def test_a_warrior_that_kills_itself_has_no_wound():
    statistics = victim_of("spl 1; mov 5, 1; jmp 0", "jmp 0")
    assert statistics.first_wound is statistics.decisive_wound is None
    assert (statistics.death_cycle, statistics.spawned, statistics.peak_processes) == (4, 1, 2)
    assert (statistics.cells_run, statistics.cells_written, statistics.lines_run) == (3, 1, {1, 2})


def test_rounds_have_statistics_only_on_request():
    assert play([assemble("jmp 0", SMALL)], SMALL).rounds[0].statistics is None


def described(wound, *more):
    fields = ("step", "cycle", "address", "line", "kind", "by", "by_line", "turns", *more)
    return wound and [getattr(wound, name) for name in fields]


def assert_same_wounds(wounds, casualty):
    for wound, expected in zip(wounds, (casualty.first, casualty.decisive), strict=True):
        assert described(wound, "used_step") == described(expected, "used_step")


def assert_same_ledger(ledger, warriors, number, casualty):
    origins = [None, *((w, i, line) for w, each in enumerate(warriors) for i, line in enumerate(each.lines))]
    costs = ledger.costs[number]["turns"]
    assert casualty.costs == {(origins[o], Cost(c).name): costs[o, c] for o, c in np.argwhere(costs)}
    steps = {}
    for step, index in casualty.turns:
        steps.setdefault(index, []).append(step)
    lost_steps = steps.pop(None, [])
    assert {index: (len(each), each[0], each[-1]) for index, each in steps.items()} == {
        origin[1]: runs[["turns", "first_step", "last_step"]].item()
        for origin, runs in zip(origins, ledger.runs, strict=True)
        if runs["turns"] and origin[0] == number
    }
    lost = ledger.lost[number]
    assert (lost["turns"], lost["first_step"]) == (len(lost_steps), min(lost_steps, default=0))
    balances = list(accumulate((1 if index is None else -1 for _, index in casualty.turns), initial=0))
    if (lowest := min(balances)) < balances[-1]:
        latest = max(turn for turn, balance in enumerate(balances) if balance == lowest)
        assert (lost["lowest"], lost["since_step"]) == (lowest, casualty.turns[latest][0])


def ledger_of(statistics, index, moment):
    return Ledger(*(getattr(statistics, name)[index, moment] for name in Ledger._fields))


def assert_same_statistics(statistics, casualty):
    assert_same_wounds((statistics.first_wound, statistics.decisive_wound), casualty)
    assert (statistics.death_cycle, statistics.spawned, statistics.peak_processes) == (
        casualty.death_cycle,
        casualty.spawned,
        casualty.peak,
    )
    assert (statistics.cells_run, statistics.cells_written) == (len(casualty.ran), len(casualty.wrote))
    assert statistics.lines_run == casualty.lines


def check_against_reference(warriors, rules, rounds, **placement):
    """A match's statistics, full and brief, and the debugger's. Returns how many warriors were wounded."""
    result = play(warriors, rules, rounds, statistics=True, **placement)
    starts = [(each.positions, each.first_mover) for each in result.rounds]
    recorded, pspace, wounded = RecordedRound(result.match), None, 0
    recorded.set_recording(Recording(wounds=True))
    arena = Arena(result.match, statistics=True, brief=True)
    arena.play(rounds)
    for index, machine in enumerate(play_rounds(warriors, rules, starts, WoundedMachine)):
        recorded.begin(index, pspace)
        recorded.advance(NEVER, last_eighth(rules.max_cycles), HaltMode.IGNORE, early_draw=False)
        if len(warriors) == 2 and not recorded.over:
            kept, now = ledger_of(arena.statistics, index, 0), recorded.records.wounds.ledger
            assert (kept.costs == now.costs).all() and (kept.runs["turns"] == now.runs["turns"]).all()
        recorded.advance(NEVER, NEVER, HaltMode.IGNORE, early_draw=False)
        pspace = recorded.saved_pspace()
        for number, casualty in enumerate(machine.casualties):
            assert_same_statistics(result.rounds[index].statistics[number], casualty)
            assert_same_wounds(notable_wounds(recorded, number), casualty)
            decisive = StatisticsReader(warriors).wound(arena.statistics.wounds[index, number, 1])
            assert described(decisive) == described(casualty.decisive)
            for ledger in (recorded.records.wounds.ledger, ledger_of(arena.statistics, index, 1)):
                assert_same_ledger(ledger, warriors, number, casualty)
            wounded += casualty.first is not None
    return wounded


KINDS = {
    "ring": generated.rings(st.integers(16, 30)),
    "melee": generated.melees(),
    "p-space": generated.pspace_battles(),
    "limits": generated.limited_rings("pmars"),
}


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=60)
@given(data=st.data())
def test_generated_battles_agree_with_the_reference_machine(kind, data):
    battle = data.draw(KINDS[kind])
    check_against_reference(*battle.load(), 3, first_position=battle.first_position)


@pytest.mark.parametrize("names", [("paper", "scanner"), ("stone", "vampire"), ("impring", "hybrid")])
def test_real_warriors_agree_with_the_reference_machine(names):
    rules = Rules(max_cycles=6000)
    assert check_against_reference([assemble_file(name, rules) for name in names], rules, 3, seed=1)


@pytest.mark.parametrize("general", [False, True])
@pytest.mark.parametrize("size", [800, 8000])
def test_each_variant_finds_a_decisive_change_of_fields(size, general):
    """The change comes after the first pause, where brief statistics stop watching what they do not need."""
    rules = Rules(size, max_cycles=2000, max_length=20)
    victim, attacker = "nop 0\njmp -1", "djn 0, #700\nnop 0, <-100\nadd.a #9, -101\njmp 0"
    warriors = [assemble(text, rules) for text in (victim, attacker)]
    with only_variants(general=general):
        assert check_against_reference(warriors, rules, 1, first_position=100) == 1
        assert check_against_reference(warriors[::-1], rules, 1, first_position=size - 100) == 1


def test_imps_that_overwrite_each_other_lose_no_turns():
    warriors = [assemble(text, SMALL) for text in ("mov.i 0, 1", "spl 0\nmov.i #5, 1")]
    rules = SMALL.replace(max_cycles=400, max_processes=8)
    assert not check_against_reference(warriors, rules, 2, first_position=50)


def test_wounds_survive_the_dropping_of_old_damage():
    """Each keeps bombing a cell that the other restores, so the array of damages fills and is compacted."""
    rules = Rules(64, max_cycles=60_000, max_length=8)
    warriors = [assemble(f"mov 3, 8\nmov 3, 39\njmp -2, @6\ndat {n}\ndat 9", rules) for n in (1, 2)]
    assert check_against_reference(warriors, rules, 1, first_position=32)
    recorded = RecordedRound(Match(warriors, rules, first_position=32))
    recorded.set_recording(Recording(wounds=True, attacks=True))
    recorded.begin(0, None)
    recorded.advance(NEVER, NEVER, HaltMode.IGNORE, early_draw=False)
    assert (
        recorded.records.wounds.damage_count[0]
        < len(recorded.records.wounds.damages)
        < recorded.totals["attacks"]
    )


def test_statistics_depend_on_neither_threads_nor_early_draw():
    def statistics(threads, early_draw):
        rules = Rules(max_cycles=12_000, early_draw=early_draw)
        warriors = [assemble_file(name, rules) for name in ("imp", "dwarf")]
        return [
            each.statistics
            for each in play(warriors, rules, 24, seed=1, threads=threads, statistics=True).rounds
        ]

    assert statistics(1, False) == statistics(2, True)


def test_pspace_can_be_read_between_rounds():
    counter = assemble("ldp #3, x\nadd #1, x\nstp x, #3\njmp 0\nx dat 0", SMALL)
    arena = Arena(Match([counter, counter], SMALL, 3), threads=1, statistics=True)
    seen = []
    for count in (0, 1, 2):
        arena.play(count)
        seen.append(arena.pspace(0)[[0, 3]].tolist())
    assert seen == [[199, 0], [2, 1], [2, 2]]
