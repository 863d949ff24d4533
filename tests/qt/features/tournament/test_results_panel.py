import csv
import json
import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QFileDialog
from support.tables import column
from support.tournaments import TINY, bomber, write_field
from support.window import answer_with, click, press, type_file_name

from corewin_py.mars.play import play_match
from corewin_py.qt.features.tournament.dialog import SetupDialog
from corewin_py.qt.features.tournament.exporting import EXPORTS
from corewin_py.qt.features.tournament.feature import Tournaments
from corewin_py.qt.features.tournament.panel import Page
from corewin_py.qt.widgets.challenge_bar import ChallengeBar
from corewin_py.qt.widgets.default_layouts import TUNE
from corewin_py.qt.widgets.plain import Button
from corewin_py.redcode.library import find_warrior
from corewin_py.redcode.rules import Rules
from corewin_py.tournament.plan import Plan
from corewin_py.tournament.schedule import Kind

pytestmark = pytest.mark.slow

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
def panel(tournaments):
    return tournaments.dock.panel


@pytest.fixture
def finish(qtbot):
    return lambda panel: qtbot.waitUntil(lambda: panel.bar.progress.isHidden(), timeout=PATIENCE_MS)


@pytest.fixture
def play(tournaments, finish):
    def start(kind, *warriors, against=(), rules=TINY, rounds=30):
        tournaments.start(Plan(kind, warriors, against, rules, rounds, seed=1))
        finish(tournaments.dock.panel)
        return tournaments.dock.panel.standings

    return start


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


def replayed(qtbot, panel):
    qtbot.waitUntil(lambda: panel.rounds.pairing is not None, timeout=PATIENCE_MS)
    return panel.rounds.pairing


def score(panel):
    """The overall score of a challenge."""
    return re.search(r" scores (\S+) ±", panel.tables.details_heading.text())[1]


def open_dialog(session):
    session.actions["new_tournament"].trigger()
    return next(dialog for dialog in session.window.findChildren(SetupDialog) if dialog.isVisible())


def test_a_newcomer_scores_a_warrior_against_the_bundled_ones_with_one_button(session, panel, finish):
    for name in ("run_again", "pause_tournament", "cancel_tournament", "export_results"):
        assert not session.actions[name].isEnabled()
    bar = panel.findChild(ChallengeBar)
    assert (bar.warrior.currentText(), bar.opponents.text()) == ("tiny.red", "the bundled warriors")
    click(panel.score)
    finish(panel)
    assert {"Dwarf", "Imp"} <= set(column(panel.tables.details, "Opponent"))
    assert not panel.bar.tabs.isTabVisible(Page.SKIPPED)  # although some are for other rules
    assert session.docks.layout is TUNE


def test_the_dialog_starts_a_challenge_and_remembers_the_opponents(qtbot, session, panel, field, finish):
    dialog = open_dialog(session)
    assert dialog.opponents.list.item(0).text() == "the bundled warriors"
    dialog.opponents.add([session.battle.paths[1], field])
    dialog.opponents.list.setCurrentRow(0)
    qtbot.mouseClick(dialog.opponents.remove, LEFT)
    dialog.rounds.setValue(10)
    qtbot.keyClicks(dialog.seed, "7")
    qtbot.waitUntil(lambda: dialog.summary.text() == "5 matches of 10 rounds")
    qtbot.keyClick(dialog.seed, Qt.Key.Key_Return)
    finish(panel)
    assert panel.bar.status.text().endswith("against 5 opponents, 10 rounds a match, tiny rules, seed 7")
    assert sorted(column(panel.tables.details, "Opponent")) == [
        "Imp",
        "Step 12",
        "Step 16",
        "Step 4",
        "Step 8",
    ]
    assert open_dialog(session).opponents.paths == (field,)


def test_the_dialog_explains_what_cannot_be_played(qtbot, session, panel):
    session.tuning.choose_opponents(session.battle.paths[1:])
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
    qtbot.waitUntil(lambda: dialog.summary.text() == "1 match of 1,522 rounds")
    dialog.kind.setCurrentIndex(dialog.kind.findData("melee"))
    assert (dialog.plan.warriors, dialog.plan.permute) == (session.battle.paths, False)
    dialog.warriors.add(session.battle.paths * 20)
    qtbot.waitUntil(lambda: "room for 40 of the 42" in dialog.problem.text())
    dialog.reject()
    assert not panel.invitation.isHidden()


