"""The search for edits, on the real engine."""

import json
import shutil
from pathlib import Path

import pytest
from support.optimiser import (
    BOMBER,
    NANO,
    OPPONENTS,
    SAMPLED,
    SPOILT,
    independent_score,
    make_problem,
    optimise,
)

from corewin_py import assemble
from corewin_py.base.refusal import Refusal
from corewin_py.mars.cancel import Cancel
from corewin_py.matches.control import Control
from corewin_py.matches.executor import Threads
from corewin_py.redcode.instruction import Mode, Modifier, Opcode
from corewin_py.redcode.tunable.editable import Place, operand_value, operation_value
from corewin_py.tuning.optimiser import run as run_module
from corewin_py.tuning.optimiser.edits.moves import moved
from corewin_py.tuning.optimiser.edits.screening import Screen, editable_instructions
from corewin_py.tuning.optimiser.heats import HeatPlayer
from corewin_py.tuning.optimiser.problem import Budget
from corewin_py.tuning.optimiser.run import Optimiser
from corewin_py.tuning.optimiser.search import Heat
from corewin_py.tuning.optimiser.verdict import judge

pytestmark = pytest.mark.slow


def edit_problem(folder, source=SPOILT, **settings):
    return make_problem(folder, source, edits=True, **settings)


def edited(problem, *edits):
    return moved(
        problem.start, [(problem.editable.index_of[place, line], value) for place, line, value in edits]
    )


def exact_score(problem, warrior):
    return independent_score(problem, warrior, problem.placements, permute=True)


def outcome(optimiser, verdict):
    return (
        verdict.winner.source,
        verdict.total,
        optimiser.leaders(20),
        optimiser.history(),
        optimiser.summary(),
    )


def test_a_spoilt_modifier_is_recovered_and_each_gain_is_true(tmp_path):
    problem = edit_problem(tmp_path, budget=20_000)
    optimiser, verdict = optimise(problem)
    assert 19_000 < optimiser.progress().played <= 20_000
    sound, score = assemble(SPOILT.replace("mov.a", "mov.i"), SAMPLED), exact_score(problem, verdict.winner)
    assert verdict.improved and score > exact_score(problem, sound) - 3
    assert abs(verdict.total.score.value - score) <= verdict.total.score.margin
    assert list(verdict.own_gains) == list(verdict.changes) and {each.line for each in verdict.changes} < {
        *range(3, 7)
    }
    for own in verdict.own_gains.values():
        assert abs(own.gain.value - (score - exact_score(problem, own.without))) <= own.gain.margin


def test_marked_constants_are_tuned_along_with_the_edits(tmp_path):
    problem = edit_problem(tmp_path, BOMBER.replace("mov.i", "mov.a"), rules=NANO, budget=200_000)
    _, verdict = optimise(problem)
    lines = {change.line for change in verdict.changes}
    assert verdict.improved and lines & {2, 3} and lines - {2, 3}
    assert verdict.total.score.value == pytest.approx(exact_score(problem, verdict.winner))
    assert min(own.gain.value for own in verdict.own_gains.values()) > 0


def test_a_constant_that_keeps_its_value_keeps_its_expression(tmp_path):
    problem = edit_problem(tmp_path, SPOILT.replace("28", "4*7 ;tune 28"), budget=3000)
    assert "4*7 ;tune" in optimise(problem)[1].winner.source


def test_an_edit_that_adds_nothing_is_taken_back(tmp_path):
    problem = edit_problem(tmp_path, budget=100)
    useful = Place.OPERATION, 4, operation_value(Opcode.MOV, Modifier.I)
    both = edited(problem, useful, (Place.OPERATION, 5, operation_value(Opcode.JMP, Modifier.A)))
    optimiser = Optimiser(edit_problem(tmp_path, budget=2000))
    optimiser.state.best, optimiser.state.reviews = both, 1
    with Threads(Control(), SAMPLED, 1) as executor:
        assert optimiser.search(executor) == edited(problem, useful)
        # Likewise in the final scoring, for a search that was stopped.
        assert [change.summary() for change in judge(problem, both, executor).changes] == [
            "mov.i bomb, @bomb"
        ]


def test_a_variant_that_kills_itself_is_not_played(tmp_path):
    problem = edit_problem(tmp_path)
    screen = Screen(problem.editable, SAMPLED)
    fatal, harmless = (
        edited(problem, (place, 5, operand_value(Mode.B_PREDECREMENT))) for place in (Place.A, Place.B)
    )
    assert not screen.is_viable(fatal, problem.start, Cancel())
    assert screen.is_viable(harmless, problem.start, Cancel())


