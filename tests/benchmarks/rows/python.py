"""The rows for scripts. Rates have early draw off, so that every instruction that is counted has run."""

from functools import cache
from random import Random

from rows.row import DUELS, LARGE, row, seconds

import corewin_py as cw

rate = row("M instr/s", sizes=LARGE)


def _play(field, warriors, **more):
    rules = field.rules.replace(early_draw=False)
    return cw.play(warriors, rules, max(2, field.rounds // 5), seed=1, threads=1, **more)


@cache
def _instructions(field):
    """How many run in each of the field's matches."""
    return [
        sum(
            each.length if totals.death_cycle is None else totals.death_cycle + 1
            for each in _play(field, warriors, statistics=True).rounds
            for totals in each.statistics
        )
        for warriors in field.assembled()
    ]


def debuggers(field, tracks=False):
    for seed in range(3):
        for warriors in field.assembled():
            debugger = cw.Debugger(warriors, field.rules.replace(early_draw=False), seed=seed)
            for address in range(len(warriors[0].instructions) * tracks):
                debugger.track(address)
            yield debugger


@rate
def match(field):
    for warriors, count in zip(field.assembled(), _instructions(field), strict=True):
        yield seconds(_play, field, warriors), count


@rate
def statistics(field):
    for warriors, count in zip(field.assembled(), _instructions(field), strict=True):
        yield seconds(_play, field, warriors, statistics=True), count


@rate
def debugger(field):
    for each in debuggers(field):
        yield seconds(each.run), each.steps


@rate
def tracking(field):
    for each in debuggers(field, tracks=True):
        yield seconds(each.run), each.steps


@row(sizes=("small",))
def one_round(field):
    for warriors in field.assembled():
        yield seconds(cw.play, warriors, field.rules, seed=1), 1


@row(sizes=LARGE)
def next_round(field):
    def play_on(debugger, rounds):
        for _ in range(rounds):
            debugger.next_round()
            debugger.run()

    for warriors in field.assembled():
        rounds, each = max(1, field.rounds // 50), cw.Debugger(warriors, field.rules, seed=1)
        each.run()
        yield seconds(play_on, each, rounds), rounds


@row(sizes=LARGE)
def back(field):
    """The first step back from the end of a round."""
    for warriors in field.assembled():
        each = cw.Debugger(warriors, field.rules, seed=1)
        each.run()
        yield seconds(each.back), 1


@row(sizes=LARGE)
def seek(field):
    for warriors in field.assembled():
        each = cw.Debugger(warriors, field.rules, seed=1)
        for step in Random(1).choices(range(each.run().steps), k=3):
            yield seconds(each.seek, step), 1


@row(kinds=DUELS, sizes=LARGE)
def assemble(field):
    for path in field.warriors:
        yield seconds(cw.assemble_file, path, field.rules), 1


@row(kinds=DUELS, sizes=LARGE)
def parts(field):
    # Another number of cycles each time, since what has been found is remembered.
    rules = field.rules.replace(max_cycles=field.rules.max_cycles + Random().randrange(1, 100))
    for warrior in field.warriors.values():
        yield seconds(cw.parts, warrior, rules), 1


@row(kinds=DUELS)
def score(field):
    benchmark = cw.Benchmark(field.opponents, field.rules, field.rounds, threads=1)
    yield seconds(benchmark.score, field.mine), 1


@row(kinds=DUELS)
def compare(field):
    benchmark = cw.Benchmark(field.opponents, field.rules, field.rounds, threads=1)
    yield seconds(benchmark.compare, field.mine, field.opponents[0]), 1
