import pickle
import random
import re

import numpy as np
import pytest

from corewin_py import AssemblyError, Rules
from corewin_py.redcode.tunable import template as template_module
from corewin_py.redcode.tunable.template import Template

pytestmark = pytest.mark.slow

NAMES = ("ONE", "TWO", "LATE")
OPERATORS = ["+", "-", "*", "+", "-", "*", "/", "%", "==", "<", ">=", "!=", "&&", "||"]
ATOMS = [*NAMES, *NAMES, "BOTH", "top", "CORESIZE", "CURLINE", "r", "3", "17", "4000000000000"]


def expression(rng, depth=2):
    if not depth or rng.random() < 0.2:
        return rng.choice(["", "", "", "-", "!"]) + rng.choice(ATOMS)
    text = expression(rng, depth - 1) + rng.choice(OPERATORS) + expression(rng, depth - 1)
    return rng.choice(["{}", "({})", "({})", "(r={})"]).format(text)


def source(rng, rules):
    lines = ["ONE equ 1", "TWO equ 2", "BOTH equ ONE+TWO", "top dat ONE"]
    kinds = ["mov {}, <{}", "dat {}", "jmp #{}", ";assert {}", "org {}", "pin {}", "dat 1, ONE 0"]
    kinds += ["i for ({})%3\nadd #i*TWO, {}\nrof", "dat [{}, {}], 0" if rules.shape else "spl 0, {}"]
    for kind in rng.choices(kinds, [5, 2, 2, 2, 1, 1, 0.3, 2, 2], k=4):
        lines.append(kind.format(expression(rng), expression(rng)))
    text = "\n".join([*lines, "LATE equ 3"])
    return re.sub(r"\br\b", "top", text.replace("r=", "")) if rules.dialect == "x16" else text  # no registers


def code(warrior):
    return warrior and (warrior.instructions, warrior.start, warrior.pin, warrior.lines, warrior.labels)


def in_full(template, values):
    try:
        return template.assemble_in_full(values)
    except AssemblyError:
        return None


@pytest.mark.parametrize("preset", ["94", "tiny", "volume", "x16"])
def test_generated_sources_agree_with_full_assembly(preset):
    rng, rules, valid = random.Random(preset), Rules.preset(preset), 0
    for _ in range(25):
        template = Template(text := source(rng, rules), rules, NAMES)
        for _ in range(8):
            values = [
                rng.randint(-most, most) for most in rng.choices([2, 8000, 2**27, 2**40], [9, 9, 2, 1], k=3)
            ]
            warrior = template.warrior(values)
            assert code(warrior) == code(in_full(template, values)), (text, values)
            valid += warrior is not None
    assert valid > 20


def test_each_layout_is_assembled_only_once(monkeypatch):
    text = "N equ 1\nSTEP equ 4\n;assert STEP % 4 == 0\nfor N\ndat 1, STEP*N\nrof"
    template = Template(text, Rules(), ["N", "STEP"])
    assert template.patch([1, 4]).layout.fields == ((0, 1),)
    assert template.patch([2, 4]).numbers == (8, 8)
    monkeypatch.delattr(template_module, "run_stages")
    monkeypatch.delattr(template_module, "assemble")
    assert template.patch([1, -8]).numbers == (7992,)
    assert template.patch(np.array([2, 100], np.int8)).numbers == (200, 200)
    assert template.patch([2, 5]) is None


def test_a_used_template_can_be_pickled():
    template = Template("STEP equ 4\ndat STEP", Rules(), ["STEP"])
    warrior = template.warrior([7])
    assert pickle.loads(pickle.dumps(template)).warrior([7]) == warrior
