"""Using the editor as a person does: keys, clicks, and answers to its dialogs."""

from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog
from support.window import accept_file_dialog, type_file_name

from corewin_py.qt.features.editor.feature import install
from corewin_py.qt.features.running import Running

BOMBER = """\
;redcode
;name Bomber
STEP    equ     2*2
top     add.ab  #STEP, bomb     ; aim
        mov.i   bomb, @bomb
        jmp     top
bomb    dat     #0, #0
"""


class Desk:
    """Puts the editor in a bare session. `said` and `warned` gather the notices."""

    def __init__(self, qtbot, session):
        self.qtbot, self.session = qtbot, session
        self.said, self.warned = [], []
        session.notices.said.connect(self.said.append)
        session.notices.warned.connect(lambda text, *_: self.warned.append(text))
        Running(session)
        install(session)
        self.dock = session.docks.find("editor")
        self.problems = session.docks.find("problems")
        QApplication.processEvents()
        self.dock.reveal()
        qtbot.waitUntil(lambda: self.dock.isAncestorOf(QApplication.focusWidget()))

    page = property(lambda self: self.dock.page)
    code = property(lambda self: self.page.code)
    buffer = property(lambda self: self.page.buffer)
    marks = property(lambda self: self.code.gutter.marks)
    tabs = property(lambda self: [self.dock.tabs.tabText(i) for i in range(self.dock.tabs.count())])

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._listener(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        for character in text:
            if character == "\n":
                self.press("Return")
            else:
                QTest.keyClicks(self._listener(), character)

    def point(self, line, word):
        """The middle of a word's first character, in the viewport."""
        column = self.buffer.text.split("\n")[line - 1].index(word) + 1
        corner = self.code.cursorRect(self.code.cursor_at(line, column))
        return corner.center() + QPoint(self.code.fontMetrics().horizontalAdvance("0") // 3, 0)

    def click(self, line, word="", modifier=Qt.KeyboardModifier.NoModifier):
        self.code.setFocus()
        QTest.mouseClick(self.code.viewport(), Qt.MouseButton.LeftButton, modifier, self.point(line, word))

    def click_gutter(self, line, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(
            self.code.gutter, Qt.MouseButton.LeftButton, modifier, QPoint(7, self.point(line, "").y())
        )

    def push(self, button):
        assert button.isVisible()
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=20_000)

    @contextmanager
    def answering(self, *answers):
        """Answer the coming dialogs with a button's label, a path or a number. Yields what they said."""
        waiting, asked, seen = list(answers), [], []

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog in seen:
                return
            seen.append(dialog)
            reply = waiting.pop(0) if waiting else None
            asked.append(dialog.text() if hasattr(dialog, "text") else dialog.windowTitle())
            # From a timer of its own, since the answer may bring up the next dialog.
            QTimer.singleShot(0, lambda: _reply(dialog, reply))

        timer = QTimer(interval=10)
        timer.timeout.connect(answer)
        timer.start()
        try:
            yield asked
        finally:
            timer.stop()
        assert len(asked) == len(answers), asked
        if self.session.window.isVisible():
            self.session.window.activateWindow()
            self.wait(self.session.window.isActiveWindow)

    def _listener(self):
        return QApplication.activePopupWidget() or QApplication.focusWidget() or self.session.window


def _reply(dialog, reply):
    if isinstance(dialog, QFileDialog) and isinstance(reply, Path):
        type_file_name(dialog, reply)
        accept_file_dialog(dialog)
    elif isinstance(dialog, QInputDialog):
        dialog.setIntValue(reply)
        dialog.accept()
    else:
        buttons = dialog.buttons() if hasattr(dialog, "buttons") else []
        chosen = [each for each in buttons if each.text().replace("&", "") == reply]
        if reply == "Discard":
            chosen = [dialog.button(dialog.StandardButton.Discard)]
        chosen[0].click() if chosen else dialog.reject()
