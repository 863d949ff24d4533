import numpy as np
import pytest
from support.tournaments import TINY, bomber, play_on_threads, played, tournament_of, write_field

from corewin_py.matches.control import Control
from corewin_py.tournament.journal import Journal, JournalError, journal_seed
from corewin_py.tournament.results import Results


@pytest.fixture
def field(tmp_path):
    return write_field(tmp_path / "field", 6)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.journal"


def resume(tournament, path):
    """The rounds found in the journal, and the finished results."""
    results, control = Results(tournament), Control()
    journal = Journal(path, results)
    found = results.rounds_played
    play_on_threads(results, control, journal=journal)
    return found, results


def test_a_journal_cut_anywhere_resumes_to_the_same_results(field, path):
    tournament = tournament_of("round-robin", [field], rounds=4)
    expected = resume(tournament, path)[1].rows
    whole, found = path.read_bytes(), []
    ends = [at for at, byte in enumerate(whole) if byte == ord("\n")]
    for length in sorted({0, 5, 40, *(end + step for end in ends for step in (-9, 0, 1))}):
        path.write_bytes(whole[:length])
        before, results = resume(tournament, path)
        found.append(before)
        assert np.array_equal(results.rows, expected)
        assert resume(tournament, path)[0] == 60
    assert found == sorted(found)
    assert (found[0], found[-1]) == (0, 60)
    assert len(set(found)) == len(ends)


def test_journalled_matches_are_not_played_again(field, path):
    tournament = tournament_of("round-robin", [field])
    expected, marked = played(tournament).rows, np.array([[20, 1, 20, 0]] * 3)
    Journal(path, Results(tournament)).add(5, marked)
    expected[5:8] = marked
    assert np.array_equal(resume(tournament, path)[1].rows, expected)


def test_a_damaged_line_is_played_again(field, path):
    tournament = tournament_of("round-robin", [field])
    expected = resume(tournament, path)[1].rows
    path.write_bytes(
        path.read_bytes().replace(b"[[20,", b"[[20,1", 1) + b"\xff[]\n[]\n" + b"[" * 10**5 + b"\n"
    )
    found, results = resume(tournament, path)
    assert 0 < found < 300
    assert np.array_equal(results.rows, expected)


@pytest.mark.parametrize(
    "change", [{"seed": 2}, {"rounds": 21}, {"permute": True}, {"rules": TINY.replace(max_cycles=9)}, {}]
)
def test_another_tournaments_journal_is_refused_and_left_alone(field, path, change):
    resume(tournament_of("round-robin", [field]), path)
    before = path.read_bytes()
    if not change:
        (field / "imp.red").write_text(bomber(4))
    with pytest.raises(JournalError, match="another tournament"):
        resume(tournament_of("round-robin", [field], **change), path)
    assert (path.read_bytes(), journal_seed(path)) == (before, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mov 0, 1", "not a journal"),
        ("\n", "not a journal"),
        ('{"journal":"corewin-py","version":2}\n', "newer"),
        ('{"journal":"corewin-py","version":1,"se\n', "damaged"),
        pytest.param('{"journal":"corewin-py","seed":' + "[" * 50_000 + "\n", "damaged", id="nested"),
    ],
)
def test_other_files_are_refused_and_left_alone(field, path, text, message):
    path.write_bytes(text.encode())
    with pytest.raises(JournalError, match=message):
        resume(tournament_of("round-robin", [field]), path)
    assert path.read_text() == text
