import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import product

import numpy as np
import pytest
from support.tournaments import TINY, bomber, play_on_threads, played, tournament_of, write_field

from corewin_py.mars.cancel import Cancelled
from corewin_py.matches.control import Control
from corewin_py.matches.counts import CountedMatch
from corewin_py.redcode.rules import Rules
from corewin_py.store.database import StoreError
from corewin_py.store.store import Store, store_path
from corewin_py.tournament.results import Results


@pytest.fixture
def store():
    return Store(pytest.fail)


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "mine.red"


@pytest.fixture
def challenge(mine, tmp_path):
    """Plays a text as the challenger, keeps the run in a store, and gives the challenger's record."""
    field = write_field(tmp_path / "field", 3)

    def run(store, text, opponents=field, **options):
        mine.write_text(text)
        return store.finish(played(tournament_of("challenge", [mine], [opponents], **options))).summary[0]

    return run


def test_the_change_is_since_the_last_finished_run_against_the_same_field(store, challenge, mine, tmp_path):
    assert challenge(store, "dat 0").change is None
    store.finish(
        Results(tournament_of("challenge", [mine], [tmp_path / "field"]))
    )  # Unfinished, so not kept.
    better = challenge(store, bomber(4, "Renamed"), rounds=30, seed=2)
    assert better.change == better.score > 0
    assert challenge(store, "dat 0", rules=TINY.replace(max_cycles=100)).change is None
    assert challenge(store, "dat 0", opponents="imp").change is None
    assert challenge(store, "dat 0").change == -better.score


def test_each_new_text_is_a_version_and_a_text_played_again_is_not(store, challenge, mine, tmp_path):
    scores = [challenge(store, bomber(step)).score for step in (4, 8, 4, 12)]
    store.add_version(mine, "mov 0, 1 ; \udcff", "Optimised")
    versions = store.versions(mine)
    assert [each.source for each in versions] == [bomber(4), bomber(8), bomber(12), "mov 0, 1 ; \udcff"]
    assert [(each.number, each.parent) for each in versions] == [(1, None), (2, 1), (3, 1), (4, 3)]
    assert [[run.score for run in each.scores] for each in versions] == [
        scores[0:3:2],
        scores[1:2],
        scores[3:],
        [],
    ]
    assert versions[-1].note == "Optimised"
    assert store.versions(tmp_path / "field" / "imp.red") == []


@pytest.mark.parametrize(
    ("kind", "rules"),
    [("hill", TINY), ("melee", TINY), ("benchmark", Rules(shape=(20, 6, 6), max_cycles=500))],
)
def test_a_run_comes_back_whole_after_its_files_have_gone(store, mine, kind, rules):
    mine.write_text(bomber(4))
    sides = ([mine, "imp", "dwarf"], []) if kind == "melee" else ([mine], ["imp", "dwarf"])
    results = played(tournament_of(kind, *sides, rules=rules, seed=-(2**70)))
    store.finish(results)
    mine.unlink()
    loaded = store.load_run(store.versions(mine)[0].scores[0].run)
    assert loaded.tournament.fingerprint() == results.tournament.fingerprint()
    assert loaded.tournament.challenger == results.tournament.challenger
    assert np.array_equal(loaded.rows, results.rows)


def test_only_one_version_of_a_file_is_pinned(store, mine):
    for text in "ab":
        store.add_version(mine, text)
    for version, pinned in zip([*store.versions(mine), None], ([1], [2], []), strict=True):
        store.pin(mine, version)
        assert [each.number for each in store.versions(mine) if each.pinned] == pinned


def test_the_size_is_bounded_but_named_and_pinned_versions_stay(challenge, mine):
    limit = 300_000
    store, random = Store(pytest.fail, limit), np.random.default_rng(1)
    for number in range(1, 41):
        challenge(store, bomber(4 * number) + f"; {random.bytes(8000).hex()}", rounds=1)
        if number == 2:
            first, second = store.versions(mine)
            store.rename(first, "first")
            store.pin(mine, second)
        assert store_path().stat().st_size <= limit
    versions = store.versions(mine)
    assert [each.number for each in versions] == [1, 2, *range(43 - len(versions), 41)]
    assert 5 < len(versions) < 30
    assert store.load_run(versions[0].scores[0].run).complete


def drop_a_table(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("DROP TABLE scores")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_text("not a database"),
        lambda path: os.truncate(path, 6000),
        lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"x")),
        drop_a_table,
    ],
)
def test_a_damaged_store_is_set_aside_with_a_message(challenge, mine, damage):
    warnings = []
    store = Store(warnings.append)
    challenge(store, bomber(4))
    damage(store_path())
    damaged = store_path().read_bytes()
    challenge(store, bomber(8))
    (aside,) = store_path().parent.glob("*damaged*")
    assert aside.read_bytes() == damaged
    assert [str(aside) in warning for warning in warnings] == [True]
    saved = [bomber(4)] if damage is drop_a_table else []
    assert [each.source for each in store.versions(mine)] == [*saved, bomber(8)]


