import json
import shutil

import pytest
from support.tournaments import STUBBORN, TINY, bomber, played, tournament_of, write_field

from corewin_py import AssemblyError, Benchmark, Rules, assemble, assemble_file
from corewin_py.cli import main
from corewin_py.store.store import store_path
from corewin_py.tournament.standings import Standings


@pytest.fixture
def field(tmp_path):
    folder = write_field(tmp_path / "field", 3)
    (folder / "stubborn.red").write_text(";name Stubborn" + STUBBORN)
    return folder


@pytest.mark.parametrize("text", [bomber(28), STUBBORN], ids=["plain", "P-space"])
def test_a_score_is_that_of_a_challenge(field, tmp_path, text):
    (mine := tmp_path / "mine.red").write_text(text)
    standings = Standings(played(tournament_of("challenge", [mine], [field], seed=5)))
    result = Benchmark(field, TINY, 20, seed=5).score(mine)
    records = [standings.summary[0], *standings.details(0)]
    assert [(each.score, each.margin) for each in (result, *result.opponents)] == [
        (each.score, each.margin) for each in records
    ]
    assert [each.name for each in result.opponents] == [
        each.name for each in standings.tournament.entrants[1:]
    ]


@pytest.mark.parametrize("rules", [TINY.replace(max_cycles=500), Rules(max_cycles=500, min_core_size=7000)])
def test_many_score_as_each_does_alone_on_any_number_of_threads(field, rules):
    texts = [STUBBORN, "mov 0, 1", "pin 1\n" + STUBBORN, *(bomber(step) for step in range(1, 24))]
    warriors = [assemble(text, rules) for text in texts]
    alone = list(map(Benchmark(field, rules, 10).score, warriors))
    assert len({each.score for each in alone}) > 5
    for threads in (1, 2, 3):
        assert Benchmark(field, rules, 10, threads=threads).score_all(iter(warriors)) == alone


@pytest.mark.parametrize("against", ["", "stubborn.red"], ids=["a folder", "one opponent"])
def test_a_comparison_is_that_of_the_command(field, tmp_path, capsys, against):
    old, new = tmp_path / "old.red", tmp_path / "new.red"
    old.write_text(bomber(28))
    new.write_text(bomber(44))
    result = Benchmark(field / against, TINY, 20, seed=3).compare(old, new)
    assert not store_path().exists()
    options = ["--against", str(field / against), "--preset=tiny", "-r20", "--seed=3", "--format=json"]
    assert main(["compare", str(old), str(new), *options]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [printed["difference"], printed["margin"]] == pytest.approx(
        [result.difference, result.margin], abs=0.01
    )


def test_opponents_may_be_warriors_files_folders_or_archives(field, tmp_path):
    archive = shutil.make_archive(str(tmp_path / "hill"), "zip", field)
    files = sorted(field.iterdir())
    forms = [field, str(field), archive, files, [assemble_file(files[0], TINY), *files[1:]]]
    assert len({Benchmark(each, TINY, 10).score("dwarf") for each in forms}) == 1
    assert len(Benchmark("imp", TINY, 2).score_all(archive)) == 4


def test_opponents_without_files_have_placements_of_their_own():
    opponents = Benchmark([assemble(bomber(28), TINY)] * 4, TINY, 50).score("dwarf").opponents
    assert len({each.score for each in opponents}) > 1


def test_bad_input_is_named(field):
    (field / "broken.red").write_text("mov")
    with pytest.warns(UserWarning, match=r"broken\.red: skipped"):
        benchmark = Benchmark(field, TINY)
    assert len(benchmark.opponents) == 4 and benchmark.score_all([]) == []
    with pytest.raises(AssemblyError):
        benchmark.score_all(field)
    with pytest.raises(FileNotFoundError):
        Benchmark([field / "imp.red", "nonesuch.red"], TINY)
    for arguments in ({"opponents": []}, {"rounds": 0}, {"threads": 0}):
        with pytest.raises(ValueError, match=r"opponent|rounds|threads"):
            Benchmark(**{"opponents": "imp", "rules": TINY} | arguments)
    too_long = assemble("dat 0\n" * 50, Rules())
    for count in (1, 40):
        with pytest.raises(ValueError, match="50"):
            benchmark.score_all([too_long] * count)
