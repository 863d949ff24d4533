"""The whole optimiser, on the real engine."""

import json
import shutil
from itertools import product
from math import sqrt
from pathlib import Path
from statistics import mean, stdev

import pytest
from support.optimiser import BOMBER, NANO, SAMPLED, independent_score, make_problem, optimise

from corewin_py import assemble, play
from corewin_py.base.refusal import Refusal
from corewin_py.mars.cancel import Cancelled
from corewin_py.matches.control import Control
from corewin_py.matches.executor import Threads
from corewin_py.tournament.journal import JournalError
from corewin_py.tuning.optimiser import run as run_module
from corewin_py.tuning.optimiser.heats import HeatPlayer
from corewin_py.tuning.optimiser.problem import Budget
from corewin_py.tuning.optimiser.run import Optimiser
from corewin_py.tuning.optimiser.search import Heat

pytestmark = pytest.mark.slow

# It stays idle until it has lost a round, and from then on it bombs.
LEARNER = """;name Learner
STEP    equ     1       ;tune 1..40
        ldp.ab  #0, last
last    jmn     2, #0
        stp.ab  #1, #1
        ldp.ab  #1, woken
woken   jmz     0, #0
aim     add.ab  #STEP, bomb
        mov.i   bomb, @bomb
        jmp     aim
bomb    dat     #0, #0
"""


def outcome(optimiser, verdict):
    return (
        verdict.values,
        verdict.total,
        optimiser.leaders(20),
        optimiser.history(),
        optimiser.state.tried,
    )


def test_the_gain_is_real_and_the_scores_agree_with_an_independent_match(tmp_path):
    problem = make_problem(tmp_path)
    optimiser, verdict = optimise(problem)
    assert verdict.improved and "is real" in verdict.advice()
    assert 5500 < optimiser.progress().played <= 6000
    winner = assemble(BOMBER, SAMPLED, defines=problem.named(verdict.values))
    for warrior, reported in ((winner, verdict.total.score), (problem.original, verdict.total.baseline)):
        exact = independent_score(problem, warrior, problem.placements, permute=True, seed=99)
        assert abs(reported.value - exact) <= reported.margin < 15


def test_each_round_of_the_final_scoring_can_be_played_again(tmp_path):
    problem = make_problem(tmp_path, budget=1000)
    _, verdict = optimise(problem)
    (match,) = problem.final_matches(verdict.winner, 1)
    again = play(match.warriors, SAMPLED, match.rounds, seed=match.seed)
    assert verdict.opponents[1].scores.score.value == pytest.approx(100 * again.scores[0] / match.rounds)


def test_heats_have_new_placements_and_none_of_the_final_scoring(tmp_path):
    problem = make_problem(tmp_path)
    with Threads(Control(), SAMPLED, 1) as executor:
        player = HeatPlayer(problem, executor)
    (match,) = problem.final_matches(problem.original, 0)
    final = set(play(match.warriors, SAMPLED, match.rounds, seed=match.seed).positions[:, 1])
    heats = [
        {
            at
            for leg in player.legs(Heat(number, [], 20))
            if not leg.opponent
            for at in leg.rounds.positions[:, 1]
        }
        for number in range(2)
    ]
    assert heats[0] != heats[1]
    assert min(map(len, heats)) > 200
    assert not final & (heats[0] | heats[1])


def test_a_heat_has_near_and_far_placements_alike(tmp_path):
    with Threads(Control(), SAMPLED, 1) as executor:
        player = HeatPlayer(make_problem(tmp_path), executor)
    near_shares = [
        (leg.rounds.positions[:, 1] < SAMPLED.core_size / 2).mean()
        for number in range(100)
        for leg in player.legs(Heat(number, [], 1))
    ]
    rounds = len(player.legs(Heat(0, [], 1))[0].rounds.sizes)
    assert mean(near_shares) == pytest.approx(0.5, abs=0.03)
    assert stdev(near_shares) < 0.7 * sqrt(0.25 / rounds)  # The root is what independent draws would give.


