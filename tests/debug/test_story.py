"""A warrior's story: its wounds and its death, in words that do not contradict each other."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.scenes import battle, everything, scene

from corewin_py import Debugger, Warrior
from corewin_py.debug.timeline import timeline

# Decrements the victim's pointer, stuns its loop, waits, and then kills it.
HUNTER = (
    ";name Hunter | nop <4002 | mov stun, 3999 | djn 0, #20 | mov bomb, 3998 | mov bomb, 3996 | jmp 0 | "
    "stun spl 0 | bomb dat 1, 1"
)
VICTIM = ";name Victim | loop nop @ptr | jmp loop | ptr dat 0, 50"


def events(story):
    return [(e.kind, e.cycle, e.line and e.line.line, e.by_line and e.by_line.line) for e in story.events]


def test_the_story_goes_from_the_first_wound_to_the_decisive_one_to_the_death():
    debugger = scene(HUNTER, VICTIM)
    assert debugger.run().reason == "win"
    report = debugger.post_mortem(1)
    first, decisive, story = report.first_wound, report.decisive_wound, report.story
    assert (first.kind, first.step, first.address, first.line, first.by, first.by_line) == (
        "decrement",
        1,
        4002,
        4,
        0,
        2,
    )
    assert (decisive.kind, decisive.cycle, decisive.line, decisive.by_line) == ("SPL", 1, 2, 3)
    assert story.headline.startswith("Victim was stunned by Hunter's ")
    assert story.headline.endswith(f" in cycle 4, and died in cycle {report.cycle}.")
    assert events(story)[:2] == [("first_wound", 0, 4, 2), ("decisive_wound", 1, 2, 3)]
    assert [event.kind for event in story.events[2:]] == ["fatal_write", "death"]
    assert story.events[1].text.startswith(
        "In cycle 1, Hunter put a SPL on Victim's line 2 (loop nop @ptr) at 4000, "
        "from its line 3 (mov stun, 3999). "
        "Victim first used it in cycle 2, and spent "
    )
    assert "That is a copy of Hunter's line 9 (bomb dat 1, 1)." in story.events[-1].text
    assert (story, story.self_inflicted) == (debugger.story(1), False)


def test_a_living_warrior_has_a_story_but_no_post_mortem():
    debugger = scene(HUNTER, VICTIM)
    assert debugger.story(1).sentences == ("Victim is alive, with no wound.",)
    debugger.seek_cycle(10)
    assert debugger.post_mortem(1) is None
    assert re.fullmatch(
        r"Victim is alive, but stunned by Hunter's \w+ since cycle 4\.", debugger.story(1).headline
    )
    assert debugger.story(1).ending is None


def test_a_warrior_that_has_shaken_off_a_stun_is_not_called_stunned():
    debugger = scene(";name E | mov 2, 4001 | jmp 0 | spl 1", ";name V | nop 0 | nop 0 | jmp 0")
    debugger.step(20)
    assert debugger.story(1).headline.startswith("V is alive, and has lost 1 turn to E's")


@pytest.mark.parametrize(
    ("source", "how"),
    [
        ("mov 2, 1 | jmp -1 | dat 1, 1", "its line 2 put a DAT on its line 3"),
        ("nop 0 | jmp 100", "its line 3 led to empty core"),
        ("nop 0 | nop 0 | dat 1", "its line 3 led to the DAT on its line 4"),
        ("nop 0 | div #0, 1", "its line 3 divided by zero"),
        ("dat 0", "it ran the DAT on its line 2"),
        ("mov 2, 100 | jmp 99 | dat 1, 1", "its line 3 led to a copy of the DAT on its line 4"),
        ("jmp 4001", "its line 2 led to a DAT outside its own code"),
        ("spl 1 | spl 1 | spl 1 | jmp 50", "its line 5 led to empty core"),
    ],
)
def test_a_warrior_with_no_wound_is_told_which_line_killed_it(source, how):
    debugger = scene(f";name S | {source}", "jmp 0 | dat 0")
    debugger.run()
    report = debugger.post_mortem(0)
    assert report.sentences[0] == f"S killed itself in cycle {report.cycle}: {how}."
    assert (report.story.self_inflicted, report.first_wound, report.decisive_wound) == (True, None, None)


def test_whose_instruction_it_was_is_kept_apart_from_who_put_it_there():
    debugger = scene(";name Copier | mov 4001, 1 | jmp 0", ";name Other | jmp 0 | dat 1, 1")
    debugger.run()
    report = debugger.post_mortem(0)
    write, death = report.story.events
    assert report.cause == "an enemy's DAT"
    assert "Copier itself put the DAT on its line 3 (jmp 0) at 1, from its line 2" in write.text
    assert "That is a copy of Other's line 3" in death.text


def test_a_death_by_an_edit_is_not_blamed_on_the_warrior():
    debugger = scene(";name S | jmp 0", ";name T | jmp 0", ";name U | jmp 0")
    debugger.step(3)
    assert debugger.story(0).events == ()
    debugger.set_cell(0, "dat 0")
    debugger.kill_process(1, 0)
    debugger.run()
    assert debugger.story(0).sentences[:2] == (
        "S died in cycle 1.",
        "Fatal write. In cycle 1, you put the DAT on S's line 2 (jmp 0) at 0, by an edit.",
    )
    assert debugger.story(1).headline == "T has no process, but did not die in battle."


def test_wounds_are_marked_as_far_as_the_round_has_been_run():
    debugger = scene(HUNTER, VICTIM)
    assert debugger.wound_marks() == ()
    debugger.run()
    debugger.seek(0)
    marks = [
        (m.kind, m.steps, m.warrior, m.address, m.line.line, m.by_line.line) for m in debugger.wound_marks()
    ]
    assert marks == [("first_wound", 1, 1, 4002, 4, 2), ("decisive_wound", 3, 1, 4000, 2, 3)]
    assert debugger.story(1).first_wound is None


def test_a_run_halts_on_each_new_wound_in_both_directions():
    debugger = scene(HUNTER, VICTIM)
    debugger.step(1)
    debugger.halt_on = {"wound"}
    stops = [debugger.run(), debugger.run()]
    assert [(stop.steps, stop.address) for stop in stops] == [(2, 4002), (6, 4000)]
    assert debugger.describe(stops[1]) == "Halted: Victim is wounded: it used the damaged cell at 4000"
    assert debugger.run_back() == stops[0]


@settings(max_examples=15)
@given(st.integers(0, 1000), st.lists(st.integers(0, 6000), min_size=1, max_size=4))
def test_seeking_gives_the_story_that_playing_gave(seed, steps):
    debugger, straight = (battle("paper", "scanner", seed=seed, max_cycles=3000) for _ in range(2))
    for step in steps:
        debugger.seek(step)
        debugger.wound_marks()
        stories = [debugger.story(warrior) for warrior in (0, 1)]
    straight.step(steps[-1])
    assert stories == [straight.story(warrior) for warrior in (0, 1)]
    assert debugger.steps == straight.steps


def test_a_warrior_built_by_hand_has_a_story_without_lines():
    assembled = scene(HUNTER, VICTIM)
    bare = [Warrior(each.name, "me", 0, each.instructions) for each in assembled.warriors]
    debugger = Debugger(bare, assembled.rules, positions=assembled.positions)
    debugger.run()
    assert "Hunter put a SPL on cell 4000, from the instruction at 1." in debugger.story(1).events[1].text
    assert (debugger.address_of("live(4001)"), debugger.expression_for(1)) == (4001, "1")


def test_a_large_core_is_not_doubled_just_to_mark_wounds(monkeypatch):
    monkeypatch.setattr(timeline, "_SMALL_CORE", 100)
    debugger = scene(HUNTER, VICTIM)
    debugger.run()
    assert debugger.story(1).decisive_wound.kind == "SPL"
    assert debugger.wound_marks() == ()
    debugger.address_of("live(ptr)")
    assert len(debugger.wound_marks()) == 2


def test_telling_the_story_changes_nothing():
    debugger = scene(HUNTER, VICTIM)
    debugger.run()
    before = everything(debugger)
    assert debugger.story(1).events and debugger.wound_marks() and debugger.body(1, live=True)
    assert everything(debugger) == before
