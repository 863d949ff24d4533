import csv
import io
import json
import signal
import socket
import subprocess
import sys

import pytest
from support.tournaments import TINY, bomber, tournament_of, wait_until, write_field
from support.wine import require_dask

from corewin_py.cli import main
from corewin_py.mars.match import Match
from corewin_py.mars.play import play_match
from corewin_py.redcode.assembler.assemble import assemble_file
from corewin_py.store.store import Store
from corewin_py.tournament.results import Results

pytestmark = pytest.mark.slow


@pytest.fixture
def field(tmp_path):
    return write_field(tmp_path / "field", 4)


@pytest.fixture
def run(capsys):
    def command(*arguments, status=0):
        try:
            found = main(["tournament", "--preset", "tiny", "--rounds", "20", *map(str, arguments)])
        except SystemExit as leaving:
            found = leaving.code
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return command


def rows(printed):
    return list(csv.DictReader(io.StringIO(printed.out)))


@pytest.mark.parametrize(
    ("kind", "warriors", "pairings"),
    [("melee", 5, 20), ("round-robin", 5, 20), ("challenge", 5, 8), ("benchmark", 1, 4)],
)
def test_csv_has_a_row_for_each_warrior_and_is_the_same_for_a_seed(run, field, kind, warriors, pairings):
    command = [kind, "dwarf", "--format", "csv", field, "--seed", 5]
    first = run(*command)
    assert (len(rows(first)), first.err) == (warriors, "")
    assert run(*command, "--threads", 1) == first
    assert run(*command, "--seed", 6) != first
    assert len(rows(run(*command, "--details"))) == pairings


def test_a_benchmark_takes_its_references_after_against(run, field):
    printed = run("benchmark", "dwarf", "imp", "--against", field, "--against", "tiny", "--format=csv")
    assert [row["rounds"] for row in rows(printed)] == ["100", "100"]


def test_the_table_shows_the_change_after_an_edit(run, field, tmp_path):
    mine = tmp_path / "mine.red"
    mine.write_text(";name Mine\ndat 0")
    lines = run("challenge", mine, field, "--seed", 1, "--percent").out.splitlines()
    assert lines[0] == "Challenge by Mine against 4 opponents, 20 rounds a match, tiny rules, seed 1"
    assert lines[2].split() == [
        "#",
        "Warrior",
        "Family",
        "Score",
        "±95%",
        "Given",
        "Wins",
        "Losses",
        "Ties",
        "Length",
    ]
    assert lines[3].split()[4:] == ["300.0", "0.0%", "100.0%", "0.0%", "0.0%"]
    mine.write_text(bomber(4, "Mine"))
    _, _, score, _, change, *_ = run("challenge", mine, field).out.splitlines()[3].split()
    assert change == f"+{score}"


def test_json_names_the_seed_that_replays_each_pairing(run, field):
    document = json.loads(run("round-robin", field, "--format=json", "--details", "--score", "7/S").out)
    assert (document["version"], document["complete"], document["rules"]["core_size"]) == (1, True, 800)
    files = {row["name"]: row["file"] for row in document["standings"]}
    pairings = [row for row in document["pairings"] if row["seat"] == 1]
    assert len(pairings) == 6
    for row in pairings:
        warriors = [assemble_file(files[name], TINY) for name in (row["name"], row["opponent"])]
        scores = play_match(Match(warriors, TINY.replace(score_formula="7/S"), 20, row["seed"])).scores
        assert (row["score"], row["given"]) == (5 * scores[0], 5 * scores[1])


def test_names_stay_text(run, field):
    (field / "sly.red").write_text(bomber(4, '=1+1,"\x1b[2J') + ";author @SUM(A1)\n")
    [row] = [row for row in rows(run("melee", field, "--format=csv")) if row["file"].endswith("sly.red")]
    assert (row["name"], row["author"]) == ("'=1+1,\"\\x1b[2J", "'@SUM(A1)")
    for style in ("table", "csv", "json"):
        assert "\x1b" not in run("challenge", field / "sly.red", field, "--format", style, "--details").out


