import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent, QTextCharFormat, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip
from support.editor import BOMBER

from corewin_py.qt.features.editor import checker
from corewin_py.qt.widgets.syntax_colours import COLOURS
from corewin_py.redcode.assembler.assemble import assemble, assemble_file
from corewin_py.redcode.editing.analysis import analyse
from corewin_py.redcode.rules import Rules

pytestmark = pytest.mark.slow


def underlined(desk):
    wavy = QTextCharFormat.UnderlineStyle.WaveUnderline
    extras = desk.code.extraSelections()
    return [each.cursor.selectedText() for each in extras if each.format.underlineStyle() == wavy]


def colour_of(desk, line, word):
    block = desk.buffer.document.findBlockByNumber(line - 1)
    ranges = [each for each in block.layout().formats() if each.start == block.text().index(word)]
    return ranges[0].format.foreground().color().name()


def line(desk, number):
    return desk.buffer.text.split("\n")[number - 1]


def test_a_mistake_is_underlined_until_it_is_mended(desk):
    desk.click(6, "top")
    desk.type("s")
    desk.wait(lambda: underlined(desk) == ["stop"])
    assert desk.dock.footer.status.text() == "1 error"
    desk.press("Backspace")
    desk.wait(lambda: not underlined(desk))
    assert desk.dock.footer.status.text() == "4 instructions"
    assert desk.tabs[0] == "bomber.red"


def test_typing_goes_on_while_the_assembler_is_busy(desk, monkeypatch):
    entered, release = threading.Event(), threading.Event()

    def slow(*arguments, **named):
        entered.set()
        release.wait(20)
        return analyse(*arguments, **named)

    monkeypatch.setattr(checker, "analyse", slow)
    desk.click(6, "top")
    desk.type("x")
    desk.wait(entered.is_set)
    desk.type("y")
    assert line(desk, 6).endswith("xytop")
    assert not underlined(desk)
    release.set()
    desk.wait(lambda: underlined(desk) == ["xytop"])


def test_colours_follow_the_theme_and_the_dialect(make_desk):
    desk = make_desk("xch mov 0, 1\n")
    desk.session.theme.choose("dark")
    assert colour_of(desk, 1, "mov") == COLOURS["opcode"][1]
    desk.session.theme.choose("light")
    assert colour_of(desk, 1, "mov") == COLOURS["opcode"][0] != colour_of(desk, 1, "xch")
    desk.session.battle.change(paths=(), rules=Rules.preset("x16"))
    desk.press("Ctrl+N", "Ctrl+A")
    desk.type("xch 1")
    assert colour_of(desk, 1, "xch") == COLOURS["opcode"][0]


@pytest.mark.parametrize(
    ("number", "word", "expected"),
    [
        (4, "STEP", "STEP = 4"),
        (4, "bomb", "bomb = 3 from here"),
        (6, "top", "top = -2 from here"),
        (4, "add", "Adds the A-value"),
        (4, "ab", "From the A-field of the A-target to the B-field"),
        (5, "@", "B-indirect"),
    ],
)
def test_hover_gives_a_value_or_help(desk, number, word, expected):
    point, viewport = desk.point(number, word), desk.code.viewport()
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, point, viewport.mapToGlobal(point)))
    assert expected in QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()


def test_markup_in_a_source_stays_text_in_a_hover(make_desk):
    desk = make_desk("tag equ <b>x</b>\n dat 0\n")
    assert "<b>x</b>" in QTextDocumentFragment.fromHtml(desk.code.hover(desk.point(1, "tag"))).toPlainText()


def test_completion_finishes_a_word_but_does_not_take_enter_unasked(desk):
    desk.press("Ctrl+End", "Tab")
    desk.type("dj")
    desk.press("Tab")
    desk.type(" t")
    desk.press("Ctrl+Space", "Return")
    desk.type(", bo")
    assert desk.code.completion.popup().isVisible()
    desk.type("\n")
    assert desk.buffer.text == BOMBER + "        djn top, bo\n        "


def test_a_key_works_while_completions_are_listed(desk, bomber):
    desk.press("Ctrl+End", "Tab")
    desk.type("dj")
    desk.press("Ctrl+S")
    assert bomber.read_text().endswith(" dj")


def test_go_to_definition_and_to_a_line(desk):
    desk.click(5, "bomb")
    desk.press("F12")
    assert desk.code.line == 7
    desk.click(4, "STEP", Qt.KeyboardModifier.ControlModifier)
    assert desk.code.line == 3
    with desk.answering(6):
        desk.press("Ctrl+L")
    assert desk.code.line == 6


def test_comments_toggle_on_all_selected_lines_as_one_edit(desk):
    desk.click(4)
    desk.press("Shift+Down", "Shift+Down", "Ctrl+/")
    assert [line(desk, n)[:5] for n in (4, 5, 6)] == ["; top", ";    ", "     "]
    desk.press("Ctrl+/")
    assert desk.buffer.text == BOMBER
    desk.press("Ctrl+Z", "Ctrl+Z")
    assert desk.buffer.text == BOMBER


def test_tab_shifts_a_selection_instead_of_replacing_it(desk):
    desk.press("Ctrl+A", "Tab")
    assert line(desk, 3) == "        STEP    equ     2*2"
    desk.press("Shift+Backtab")
    assert desk.buffer.text == BOMBER


