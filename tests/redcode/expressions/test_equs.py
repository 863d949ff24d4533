from dataclasses import replace

import numpy as np
import pytest

from corewin_py import AssemblyError, Rules, assemble, assemble_file
from corewin_py.redcode.expressions.equs import expand_equs
from corewin_py.redcode.expressions.postfix import ExpressionError

RULES = Rules()
SOURCE = "STEP equ 20\nGAP equ STEP/2\ndat STEP, GAP\n"


def fields(warrior):
    return [(each.a, each.b) for each in warrior.instructions]


@pytest.mark.parametrize(
    ("value", "expected"), [(24, (24, 12)), (np.int16(-4), (7996, 7998)), ("2+4", (6, 4)), (True, (1, 0))]
)
def test_defines_replace_the_text_of_an_equ(value, expected):
    assert fields(assemble(SOURCE, RULES, defines={"STEP": value})) == [expected]


def test_defines_reach_loops_assertions_and_files(tmp_path):
    path = tmp_path / "w.red"
    path.write_text("N equ 1\n;assert N < 4\nfor N\ndat 0\nrof\n")
    assert len(assemble_file(path, RULES, defines={"N": 3}).instructions) == 3
    with pytest.raises(AssemblyError, match="assertion"):
        assemble_file(path, RULES, defines={"N": 4})


def test_a_define_replaces_every_line_of_its_equ():
    warrior = assemble("two equ dat 1, 1\nequ dat 2, 2\ntwo", RULES, defines={"two": "dat 3, 3"})
    assert (fields(warrior), warrior.warnings) == ([(3, 3)], ())


def test_an_unknown_define_is_an_error():
    with pytest.raises(AssemblyError, match=r"no EQU named 'STPE'.*STEP"):
        assemble(SOURCE, RULES, defines={"STPE": 1})


def test_numpy_integers_do_not_overflow_in_expressions():
    warrior = assemble("dat ROUNDS*ROUNDS, WARRIORS", RULES, np.int8(3), np.int8(-128))
    assert fields(warrior) == [(128 * 128 % 8000, 3)]


def test_a_warrior_keeps_its_equs_but_they_do_not_affect_equality():
    warrior = assemble(SOURCE, RULES, defines={"STEP": 8})
    assert expand_equs("gate+GAP*$ff", dict(warrior.equs) | {"ff": "1"}) == "gate+8/2*$ff"
    assert replace(warrior, equs=()) == warrior


@pytest.mark.parametrize("equs", [{"n0": "n0+1"}, {f"n{i}": f"n{i + 1}+n{i + 1}" for i in range(60)}])
def test_endless_equs_are_refused(equs):
    with pytest.raises(ExpressionError, match="n0"):
        expand_equs("n0", equs)
