from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QApplication, QColorDialog
from support.clicks import click, ok_button, pick, retype

from corewin_py.qt.features.options.dialog import OptionsDialog
from corewin_py.qt.features.options.feature import install
from corewin_py.redcode.rules import PRESETS, Rules

pytestmark = pytest.mark.slow


class Options:
    def __init__(self, session):
        self.session = session
        session.actions["options"].trigger()
        self.dialog = next(each for each in session.window.findChildren(OptionsDialog) if each.isVisible())

    def field(self, name):
        self.dialog.show_field(name)
        return self.dialog.tabs.currentWidget().fields[name]

    def note(self, name):
        self.dialog.show_field(name)
        return self.dialog.tabs.currentWidget().notes[name]

    def button(self, name):
        return self.dialog.findChild(QAbstractButton, name)

    def type(self, **texts):
        for name, text in texts.items():
            retype(self.field(name), text)
        self.wait()

    def wait(self):
        while self.dialog.checking:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def ok(self):
        click(ok_button(self.dialog))
        self.wait()
        assert not self.dialog.isVisible()


@pytest.fixture
def options(make_session):
    session = make_session("dwarf", "imp")
    install(session)
    return Options(session)


def test_every_parameter_reaches_the_battle(options):
    options.type(
        core_size="$2000", min_core_size="4,096", max_cycles="5000", max_processes="64", max_length="10"
    )
    options.type(min_distance="300", pspace_size="16", rounds="7", seed="42", score_formula="W/S")
    options.type(read_limit="1/4", write_limit="500")
    pick(options.field("limit_style"), "pMARS")
    pick(options.field("dialect"), "ICWS'88")
    click(options.field("early_draw"))
    options.ok()
    match = options.session.battle.match
    assert match.rules == Rules(
        8192, 5000, 64, 10, 300, 16, 1024, 500, "pmars", False, "88", None, "W/S", 4096
    )
    assert (match.rounds, match.seed) == (7, 42)
    again = Options(options.session)
    assert again.dialog.message.text() == ""
    assert again.field("preset").currentIndex() == -1


def test_each_preset_fills_the_fields_and_is_named_by_them(options):
    for name in PRESETS:
        pick(options.field("preset"), name)
        assert options.field("preset").currentData() == name
        assert options.field("max_cycles").currentText() == str(Rules.preset(name).max_cycles)
    assert not options.field("core_size").isEnabled()


def test_a_usual_value_is_a_pick_away(options):
    pick(options.field("core_size"), "7919")
    assert options.field("core_size").currentText() == "7919"


@pytest.mark.parametrize("text", ["800", "$320", "1/10", "10%"])
def test_a_limit_shows_its_range(options, text):
    options.type(read_limit=text)
    assert options.note("read_limit").text() == "800: an instruction reads from -399 to +400"


@pytest.mark.parametrize(
    ("texts", "field", "message"),
    [
        ({"core_size": "lots"}, "core_size", "whole number"),
        ({"core_size": "8"}, "core_size", "from 16"),
        ({"min_core_size": "9000"}, "min_core_size", "to 8,000"),
        ({"min_distance": "50"}, "min_distance", "from 100"),
        ({"min_distance": "5000"}, "min_distance", "room for 1 of the 2 warriors"),
        ({"pspace_size": "8001"}, "pspace_size", "core size"),
        ({"write_limit": "1/0"}, "write_limit", "zero"),
        ({"shape": "40x20x10", "read_limit": "80"}, "read_limit", "no meaning"),
        ({"shape": "40x"}, "shape", "such as 40x20x10"),
        ({"score_formula": "W/(S-2)"}, "score_formula", "division by zero"),
        ({"rounds": "0"}, "rounds", "1 or more"),
    ],
)
def test_the_impossible_is_explained_beside_its_field(options, qtbot, texts, field, message):
    before = options.session.battle.setup
    options.type(**texts)
    assert message in options.note(field).text()
    assert options.note(field).property("role") == "error"
    assert not ok_button(options.dialog).isEnabled()
    qtbot.keyClick(options.field(field), Qt.Key.Key_Return)
    assert options.dialog.isVisible()
    assert options.session.battle.setup == before


def test_a_core_that_memory_will_not_hold_is_refused(options, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=2**30))
    options.type(core_size="134217728")
    assert "1.0 GB is free" in options.note("core_size").text()
    assert not ok_button(options.dialog).isEnabled()


def test_fixed_positions(options, look):
    options.dialog.show_field("positions")
    click(options.button("fixed"))
    options.type(positions="0, 2")
    assert "on top of 'Dwarf'" in options.note("positions").text()
    options.type(positions="0, $100")
    options.ok()
    assert look(options.session, lambda debugger: debugger.positions) == (0, 256)


def test_a_warrior_that_would_not_assemble_blocks_the_change_until_it_is_dropped(options):
    options.type(core_size="8191")
    assert "dwarf.red does not assemble" in options.dialog.message.text()
    assert not ok_button(options.dialog).isEnabled()
    click(options.dialog.drop)
    options.wait()
    options.ok()
    battle = options.session.battle
    assert ([each.name for each in battle.warriors], battle.rules.core_size) == (["Imp"], 8191)


def test_ok_waits_for_the_warriors_to_be_checked(options):
    options.field("core_size").setCurrentText("8191")
    options.dialog.accept()
    assert options.dialog.checking
    options.wait()
    assert options.dialog.isVisible() and options.session.battle.rules == Rules()


def change_the_map(options):
    options.dialog.show_field("colours")
    click(options.button("READ"))
    click(options.button("colour2"))
    picker = options.dialog.findChild(QColorDialog)
    picker.setCurrentColor(QColor("#123456"))
    picker.accept()


def test_the_maps_events_and_colours_change_without_restarting_the_round(options, look):
    session = options.session
    session.engine.move(lambda debugger: debugger.step(5))
    change_the_map(options)
    options.ok()
    assert {"READ", "WRITTEN"} & set(session.settings.get("map/events", [])) == {"WRITTEN"}
    assert session.theme.warrior(1).name() == "#123456"
    assert look(session, lambda debugger: debugger.steps) == 5


def test_cancel_changes_nothing(options, qtbot):
    session = options.session
    before = session.battle.setup, session.theme.warrior(1)
    options.type(max_cycles="5")
    change_the_map(options)
    qtbot.keyClick(options.dialog, Qt.Key.Key_Escape)
    assert (session.battle.setup, session.theme.warrior(1)) == before
    assert session.settings.get("map/events", []) == []


def test_the_status_lines_link_opens_early_draw(options, qtbot):
    options.dialog.reject()
    options.session.selection.show_options.emit("early_draw")
    dialog = next(each for each in options.session.window.findChildren(OptionsDialog) if each.isVisible())
    assert dialog.focusWidget().objectName() == "early_draw"


def test_changing_only_early_draw_keeps_the_cycle(options, look):
    options.session.engine.move(lambda debugger: debugger.seek_cycle(40))
    click(options.field("early_draw"))
    options.wait()
    assert options.dialog.message.text() == ""
    options.ok()
    assert look(options.session, lambda debugger: (debugger.cycle, debugger.rules.early_draw)) == (40, False)


def test_an_error_names_its_tab_only_from_another_tab(options):
    options.type(rounds="many")
    assert options.dialog.message.text() == "Fix Rounds first."
    options.dialog.show_field("core_size")
    assert options.dialog.message.text() == "Fix Rounds on the Match tab first."
