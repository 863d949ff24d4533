import re
import sys
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QColor, QFileOpenEvent, QKeySequence, QPalette
from PySide6.QtWidgets import QApplication, QTabBar
from support.window import LEFT, SITTER, press

import corewin_py.qt
from corewin_py.qt.shell.app import FileOpenFilter
from corewin_py.qt.shell.toolbar import PresetBox
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.theme import ROLES, WARRIORS
from corewin_py.redcode.rules import Rules


def test_no_two_actions_share_a_key(make_window):
    window = make_window()
    keys, in_panels = Counter(), set()
    for each in window.findChildren(QAction):
        everywhere = each.shortcutContext().name in ("WindowShortcut", "ApplicationShortcut")
        (keys if everywhere else in_panels).update(key.toString() for key in each.shortcuts())
    assert len(keys) > 40 and [key for key, count in keys.items() if count > 1] == []
    assert in_panels and in_panels & keys.keys() == set()


def test_every_action_has_a_handler_and_every_menu_has_items(make_window):
    actions = make_window().session.actions
    assert [row.name for row in actions.rows if not actions[row.name].isVisible()] == []
    assert not any(actions.menu(name).isEmpty() for name in ("library", "docks", "pairings", "map_colours"))


def test_no_menu_uses_a_mnemonic_twice(make_window):
    window = make_window()
    for menu in (each.menu() for each in window.menuBar().actions()):
        letters = Counter(QKeySequence.mnemonic(each.text()).toString() for each in menu.actions())
        assert [letter for letter, count in letters.items() if letter and count > 1] == [], menu.title()


def test_every_view_opens_with_nothing_loaded(make_window, settle):
    window = make_window()
    for dock in window.session.docks.all:
        dock.reveal()
        settle(window.session)
        assert dock.on_screen and not dock.grab().isNull(), dock.objectName()
    assert not window.banner.texts
    assert "drop files" in window.session.docks.find("warriors").empty_text


def test_the_default_layout_fits_a_small_laptop(make_window, settle):
    window = make_window("paper", "scanner")
    window.resize(1366, 700)
    window.session.actions["reset_layout"].trigger()
    settle(window.session)
    assert (window.width(), window.height()) == (1366, 700)
    names = ("editor", "inspector", "map", "timeline")
    editor, inspector, core_map, timeline = (window.session.docks.find(name).geometry() for name in names)
    assert editor.right() < core_map.left() == inspector.left() and timeline.bottom() < inspector.top()
    first, second = (window.session.docks.find(f"coreview-{n}").geometry() for n in (1, 2))
    assert core_map.right() < first.left() == second.left() and abs(first.height() - second.height()) < 10
    assert core_map.bottom() < timeline.top() and core_map.width() > 375 and core_map.height() > 250


def test_docks_are_remembered_until_the_layout_is_reset(make_window):
    first = make_window("imp")
    first.session.docks.find("timeline").close()
    first.close()
    second = make_window("imp")
    assert second.session.docks.find("timeline").isHidden()
    second.session.actions["reset_layout"].trigger()
    assert second.session.docks.find("timeline").isVisible()


def test_the_map_gets_back_what_a_warning_took_and_most_of_a_taller_window(make_window, qtbot):
    window = make_window("imp")
    bottom, core_map = window.session.docks.find("inspector"), window.session.docks.find("map")
    before, map_before = bottom.height(), core_map.height()
    for change in (lambda: window.session.notices.warn("Look out"), window.banner.dismiss) * 5:
        change()
        qtbot.wait(20)
    assert abs(core_map.height() - map_before) < 30
    window.resize(1366, 1000)
    qtbot.waitUntil(lambda: core_map.height() > map_before + 100)
    assert bottom.height() - before < core_map.height() - map_before


def test_a_tab_stands_in_for_the_title_until_a_double_click_floats_its_dock(make_window, qtbot):
    window = make_window("imp")
    dock = window.session.docks.find("inspector")
    assert dock.titleBarWidget().height() == 0
    (tabs,) = (
        bar for bar in window.findChildren(QTabBar) if bar.isVisible() and bar.tabText(0) == "Inspector"
    )
    qtbot.mouseDClick(tabs, LEFT, pos=tabs.tabRect(0).center())
    qtbot.waitUntil(lambda: dock.isFloating() and dock.titleBarWidget().height() > 10)


def test_a_dock_fills_the_window_and_gives_it_back(make_window, settle):
    window = make_window("imp")
    timeline = window.session.docks.find("timeline")
    before = timeline.geometry()
    timeline.reveal()
    press(window, "Ctrl+Shift+M")
    settle(window.session)
    assert [dock for dock in window.session.docks.all if dock.on_screen] == [timeline]
    assert timeline.width() > window.width() - 20
    press(window, "Esc")
    settle(window.session)
    assert timeline.geometry() == before


def test_a_key_leads_to_the_editor_from_a_dock_that_fills_the_window(make_window):
    window = make_window("imp")
    docks = window.session.docks
    docks.maximise(docks.find("timeline"))
    press(window, "Ctrl+1")
    assert docks.maximised is None and docks.find("editor").page.code.hasFocus()


def test_any_feature_can_keep_the_window_open(make_window):
    window, answers = make_window("imp"), [True, False]
    window.session.before_close(answers.pop)
    assert not window.close() and not window.session.closed
    assert window.close() and window.session.closed