def test_sorting_keeps_the_chosen_warrior_and_its_details(qtbot, session, panel, play, field):
    standings = play(Kind.ROUND_ROBIN, field)
    assert column(panel.tables.summary, "Score") == [f"{record.score:.1f}" for record in standings.summary]
    click_row(qtbot, panel.tables.summary, column(panel.tables.summary, "Warrior").index("Imp"))
    click_title(qtbot, panel.tables.summary, 1)
    assert column(panel.tables.summary, "Warrior") == ["Imp", "Step 12", "Step 16", "Step 4", "Step 8"]
    assert panel.tables.summary.currentIndex().row() == 0
    assert "Imp" not in column(panel.tables.details, "Opponent")
    click_title(qtbot, panel.tables.summary, 6)
    wins = [int(text) for text in column(panel.tables.summary, "Wins")]
    assert wins == sorted(wins, reverse=True)
    panel.percent.trigger()
    assert column(panel.tables.summary, "Wins") == [f"{each / 1.2:.1f}%" for each in wins]


@pytest.mark.parametrize(
    ("kind", "rules"),
    [(Kind.ROUND_ROBIN, TINY), (Kind.MELEE, TINY), (Kind.ROUND_ROBIN, Rules(800, 3000, min_core_size=500))],
)
def test_double_clicking_a_round_opens_that_very_round(qtbot, session, panel, play, field, look, kind, rules):
    tournament = play(kind, field, rules=rules).tournament
    click_row(qtbot, panel.tables.summary, 3)
    click_row(qtbot, panel.tables.details, 1, double=True)
    assert panel.bar.tabs.currentIndex() == Page.ROUNDS
    replayed(qtbot, panel)
    match = tournament.match(tournament.number(*panel.tables.pair))
    click_title(qtbot, panel.rounds.table, 3)
    click_row(qtbot, panel.rounds.table, 27, double=True)
    index = int(column(panel.rounds.table, "Round")[27]) - 1
    expected = play_match(match).rounds[index]

    def to_the_end(debugger):
        start = debugger.round, debugger.steps, tuple(debugger.positions), debugger.core_size
        debugger.run()
        return start, tuple(
            warrior for warrior in range(tournament.match_size) if debugger.processes(warrior)
        )

    assert look(session, to_the_end) == (
        (index, 0, expected.positions, expected.core_size),
        expected.survivors,
    )


def test_the_matrix_leads_to_a_pairing_and_its_plot_to_a_lost_round(qtbot, session, panel, play, field, look):
    rows, columns, _ = play(Kind.ROUND_ROBIN, field, rounds=300).matrix
    panel.show_page(Page.MATRIX)
    session.docks.maximise(session.docks.find("results"))
    double_click_plot(qtbot, panel.matrix, 0.5, 0.5)
    assert panel.bar.tabs.currentIndex() == Page.MATRIX  # Nobody meets itself.
    double_click_plot(qtbot, panel.matrix, 0.5, 2.5)
    pairing, plot = replayed(qtbot, panel), panel.rounds.plot
    assert (panel.tables.pair) == (rows[2], columns[0])
    record = next(each for each in panel.standings.details(rows[2]) if each.opponent == columns[0])
    assert plot.counts.sum(axis=1).tolist() == [record.wins, *record.ties, record.losses]
    bar = plot.counts[2, 1:-2].argmax() + 1
    double_click_plot(qtbot, plot, plot.edges[bar : bar + 2].mean(), 0.97)
    opened = look(session, lambda debugger: debugger.round)
    assert pairing.warrior not in play_match(pairing.match).rounds[opened].survivors
    assert plot.edges[bar] < pairing.distances[opened] < plot.edges[bar + 1]
    assert session.docks.maximised is None


def test_the_keys_choose_and_open_a_pairing_in_a_zoomed_matrix(session, panel, play, field):
    rows, columns, _ = play(Kind.ROUND_ROBIN, field).matrix
    panel.show_page(Page.MATRIX)
    session.actions["show_results"].trigger()
    panel.matrix.view.setRange(xRange=(0, 2), yRange=(0, 2), padding=0)
    for key in ("Left", "Right", *["Down"] * 9):
        press(session.window, key)
    assert panel.matrix.view.viewRange() == [[0, 2], [3, 5]]
    press(session.window, "Return")
    assert panel.bar.tabs.currentIndex() == Page.ROUNDS
    assert (panel.tables.pair) == (rows[4], columns[1])


