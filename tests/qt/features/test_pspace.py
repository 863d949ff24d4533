from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from support.core_docks import SITTER

from corewin_py.qt.features.pspace.dock import HISTORY, ROUNDS
from corewin_py.redcode.rules import Rules

KEEPER = ";name Keeper\nstp.ab #-7, #12\njmp 0"


def click_cell(core, table, index):
    core.click(table.viewport(), table.visualRect(table.live.index(*divmod(index, 10))).center())


def test_any_warriors_pspace_is_shown_live(show_core):
    core = show_core(SITTER, KEEPER)
    dock = core.open("pspace")
    core.step(2)
    assert [dock.table.live.index(*cell).data() for cell in ((0, 0), (1, 2))] == ["-1", "0"]
    core.choose(dock.warrior, "Keeper")
    assert dock.table.live.index(1, 2).data() == "-7"


def test_the_cells_in_use_are_listed_and_lead_to_their_place(show_core):
    core = show_core("stp.ab #9, #418\njmp 0")
    dock = core.open("pspace")
    core.step(1)
    listed = dock.in_use.live
    assert [listed.index(*divmod(n, 2)).data() for n in range(4)] == ["0", "-1", "418", "9"]
    core.click(dock.in_use.viewport(), dock.in_use.visualRect(listed.index(1, 0)).center())
    dock.in_use.setFocus()
    core.press(Qt.Key.Key_Return)
    core.enter("5")
    assert listed.index(1, 1).data() == "5"


def test_a_cell_is_typed_over_and_a_mistake_changes_nothing(show_core):
    core = show_core(SITTER, KEEPER)
    dock = core.open("pspace")
    core.choose(dock.warrior, "Keeper")
    click_cell(core, dock.table, 13)
    core.press(Qt.Key.Key_Return)
    core.enter("$10+1")
    core.press(Qt.Key.Key_Return)
    with core.qtbot.waitSignal(core.session.notices.said) as said:
        core.enter("1+")
    assert said.args[0].startswith("P-space cell 13 is unchanged")
    assert core.look(lambda debugger: (debugger.pspace(0)[13], debugger.pspace(1)[13])) == (0, 17)


def test_a_store_neither_overwrites_typing_nor_is_undone_by_an_untouched_editor(show_core):
    core = show_core(KEEPER)
    table = core.open("pspace").table
    click_cell(core, table, 12)
    core.press(Qt.Key.Key_Return)
    core.step(1)
    core.press(Qt.Key.Key_Return)
    assert core.look(lambda debugger: debugger.pspace(0)[12]) == 7993
    core.press(Qt.Key.Key_Return)
    QTest.keyClicks(QApplication.focusWidget(), "4")
    core.do(lambda debugger: debugger.restart())
    core.enter("2")
    assert core.look(lambda debugger: debugger.pspace(0)[12]) == 42


def test_a_huge_pspace_scrolls_to_its_last_cell(show_core):
    core = show_core(SITTER, rules=Rules(core_size=1_000_003, pspace_size=1_000_003))
    table = core.open("pspace").table
    table.scrollToBottom()
    core.settle()
    assert max(table.live.entries) == (100_000, 2) and len(table.live.entries) < 600


def test_it_says_when_the_rules_have_none(show_core):
    assert "no P-space" in show_core(SITTER, rules=Rules(pspace_size=0)).open("pspace").empty_text


COUNTER = "ldp #7, #0\nadd #1, -1\nstp.b -2, #7\njmp 0"
WASHER = ";name Washer\nnop 0\nnop 0\nnop 0\nmov 2, -4000\njmp 0\nstp #99, #7"


def show_page(core, page):
    dock = core.open("pspace")
    button = dock.choices.button(page)
    core.click(button, QPoint(8, button.height() // 2))
    return dock


def test_a_cells_history_marks_a_brainwash_and_leads_to_each_store(show_core):
    core = show_core(COUNTER, WASHER, positions=(0, 4000), rounds=3)
    core.do(lambda debugger: debugger.enter_round(2))
    dock = show_page(core, HISTORY)
    table, model = dock.history.table, dock.history.table.model()
    assert dock.choices.button(HISTORY).text() == "History of cell 7"
    assert [model.index(0, column).data() for column in (0, 2, 3, 4)] == [
        "2",
        "100",
        "99",
        "brainwashed by Washer, line 7: stp #99, #7",
    ]
    for row, moment in ((3, (0, 5)), (1, (1, 6))):
        core.click(table.viewport(), table.visualRect(model.index(row, 4)).center())
        assert core.look(lambda debugger: (debugger.round, debugger.steps)) == moment
    core.do(lambda debugger: debugger.set_pspace(0, 7, 5))
    assert [model.index(0, column).data() for column in (3, 4)] == ["5", "edited"]


def test_the_rounds_give_the_result_the_part_and_the_values(show_core):
    core = show_core("switcher", "stone", rounds=4)
    dock = show_page(core, ROUNDS)
    table, model = dock.rounds.table, dock.rounds.table.model()
    core.qtbot.waitUntil(lambda: model.rowCount() == 4, timeout=120_000)
    second = core.look(lambda debugger: debugger.pspace_rounds(0)[1])
    assert [model.index(1, column).data() for column in range(3)] == ["2", second.result, second.part]
    assert model.index(0, 3).data() == "#1 = 0, #0 = -1"
    core.double_click(table.viewport(), table.visualRect(model.index(2, 1)).center())
    assert core.look(lambda debugger: debugger.round) == 2
