import csv
import json

import pytest

from corewin_py.anatomy import find
from corewin_py.tournament import families

FIELD = "--against imp dwarf dwarf.red -r 20 --seed 3"


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "dwarf.red").write_text(";name Other\nadd #3044, 3\nmov 2, @2\njmp -2\ndat 0, 0")
    (tmp_path / "mine.red").write_text(";name Mine\nadd #2364, 3\nmov 2, @2\njmp -2\ndat 0, 0")


def test_the_score_against_a_family_is_that_of_its_members(corewin):
    report = json.loads(corewin(f"tournament challenge mine.red {FIELD} --details --format json").out)
    assert {row["name"]: row["family"] for row in report["standings"]} == {
        "Mine": "stone",
        "Imp": "imp",
        "Dwarf": "stone",
        "Other": "stone",
    }
    stones = [row for row in report["pairings"] if (row["name"], row["opponent_family"]) == ("Mine", "stone")]
    (total,) = (row for row in report["families"] if (row["name"], row["family"]) == ("Mine", "stone"))
    assert (total["opponents"], total["rounds"]) == (2, 40)
    assert total["score"] == pytest.approx(sum(row["score"] for row in stones) / 2)
    assert 0 < total["margin"] < max(row["margin"] for row in stones)
    assert "Mine against each family" in corewin(f"tournament challenge mine.red {FIELD}").out


def test_a_comparison_gives_the_change_against_each_family(corewin):
    report = json.loads(corewin(f"compare imp mine.red {FIELD} --format json").out)
    stones = [row["difference"] for row in report["opponents"] if row["family"] == "stone"]
    (total,) = (row for row in report["families"] if row["family"] == "stone")
    assert (total["opponents"], total["difference"]) == (2, pytest.approx(sum(stones) / 2))
    header = next(csv.reader(corewin(f"compare imp mine.red {FIELD} --format csv").out.splitlines()))
    assert (header[:3], header[-1]) == (["opponent", "old", "new"], "family")


def test_families_are_found_once_and_a_damaged_cache_is_not_believed(corewin, monkeypatch, tmp_path):
    monkeypatch.setattr(families, "folder", lambda: tmp_path)
    command = f"tournament challenge mine.red {FIELD} --format csv"
    first = corewin(command).out
    with monkeypatch.context() as patch:
        patch.setattr(find, "anatomy_of", lambda *_: pytest.fail("found again"))
        assert corewin(command).out == first
    (cache,) = tmp_path.glob("families-*")
    cache.write_bytes(cache.read_bytes().replace(b"stone ", b"paper") + b"\xff")
    assert corewin(command).out == first
