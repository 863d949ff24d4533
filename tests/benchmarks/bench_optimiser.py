"""How good the optimiser's results are, and how much of its time is spent outside the kernel.

    python tests/benchmarks/bench_optimiser.py METHOD WARRIOR OPPONENT... [--budget N] [--seeds 1 2 3]

`ours` is the optimiser. `annealer` is a plain annealer, like the tools that players use: 250 rounds an
opponent for each candidate, and one constant changed at a time. `optuna` (after `pip install optuna`) is
Optuna's TPE sampler with its successive-halving pruner. Every winner is scored again on fresh placements.

With `--edits`, `ours` searches for edits too, and each winner's changed lines are printed.

`overhead` runs the optimiser's search and gives the share of the process's CPU time outside the kernel.
"""

import argparse
import math
import statistics
import time
from pathlib import Path
from random import Random

from corewin_py import Rules, play
from corewin_py.mars.gauntlet import Gauntlet
from corewin_py.matches.control import Control
from corewin_py.matches.executor import Threads
from corewin_py.tournament.plan import Plan, make_tournament
from corewin_py.tournament.schedule import Kind
from corewin_py.tuning.optimiser.changes import find_changes
from corewin_py.tuning.optimiser.edits.screening import editable_instructions
from corewin_py.tuning.optimiser.problem import Budget, Problem
from corewin_py.tuning.optimiser.run import Optimiser

FRESH_ROUNDS = 12_000


def score(problem, values, rounds, random, threads):
    """Points for 100 rounds, from so many rounds against each opponent; 0 if the values do not assemble."""
    warrior = (problem.editable or problem.template).warrior(values)
    if warrior is None:
        return 0
    matches = (
        play([warrior, each.warrior], problem.rules, rounds, seed=random.getrandbits(60), threads=threads)
        for each in problem.opponents
    )
    return 100 * statistics.mean(match.scores[0] for match in matches) / rounds


def ours(problem, random, threads):
    with Threads(Control(), problem.rules, threads) as executor:
        return Optimiser(problem).search(executor)


def annealer(problem, random, threads):
    steps = problem.budget.rounds // (250 * len(problem.opponents))
    current = best = (score(problem, problem.start, 250, random, threads), problem.start)
    for step in range(1, steps):
        values, constant = list(current[1]), random.randrange(len(problem.names))
        values[constant] = random.choice(problem.space.ranges[constant])
        new = (score(problem, values, 250, random, threads), tuple(values))
        temperature = 5 * 0.1 ** (step / steps)
        if new[0] >= current[0] or random.random() < math.exp((new[0] - current[0]) / temperature):
            current = new
        best = max(best, new)
    return best[1]


def optuna(problem, random, threads):
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        direction="maximize",
        sampler=optuna.samplers.TPESampler(seed=random.getrandbits(32), multivariate=True),
        pruner=optuna.pruners.SuccessiveHalvingPruner(min_resource=1, reduction_factor=3),
    )
    ranges = dict(zip(problem.names, problem.space.ranges, strict=True))
    study.enqueue_trial(
        {name: ranges[name].index(value) for name, value in problem.named(problem.start).items()}
    )
    block, played = problem.block[0], 0

    def objective(trial):
        nonlocal played
        values = [each[trial.suggest_int(name, 0, len(each) - 1)] for name, each in ranges.items()]
        total = blocks = 0
        for more in (1, 2, 6, 18):
            total += more * score(problem, values, more * block, random, threads)
            blocks += more
            played += more * block * len(problem.opponents)
            trial.report(total / blocks, blocks)
            if more < 18 and trial.should_prune():
                raise optuna.TrialPruned
        return total / blocks

    while played < problem.budget.rounds:
        study.optimize(objective, n_trials=1)
    return tuple(ranges[name][index] for name, index in study.best_params.items())


def overhead(problem, threads):
    score(problem, problem.start, 1, Random(0), 1)  # Loads the kernel.
    original, kernel_seconds = Gauntlet.play, []

    def timed(gauntlet, warrior):
        before = gauntlet.kernel_seconds
        alive = original(gauntlet, warrior)
        kernel_seconds.append(gauntlet.kernel_seconds - before)
        return alive

    Gauntlet.play, started = timed, time.process_time()
    ours(problem, None, threads)
    Gauntlet.play, seconds = original, time.process_time() - started
    print(f"{seconds:.1f} s of CPU time, {1 - sum(kernel_seconds) / seconds:.1%} of it outside the kernel")


def main():
    methods = {each.__name__: each for each in (ours, annealer, optuna)}
    parser = argparse.ArgumentParser()
    parser.add_argument("method", choices=[*methods, "overhead"])
    parser.add_argument("warrior", type=Path)
    parser.add_argument("opponents", type=Path, nargs="+")
    parser.add_argument("--preset", default="94")
    parser.add_argument("--tune", action="append", default=[])
    parser.add_argument("--edits", action="store_true")
    parser.add_argument("--budget", type=int, default=100_000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--start", action="store_true", help="also score the starting values")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    rules, scores = Rules.preset(options.preset), []
    for seed in options.seeds:
        plan = Plan(Kind.CHALLENGE, (options.warrior,), tuple(options.opponents), rules, seed=seed)
        challenge = make_tournament(plan, print)
        edits = editable_instructions(challenge.entrants[0].warrior, rules) if options.edits else None
        problem = Problem(challenge, Budget(options.budget), options.tune, edits=edits)
        if options.method == "overhead":
            overhead(problem, options.threads)
            continue
        random, rounds = Random(seed), FRESH_ROUNDS // len(problem.opponents)
        if options.start and not scores:
            print(f"start: {score(problem, problem.start, rounds, Random(0), options.threads):.1f}")
        values = methods[options.method](problem, random, options.threads)
        scores.append(score(problem, values, rounds, random, options.threads))
        changes = " | ".join(change.summary() for change in find_changes(problem, values))
        print(f"seed {seed}: {scores[-1]:.1f} with {changes}", flush=True)
    if scores:
        print(f"mean: {statistics.mean(scores):.1f}")


if __name__ == "__main__":
    main()
