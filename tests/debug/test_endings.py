"""A round told by parts, with each claim checked by stepping through the round."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import reference_battles as generated
from support.scenes import battle, scene

from corewin_py import Debugger, Rules, assemble_file, parts

STONE = ";name Stone | add #4, 3 | mov 2, @2 | jmp -2 | dat #0, #0"


def played(debugger):
    debugger.seek_cycle(debugger.rules.max_cycles)
    return debugger


def first_round(mine, theirs, wanted):
    """The end of a round in which `wanted` is true of the first warrior's ending."""
    rounds = (played(battle(mine, theirs, seed=seed)) for seed in range(40))
    return next(each for each in rounds if wanted(each.story(0).ending))


def turns_from(debugger, step, cycles):
    """Warrior 0's turns from a step on: the line of each, or None if the code is not its own."""
    debugger.seek(step - 1)
    lines = []
    while len(lines) < cycles and debugger.outcome is None:
        if debugger.turn == 0:
            source = debugger.source_line(debugger.processes(0, 0, 1)[0])
            lines.append(source.line if source and source.warrior == 0 else None)
        debugger.step()
    return lines


@pytest.mark.parametrize(
    ("mine", "theirs", "how", "by_part"),
    [
        ("paper", "scanner", "stunned", "scanner"),
        ("scanner", "dwarf", "killed", "stone"),
        ("clear", "vampire", "captured", "vampire"),
        ("stone", "paper", "killed", "paper"),
        ("clear", "hybrid", "killed", "quickscan"),
    ],
)
def test_a_loss_says_how_and_by_which_part(mine, theirs, how, by_part):
    story = first_round(mine, theirs, lambda ending: (ending.how, ending.by_part) == (how, by_part)).story(0)
    assert f"was {how} by {theirs.title()}'s {by_part} " in story.headline
    assert (story.ending.by, story.ending.state) == (1, None)


def test_a_stun_takes_effect_when_most_turns_are_lost_and_not_when_it_is_written():
    debugger = first_round("paper", "scanner", lambda ending: ending.how == "stunned")
    story = debugger.story(0)
    assert story.first_wound.cycle < story.ending.cycle == story.parts[0].cycle
    assert f"in cycle {story.ending.cycle:,}, and died" in story.headline
    lost = [line is None for line in turns_from(debugger, story.ending.step, 300)]
    assert all(2 * sum(lost[:turns]) > turns for turns in range(1, len(lost) + 1))


def test_a_part_is_stopped_at_its_last_work_by_the_wound_that_it_runs_into():
    debugger = first_round("scanner", "dwarf", lambda ending: ending.how == "killed" and ending.cycle > 200)
    event = next(each for each in debugger.story(0).parts if each.title == "Scanner")
    (scanner,) = (part for part in parts(debugger.warriors[0], debugger.rules) if part.kind == "scanner")
    assert (event.summary, event.by_line.warrior) == ("stopped by their stone", 1)
    first, *later = turns_from(debugger, event.step, 9)
    assert first in scanner.lines and later[-1] is None and len(later) < 8
    assert debugger.cell(event.address).opcode.name == "DAT"


def test_a_wound_that_a_part_has_long_worked_with_did_not_stop_it():
    # It replaces the stone's bomb at once, and its JMP much later.
    stunner = "mov 4, 4003 | djn 0, #100 | mov 2, 4000 | jmp 0 | spl 0, 0"
    story = played(scene(stunner, STONE, max_cycles=300)).story(1)
    (stone,) = (each for each in story.parts if each.title == "Stone")
    assert (story.first_wound.line, stone.line.line) == (5, 4)


def test_a_death_before_the_boot_is_over_is_called_so():
    debugger = first_round("hybrid", "hybrid", lambda ending: ending.in_opening)
    assert "before its boot was over" in debugger.story(0).headline
    assert debugger.story(0).notes[0].startswith("Not started: its ")
    assert debugger.story(1).headline.startswith("Hybrid (2) won: Hybrid (1) was ")
    assert debugger.story(1).parts[0].summary == "attacked"


def test_a_tie_gives_the_state_of_both_sides():
    # The carpet is laid once, and nothing follows it.
    stunner = ";name Carpet | mov 3, >4 | djn -1, #200 | mov 0, 1 | spl 0 | dat 0, 3900"
    debugger = played(scene(stunner, STONE, positions=[0, 4002], max_cycles=2000, max_processes=500))
    mine, theirs = debugger.story(0), debugger.story(1)
    assert (mine.ending.how, theirs.ending.state, theirs.ending.by) == (None, "disabled", 0)
    assert mine.headline.startswith("A tie: Carpet") and "and Stone was stunned by Carpet's " in mine.headline