def test_pause_and_cancel_keep_the_results_and_debugging_goes_on(
    qtbot, session, tournaments, field, look, finish
):
    panel, actions = tournaments.dock.panel, session.actions
    tournaments.start(Plan(Kind.MELEE, (field,), (), TINY, 1_000_000))
    qtbot.waitUntil(lambda: " left" in panel.bar.status.text(), timeout=PATIENCE_MS)
    assert look(session, lambda debugger: (debugger.step(10), debugger.steps)[1]) == 10
    actions["pause_tournament"].trigger()
    assert panel.bar.status.text().startswith("Paused")
    actions["cancel_tournament"].trigger()
    finish(panel)
    rounds = panel.standings.results.rounds_played
    assert panel.bar.status.text().startswith(f"Stopped after {rounds:,} of 1,000,000 rounds")
    assert not actions["pause_tournament"].isChecked()
    panel.show_page(Page.ROUNDS)
    replayed(qtbot, panel)
    assert 0 < panel.rounds.table.model().rowCount() == rounds
    actions["run_again"].trigger()  # Closing must stop it, or the test leaks a thread.


def test_a_long_tournament_is_not_dropped_without_a_question(qtbot, session, tournaments, field, monkeypatch):
    monkeypatch.setattr("corewin_py.qt.features.tournament.feature._WORTH_ASKING_SECONDS", 0)
    long, short = (Plan(Kind.MELEE, (field,), (), TINY, rounds) for rounds in (1_000_000, 1))
    tournaments.start(long)
    qtbot.waitUntil(lambda: tournaments.report.progress is not None, timeout=PATIENCE_MS)
    asked = answer_with(Button.No)
    assert not session.may_close()
    assert asked == ["A tournament is being played. Stop it and drop its results?"]
    for answer, playing in ((Button.No, long), (Button.Yes, short)):
        answer_with(answer)
        tournaments.start(short)
        assert session.tuning.last_plan == playing