def test_the_theme_is_chosen_and_remembered_with_its_warrior_colours(make_window):
    first = make_window("imp")
    first.session.actions["theme_dark"].trigger()
    assert QApplication.palette().color(QPalette.ColorRole.Base).lightness() < 60
    first.session.theme.set_warrior(0, QColor("#123456"))
    first.close()
    second = make_window("imp")
    assert second.session.theme.dark and second.session.theme.warrior(0).name() == "#123456"
    second.session.actions["theme_light"].trigger()
    assert second.session.theme.warrior(0).name() == WARRIORS[0][0]


def contrast(*names):
    def luminance(colour):
        parts = (colour.redF(), colour.greenF(), colour.blueF())
        linear = (c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
        return sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))

    darker, lighter = sorted(luminance(QColor(name)) + 0.05 for name in names)
    return lighter / darker


@pytest.mark.parametrize("dark", [False, True])
def test_colours_have_the_contrast_that_wcag_asks(dark):
    for role in ("text", "muted", "accent", "error", "warning", "ok"):
        assert contrast(ROLES[role][dark], ROLES["base"][dark]) >= 4.5, role
    for pair in WARRIORS:
        assert contrast(pair[dark], ROLES["core"][dark]) >= 3, pair


def test_settings_of_the_wrong_type_give_the_default(qapp):
    Settings().set("run/speed", "fast")
    assert (Settings().get("run/speed", 5), Settings().get("run/speed", "")) == (5, "fast")


def test_settings_from_a_newer_version_are_refused_and_left_alone(make_window):
    Settings().set("version", 99)
    window = make_window("imp")
    assert "newer version" in window.banner.texts[0]
    window.close()
    store = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "corewin-py", "settings")
    assert {key: store.value(key) for key in store.allKeys()} == {"version": "99"}


@pytest.mark.parametrize("place", ["command", "query", "view"])
def test_a_fault_is_shown_and_logged_and_the_user_can_still_save(make_window, settle, qtbot, place):
    with qtbot.captureExceptions():
        window = make_window(SITTER)
        engine, path = window.session.engine, window.session.battle.paths[0]
        break_it = {
            "command": engine.send,
            "query": lambda fault: engine.subscribe("broken", fault),
            "view": engine.published.connect,
        }
        break_it[place](lambda anything: 1 // 0)
        press(window, "F11")
        settle(window.session)
        qtbot.waitUntil(window.banner.isVisible)
        window.session.docks.find("editor").reveal()
        qtbot.keyClicks(QApplication.focusWidget(), ";kept")
        press(window, "Ctrl+S")
        window.session.close()
    assert "ZeroDivisionError" in window.banner.texts[0] and engine.snapshot.status.steps == 1
    assert window.error_log.path.read_text().count("1 // 0") == 1
    assert ";kept" in path.read_text()


@pytest.mark.parametrize("dock", ["console", "editor"])
@pytest.mark.parametrize(("key", "name"), [("Ctrl+E", "show_results"), ("Ctrl+=", "zoom_in")])
def test_shortcuts_work_from_text_fields(make_window, qtbot, dock, key, name):
    window = make_window("imp")
    window.session.docks.find(dock).reveal()
    with qtbot.waitSignal(window.session.actions[name].triggered):
        press(window, key)


def test_no_shortcut_is_one_of_macos_own(make_session):
    keys = [key.toString() for row in make_session().actions.rows for key in row.keys("darwin")]
    assert not {"Ctrl+H", "Ctrl+Space", "Ctrl+M", "Ctrl+`", "Ctrl+Tab"} & set(keys)
    assert not {"F11", "Shift+F11"} & set(keys)  # Show Desktop
    assert len(keys) == len(set(keys))


def test_no_shortcut_takes_a_character_from_altgr(make_window):
    """Windows reports AltGr as Ctrl+Alt."""
    window = make_window("imp")
    keys = [key for row in window.session.actions.rows for key in row.keys("win32")]
    if sys.platform != "darwin":
        keys += [key for action in window.findChildren(QAction) for key in action.shortcuts()]
    assert keys and not [key.toString() for key in keys if "Ctrl+Alt+" in key.toString()]


def test_the_rules_box_keeps_the_name_of_a_preset_whose_rules_are_anothers(make_window, qtbot):
    window = make_window("imp", rules=Rules.preset("nano"))
    box = window.findChild(PresetBox)
    box.setCurrentText("94b")
    box.textActivated.emit("94b")
    qtbot.waitUntil(lambda: window.session.battle.rules == Rules())
    assert box.currentText() == "94b"


def test_a_file_sent_by_the_finder_joins_the_battle(make_window, qtbot, tmp_path):
    window = make_window("imp")
    (tmp_path / "sitter.red").write_text(SITTER)
    window.installEventFilter(FileOpenFilter(window.opening.open, window))
    QApplication.sendEvent(window, QFileOpenEvent(str(tmp_path / "sitter.red")))
    qtbot.waitUntil(lambda: window.session.battle.paths[-1].name == "sitter.red")


def test_every_icon_that_the_code_names_is_drawn_in_the_themes_colour(make_session):
    session = make_session()
    sources = "".join(path.read_text("utf-8") for path in Path(corewin_py.qt.__path__[0]).rglob("*.py"))
    names = {
        *re.findall(r'"mdi6\.([\w-]+)"', sources),
        *(row.icon for row in session.actions.rows if row.icon),
    }
    assert len(names) > 50 and not any(
        session.theme.icon(f"mdi6.{name}").pixmap(16).isNull() for name in names
    )
    square = session.theme.icon("mdi6.square")
    for choice in ("dark", "light"):
        session.theme.choose(choice)
        assert square.pixmap(32).toImage().pixelColor(16, 16) == session.theme.colour("text")
