"""The edits that a search found, as a diff in which the user ticks those to take."""

from textwrap import dedent

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from corewin_py.base.wording import terminal_text
from corewin_py.matches.intervals import Estimate
from corewin_py.qt.state.theme import Theme, faint
from corewin_py.qt.widgets.controls import KeepColourDelegate
from corewin_py.redcode.tunable.changes import Change
from corewin_py.tuning.optimiser.verdict import Verdict


def gain_role(gain: Estimate) -> str:
    """The theme's colour for a gain."""
    return "muted" if not gain.significant else "ok" if gain.value > 0 else "error"


class EditsTree(QTreeWidget):
    """An item for each edit, with its own gain, above its old and new lines."""

    opened = Signal(object)  # the Change that was double-clicked or entered

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setItemsExpandable(False)
        self.setIndentation(0)
        self.setAccessibleName("Edits found")
        self.setItemDelegate(KeepColourDelegate(self))
        self.setHorizontalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._theme = theme
        self._verdict: Verdict | None = None
        self._items: dict[Change, QTreeWidgetItem] = {}
        self.itemActivated.connect(self._open)
        theme.changed.connect(lambda: self._fill(self.unticked))

    @property
    def unticked(self) -> set[Change]:
        return {
            change for change, item in self._items.items() if item.checkState(0) == Qt.CheckState.Unchecked
        }

    def show_verdict(self, verdict: Verdict | None) -> None:
        if verdict is not self._verdict:
            self._verdict = verdict
            self._fill(set())

    def _fill(self, unticked: set[Change]) -> None:
        verdict, theme, self._items = self._verdict, self._theme, {}
        with QSignalBlocker(self):
            self.clear()
            for change in verdict.changes if verdict else ():
                assert verdict
                item = self._items[change] = QTreeWidgetItem(self, [verdict.heading(change)])
                item.setCheckState(
                    0, Qt.CheckState.Unchecked if change in unticked else Qt.CheckState.Checked
                )
                item.setSizeHint(0, QSize(0, 2 * self.fontMetrics().height()))
                if own := verdict.own_gains.get(change):
                    item.setForeground(0, theme.colour(gain_role(own.gain)))
                rows = dedent("\n".join(change.old + change.new).expandtabs()).split("\n")
                for index, row in enumerate(rows):
                    mark, role = ("-", "error") if index < len(change.old) else ("+", "ok")
                    child = QTreeWidgetItem(item, [terminal_text(f" {mark} {row}")])
                    child.setFont(0, theme.mono)
                    child.setBackground(0, faint(theme.colour(role), 0.16))
            self.expandAll()

    def _open(self, activated: QTreeWidgetItem) -> None:
        wanted = activated.parent() or activated
        self.opened.emit(next(change for change, item in self._items.items() if item is wanted))
