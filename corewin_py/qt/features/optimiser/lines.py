"""The tree of a warrior's parts and lines, in which the user unticks those that must not be edited."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from corewin_py.anatomy.model import Part
from corewin_py.base.wording import counted, terminal_text
from corewin_py.qt.state.theme import Theme
from corewin_py.redcode.editing.lines import follow_lines

_LINE = Qt.ItemDataRole.UserRole


class Listing(NamedTuple):
    """A warrior's text, and the parts of it that could be edited."""

    path: Path
    source: str
    parts: Sequence[Part]


class LinesTree(QTreeWidget):
    """Each warrior's choice is remembered, and follows its lines as the text is edited."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setAccessibleName("Parts and lines that may be edited")
        self.setToolTip("Untick the parts or lines to leave as they are. Decoys are never edited.")
        self._theme = theme
        self._listing: Listing | None = None
        self._left_out: dict[Path, tuple[str, set[int]]] = {}  # with the text that the lines are of
        self.itemChanged.connect(self._remember)

    def left_out(self, path: Path, source: str) -> set[int]:
        """The lines of this text that are not to be edited."""
        earlier, lines = self._left_out.get(path, (source, set()))
        return {new for old, new in follow_lines(earlier, source).items() if old in lines}

    def follow_rename(self, old: Path, new: Path) -> None:
        if old in self._left_out:
            self._left_out[new] = self._left_out[old]

    def show_listing(self, listing: Listing | None) -> None:
        if listing == self._listing:
            return
        expanded = {index for index, part in enumerate(self._parts()) if part.isExpanded()}
        self._listing = listing
        with QSignalBlocker(self):
            self.clear()
            if listing is None:
                return
            rows, left_out = listing.source.split("\n"), self.left_out(listing.path, listing.source)
            for index, part in enumerate(listing.parts):
                item = QTreeWidgetItem(
                    self, [f"{part.name.capitalize()}, {counted(len(part.lines), 'line')}"]
                )
                item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 6))  # The other rows follow it.
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsAutoTristate)
                for line in part.lines:
                    code = " ".join(rows[line - 1].partition(";")[0].split())
                    child = QTreeWidgetItem(item, [terminal_text(f"{line:3} {code}")])
                    child.setFont(0, self._theme.mono)
                    child.setData(0, _LINE, line)
                    child.setCheckState(
                        0, Qt.CheckState.Unchecked if line in left_out else Qt.CheckState.Checked
                    )
                item.setExpanded(index in expanded or len(listing.parts) == 1)

    def _parts(self) -> Iterator[QTreeWidgetItem]:
        return filter(None, map(self.topLevelItem, range(self.topLevelItemCount())))

    def _remember(self) -> None:
        assert self._listing
        lines = filter(None, (part.child(at) for part in self._parts() for at in range(part.childCount())))
        left_out = {each.data(0, _LINE) for each in lines if each.checkState(0) == Qt.CheckState.Unchecked}
        self._left_out[self._listing.path] = self._listing.source, left_out
