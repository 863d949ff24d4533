import csv
import json

import pytest
from support.tournaments import bomber, loopback_cluster, write_field
from support.wine import require_dask

pytestmark = pytest.mark.slow

WORDS = "mine.red --against field --preset tiny -r 40 --seed 4"


@pytest.fixture(autouse=True)
def files(tmp_path):
    write_field(tmp_path / "field", 3)
    (tmp_path / "mine.red").write_text("start ldp #0, 9\n" + bomber(28, "Mine"))
    (tmp_path / "plain.red").write_text(bomber(28))


def test_every_format_accounts_for_each_round_of_the_challenge(corewin):
    report = json.loads(corewin(f"analyse {WORDS} --format json").out)
    standings = json.loads(corewin(f"tournament challenge {WORDS} --format json").out)["standings"]
    mine = next(row for row in standings if row["name"] == "Mine")
    assert report["score"] == pytest.approx(mine["score"], abs=0.001)
    for outcome in ("losses", "ties", "wins"):
        causes = [row for row in report["causes"] if outcome.startswith(row["outcome"])]
        assert sum(row["rounds"] for row in report[outcome]) == mine[outcome]
        assert (
            sum(row["rounds"] for row in causes)
            == sum(row[outcome] for row in report["families"])
            == mine[outcome]
        )
    assert {row["family"] for row in report["opponents"]} == {row["family"] for row in report["families"]}
    assert [report["causes"][0][key] for key in ("outcome", "how", "by_part")] == ["loss", "killed", "stone"]
    top = report["losses"][0]
    assert (top["kind"], top["by_line"], top["by_code"]) == ("DAT", 3, "mov 2, @2")
    rows = list(csv.DictReader(corewin(f"analyze {WORDS} --format csv").out.splitlines()))
    assert rows[0] == {key: str(value) for key, value in top.items()}
    assert sum(int(row["rounds"]) for row in rows) == 120
    text = corewin(f"analyse {WORDS} --top 1 --details 1").out
    assert text.startswith("Mine against 3 opponents, 40 rounds a match")
    assert all(sentence in text for sentence in report["sentences"])
    assert "killed by a stone" in text and "× DAT on your " in text and " rarer cause" in text


def test_a_loss_with_no_wound_has_no_kind(corewin, tmp_path):
    (tmp_path / "quitter.red").write_text("nop 0\ndat 0")
    (row,) = json.loads(corewin("analyse quitter.red --against imp --preset tiny -r 3 --format json").out)[
        "losses"
    ]
    assert [row[key] for key in ("kind", "line", "by_line", "rounds", "median_cycle")] == [
        None,
        None,
        None,
        3,
        1,
    ]


@pytest.mark.parametrize(
    "split",
    ["part", "family", "line:1", "line:start --before 7", "PSPACE:0", "first", "distance", "opponent"],
)
def test_a_split_divides_all_the_rounds(corewin, split):
    parts = json.loads(corewin(f"analyse {WORDS} --split {split} --format json").out)["split"]
    assert sum(part["wins"] + part["losses"] + part["ties"] for part in parts) == 120
    assert parts[0]["group"] in corewin(f"analyse {WORDS} --split {split}").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("mine.red --split line:2", "line 2 of 'Mine' has no instruction"),
        ("mine.red --split line:strat", "did you mean start?"),
        ("mine.red --split pspace:50", "the cells 0 to 49"),
        ("plain.red --split pspace:0", "does not read P-space"),
        ("mine.red --split part --before 9", "--before goes with"),
        ("mine.red --split moon", "--split takes"),
    ],
)
def test_a_bad_split_is_explained(corewin, words, message):
    status, out, err = corewin(f"analyse {words} --against imp --preset tiny")
    assert (status, out) == (2, "")
    assert message in err


def test_the_results_are_the_same_on_any_threads_and_on_a_cluster(corewin, tmp_path):
    require_dask()
    with loopback_cluster(tmp_path) as (address, _):
        for words in (f"{WORDS} --split pspace:0", "plain.red --against imp --preset tiny -r 300 --seed 1"):
            one, *others = (
                corewin(f"analyse {words} --format json {where}")
                for where in ("--threads 1", "--threads 2", f"--cluster {address}")
            )
            assert one.status == 0
            assert others == [one, one]
