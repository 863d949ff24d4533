import csv
import json
import signal
from pathlib import Path

import pytest
from support.optimiser import BOMBER, write_files
from support.tournaments import loopback_cluster
from support.wine import require_dask

from corewin_py.tuning.optimiser.search import Search

NANO = "optimise mine.red --against field --preset nano --seed 1 --budget 20000"
SAMPLED = "--against field -s 1600 -c 1500 -l 10 --seed 1 --format json"


@pytest.fixture(autouse=True)
def files(tmp_path):
    write_files(tmp_path)


def test_the_report_gives_the_values_the_scores_and_advice(corewin):
    status, out, _ = corewin(NANO)
    assert status == 0
    assert "(was 1)" in out and "so the scores are exact" in out and "is real" in out and "Sweep" in out
    assert Path("mine.red").read_text() == BOMBER


def test_a_tournament_with_the_same_seed_gives_the_reported_scores(corewin):
    report = json.loads(
        corewin(f"optimize mine.red {SAMPLED} --budget 2000 --final-rounds 250 -o new.red").out
    )
    assert set(report["values"]) == {"STEP", "FIRST"}
    assert report["rounds_played"] <= 2000 and report["margin"] > 0
    for file, key in (("new.red", "score"), ("mine.red", "baseline")):
        again = json.loads(corewin(f"tournament challenge {file} {SAMPLED} --rounds {report['rounds']}").out)
        assert {row["name"]: row["score"] for row in again["standings"]}["Bomber"] == report[key]


def test_csv_is_one_row_with_the_values_and_scores(corewin):
    (row,) = csv.DictReader(corewin(NANO, "--format", "csv").out.splitlines())
    report = json.loads(corewin(NANO, "--format", "json").out)
    assert (int(row["STEP"]), float(row["score"])) == (report["values"]["STEP"], report["score"])


def test_the_output_differs_only_in_the_values(corewin):
    source = BOMBER.replace("Bomber", "Bombé").replace(";tune 0..39", "; fixed")
    Path("mine.red").write_bytes(source.replace("\n", "\r\n").encode("cp1252"))
    assert corewin(NANO, "--tune", "STEP=7", "--output", "new.red").status == 0
    assert Path("new.red").read_bytes() == Path("mine.red").read_bytes().replace(b"equ     1 ", b"equ     7 ")


def test_ctrl_c_scores_the_best_so_far_and_the_journal_resumes(corewin, monkeypatch):
    command = f"optimise mine.red {SAMPLED} --budget 3000 --final-rounds 100"
    record = Search.record

    def record_and_interrupt(search, heat, results):
        record(search, heat, results)
        if heat.number == 3:
            signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch:
        patch.setattr(Search, "record", record_and_interrupt)
        status, out, err = corewin(command, "--journal", "search.json")
    assert status == 130 and "the same command resumes it" in err
    assert not json.loads(out)["complete"] and 0 < json.loads(out)["rounds_played"] < 2000
    resumed = corewin(command.replace("--seed 1", ""), "--journal", "search.json")
    assert resumed.out == corewin(command).out


def test_a_cluster_gives_the_same_answer(corewin, tmp_path):
    require_dask()
    with loopback_cluster(tmp_path, workers=1) as (address, _):
        assert corewin(NANO, "--cluster", address).out == corewin(NANO).out != ""


@pytest.mark.parametrize(
    ("source", "more", "status", "message"),
    [
        ("jmp 0", "", 2, "no constant is marked"),
        (BOMBER, "--tune STPE=1..4", 2, "no EQU named 'STPE'"),
        (BOMBER, "--tune STEP=9..4", 2, "is empty"),
        (BOMBER.replace("1..40", "1.."), "", 3, "mine.red:2:25: error: a number is missing"),
        ("step equ !(4..100)\njmp step", "", 3, ";tune 4..100"),
        (BOMBER, "--time 5", 2, "not allowed with"),
        (BOMBER, "--budget 1", 2, "too small for 2 opponents"),
        (BOMBER, "--output nowhere/new.red", 2, "a folder that exists"),
        (BOMBER, "--journal mine.red", 1, "is not the journal of a search"),
    ],
)
def test_mistakes_are_named_before_any_search(corewin, source, more, status, message):
    Path("mine.red").write_text(source)
    outcome = corewin(f"{NANO} {more}")
    assert (outcome.status, outcome.out) == (status, "") and message in outcome.err
    assert Path("mine.red").read_text() == source
