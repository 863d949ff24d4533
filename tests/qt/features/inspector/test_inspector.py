import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QPushButton
from support.clicks import click, click_cell

from corewin_py.qt.features.inspector.dock import install

SITTER = ";name <b>Sitter</b>\njmp 0"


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
    session.actions["cell_history"].trigger()
    settle(session)
    history = dock.history
    assert history.last_write.text().startswith("Last written in cycle 6 by Dwarf from 0")
    assert [history.rows.index(row, 0).data() for row in range(4)] == [
        "cycle 6",
        "cycle 3",
        "cycle 0",
        "cycle 0",
    ]
    for row, step in ((2, 1), (0, 13), (1, 7)):
        click_cell(history.table, row, 1)
        settle(session)
        assert look(session, lambda debugger: debugger.steps) == step
    session.engine.send(lambda debugger: debugger.set_cell(50, "nop 0"))
    settle(session)
    assert history.rows.rowCount() == 3


def test_a_trails_links_go_back_and_forth_and_it_follows_other_moves(inspect, settle, look):
    session, dock = inspect("spl 2\ndat 0\ndjn 0, #50\njmp 2\ndat 0\nnop 0\njmp 0", positions=(0,))
    session.engine.move(lambda debugger: debugger.step(53))
    session.actions["process_trail"].trigger()
    settle(session)
    text = dock.trail.text
    assert "came to 5 (line 6: nop 0)" in dock.trail.heading.text()
    assert "jumped to itself, 49 times since cycle 2" in text.toPlainText()
    for link, steps, address in (("#0,2", 0, 0), ("#52,0", 52, 3), ("#2", 2, 3)):
        assert f'href="{link}"' in text.toHtml()
        text.anchorClicked.emit(QUrl(link))
        settle(session)
        assert (look(session, lambda debugger: debugger.steps), session.selection.address) == (steps, address)
    session.engine.send(lambda debugger: debugger.move_process(0, 0, 6))
    settle(session)
    assert text.toPlainText().split() == [
        "cycle",
        "2",
        "6",
        "(line",
        "7:",
        "jmp",
        "0)",
        "was",
        "put",
        "here",
        "by",
        "you",
    ]
