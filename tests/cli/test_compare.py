import csv
import json
import sys
from pathlib import Path

import pytest
from support.tournaments import bomber, write_field

from corewin_py.store.store import Store


@pytest.fixture(autouse=True)
def files(tmp_path):
    write_field(tmp_path / "field", 3)
    (tmp_path / "old.red").write_text(";name Mine\njmp 0")
    (tmp_path / "new.red").write_text(bomber(28, "Mine"))


def test_a_warrior_differs_from_itself_by_exactly_nothing_against_the_bundled_warriors(corewin):
    status, out, err = corewin("compare new.red new.red --preset tiny -r 5 --format json")
    report = json.loads(out)
    assert (status, err, report["difference"], report["margin"]) == (0, "", 0, 0)
    assert report["verdict"] == "no real change"
    assert "Dwarf" in [each["opponent"] for each in report["opponents"]]


def test_the_difference_is_that_of_a_benchmark_in_every_format(corewin):
    words = "old.red new.red --against field --preset tiny -r 50 --seed 4"
    report = json.loads(corewin(f"compare {words} --format json").out)
    assert [len(Store(pytest.fail).versions(Path(name))) for name in ("old.red", "new.red")] == [1, 1]
    new, old = json.loads(corewin(f"tournament benchmark {words} --format json").out)["standings"]
    assert report["difference"] == pytest.approx(new["score"] - old["score"], abs=0.001)
    assert 0 < report["margin"] < report["difference"]
    rows = list(csv.DictReader(corewin(f"compare {words} --format csv").out.splitlines()))
    assert [float(row["difference"]) for row in rows] == [row["difference"] for row in report["opponents"]]
    title, verdict, *_ = corewin(f"compare {words}").out.splitlines()
    assert title.startswith("From Mine (old.red) to Mine (new.red) against 3 opponents, 50 rounds")
    assert verdict.startswith(f"Better: +{report['difference']:.1f} ±{report['margin']:.1f} points")


@pytest.mark.parametrize(
    "words", ["old.red new.red --against imp dwarf", "--against imp old.red new.red --against dwarf"]
)
def test_against_takes_several_opponents_anywhere(corewin, words):
    report = json.loads(corewin(f"compare {words} --preset tiny -r 2 --format json").out)
    assert sorted(each["opponent"] for each in report["opponents"]) == ["Dwarf", "Imp"]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("old.red gone.red", 3, "gone.red: error: " + ("" if sys.platform == "win32" else "No such file")),
        ("old.red broken.red", 3, "broken.red:1:"),
        ("old.red field", 3, "field: error:"),
        (
            "old.red new.red --against broken.red",
            3,
            "the opponent broken.red does not assemble under the tiny rules",
        ),
        ("old.red new.red imp", 2, "unrecognized arguments: imp"),
        ("old.red", 2, "NEW"),
    ],
)
def test_mistakes_are_named(corewin, words, status, message):
    Path("broken.red").write_text("mov nowhere, 1")
    outcome = corewin(f"compare {words} --preset tiny")
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_with_one_opponent_the_placements_are_those_of_a_challenge(corewin):
    options = "--against clear --preset tiny -r 50 --seed 4 --format json"
    compared = json.loads(corewin(f"compare dwarf tiny {options}").out)
    challenges = (
        json.loads(corewin(f"tournament challenge {name} {options}").out) for name in ("dwarf", "tiny")
    )
    assert [compared["old"], compared["new"]] == pytest.approx(
        [each["standings"][0]["score"] for each in challenges]
    )


@pytest.mark.parametrize(
    "command", ["compare old.red new.red", "analyse old.red", "tournament hill old.red", "optimise old.red"]
)
def test_opponents_that_are_all_for_other_rules_are_explained(corewin, command):
    Path("hill").mkdir()
    for name, size in (("a", 80), ("b", 80), ("c", 81)):
        Path("hill", f"{name}.red").write_text(f";assert CORESIZE == {size}\nmov 0, 1")
    outcome = corewin(f"{command} --against hill --preset tiny")
    assert outcome.status == 3
    assert "none of the 3 opponents assembles under the tiny rules, but 2 would with the nano" in outcome.err
