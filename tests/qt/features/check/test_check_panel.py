import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.anatomy_cases import BAD_PROBE, FLIPPER, GOSSAMER, fixed, line_of
from support.window import LEFT, press

from corewin_py import Rules

PATIENCE_MS = 120_000  # It may have to compile.


@pytest.fixture
def checked(qtbot, settle):
    """Wait until each warrior has been checked, and the editor knows."""

    def wait(session):
        settle(session)
        qtbot.waitUntil(
            lambda: set(session.battle.paths) <= session.checks.results.keys(), timeout=PATIENCE_MS
        )
        qtbot.waitUntil(lambda: session.docks.find("editor").page.buffer.checked, timeout=PATIENCE_MS)

    return wait


def problems(session):
    return [(each.line, each.message) for _, each in session.docks.find("problems").table.problems]


def panel_of(window):
    press(window, "Ctrl+Shift+C")
    return window.session.docks.find("check").panel


def test_from_a_finding_to_the_debugger_and_through_the_fix_to_no_finding(make_window, checked, look):
    source = fixed(GOSSAMER, probe=False)
    window = make_window(source, "dwarf")
    session, line = window.session, line_of(source, BAD_PROBE)
    checked(session)
    assert problems(session)[0] == (line, "This probe sees 4625, but the attack lands on 5085.")
    dock, page = session.docks.find("problems"), session.docks.find("editor").page
    assert {
        each.cursor.blockNumber() + 1 for each in page.code.extraSelections() if each.cursor.hasSelection()
    } == {line}

    dock.reveal()
    QTest.mouseClick(dock.view.viewport(), LEFT, pos=dock.view.visualRect(dock.table.index(0, 2)).center())
    checked(session)
    assert session.battle.viewing and (page.code.line, session.selection.address) == (line, 5085)
    assert look(session, lambda debugger: debugger.cell(4625)) != Rules().empty_cell
    assert "5085 changes from" in " ".join(look(session, lambda debugger: debugger.explain()))

    page.code.go_to(line, 1)
    for keys in ("Shift+Down", "Shift+Down", "Delete", "Ctrl+R"):
        press(window, keys)
    checked(session)
    assert session.battle.warriors[0].source == session.battle.own.match.warriors[0].source == fixed(GOSSAMER)
    assert problems(session) == [] and panel_of(window).fate.text().endswith("No findings.")


def test_findings_follow_their_lines_until_the_reload(make_window, checked):
    session = make_window(GOSSAMER).session
    checked(session)
    session.documents.replace_text(session.battle.paths[0], "; new\n" + GOSSAMER.replace(">P1", ">P1+1"))
    checked(session)
    assert [line for line, _ in problems(session)] == [line_of(GOSSAMER, BAD_PROBE) + 1] * 2


def test_an_edit_is_checked_when_it_is_scored_and_the_panel_says_which_text_it_means(
    qtbot, make_window, checked
):
    window = make_window(fixed(GOSSAMER), "imp")
    session, panel = window.session, panel_of(window)
    checked(session)
    path = session.battle.paths[0]
    session.documents.replace_text(path, GOSSAMER)
    assert panel.note.text().startswith("Edited since") and not panel.check.findings
    session.tuning.choose_opponents(session.battle.paths[1:])
    session.tuning.choose_rounds(1)
    session.actions["score_warrior"].trigger()
    qtbot.waitUntil(lambda: bool(panel.check.findings), timeout=PATIENCE_MS)
    checked(session)
    assert not panel.note.text() and line_of(GOSSAMER, BAD_PROBE) in dict(problems(session))
    marks = session.docks.find("editor").page.code.extraSelections()
    starts = [each.cursor.selectionStart() for each in marks if each.cursor.hasSelection()]
    assert len(set(starts)) == len(starts) < len(problems(session))

    session.documents.replace_text(path, fixed(GOSSAMER))
    press(window, "Ctrl+R")
    checked(session)
    assert problems(session) == []
    press(window, "Ctrl+N")
    assert panel.note.text() == "To check Untitled 1, add it to the battle."


def test_every_kind_of_row_opens_its_case(make_window, checked, look):
    window = make_window(GOSSAMER, "dwarf")
    session = window.session
    checked(session)
    panel = panel_of(window)
    check = panel.check
    cases = (
        check.findings[0].case,
        check.starts[0],
        check.probes[0].case,
        check.self_damage[0].case,
        check.rings[0].case,
    )
    for tab, (view, case) in enumerate(
        zip((panel.findings, panel.parts, panel.probes, panel.damage, panel.rings), cases, strict=True)
    ):
        panel.tabs.setCurrentIndex(tab)
        view.setCurrentIndex(view.model().index(0, 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        checked(session)
        assert (look(session, lambda debugger: debugger.cycle), session.selection.address) == (
            case.cycle,
            case.address,
        )
        assert panel.check is check and panel.isVisible()


def test_the_picture_picks_and_opens_a_probe(make_window, checked):
    window = make_window(GOSSAMER)
    checked(window.session)
    panel = panel_of(window)
    panel.tabs.setCurrentIndex(2)
    place = panel.picture.band(range(4526, 4626)).center().toPoint()
    QTest.mouseClick(panel.picture, LEFT, pos=place)
    assert panel.probes.chosen.address == 4625
    QTest.mouseDClick(panel.picture, LEFT, pos=place)
    checked(window.session)
    assert window.session.selection.address == 5085


def test_the_panel_follows_my_warrior_and_a_part_opens_in_its_own_round(make_window, checked, look):
    window = make_window("dwarf", FLIPPER)
    session = window.session
    checked(session)
    panel = panel_of(window)
    assert panel.headline.text() == "Dwarf: a stone (stone)."
    session.selection.select_warrior(1)
    scanner = [part.name for part in panel.parts.rows].index("scanner")
    panel.parts.selectRow(scanner)
    QTest.keyClick(panel.parts, Qt.Key.Key_Return)
    checked(session)
    running = look(session, lambda debugger: debugger.source_line(debugger.processes(0)[0]))
    assert running.text.startswith("shot") and panel.headline.text().startswith("Flipper")
