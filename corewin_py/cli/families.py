"""Finds a field's families while its matches are played."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress

from tqdm import tqdm

from corewin_py.anatomy.model import Family
from corewin_py.cli.interrupts import ctrl_c_calls
from corewin_py.mars.cancel import Cancelled
from corewin_py.matches.control import Control
from corewin_py.matches.lineup import Lineup
from corewin_py.tournament.families import Families, find_families

_TICK_SECONDS = 0.1


@contextmanager
def finding_families(lineup: Lineup) -> Iterator[tuple[Families, Callable[[], None]]]:
    """The families, which fill in on another thread, and a function that waits for the rest or for Ctrl-C."""
    control = Control()
    families: dict[int, Family] = {}

    def find() -> None:
        with suppress(Cancelled):
            for index, family in find_families(lineup, control):
                families[index] = family

    def finish() -> None:
        bar = tqdm(desc="Finding families", total=len(lineup.warriors), leave=False, disable=None, delay=1)
        with ctrl_c_calls(control.cancel), bar:
            while wait([finding], _TICK_SECONDS).not_done:
                bar.update(len(families) - bar.n)
        finding.result()

    with ThreadPoolExecutor(1, "corewin-families") as pool:
        finding = pool.submit(find)
        try:
            yield families, finish
        finally:
            control.cancel()
