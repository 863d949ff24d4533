import csv
import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit
from support.tournaments import TINY, bomber, write_field
from support.window import press

from corewin_py.mars.play import play_match
from corewin_py.qt.features.tournament.dialog import SetupDialog
from corewin_py.qt.features.tournament.dock import Page
from corewin_py.qt.features.tournament.exporting import EXPORTS
from corewin_py.qt.features.tournament.feature import Tournaments
from corewin_py.qt.features.tournament.jobs import Stage
from corewin_py.redcode import Rules
from corewin_py.tournament.plan import Plan
from corewin_py.tournament.schedule import Kind

PATIENCE_MS = 400_000
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def field(tmp_path):
    return write_field(tmp_path / "field", 5)


@pytest.fixture
def session(make_session):
    return make_session("tiny", "dwarf", rules=TINY)


@pytest.fixture
def tournaments(session):
    feature = Tournaments(session)
    session.docks.reset()
    return feature


@pytest.fixture
def dock(tournaments):
    return tournaments.dock


@pytest.fixture
def finish(qtbot):
    return lambda dock: qtbot.waitUntil(lambda: dock.report.stage is Stage.ENDED, timeout=PATIENCE_MS)


@pytest.fixture
def play(tournaments, finish):
    def start(kind, *warriors, against=(), rules=TINY, rounds=30):
        tournaments.start(Plan(kind, warriors, against, rules, rounds, seed=1))
        finish(tournaments.dock)
        return tournaments.dock.standings

    return start


def column(table, title):
    model = table.model()
    at = [model.headerData(each, Qt.Orientation.Horizontal) for each in range(model.columnCount())].index(
        title
    )
    return [model.index(row, at).data() for row in range(model.rowCount())]


def click_row(qtbot, table, row, double=False):
    table.scrollTo(index := table.model().index(row, 1))
    point = table.visualRect(index).center()
    qtbot.mouseClick(table.viewport(), LEFT, pos=point)
    if double:
        qtbot.mouseDClick(table.viewport(), LEFT, pos=point)


