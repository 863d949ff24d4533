"""The analysis, checked against each round's own statistics and against the debugger."""

import pickle
import statistics
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from support.tournaments import TINY, bomber, played, tournament_of, write_field

from corewin_py import Debugger, Rules
from corewin_py.anatomy.endings import STATES
from corewin_py.base.wording import percent
from corewin_py.mars.play import play_match
from corewin_py.matches.control import Control
from corewin_py.matches.counts import Outcome
from corewin_py.matches.executor import Threads
from corewin_py.tuning.losses import splits, tally
from corewin_py.tuning.losses.analysis import analyse
from corewin_py.tuning.losses.causes import causes
from corewin_py.tuning.losses.sentences import findings, headline
from corewin_py.tuning.losses.tally import Topic
from corewin_py.tuning.losses.wounds import wound_rows

CASES = Path(__file__).parents[1] / "support" / "cases"
# It kills itself in the round after a win, and bombs in every other.
MOODY = """;name Moody
        ldp.ab #0, last
        seq.ab #1, last
        jmp    bomb
quit    stp.ab #7, #3
last    dat    0, 0
bomb    add    #28, 3
        mov    2, @2
        jmp    bomb
        dat    #0, #0
"""


@pytest.fixture
def challenge(tmp_path):
    def make(source, rounds=60, opponents=None, rules=TINY):
        (path := tmp_path / "mine.red").write_text(source)
        return tournament_of(
            "challenge", [path], opponents or [write_field(tmp_path / "field", 3)], rules, rounds
        )

    return make


def analysed(tournament, threads=2):
    with Threads(Control(), tournament.rules, threads) as executor:
        return analyse(tournament, executor)


def every_round(tournament):
    """The opponent, the outcome and the round, for each round of a challenge."""
    for number in range(tournament.matches):
        for each in play_match(tournament.match(number), statistics=True).rounds:
            yield number + 1, {(0,): Outcome.WIN, (1,): Outcome.LOSS}.get(each.survivors, Outcome.TIE), each


def wounds(analysis, outcome):
    return wound_rows(analysis, outcome, analysis.ended(outcome))


def counts(outcomes):
    found = Counter(outcomes)
    return [found[outcome] for outcome in Outcome]


@pytest.mark.parametrize("source", [bomber(28), MOODY])
@pytest.mark.parametrize("stage", [7, 1000])
def test_wounds_are_those_of_the_rounds_of_the_plain_challenge(challenge, monkeypatch, source, stage):
    monkeypatch.setattr(tally, "_STAGE_ROUNDS", stage)
    tournament, expected = challenge(source), defaultdict(list)
    for opponent, outcome, each in every_round(tournament):
        loser = each.statistics[outcome is Outcome.WIN]
        if wound := loser.decisive_wound:
            lines = (wound.line, wound.by_line)[:: -1 if outcome is Outcome.WIN else 1]
            expected[opponent, outcome, wound.kind, *lines].append(wound.cycle)
        else:
            end = each.length if loser.death_cycle is None else loser.death_cycle
            expected[opponent, outcome, None, None, None].append(end)
    analysis = analysed(tournament)
    found = {
        (at.opponent, outcome, at.kind, at.my_line, at.their_line): (cause.group.rounds, cause.median_cycle)
        for outcome in Outcome
        for cause in wounds(analysis, outcome)
        for at in [cause.example]
    }
    assert found == {key: (len(cycles), statistics.median(cycles)) for key, cycles in expected.items()}
    assert analysis.total.counts == played(tournament).totals(0).combined().outcomes[0].tolist()


@pytest.mark.parametrize("mine", ["stone", "scanner"])
def test_causes_are_the_endings_that_the_debugger_tells(mine):
    rules = Rules(max_cycles=20_000)
    tournament = tournament_of("challenge", [mine], ["impring", "paper", "scanner", "stone"], rules, 8)
    analysis, expected = analysed(tournament), defaultdict(list)

    def endings(opponent, index):
        debugger = Debugger.of(analysis.match(opponent), index)
        debugger.seek_cycle(rules.max_cycles)
        return [debugger.story(warrior).ending for warrior in (0, 1)]

    for number, (opponent, outcome, _) in enumerate(every_round(tournament)):
        sides = endings(opponent, number % tournament.rounds)
        worst = max(sides, key=lambda each: STATES.index(each.state) if each.state else len(STATES))
        states = tuple(each.state if outcome is Outcome.TIE else None for each in sides)
        expected[outcome, worst.how, states, worst.by_part].append(worst.cycle)
    found = [cause for outcome in Outcome for cause in causes(analysis, outcome)]
    assert {
        (each.outcome, each.how, each.states, each.by_part): (each.group.rounds, each.median_cycle)
        for each in found
    } == {key: (len(cycles), statistics.median(cycles)) for key, cycles in expected.items()}
    assert {cause.outcome for cause in found} == set(Outcome)
    for cause in found:
        ending = endings(cause.example.opponent, cause.example.round)[cause.example.victim]
        assert (ending.step, ending.how, ending.by_part) == (cause.example.step, cause.how, cause.by_part)


