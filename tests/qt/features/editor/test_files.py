import errno
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.editor import BOMBER
from support.window import accept_file_dialog, on_dialog, type_file_name
from support.wine import skip_under_wine

from corewin_py.mars.match import Match
from corewin_py.qt.features.editor.buffer import DiskState
from corewin_py.redcode.assembler.assemble import assemble_file
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.rules import Rules

pytestmark = pytest.mark.slow

CODE = ";name Café\n;author Zoë\nmov 0, 1\n"
AS_SAVED = {
    "crlf": CODE.replace("\n", "\r\n").encode(),
    "cr": CODE.replace("\n", "\r").encode(),
    "mixed line ends": b";name Imp\r\n;author Me\nmov 0, 1\r\n\n",
    "no last line end": CODE.strip().encode(),
    "bom": CODE.encode("utf_8_sig"),
    "utf-16 le": ("\ufeff" + CODE).encode("utf_16_le"),
    "utf-16 be": ("\ufeff" + CODE).encode("utf_16_be"),
    "code page": CODE.encode("cp1252"),
    "no-break spaces": CODE.replace(" ", "\xa0").encode(),
    "ctrl-z": CODE.encode() + b"\x1a",
    "mail": b"From: a@example.org\nSubject: imp\n\n;redcode\n" + CODE.encode(),
    "separators": (CODE + "; a\u2028b\u2029c\x0cd\ufeff 🐛 \t\n").encode(),
}


@contextmanager
def full_disk():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def save_by_renaming(path, text):
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").replace(path)


def test_a_file_saves_back_as_it_came(make_desk, tmp_path):
    desk = make_desk()
    for form, data in AS_SAVED.items():
        path = tmp_path / f"{form}.red"
        path.write_bytes(data)
        desk.session.selection.open_file.emit(path, 0)
        assert not desk.buffer.unsaved, form
        desk.code.find("0,")
        desk.type("7,")
        desk.press("Ctrl+S")
        old, new = (b"0\0,", b"7\0,") if "utf-16" in form else (b"0,", b"7,")
        assert path.read_bytes() == data.replace(old, new) != data, form


def test_a_character_outside_the_code_page_gets_an_offer(make_desk, bomber):
    data = CODE.replace("\n", "\r\n").encode("cp1252")
    bomber.write_bytes(data)
    desk = make_desk(bomber)
    desk.code.insertPlainText("; → \n")
    with desk.answering("Cancel") as asked:
        desk.press("Ctrl+S")
    assert "code page 1252" in asked[0] and "“→” on line 1" in asked[0]
    assert bomber.read_bytes() == data and desk.buffer.unsaved
    with desk.answering("Save as UTF-8"):
        desk.press("Ctrl+S")
    assert bomber.read_bytes() == ("; → \n" + CODE).replace("\n", "\r\n").encode()


def test_a_new_warrior_fights_before_it_is_saved_and_then_from_its_file(desk, tmp_path):
    desk.press("Ctrl+N")
    desk.push(desk.dock.footer.add)
    desk.wait(lambda: desk.session.idle)
    assert desk.session.battle.warriors[2].name == "New Warrior"
    with desk.answering(tmp_path / "mine"):
        desk.press("Ctrl+S")
    assert desk.tabs[2:] == ["mine.red"]
    assert desk.session.battle.paths[2].read_text() == desk.buffer.text


def test_a_bundled_warrior_is_never_overwritten(make_desk, tmp_path, settle):
    dwarf = bundled_paths()["dwarf"]
    original = dwarf.read_bytes()
    desk = make_desk("dwarf", "imp")
    desk.click_gutter(desk.session.battle.warriors[0].lines[1])
    desk.type("; mine\n")
    with desk.answering(dwarf, "Yes", "OK", tmp_path / "own.red") as asked:
        desk.press("Ctrl+S")
    assert "come with" in asked[2]
    assert dwarf.read_bytes() == original
    assert (tmp_path / "own.red").read_bytes().splitlines()[1:] == original.splitlines()
    desk.press("Ctrl+R")
    settle(desk.session)
    assert desk.session.battle.warriors[0].path == (tmp_path / "own.red").resolve()
    assert desk.tabs == ["own.red", "imp.red"]
    assert list(desk.marks.breakpoints) == [desk.session.battle.warriors[0].lines[1]]


def test_closing_a_tab_or_the_window_asks_first(desk, bomber):
    desk.type(";")
    assert desk.tabs[0] == "bomber.red •"
    with desk.answering("Cancel", "Cancel"):
        desk.press("Ctrl+W")
        assert not desk.session.may_close()
    assert desk.buffer.text == ";" + BOMBER
    with desk.answering("Save"):
        desk.press("Ctrl+W")
    assert bomber.read_text() == ";" + BOMBER
    desk.press("Ctrl+W")
    assert desk.dock.empty_text and not desk.session.actions["save"].isEnabled()


