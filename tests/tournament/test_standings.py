from dataclasses import replace
from statistics import mean

import numpy as np
import pytest
from support.tournaments import STUBBORN, TINY, played, tournament_of, write_field

from corewin_py import Debugger
from corewin_py.mars.cancel import Cancel
from corewin_py.mars.play import play_match
from corewin_py.matches.counts import Outcome
from corewin_py.matches.intervals import mean_score
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.shape import to_point
from corewin_py.tournament.pairing import Pairing, replay
from corewin_py.tournament.results import Results
from corewin_py.tournament.standings import Standings

pytestmark = pytest.mark.slow

FIELDS = {
    "tiny": (TINY.replace(score_formula="10/S"), ["tiny", "dwarf", "imp", "clear"]),
    "88": (Rules.preset("88", max_cycles=9000), ["dwarf", "imp", "dwarf"]),
    "x16": (Rules.preset("x16", max_cycles=9000), ["x16-swapper", "dwarf", "imp"]),
    "volume": (Rules.preset("volume", max_cycles=9000), ["volume-clear", "volume-paper", "volume-turner"]),
}


def rounds_of(tournament, entrant):
    """Each round that the entrant played, with its index among the match's warriors."""
    for number in range(tournament.matches):
        if entrant in (loaded := tournament.participants(number)):
            yield from ((each, loaded.index(entrant)) for each in play_match(tournament.match(number)).rounds)


def check_against_the_rounds(tournament):
    rules, match_size = tournament.rules, tournament.match_size
    summary = Standings(played(tournament)).summary
    assert sorted(record.entrant for record in summary) == list(tournament.ranked)
    for record in summary:
        rounds = list(rounds_of(tournament, record.entrant))
        survivors = [len(each.survivors) if warrior in each.survivors else 0 for each, warrior in rounds]
        given = [
            rules.score(match_size, len(each.survivors))
            * len(set(each.survivors) - {warrior})
            / (match_size - 1)
            for each, warrior in rounds
        ]
        assert [record.losses, record.wins, *record.ties] == [
            survivors.count(s) for s in range(match_size + 1)
        ]
        assert record.score == pytest.approx(100 * mean(rules.score(match_size, s) for s in survivors))
        assert record.given == pytest.approx(100 * mean(given))
        assert record.length == pytest.approx(mean(each.length for each, _ in rounds) / rules.max_cycles)


@pytest.mark.parametrize("kind", ["melee", "round-robin", "challenge", "benchmark"])
def test_the_columns_follow_from_the_rounds(kind):
    rules, field = FIELDS["tiny"]
    split = {"challenge": 1, "benchmark": 2}.get(kind, 4)
    check_against_the_rounds(tournament_of(kind, field[:split], field[split:], rules))


@pytest.mark.parametrize("preset", ["88", "x16", "volume"])
def test_every_dialect_and_the_volume_play(preset):
    rules, field = FIELDS[preset]
    check_against_the_rounds(tournament_of("round-robin", field, rules=rules, rounds=8))


def test_details_and_the_matrix_agree_with_the_summary(tmp_path):
    standings = Standings(played(tournament_of("round-robin", [write_field(tmp_path, 5)])))
    rows, columns, leads = standings.matrix
    assert rows == columns == [record.entrant for record in standings.summary]
    assert np.isnan(leads.diagonal()).all()
    for row, record in zip(leads, standings.summary, strict=True):
        details = standings.details(record.entrant)
        assert sum(each.wins for each in details) == record.wins
        assert mean(each.score for each in details) == pytest.approx(record.score)
        for each in details:
            assert row[columns.index(each.opponent)] == pytest.approx((each.wins - each.losses) / 20)


def test_a_melees_details_say_who_outlived_whom():
    tournament = tournament_of("melee", FIELDS["tiny"][1], rounds=60)
    survivors = [set(each.survivors) for each in play_match(tournament.match(0)).rounds]
    standings = Standings(played(tournament))
    scores = {record.entrant: record.score for record in standings.summary}
    for record in standings.details(0):
        pairs = [each & {0, record.opponent} for each in survivors]
        counts = [pairs.count(each) for each in ({0}, {record.opponent}, {0, record.opponent})]
        assert [record.wins, record.losses, *record.ties] == counts
        assert record.given == pytest.approx(scores[record.opponent])


def test_equal_scores_share_a_place_and_a_challenger_has_none():
    summary = Standings(played(tournament_of("challenge", ["imp"], ["imp", "imp"]))).summary
    assert [(record.entrant, record.rank, record.score) for record in summary] == [
        (0, None, 100),
        (1, 1, 100),
        (2, 1, 100),
    ]


def test_what_is_not_played_has_no_score():
    standings = Standings(Results(tournament_of("round-robin", ["imp", "dwarf"])))
    assert {(record.score, record.rank, record.rounds) for record in standings.summary} == {(None, None, 0)}


def test_the_interval_holds_the_true_score_nineteen_times_in_twenty(tmp_path):
    opponents = [write_field(tmp_path, 4)]
    exact = Standings(
        played(tournament_of("challenge", ["tiny"], opponents, rounds=None, permute=True))
    ).summary[0]
    assert exact.margin == 0
    sample = tournament_of("challenge", ["tiny"], opponents, rounds=40)
    records = [Standings(played(replace(sample, seed=seed), 1)).summary[0] for seed in range(200)]
    assert 184 <= sum(abs(each.score - exact.score) <= each.margin for each in records) <= 198


