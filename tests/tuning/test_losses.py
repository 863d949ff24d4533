"""The analysis, checked against each round's own statistics and against the debugger."""

import pickle
import statistics
from collections import Counter, defaultdict

import pytest
from support.tournaments import TINY, bomber, played, tournament_of, write_field

from corewin_py import Debugger, Rules
from corewin_py.mars.play import play_match
from corewin_py.matches.control import Control
from corewin_py.matches.counts import Outcome
from corewin_py.matches.executor import Threads
from corewin_py.tuning.losses import splits, tally
from corewin_py.tuning.losses.analysis import analyse
from corewin_py.tuning.losses.causes import Grouping, causes
from corewin_py.tuning.losses.sentences import findings, headline, percent
from corewin_py.tuning.losses.tally import Question, Topic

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


def counts(outcomes):
    found = Counter(outcomes)
    return [found[outcome] for outcome in Outcome]


@pytest.mark.parametrize("source", [bomber(28), MOODY])
@pytest.mark.parametrize("stage", [7, 1000])
def test_causes_are_those_of_the_rounds_of_the_plain_challenge(challenge, monkeypatch, source, stage):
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
        for cause in causes(analysis, outcome)
        for at in [cause.example]
    }
    assert found == {key: (len(cycles), statistics.median(cycles)) for key, cycles in expected.items()}
    assert analysis.total.counts == played(tournament).totals(0).combined().outcomes[0].tolist()
    for grouping in Grouping:
        assert sum(cause.share for cause in causes(analysis, Outcome.LOSS, grouping)) == pytest.approx(100)


def test_an_example_is_the_step_of_the_wound_or_else_the_last(challenge):
    analysis = analysed(challenge(MOODY, 20))
    examples = [cause.example for outcome in Outcome for cause in causes(analysis, outcome)]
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

    ran, rest = splits.by_line(analysis, 5).parts
    assert ran.group.counts == expected(lambda each: 5 in each.statistics[0].lines_run)
    assert rest.group.counts == expected(lambda each: 5 not in each.statistics[0].lines_run)
    assert (ran.score, ran.others) == (0, pytest.approx(rest.score))
    assert splits.by_line(analysis, 5).summary.startswith("'quit' (line 5) ran in ")
    assert splits.by_line(analysis, 2).summary.endswith("ran in every round.")
    assert splits.by_lines(analysis).parts[1].name == "5: quit stp.ab #7, #3"
    assert splits.by_first_mover(analysis).parts[1].group.counts == expected(lambda each: each.first_mover)
    bands = splits.by_distance(analysis).parts
    for part in bands:
        low, high = map(int, part.name.split(" to "))
        assert part.group.counts == expected(lambda each: low <= each.positions[1] <= high)  # noqa: B023
    assert sum(part.group.rounds for part in bands) == len(rounds)


def test_pspace_is_split_as_each_round_found_it(challenge, monkeypatch):
    monkeypatch.setattr(tally, "_STAGE_ROUNDS", 2)  # Cell 3 is first set after some stages.
    tournament = challenge(MOODY)
    analysis, by_cell = analysed(tournament), {0: defaultdict(list), 3: defaultdict(list)}
    for index, (_, outcome, each) in enumerate(every_round(tournament)):
        if index % tournament.rounds == 0:
            last, stored = TINY.core_size - 1, 0
        by_cell[0][last].append(outcome)
        by_cell[3][stored].append(outcome)
        last, stored = (1, 2, 0)[outcome], 7 if 5 in each.statistics[0].lines_run else stored
    assert analysis.numbers(Topic.PSPACE) == [0, 3]
    for cell, expected in by_cell.items():
        groups = analysis.groups(Question(Topic.PSPACE, cell))
        assert {value: group.counts for value, group in groups.items()} == {
            value: counts(outcomes) for value, outcomes in expected.items()
        }
    assert splits.by_pspace(analysis, 0).summary.startswith(
        "You do worst when cell 0 starts as 1 (after a win), scoring 0,"
    )
    assert [part.name for part in splits.by_pspace(analysis, 9).parts] == ["0"]


def test_a_difference_that_could_be_luck_is_called_so(challenge):
    analysis = analysed(challenge(MOODY))
    assert "luck" in splits.by_first_mover(analysed(challenge(bomber(28)))).summary
    assert "luck" not in splits.by_line(analysis, 5).summary


def test_sentences_name_the_line_and_keep_self_inflicted_losses_apart(challenge, tmp_path):
    (stunner := tmp_path / "stunner.red").write_text(";name Stun\nmov 2, <2\njmp -1\ndat 0, -5")
    sitter = analysed(challenge("gate jmp 0", 10, [stunner]))
    assert headline(sitter) == "Score 0.0: 0 won, 0 tied, 10 lost."
    (sentence,) = findings(sitter)
    assert sentence.text.startswith("100% of your losses to Stun: a DAT on 'gate' (line 1), around cycle ")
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
    parts = splits.by_distance(analysis).parts
    assert sum(part.group.rounds for part in parts) == 30
    assert len(parts) > 2
