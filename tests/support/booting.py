"""A warrior that boots, an enemy that stuns it, and the whole window to debug them in."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from support.window import press

# Loaded at 0, it copies its first three lines to 1000 and runs there from cycle 4.
BOOTER = """\
;name Booter
BOOT    equ     1000
gate    dat     0, -30
loop    add.ab  #1, gate
        jmp     loop
boot    mov.i   gate, gate+BOOT
        mov.i   loop, loop+BOOT
        mov.i   loop+1, loop+1+BOOT
        jmp     loop+BOOT
        end     boot
"""
# Loaded at 4000, it stuns the copy of `loop` in cycle 100, and kills it in cycle 201.
STUNNER = """\
;name <b>Stunner</b>
top     djn     0, #100
stun    mov.i   trap, top+5001
        djn     0, #100
kill    mov.i   bomb, top+5001
        jmp     0
trap    jmp     0, 7
bomb    dat     0, 9
"""


class Player:
    def __init__(self, window, settle, qtbot):
        self.window, self.session = window, window.session
        self.settle = lambda: settle(self.session)
        self.editor = self.session.docks.find("editor")
        self.said = []
        self.session.notices.said.connect(self.said.append)
        qtbot.waitUntil(window.isActiveWindow)
        qtbot.waitUntil(lambda: all(page.buffer.checked for page in self.editor.pages))

    status = property(lambda self: self.session.engine.snapshot.status)

    def open(self, name):
        dock = self.session.docks.find(name)
        dock.reveal()
        self.settle()
        return dock

    def press(self, *keys):
        for key in keys:
            press(self.window, key)
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.settle()

    def enter(self, text):
        self.type(text)
        QTest.keyClick(QApplication.activePopupWidget() or QApplication.focusWidget(), Qt.Key.Key_Return)
        self.settle()

    def do(self, command):
        self.session.engine.move(command)
        self.settle()

    def go_to_cycle(self, cycle):
        self.do(lambda debugger: debugger.seek_cycle(cycle))

    def put_caret(self, line, column=1):
        self.open("editor").page.code.go_to(line, column)


@pytest.fixture
def player(make_window, settle, qtbot):
    return Player(make_window(BOOTER, STUNNER, positions=(0, 4000)), settle, qtbot)