def test_only_untouched_tabs_leave_with_their_warriors(desk):
    desk.type(";")
    desk.session.battle.change(paths=())
    assert desk.tabs == ["bomber.red •"]


def test_a_full_disk_keeps_the_file_and_the_text(desk, bomber):
    desk.type(";")
    with desk.answering("Save", "Cancel") as asked, full_disk():
        desk.press("Ctrl+W")
    assert "Cannot save" in asked[1] and os.strerror(errno.EFBIG) in asked[1]
    assert (bomber.read_text(), desk.buffer.text) == (BOMBER, ";" + BOMBER)
    assert list(bomber.parent.glob("bomber*")) == [bomber]


def test_a_read_only_file_is_left_alone(desk, bomber, tmp_path):
    bomber.chmod(0o444)
    desk.type(";")
    with desk.answering("Save As…", tmp_path / "other.red") as asked:
        desk.press("Ctrl+S")
    assert "read-only" in asked[0]
    assert (bomber.read_text(), (tmp_path / "other.red").read_text()) == (BOMBER, ";" + BOMBER)


def test_a_deleted_file_keeps_its_text_and_can_be_saved_again(desk, bomber):
    bomber.unlink()
    desk.wait(desk.page.disk_bar.isVisible)
    desk.session.battle.reload()
    desk.wait(lambda: "Reloaded" in desk.said)
    assert desk.buffer.unsaved
    desk.push(desk.page.disk_bar.save)
    assert bomber.read_text() == BOMBER
    assert not desk.page.disk_bar.isVisible()


def test_a_hard_linked_file_is_replaced_and_not_written_in_place(desk, bomber):
    link = bomber.with_name("link.red")
    link.hardlink_to(bomber)
    desk.type(";")
    desk.press("Ctrl+S")
    assert (link.read_text(), bomber.read_text()) == (BOMBER, ";" + BOMBER)


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root can give a file away")
def test_saving_keeps_the_owner(desk, bomber):
    os.chown(bomber, 1234, 1234)
    desk.type(";")
    desk.press("Ctrl+S")
    assert (bomber.stat().st_uid, bomber.stat().st_gid, bomber.read_text()) == (1234, 1234, ";" + BOMBER)


