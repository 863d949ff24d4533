import csv
import json
import re
import signal
import sys
from pathlib import Path

import pytest
from support.optimiser import BOMBER, SPOILT, write_files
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


@pytest.mark.parametrize("encoding", ["cp1252", "utf_8_sig", "utf_16"])
def test_the_output_differs_only_in_the_values(corewin, encoding):
    source = BOMBER.replace("Bomber", "Bombé").replace(";tune 0..39", "; fixed")
    Path("mine.red").write_bytes(source.replace("\n", "\r\n", 3).encode(encoding))
    assert corewin(NANO, "--tune", "STEP=7", "--output", "new.red").status == 0
    old, new = (Path(name).read_bytes().decode(encoding) for name in ("mine.red", "new.red"))
    assert new.replace("equ     7 ", "equ     1 ") == old != new
    assert Path("new.red").read_bytes()[:4] == Path("mine.red").read_bytes()[:4]


@pytest.mark.parametrize("output", ["mine.red", "other.red"])
def test_edits_saved_during_the_search_are_kept(corewin, monkeypatch, output):
    saved = "; my note\n" + BOMBER.replace("<-9", "<-7").replace("equ     0 ", "equ     33")
    record = Search.record

    def save_and_record(search, heat, results):
        Path(output).write_text(saved)
        record(search, heat, results)

    monkeypatch.setattr(Search, "record", save_and_record)
    status, _, err = corewin(NANO, "--tune", "STEP=7", "--tune", "FIRST=8", "-o", output)
    assert status == 0 and Path(output).read_text() == saved.replace("equ     1 ", "equ     7 ")
    assert "was saved during the search" in err and "line 3 is left as you saved it" in err


def test_the_output_is_written_even_if_the_report_cannot_be(corewin, monkeypatch):
    with Path("mine.red").open() as unwritable, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", unwritable)
        assert corewin(NANO, "--tune", "STEP=7", "-o", "new.red").status == 1
    assert "equ     7 " in Path("new.red").read_text()


def test_a_read_only_output_is_refused_before_the_search(corewin):
    Path("mine.red").chmod(0o444)
    status, out, err = corewin(NANO, "-o", "mine.red")
    assert (status, out) == (1, "") and "read-only" in err


def test_edits_are_reported_as_a_diff_and_written_to_the_output(corewin):
    Path("mine.red").write_text(SPOILT)
    command = f"optimise mine.red {SAMPLED} --edits --leave-out 3,5-6 --budget 3000 --final-rounds 200"
    report = json.loads(corewin(command, "-o", "new.red").out)
    (edit,), old = report["edits"], SPOILT.split("\n")[3]
    assert (edit["line"], edit["old"], edit["gain"]) == (4, old, report["gain"]) and report["improved"]
    assert edit["new"].endswith("; throw") and Path("new.red").read_text() == SPOILT.replace(old, edit["new"])
    table = corewin(command, "--format", "table").out
    gain, margin, diff = re.search(r"The edit at line 4 adds (\S+) ± (\S+) points:\n(.*\n.*)", table).groups()
    assert [float(gain), float(margin)] == pytest.approx([edit["gain"], edit["gain_margin"]], abs=0.06)
    assert diff == f"- {old}\n+ {edit['new']}"
    (row,) = csv.DictReader(corewin(command, "--format", "csv").out.splitlines())
    assert row["edits"].startswith("line 4: mov")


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
        for command in (NANO, f"{NANO} --edits"):
            assert corewin(command, "--cluster", address).out == corewin(command).out != ""


@pytest.mark.parametrize(
    ("source", "more", "status", "message"),
    [
        ("jmp 0", "", 2, "no constant is marked"),
        (BOMBER, "--tune STPE=1..4", 2, "no EQU named 'STPE'"),
        (BOMBER, "--tune STEP=9..4", 2, "is empty"),
        (BOMBER.replace("1..40", "1.."), "", 3, "mine.red:2:25: error: a number is missing"),
        ("step equ !(4..100)\njmp step", "", 3, ";tune 4..100"),
        (BOMBER, "--leave-out 4", 2, "needs --edits"),
        (BOMBER, "--edits --leave-out paper", 2, "'paper' cannot be left out"),
        ("jmp 0", "--edits --leave-out 1", 2, "no line left to edit"),
        (BOMBER, "--journal nowhere/search.json", 1, "cannot be written"),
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