def click_title(qtbot, table, at):
    header = table.horizontalHeader()
    point = header.rect().center()
    point.setX(header.sectionViewportPosition(at) + header.sectionSize(at) // 2)
    qtbot.mouseClick(header.viewport(), LEFT, pos=point)


def double_click_plot(qtbot, plot, x, y):
    QApplication.processEvents()
    qtbot.mouseDClick(plot.viewport(), LEFT, pos=plot.mapFromScene(plot.view.mapViewToScene(QPointF(x, y))))


def replayed(qtbot, dock):
    qtbot.waitUntil(lambda: dock.rounds.pairing is not None, timeout=PATIENCE_MS)
    return dock.rounds.pairing


def open_dialog(session):
    session.actions["new_tournament"].trigger()
    return next(dialog for dialog in session.window.findChildren(SetupDialog) if dialog.isVisible())


def test_at_first_the_dock_says_what_would_fill_it(session, dock):
    assert "New Tournament (Ctrl+T)" in dock.empty_text
    for name in ("run_again", "pause_tournament", "cancel_tournament", "export_results"):
        assert not session.actions[name].isEnabled()


def test_the_dialog_starts_a_challenge_and_remembers_the_opponents(qtbot, session, dock, field, finish):
    dialog = open_dialog(session)
    assert dialog.verdict.text() == "1 match of 200 rounds"
    dialog.opponents.add([field])
    dialog.opponents.list.setCurrentRow(0)
    qtbot.mouseClick(dialog.opponents.remove, LEFT)
    dialog.rounds.setValue(10)
    qtbot.keyClicks(dialog.seed, "7")
    assert dialog.verdict.text() == "5 matches of 10 rounds"
    qtbot.keyClick(dialog.seed, Qt.Key.Key_Return)
    finish(dock)
    assert dock.bar.status.text().endswith("against 5 opponents, 10 rounds a match, tiny rules, seed 7")
    assert sorted(column(dock.details, "Opponent")) == ["Imp", "Step 12", "Step 16", "Step 4", "Step 8"]
    assert open_dialog(session).opponents.paths == (field,)


def test_the_dialog_explains_what_cannot_be_played(session, dock):
    dialog = open_dialog(session)
    for widget, wrong, right, message in (
        (dialog.formula, "1/(S-1)", "3/S", "The score formula has no value"),
        (dialog.seed, "lucky", "", "The seed needs a whole number"),
    ):
        widget.setText(wrong)
        assert dialog.problem.text().startswith(message)
        assert not dialog.start.isEnabled()
        widget.setText(right)
    dialog.every.setChecked(True)
    assert dialog.verdict.text() == "1 match of 1,522 rounds"
    dialog.kind.setCurrentIndex(dialog.kind.findData("melee"))
    assert (dialog.plan.warriors, dialog.plan.permute) == (session.battle.paths, False)
    dialog.warriors.add(session.battle.paths * 20)
    assert "room for 40 of the 42" in dialog.problem.text()
    dialog.reject()
    assert dock.empty_text


def test_sorting_keeps_the_chosen_warrior_and_its_details(qtbot, session, dock, play, field):
    standings = play(Kind.ROUND_ROBIN, field)
    assert column(dock.summary, "Score") == [f"{record.score:.1f}" for record in standings.summary]
    click_row(qtbot, dock.summary, column(dock.summary, "Warrior").index("Imp"))
    click_title(qtbot, dock.summary, 1)
    assert column(dock.summary, "Warrior") == ["Imp", "Step 12", "Step 16", "Step 4", "Step 8"]
    assert dock.summary.currentIndex().row() == 0
    assert "Imp" not in column(dock.details, "Opponent")
    click_title(qtbot, dock.summary, 5)
    wins = [int(text) for text in column(dock.summary, "Wins")]
    assert wins == sorted(wins, reverse=True)
    dock.percent.trigger()
    assert column(dock.summary, "Wins") == [f"{each / 1.2:.1f}%" for each in wins]


@pytest.mark.parametrize(
    ("kind", "rules"),
    [(Kind.ROUND_ROBIN, TINY), (Kind.MELEE, TINY), (Kind.ROUND_ROBIN, Rules(800, 3000, min_core_size=500))],
)
def test_double_clicking_a_round_opens_that_very_round(qtbot, session, dock, play, field, look, kind, rules):
    tournament = play(kind, field, rules=rules).tournament
    click_row(qtbot, dock.summary, 3)
    click_row(qtbot, dock.details, 1, double=True)
    assert dock.bar.tabs.currentIndex() == Page.ROUNDS
    replayed(qtbot, dock)
    match = tournament.match(tournament.number(dock.summary.chosen, dock.details.chosen))
    click_title(qtbot, dock.rounds.table, 3)
    click_row(qtbot, dock.rounds.table, 27, double=True)
    index = int(column(dock.rounds.table, "Round")[27]) - 1
    expected = play_match(match).rounds[index]

    def to_the_end(debugger):
        start = debugger.round, debugger.steps, tuple(debugger.positions), debugger.core_size
        debugger.run()
        return start, tuple(seat for seat in range(tournament.seats) if debugger.processes(seat))

    assert look(session, to_the_end) == (
        (index, 0, expected.positions, expected.core_size),
        expected.survivors,
    )


def test_the_matrix_leads_to_a_pairing_and_its_plot_to_a_lost_round(qtbot, session, dock, play, field, look):
    rows, columns, _ = play(Kind.ROUND_ROBIN, field, rounds=300).matrix
    dock.show_page(Page.MATRIX)
    session.docks.maximise(dock)
    double_click_plot(qtbot, dock.matrix, 0.5, 0.5)
    assert dock.bar.tabs.currentIndex() == Page.MATRIX  # Nobody meets itself.
    double_click_plot(qtbot, dock.matrix, 0.5, 2.5)
    pairing, plot = replayed(qtbot, dock), dock.rounds.plot
    assert (dock.summary.chosen, dock.details.chosen) == (rows[2], columns[0])
    record = next(each for each in dock.standings.details(rows[2]) if each.opponent == columns[0])
    assert plot.counts.sum(axis=1).tolist() == [record.wins, *record.ties, record.losses]
    bar = plot.counts[2, 1:-2].argmax() + 1
    double_click_plot(qtbot, plot, plot.edges[bar : bar + 2].mean(), 0.97)
    opened = look(session, lambda debugger: debugger.round)
    assert pairing.seat not in play_match(pairing.match).rounds[opened].survivors
    assert plot.edges[bar] < pairing.distances[opened] < plot.edges[bar + 1]
    assert session.docks.maximised is None


def test_the_keys_choose_and_open_a_pairing_in_a_zoomed_matrix(session, dock, play, field):
    rows, columns, _ = play(Kind.ROUND_ROBIN, field).matrix
    dock.show_page(Page.MATRIX)
    dock.reveal()
    dock.matrix.view.setRange(xRange=(0, 2), yRange=(0, 2), padding=0)
    for key in ("Left", "Right", *["Down"] * 9):
        press(session.window, key)
    assert dock.matrix.view.viewRange() == [[0, 2], [3, 5]]
    press(session.window, "Return")
    assert dock.bar.tabs.currentIndex() == Page.ROUNDS
    assert (dock.summary.chosen, dock.details.chosen) == (rows[4], columns[1])


def test_pause_and_cancel_keep_the_results_and_debugging_goes_on(
    qtbot, session, tournaments, field, look, finish
):
    dock, actions = tournaments.dock, session.actions
    tournaments.start(Plan(Kind.MELEE, (field,), (), TINY, 1_000_000))
    qtbot.waitUntil(lambda: " left" in dock.bar.status.text(), timeout=PATIENCE_MS)
    assert look(session, lambda debugger: (debugger.step(10), debugger.steps)[1]) == 10
    actions["pause_tournament"].trigger()
    assert dock.bar.status.text().startswith("Paused")
    actions["cancel_tournament"].trigger()
    finish(dock)
    rounds = dock.standings.results.rounds_played
    assert dock.bar.status.text().startswith(f"Stopped after {rounds:,} of 1,000,000 rounds")
    assert not actions["pause_tournament"].isChecked()
    dock.show_page(Page.ROUNDS)
    replayed(qtbot, dock)
    assert 0 < dock.rounds.table.model().rowCount() == rounds
    actions["run_again"].trigger()  # Closing must stop it, or the test leaks a thread.


def test_run_again_is_one_key_and_plays_the_unsaved_text(qtbot, make_window, field, finish):
    window = make_window(";name Mine\ndat 0", "imp", rules=TINY)
    tournaments, battle = window.session.findChild(Tournaments), window.session.battle
    plan = Plan(Kind.CHALLENGE, battle.paths[:1], (field,), TINY, 20)
    tournaments.start(plan)
    finish(dock := tournaments.dock)
    assert column(dock.summary, "Score")[0] == "0.0"
    window.session.selection.open_file.emit(battle.paths[0], 1)
    qtbot.waitUntil(lambda: hasattr(QApplication.focusWidget(), "insertPlainText"))
    editor = QApplication.focusWidget()
    editor.selectAll()
    editor.insertPlainText(bomber(4, "Mine"))
    qtbot.keyClick(editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    finish(dock)
    assert column(dock.summary, "Change")[0] == "+" + column(dock.summary, "Score")[0] != "+0.0"
    assert QApplication.focusWidget() is editor
    assert battle.paths[0].read_text().endswith("dat 0")

    editor.insertPlainText("mov 0, nowhere")
    with qtbot.waitSignal(window.session.notices.warned, timeout=PATIENCE_MS) as warned:
        tournaments.start(replace(plan, rounds=5))
    assert "does not assemble" in warned.args[0]


def test_skipped_files_are_listed_and_open_in_the_editor(qtbot, session, dock, play, field):
    (field / "broken.red").write_text("\nmov 0, nowhere")
    assert len(play(Kind.ROUND_ROBIN, field).summary) == 5
    assert dock.bar.tabs.tabText(Page.SKIPPED) == "Skipped (1)"
    assert dock.skipped.item(0).text().startswith("broken.red:2:8: error:")
    dock.show_page(Page.SKIPPED)
    dock.skipped.setCurrentRow(0)
    with qtbot.waitSignal(session.selection.open_file) as opened:
        qtbot.keyClick(dock.skipped, Qt.Key.Key_Return)
    assert opened.args == [(field / "broken.red").resolve(), 2]


def export_as(qtbot, session, signal, path, choice=None):
    """The dialog's choice of format when it opened, and what the window then said."""
    session.actions["export_results"].trigger()
    dialog = next(each for each in session.window.findChildren(QFileDialog) if each.isVisible())
    offered = dialog.selectedNameFilter()
    dialog.selectNameFilter(choice or offered)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    with qtbot.waitSignal(signal) as told:
        dialog.accept()
        assert not session.actions["export_results"].isEnabled()
    return offered, told.args[0]


def test_the_battle_can_be_played_out_and_exported(qtbot, session, dock, finish, tmp_path):
    session.actions["challenge"].trigger()
    finish(dock)
    export_as(qtbot, session, session.notices.said, tmp_path / "out.JSON")
    scores = play_match(replace(session.battle.match, rounds=200)).scores
    found = [row["score"] for row in json.loads((tmp_path / "out.JSON").read_text())["standings"]]
    assert found == sorted((each / 2 for each in scores), reverse=True)
    offered, _ = export_as(qtbot, session, session.notices.said, tmp_path / "out.csv", list(EXPORTS)[1])
    assert offered == "JSON (*.json)"
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [float(row["score"]) for row in rows] == found


def test_an_export_that_runs_out_of_room_says_so_and_keeps_the_old_file(
    qtbot, session, play, field, tmp_path
):
    resource = pytest.importorskip("resource")
    play(Kind.ROUND_ROBIN, field)
    (path := tmp_path / "out.json").write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        _, warning = export_as(qtbot, session, session.notices.warned, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert warning.startswith(f"{path} was not saved: ")
    assert path.read_text() == "old"
    assert session.actions["export_results"].isEnabled()


@pytest.mark.parametrize("warrior", [0, 1])
def test_a_match_goes_by_its_warriors_and_selects_the_chosen_one(session, dock, finish, warrior):
    session.selection.select_warrior(warrior)
    session.actions["challenge"].trigger()
    finish(dock)
    first, second = (each.name for each in session.battle.warriors)
    assert f"· {first} against {second}, 200 rounds, tiny rules" in dock.bar.status.text()
    assert dock.summary.chosen == warrior


def test_the_keys_alone_lead_to_a_round_that_the_challenger_lost(qtbot, session, dock, play, field, look):
    standings = play(Kind.CHALLENGE, session.battle.paths[1], against=(field,), rounds=60)
    leads = [
        int(w) - int(n) for w, n in zip(*(column(dock.details, t) for t in ("Wins", "Losses")), strict=True)
    ]
    assert leads == sorted(leads) != sorted(leads, reverse=True)
    session.selection.select_warrior(1)
    session.actions["show_results"].trigger()
    press(session.window, "Down")  # An opponent's row
    press(session.window, "Return")
    pairing = replayed(qtbot, dock)
    rival = standings.summary[1]
    assert column(dock.rounds.table, "Outcome").count("Loss") == rival.wins != rival.losses
    assert (dock.summary.chosen, dock.details.chosen) == (0, rival.entrant)
    press(session.window, "Return")
    opened = look(session, lambda debugger: debugger.round)
    assert play_match(pairing.match).rounds[opened].survivors == (1,)
    assert session.selection.warrior == 0
    session.actions["run_again"].trigger()
    assert dock.bar.tabs.currentIndex() == Page.STANDINGS


def test_tab_goes_from_the_standings_to_the_opponents_and_back_to_the_pages(session, dock, play, field):
    play(Kind.ROUND_ROBIN, field)
    session.actions["show_results"].trigger()
    for key, widget in (("Tab", dock.details), ("Shift+Tab", dock.summary), ("Shift+Tab", dock.bar.tabs)):
        press(session.window, key)
        assert widget.hasFocus()


def test_an_opponents_gain_is_coloured_as_the_challengers_loss(session, dock, play, field, tmp_path):
    for text in (bomber(4, "Mine"), ";name Mine\ndat 0"):
        (mine := tmp_path / "mine.red").write_text(text)
        play(Kind.CHALLENGE, mine, against=(field,))
    assert [text[0] for text in column(dock.summary, "Change")[:2]] == ["-", "+"]
    inks = [dock.summary.model().index(row, 4).data(Qt.ItemDataRole.ForegroundRole) for row in (0, 1)]
    assert inks == [session.theme.colour("error")] * 2
