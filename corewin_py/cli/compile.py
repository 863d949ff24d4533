"""`corewin compile`: builds every variant of the kernel ahead of its use."""

import argparse
from concurrent.futures import ThreadPoolExecutor, as_completed

from tqdm import tqdm

from corewin_py.cli.interrupts import ctrl_c_kills
from corewin_py.mars.memory import available_cores
from corewin_py.mars.native import cache
from corewin_py.mars.native.build import build, missing
from corewin_py.mars.native.variants import all_variants

# Each compiler takes about half a gigabyte.
_MOST_AT_ONCE = 4


def run(argv: list[str]) -> int:
    argparse.ArgumentParser(
        prog="corewin compile",
        description="Compile the engine for every kind of rules. Otherwise each is compiled on first use.",
        epilog=f"The machine code goes in your cache folder, or in the folder {cache.FOLDER_VARIABLE} names.",
    ).parse_args(argv)
    wanted = missing(all_variants())
    with ctrl_c_kills(), ThreadPoolExecutor(min(available_cores(), _MOST_AT_ONCE)) as pool:
        builds = [pool.submit(build, [variant]) for variant in wanted]
        for done in tqdm(as_completed(builds), total=len(builds), unit="variant", disable=None, leave=False):
            done.result()
    print(f"The engine is compiled: {len(wanted)} of {len(all_variants())} variants were built now.")
    print(f"Its machine code is in {cache.folder()}")
    return 0
