"""Times `Benchmark.score_all` on `nano` against a loop over `play` with one thread.

    python tests/benchmarks/bench_benchmark.py [FOLDER]

The opponents are ten warriors of the folder, or else ten that are made up, as the thousand candidates are.
"""

import random
import sys
import time

from corewin_py import Benchmark, Rules, assemble, play

RULES, ROUNDS = Rules.preset("nano"), 200


def made_up(chance):
    def operand():
        return f"{chance.choice('#$@<>*{}')}{chance.randrange(80)}"

    lines = [f"{opcode} {operand()}, {operand()}" for opcode in ("mov.i", "mov.i", "mov.i")]
    return assemble("\n".join([f"spl #0, {operand()}", *lines, f"djn.f -3, {operand()}"]), RULES)


def main():
    chance = random.Random(1)
    warriors = [made_up(chance) for _ in range(1000)]
    opponents = Benchmark(sys.argv[1:] or [made_up(chance) for _ in range(10)], RULES).opponents[:10]
    ways = {
        "loop over play": lambda: [
            [play([each, other], RULES, ROUNDS, seed=1, threads=1).scores for other in opponents]
            for each in warriors
        ],
        "score_all, one thread": lambda: Benchmark(opponents, RULES, ROUNDS, threads=1).score_all(warriors),
        "score_all": lambda: Benchmark(opponents, RULES, ROUNDS).score_all(warriors),
    }
    for name, way in ways.items():
        clock, processor = time.perf_counter(), time.process_time()
        way()
        print(f"{name}: {time.perf_counter() - clock:.2f} s, {time.process_time() - processor:.2f} s CPU")


if __name__ == "__main__":
    main()