def test_a_constant_that_makes_no_difference_gives_no_gain(tmp_path):
    source = "IDLE equ 5 ;tune\nadd #4, 3\nmov 2, @2\njmp -2\ndat #0, #0\ndat IDLE, 0\n"
    _, verdict = optimise(make_problem(tmp_path, source, budget=2000))
    assert not verdict.improved and verdict.advice().endswith("Keep the original.")


@pytest.mark.parametrize(("rules", "budget"), [(SAMPLED, 4000), (NANO, 40_000)])
def test_the_answer_does_not_depend_on_the_threads(tmp_path, rules, budget):
    problem = make_problem(tmp_path, rules=rules, budget=budget)
    assert outcome(*optimise(problem, threads=1)) == outcome(*optimise(problem, threads=7))


def test_on_nano_a_small_range_is_swept_on_every_placement(tmp_path):
    problem = make_problem(tmp_path, rules=NANO, budget=10**6, tune=["STEP=1..10", "FIRST=8, 20, 31"])
    optimiser, verdict = optimise(problem)
    scores = {
        values: independent_score(problem, problem.warrior(values), 142, permute=True)
        for values in product(range(1, 11), (8, 20, 31))
    }
    assert {each.values: each.estimate for each in optimiser.candidates(100)} == pytest.approx(scores)
    assert optimiser.progress().played == 30 * 2 * 142
    assert (verdict.total.score.value, verdict.total.score.margin) == (pytest.approx(max(scores.values())), 0)


def test_a_pspace_warrior_is_judged_by_whole_matches(tmp_path):
    problem = make_problem(tmp_path, LEARNER, budget=8000)
    optimiser, verdict = optimise(problem)
    assert problem.block == (50, 50)
    assert verdict.improved and verdict.opponents[0].new_outcomes.shape == (8, 200)
    # In matches of one round it would never bomb, and never win.
    assert optimiser.leaders(1)[0].estimate == pytest.approx(verdict.total.score.value, abs=20)


