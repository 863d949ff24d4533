"""Whether the analysis blames the right part, and how much of a warrior's losses three causes cover.

    python tests/benchmarks/bench_blame.py FOLDER [--pairs 400] [--warriors 10]

Each lost round between random pairs is played again with one enemy part muted: its instructions cannot change
a cell that holds the loser's code. The round is saved if the loser then survives. The engine cannot do that,
so this has its own small interpreter, which must first agree with the engine on the round as it was.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

import numba
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.tournaments import tournament_of

from corewin_py import Rules, assemble_file, parts, play
from corewin_py.anatomy.model import PartKind
from corewin_py.debug.queries.parts import RoundByParts
from corewin_py.matches.control import Control
from corewin_py.matches.counts import Outcome
from corewin_py.matches.executor import Threads
from corewin_py.redcode.instruction import Mode, Modifier, Opcode
from corewin_py.tuning.losses.analysis import analyse
from corewin_py.tuning.losses.causes import causes

# The columns of the core. MINE marks the loser's code, and MUTED the muted part's.
OPCODE, MODIFIER, A_MODE, B_MODE, A, B, MINE, MUTED = range(8)


@numba.njit
def put(core, muted, address, column, value):
    if not (muted and core[address, MINE]):
        core[address, column] = value % len(core)


@numba.njit
def evaluate(core, muted, pc, mode, number, value):
    """The address of an operand's target, which is copied to `value`."""
    target = pointer = pc if mode == Mode.IMMEDIATE else (pc + number) % len(core)
    field = A if mode in (Mode.A_INDIRECT.value, Mode.A_PREDECREMENT.value, Mode.A_POSTINCREMENT.value) else B
    if mode != Mode.IMMEDIATE and mode != Mode.DIRECT:
        offset = core[pointer, field] - (mode == Mode.A_PREDECREMENT or mode == Mode.B_PREDECREMENT)
        put(core, muted, pointer, field, offset)
        target = (pointer + offset) % len(core)
    for column in range(len(value)):
        value[column] = core[target, column]
    if mode == Mode.A_POSTINCREMENT or mode == Mode.B_POSTINCREMENT:
        put(core, muted, pointer, field, core[pointer, field] + 1)
    return target


