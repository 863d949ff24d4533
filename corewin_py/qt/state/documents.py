"""The sources open in the editor, for the features that may not import the editor."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Signal

from corewin_py.redcode.files import read_source


@dataclass(frozen=True)
class Caret:
    """Where the user is typing. Lines and columns count from 1."""

    path: Path
    line: int
    column: int


@dataclass(frozen=True)
class LineFigure:
    """A figure in the gutter: a few characters, a shade from 0 to 1, and a tooltip."""

    text: str
    weight: float
    tip: str


@dataclass(frozen=True)
class LineFigures:
    """Figures by line number of `source`. The gutter moves them with their lines as the text is edited."""

    source: str
    lines: Mapping[int, LineFigure]


class Editor(Protocol):
    """What the editor provides. The methods are those of `Documents`."""

    def unsaved_text(self, path: Path) -> str | None: ...

    def replace_text(self, path: Path, text: str) -> bool: ...

    def caret(self) -> Caret | None: ...


class Documents(QObject):
    """A source is known by its resolved path, or by a relative one if it has no file yet."""

    edited = Signal(object)  # path
    saved = Signal(object)  # path
    current_changed = Signal()  # another tab has come to the front
    figures_changed = Signal(object)  # path

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.editor: Editor | None = None
        self._figures: dict[Path, LineFigures | None] = {}

    def text(self, path: Path) -> str:
        """A source as the user sees it, saved or not. Raises OSError."""
        text = self.unsaved_text(path)
        return read_source(path).text if text is None else text

    def unsaved_text(self, path: Path) -> str | None:
        """The editor's text if it is not in a file, and otherwise None."""
        return self.editor.unsaved_text(path) if self.editor else None

    def replace_text(self, path: Path, text: str) -> bool:
        """Open a source and replace its text, as one step of undo. False if it cannot be opened."""
        return self.editor is not None and self.editor.replace_text(path, text)

    def caret(self) -> Caret | None:
        """The caret of the tab in front, or None if no source is open."""
        return self.editor.caret() if self.editor else None

    def line_figures(self, path: Path) -> LineFigures | None:
        return self._figures.get(path)

    def set_line_figures(self, path: Path, figures: LineFigures | None) -> None:
        """Show figures in a source's gutter in place of any earlier ones. None removes them."""
        self._figures[path] = figures
        self.figures_changed.emit(path)