@pytest.mark.parametrize(
    "changes",
    [
        {"read_limit": 400, "write_limit": 400},
        {"dialect": "88"},
        {"dialect": "x16"},
        {"shape": (40, 10, 4)},
        {"min_core_size": 1200},
        {"score_formula": "10*(S==1)"},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_it_works_under_other_rules(tmp_path, changes):
    source = "STEP equ 1 ;tune 1..12\nadd #STEP, 3\nmov 2, @2\njmp -2\ndat #0, #-4\n"
    rules = SAMPLED.replace(**changes)
    problem = make_problem(tmp_path, source, rules, 2000, opponents={"idle.red": "jmp 0"})
    optimiser, verdict = optimise(problem)
    assert verdict.improved and optimiser.state.tried == 12


def test_candidates_that_fail_an_assertion_or_are_too_long_are_skipped(tmp_path):
    source = "PAD equ 0 ;tune 0..6\n;assert PAD != 1\njmp 0\nfor PAD\ndat 1, 1\nrof\n"
    optimiser, _ = optimise(make_problem(tmp_path, source, NANO, 10_000))
    assert (optimiser.state.tried, optimiser.state.skipped) == (4, 3)


def test_ranges_in_which_nothing_assembles_are_refused_with_the_reason(tmp_path):
    problem = make_problem(tmp_path, BOMBER + ";assert STEP < 5", tune=["STEP=10..20"])
    with pytest.raises(Refusal, match=r"no values .* \(line 8: "):
        optimise(problem)


def test_a_search_can_be_stopped_while_it_finds_only_errors(tmp_path):
    source = "PAD equ 0 ;tune 0..100000\njmp 0\nfor PAD\ndat 1, 1\nrof\n"
    optimiser, verdict = optimise(
        make_problem(tmp_path, source), on_progress=lambda optimiser, _: optimiser.stop()
    )
    assert verdict.unchanged and optimiser.state.skipped < 1000


def test_a_search_by_time_ends(tmp_path):
    optimiser, verdict = optimise(make_problem(tmp_path, budget=Budget(seconds=0.3)))
    assert optimiser.progress().seconds > 0 and verdict.total.score.margin > 0


def test_a_paused_search_plays_nothing_and_its_clock_stands(tmp_path):
    optimiser, seen = Optimiser(make_problem(tmp_path, budget=1000)), []

    def on_progress(progress):
        seen.append(progress)
        if len(seen) == 3:
            executor.control.resume()

    with Threads(Control(on_progress), SAMPLED, 1) as executor:
        executor.control.pause()
        optimiser.run(executor)
    assert (seen[2].played, seen[2].seconds) == (0, 0) and seen[-1].played > 0


@pytest.mark.parametrize(("rules", "budget"), [(SAMPLED, 4000), (NANO, 40_000)])
@pytest.mark.parametrize("how", ["stop", "crash"])
def test_a_resumed_search_ends_as_an_unbroken_one(tmp_path, monkeypatch, rules, budget, how):
    monkeypatch.setattr(run_module, "_SAVE_SECONDS", 0)
    problem, journal = make_problem(tmp_path, rules=rules, budget=budget), tmp_path / "search.json"

    def interrupt(optimiser, progress):
        if progress.played > budget / 2:
            optimiser.stop()
            if how == "crash":
                raise Cancelled

    if how == "crash":
        with pytest.raises(Cancelled):
            optimise(problem, journal=journal, on_progress=interrupt)
    else:
        assert optimise(problem, journal=journal, on_progress=interrupt)[0].stopped
    assert budget / 4 < Optimiser(problem, journal).progress().played < budget * 0.8
    assert outcome(*optimise(problem, journal=journal)) == outcome(*optimise(problem))


@pytest.mark.parametrize(
    "source", [BOMBER, f"; a note\n{BOMBER}for 0\nand prose\nrof\n".replace("-9", "-9 ; gate")]
)
def test_a_version_1_journal_resumes_even_after_comments_are_edited(tmp_path, source):
    journal = Path(shutil.copy(Path(__file__).parent / "version1" / "search.json", tmp_path))
    problem = make_problem(tmp_path, source, budget=4000)
    stored, resumed = json.loads(journal.read_text()), Optimiser(problem, journal)
    assert len(resumed.candidates(1000)) == len(stored["candidates"]) > 10
    _, verdict = optimise(problem, journal=journal)
    assert verdict.improved
    assert json.loads(journal.read_text())["history"][: len(stored["history"])] == stored["history"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: BOMBER, "is not the journal of a search"),
        (lambda text: text[:200], "is damaged"),
        (lambda text: text.replace('"version":1', '"version":3'), "newer CoreWin-py"),
        (lambda text: text.replace('"problem":"', '"problem":"0'), "another search"),
        (lambda text: text.replace('"candidates":[[[', '"candidates":[[[1,'), "is damaged"),
    ],
)
def test_a_file_that_is_not_this_search_is_refused_and_kept(tmp_path, change, message):
    journal = tmp_path / "search.json"
    journal.write_text(text := change((Path(__file__).parent / "version1" / "search.json").read_text()))
    with pytest.raises(JournalError, match=message):
        Optimiser(make_problem(tmp_path, budget=4000), journal)
    assert journal.read_text() == text


@pytest.mark.parametrize(
    "source",
    [BOMBER.replace("#FIRST-8", "#-FIRST-8"), BOMBER + ";assert STEP < 9", BOMBER.replace("40", "41")],
)
def test_a_journal_is_refused_once_other_values_would_give_other_code(tmp_path, source):
    journal = Path(shutil.copy(Path(__file__).parent / "version1" / "search.json", tmp_path))
    with pytest.raises(JournalError, match="another search"):
        Optimiser(make_problem(tmp_path, source, budget=4000), journal)


def test_a_journal_that_can_no_longer_be_written_does_not_end_the_search(tmp_path, monkeypatch):
    monkeypatch.setattr(run_module, "_SAVE_SECONDS", 0)
    problem, folder = make_problem(tmp_path, budget=2000), tmp_path / "journals"
    folder.mkdir()
    optimiser, verdict = optimise(
        problem, journal=folder / "search.json", on_progress=lambda *_: shutil.rmtree(folder, True)
    )
    assert "cannot be written" in str(optimiser.journal_error)
    assert verdict.total == optimise(problem)[1].total
