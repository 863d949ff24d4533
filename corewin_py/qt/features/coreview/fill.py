"""The Fill dialog."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from corewin_py.qt.features.coreview.page import fill
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.widgets.errors import ErrorLabel

Button = QDialogButtonBox.StandardButton


class FillDialog(QDialog):
    """Asks for a range and an instruction. It stays open, with the error, if they are not valid."""

    def __init__(
        self, engine: Engine, cursor: int, start: str, count: int, text: str, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Fill Cells")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(340)
        self._engine, self._cursor = engine, cursor
        self.start, self.count, self.text = QLineEdit(start), QLineEdit(str(count)), QLineEdit(text)
        self.error_label = ErrorLabel()
        buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        buttons.button(Button.Ok).setText("Fill")
        buttons.accepted.connect(self._fill)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        for name, edit in (
            ("&From address", self.start),
            ("&Cells", self.count),
            ("&Instruction", self.text),
        ):
            form.addRow(name, edit)
            edit.setAccessibleName(name.replace("&", ""))
        form.addRow(self.error_label)
        form.addRow(buttons)
        self.text.setFocus()
        self.text.selectAll()

    def _fill(self) -> None:
        command = partial(fill, self.start.text(), self.count.text(), self.text.text(), self._cursor)
        self._engine.send(command, *self.error_label.callbacks(lambda _: self.accept()))