def test_an_example_is_the_step_of_the_wound_or_else_the_last(challenge):
    analysis = analysed(challenge(MOODY, 20))
    examples = [cause.example for outcome in Outcome for cause in wounds(analysis, outcome)]
    assert {each.kind is None for each in examples} == {True, False}
    for example in examples:
        debugger = Debugger.of(analysis.match(example.opponent), example.round)
        debugger.seek(example.step - 1)
        if example.kind:
            before = debugger.cell(example.address)
            debugger.step()
            assert debugger.cell(example.address) != before
        else:
            assert debugger.run().steps == example.step


def test_splits_by_line_first_mover_and_distance_count_the_right_rounds(challenge):
    tournament = challenge(MOODY)
    analysis, rounds = analysed(tournament), list(every_round(tournament))

    def expected(test):
        return counts(outcome for _, outcome, each in rounds if test(each))

    ran, rest = splits.by_line(analysis, 5).rows
    assert ran.group.counts == expected(lambda each: 5 in each.statistics[0].lines_run)
    assert rest.group.counts == expected(lambda each: 5 not in each.statistics[0].lines_run)
    assert (ran.score, ran.others) == (0, pytest.approx(rest.score))
    assert splits.by_line(analysis, 5).summary.startswith("'quit' (line 5) ran in ")
    assert splits.by_line(analysis, 2).summary.endswith("ran in every round.")
    assert splits.by_lines(analysis).rows[1].name == "5: quit stp.ab #7, #3"
    assert splits.by_first_mover(analysis).rows[1].group.counts == expected(lambda each: each.first_mover)
    bands = splits.by_distance(analysis).rows
    for part in bands:
        low, high = map(int, part.name.split(" to "))
        assert part.group.counts == expected(lambda each: low <= each.positions[1] <= high)  # noqa: B023
    assert sum(part.group.rounds for part in bands) == len(rounds)


def test_pspace_is_split_by_the_last_result_or_by_what_each_round_left(challenge, monkeypatch):
    monkeypatch.setattr(tally, "_STAGE_ROUNDS", 2)  # Cell 3 is first set after some stages.
    tournament = challenge(MOODY)
    analysis, by_cell = analysed(tournament), {0: defaultdict(list), 3: defaultdict(list)}
    for index, (_, outcome, each) in enumerate(every_round(tournament)):
        if index % tournament.rounds == 0:
            last, stored = TINY.core_size - 1, 0
        by_cell[0][last].append(outcome)
        last, stored = (1, 2, 0)[outcome], 7 if 5 in each.statistics[0].lines_run else stored
        by_cell[3][stored].append(outcome)
    assert analysis.numbers(Topic.PSPACE) == [0, 3]
    for cell, expected in by_cell.items():
        found = defaultdict(int)
        for row in splits.by_pspace(analysis, cell).rows:
            found[int(row.name.split()[0]) % TINY.core_size] += np.array(row.group.counts)
        assert {value: total.tolist() for value, total in found.items()} == {
            value: counts(outcomes) for value, outcomes in expected.items()
        }
    assert splits.by_pspace(analysis, 0).summary.startswith(
        "You do worst when cell 0 starts as 1 (after a win), scoring 0,"
    )
    assert {row.name.split()[0] for row in splits.by_pspace(analysis, 9).rows} == {"0"}


def against_the_field(path, rounds):
    opponents = ["dwarf", "hybrid", "paper", "scanner"]
    return analysed(tournament_of("challenge", [path], opponents, Rules(), rounds))


def test_a_quickscan_fires_only_before_the_paper_starts():
    analysis = against_the_field(CASES / "gossamer.red", 25)
    line = analysis.warrior.lines[analysis.warrior.labels.index(("qloop",))]
    fired, strays, _ = splits.by_line(analysis, line).rows
    assert (strays.name, strays.group.rounds > fired.group.rounds) == ("Only stray processes ran it", True)
    early = 0
    for opponent in analysis.tallies:
        for index in range(25):
            debugger = Debugger.of(analysis.match(opponent), index)
            debugger.seek_cycle(50)
            early += bool(debugger.line_activities([0])[0].runs.get(line))
    assert fired.group.rounds == splits.by_line(analysis, line, before=50).rows[0].group.rounds == early > 0
    assert splits.by_part(analysis).summary.startswith(f"Your quickscan attacked in {early}% of the rounds.")