def test_a_tie_with_imps_says_what_stopped_the_rest():
    mixed = ";name Mixed | spl imp | add #4, 3 | mov 2, @2 | jmp -2 | dat #0, #0 | dat 0 | imp mov 0, 1"
    story = played(scene(mixed, STONE, positions=[0, 7002], max_cycles=1500)).story(0)
    assert story.headline == (
        "A tie: Mixed was down to its imps, and Stone's stone kept working. "
        "Imps seldom kill, and Stone could not kill them."
    )
    assert {each.title: each.summary for each in story.parts} == {
        "Stone": "stopped by their stone",
        "Imp": "started, still running",
    }


def test_an_imp_overwritten_by_an_imp_loses_nothing():
    debugger = scene("mov 0, 1", "spl 0 | mov.i #7, 1", max_cycles=20_000, max_processes=4, early_draw=False)
    story, chart = played(debugger).story(0), debugger.turn_chart(0)
    assert (story.ending.state, story.decisive_wound, chart.lost.sum()) == ("only imps", None, 0)
    assert debugger.chart().marks[0].kind == "contact"


def test_imps_that_run_each_others_code_are_not_disabled():
    mixed = "spl imp | jmp 0 | imp mov 0, 1"
    debugger = played(scene(mixed, "mov 0, 1", positions=[0, 7000], max_cycles=4000, early_draw=False))
    assert debugger.turn_chart(0).lost[-1] > 0
    assert debugger.story(0).ending.state == "only imps"


def test_an_early_draw_has_an_ending():
    debugger = battle("imp", "imp")
    assert debugger.run().reason == "early_draw"
    assert debugger.story(0).ending.state == "only imps"


def test_a_death_with_no_cost_is_self_inflicted_even_on_an_enemys_bomb():
    debugger = played(scene("djn 0, #20 | jmp 4006", STONE))
    assert debugger.post_mortem(0).cause == "an enemy's DAT"
    assert (debugger.story(0).ending.how, debugger.story(0).ending.by_part) == ("self-inflicted", None)


def test_an_imp_that_a_gate_derails_is_killed_by_it():
    story = played(scene("mov 0, 1", ";name Gate | jmp 0, <-9")).story(0)
    assert (story.ending.how, story.ending.by, story.self_inflicted) == ("killed", 1, False)


def test_the_chart_accounts_for_every_turn_whichever_way_the_round_was_played():
    rules = Rules(max_cycles=3000)
    warriors = [assemble_file(name, rules) for name in ("paper", "scanner")]
    straight, wandering = (Debugger(warriors, rules, seed=1) for _ in range(2))
    for cycle in (90, 700, 300, 3000, 5):
        wandering.seek_cycle(cycle)
        chart = wandering.turn_chart(0)
    assert (chart.own.sum(axis=1) + chart.lost + chart.stray == chart.edges[1:] - chart.edges[:-1]).all()
    assert (chart.own == played(straight).turn_chart(0).own).all()
    assert (chart.edges[-1], chart.lost[0]) == (3000, 0) and chart.lost[-1] > chart.own[-1].sum()


@settings(max_examples=40)
@given(generated.rings(st.integers(16, 30)) | generated.melees(), st.integers(0, 200))
def test_any_battle_can_be_told_at_any_step(generated_battle, steps):
    debugger = Debugger(*generated_battle.load(), seed=1)
    for step in (steps, 10**6):
        debugger.seek(step)
        for warrior, status in enumerate(debugger.status().warriors):
            story = debugger.story(warrior)
            assert (story.ending is None) == (status.processes > 0 and debugger.outcome is None)
            assert all(0 < event.step <= debugger.steps for event in story.parts)
            assert "None" not in " ".join(story.sentences)
            assert (debugger.turn_chart(warrior).stray >= 0).all()


def test_a_wound_from_another_part_is_not_pinned_on_the_one_to_blame():
    stories = (played(battle("scanner", "hybrid", seed=seed)).story(0) for seed in range(40))
    story = next(each for each in stories if "turned the round" in each.headline)
    theirs, effect = parts(assemble_file("hybrid", Rules()), Rules()), story.parts[0]
    (kind,) = {part.kind for part in theirs if effect.by_line.line in part.lines}
    assert kind != story.ending.by_part and effect.summary == f"hurt by their {kind}"
    assert (
        f"{story.ending.by_part} (Hybrid's {kind} turned the round in cycle {effect.cycle:,}"
        in story.headline
    )
