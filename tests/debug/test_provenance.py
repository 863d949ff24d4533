import numpy as np
import pytest
from support.scenes import battle, everything, scene, text

from corewin_py.debug.views import Marker, Touch

BOMBER = ";name Bomber | nop 0 | mov bomb, 3999 | djn 1, 3998 | jmp 0 | bomb dat 1, 2"
SITTER = ";name Sitter | jmp 0"


def test_last_write_names_the_warrior_step_address_and_line():
    debugger = scene(BOMBER, "spl 1 | jmp 0")
    assert debugger.last_write(4000) is None
    debugger.step(3)
    write = debugger.last_write(4000)
    assert (write.warrior, write.step, write.address, write.source.line) == (0, 3, 1, 3)
    debugger.step(2)
    assert debugger.last_write(4000).address == 2


def test_origin_gives_a_copy_its_line_and_labels():
    debugger = scene(BOMBER, "spl 1 | jmp 0")
    debugger.step(5)
    (cell,) = debugger.cells(4000, 1)
    assert (cell.labels, cell.owner, cell.source.line, cell.source.text) == (("bomb",), 0, 6, "bomb dat 1, 2")
    debugger.set_cell(4000, "dat 1")
    assert debugger.source_line(4000) is debugger.last_write(4000) is None


def test_a_cells_history_includes_loading_and_edits():
    debugger = scene(BOMBER, "spl 1 | jmp 0")
    debugger.step(6)
    debugger.set_cell(4000, "nop 5")
    debugger.step(4)
    history = debugger.cell_history(4000)
    assert [(each.step, each.event, each.after.text(8000)) for each in history] == [
        (0, "loaded", "SPL.B $1, $0"),
        (3, "written", "DAT.F $1, $2"),
        (5, "decremented", "DAT.F $1, $1"),
        (6, "edited", "NOP.F $5, $0"),
    ]
    assert debugger.steps == 10


def test_a_post_mortem_names_the_bomb_and_not_a_later_decrement():
    debugger = scene(BOMBER, ";name Sitter | nop 0 | nop 0 | jmp -2")
    assert debugger.post_mortem(1) is None
    assert debugger.describe(debugger.run()) == "Bomber wins"
    report = debugger.post_mortem(1)
    assert (report.step, report.fatal_write.step, report.deaths) == (8, 3, {"an enemy's DAT": 1})
    assert report.sentences[0] == "Sitter was killed by Bomber's boot in cycle 3."
    assert "First contact: Bomber struck in cycle 1." in report.sentences


@pytest.mark.parametrize(
    ("source", "cause"),
    [("nop 0", "empty core"), ("dat 1", "its own DAT"), ("div #0, 1", "division by zero")],
)
def test_causes_of_death(source, cause):
    debugger = scene(source)
    assert debugger.run().reason == "dead"
    assert (debugger.post_mortem(0).cause, debugger.post_mortem(0).fatal_write) == (cause, None)


def test_an_instruction_that_bombs_itself_is_named_and_not_its_bomb():
    debugger = scene("mov 2, 0 | jmp -1 | dat 1, 1")
    debugger.run()
    assert debugger.post_mortem(0).fatal_write.source.line == debugger.last_write(0).source.line == 1


def test_the_preview_tells_what_the_step_then_does_and_changes_nothing():
    debugger = battle("switcher", "vampire")
    for _ in range(300):
        preview, warrior = debugger.preview(), debugger.turn
        assert all(debugger.cell(change.address) == change.before for change in preview.changes)
        waiting = debugger.processes(warrior)[1:]
        debugger.step()
        assert all(debugger.cell(change.address) == change.after for change in preview.changes)
        assert debugger.processes(warrior) == [*waiting, *preview.goes_to]
    straight = battle("switcher", "vampire")
    straight.step(300)
    assert everything(debugger) == everything(straight)


def test_the_next_instruction_in_plain_words():
    assert scene(";name Solo | spl #3, <1 | dat 0, 5").explain() == (
        "Solo runs SPL.B #3, <1 at 0.",
        "A is the number 3; its target is this instruction.",
        "B goes through the B-field of 1, decremented first, to 5.",
        "1 changes from DAT.F $0, $5 to DAT.F $0, $4.",
        "The process goes to 1, and a new one starts at 0.",
    )
    storing = scene("stp.ab #9, #2")
    assert "P-space cell 2 gets 9." in storing.explain()
    assert storing.pspace(0)[2] == 0


def test_line_activity_counts_copies():
    debugger = scene("spl 1 | mov 0, 1")
    debugger.step(7)
    activity = debugger.line_activities([0])[0]
    assert (activity.next_line, activity.processes, activity.runs) == (2, {2: 2}, {1: 1, 2: 6})


