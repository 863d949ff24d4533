"""Every warrior's source and its present text, for the features that may not import the editor."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Protocol
from uuid import uuid4

from PySide6.QtCore import QObject, Signal

from corewin_py.qt.state.settings import state_folder
from corewin_py.qt.state.sources import Source, SourceKind
from corewin_py.redcode.files import read_source
from corewin_py.redcode.warrior import Warrior


@dataclass(frozen=True)
class Caret:
    """Where the user is typing. Lines and columns count from 1."""

    path: Path
    line: int
    column: int
    anchor: tuple[int, int] | None = None  # the line and column at the other end of a selection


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

    def unsaved_texts(self) -> dict[Path, str]: ...

    def is_recoverable(self, path: Path) -> bool: ...

    def replace_text(self, path: Path, text: str) -> bool: ...

    def save_as(self, path: Path) -> bool: ...

    def caret(self) -> Caret | None: ...


class Documents(QObject):
    """A source is known by an absolute path, as plans, workspaces and the store of versions need.

    One that has no file gets a unique path in a reserved folder, which is never made. `source` tells which.
    """

    edited = Signal(object)  # path
    saved = Signal(object)  # path
    current_changed = Signal()  # another tab has come to the front
    figures_changed = Signal(object)  # path

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.editor: Editor | None = None
        self._figures: dict[Path, LineFigures | None] = {}
        self._sources: dict[Path, Source] = {}
        self._untitled_folder, self._copies_folder = (
            state_folder().resolve() / name for name in ("untitled", "copies")
        )

    def source(self, path: Path) -> Source:
        untitled = path.parent.parent == self._untitled_folder  # It may be from before a crash.
        return self._sources.get(path) or Source(SourceKind.UNTITLED if untitled else SourceKind.FILE, path)

    def new_untitled(self, name: str) -> Path:
        """An identity that no other warrior has had, so that none's versions are inherited."""
        return self._untitled_folder / uuid4().hex / name

    def identify(self, warrior: Warrior, title: str = "") -> Path:
        """The source of an assembled warrior: the one that it came from, or else a read-only copy.

        It is a copy if that source cannot be edited, or if it has a `title` and another text by now.
        """
        name = title or (warrior.path.name if warrior.path else warrior.name)
        origin = self.source(warrior.path.resolve()).origin if warrior.path else self._copies_folder
        try:
            editable = origin in self.unfiled_texts() or origin.is_file()
            if editable and not (title and self.text(origin) != warrior.source):
                return origin
        except OSError:
            pass
        return self.copy_of(origin, name, warrior.source)

    def copy_of(self, origin: Path, name: str, text: str) -> Path:
        digest = sha256(ascii((origin, text)).encode()).hexdigest()[:16]
        path = self._copies_folder / digest / name.replace("/", "∕").replace("\\", "∖")
        self._sources[path] = Source(SourceKind.COPY, origin, text)
        return path

    def note_saved_as(self, old: Path, new: Path) -> None:
        """Have results from before an untitled warrior was saved lead to its file."""
        if (source := self.source(old)).kind is SourceKind.UNTITLED:
            self._sources[old] = replace(source, origin=new)

    def note_loaded(self, path: Path, text: str) -> None:
        """Keep an untitled warrior's text, so that it can go on fighting when its tab is closed."""
        if (source := self.source(path)).kind is SourceKind.UNTITLED:
            self._sources[path] = replace(source, text=text)

    def text(self, path: Path) -> str:
        """A source as the user sees it, saved or not. Raises OSError."""
        text = self.unfiled_texts().get(path)
        return read_source(path).text if text is None else text

    def unfiled_texts(self) -> dict[Path, str]:
        """`text` for every source whose text is in no file. A job is given these, and reads the rest."""
        held = {path: source.text for path, source in self._sources.items() if source.text is not None}
        return held | (self.editor.unsaved_texts() if self.editor else {})

    def is_recoverable(self, path: Path) -> bool:
        """Whether a source has unsaved text that the next start would bring back."""
        return self.editor is not None and self.editor.is_recoverable(path)

    def replace_text(self, path: Path, text: str) -> bool:
        """Open a source and replace its text, as one step of undo. False if it cannot be edited."""
        return self.editor is not None and self.editor.replace_text(path, text)

    def save_as(self, path: Path) -> bool:
        """Ask the user for a file, and save a source to it. False if it was not saved."""
        return self.editor is not None and self.editor.save_as(path)

    def caret(self) -> Caret | None:
        """The caret of the tab in front, or None if no source is open."""
        return self.editor.caret() if self.editor else None

    def line_figures(self, path: Path) -> LineFigures | None:
        return self._figures.get(path)

    def set_line_figures(self, path: Path, figures: LineFigures | None) -> None:
        """Show figures in a source's gutter in place of any earlier ones. None removes them."""
        self._figures[path] = figures
        self.figures_changed.emit(path)