# It changes its step after each loss, and keeps one that does not lose.
RESTLESS = """
        ldp     #0, last
        ldp     #1, step
        jmn     go, last
        add     #37, step
        stp.b   step, #1
go      add.b   step, bomb
        mov     bomb, @bomb
        jmp     go
last    dat     0
step    dat     0
bomb    dat     0
"""


@pytest.mark.parametrize(
    ("text", "kind", "opponents"),
    [
        (STUBBORN, "challenge", ["dwarf"]),
        (RESTLESS, "challenge", ["dwarf", "tiny"]),
        (STUBBORN, "melee", ["dwarf", "tiny"]),
    ],
    ids=["stubborn", "restless", "melee"],
)
def test_it_does_so_with_p_space_too_and_the_score_is_still_that_of_one_match(
    tmp_path, text, kind, opponents
):
    (mine := tmp_path / "mine.red").write_text(text)
    sides = ([mine, *opponents], []) if kind == "melee" else ([mine], opponents)
    sample = tournament_of(kind, *sides, rules=TINY.replace(max_cycles=1000), rounds=40)
    check_against_the_rounds(sample)
    runs = [Standings(played(replace(sample, seed=seed), 1)).summary for seed in range(60)]
    records = [record for summary in runs for record in summary if record.entrant == 0]
    scores, margins = np.transpose([(each.score, each.margin) for each in records])
    assert np.mean(abs(scores - scores.mean()) <= margins) >= 0.9
    assert np.median(margins) < 3.5 * scores.std()  # Student's t is 2.6 for five repeats.


def test_a_p_space_match_without_its_repeats_claims_no_certainty(tmp_path):
    (mine := tmp_path / "mine.red").write_text(STUBBORN)
    whole = played(tournament_of("challenge", [mine], ["dwarf"], rounds=100))
    stopped = Results(whole.tournament)
    stopped.record(0, whole.rows)
    first, second = (Standings(each).summary[0] for each in (stopped, whole))
    assert not stopped.complete and first.score == second.score and first.margin > second.margin > 100


def test_a_p_space_pairing_has_its_repeats_however_many_opponents_there_are(tmp_path):
    (mine := tmp_path / "mine.red").write_text(STUBBORN)
    field, rules = write_field(tmp_path / "field", 12), TINY.replace(max_cycles=1000)
    sample = tournament_of("challenge", [mine], ["dwarf", field], rules=rules, rounds=20)
    rows = [Standings(played(replace(sample, seed=seed), 1)).details(0)[0] for seed in range(40)]
    scores, margins = np.transpose([(each.score, each.margin) for each in rows])
    assert scores.std() > 30 and np.mean(abs(scores - scores.mean()) <= margins) >= 0.9


def test_a_large_hill_repeats_little_and_claims_a_margin_only_for_its_challengers_pairings(tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}.red").write_text("ldp #0, 2\njmp 0")
    field = [tmp_path / "b.red", write_field(tmp_path / "field", 40)]
    results = played(tournament_of("hill", [tmp_path / "a.red"], field, rules=TINY.replace(max_cycles=20)))
    standings = Standings(results)
    assert len(results.all_rows) - len(results.rows) == 41 * 5 + 40
    assert len({results.spec(each) for each in range(len(results.all_rows))}) == len(results.all_rows)
    assert max(each.margin for each in standings.summary + standings.details(0)) < 100
    assert min(each.margin for each in standings.details(1)[1:]) > 290


def test_200_ties_have_one_margin():
    record = Standings(played(tournament_of("melee", ["imp", "imp"], rounds=200))).summary[0]
    assert (
        record.margin == pytest.approx(mean_score([np.ones(200)], 3).margin) == pytest.approx(3.1, abs=0.05)
    )


def test_one_round_is_not_certainty():
    assert Standings(played(tournament_of("melee", ["imp", "imp"], rounds=1))).summary[0].margin > 200


def pairing_of(results, number, *match_size):
    return Pairing(results.tournament.match(number), replay(results, number, Cancel()), *match_size)


def test_a_replay_has_the_rounds_that_were_counted():
    results = played(tournament_of("round-robin", FIELDS["tiny"][1], rounds=50))
    record = Standings(results).details(2)[0]
    pairing = pairing_of(results, results.tournament.number(2, 0), 1, 0)
    assert pairing.histogram(np.array([0, 800]))[:, 0].tolist() == [record.wins, *record.ties, record.losses]
    assert pairing.distances.tolist() == [
        800 - each.positions[1] for each in play_match(pairing.match).rounds
    ]
    last = Outcome(pairing.outcomes[-1])
    assert pairing.distances[pairing.nearest(pairing.distances[-1], last)] == pairing.distances[-1]


def test_distance_in_a_volume_is_the_short_way_round():
    rules, field = FIELDS["volume"]
    pairing = pairing_of(played(tournament_of("melee", field[:2], rules=rules)), 0, 0, 1)
    points = [to_point(each.positions[1], rules.shape) for each in play_match(pairing.match).rounds]
    assert pairing.distances == pytest.approx(np.linalg.norm(points, axis=1))
    assert pairing.distance_text(0).startswith("[{},{},{}]".format(*points[0]))


def test_a_rounds_last_cycle_is_the_one_that_the_debugger_shows():
    view = pairing_of(played(tournament_of("melee", ["tiny", "dwarf", "imp"])), 0, 0, 1)
    assert {1, 2} <= set(view.survivors)
    for index, (survivors, last) in enumerate(zip(view.survivors, view.last_cycles, strict=True)):
        debugger = Debugger.of(view.match, index)
        debugger.step(10**6)
        assert last == (debugger.status().shown_cycle if survivors == 1 else TINY.max_cycles)