def test_the_chart_remembers_the_future_and_marks_its_moments():
    debugger = scene("spl 0 | jmp -1", "nop 0 | mov 5, 4050 | djn 0, #2000", max_processes=100)
    debugger.run()
    debugger.seek(10)
    chart = debugger.chart()
    assert (chart.cycles[-1], chart.processes[-1].tolist(), chart.marks[-1].kind) == (2003, [100, 0], "death")
    for cycle, counts in list(zip(chart.cycles, chart.processes, strict=True))[::97]:
        debugger.seek_cycle(int(cycle))
        assert counts.tolist() == [len(debugger.processes(w)) for w in (0, 1)]


def test_the_map_shows_each_cells_last_event():
    debugger = scene("mov 5, 6 | seq >6, <7 | jmp 0 | jmp 0")
    debugger.track(5)
    debugger.step(2)
    survey = debugger.survey(0, 1, 10)
    assert [Touch(each).name[:4] for each in survey.event] == (
        ["EXEC", "EXEC", "LOAD", "LOAD", "NONE", "READ", "WRIT", "INCR", "DECR", "NONE"]
    )
    assert np.flatnonzero(survey.breakpoint == Marker.TRACKED).tolist() == [5, 6]
    assert np.flatnonzero(survey.process == 0).tolist() == debugger.processes(0)
    assert debugger.survey_cells(np.array([6, 0, 6])).event.tolist() == [7, 4, 7]
    debugger.draw_events(set(Touch) - {Touch.READ})
    assert debugger.survey(5, 1, 1).event[0] == Touch.NONE


@pytest.mark.parametrize("span", [1, 8, 16, 128, 256, 4096, 32768])
def test_a_single_write_shows_in_a_tile_of_any_size(span):
    debugger = scene("mov 1, 777777 | jmp 0", core_size=1_000_003)
    debugger.step(2)
    survey = debugger.survey(0, span, -(-1_000_003 // span), opcodes=True)
    assert np.flatnonzero(survey.event == Touch.WRITTEN).tolist() == [777_777 // span]
    assert survey.opcode[777_777 // span] == debugger.cell(1).opcode


def test_search_and_expressions():
    debugger = scene("top add #4, bomb | mov bomb, @bomb | jmp top | bomb dat #0, #5", SITTER)
    assert [debugger.search(each) for each in ("mov", "dat #, #5", "? ?, @", ".ab", "spl")] == [
        1,
        3,
        1,
        0,
        None,
    ]
    assert (debugger.search("jmp", 3), debugger.search("jmp", 1, backwards=True)) == (4000, 4000)
    assert [debugger.address_of(each, 7) for each in ("bomb + 1", ". - 8", "$10", "pc")] == [4, 7999, 16, 0]
    debugger.set_cell(10, "jmp bomb")
    assert text(debugger, 10) == "JMP.B $-7, $0"


@pytest.mark.parametrize(
    "sources",
    [
        ("nop 0 | dat 0", "jmp 0"),
        ("jmp 0", "nop 0 | dat 0"),
        ("nop 0 | dat 0",),
        ("dat 0", "jmp 0", "nop 0 | dat 0"),
    ],
)
def test_a_round_ends_in_the_cycle_of_its_last_death_whoever_moves_first(sources):
    debugger = scene(*sources)
    debugger.run()
    assert debugger.status().shown_cycle == debugger.post_mortem(sources.index("nop 0 | dat 0")).cycle == 1


def test_a_round_that_no_death_has_ended_shows_the_clock():
    debugger = scene("jmp 0", "spl 2 | jmp 0 | dat 0", max_cycles=9)
    debugger.step(6)
    debugger.kill_process(0, 0)
    assert (debugger.outcome, debugger.status().shown_cycle) == ("win", 3)
    debugger.restart()
    assert (debugger.run().reason, debugger.status().shown_cycle) == ("draw", 9)


def test_many_warriors_lines_are_counted_together_as_they_are_alone():
    debugger = battle("vampire", "paper", "imp")
    debugger.step(9000)
    assert debugger.line_activities([2, 0]) == [
        debugger.line_activities([2])[0],
        debugger.line_activities([0])[0],
    ]


def test_a_search_tells_a_vectors_commas_from_the_operands():
    debugger = scene("nop 0 | dat [1,2,3], [4,5] | dat [1,2,3], 0", shape=(20, 10, 10))
    assert [debugger.search(each) for each in ("dat [1,2,3], [4,5]", "dat [1,2,3], 0", "?, [4,5]")] == [
        1,
        2,
        1,
    ]
    with pytest.raises(ValueError, match="two operands at most"):
        debugger.search("dat " + "1," * 10**6)
