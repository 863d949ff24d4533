"""Warriors built by hand either play as their assembled twins do, or are refused."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corewin_py import Debugger, Instruction, Rules, Warrior, assemble, play

RULES = Rules(max_cycles=300)
IMP = assemble("mov 0, 1", RULES)
MOV = IMP.instructions[0]
JUMP_BACK = assemble("jmp -1", RULES).instructions[0]


def loaded(warrior, rules=RULES):
    debugger = Debugger([warrior], rules)
    return [debugger.cell(address) for address in range(len(warrior.instructions))]


@pytest.mark.parametrize(
    ("given", "reduced"), [(8001, 1), (16001, 1), (-1, 7999), (10**9 + 3, 3), (-(10**30), 0)]
)
def test_numbers_are_reduced_by_the_core_size(given, reduced):
    warrior = replace(IMP, start=given, instructions=(replace(MOV, a=given, b=given),))
    assert loaded(warrior) == [replace(MOV, a=reduced, b=reduced)]
    assert Debugger([warrior], RULES).processes(0) == [reduced]


def test_plain_and_numpy_integers_will_do_for_every_part():
    parts = np.array([0, 6, 1, 0, 1, 1], np.uint8)
    warriors = [Warrior("w", "me", each[0], [Instruction(*each)]) for each in (parts, parts.tolist())]
    assert [loaded(warrior)[0].text(8000) for warrior in warriors] == ["MOV.I $0, $1"] * 2


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"opcode": 25}, "opcode"),
        ({"opcode": "MOV"}, "opcode"),
        ({"modifier": 7}, "modifier"),
        ({"a_mode": 8}, "a_mode"),
        ({"b_mode": -1}, "b_mode"),
        ({"a": 1.5}, r"\.a must be a whole number"),
        ({"b": None}, r"\.b must be a whole number"),
    ],
)
def test_anything_else_is_refused_by_name(change, named):
    warrior = replace(IMP, instructions=(replace(MOV, **change),))
    for use in (play, Debugger):
        with pytest.raises(ValueError, match=named):
            use([warrior], RULES)


def test_a_list_of_instructions_is_read_afresh_for_each_match():
    code = [MOV]
    warrior = Warrior("w", "me", 0, code)
    first = play([warrior], RULES)
    code[0] = RULES.empty_cell
    code.append(MOV)
    assert (first.rounds[0].survivors, play([warrior], RULES).rounds[0].survivors) == ((0,), ())
    assert first.debug(0).cell(0) == MOV


def test_numbers_are_for_whichever_core_the_warrior_is_loaded_into():
    warrior = Warrior("w", "me", 0, (replace(JUMP_BACK, a=-1), replace(JUMP_BACK, a=9000)))
    assert [cell.a for cell in loaded(warrior, Rules.preset("94x"))] == [55_439, 9000]
    assert [cell.a for cell in loaded(warrior)] == [7999, 1000]


def test_source_lines_that_no_longer_fit_are_dropped():
    debugger = Debugger([replace(IMP, instructions=(MOV, MOV))], RULES)
    assert debugger.source_line(1) is None and debugger.cells(0, 2)[1].instruction == MOV


def test_numpy_integers_do_not_overflow_as_rounds_or_seed():
    expected = play([IMP, IMP], RULES, 200, seed=200).rounds
    assert play([IMP, IMP], RULES, np.uint8(200), seed=np.uint8(200), threads=np.uint8(2)).rounds == expected


ANYTHING = st.one_of(
    st.integers(),
    st.integers(-2, 30),
    st.floats(),
    st.none(),
    st.text(max_size=2),
    st.booleans(),
    st.just([1]),
)


def mostly(valid):
    return st.integers(0, 39).flatmap(lambda roll: ANYTHING if roll == 39 else valid)


NUMBER = mostly(st.one_of(st.integers(-5, 5), st.integers(), st.integers(0, 255).map(np.uint8)))
MODE = mostly(st.integers(0, 7))
INSTRUCTION = st.builds(
    Instruction, mostly(st.integers(0, 21)), mostly(st.integers(0, 6)), MODE, NUMBER, MODE, NUMBER
)
WARRIOR = st.builds(
    Warrior,
    name=mostly(st.just("w")),
    author=mostly(st.just("me")),
    start=NUMBER,
    instructions=mostly(st.lists(mostly(INSTRUCTION), max_size=4)),
    pin=mostly(st.none()),
    source=mostly(st.just("a\nb")),
    lines=mostly(st.lists(st.integers(-1, 4), max_size=3).map(tuple)),
    labels=mostly(st.just(())),
    breaks=mostly(st.just(())),
    core_size=mostly(st.sampled_from([None, 40, 8000])),
)


@settings(max_examples=150)
@given(st.lists(mostly(WARRIOR), min_size=2, max_size=2))
def test_arbitrary_warriors_are_refused_or_play_alike_in_a_match_and_in_the_debugger(warriors):
    rules = Rules(40, max_cycles=50, max_length=4)
    try:
        result = play(warriors, rules, seed=1)
    except ValueError:
        with pytest.raises(ValueError):
            Debugger(warriors, rules, seed=1)
        return
    debugger = Debugger(warriors, rules, seed=1)
    debugger.explain()
    debugger.step(100)
    assert tuple(w for w in (0, 1) if debugger.processes(w)) == result.rounds[0].survivors
    assert all(
        0 <= view.instruction.a < 40 and 0 <= view.instruction.b < 40 for view in debugger.cells(0, 40)
    )
    for warrior in (0, 1):
        debugger.post_mortem(warrior)
