from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.window import DOOMED, SITTER, click, on_dialog, press

from corewin_py.redcode.rules import Rules


def status(window):
    return window.session.engine.snapshot.status


def enter_number(number):
    on_dialog(lambda dialog: (dialog.setIntValue(number), dialog.accept()))


def test_the_keys_move_forwards_and_backwards(make_window, settle):
    window = make_window("dwarf", "imp")
    journey = [("F11", 1), ("F11", 2), ("F10", 4), ("F10", 6), ("Shift+F10", 4), ("Shift+F11", 3)]
    for keys, steps in [*journey, ("Ctrl+Shift+F5", 0), ("F8", 2), ("Shift+F5", 0)]:
        press(window, keys)
        settle(window.session)
        assert status(window).steps == steps, keys


def test_run_turns_into_pause_and_back(make_window, settle, qtbot):
    window = make_window("dwarf", "imp")
    window.toolbar.speed.slider.setValue(0)
    assert window.toolbar.speed.label.text() == "1 step/s"
    run = window.toolbar.button("run")
    click(run)
    qtbot.waitUntil(lambda: status(window).steps > 0)
    assert (run.text(), window.status_line.message.text()) == ("Pause", "Running")
    click(run)
    settle(window.session)
    assert run.text() == "Run" and window.status_line.message.text().startswith("Paused")


def test_the_slider_ends_at_flat_out_and_follows_the_engine(make_window):
    window = make_window("imp")
    speed, engine = window.toolbar.speed, window.session.engine
    engine.set_speed(190)
    QTest.keyClick(speed.slider, Qt.Key.Key_Right)
    assert engine.speed == 500
    QTest.keyClick(speed.slider, Qt.Key.Key_End)
    assert (engine.speed, speed.label.text()) == (None, "full speed")


def test_the_end_of_a_round_names_the_winner_and_run_goes_on_to_the_next(make_window, settle):
    window = make_window(SITTER, DOOMED, rounds=2)
    actions = window.session.actions
    assert not actions["back"].isEnabled()
    for _ in range(3):
        press(window, "F10")
        settle(window.session)
    assert "Sitter" in window.status_line.message.text()
    assert window.status_line.link.text() == "Why did Doomed die?"
    assert actions["back"].isEnabled() and not actions["step"].isEnabled()
    press(window, "F5")
    settle(window.session)
    assert (window.status_line.round.text(), status(window).outcome) == ("Round 2 of 2", "win")
    assert not actions["run"].isEnabled() and not actions["next_round"].isEnabled()


def test_go_to_a_cycle_and_a_round(make_window, settle):
    window = make_window(SITTER, SITTER, rounds=9)
    enter_number(1204)
    press(window, "Ctrl+Shift+G")
    settle(window.session)
    assert window.status_line.cycle.text() == "Cycle 1,204 of 80,000"
    enter_number(7)
    window.session.actions["go_to_round"].trigger()
    settle(window.session)
    assert (status(window).round, status(window).steps) == (6, 0)
    for keys, index in (("Ctrl+PgDown", 7), ("Ctrl+PgUp", 6)):
        press(window, keys)
        settle(window.session)
        assert status(window).round == index


def test_next_lost_round_is_for_the_chosen_warrior(make_window, settle):
    window = make_window(SITTER, DOOMED, rounds=5)
    press(window, "F7")
    settle(window.session)
    assert window.status_line.message.text() == "Sitter loses none of the later rounds"
    assert status(window).round == 0
    window.session.docks.find("warriors").table.selectRow(1)
    press(window, "F7")
    settle(window.session)
    assert (status(window).round, status(window).warriors[1].processes) == (1, 0)


def test_run_to_cursor_takes_an_address_or_a_source_line(make_window, settle):
    window = make_window("nop 0\nnop 0\nnop 0\njmp -3\n", positions=[0])
    window.session.selection.select(3)
    press(window, "F4")
    settle(window.session)
    assert status(window).steps == 3
    window.session.selection.select_source(0, 2)
    press(window, "F4")
    settle(window.session)
    assert status(window).steps == 5


def test_reload_can_return_to_the_same_cycle(make_window, settle):
    window = make_window("dwarf", "imp")
    window.session.engine.move(lambda debugger: debugger.seek_cycle(50))
    settle(window.session)
    places = [warrior.position for warrior in status(window).warriors]
    for keys, cycle in (("Ctrl+Shift+R", 50), ("Ctrl+R", 0)):
        press(window, keys)
        settle(window.session)
        assert (status(window).cycle, [w.position for w in status(window).warriors]) == (cycle, places)


def test_a_notice_gives_way_to_the_next_step(make_window, settle):
    window = make_window("dwarf", "imp")
    for keys, text in (("Ctrl+R", "Reloaded"), ("F11", "Paused after step 1. Imp moves next.")):
        press(window, keys)
        settle(window.session)
        assert window.status_line.message.text() == text


def test_an_early_draw_says_where_to_turn_it_off(make_window, settle):
    window = make_window("imp", "imp")
    press(window, "F5")
    settle(window.session)
    assert "imp" in window.status_line.message.text()
    assert window.status_line.link.isVisible() and "Options" in window.status_line.link.text()
    drawn_at = status(window).cycle
    window.session.battle.change(rules=Rules(early_draw=False))
    settle(window.session)
    assert status(window).cycle == drawn_at > 0


def test_a_long_seek_shows_progress_and_can_be_cancelled(make_window, settle, qtbot):
    window = make_window(SITTER, SITTER, rules=Rules(max_cycles=2**31))
    enter_number(2**31 - 1)
    press(window, "Ctrl+Shift+G")
    qtbot.waitUntil(window.status_line.cancel.isVisible)
    click(window.status_line.cancel)
    settle(window.session)
    assert window.status_line.message.text() == "Cancelled"
    assert 0 < status(window).cycle < 2**31 - 1 and not window.status_line.busy_bar.isVisible()


def test_next_lost_round_does_not_pass_over_a_round_that_is_yet_to_be_played(make_window, settle):
    window = make_window(DOOMED, SITTER, rounds=5)
    for round in (0, 1):
        press(window, "F7")
        settle(window.session)
        assert (status(window).round, status(window).warriors[0].processes) == (round, 0)
