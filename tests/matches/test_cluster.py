"""On a real scheduler and two workers, each a process of its own."""

import numpy as np
import pytest
from support.tournaments import (
    bomber,
    loopback_cluster,
    play_watched,
    played,
    tournament_of,
    wait_until,
    write_field,
)
from support.wine import require_dask

from corewin_py.cli import main
from corewin_py.matches.cluster import Cluster
from corewin_py.matches.control import Control
from corewin_py.matches.executor import ClusterError
from corewin_py.redcode.rules import Rules
from corewin_py.store.store import Store, store_path
from corewin_py.tournament.results import Results

pytestmark = pytest.mark.slow

distributed = require_dask()


@pytest.fixture
def cluster(tmp_path):
    with loopback_cluster(tmp_path) as started:
        yield started


def test_the_command_prints_what_it_does_locally_and_can_be_cancelled(cluster, tmp_path, capsys):
    field = write_field(tmp_path / "field", 12)
    command = [
        "tournament",
        "round-robin",
        str(field),
        "--preset=tiny",
        "--seed=3",
        "--format=csv",
        "--details",
    ]
    assert main(command) == 0
    local = capsys.readouterr()

    long = tournament_of("round-robin", [write_field(tmp_path / "many", 200)], rounds=200)
    results, control = Results(long), Control()
    with Cluster(control, cluster[0]) as executor:
        play_watched(results, executor, lambda now: now.played and control.cancel())
    assert 0 < results.rounds_played < results.rounds_planned

    assert main([*command, "--cluster", cluster[0]]) == 0
    assert capsys.readouterr() == local

    (reader := tmp_path / "reader.red").write_text("ldp #0, 9\n" + bomber(28))
    comparisons = []
    for where in ([], ["--cluster", cluster[0]]):
        store_path().unlink()  # Otherwise the second would take the first one's matches.
        assert (
            main(["compare", "dwarf", str(reader), "--against=imp", "tiny", "-r20", *command[3:6], *where])
            == 0
        )
        comparisons.append(capsys.readouterr())
    assert comparisons[0] == comparisons[1]

    endless, control = (
        tournament_of("melee", ["imp", "imp"], rules=Rules(early_draw=False), rounds=10**6),
        Control(),
    )
    with distributed.Client(cluster[0], set_as_default=False) as client:

        def busy():
            return any(client.run(lambda dask_worker: dask_worker.state.executing_count).values())

        wait_until(lambda: not busy())
        with Cluster(control, cluster[0]) as executor:
            play_watched(
                Results(endless), executor, lambda now: now.seconds > 1 and busy() and control.cancel()
            )
        wait_until(lambda: not busy(), 30)


def test_a_killed_worker_costs_nothing_and_a_killed_scheduler_only_the_rest(cluster, tmp_path):
    address, (scheduler, *workers) = cluster
    tournament = tournament_of("round-robin", [write_field(tmp_path / "field", 26)], rounds=100)
    expected, results, killed_at = played(tournament).rows, Results(tournament), []

    def kill_a_busy_worker(progress):
        if progress.played and not killed_at and all(client.processing().values()):
            workers[0].kill()
            killed_at.append(progress.played)

    with distributed.Client(address, set_as_default=False) as client, Cluster(Control(), address) as executor:
        play_watched(results, executor, kill_a_busy_worker)
        assert len(client.nthreads()) == 1
    assert 0 < killed_at[0] < results.rounds_planned
    assert np.array_equal(results.rows, expected)

    results = Results(tournament)
    with pytest.raises(ClusterError, match="was lost"), Cluster(Control(), address) as executor:
        play_watched(results, executor, lambda now: now.played and scheduler.kill())
    finished = results.rows.any(axis=1)
    assert finished.any()
    assert np.array_equal(results.rows[finished], expected[finished])


def test_a_worker_with_another_engine_is_refused_and_nothing_is_stored(cluster, monkeypatch, capsys):
    monkeypatch.setattr("corewin_py.matches.cluster.engine_digest", lambda: "of another version")
    assert main(["tournament", "hill", "dwarf", "imp", "--cluster", cluster[0]]) == 1
    printed = capsys.readouterr()
    assert "has another version of the engine" in printed.err and not printed.out
    Store(pytest.fail).reuse_matches(
        results := Results(tournament_of("hill", ["dwarf"], ["imp"], Rules(), 200))
    )
    assert not results.matches_reused
