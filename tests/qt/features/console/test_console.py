import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from corewin_py.qt.features.console.dock import install
from corewin_py.redcode.rules import Rules

Key = Qt.Key


class Desk:
    def __init__(self, session, qtbot, settle):
        install(session)
        session.actions["show_console"].trigger()
        self.session, self.qtbot, self.settle = session, qtbot, lambda: settle(session)
        self.dock = session.docks.find("console")

    def type(self, text, key=Key.Key_Return, wait=True):
        self.qtbot.keyClicks(self.dock.line, text)
        self.qtbot.keyClick(self.dock.line, key)
        if wait:
            self.settle()

    @property
    def text(self):
        return self.dock.transcript.toPlainText()

    @property
    def steps(self):
        return self.session.engine.snapshot.status.steps


@pytest.fixture
def desk(make_session, qtbot, settle):
    rules = Rules(max_cycles=2**31, early_draw=False)
    return Desk(
        make_session("dwarf", ";name <b>x</b>\njmp 0", rules=rules, positions=[0, 4000]), qtbot, settle
    )


def test_commands_move_the_window_and_enter_repeats(desk):
    desk.type("step")
    assert "<b>x</b> is next" in desk.text
    desk.type("")
    assert (desk.steps, desk.session.selection.address) == (2, 1)
    desk.type("nonsense")
    assert desk.text.endswith("'help' lists the commands")


def test_old_lines_take_the_colours_of_a_new_theme(desk):
    desk.type("calc 1")
    desk.type("nonsense")
    theme, document = desk.session.theme, desk.dock.transcript.document()
    theme.choose("dark")
    lines = map(document.findBlockByNumber, range(document.blockCount()))
    colours = [line.begin().fragment().charFormat().foreground().color() for line in lines]
    assert colours == [theme.colour(role) for role in ("accent", "text", "accent", "error")]


def test_a_halt_is_not_described_once_its_battle_is_gone(desk):
    session = desk.session
    session.engine.running_changed.connect(
        lambda running: running or session.battle.change(paths=session.battle.paths[:1])
    )
    desk.type("break 4000")
    desk.type("go")
    assert len(session.battle.paths) == 1
    assert "Paused" in desk.text and "Halted" not in desk.text


def test_history_and_completion(desk):
    desk.type("cal", Key.Key_Tab)
    desk.type("bo", Key.Key_Tab)
    assert desk.dock.line.text() == "calc bomb"
    desk.type("")
    desk.type("p", Key.Key_Tab)
    assert desk.text.endswith("pqueue  progress  pspace")
    desk.type("", Key.Key_Up)
    assert desk.dock.line.text() == "calc bomb"
    desk.type("", Key.Key_Down)
    assert desk.dock.line.text() == "p"


def test_a_long_go_shows_frames_and_can_be_paused(desk, qtbot):
    desk.type("go", wait=False)
    qtbot.waitUntil(lambda: desk.steps > 1000, timeout=20_000)
    assert desk.session.engine.running
    desk.type("", Key.Key_Escape)
    assert "Paused" in desk.text


def test_a_long_skip_can_be_interrupted(desk, qtbot):
    with qtbot.waitSignal(desk.session.engine.busy, timeout=20_000):
        desk.type("skip 4000000000", wait=False)
    desk.type("", Key.Key_Escape)
    assert "Interrupted" in desk.text


def test_pasted_lines_wait_for_go_to_halt(desk, qtbot):
    QApplication.clipboard().setText("break 403 write\r\ngo\r\nprogress\r\n")
    qtbot.keyClick(desk.dock.line, Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    desk.settle()
    assert "Halted: Dwarf wrote 403" in desk.text
    assert desk.text.endswith("step 597")


def test_redcode_goes_to_the_cell_selected_in_the_window(desk, look):
    desk.session.selection.select(50)
    desk.type("nop 1")
    desk.type("nop 2")
    assert look(desk.session, lambda debugger: [debugger.cell(50).a, debugger.cell(51).a]) == [1, 2]


def test_load_joins_the_windows_battle_and_quit_closes_the_dock(desk):
    desk.type("load imp")
    assert [path.stem for path in desk.session.battle.paths][2:] == ["imp"]
    desk.type("quit")
    assert not desk.dock.isVisible()


def test_the_menu_clears_and_randomises_core(desk, look):
    def contents(debugger):
        return {debugger.cell(address) for address in range(100)}

    desk.session.actions["randomise_core"].trigger()
    assert len(look(desk.session, contents)) > 5
    desk.session.actions["clear_core"].trigger()
    assert len(look(desk.session, contents)) == 1


def test_a_long_answer_wraps(desk):
    desk.type("step 20")
    desk.type("why 3")
    desk.dock.transcript.setFixedWidth(150)
    QApplication.processEvents()
    assert max(map(len, desk.text.splitlines())) > 40
    assert desk.dock.transcript.horizontalScrollBar().maximum() == 0