def test_a_newer_store_is_left_alone_and_the_results_are_still_given(challenge, mine):
    store_path().parent.mkdir(parents=True)
    with closing(sqlite3.connect(store_path())) as connection:
        connection.execute("PRAGMA user_version = 3")
    before, warnings = store_path().read_bytes(), []
    store = Store(warnings.append)
    assert challenge(store, bomber(4)).score > 0
    assert "newer" in warnings[0]
    with pytest.raises(StoreError, match="newer"):
        store.versions(mine)
    assert store_path().read_bytes() == before


def test_a_damaged_scores_json_is_ignored(store, challenge):
    store_path().parent.mkdir(parents=True)
    for rounds, text in enumerate(
        ('{"version": 1, "sco', "[" * 10**5, f'{{"scores": {{"a": {10**400}}}}}'), 1
    ):
        store_path().with_name("scores.json").write_text(text)
        assert challenge(store, "dat 0", rules=TINY.replace(max_cycles=rounds)).change is None


def test_three_programs_can_write_at_once(store, mine):
    script = """
import sys
from pathlib import Path
from corewin_py.store.store import Store
print(flush=True)
sys.stdin.read()
for number in range(15):
    Store(sys.exit).add_version(Path(sys.argv[1]), f"{sys.argv[2]} {number}")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, mine, name], **pipes) for name in "abc"]
    for writer in writers:
        writer.stdout.readline()
        writer.stdout.close()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert [each.number for each in store.versions(mine)] == list(range(1, 46))


def test_a_hill_plays_only_the_matches_of_warriors_that_have_changed(store, mine, tmp_path):
    hill = write_field(tmp_path / "hill", 5)

    def reused(challenger, **options):
        results = Results(tournament_of("hill", [challenger], [hill], **options))
        store.reuse_matches(results)
        play_on_threads(results, Control())
        assert np.array_equal(
            results.rows, played(tournament_of("round-robin", [challenger, hill], **options)).rows
        )
        store.finish(results)
        return results.matches_reused

    other = tmp_path / "another.red"
    mine.write_text(bomber(28))
    other.write_text(bomber(44))
    assert [reused(mine), reused(other), reused(mine)] == [0, 10, 15]
    (hill / "imp.red").write_text("; Only a comment is new.\nmov 0, 1")
    assert reused(mine) == 15
    (hill / "imp.red").write_text("jmp 0")
    assert reused(mine) == 10
    assert (
        reused(mine, seed=2)
        == reused(mine, rounds=21)
        == reused(mine, rules=TINY.replace(max_cycles=99))
        == 0
    )


def test_a_hill_that_was_stopped_goes_on_from_its_finished_matches(store, tmp_path):
    results = played(tournament_of("hill", ["dwarf"], [write_field(tmp_path / "hill", 3)]))
    half_played = results.rows[4:5] // 2
    results.record(4, np.vstack([half_played, 0 * half_played]))
    store.finish(results)
    again = Results(results.tournament)
    store.reuse_matches(again)
    assert (again.matches_reused, again.rounds_played) == (4, 80)


def test_moved_versions_follow_those_that_the_new_path_has(store, challenge, mine, tmp_path):
    for step in (4, 8):
        challenge(store, bomber(step))
    other = tmp_path / "other.red"
    for step in (12, 4):
        store.add_version(other, bomber(step))
    store.move_versions(mine, other)
    versions = store.versions(other)
    assert store.versions(mine) == []
    assert [(each.number, each.source, len(each.scores)) for each in versions] == [
        (1, bomber(12), 0),
        (2, bomber(4), 1),
        (4, bomber(8), 1),
    ]
    assert versions[-1].parent == 2
    assert store.load_run(versions[-1].scores[0].run).tournament.entrants[0].path == other


def test_saving_over_a_file_keeps_the_names_pin_and_scores_of_both(store, challenge, mine, tmp_path):
    challenge(store, bomber(4))
    store.add_version(other := tmp_path / "other.red", bomber(4))
    store.rename(store.versions(other)[0], "champion")
    store.pin(other, store.versions(other)[0])
    store.rename(store.versions(mine)[0], "draft")
    for old in (mine, other):
        store.move_versions(old, other)
        (version,) = store.versions(other)
        assert (version.title, version.pinned, len(version.scores)) == ("v1 champion, draft", True, 1)


def test_results_are_dropped_before_any_version(challenge, mine, tmp_path):
    store, random = Store(pytest.fail, 200_000), np.random.default_rng(1)
    store.add_version(mine, "mov 0, 1", "Optimised")
    for number in range(1, 21):
        (tmp_path / "field" / "imp.red").write_text(f"mov 0, 1 ; {random.bytes(15_000).hex()}")
        challenge(store, bomber(4 * number), rounds=1)
        store.add_matches({random.bytes(16): CountedMatch(np.zeros(4), random.integers(256, size=30_000))})
    versions = store.versions(mine)
    assert len(versions) == 21 and versions[-1].scores and not versions[1].scores
    assert store_path().stat().st_size <= 200_000


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("matches", "counts"),
        ("matches", "outcomes"),
        ("runs", "counts"),
        ("runs", "description"),
        ("versions", "source"),
    ],
)
def test_a_flipped_bit_costs_only_its_row(mine, table, column):
    store, warnings = Store(lambda text: warnings.append(text)), []
    for step in (4, 8):
        mine.write_text(bomber(step))
        store.finish(whole := played(tournament_of("hill", [mine], ["imp", "dwarf"])))
    with closing(sqlite3.connect(store_path())) as connection, connection:
        blob = connection.execute(f"SELECT {column} FROM {table}").fetchall()[-1][0]
        flipped = blob[:-1] + bytes([blob[-1] ^ 1])
        connection.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", [flipped, blob])
    assert store.versions(mine)[0].source == bomber(4)
    store.reuse_matches(again := Results(whole.tournament))
    play_on_threads(again, Control())
    store.finish(again)
    assert np.array_equal(again.rows, whole.rows)
    assert [each.source for each in store.versions(mine)] == [bomber(4), bomber(8)]
    assert len(warnings) == (table == "versions") and not list(store_path().parent.glob("*damaged*"))


@pytest.mark.parametrize("kind", ["challenge", "hill", "benchmark", "round-robin"])
def test_a_weakened_opponent_is_no_gain_of_mine(store, mine, tmp_path, kind):
    rival = tmp_path / "rival.red"

    def change(my_text, rival_text):
        mine.write_text(my_text)
        rival.write_text(rival_text)
        sides = ([mine, rival], []) if kind == "round-robin" else ([mine], [rival])
        standings = store.finish(played(tournament_of(kind, *sides)))
        return next(
            each.change for each in standings.summary if standings.tournament.files[each.entrant] == mine
        )

    change(bomber(4), bomber(28))
    assert change(bomber(4) + "; new", bomber(28) + "; only a comment") == 0
    assert change(bomber(4) + "; newer", "dat 0") is None
    assert change("dat 0", bomber(28)) < 0


def test_a_change_is_real_only_beyond_the_luck_of_both_runs(store, challenge):
    challenge(store, bomber(28), rounds=1)
    longer = challenge(store, bomber(28), rounds=1000)
    assert abs(longer.change) > 2 * longer.margin and not longer.change_is_real
    assert challenge(store, "dat 0", rounds=1000).change_is_real


def test_loading_a_large_hill_can_be_cancelled(store, tmp_path):
    results = Results(tournament_of("hill", ["dwarf"], [write_field(tmp_path / "hill", 100)], rounds=1))
    results.record(0, np.tile([1, 9, 1, 0], (len(results.rows), 1)))
    store.keep_matches(results)
    again, control = Results(results.tournament), Control()

    def check():
        control.check()
        control.cancel()

    with pytest.raises(Cancelled):
        store.reuse_matches(again, check)
    assert 0 < again.rounds_played < again.rounds_planned


def flip(position, bit=0):
    data = bytearray(store_path().read_bytes())
    data[position] ^= 1 << bit
    store_path().write_bytes(data)


@pytest.mark.parametrize("place", [b"SQLite format", b"versions (", b"tiny rules", b"mine.red"])
def test_a_flipped_bit_in_the_header_the_schema_a_text_or_an_index_costs_no_version(challenge, mine, place):
    store = Store(lambda warning: None)
    challenge(store, bomber(4))
    store.rename(store.versions(mine)[0], "best")
    flip(store_path().read_bytes().rindex(place), 7)
    (version,) = store.versions(mine)
    assert (version.title, version.source, len(version.scores)) == ("v1 best", bomber(4), 1)
    assert challenge(store, bomber(8)).change is not None


def test_a_damaged_index_is_not_copied_to_the_new_store(challenge, mine):
    store = Store(lambda warning: None)
    for step in (4, 8):
        challenge(store, bomber(step))
    with closing(sqlite3.connect(store_path())) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'scores_by_version'"
        flip(4096 * (connection.execute(query).fetchone()[0] - 1), 4)
    assert [len(each.scores) for each in store.versions(mine)] == [1, 1]


def test_a_flipped_bit_in_a_key_never_gives_the_result_of_another_match(store):
    random = np.random.default_rng(1)
    matches = {random.bytes(16): CountedMatch(np.full(4, number), None) for number in range(9)}
    store.add_matches(matches)
    for key, bit in product(matches, (5, 6, 7)):
        flip(position := store_path().read_bytes().index(key), bit)
        found = store.find_matches(matches)
        assert found and all(each.played == matches[key].played for key, each in found.items())
        flip(position, bit)