def test_save_as_starts_in_the_working_folder(desk, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    desk.press("Ctrl+N")
    with desk.answering(Path("new.red")):
        desk.press("Ctrl+S")
    assert (tmp_path / "work" / "new.red").is_file()


def test_another_feature_replaces_the_text_as_one_undoable_change(desk, bomber):
    documents, tuned = desk.session.documents, BOMBER.replace("2*2", "8").replace("#0, #0", "#1, #1")
    assert documents.replace_text(bomber, tuned) and documents.text(bomber) == tuned
    desk.press("Ctrl+Z")
    assert documents.text(bomber) == BOMBER and not documents.unfiled_texts()


def test_a_deleted_folder_leads_to_save_as(make_desk, tmp_path, bomber):
    (tmp_path / "gone").mkdir()
    desk = make_desk(bomber.rename(tmp_path / "gone" / "bomber.red"))
    shutil.rmtree(tmp_path / "gone")
    if (tmp_path / "gone").exists():
        skip_under_wine("a deleted folder can still be written to while it is watched")
    with desk.answering("Save As…", bomber):
        desk.press("Ctrl+S")
    assert (bomber.read_text(), desk.session.battle.paths) == (BOMBER, (bomber,))


def test_save_as_spares_the_unsaved_text_of_another_tab(desk, bomber):
    desk.type(";")
    desk.press("Ctrl+N")
    with desk.answering(bomber, "Yes", "OK"):
        desk.press("Ctrl+S")
    assert (bomber.read_text(), desk.tabs[0]) == (BOMBER, "bomber.red •")


def test_a_file_that_is_too_large_is_refused(desk, tmp_path):
    (tmp_path / "huge.red").write_bytes(b"dat 0\n" * 800_000)
    with desk.answering(tmp_path / "huge.red"):
        desk.press("Ctrl+P")
    assert "4 MB" in desk.warned[-1] and len(desk.tabs) == 2


def test_outside_edits_are_read_however_they_are_saved(desk, bomber):
    desk.click(6)
    for step, save in enumerate((save_by_renaming, save_by_renaming, type(bomber).write_text), 5):
        text = BOMBER.replace("2*2", str(step))
        save(bomber, text)
        desk.wait(lambda text=text: desk.buffer.text == text)
        desk.wait(lambda step=step: desk.session.battle.warriors[0].instructions[0].a == step)
    assert desk.code.line == 6 and not desk.buffer.unsaved


def test_an_outside_edit_does_not_restart_a_round_under_way(desk, bomber, settle):
    desk.press("F11")
    settle(desk.session)
    save_by_renaming(bomber, ";\n" + BOMBER)
    desk.wait(desk.dock.footer.reload.isVisible)
    assert (desk.session.engine.snapshot.status.steps, desk.marks.next_lines) == (1, {6: 0})


def test_an_outside_edit_asks_before_it_replaces_unsaved_text(desk, bomber):
    desk.type(";")
    save_by_renaming(bomber, "jmp 1\n")
    desk.wait(desk.page.disk_bar.isVisible)
    desk.press("Alt+K")
    desk.wait(desk.page.disk_bar.isHidden)
    assert (desk.buffer.text, desk.buffer.disk) == (";" + BOMBER, DiskState.SAME)
    save_by_renaming(bomber, "jmp 2\n")
    desk.wait(desk.page.disk_bar.isVisible)
    desk.press("Alt+L")
    desk.wait(desk.page.disk_bar.isHidden)
    assert desk.code.hasFocus()
    assert desk.buffer.text == "jmp 2\n" and not desk.buffer.unsaved
    desk.code.undo()
    assert desk.buffer.text == ";" + BOMBER and desk.buffer.unsaved


def test_saving_asks_before_it_replaces_an_outside_edit(desk, bomber):
    desk.type(";")
    bomber.write_text("jmp 1\n")
    with desk.answering("Cancel"):
        desk.press("Ctrl+S")
    assert bomber.read_text() == "jmp 1\n"
    with desk.answering("Replace It"):
        desk.press("Ctrl+S")
    assert bomber.read_text() == ";" + BOMBER


def test_an_added_warrior_comes_to_the_front_but_a_change_of_opponent_does_not(desk, bomber):
    battle = desk.session.battle
    battle.change(paths=(bomber, bundled_paths()["imp"].resolve()))
    assert (desk.buffer.path, desk.tabs) == (bomber, ["bomber.red", "imp.red"])
    battle.add(["dwarf"])
    desk.wait(lambda: desk.session.idle)
    assert desk.buffer.path.name == "dwarf.red"


def test_typing_in_a_new_warrior_replaces_its_one_instruction(desk):
    desk.press("Ctrl+N")
    desk.type("mov 0, 1")
    assert desk.buffer.text.startswith(";redcode-94\n") and desk.buffer.text.endswith("start   mov 0, 1\n")


@pytest.mark.parametrize("order", [1, -1])
def test_opening_a_match_keeps_the_tab_of_a_warrior_that_fights_in_it(make_desk, bomber, order):
    desk = make_desk(bomber)
    warriors = [assemble_file(path, Rules()) for path in (bomber, bundled_paths()["imp"])]
    desk.session.battle.view(Match(warriors[::order], Rules(), 200, seed=77))
    assert (desk.buffer.path, desk.tabs) == (bomber, ["bomber.red", "imp.red"])


def test_a_new_warrior_is_offered_its_own_name_beside_the_open_files(desk, bomber, monkeypatch):
    monkeypatch.chdir(Path.home())  # as when started from the desktop
    desk.press("Ctrl+N")
    desk.buffer.set_text(";name ../Big <Rock>\njmp 0\n")
    desk.wait(lambda: desk.buffer.checked)
    on_dialog(accept_file_dialog)
    desk.press("Ctrl+S")
    assert desk.buffer.path == bomber.with_name("big-rock.red")


def test_save_as_takes_the_typed_name_and_not_the_file_that_it_offered(desk, bomber):
    def respond(dialog):
        dialog.focusWidget().clearFocus()  # as on a busy machine, before the dialog becomes active
        dialog.setOption(dialog.Option.DontConfirmOverwrite)
        type_file_name(dialog, "copy.red")
        dialog.accept()

    on_dialog(respond)
    desk.press("Ctrl+Shift+S")
    assert desk.buffer.path == bomber.with_name("copy.red")


def test_the_warning_that_no_copy_can_be_kept_goes_once_one_is(desk, qtbot):
    with full_disk():
        desk.type(";")
        desk.wait(lambda: desk.warned)
    assert "would not survive a crash" in desk.warned[0]
    with qtbot.waitSignal(desk.session.notices.withdrawn):
        desk.type(";")
