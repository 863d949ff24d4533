"""version1/ is from the first release, and storeN/ from that version of the store. Never write them again."""

import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.tournaments import TINY, played

from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.store.store import Store, store_path
from corewin_py.tournament.entrants import Entrant
from corewin_py.tournament.export import export
from corewin_py.tournament.journal import Journal, journal_seed
from corewin_py.tournament.results import Results
from corewin_py.tournament.schedule import Kind, Tournament
from corewin_py.tournament.standings import Standings

STORED = Path(__file__).parent / "version1"
SOURCES = {
    "four": "add #4, 3\nmov 2, @2\njmp -2",
    "twelve": "add #12, 3\nmov 2, @2\njmp -2",
    "imp": "mov 0, 1",
}
WITH_PSPACE = SOURCES | {"reader": "ldp #0, 4\nadd #8, 3\nmov 2, @2\njmp -2"}

holds_paths = pytest.mark.skipif(sys.platform == "win32", reason="the stored file has POSIX paths")


def tournament(kind=Kind.ROUND_ROBIN, sources=SOURCES):
    entrants = (
        Entrant(name, Path(f"/hill/{name}.red"), assemble(text, TINY)) for name, text in sources.items()
    )
    return Tournament(kind, tuple(entrants), len(sources), TINY, rounds=20, permute=False, seed=7)


@pytest.mark.parametrize("kind", [Kind.ROUND_ROBIN, Kind.MELEE])
def test_a_journal_resumes_whole(kind, tmp_path):
    path, results = Path(shutil.copy(STORED / f"{kind}.journal", tmp_path)), Results(tournament(kind))
    Journal(path, results)
    assert (journal_seed(path), results.complete) == (7, True)
    assert np.array_equal(results.rows, played(tournament(kind)).rows)


@holds_paths
def test_earlier_scores_are_found():
    store_path().parent.mkdir(parents=True)
    shutil.copy(STORED / "scores.json", store_path().parent)
    for earlier_scores in ({0: 182.5, 1: 102.5, 2: 80.0}, None):
        summary = Store(pytest.fail).finish(played(replace(tournament(), seed=8))).summary
        scores = {each.entrant: each.score for each in summary}
        assert {each.entrant: each.score - each.change for each in summary} == (earlier_scores or scores)
    assert scores != {0: 182.5, 1: 102.5, 2: 80.0}


@holds_paths
@pytest.mark.parametrize(("folder", "sources"), [("store1", SOURCES), ("store2", WITH_PSPACE)])
def test_each_format_of_the_store_opens_whole(folder, sources):
    store_path().parent.mkdir(parents=True)
    shutil.copy(STORED.parents[1] / "store" / folder / "results.sqlite", store_path())
    store, expected = Store(pytest.fail), played(tournament(Kind.HILL, sources))
    (version,) = store.versions(Path("/hill/four.red"))
    assert (version.title, version.pinned, version.source) == ("v1 first", True, SOURCES["four"])
    loaded = store.load_run(version.scores[0].run)
    assert np.array_equal(loaded.rows, expected.rows) and loaded.complete
    reused = Results(expected.tournament)
    store.reuse_matches(reused)
    assert np.array_equal(reused.all_rows, expected.all_rows)
    assert {record.change for record in store.finish(loaded).summary} == {0}


@holds_paths
def test_a_p_space_margin_from_version_1_claims_no_certainty():
    store_path().parent.mkdir(parents=True)
    shutil.copy(STORED.parents[1] / "store" / "store1-pspace" / "results.sqlite", store_path())
    store = Store(pytest.fail)
    (score,) = store.versions(Path("/hill/reader.red"))[0].scores
    assert score.score == 75 and score.margin > 100  # It was stored as 22.6.
    assert score.margin == store.load_run(score.run).margin(score.entrant)


@holds_paths
@pytest.mark.parametrize(
    ("name", "style", "details"),
    [("export.json", "json", True), ("export.csv", "csv", False), ("export-details.csv", "csv", True)],
)
def test_exports_are_as_they_were_but_for_the_families(name, style, details):
    text = "".join(export(Standings(played(tournament())), style, {}, details=details))
    if style == "json":
        text = re.sub(r', "(opponent_)?family": null|,\n  "families": \[\s*\]', "", text)
    else:
        text = re.sub(r"(?m),(family|opponent_family)?$", "", text)
    assert text == (STORED / name).read_text()
