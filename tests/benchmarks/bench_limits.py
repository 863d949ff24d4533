"""The assembler's time and memory at one and ten times a size, and for each refusal.

    python tests/benchmarks/bench_limits.py [SIZE]

Time is the process's own. Memory is the peak of Python's allocations, from a second run.
"""

import sys
import time
import tracemalloc
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.big_sources import GROWING, PAST_A_LIMIT

from corewin_py.redcode import AssemblyError, Rules, assemble


def attempt(text, rules):
    try:
        assemble(text, rules)
    except AssemblyError as error:
        return str(error)
    return ""


def measure(text, rules):
    """Seconds, megabytes, and the errors."""
    start = time.process_time()
    errors = attempt(text, rules)
    seconds = time.process_time() - start
    tracemalloc.start()
    attempt(text, rules)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20, errors


def main(size):
    roomy = Rules(core_size=1_000_000, max_length=200_000)
    print(f"{'below the limits':30}{size:>17,}{10 * size:>19,}   growth of time, memory")
    for name, make in GROWING.items():
        (short, little, _), (long, much, errors) = (measure(make(n), roomy) for n in (size, 10 * size))
        assert not errors, errors
        print(
            f"{name:30}{short:6.3f} s{little:6.1f} MB{long:8.3f} s{much:6.1f} MB"
            f"{long / max(short, 1e-3):8.1f}x{much / little:6.1f}x"
        )
    print("\nrefusals")
    for name, (text, says) in PAST_A_LIMIT.items():
        seconds, megabytes, errors = measure(text, Rules())
        assert says in errors, errors
        print(f"{name:30}{seconds:6.3f} s{megabytes:6.1f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)