def test_a_switcher_is_split_by_the_strategy_that_it_played():
    analysis = against_the_field(CASES / "flipper.red", 25)
    entries = {"paper": "paper", "scanner": "shot"}
    strategies = {row.name: row.group.counts for row in splits.by_part(analysis).rows}
    for name, label in entries.items():
        line = analysis.warrior.lines[analysis.warrior.labels.index((label,))]
        assert strategies[name] == splits.by_line(analysis, line, before=10).rows[0].group.counts
    assert splits.pspace_cells(analysis)[:2] == [217, 0]
    by_cell = {row.name: row.group.counts for row in splits.by_pspace(analysis, 217).rows}
    assert (by_cell["0 (paper)"], by_cell["1 (scanner)"]) == (strategies["paper"], strategies["scanner"])
    table = splits.by_opponent(analysis)
    (column,) = (each for each in table.columns if each.key == "paper_rounds")
    assert sum(map(column.value, table.rows)) == sum(strategies["paper"])


def test_families_have_the_rounds_of_their_members():
    analysis = against_the_field("stone", 10)
    families = {row.name: row.group.counts for row in splits.by_family(analysis).rows}
    assert (families["stone"], families["scanner"]) == tuple(analysis.against(n).total.counts for n in (1, 4))
    assert "Your score by family: " in findings(analysis)[-1].text


def test_a_difference_that_could_be_luck_is_called_so(challenge):
    analysis = analysed(challenge(MOODY))
    assert "luck" in splits.by_first_mover(analysed(challenge(bomber(28)))).summary
    assert "luck" not in splits.by_line(analysis, 5).summary


def test_sentences_name_the_line_and_keep_self_inflicted_losses_apart(challenge, tmp_path):
    (stunner := tmp_path / "stunner.red").write_text(";name Stun\nmov 2, <2\njmp -1\ndat 0, -5")
    sitter = analysed(challenge("gate jmp 0", 10, [stunner]))
    assert headline(sitter) == "Score 0.0: 0 won, 0 tied, 10 lost."
    (sentence,) = findings(sitter)
    assert sentence.text.startswith("100% of your losses to Stun: killed by a clear around cycle ")
    assert sentence.text.endswith(", mostly by a DAT on 'gate' (line 1).")
    (sentence,) = findings(analysed(challenge("nop 0\ndat 0", 10)))[:1]
    assert sentence.text.startswith("100% of your losses, to 3 opponents: self-inflicted")
    assert findings(analysed(challenge("mov 0, 1", 4, ["imp"])))[0].text == "You lost no round."
    assert [percent(part, 1000) for part in (0, 1, 620, 999, 1000)] == ["0%", "<1%", "62%", ">99%", "100%"]


def test_what_is_kept_stops_growing_while_counts_stay_exact(challenge, monkeypatch):
    monkeypatch.setattr(tally, "CAUSE_SAMPLE", 20)
    nano = Rules.preset("nano")
    short, long = (challenge(bomber(4), rounds, ["dwarf"], nano) for rounds in (5_000, 50_000))
    small, large = analysed(short), analysed(long)
    assert len(pickle.dumps(large.tallies)) < 1.2 * len(pickle.dumps(small.tallies))
    outcomes = played(long).totals(0).outcomes[0].tolist()
    assert [sum(cause.group.rounds for cause in causes(large, outcome)) for outcome in Outcome] == outcomes


def test_progress_is_reported_and_a_cancel_keeps_what_was_played(challenge):
    tournament, control, reports = challenge(bomber(28), 1_000_000), Control(), []

    def report(progress):
        reports.append((progress.played, progress.total))
        if progress.played:
            control.cancel()

    with Threads(control, TINY, 1) as executor:
        control.on_progress = report
        analysis = analyse(tournament, executor)
    assert not analysis.complete
    assert reports[-1] == (analysis.total.rounds, 3_000_000)
    assert analysis.total.rounds > 0


def test_a_volume_is_split_by_distance_in_a_straight_line(challenge):
    rules = Rules(shape=(8, 8, 8), max_cycles=200, max_length=4, min_distance=4)
    analysis = analysed(challenge("jmp 0", 30, ["imp"], rules))
    parts = splits.by_distance(analysis).rows
    assert sum(part.group.rounds for part in parts) == 30
    assert len(parts) > 2
