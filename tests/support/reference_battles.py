"""Hypothesis strategies for battles, and the checks that hold the engine against the reference machine."""

from itertools import islice
from math import prod
from typing import NamedTuple

from hypothesis import strategies as st
from support.reference import Cell, Machine, play_rounds
from support.reference_placement import Placement

from corewin_py import Debugger, Rules, assemble, play

OPCODES = "MOV ADD SUB MUL DIV MOD JMZ JMN DJN CMP SLT SPL DAT JMP SEQ SNE NOP LDP STP".split()  # noqa: SIM905
X16_OPCODES = "MOV ADD SUB JMZ JMN DJN CMP SEQ SNE SLT SPL DAT JMP XCH XCH FLP FLP".split()  # noqa: SIM905
MODIFIERS = ["A", "B", "AB", "BA", "F", "X", "I"]
MODES = "$#@<>*{}"
LENGTH = 8


class Battle(NamedTuple):
    """Source text, so that a failing example can be pasted into the program."""

    rules: dict
    sources: list
    first_position: int

    def load(self, **changes):
        rules = Rules(**self.rules | changes)
        return [assemble(source, rules) for source in self.sources], rules


def numbers(size):
    """Mostly near, so that code works on code, but with the far corners too."""
    near = st.integers(-4, 6)
    return st.one_of(near, near, st.integers(0, size - 1), st.sampled_from([size // 2, size // 2 + 1]))


def lines(size, opcodes=OPCODES):
    operand = st.builds("{}{}".format, st.sampled_from(MODES), numbers(size))
    forms = [f"{opcode}.{modifier}" for opcode in opcodes for modifier in MODIFIERS]
    operation = st.one_of(st.sampled_from(forms), st.sampled_from(forms), st.sampled_from(["MOV.I", "SPL.B"]))
    return st.builds("{} {}, {}".format, operation, operand, operand)


def x16_lines(size):
    operand = st.builds("{}{}".format, st.sampled_from(["", "#", "@", "<"]), numbers(size))
    return st.builds("{} {} {}".format, st.sampled_from(X16_OPCODES), operand, operand)


@st.composite
def programs(draw, line):
    """Random code dies at once, so most of these are given a motor, or a jump back to the top."""
    body = draw(st.lists(line, min_size=3, max_size=LENGTH - 3))
    motor = draw(
        st.sampled_from([["SPL 2, #0", "JMP -1, #0"], ["SPL #0, #0", "SPL 3, #0"], ["SPL 0, #0"], []])
    )
    loop = draw(st.sampled_from([[f"JMP {-len(body)}, #0"], []]))
    return "\n".join(motor + body + loop)


@st.composite
def battles(draw, size, line, warriors=2, distance=LENGTH, pins=False, **rules):
    sources = draw(st.lists(programs(line), min_size=warriors, max_size=warriors))
    if pins:
        sources = [draw(st.sampled_from(["", "PIN 0\n", "PIN 7\n"])) + source for source in sources]
    rules = {
        "core_size": size,
        "max_cycles": draw(st.sampled_from([150, 301, 99, 200, 64, 7])),
        "max_processes": draw(st.sampled_from([64, 8, 5, 300, 3, 2, 1])),
        "max_length": LENGTH,
        "min_distance": distance,
        "early_draw": False,
    } | rules
    return Battle(rules, sources, draw(st.integers(distance, max(distance, size - distance))))


SMALL_SIZES = st.integers(2 * LENGTH, 100)


def rings(sizes=SMALL_SIZES, **rules):
    return sizes.flatmap(lambda size: battles(size, lines(size), **rules))


@st.composite
def limited_rings(draw, style):
    size = draw(SMALL_SIZES)
    divisors = [n for n in range(1, size + 1) if size % n == 0]
    limit = st.one_of(st.sampled_from(divisors), st.integers(1, size), st.none())
    limits = {"read_limit": draw(limit), "write_limit": draw(limit), "limit_style": style}
    return draw(battles(size, lines(size), **limits))


@st.composite
def melees(draw):
    """From one warrior to nine, often so tightly packed that placement has to fall back."""
    warriors = draw(st.sampled_from([3, 1, 4, 5, 9]))
    size = max(2, warriors) * LENGTH + draw(st.integers(0, 80))
    return draw(battles(size, lines(size), warriors, pins=True))


@st.composite
def pspace_battles(draw):
    """Code that loads, stores and branches, so that one round's memory decides the next."""
    size = draw(st.integers(3 * LENGTH, 64))
    line = lines(size, ["LDP", "STP", "LDP", "STP", "JMZ", "DJN", "DIV", "ADD"])
    warriors = draw(st.integers(2, 3))
    return draw(battles(size, line, warriors, pins=True, pspace_size=draw(st.integers(1, 5))))


@st.composite
def x16_battles(draw):
    size = draw(st.sampled_from([67, 256, 307, 4093]))
    return draw(battles(size, x16_lines(size), draw(st.sampled_from([2, 2, 3, 8])), dialect="x16"))


@st.composite
def volumes(draw, opcodes=(*OPCODES, "TRN", "TRN", "TRN")):
    """Odd shapes, planes and even sides. Rows are short, so warriors are cut to fit."""
    shape = draw(st.sampled_from([(7, 3, 5), (9, 5, 3), (15, 3, 1), (16, 2, 2), (11, 1, 4), (16, 4, 6)]))
    size, length = prod(shape), (shape[0] + 1) // 2
    battle = draw(battles(size, lines(size, opcodes), draw(st.integers(2, 3)), shape=shape))
    sources = ["\n".join(source.splitlines()[:length]) for source in battle.sources]
    return battle._replace(sources=sources, rules=battle.rules | {"max_length": length})


def assert_same_state(debugger, machine):
    rules = machine.rules
    assert debugger.steps == machine.steps
    addresses = range(rules.core_size) if rules.core_size < 500 else sorted(machine.core)
    assert {a: Cell.of(debugger.cell(a)) for a in addresses} == {a: machine.cell(a) for a in addresses}
    for index, queue in enumerate(machine.queues):
        assert list(debugger.processes(index)) == [process.address for process in queue]
        assert list(debugger.pspace(index)) == machine.pspaces[index].values()
        if rules.shape:
            assert list(debugger.headings(index)) == [process.heading for process in queue]
    if rules.dialect == "x16":
        assert debugger.status_byte == machine.status_byte


def check_debugger(battle):
    """The whole state after a few steps, after some more, and at the end of the round."""
    warriors, rules = battle.load()
    debugger = Debugger(warriors, rules, first_position=battle.first_position)
    machine = Machine(warriors, rules, debugger.positions)
    for steps in (5, 30, machine.budget):
        debugger.step(steps)
        machine.run(steps)
        assert_same_state(debugger, machine)


def check_play(battle, rounds=6, permute=False):
    """Each round's placement, survivors and length, and the scores."""
    warriors, rules = battle.load()
    result = play(warriors, rules, rounds, first_position=battle.first_position, permute=permute, threads=1)
    starts = [(tuple(round_.positions), round_.first_mover) for round_ in result.rounds]
    assert len(starts) == rounds
    if not rules.shape:
        assert starts == list(islice(Placement(len(warriors), rules, battle.first_position, permute), rounds))
    scores = [0] * len(warriors)
    for round_, machine in zip(result.rounds, play_rounds(warriors, rules, starts), strict=True):
        assert (tuple(round_.survivors), round_.length) == (machine.survivors, machine.length)
        for index in machine.survivors:
            scores[index] += (len(warriors) ** 2 - 1) // len(machine.survivors)
    assert list(result.scores) == scores
    return result