def test_find_goes_round_in_both_directions(desk):
    bar = desk.dock.find_bar
    desk.press("Ctrl+F")
    desk.type("bomb")
    assert (desk.code.line, bar.count.text().strip()) == (2, "1 of 5")
    desk.push(bar.whole_words)
    assert (desk.code.line, bar.count.text().strip()) == (4, "1 of 4")
    desk.press("Shift+F3")
    assert desk.code.line == 7
    desk.press("F3", "Escape")
    assert desk.code.line == 4
    assert desk.code.hasFocus() and not bar.isVisible()


def test_replace_one_and_all_past_wide_characters(make_desk):
    desk = make_desk("; 🐛 a.b\na dat a, a\n")
    desk.press("Ctrl+H")
    desk.type("a.b")
    desk.press("Tab")
    desk.type("\\1\n")
    assert desk.buffer.text == "; 🐛 \\1\na dat a, a\n"
    bar = desk.dock.find_bar
    bar.wanted.setText("a")
    bar.replacement.setText("aa")
    desk.push(bar.whole_words)
    desk.push(bar.replace_all)
    assert desk.buffer.text == "; 🐛 \\1\naa dat aa, aa\n"
    desk.press("Escape", "Ctrl+Z")
    assert line(desk, 2) == "a dat a, a"


def test_the_load_file_follows_the_source_and_leads_back_to_it(desk):
    desk.press("Ctrl+Shift+L")
    view = desk.page.load_view
    assert view.toPlainText().split("\n")[1].split() == ["ADD.AB", "#", "4,", "$", "3"]
    desk.click(3, "2*2")
    desk.type("1")
    desk.wait(lambda: "24," in view.toPlainText())
    desk.click(5)
    (shaded,) = view.extraSelections()
    assert shaded.cursor.block().text().startswith("MOV.I")
    view.moveCursor(view.textCursor().MoveOperation.Down)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect().center())
    assert desk.code.line == 6


def test_an_exported_load_file_is_the_same_warrior(desk, tmp_path):
    with desk.answering(tmp_path / "out"):
        desk.session.actions["export_load_file"].trigger()
    exported, original = assemble_file(tmp_path / "out.red", Rules()), assemble(BOMBER, Rules())
    assert (exported.name, exported.instructions) == (original.name, original.instructions)
    assert exported.source.startswith(";redcode-94\n")


def test_the_dock_fits_in_360_pixels_with_everything_open(desk, bomber):
    desk.type("x")
    bomber.write_text("dat 0")
    desk.wait(desk.page.disk_bar.isVisible)
    desk.press("Ctrl+Shift+L", "Ctrl+H")
    desk.session.actions["show_run_counts"].trigger()
    QApplication.processEvents()
    assert desk.dock.minimumSizeHint().width() <= 360


def test_a_load_file_is_never_exported_from_an_older_text(desk):
    desk.buffer.set_text("mvo 1, 2")
    desk.session.actions["export_load_file"].trigger()
    desk.wait(lambda: desk.buffer.checked)
    desk.session.actions["export_load_file"].trigger()
    assert desk.warned == [
        "bomber.red is still being assembled.",
        "bomber.red has no load file until it assembles.",
    ]


def test_a_dot_after_an_opcode_lists_the_modifiers(desk):
    desk.press("Ctrl+End")
    desk.type(" mov.")
    assert desk.code.completion.model().stringList() == ["a", "ab", "b", "ba", "f", "i", "x"]
    assert desk.code.completion.popup().isVisible()
    desk.type("i 0, 1 ; an imp.")
    assert not desk.code.completion.popup().isVisible()
    assert desk.buffer.text.endswith(" mov.i 0, 1 ; an imp.")


@pytest.mark.parametrize(
    ("start", "typed", "expected"),
    [
        ("        nop 0", "\nloop jmp 0\ndat 0", "        nop 0\nloop    jmp 0\n        dat 0"),
        ("top\tnop 0", "\nloop: jmp 0\ndat 0", "top\tnop 0\nloop:\tjmp 0\n\tdat 0"),
        ("  nop 0", "\nvery_long jmp 0", "  nop 0\nvery_long jmp 0"),
        ("        nop 0", "\nloop\njmp 0", "        nop 0\nloop\n        jmp 0"),
        ("two equ nop 0", "\ntwo ;", "two equ nop 0\n    two ;"),
    ],
)
def test_a_label_goes_to_column_1_and_the_next_opcode_lines_up(make_desk, start, typed, expected):
    desk = make_desk(f"jmp 0\n{start}")
    desk.press("Ctrl+End")
    desk.type(typed)
    assert desk.buffer.text == f"jmp 0\n{expected}"


def test_format_document_is_one_undo_step_and_keeps_the_caret_and_breakpoints(make_desk, settle):
    untidy = "  top add #4,bomb\njmp top\n      bomb dat 0\n"
    desk = make_desk(untidy)
    desk.click_gutter(2)
    desk.click(2)
    desk.press("Ctrl+Shift+I")
    settle(desk.session)
    lines = desk.buffer.text.splitlines()
    assert lines[2].startswith("bomb") and lines[0].index("add") == lines[1].index("jmp")
    assert (desk.code.line, list(desk.marks.breakpoints)) == (2, [2])
    desk.press("Ctrl+Z")
    assert desk.buffer.text == untidy
