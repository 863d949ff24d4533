"""The debugger's kernel and the match kernel each agree with the reference machine on generated battles."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import reference_battles as generated
from support.reference import play_rounds
from support.reference_battles import assert_same_state, check_debugger, check_play
from support.reference_space import Volume
from support.variants import only_variants

from corewin_py import Debugger, Rules, assemble, play

KINDS = {
    "small ring": generated.rings(),
    # Either side of where a field, or the sum or product of two, outgrows 16 and 32 bits.
    "large ring": generated.rings(
        st.sampled_from([32_768, 55_440, 65_535, 65_536, 65_537, 100_003]), pspace_size=5
    ),
    "corewin limits": generated.limited_rings("corewin"),
    "pmars limits": generated.limited_rings("pmars"),
    "limits in the standard core": generated.rings(st.just(8000), read_limit=6, write_limit=4000),
    "nano's core": generated.rings(st.just(80)),
    "melee in the standard core": generated.battles(8000, generated.lines(8000), warriors=3),
    "melee": generated.melees(),
    "p-space": generated.pspace_battles(),
    "x16": generated.x16_battles(),
    "volume": generated.volumes(),
}


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_debugger_reaches_the_same_state(kind, data):
    check_debugger(data.draw(KINDS[kind]))


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_play_gives_the_same_rounds_on_the_fast_and_the_general_variant(kind, data):
    battle = data.draw(KINDS[kind])
    for general in (False, True):
        with only_variants(general=general):
            check_play(battle)


@settings(max_examples=20)
@given(generated.rings(st.integers(16, 20), max_cycles=20))
def test_permuted_placement_runs_through_its_deck_and_refills_it(battle):
    check_play(battle, rounds=25, permute=True)


@settings(max_examples=40)
@given(generated.pspace_battles())
def test_a_later_round_opens_with_the_pspace_that_earlier_ones_left(battle):
    warriors, rules = battle.load()
    result = play(warriors, rules, 4, first_position=battle.first_position)
    starts = [(round_.positions, round_.first_mover) for round_ in result.rounds]
    for index, machine in enumerate(play_rounds(warriors, rules, starts)):
        debugger = result.debug(index)
        debugger.step(machine.steps)
        assert_same_state(debugger, machine)


@settings(max_examples=50)
@given(generated.rings())
def test_a_volume_of_one_row_is_the_ring(battle):
    size = battle.rules["core_size"]
    ends = []
    for shape in (None, (size, 1, 1)):
        debugger = Debugger(*battle.load(shape=shape), positions=[0, battle.first_position])
        debugger.run()
        queues = [list(debugger.processes(index)) for index in (0, 1)]
        ends.append((debugger.steps, queues, [debugger.cell(address) for address in range(size)]))
    assert ends[0] == ends[1]


@pytest.mark.parametrize(("shape", "warriors"), [((40, 20, 10), 2), ((40, 20, 10), 8), ((7, 3, 5), 3)])
def test_warriors_in_a_volume_load_apart_and_on_separate_rows(shape, warriors):
    rules, volume = Rules(shape=shape, max_cycles=1), Volume(shape)
    for round_ in play([assemble("jmp 0", rules)] * warriors, rules, 50, seed=1).rounds:
        for one, other in combinations(map(volume.point, round_.positions), 2):
            gaps = [min((a - b) % side, (b - a) % side) for a, b, side in zip(one, other, shape, strict=True)]
            assert any(gaps[1:])
            assert max(gaps) >= min(rules.min_distance, max(shape) // 4)
