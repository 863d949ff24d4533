"""Memory, threads and widgets over a long run of random actions. Each column should level off.

    python tests/benchmarks/bench_soak.py [BATCHES] [SEED] [1 to add limits, X16 and the volume]

After each batch the window goes back to the same battle and layout, so that the rows can be compared.
Resident memory includes what the C allocator keeps for reuse; allocated memory is what it has handed out.
"""

import gc
import sys
import threading
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import psutil
from support.bench_home import open_window, settle
from support.monkey import Monkey

BATCH = 2000
ROW = "{:8,} {:12.0f} {:13.0f} {:8} {:11,} {:15,}"


def family(parent):
    """`findChildren` would itself keep something of every object that it counts."""
    return 1 + sum(map(family, parent.children()))


def main(batches=15, seed=1, every_kernel=0):
    print(" actions  resident MB  allocated MB  threads  Qt objects  Python objects")
    with open_window("paper", "scanner") as window:
        monkey = Monkey(window, seed, every_kernel)
        for batch in range(1, batches + 1):
            monkey.play(BATCH)
            monkey.tidy_up()
            window.start(["paper", "scanner"])
            settle(window)
            gc.collect()
            heap = psutil.heap_info()
            sizes = psutil.Process().memory_info().rss / 2**20, (heap.heap_used + heap.mmap_used) / 2**20
            counts = threading.active_count(), family(window), len(gc.get_objects())
            print(ROW.format(batch * BATCH, *sizes, *counts), flush=True)
        if window.error_log.path.exists():
            sys.exit(window.error_log.path.read_text())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
