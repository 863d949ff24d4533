import pytest
from support.clicks import click, ok_button, retype

from corewin_py.qt.features.breakpoints.dialog import BreakpointDialog
from corewin_py.qt.features.breakpoints.feature import install


@pytest.fixture
def add_breakpoint(desk, settle, look):
    """Press Ctrl+B, fill in some fields, press OK, and return the new breakpoint's state."""
    install(desk.session)

    def add(**texts):
        desk.press("Ctrl+B")
        settle(desk.session)
        dialog = desk.session.window.findChild(BreakpointDialog)
        for name, text in texts.items():
            retype(dialog.form.fields[name], text)
        settle(desk.session)
        click(ok_button(dialog))
        return look(desk.session, lambda debugger: debugger.breakpoints[-1].state())

    return add


@pytest.mark.parametrize(("line", "texts"), [(7, {"frequency": "2"}), (6, {"count": "2"})])
def test_a_movable_breakpoint_reaches_the_copies_that_already_exist(desk, add_breakpoint, line, texts):
    desk.session.engine.move(lambda debugger: debugger.step(18))
    desk.click(line)
    state = add_breakpoint(**texts)
    assert (state.settings.movable, state.source.line, state.copies) == (True, line, 3)


def test_it_goes_on_the_line_that_go_to_line_chose(desk, add_breakpoint):
    desk.click(4)
    with desk.answering(6):
        desk.press("Ctrl+L")
    assert desk.session.selection.source == (0, 6)
    assert add_breakpoint().source.line == 6


def test_it_goes_on_the_line_that_find_chose(desk, add_breakpoint):
    desk.click(4)
    desk.press("Ctrl+F")
    desk.type("mov.i")
    assert desk.session.selection.source == (0, 5)
    assert add_breakpoint().source.line == 5


def test_a_line_that_is_not_in_core_gets_none(desk, add_breakpoint, settle):
    desk.session.selection.select(50)
    desk.click(4)
    desk.type("nop 0\n")
    desk.press("Up", "Ctrl+B")
    settle(desk.session)
    assert "not in core yet" in desk.said[-1]
    assert not desk.session.window.findChild(BreakpointDialog)
