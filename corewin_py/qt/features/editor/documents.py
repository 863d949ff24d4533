"""The editor's side of `Documents`, through which other features read and change the open sources."""

from pathlib import Path

from PySide6.QtGui import QTextDocument

from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.features.editor.dock import EditorDock
from corewin_py.qt.features.editor.files import Files
from corewin_py.qt.state.documents import Caret, Documents


class OpenDocuments:
    def __init__(self, documents: Documents, dock: EditorDock, buffers: Buffers, files: Files) -> None:
        self._dock, self._buffers, self._files = dock, buffers, files
        buffers.edited.connect(lambda buffer: documents.edited.emit(buffer.path))
        buffers.saved.connect(lambda buffer: documents.saved.emit(buffer.path))
        dock.tabs.currentChanged.connect(documents.current_changed)

    def unsaved_texts(self) -> dict[Path, str]:
        return {buffer.path: buffer.text for buffer in self._buffers if buffer.unsaved or not buffer.has_file}

    def is_recoverable(self, path: Path) -> bool:
        buffer = self._buffers.find(path)
        return buffer is not None and buffer.unsaved and not buffer.discarded

    def replace_text(self, path: Path, text: str) -> bool:
        buffer = self._files.open(path)
        if buffer is None or buffer.read_only:
            return False
        self._dock.turn_to(buffer)
        buffer.set_text(text)
        return True

    def save_as(self, path: Path) -> bool:
        buffer = self._files.open(path)
        return buffer is not None and self._files.save_as(buffer)

    def caret(self) -> Caret | None:
        if not (page := self._dock.page):
            return None
        cursor = page.code.textCursor()
        anchor = _line_and_column(cursor.document(), cursor.anchor()) if cursor.hasSelection() else None
        return Caret(page.buffer.path, *_line_and_column(cursor.document(), cursor.position()), anchor)


def _line_and_column(document: QTextDocument, position: int) -> tuple[int, int]:
    block = document.findBlock(position)
    # Qt counts UTF-16 units, and Python counts characters.
    before = block.text().encode("utf_16_le", "surrogatepass")[: 2 * (position - block.position())]
    return block.blockNumber() + 1, len(before.decode("utf_16_le", "replace")) + 1