@pytest.mark.parametrize(
    ("left_out", "expected"),
    [([], [0, 1, 2, 3]), (["4"], [0, 2, 3]), (["1-4, decoy", "6"], [2]), (["Stone"], [])],
)
def test_decoys_and_what_the_player_names_are_left_out(left_out, expected):
    assert editable_instructions(assemble(SPOILT, SAMPLED), SAMPLED, left_out) == expected


@pytest.mark.parametrize(
    ("item", "says"), [("paper", r"parts \(stone, decoy\)"), ("40-50", "no instruction")]
)
def test_leaving_out_what_is_not_there_is_refused(item, says):
    with pytest.raises(Refusal, match=says):
        editable_instructions(assemble(SPOILT, SAMPLED), SAMPLED, [item])


def test_of_many_opponents_some_meet_only_the_final_scoring(tmp_path):
    opponents = {
        f"dwarf{step}.red": OPPONENTS["dwarf.red"].replace("#4", f"#{4 * step}") for step in range(1, 17)
    }
    problem = edit_problem(tmp_path, opponents=opponents, budget=4000, final_rounds=60)
    _, verdict = optimise(problem)
    with Threads(Control(), SAMPLED, 1) as executor:
        met = {leg.opponent for leg in HeatPlayer(problem, executor).legs(Heat(0, [], 1))}
    unmet = [row for index, row in enumerate(verdict.opponents) if index not in met]
    assert len(unmet) == 4 and unmet == [row for row in verdict.opponents if row.held_back]
    assert verdict.held_back.gain.value == pytest.approx(sum(row.scores.gain.value for row in unmet) / 4)
    assert verdict.carry_over().startswith("It carries over to the 4 opponents")
    assert not make_problem(tmp_path, opponents=opponents).held_back


@pytest.mark.parametrize(("rules", "budget"), [(SAMPLED, 5000), (NANO, 20_000)])
def test_the_answer_is_the_same_on_any_threads_and_after_resuming(tmp_path, monkeypatch, rules, budget):
    monkeypatch.setattr(run_module, "_SAVE_SECONDS", 0)
    problem, journal = edit_problem(tmp_path, BOMBER, rules=rules, budget=budget), tmp_path / "search.json"

    def interrupt(optimiser, progress):
        if progress.played > budget / 2:
            optimiser.stop()

    assert optimise(problem, journal=journal, on_progress=interrupt)[0].stopped
    assert outcome(*optimise(problem, 5, journal)) == outcome(*optimise(problem))


@pytest.mark.parametrize("budget", [Budget(2), Budget(30), Budget(seconds=0.3)])
def test_a_short_search_ends_with_a_verdict(tmp_path, budget):
    optimiser, verdict = optimise(edit_problem(tmp_path, budget=budget))
    assert verdict.total.score.margin > 0 and optimiser.progress().played <= (budget.rounds or 10**9)


@pytest.mark.parametrize(
    "changes", [{"dialect": "88"}, {"shape": (40, 10, 4)}, {"score_formula": "10*(S==1)"}]
)
def test_it_works_under_other_rules(tmp_path, changes):
    source = "add #28, 3\nmov 2, 2\njmp -2\ndat #0, #0\n"
    problem = edit_problem(
        tmp_path, source, rules=SAMPLED.replace(**changes), opponents={"idle.red": "jmp 0\n" * 8}
    )
    assert optimise(problem)[1].improved


def test_an_opponent_that_reads_pspace_is_met_in_longer_matches(tmp_path):
    problem = edit_problem(tmp_path, opponents=OPPONENTS | {"brain.red": "ldp #0, 2\njmp 0\n"}, budget=10_000)
    assert problem.block == (4, 1, 1) and optimise(problem)[1].improved


def test_a_version_2_journal_resumes(tmp_path):
    journal = Path(shutil.copy(Path(__file__).parent / "version2" / "edits.json", tmp_path))
    problem, stored = (
        edit_problem(tmp_path, "; a new comment\n" + SPOILT, budget=4000),
        json.loads(journal.read_text()),
    )
    assert list(Optimiser(problem, journal).leaders(1)[0].values) == stored["best"] != list(problem.start)
    assert optimise(problem, journal=journal)[1].improved
    assert json.loads(journal.read_text())["history"][: len(stored["history"])] == stored["history"]
