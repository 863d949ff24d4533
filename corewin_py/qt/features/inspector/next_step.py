"""My warrior's next instruction, in plain words."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QPushButton

from corewin_py.debug.views import Preview, Status
from corewin_py.qt.features.inspector.pane import Pane
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.warrior_box import WarriorBox


class NextStepPane(Pane):
    def __init__(self, selection: Selection, theme: Theme) -> None:
        super().__init__()
        self._selection = selection
        self._preview: Preview | None = None
        self.warrior = WarriorBox(
            theme, "My warrior", "My warrior: the Inspector, the editor and stepping follow it"
        )
        self.warrior.activated.connect(selection.select_warrior)
        self.text = QPlainTextEdit(readOnly=True, placeholderText="What my warrior does next appears here.")
        self.text.setAccessibleName("The next instruction")
        self.text.document().setDocumentMargin(0)
        self.text.setMinimumSize(40, 20)
        self._links = [self._make_link(operand) for operand in "AB"]
        top = QHBoxLayout()
        top.setSpacing(4)
        for widget in (self.warrior, self.heading, *self._links):
            top.addWidget(widget, widget is self.heading)
        self.body.addLayout(top)
        self.body.addWidget(self.text)

    def show_step(self, status: Status, preview: Preview | None, sentences: tuple[str, ...]) -> None:
        mine, self._preview = self._selection.warrior, preview
        self.warrior.show_warriors(status, mine)
        self.heading.setText("" if preview is None else "its turn" if status.turn == mine else "waiting")
        text = "\n".join(sentences) or "The round is over." * (status.outcome is not None)
        if mine < len(status.warriors) and not status.warriors[mine].processes:
            text = f"{status.warriors[mine].name} is dead."
        if text != self.text.toPlainText():  # Setting it again would lose the scroll position.
            self.text.setPlainText(text)
        for link in self._links:
            link.setVisible(preview is not None)

    def _make_link(self, operand: str) -> QPushButton:
        link = QPushButton(operand, flat=True)
        link.setObjectName(f"{operand.lower()}_target")
        link.setAccessibleName(f"{operand}-target")
        link.setToolTip(f"Show the {operand}-target in core")
        link.setCursor(Qt.CursorShape.PointingHandCursor)
        link.clicked.connect(partial(self._show_target, operand))
        return link

    def _show_target(self, operand: str) -> None:
        if self._preview is not None:
            address = self._preview.a_target if operand == "A" else self._preview.b_target
            self._selection.select(address)
            self._selection.show_address.emit(address)
