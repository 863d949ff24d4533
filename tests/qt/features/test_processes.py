from PySide6.QtCore import Qt
from support.core_docks import SITTER

from corewin_py.redcode.rules import Rules

Key = Qt.Key
FORK = ";name Fork\nspl 2\njmp 0\nloop jmp 0"


def place(table, row, column):
    return table.viewport(), table.visualRect(table.live.index(row, column)).center()


def test_each_queue_is_listed_in_running_order(show_core):
    core = show_core(FORK, SITTER, positions=(0, 4000))
    model = core.open("processes").table.live
    core.step(3)
    assert [[model.index(row, column).data() for row in range(model.rowCount())] for column in (0, 1)] == [
        ["   2  JMP.B $0, $0", "   1  JMP.B $0, $0"],
        ["4000  JMP.B $0, $0", None],
    ]
    assert model.headerData(0, Qt.Orientation.Horizontal) == "Fork: 2 processes"


def test_only_the_processes_on_screen_are_fetched(show_core):
    core = show_core("spl 0\njmp -1", positions=(0,))
    table = core.open("processes").table
    core.step(30000)
    table.scrollToBottom()
    core.settle()
    assert table.live.rowCount() == 8000 and len(table.live.entries) < 60
    assert table.live.index(7999, 0).data(Qt.ItemDataRole.EditRole) == str(
        core.look(lambda d: d.processes(0)[-1])
    )


def test_a_process_is_shown_moved_added_and_killed(show_core):
    core = show_core(FORK, SITTER, positions=(0, 4000))
    dock = core.open("processes")
    core.step(2)
    core.click(*place(dock.table, 1, 1))
    assert not dock.kill.isEnabled()
    core.click(*place(dock.table, 0, 1))
    assert core.view.shows(4000)
    core.press(Key.Key_Insert)
    core.press(Key.Key_Return)
    core.enter("loop+1")
    assert core.look(lambda debugger: debugger.processes(1)) == [3, 4000]
    core.click(*place(dock.table, 0, 0))
    core.press(Key.Key_Delete)
    assert core.look(lambda debugger: debugger.processes(0)) == [2]


def test_a_bad_address_moves_nothing(show_core):
    core = show_core()
    core.click(*place(core.open("processes").table, 0, 0))
    core.press(Key.Key_Return)
    with core.qtbot.waitSignal(core.session.notices.said) as said:
        core.enter("nowhere")
    assert "nowhere" in said.args[0] and core.look(lambda debugger: debugger.processes(0)) == [100]


def test_headings_show_in_a_volume(show_core):
    core = show_core("trn [0,1,0]", rules=Rules.preset("volume"), positions=(0,))
    model = core.open("processes").table.live
    core.step(1)
    assert model.index(0, 0).data().split()[:2] == ["[0,1,0]", "+y"]


def column(model, number=0):
    return [model.index(row, number).data() for row in range(model.rowCount())]


def test_processes_are_grouped_by_line_and_by_part(show_core):
    core = show_core("stone", "impring", positions=(0, 4000))
    dock = core.open("processes")
    core.step(40)
    core.choose(dock.grouping, "By line")
    lines = column(dock.table.live)
    assert sum(int(line.split()[0]) for line in lines) == core.look(lambda d: len(d.processes(0)))
    assert all("line" in line for line in lines) and len(lines) > 1
    assert column(dock.table.live, 1)[0] == "3  3-point imp ring"
    core.choose(dock.grouping, "By part")
    core.qtbot.waitUntil(lambda: column(dock.table.live)[0].endswith("stone"), timeout=120_000)
    assert len(column(dock.table.live)) == 1


def test_a_group_leads_to_the_trail_of_its_first_process_and_cannot_be_killed(show_core):
    core = show_core(FORK, positions=(0,))
    dock = core.open("processes")
    core.step(1)
    core.choose(dock.grouping, "By line")
    core.click(*place(dock.table, 1, 0))
    assert column(dock.table.live)[1] == "1  line 4: loop jmp 0" and not dock.kill.isEnabled()
    with core.qtbot.waitSignal(core.session.selection.show_trail) as asked:
        dock.trail.trigger()
    assert asked.args == [0, 1]