def test_run_again_is_one_key_and_plays_the_unsaved_text(qtbot, make_window, field, finish):
    window = make_window(";name Mine\ndat 0", "imp", rules=TINY)
    tournaments, battle = window.session.findChild(Tournaments), window.session.battle
    plan = Plan(Kind.CHALLENGE, battle.paths[:1], (field,), TINY, 20)
    tournaments.start(plan)
    finish(panel := tournaments.dock.panel)
    assert score(panel) == "0.0"
    window.session.selection.open_file.emit(battle.paths[0], 1)
    qtbot.waitUntil(lambda: hasattr(QApplication.focusWidget(), "insertPlainText"))
    editor = QApplication.focusWidget()
    editor.selectAll()
    editor.insertPlainText(bomber(4, "Mine"))
    qtbot.keyClick(editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    finish(panel)
    assert panel.tables.change.text().split()[0] == "+" + score(panel) != "+0.0"
    assert QApplication.focusWidget() is editor
    assert battle.paths[0].read_text().endswith("dat 0")

    editor.insertPlainText("mov 0, nowhere")
    with qtbot.waitSignal(window.session.notices.warned, timeout=PATIENCE_MS) as warned:
        tournaments.start(replace(plan, rounds=5))
    assert "does not assemble" in warned.args[0]


def test_skipped_files_are_listed_and_open_in_the_editor(qtbot, session, panel, play, field):
    (field / "broken.red").write_text("\nmov 0, nowhere")
    assert len(play(Kind.ROUND_ROBIN, field).summary) == 5
    assert panel.bar.tabs.tabText(Page.SKIPPED) == "Skipped (1)"
    assert panel.skipped.item(0).text().startswith("broken.red:2:8: error:")
    panel.show_page(Page.SKIPPED)
    panel.skipped.setCurrentRow(0)
    with qtbot.waitSignal(session.selection.open_file) as opened:
        qtbot.keyClick(panel.skipped, Qt.Key.Key_Return)
    assert opened.args == [(field / "broken.red").resolve(), 2]


def export_as(qtbot, session, signal, path, choice=None):
    """The dialog's choice of format when it opened, and what the window then said."""
    session.actions["export_results"].trigger()
    dialog = next(each for each in session.window.findChildren(QFileDialog) if each.isVisible())
    offered = dialog.selectedNameFilter()
    dialog.selectNameFilter(choice or offered)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    type_file_name(dialog, path)
    with qtbot.waitSignal(signal) as told:
        dialog.accept()
        assert not session.actions["export_results"].isEnabled()
    return offered, told.args[0]


def test_the_battle_can_be_played_out_and_exported(qtbot, session, panel, finish, tmp_path):
    session.actions["play_match"].trigger()
    finish(panel)
    assert panel.tables.summary.isVisible() and not panel.tables.details.isVisible()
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
def test_a_match_goes_by_its_warriors_and_selects_the_chosen_one(session, panel, finish, warrior):
    session.selection.select_warrior(warrior)
    session.actions["play_match"].trigger()
    finish(panel)
    first, second = (each.name for each in session.battle.warriors)
    assert f"· {first} against {second}, 200 rounds, tiny rules" in panel.bar.status.text()
    assert panel.tables.pair[0] == warrior


def test_the_keys_alone_lead_to_a_round_that_the_challenger_lost(qtbot, session, panel, play, field, look):
    standings = play(Kind.CHALLENGE, session.battle.paths[1], against=(field,), rounds=60)
    leads = [
        int(w) - int(n)
        for w, n in zip(*(column(panel.tables.details, t) for t in ("Wins", "Losses")), strict=True)
    ]
    assert leads == sorted(leads) != sorted(leads, reverse=True)
    session.selection.select_warrior(1)
    session.actions["show_results"].trigger()
    press(session.window, "Down")
    press(session.window, "Return")
    pairing = replayed(qtbot, panel)
    rival = next(each for each in standings.summary if each.entrant == panel.tables.details.rows[1].opponent)
    assert column(panel.rounds.table, "Outcome").count("Loss") == rival.wins != rival.losses
    assert (panel.tables.pair) == (0, rival.entrant)
    press(session.window, "Return")
    opened = look(session, lambda debugger: debugger.round)
    assert play_match(pairing.match).rounds[opened].survivors == (1,)
    assert session.selection.warrior == 0
    session.actions["run_again"].trigger()
    assert panel.bar.tabs.currentIndex() == Page.STANDINGS


def test_tab_goes_from_the_standings_to_the_opponents_and_back_to_the_pages(session, panel, play, field):
    play(Kind.ROUND_ROBIN, field)
    session.actions["show_results"].trigger()
    for key, widget in (
        ("Tab", panel.tables.details),
        ("Shift+Tab", panel.tables.summary),
        ("Shift+Tab", panel.bar.tabs),
    ):
        press(session.window, key)
        assert widget.hasFocus()


def test_results_give_each_opponents_family_and_the_score_against_it(qtbot, panel, play, field, tmp_path):
    (mine := tmp_path / "mine.red").write_text(bomber(28, "Mine"))
    play(Kind.CHALLENGE, mine, against=(field,))
    qtbot.waitUntil(panel.tables.by_family.isVisible, timeout=PATIENCE_MS)
    details = panel.tables.details
    imp = column(details, "Opponent").index("Imp")
    assert column(details, "Family")[imp] == "imp"
    assert f"imp\u00a0{details.rows[imp].score:.0f}\u00a0±" in panel.tables.by_family.text()


def test_a_challenge_has_one_table_and_colours_the_challengers_change(panel, play, field, tmp_path):
    for text in (bomber(4, "Mine"), ";name Mine\ndat 0"):
        (mine := tmp_path / "mine.red").write_text(text)
        play(Kind.CHALLENGE, mine, against=(field,))
    tables = panel.tables
    assert tables.details.isVisible() and not tables.summary.isVisible()
    assert (tables.outcomes.text(), set(column(tables.details, "Wins"))) == (
        "0 wins, 150 losses, 0 ties",
        {"0"},
    )
    assert (tables.change.text()[0], tables.change.property("role")) == ("-", "error")


def test_weakening_an_opponent_is_no_gain_of_the_challengers(panel, play, field, tmp_path):
    (mine := tmp_path / "mine.red").write_text(bomber(4, "Mine"))
    play(Kind.CHALLENGE, mine, against=(field,))
    before = float(score(panel))
    (field / "imp.red").write_text(";name Imp\ndat 0")
    mine.write_text(bomber(4, "Mine") + "; A comment\n")
    play(Kind.CHALLENGE, mine, against=(field,))
    assert float(score(panel)) > before + 20
    assert not panel.tables.change.isVisible()
    assert "Change" not in [column.title for column in panel.tables.details.model().columns]
    play(Kind.CHALLENGE, mine, against=(field,))
    assert panel.tables.change.isVisible() and panel.tables.change.text().startswith("+0.0")


def test_results_never_stand_under_a_bar_that_names_something_else(session, panel, play, field):
    bar, tuning, table = panel.findChild(ChallengeBar), session.tuning, panel.tables.details
    play(Kind.CHALLENGE, tuning.warrior, against=(field,))
    for change, undo in (
        (lambda: tuning.choose_opponents([field / "imp.red"]), lambda: tuning.choose_opponents([field])),
        (
            lambda: session.battle.change(rules=TINY.replace(max_cycles=9)),
            lambda: session.battle.change(rules=TINY),
        ),
    ):
        assert bar.isVisible() and table.isVisible()
        change()
        assert bar.isVisible() and not table.isVisible()
        click(panel.show_last)
        assert table.isVisible() and not bar.isVisible()
        assert "against 5 opponents, 30 rounds a match, tiny rules" in panel.title.text()
        undo()
    play(Kind.ROUND_ROBIN, field)
    assert table.isVisible() and not bar.isVisible()
    click(panel.back)
    click(panel.score)
    assert bar.isVisible() and not table.rows


def test_each_opponents_row_says_whose_score_it_is_and_how_that_changed(panel, play, field, tmp_path):
    scores = []
    for text in (";name Mine\njmp 0", bomber(4, "Mine")):
        (mine := tmp_path / "mine.red").write_text(text)
        play(Kind.CHALLENGE, mine, against=(field,), rounds=20)
        table = panel.tables.details
        scores.append(
            dict(zip(column(table, "Opponent"), map(float, column(table, "Mine's score")), strict=True))
        )
    assert list(map(float, column(table, "Change"))) == [
        new - scores[0][name] for name, new in scores[1].items()
    ]
    assert scores[0] != scores[1]
    assert panel.tables.details_heading.text().startswith("Mine scores ")


def test_twelve_opponents_are_all_in_view(panel, play, session, tmp_path):
    play(Kind.CHALLENGE, session.battle.paths[0], against=(write_field(tmp_path / "twelve", 12),), rounds=1)
    QApplication.processEvents()
    assert panel.tables.details.model().rowCount() == 12
    assert panel.tables.details.verticalScrollBar().maximum() == 0


def test_a_hill_ranks_the_challenger_and_a_second_challenge_reuses_its_matches(
    qtbot, session, panel, field, finish
):
    session.tuning.choose_opponents([field])
    for warrior in session.battle.paths:
        session.tuning.choose_warrior(warrior)
        dialog = open_dialog(session)
        dialog.kind.setCurrentIndex(dialog.kind.findData("hill"))
        dialog.rounds.setValue(10)
        qtbot.waitUntil(lambda summary=dialog.summary: summary.text() == "15 matches of 10 rounds")
        click(dialog.start)
        finish(panel)
    assert "with 10 stored matches" in panel.bar.status.text()
    row = panel.tables.summary.currentIndex().row()
    assert column(panel.tables.summary, "Warrior")[row] == "Dwarf"
    rank = column(panel.tables.summary, "#")[row]
    assert panel.tables.summary_heading.text().startswith(f"Dwarf would rank {rank} of 6")


def test_the_tall_arrangement_does_not_enlarge_the_debug_layouts_strip(make_window, field, finish):
    session = make_window("tiny", "dwarf", rules=TINY).session
    dock = session.docks.find("results")
    dock.reveal()
    QApplication.processEvents()
    height = dock.height()
    session.findChild(Tournaments).start(Plan(Kind.ROUND_ROBIN, (field,), (), TINY, 1))
    finish(dock.panel)
    assert dock.height() > 2 * height
    session.actions["layout_debug"].trigger()
    QApplication.processEvents()
    assert dock.height() == height


def test_a_switchers_rounds_say_what_each_loaded_stored_and_started(qtbot, panel, play):
    play(
        Kind.CHALLENGE, find_warrior("switcher"), against=(find_warrior("scanner"),), rules=Rules(), rounds=10
    )
    click_row(qtbot, panel.tables.details, 0, double=True)
    table = panel.rounds.table
    qtbot.waitUntil(lambda: table.model().columnCount() > 5, timeout=PATIENCE_MS)
    outcomes, loaded = column(table, "Outcome"), column(table, "Loaded")
    results = {"Win": 1, "Tie": 2, "Loss": 0}
    assert [text.split("#0 = ")[1] for text in loaded[1:]] == [str(results[each]) for each in outcomes[:-1]]
    assert len(set(column(table, "Started"))) > 1 and any(column(table, "Stored"))
