import zipfile

from PySide6.QtWidgets import QApplication, QInputDialog
from support.editor import BOMBER


def bands(desk):
    return {line: part.name for line, part in desk.code.gutter.parts.items()}


def test_bands_name_the_parts_and_move_with_their_lines_even_while_the_text_is_broken(desk):
    desk.wait(lambda: bands(desk))
    assert bands(desk) == dict.fromkeys(range(4, 8), "stone")
    assert desk.dock.footer.description.text() == "· a stone"
    assert desk.code.gutter.describe(5).endswith("Part: stone")
    desk.code.go_to(3)
    desk.code.insertPlainText("oops 1 2\n")
    assert bands(desk) == dict.fromkeys(range(5, 9), "stone")
    desk.wait(lambda: desk.buffer.checked)
    assert (len(bands(desk)), desk.dock.footer.description.text()) == (4, "")
    desk.buffer.set_text("mov 0, 1\n")
    desk.wait(lambda: bands(desk) == {1: "imp"})


def answer(desk, name):
    """Type a name into the Rename dialog, and return what it said."""
    desk.wait(lambda: isinstance(QApplication.activeModalWidget(), QInputDialog))
    dialog = QApplication.activeModalWidget()
    said = dialog.labelText()
    dialog.setTextValue(name)
    dialog.accept()
    return said


def test_f2_renames_as_one_step_of_undo_and_asks_again_after_a_clash(desk):
    edits = []
    desk.session.actions.bind("edit_cell", lambda: edits.append(True))
    desk.click(5, "bomb")
    desk.press("F2")
    assert "A new name for bomb" in answer(desk, "top")
    assert "already used, on line 4" in answer(desk, "rock")
    desk.wait(lambda: desk.buffer.text != BOMBER)
    assert (desk.buffer.text, desk.code.line, edits) == (BOMBER.replace("bomb", "rock"), 5, [])
    desk.code.undo()
    assert desk.buffer.text == BOMBER


def test_f2_on_an_opcode_says_what_it_is_for(desk):
    desk.click(5, "mov")
    desk.press("F2")
    desk.wait(lambda: any("to rename it" in each for each in desk.said))


def test_the_warning_that_a_text_does_not_assemble_goes_when_it_is_fixed(desk):
    withdrawn = []
    desk.session.notices.withdrawn.connect(withdrawn.append)
    desk.buffer.set_text(BOMBER + "jmp nowhere\n")
    desk.session.battle.reload()
    desk.wait(lambda: desk.warned and desk.buffer.checked)
    assert ("does not assemble" in desk.warned[0], withdrawn) == (True, [])
    desk.buffer.set_text(BOMBER + "jmp top\n")
    desk.wait(lambda: withdrawn == ["battle"])


def test_an_archives_member_is_read_in_the_background(desk, tmp_path):
    with zipfile.ZipFile(tmp_path / "hill.zip", "w") as archive:
        archive.writestr("bad.red", "dat 0\njmp nowhere\n")
    desk.session.selection.open_file.emit(tmp_path / "hill.zip" / "bad.red", 2)
    assert "bad.red" not in desk.tabs
    desk.wait(lambda: desk.buffer.path.name == "bad.red")
    assert (desk.buffer.read_only, desk.code.line) == (True, 2)


def test_a_files_name_cannot_reverse_its_tab_or_a_message(desk, tmp_path):
    (path := tmp_path / "a\u202eder.red").write_text("jmp 0")
    desk.session.selection.open_file.emit(path, 0)
    assert desk.tabs[-1] == "ader.red"
    assert "\u202e" not in desk.dock.tabs.tabToolTip(len(desk.tabs) - 1)
    desk.press("F9")
    assert desk.said[-1].startswith("ader.red is not in the battle")
