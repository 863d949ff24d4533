import itertools
import pickle
from pathlib import PureWindowsPath

import psutil
import pytest
from support.tournaments import TINY, tournament_of

from corewin_py.mars.cancel import Cancelled
from corewin_py.matches.cluster import portable_pickle
from corewin_py.matches.control import Control
from corewin_py.matches.executor import ClusterError, Threads, WorkerLost
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import play_tournament


def add(data, item, control):
    control.check()
    return data + item


def test_items_are_taken_as_they_are_needed_and_a_run_can_be_left_early():
    items = itertools.count()
    with Threads(Control(), TINY, 1) as executor:
        assert next(executor.as_completed(add, 100, items)) in [(0, 100), (1, 101)]
        assert dict(executor.as_completed(add, 1, [1, 2])) == {0: 2, 1: 3}
    assert next(items) < 10


def test_a_cancelled_run_raises():
    with Threads(Control(), TINY, 2) as executor, pytest.raises(Cancelled):
        for _ in executor.as_completed(add, 0, itertools.count()):
            executor.control.cancel()


def test_an_error_in_a_task_reaches_the_caller_and_stops_the_others():
    control = Control()
    with pytest.raises(TypeError), Threads(control, TINY, 2) as executor:
        list(executor.as_completed(add, 0, [1, "two", 3]))
    assert control.cancelled


@pytest.mark.skipif(not hasattr(psutil.Process, "cpu_affinity"), reason="this system has no affinity")
def test_the_default_number_of_threads_is_the_cores_that_the_process_may_use():
    process = psutil.Process()
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[:1])
    try:
        with Threads(Control(), TINY) as executor:
            assert executor.slots() == 1
    finally:
        process.cpu_affinity(cores)


def test_no_path_is_sent_to_a_cluster():
    lineup = tournament_of("challenge", ["imp"], ["dwarf"]).lineup
    assert b"pathlib" in pickle.dumps(lineup)
    assert b"pathlib" not in portable_pickle(lineup)
    assert pickle.loads(portable_pickle([PureWindowsPath("C:/hill")])) == ["C:\\hill"]


def test_a_match_that_kills_every_worker_is_given_up_and_named():
    class Dying(Threads):
        def _result(self, future):
            raise WorkerLost

    results = Results(tournament_of("melee", ["imp", "dwarf"]))
    with (
        pytest.raises(ClusterError, match=r"keep dying.*Imp against Dwarf"),
        Dying(Control(), TINY, 1) as executor,
    ):
        play_tournament(results, executor)
