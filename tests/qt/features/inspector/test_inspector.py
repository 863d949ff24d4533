import pytest
from PySide6.QtWidgets import QPushButton
from support.clicks import click, click_cell, pick

from corewin_py.qt.features.inspector.dock import install

SITTER = ";name <b>Sitter</b>\njmp 0"
# Dwarf's 25th bomb lands on the cell at 103.
FATAL_STEP = 147


@pytest.fixture
def inspect(make_session, settle):
    def start(*warriors, positions=(0, 103)):
        session = make_session(*(warriors or ("dwarf", SITTER)), positions=positions)
        install(session)
        dock = session.docks.find("inspector")
        dock.reveal()
        settle(session)
        return session, dock

    return start


def test_the_next_instruction_is_put_in_words(inspect, settle):
    session, dock = inspect()
    session.engine.move(lambda debugger: debugger.step(2))
    settle(session)
    assert "7 changes from DAT.F $0, $0 to DAT.F #0, #4" in dock.next_step.text.toPlainText()
    click(dock.findChild(QPushButton, "b_target"))
    assert session.selection.address == 7


def test_a_history_entry_is_a_click_from_its_moment_backwards_and_forwards(inspect, settle, look):
    session, dock = inspect()
    session.engine.move(lambda debugger: debugger.step(18))
    session.selection.select(3)
    settle(session)
    history = dock.history
    assert history.last_write.text().startswith("Last written at step 13 by Dwarf from 0")
    assert [history.rows.index(row, 0).data() for row in range(4)] == [
        "step 13",
        "step 7",
        "step 1",
        "step 0",
    ]
    for row, step in ((2, 1), (0, 13), (1, 7)):
        click_cell(history.table, row, 1)
        settle(session)
        assert look(session, lambda debugger: debugger.steps) == step
    session.engine.send(lambda debugger: debugger.set_cell(50, "nop 0"))
    settle(session)
    assert history.rows.rowCount() == 3


def test_a_loss_leads_to_the_fatal_write(inspect, settle, look, qtbot):
    session, dock = inspect()
    pane = dock.post_mortem
    assert not pane.links["fatal_write"].isVisible()
    dock.close()
    session.engine.run()
    session.actions["post_mortem"].trigger()
    settle(session)
    assert pane.heading.text() == "Why <b>Sitter</b> died"
    assert "Dwarf wrote it" in pane.text.toPlainText()
    with qtbot.waitSignal(session.selection.show_source) as shown:
        click(pane.links["fatal_write"])
    settle(session)
    assert shown.args == [0, session.battle.warriors[0].lines[1]]
    assert (look(session, lambda debugger: debugger.steps), session.selection.address) == (FATAL_STEP, 103)

    click(pane.links["death"])
    settle(session)
    assert "The process dies" in dock.next_step.text.toPlainText()
    session.engine.send(lambda debugger: debugger.set_cell(103, "jmp 0"))
    settle(session)
    assert pane.report is None


def test_in_a_melee_each_of_the_dead_can_be_chosen(inspect, settle):
    session, dock = inspect("dwarf", SITTER, ";name Late\njmp 0", positions=(0, 103, 403))
    session.engine.run()
    settle(session)
    pick(dock.post_mortem.warriors, "Late")
    settle(session)
    assert dock.post_mortem.report.address == 403
    session.battle.remove(2)
    settle(session)
    assert dock.post_mortem.heading.text() == "Post-mortem"