@numba.njit
def execute(core, pc, a, b):
    """Run one instruction. Returns the processes that come of it, with -1 for none."""
    opcode, modifier, a_mode, b_mode, a_number, b_number, _, muted = core[pc]
    jump, target = (
        evaluate(core, muted, pc, a_mode, a_number, a),
        evaluate(core, muted, pc, b_mode, b_number, b),
    )
    crossed = modifier in (Modifier.AB.value, Modifier.BA.value, Modifier.X.value)
    first = B if modifier == Modifier.B or modifier == Modifier.AB else A
    last = A if modifier == Modifier.A or modifier == Modifier.BA else B
    lives, zero, one, less, equal = opcode != Opcode.DAT, True, True, True, True
    for field in range(first, last + 1):
        x, y = a[A + B - field if crossed else field], b[field]
        zero, one, less, equal = zero and y == 0, one and y == 1, less and x < y, equal and x == y
        if opcode == Opcode.MOV:
            put(core, muted, target, field, x)
        elif opcode == Opcode.ADD or opcode == Opcode.SUB:
            put(core, muted, target, field, y + x if opcode == Opcode.ADD else y - x)
        elif opcode == Opcode.MUL:
            put(core, muted, target, field, y * x)
        elif opcode == Opcode.DIV or opcode == Opcode.MOD:
            lives = lives and x != 0
            if x:
                put(core, muted, target, field, y // x if opcode == Opcode.DIV else y % x)
        elif opcode == Opcode.DJN:
            put(core, muted, target, field, core[target, field] - 1)
    if modifier == Modifier.I:
        for column in range(A):
            equal = equal and a[column] == b[column]
        if opcode == Opcode.MOV and not (muted and core[target, MINE]):
            for column in range(len(a)):
                core[target, column] = a[column]
    jumps = (
        opcode == Opcode.JMP
        or opcode == (Opcode.JMZ if zero else Opcode.JMN)
        or (opcode == Opcode.DJN and not one)
    )
    skips = (opcode == Opcode.SEQ or opcode == Opcode.CMP) if equal else opcode == Opcode.SNE
    onward = jump if jumps else (pc + 1 + (skips or (opcode == Opcode.SLT and less))) % len(core)
    return onward if lives else -1, jump if opcode == Opcode.SPL else -1


@numba.njit
def fight(core, starts, first_mover, cycles, most):
    """The cycle in which the first warrior dies, or -1 if it survives."""
    queues, heads, counts = np.zeros((2, most), np.int64), np.zeros(2, np.int64), np.ones(2, np.int64)
    queues[:, 0], a, b = starts, core[0].copy(), core[0].copy()
    for step in range(2 * cycles):
        turn = (step + first_mover) % 2
        pc = queues[turn, heads[turn]]
        heads[turn], counts[turn] = (heads[turn] + 1) % most, counts[turn] - 1
        for process in execute(core, pc, a, b):
            if process >= 0 and counts[turn] < most:
                queues[turn, (heads[turn] + counts[turn]) % most] = process
                counts[turn] += 1
        if not counts[turn]:
            return -1 if turn else step // 2
    return -1


def death_cycle(warriors, rules, played, muted=()):
    def row(it):
        return it.opcode, it.modifier, it.a_mode, it.b_mode, it.a, it.b

    core = np.tile([*row(rules.empty_cell), 0, 0], (rules.core_size, 1))
    for number, (warrior, position) in enumerate(zip(warriors, played.positions, strict=True)):
        for index, instruction in enumerate(warrior.instructions):
            core[(position + index) % len(core)] = *row(instruction), number == 0, number and index in muted
    starts = np.add(played.positions, [each.start for each in warriors]) % len(core)
    return fight(core, starts, played.first_mover, rules.max_cycles, rules.max_processes)


def mute(warriors, rules, pairs):
    generator, tried, saved = random.Random(1), Counter(), Counter()
    for seed in range(pairs):
        pair = generator.sample(warriors, 2)
        match = play(pair, rules, 10, seed=seed, threads=1)
        for index, played in enumerate(match.rounds):
            if played.survivors != (1,):
                continue
            assert death_cycle(pair, rules, played) == played.length - 1
            debugger = match.debug(index)
            debugger.seek_cycle(rules.max_cycles)
            fate = RoundByParts(debugger._state).fate(0)
            tried["losses"] += 1
            if fate.culprit is None:
                continue
            for part in parts(pair[1], rules):
                is_blamed = part.instructions == fate.culprit.part.instructions
                if is_blamed or part.kind.fights or part.kind is PartKind.QUICKSCAN:
                    keys = (
                        ["blamed", f"  {fate.how} by {part.kind}"] if is_blamed else ["another that attacks"]
                    )
                    tried.update(keys)
                    saved.update(keys * (death_cycle(pair, rules, played, part.instructions) < 0))
    losses = tried.pop("losses")
    print(f"{losses:,} losses, {losses - tried['blamed']:,} with no part to blame")
    for key, count in tried.most_common():
        print(f"{key}: muting saves {saved[key] / count:.1%} of {count:,}")


def cover(paths, rules, warriors, rounds):
    for path in random.Random(1).sample(paths, warriors):
        challenge = tournament_of(
            "challenge", [path], [each for each in paths if each != path], rules, rounds
        )
        with Threads(Control(), rules, 1, statistics=True) as executor:
            found = causes(analyse(challenge, executor), Outcome.LOSS)[:3]
        named = ", ".join(f"{cause.text} {cause.share:.0f}%" for cause in found)
        print(f"{challenge.entrants[0].name}: {sum(cause.share for cause in found):.0f}% ({named})")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pairs", type=int, default=400, help="each plays 10 rounds")
    parser.add_argument("--warriors", type=int, default=10, help="each is analysed against the rest")
    parser.add_argument("--rounds", type=int, default=30)
    options = parser.parse_args()
    rules, paths = Rules.preset("94nop"), sorted(options.folder.glob("*.red"))
    mute([assemble_file(path, rules) for path in paths], rules, options.pairs)
    cover(paths, rules, options.warriors, options.rounds)


if __name__ == "__main__":
    main()
