"""Opening, saving and closing, with the questions that keep text from being lost."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from corewin_py.base.files import replace_file
from corewin_py.qt.features.editor.buffer import Buffer, DiskState
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.features.editor.disk import FileContents, is_bundled
from corewin_py.qt.state.battle import WARRIOR_FILTER, Battle
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.sources import SourceKind
from corewin_py.qt.widgets.plain import PRODUCT, Button, choose, choose_label, tell
from corewin_py.redcode.assembler.export import hill_file
from corewin_py.redcode.collection import container_of
from corewin_py.redcode.hills import redcode_line

PLACEHOLDER = "jmp     start"
_TEMPLATE = "{}\n;name New Warrior\n;author Anonymous\n;assert CORESIZE == {}\n\nstart   {}\n"
_FOLDER = "editor/folder"
_LONGEST_NAME = 40


class Files:
    """The File menu's commands for sources. A method that returns False has told the user why."""

    def __init__(
        self, window: QWidget, buffers: Buffers, battle: Battle, notices: Notices, settings: Settings
    ) -> None:
        self._window, self._buffers, self._battle = window, buffers, battle
        self._notices, self._settings = notices, settings

    def new(self) -> Buffer:
        rules = self._battle.rules
        text = _TEMPLATE.format(redcode_line(rules), rules.core_size, PLACEHOLDER)
        # A closed tab's warrior may still be fighting under its made-up name.
        return self._buffers.untitled(FileContents.of(text), taken=self._battle.own.paths)

    def open(self, path: Path) -> Buffer | None:
        """Open a source. One in the battle whose file is missing opens with the text that was loaded."""
        if buffer := self._buffers.find(path):
            return buffer
        if (text := self._buffers.documents.source(path).text) is not None:
            return self._buffers.add(path, FileContents.of(text))
        try:
            return self._buffers.open(path)
        except OSError as error:
            if path not in self._battle.paths:
                self._notices.warn(f"Cannot open {path}: {error.strerror}.")
                return None
        text = self._battle.warriors[self._battle.indexes(path)[0]].source
        if container_of(path):
            return self.open(self._buffers.documents.copy_of(path, path.name, text))
        buffer = self._buffers.add(path, FileContents.of(text))
        buffer.check_file()
        return buffer

    def choose_to_open(self) -> list[Buffer]:
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Open in Editor", str(self._folder()), WARRIOR_FILTER
        )
        if names:
            self._settings.set(_FOLDER, str(Path(names[0]).parent))
        return [buffer for name in names if (buffer := self.open(Path(name)))]

    def save(self, buffer: Buffer) -> bool:
        if not _is_own(buffer):
            return self.save_as(buffer)
        buffer.check_file()
        if buffer.disk is DiskState.CHANGED:
            text = f"Another program has changed {buffer.path.name}. Saving would replace what it wrote."
            answer = choose_label(self._window, text, "Replace It", "Save As…")
            if answer != "Replace It":
                return answer is not None and self.save_as(buffer)
        return not buffer.unsaved or self._write(buffer, buffer.path)

    def save_all(self) -> bool:
        return all(self.save(buffer) for buffer in self._buffers if buffer.unsaved)

    def save_as(self, buffer: Buffer) -> bool:
        title = "Save Your Own Copy" if is_bundled(buffer.path) else "Save As"
        path = self._choose_target(title, buffer, _file_name(buffer))
        if path is None:
            return False
        other = self._buffers.find(path)
        if other and other is not buffer and other.unsaved:
            tell(self._window, f"{path.name} has unsaved edits in another tab. Save or close that one first.")
            return False
        return self._write(buffer, path)

    def export_load_file(self, buffer: Buffer) -> None:
        warrior = buffer.analysis.warrior if buffer.analysis and buffer.checked else None
        if warrior is None:
            why = "has no load file until it assembles" if buffer.checked else "is still being assembled"
            self._notices.warn(f"{buffer.path.name} {why}.")
            return
        text = hill_file(warrior, self._battle.rules)
        path = self._choose_target("Export Load File", buffer, f"{buffer.path.stem}-load.red")
        if path == buffer.path:
            tell(self._window, "The load file would replace its own source. Choose another name.")
        elif path:
            try:
                replace_file(path, text.encode())
                self._notices.say(f"Exported {path}")
            except OSError as error:
                tell(self._window, f"Cannot write {path}: {error.strerror}.")

    def may_close(self, buffer: Buffer) -> bool:
        """Offer to save unsaved text. False if the user cancels or the save fails."""
        if not buffer.unsaved:
            return True
        buttons = Button.Save | Button.Discard | Button.Cancel
        answer = choose(self._window, f"Save the changes to {buffer.path.name}?", buttons)
        buffer.discarded = answer == Button.Discard
        return self.save(buffer) if answer == Button.Save else buffer.discarded

    def _write(self, buffer: Buffer, path: Path) -> bool:
        stored = self._encode(buffer)
        if stored is None:
            return False
        try:
            replace_file(path, stored.data)
        except OSError as error:
            text = f"Cannot save {path}: {error.strerror}.\n\nYour text is still in the editor."
            return choose_label(self._window, text, "Save As…") is not None and self.save_as(buffer)
        if (other := self._buffers.find(path)) and other is not buffer:
            self._buffers.remove(other)
        old, buffer.path, buffer.kind = buffer.path, path, SourceKind.FILE
        if old != path:
            self._battle.rename(old, path)
        buffer.set_disk(DiskState.SAME, stored)
        self._notices.say(f"Saved {path}")
        self._buffers.saved.emit(buffer)
        return True

    def _encode(self, buffer: Buffer) -> FileContents | None:
        try:
            return buffer.stored.with_text(buffer.text)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            line = buffer.text.count("\n", 0, buffer.text.index(character)) + 1
            encoding = buffer.stored.source.encoding.replace("cp", "code page ")
        text = (
            f"{buffer.path.name} is stored in {encoding}, which cannot hold the “{character}” on line {line}."
        )
        return (
            buffer.stored.as_utf8().with_text(buffer.text)
            if choose_label(self._window, text, "Save as UTF-8")
            else None
        )

    def _folder(self) -> Path:
        """The working folder. A desktop launcher chooses none, and then it is where the user's files are."""
        with suppress(OSError):
            if (working := Path.cwd()) not in (
                Path.home(),
                Path(working.anchor),
                Path(sys.executable).parent,
            ):
                return working
        own = [str(buffer.path.parent) for buffer in self._buffers if _is_own(buffer)]
        folders = (Path(name) for name in (*own[::-1], self._settings.get(_FOLDER, "")) if name)
        return next((folder for folder in folders if folder.is_dir()), Path.home())

    def _choose_target(self, title: str, buffer: Buffer, name: str) -> Path | None:
        has_folder = _is_own(buffer) and buffer.path.parent.is_dir()
        dialog = QFileDialog(
            self._window, title, str(buffer.path.parent if has_folder else self._folder()), WARRIOR_FILTER
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("red")
        dialog.selectFile(name)
        path = Path(dialog.selectedFiles()[0]).resolve() if dialog.exec() else None
        dialog.deleteLater()
        if path and is_bundled(path):
            tell(self._window, f"That folder holds the warriors that come with {PRODUCT}. Choose another.")
            return self._choose_target(title, buffer, name)
        if path:
            self._settings.set(_FOLDER, str(path.parent))
        return path


def _is_own(buffer: Buffer) -> bool:
    """Whether the buffer has a file that the user may save to."""
    return buffer.has_file and not is_bundled(buffer.path)


def _file_name(buffer: Buffer) -> str:
    """The name to suggest: a new file is named after its warrior."""
    if buffer.has_file:
        return buffer.path.name
    warrior = buffer.analysis.warrior if buffer.analysis else None
    words = re.findall(r"\w+", warrior.name[:_LONGEST_NAME].lower()) if warrior else []
    return f"{'-'.join(words) or buffer.path.name}.red"
