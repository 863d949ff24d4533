"""Breakpoints follow their warrior from battle to battle."""

import pickle
from pathlib import Path

import pytest
from support.scenes import scene, text

from corewin_py import Debugger, Rules, assemble
from corewin_py.base.refusal import Refusal
from corewin_py.mars.match import Match

RULES = Rules(800)


def warrior(name, source):
    return assemble(source.replace(" | ", "\n"), RULES, path=Path(f"/warriors/{name}.red"))


MINE = warrior("mine", "add #4, 3 | mov 2, @2 | jmp -2")
IMP, SITTER = warrior("imp", "mov 0, 1"), warrior("sitter", "nop 0 | jmp -1")


def match(*warriors):
    return Match(warriors, RULES, 3, positions=[200 * index for index in range(len(warriors))])


@pytest.fixture
def debugger():
    debugger = Debugger.of(match(MINE, IMP))
    debugger.add_line_breakpoint(0, 2)
    debugger.track(2)
    debugger.add_breakpoint(700, "write", warrior=0)
    debugger.add_breakpoint(750)
    debugger.halt_on = {"warrior_death"}
    return debugger


def summary(debugger):
    return sorted((each.addresses, each.settings.warrior) for each in debugger.breakpoints)


WHEN_LOADED_SECOND = [((201,), None), ((202,), None), ((700,), 1), ((750,), None)]


def test_a_new_debugger_takes_them_whatever_the_order_of_warriors(debugger):
    carried = pickle.loads(pickle.dumps(debugger.breakpoint_set()))
    other = Debugger.of(match(SITTER, MINE), 2, carried)
    assert (summary(other), other.halt_on, other.round) == (WHEN_LOADED_SECOND, {"warrior_death"}, 2)
    assert other.run().address == 201


@pytest.mark.parametrize("new_debugger", [False, True])
def test_they_wait_through_battles_without_their_warrior(debugger, new_debugger):
    for warriors in ((SITTER, IMP), (), (SITTER, MINE)):
        if new_debugger:
            debugger = Debugger.of(match(*warriors), 0, debugger.breakpoint_set())
        else:
            debugger.reload(match(*warriors), round=1)
        assert summary(debugger) == (WHEN_LOADED_SECOND if MINE in warriors else [((750,), None)])
    assert debugger.breakpoint_set().warriors == (SITTER, MINE)


def test_they_follow_an_edit_made_while_the_warrior_was_absent(debugger):
    debugger.reload(match(IMP))
    debugger.reload(match(warrior("mine", "nop 0 | add #4, 3 | mov 2, @2 | jmp -2")))
    assert summary(debugger)[:2] == [((2,), None), ((3,), None)]


def test_the_set_can_be_renumbered_without_a_debugger(debugger):
    moved = debugger.breakpoint_set().for_battle([SITTER, MINE])
    debugger.reload(match(SITTER, MINE))
    assert moved == debugger.breakpoint_set()
    assert [each.addresses for each in moved.for_battle([IMP]).present(1)] == [((750, 1),)]


def test_of_two_equal_warriors_the_one_with_breakpoints_is_followed():
    debugger = Debugger.of(match(MINE, MINE))
    debugger.add_line_breakpoint(1, 2)
    debugger.reload(match(MINE, IMP))
    assert summary(debugger) == [((1,), None)]


def test_a_range_over_two_warriors_loses_neither_part():
    debugger = Debugger.of(Match([MINE, SITTER], RULES, positions=[0, 3]))
    debugger.add_breakpoint(2, count=2)
    debugger.reload(match(SITTER))
    assert summary(debugger) == [((0,), None)]
    debugger.reload(match(SITTER, MINE))
    assert summary(debugger) == [((0,), None), ((202,), None)]


def test_a_tracker_tells_the_instruction_that_it_was_set_on():
    debugger = scene("mov 3, 10 | mov 3, 2 | jmp 0 | dat #7, #7 | dat #9, #9")
    tracker, fixed = debugger.track(3), debugger.add_breakpoint(3)
    debugger.step(1)
    late = debugger.track(10)
    debugger.set_cell(10, "nop 0")
    debugger.step(1)
    debugger.change_breakpoint(tracker, condition="CYCLE > 0")
    states = [each.state() for each in (tracker, late, fixed)]
    assert [each.instruction.text(8000) for each in states] == ["DAT.F #7, #7"] * 2 + [text(debugger, 3)]
    assert [each.instruction_source.line for each in states] == [4, 4, 5]


def test_a_line_counts_only_its_own_warriors_processes():
    debugger = scene("mov 2, 4000 | jmp 0 | spl 0", "jmp 0")
    debugger.step(2)
    assert debugger.processes(1) == [4001, 4000]
    assert debugger.line_activities([0])[0].processes == {2: 1}


@pytest.mark.parametrize(
    "mistake",
    [
        lambda d: d.seek(-1),
        lambda d: d.set_cell(0, "mov"),
        lambda d: d.address_of("1 +"),
        lambda d: d.add_breakpoint(0, test="nonsense"),
        lambda d: d.search("xyz"),
        lambda d: d.processes(5),
        lambda d: Debugger(d.warriors, d.rules, positions=[1, 2, 3]),
    ],
)
def test_a_users_mistake_is_a_refusal(mistake):
    with pytest.raises(Refusal):
        mistake(scene("jmp 0"))
