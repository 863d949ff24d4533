"""Every key of the window, read from the action table."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from corewin_py.qt.state.action_table import MENUS, Menu, Row
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.notices import OFFER_KEY
from corewin_py.qt.widgets.controls import field

# These belong to one panel, and so are not in the action table.
_PANEL_KEYS = {
    "On a warning": (("Press Its Button", OFFER_KEY), ("Dismiss", "Esc")),
    "In the editor": (
        ("Next or Previous File", "Ctrl+Tab, Ctrl+Shift+Tab"),
        ("Indent or Unindent", "Tab, Shift+Tab"),
        ("Accept the Completion", "Tab"),
        ("Go to Definition", "Ctrl+click"),
        ("Rename a Label or EQU", "F2"),
        ("Toggle Breakpoint", "Click in the gutter"),
        ("Track This Instruction", "Shift+click in the gutter"),
    ),
    "When a file has changed or gone": (
        ("Load the File", "Alt+L"),
        ("Keep My Text", "Alt+K"),
        ("Save Again", "Alt+S"),
    ),
    "In a core view": (
        ("Edit the Cell", "Enter"),
        ("Fixed, Movable or No Breakpoint", "Space"),
        ("Select a Range", "Shift+Up, Shift+Down"),
        ("First or Last Cell", "Home, End"),
    ),
    "On the map": (
        ("Move the Selection", "Arrows"),
        ("Move It by Ten", "Shift+arrows"),
        ("Zoom In, Out, to the Whole Core", "+, -, 0"),
    ),
    "On the timeline": (("Earlier or Later", "Left, Right"), ("Start or End of the Round", "Home, End")),
    "In Warriors": (
        ("Show Its Source", "Enter"),
        ("Move Up", "Alt+Up"),
        ("Move Down", "Alt+Down"),
        ("Remove from the Battle", "Del"),
    ),
    "In Breakpoints": (
        ("Go to Address", "Enter"),
        ("Edit", "F2"),
        ("Disable or Enable", "Space"),
        ("Select Several", "Shift+click, Ctrl+click, Shift+arrows"),
        ("Delete", "Del"),
        ("Delete with All Its Copies", "Shift+Del"),
        ("Hide or List Its Copies", "Left, Right"),
    ),
    "In the post-mortem": (("Next or Previous Event", "Tab, Shift+Tab"), ("Go to That Moment", "Enter")),
    "In Watch": (
        ("Show in Core", "Enter"),
        ("Run Until the A- or B-Field Points Near Own Code", "A, B"),
        ("Edit", "F2"),
        ("Remove", "Del"),
    ),
    "In Processes": (("Add", "Ins"), ("Move", "Enter"), ("Kill", "Del")),
    "In the console": (("Complete", "Tab"), ("Earlier or Later Command", "Up, Down")),
    "In Results": (("List the Rounds, or Debug One", "Enter"), ("Choose a Pairing in the Matrix", "Arrows")),
    "In Avatars": (
        ("Turn the Camera", "Arrows"),
        ("Zoom In or Out", "+, -"),
        ("Choose a Part", "PgUp, PgDown"),
        ("Go to Its Cell", "Enter"),
        ("Toggle Its Breakpoint", "Ctrl+Enter"),
    ),
}


def _rows(menu: Menu) -> Iterator[Row]:
    for item in menu.items:
        if isinstance(item, Menu):
            yield from _rows(item)
        elif item:
            yield item


class Keys(QDialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.resize(QSize(480, 600).boundedTo(parent.size()))
        self.query = field("Search for a command or a key", clearable=True)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Keys")
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setHeaderLabels(["Command", "Key"])
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        column = QVBoxLayout(self)
        column.addWidget(self.query)
        column.addWidget(self.tree)
        self._groups: dict[str, Sequence[tuple[str, str]]] = {}
        for menu in MENUS:
            self._groups[menu.text.replace("&", "")] = [
                (row.text.replace("&", "").removesuffix("…"), key)
                for row in _rows(menu)
                if actions[row.name].isVisible()
                and (key := actions[row.name].shortcut().toString(QKeySequence.SequenceFormat.NativeText))
            ]
        self._groups.update(_PANEL_KEYS)
        self.query.textChanged.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        self.tree.clear()
        wanted = self.query.text().strip().lower()
        bold = self.tree.font()
        bold.setBold(True)
        for title, keys in self._groups.items():
            if found := [pair for pair in keys if wanted in " ".join((title, *pair)).lower()]:
                group = QTreeWidgetItem(self.tree, [title])
                group.setFont(0, bold)
                group.addChildren([QTreeWidgetItem(list(pair)) for pair in found])
        self.tree.expandAll()
