"""Every form of instruction through `play`, whose fast paths the debugger does not take.

A match shows only who survived and when. So the opponent here is a witness: it hashes the cells round the
instruction, and dies after that many cycles.
"""

import random
from itertools import product

import pytest
from support.reference import Machine
from support.reference_battles import OPCODES

from corewin_py import Instruction, Rules, Warrior, assemble, play
from corewin_py.redcode.instruction import Mode, Modifier, Opcode

pytestmark = pytest.mark.slow

SIDE = 3  # cells on each side of the instruction
SUBJECT_AT, WITNESS_AT = 0, 30

WITNESS = f"""
        djn.b   0, #4
        add.f   >eye, hash
        mul.f   mix, hash
        djn.b   -2, #{2 * SIDE + 3}
        add.ab  hash, hash
        mod.ab  #23, hash
        add.ab  #1, hash
        djn.b   0, hash
hash    dat     1, 1
mix     dat     3, 5
eye     dat     0, {SUBJECT_AT - WITNESS_AT} - 10
"""


def subject(form, rules, rng):
    """The instruction among cells that mark themselves when run; a counter keeps the warrior alive."""
    opcode, modifier, a_mode, b_mode = form

    def near(reach):
        return rng.randint(-reach, reach) % rules.core_size

    def marker():
        return Instruction(Opcode.SUB, Modifier.X, Mode.IMMEDIATE, near(2), Mode.IMMEDIATE, near(2))

    code = [
        Instruction(Opcode.SPL, Modifier.B, Mode.DIRECT, SIDE + 2, Mode.DIRECT, 0),
        Instruction(Opcode.DJN, Modifier.B, Mode.DIRECT, 0, Mode.IMMEDIATE, 0),
        *(marker() for _ in range(SIDE)),
        Instruction(opcode, modifier, a_mode, near(2), b_mode, near(2)),
        *(marker() for _ in range(SIDE)),
    ]
    return Warrior("Subject", "", 0, tuple(code), core_size=rules.core_size)


def check_forms(forms, rules):
    witness = assemble(WITNESS, rules)
    rng = random.Random(94)
    for form in forms:
        warriors, gap = [subject(form, rules, rng), witness], WITNESS_AT - SUBJECT_AT
        if rng.random() < 0.5:
            warriors, gap = warriors[::-1], rules.core_size - gap
        machine = Machine(warriors, rules, [0, gap])
        machine.run()
        (round_,) = play(warriors, rules, first_position=gap, threads=1).rounds
        code = [[it.text(rules.core_size) for it in warrior.instructions] for warrior in warriors]
        assert (tuple(round_.survivors), round_.length) == (machine.survivors, machine.length), code


def small_rules(core_size, **more):
    return Rules(core_size=core_size, max_cycles=80, max_processes=4, max_length=12, pspace_size=3, **more)


@pytest.mark.parametrize("opcode", OPCODES)
def test_every_modifier_and_pair_of_modes(opcode):
    check_forms(product([Opcode[opcode]], Modifier, Mode, Mode), small_rules(101))


@pytest.mark.parametrize("core_size", [8000, 65_537])
def test_a_sample_of_forms_in_the_standard_core_and_in_one_too_large_for_16_bit_fields(core_size):
    forms = list(product([Opcode[name] for name in OPCODES], Modifier, Mode, Mode))
    commonest = list(product([Opcode.MOV, Opcode.SPL], [Modifier.I], Mode, Mode))
    check_forms(commonest + random.Random(94).sample(forms, 500), small_rules(core_size))


@pytest.mark.parametrize("style", ["corewin", "pmars"])
def test_a_sample_of_forms_under_limits(style):
    forms = list(product([Opcode[name] for name in OPCODES], Modifier, Mode, Mode))
    commonest = list(product([Opcode.MOV, Opcode.SPL], [Modifier.I], Mode, Mode))
    rules = small_rules(101, read_limit=90, write_limit=5, limit_style=style)
    check_forms(commonest + random.Random(94).sample(forms, 500), rules)
