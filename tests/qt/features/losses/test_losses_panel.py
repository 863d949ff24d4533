"""The Losses panel, in the whole window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication
from support.tables import column
from support.tournaments import TINY, bomber, write_field
from support.window import click, press

from corewin_py.matches.counts import Outcome
from corewin_py.qt.features.tournament.feature import Tournaments
from corewin_py.qt.widgets.default_layouts import DEBUG, TUNE
from corewin_py.tuning.losses.tally import Topic

PATIENCE_MS = 400_000
SITTER = ";name Mine\nsit jmp 0\n"
SWITCHER = ";name Mine\nldp.ab #0, last\nlast jmn quit+1, #0\nquit dat 0, 0\n" + bomber(28, "Mine")


class Player:
    """Edits a warrior, scores it, and reads the Losses panel."""

    def __init__(self, qtbot, window, field):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        self.path, self.field = self.session.battle.paths[0], field
        self.session.tuning.choose_opponents([field])
        self.dock = self.session.docks.find("losses")
        self.panel = self.dock.panel
        self.view = self.panel.view
        self.page = self.view.pages[Outcome.LOSS]
        self.losses, self.wounds = self.page.causes, self.page.wounds

    def wait(self):
        keys = (self.session.findChild(Tournaments), self.panel, self.view, self.view.split, self.page)
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not any(map(self.session.jobs.busy, keys)), timeout=PATIENCE_MS)

    def score(self, text, **changes):
        self.session.documents.replace_text(self.path, text)
        plan = replace(self.session.tuning.challenge, **{"rounds": 40, "seed": 1} | changes)
        self.session.findChild(Tournaments).start(plan)
        self.wait()

    def analyse(self, text, **changes):
        self.score(text, **changes)
        self.dock.reveal()
        self.wait()

    def choose(self, box, start):
        box.setCurrentIndex(box.findText(start, Qt.MatchFlag.MatchStartsWith))
        assert box.currentIndex() >= 0
        box.activated.emit(box.currentIndex())
        self.wait()

    @property
    def figures(self):
        figures = self.session.documents.line_figures(self.path)
        return figures and {line: figure.text for line, figure in figures.lines.items()}


@pytest.fixture
def player(qtbot, make_window, tmp_path):
    return Player(qtbot, make_window(SITTER, "imp", rules=TINY), write_field(tmp_path / "field", 3))


def test_the_whole_loop(qtbot, player, look, settle):
    session, view, window = player.session, player.view, player.window
    look(session, lambda debugger: debugger.add_line_breakpoint(0, 2))

    # Run, and read the top cause.
    player.score(SITTER)
    press(window, "Ctrl+Shift+Y")
    player.wait()
    assert "100% of your losses, to 2 opponents: killed by a stone around cycle" in view.sentences.text()
    assert column(player.losses, "Cause") == ["killed by a stone"]
    assert (column(player.wounds, "My line")[0], column(player.wounds, "Decisive wound")[0]) == (
        "2: sit jmp 0",
        "DAT",
    )
    assert player.figures == {2: "100%"}
    first_headline, example = view.headline.text(), player.losses.rows[0].example

    # Open its round: paused as it runs the bomb, with the breakpoint still there.
    press(window, "Return")
    settle(session)
    assert session.docks.layout is DEBUG
    assert session.battle.warriors[1].name in column(player.losses, "Mostly against")[0]
    status = session.engine.snapshot.status
    assert (status.round, status.steps, session.selection.address) == (example.round, example.step, 0)
    assert look(session, lambda debugger: debugger.cell(0).opcode.name) == "DAT"
    session.engine.move(lambda debugger: debugger.seek(example.step - 2))
    assert look(session, lambda debugger: debugger.cell(0).opcode.name) == "JMP"
    assert look(session, lambda debugger: [each.addresses for each in debugger.breakpoints]) == [(0,)]
    press(window, "Alt+Left")
    assert (session.docks.layout, QApplication.focusWidget()) == (TUNE, player.losses)

    # Edit, run again, and see the change.
    session.documents.replace_text(player.path, bomber(28, "Mine"))
    assert view.status.text().startswith("Edited since")
    press(window, "Ctrl+Return")
    player.wait()
    assert player.dock.on_screen
    assert "Edited" not in view.status.text()
    assert "sit" not in view.sentences.text()
    assert set(player.figures) > {2}
    press(window, "Ctrl+Shift+D")
    versions = session.docks.find("versions").panel
    qtbot.waitUntil(lambda: "Better" in versions.comparison.verdict.text(), timeout=PATIENCE_MS)
    scores = [text.split()[1].rstrip(":") for text in (view.headline.text(), first_headline)]
    assert column(versions.versions.table, "Score") == scores

    # Restore.
    versions.versions.table.selectRow(1)
    versions.restore.trigger()
    qtbot.waitUntil(lambda: session.documents.text(player.path) == SITTER, timeout=PATIENCE_MS)
    press(window, "Ctrl+Shift+Y")
    click(player.panel.start)
    player.wait()
    assert (view.headline.text(), player.figures) == (first_headline, {2: "100%"})


def test_one_opponent_can_be_chosen_and_stays_chosen(player):
    view = player.view
    player.analyse(bomber(28, "Mine"))
    player.choose(view.opponent, "Step 8")
    lost = sum(map(int, column(player.losses, "Losses")))
    assert (view.opponent.currentText(), view.tabs.tabText(0)) == (
        f"Step 8 (stone, {lost} lost)",
        f"Losses ({lost})",
    )
    assert "of your losses to Step 8" in view.sentences.text()
    assert sum(band.counts[Outcome.LOSS] for band in view.charts[Topic.LAST_CYCLE].bands.values()) == lost
    assert sum(map(int, column(player.wounds, "Losses"))) == player.losses.rows[0].group.rounds
    assert player.figures == {2: "100%", 3: "", 4: ""}
    player.score(SITTER)
    assert view.opponent.currentText().startswith("Step 8")


def test_a_wins_wound_a_sentence_and_a_bar_each_open_their_round(qtbot, player, look, settle):
    view, session, moments = player.view, player.session, []
    session.selection.show_moment.connect(moments.append)
    player.analyse(bomber(28, "Mine"))

    def survivors():
        settle(session)
        session.engine.move(lambda debugger: debugger.seek(10**6))
        alive = look(session, lambda debugger: [bool(debugger.processes(each)) for each in (0, 1)])
        press(player.window, "Alt+Left")
        return alive

    view.tabs.setCurrentWidget(view.pages[Outcome.WIN])
    view.pages[Outcome.WIN].wounds.setFocus()
    press(player.window, "Return")
    assert survivors() == [True, False]
    assert (moments[-1].line.warrior, moments[-1].by_line.warrior, moments[-1].by_line.line) == (1, 0, 3)
    assert session.selection.warrior == 0
    view.sentences.linkActivated.emit("0")
    assert survivors() == [False, True]
    chart = view.charts[Topic.EFFECT_CYCLE]
    band = next(band for band, group in chart.bands.items() if group.counts[Outcome.WIN])
    point = chart.mapFromScene(
        chart.view.mapViewToScene(QPointF(band + 0.5, chart.view.viewRange()[1][1] / 2))
    )
    qtbot.mouseDClick(chart.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert survivors() == [True, False]
    assert len(moments) == 3


def test_the_rounds_are_split_by_pspace_and_by_a_line(player, look, settle):
    page = player.view.split
    player.analyse(SWITCHER)
    assert column(player.losses, "Cause")[0] == "self-inflicted"
    player.view.tabs.setCurrentWidget(page)
    assert "stone" in column(page.table, "Parts started")
    player.choose(page.by, "Whether a line ran")
    assert "4: quit dat 0, 0" in column(page.table, "Line that ran")
    player.choose(page.which, "4: quit")
    assert column(page.table, "Line 4") == ["Ran", "Did not run"]
    quits = column(page.table, "Rounds")[0]
    player.choose(page.before, "before cycle 10")
    assert column(page.table, "Line 4") == ["Ran before cycle 10", "Did not run"]
    player.choose(page.by, "P-space")
    assert [column(page.table, title)[0] for title in ("P-space cell 0", "Losses", "Score")] == [
        "0 (after a loss)",
        quits,
        "0.0",
    ]
    page.table.setFocus()
    press(player.window, "Return")
    settle(player.session)
    assert player.session.engine.snapshot.status.steps <= 6
    assert not look(player.session, lambda debugger: debugger.processes(0))


def test_the_gutter_can_be_cleared_and_other_opponents_clear_the_panel(player):
    player.analyse(SITTER)
    click(player.view.in_editor)
    assert player.figures is None
    click(player.view.in_editor)
    assert player.figures
    player.session.tuning.choose_opponents([player.field / "imp.red"])
    assert player.figures is None
    assert player.panel.message.isVisible()
    click(player.panel.start)
    player.wait()
    assert "You lost no round" in player.view.sentences.text()


def test_the_links_follow_the_theme(player):
    player.analyse(SITTER)
    theme = player.session.theme
    for choice in ("dark", "light"):
        theme.choose(choice)
        assert f'color:{theme.colour("accent").name()}">Debug' in player.view.sentences.text()


def test_a_warrior_that_does_not_assemble_is_named(player):
    player.analyse(SITTER)
    player.session.documents.replace_text(player.path, "jmp nowhere")
    click(player.panel.start)
    player.wait()
    assert f"{player.path.name} does not assemble" in player.panel.message.text()
    assert "nowhere" in player.panel.message.text()


def test_users_text_stays_text(player):
    (player.field / "bomber001.red").write_text(bomber(4, "<b>Bold</b>"))
    player.analyse(SITTER)
    player.choose(player.view.opponent, "<b>")
    assert "&lt;b&gt;Bold" in player.view.sentences.text()


def test_debugging_goes_on_during_a_long_analysis_which_can_be_cancelled(qtbot, player, look):
    session, panel = player.session, player.panel
    session.tuning.set_last_plan(replace(session.tuning.challenge, rounds=1_000_000))
    player.dock.reveal()
    click(panel.start)
    qtbot.waitUntil(
        lambda: " of 3,000,000" in panel.message.text() and ": 0 of" not in panel.message.text(),
        timeout=PATIENCE_MS,
    )
    session.engine.move(lambda debugger: debugger.step(5))
    assert look(session, lambda debugger: debugger.steps) == 5
    assert panel.start.text() == "Cancel"
    click(panel.start)
    player.wait()
    assert player.view.status.text().startswith("Stopped after ")
    assert player.losses.rows