def test_a_broken_warrior_is_reported_and_skipped_unless_it_is_needed(run, field):
    broken = field / "broken.red"
    broken.write_text("mov 0, nowhere")
    printed = run("round-robin", field, "--format=json")
    assert f"{broken}:1:8: error:" in printed.err
    document = json.loads(printed.out)
    assert (len(document["standings"]), document["skipped"][0]["file"]) == (4, str(broken))
    assert "challenger" in run("challenge", broken, field, status=3).err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["melee", "imp", "dwarf", "no-such.red"], 3, "no-such.red: error:"),
        (["melee", "imp"], 2, "at least two warriors"),
        (["benchmark", "imp"], 2, "at least one candidate"),
        (["melee", "imp", "--against", "dwarf"], 2, "--against is for"),
        (["melee", "imp", "imp", "imp", "-P"], 2, "needs two warriors"),
        (["melee", "imp", "imp", "--rounds", "0"], 2, "--rounds"),
        (["melee", "imp", "imp", "--rounds", 10**30], 2, "rounds must be"),
        (["melee", "imp", "imp", "--journal", "no/such/folder"], 1, "cannot be written"),
    ],
)
def test_mistakes_are_explained(run, arguments, status, message):
    printed = run(*arguments, status=status)
    assert message in printed.err
    assert printed.out == ""


def test_a_core_that_memory_will_not_hold_is_a_bad_command_line(run, monkeypatch):
    monkeypatch.setattr("corewin_py.mars.memory._free", lambda: 2**30)
    printed = run("melee", "imp", "dwarf", "-s", 2**27, status=2)
    assert "core_size (-s) of 134,217,728 needs" in printed.err
    assert printed.out == ""


def test_a_cluster_needs_the_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*unused.getsockname())
        assert "corewin-py[cluster]" in run("melee", "imp", "imp", "--cluster", address, status=1).err


def test_a_scheduler_that_does_not_answer_is_named(run):
    require_dask()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*unused.getsockname())
        printed = run("melee", "imp", "imp", "--cluster", address, status=1)
    assert printed.err.count("\n") == 1
    assert f"no Dask scheduler answers at {address}" in printed.err


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_prints_the_results_so_far_and_the_journal_resumes(run, tmp_path):
    journal, field = tmp_path / "journal", write_field(tmp_path / "many", 20)
    options = ["round-robin", str(field), "--preset=tiny", "--rounds=100", "--format=json"]
    command = [
        sys.executable,
        "-m",
        "corewin_py",
        "tournament",
        *options,
        "--threads=1",
        "--journal",
        journal,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        wait_until(lambda: journal.exists() and journal.read_bytes().count(b"\n") > 1)
        child.send_signal(signal.SIGINT)
        out, err = child.communicate()
    partial = json.loads(out)
    assert (child.returncode, partial["complete"]) == (130, False)
    assert partial["standings"][0]["rounds"] > 0
    assert "the same command resumes it" in err
    assert run(*options, "--journal", journal) == run(*options, "--seed", partial["seed"])


def test_a_hill_ranks_as_a_round_robin_and_a_second_challenge_plays_only_its_own_matches(corewin, tmp_path):
    write_field(tmp_path / "hill", 4)
    words = "hill --preset tiny -r 20 --format json"
    first, second = (corewin(f"tournament hill {name} {words}") for name in ("dwarf", "tiny"))
    assert (first.err, second.err) == ("", "corewin tournament: 6 of 10 matches came from the store\n")
    report = json.loads(second.out)
    round_robin = json.loads(corewin(f"tournament round-robin tiny {words} --seed {report['seed']}").out)
    assert report["standings"] == round_robin["standings"]
    challenger = report["challenger"]
    assert challenger in report["standings"]
    assert challenger["file"].endswith("tiny.red")
    table = corewin("tournament hill tiny hill --preset tiny -r 20").out
    assert f"{challenger['name']} would rank {challenger['rank']} of 5" in table


@pytest.mark.parametrize(
    ("words", "ranked", "opponents"),
    [
        ("dwarf --against imp tiny clear", 1, 3),
        ("dwarf tiny --against=imp -r 20 clear", 2, 2),
        ("dwarf --ag imp --against tiny clear", 1, 3),
        ("--against imp dwarf tiny clear", 3, 1),
    ],
)
def test_against_takes_every_later_name_once_a_warrior_is_named(run, words, ranked, opponents):
    standings = rows(run("benchmark", "--format=csv", *words.split()))
    assert [int(each["rounds"]) for each in standings] == [20 * opponents] * ranked


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_hill_that_is_terminated_keeps_its_finished_matches(tmp_path, name):
    hill, journal = write_field(tmp_path / "hill", 60), tmp_path / "journal"
    options = ["hill", "dwarf", hill, "--preset=tiny", "-r2000", "--threads=1", "--journal", journal]
    command = [sys.executable, "-m", "corewin_py", "tournament", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        wait_until(lambda: journal.exists() and journal.read_bytes().count(b"\n") > 1)
        child.send_signal(signal.Signals[name])
        assert "Unfinished" in child.communicate()[0]
    assert child.returncode == 128 + signal.Signals[name]
    Store(pytest.fail).reuse_matches(
        results := Results(tournament_of("hill", ["dwarf"], [hill], rounds=2000))
    )
    assert results.matches_reused
