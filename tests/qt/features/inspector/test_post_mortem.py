from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.booting import BOOTER, STUNNER, Player
from support.clicks import click, click_link, pick

from corewin_py.qt.state.moment import Moment, line_in
from corewin_py.redcode.rules import Rules


def post_mortem(player):
    player.press("Shift+F7")
    return player.session.docks.find("inspector").post_mortem


def test_each_link_leads_to_its_moment_with_the_cell_and_both_lines(player):
    player.press("F5")
    pane, editor = post_mortem(player), player.editor
    assert "<b>Stunner</b>" in pane.text.toPlainText()
    click_link(pane.text, pane.story.events[0].title)
    player.settle()
    assert (player.status.steps, player.session.selection.address) == (202, 1001)
    assert (editor.page.warriors, editor.page.code.line) == ((0,), 4)
    assert editor.moment_bar.title.text() == "Hit by <b>Stunner</b>, line 3"
    assert editor.moment_bar.code.text().split() == ["stun", "mov.i", "trap,", "top+5001"]
    click(editor.moment_bar.open)
    assert (editor.page.warriors, editor.page.code.line) == ((1,), 3)
    assert editor.moment_bar.title.text() == "Hit Booter, line 4"
    player.press("F11")
    assert not editor.moment_bar.isVisible()

    click_link(pane.text, "Death")
    player.settle()
    assert player.status.warriors[0].processes == 0


def test_the_status_line_names_the_cycle_of_a_wound_that_ended_it(player):
    player.press("F5")
    pane = post_mortem(player)
    click_link(pane.text, pane.story.events[0].title)
    player.settle()
    assert (pane.story.events[0].cycle, player.status.cycle) == (100, 101)
    message = player.window.status_line.message
    assert message.text() == "Paused after step 202, between cycles 100 and 101. Booter moves next."
    player.press("F11")
    assert message.text().startswith("Paused after step 203. ")


def test_a_round_opened_at_a_wound_has_the_post_mortem_of_the_whole_round(player):
    player.open("watch")
    match = player.session.battle.match
    player.session.open_round(match, 0, moment=Moment(202, 1001, line_in(match, 0, 4)))
    player.settle()
    assert player.session.docks.find("inspector").on_screen
    story = post_mortem(player).story
    assert player.status.steps == 202
    assert (story.decisive_wound.step, story.events[-1].title) == (202, "Death")


def test_the_keys_alone_go_from_link_to_link(player):
    player.press("F5")
    pane, steps = post_mortem(player), []
    events = pane.story.moments
    for _ in events:
        player.press("Tab", "Return")
        steps.append(player.status.steps)
    assert steps == [event.step for event in events] and len(events) > 1


def test_a_living_warrior_has_a_story_too(player):
    player.go_to_cycle(50)
    pane = post_mortem(player)
    assert not pane.story.events
    player.go_to_cycle(150)
    assert pane.story.decisive_wound.kind == "JMP" and "since cycle 102" in pane.text.toPlainText()


def test_so_has_one_that_tied(make_window, settle, qtbot):
    window = make_window(BOOTER, STUNNER, positions=(0, 4000), rules=Rules(max_cycles=150))
    player = Player(window, settle, qtbot)
    player.press("F5")
    assert player.status.outcome and post_mortem(player).story.decisive_wound.cycle == 100


def test_the_story_goes_when_an_edit_changes_what_lies_ahead(player):
    player.press("F5")
    pane = post_mortem(player)
    player.go_to_cycle(50)
    assert pane.story.events
    player.do(lambda debugger: debugger.set_cell(4001, "jmp 0"))
    assert not pane.story.events


def test_the_story_outlasts_a_look_at_other_panels_but_not_an_edit_made_there(player):
    player.press("F5")
    pane = post_mortem(player)
    player.go_to_cycle(50)
    player.press("Ctrl+Shift+H", "Ctrl+I")
    assert post_mortem(player).story.events
    player.press("Ctrl+I")
    player.do(lambda debugger: debugger.set_cell(4001, "jmp 0"))
    player.press("F5")
    player.go_to_cycle(50)
    assert post_mortem(player) is pane and not pane.story.events


def test_it_is_the_story_of_my_warrior(player):
    player.press("F5")
    pane = post_mortem(player)
    pick(player.session.docks.find("inspector").next_step.warrior, "<b>Stunner")
    player.settle()
    assert pane.story.warrior == 1 and not pane.story.events


def test_a_wound_on_the_timeline_leads_to_the_same_moment(player):
    plot = player.open("timeline").plot
    player.press("F5")
    wound = next(mark for mark in plot.marks if mark.kind == "decisive_wound")
    point = plot.position_of(wound)
    assert plot.describe(point).startswith("Booter's decisive wound in cycle 100")
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=point.toPoint())
    player.settle()
    assert (player.status.steps, player.session.selection.address) == (202, 1001)
    assert player.editor.moment_bar.title.text().endswith("line 3")


def test_a_run_can_halt_on_a_wound(player):
    player.session.actions["halt_wound"].trigger()
    player.press("F5")
    assert [(halt.event, halt.address) for halt in player.session.engine.snapshot.stop.halts] == [
        ("wound", 1001)
    ]


def test_asking_why_the_enemy_died_does_not_make_it_my_warrior(player):
    player.press("Ctrl+M", "F5")
    click(player.window.status_line.link)
    player.settle()
    pane = player.session.docks.find("inspector").post_mortem
    assert (pane.story.warrior, player.session.selection.warrior) == (0, 1)
    assert post_mortem(player).story.warrior == 1
