"""The docks that show core in a bare window, and a user's hands on them."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QImage, QTextDocumentFragment, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from corewin_py.qt.features import processes
from corewin_py.qt.features.coreview import feature as core_views
from corewin_py.qt.features.map import feature as core_map
from corewin_py.qt.features.pspace import dock as pspace

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier

BOMBER = """;name Bomber
top   add.ab #4, bomb
      mov.i  bomb, @bomb  ; throw it
      jmp    top
bomb  dat    #0, #0
"""
SITTER = ";name Sitter\nsit jmp sit\n"
IMP = ";name Imp\nimp mov.i 0, 1\n"


def place_of(table, address, part="opcode"):
    """A point in a core view's row: on its "marker", or at the start of a column."""
    columns = table.columns
    x = columns.address / 2 if part == "marker" else getattr(columns, part) + columns.character
    return QPoint(int(x), int((table.row_of(table.raster.index(address)) + 0.5) * table.row_height))


class CoreDocks:
    def __init__(self, session, settle, look, qtbot):
        self.session, self.qtbot = session, qtbot
        self.settle, self.look = lambda: settle(session), lambda query: look(session, query)
        self.map = core_map.install(session)
        self.map.ensure_built()
        self.canvas = self.map.canvas
        self.views = core_views.install(session)
        processes.install(session)
        pspace.install(session)
        session.docks.restore()
        for dock in self.views.docks:
            dock.ensure_built()
        self.view, self.other = self.views.docks[:2]
        self.table = self.view.table
        qtbot.waitUntil(session.window.isActiveWindow)
        self.settle()

    def open(self, name):
        dock = self.session.docks.find(name)
        dock.reveal()
        self.settle()
        return dock

    def do(self, command):
        self.session.engine.move(command)
        self.settle()

    def step(self, steps):
        self.do(lambda debugger: debugger.step(steps))

    def run(self):
        self.session.engine.run()
        self.settle()

    def trigger(self, action):
        self.session.actions[action].trigger()
        self.settle()

    def click(self, widget, point, modifier=PLAIN):
        QTest.mouseClick(widget, LEFT, modifier, point)
        self.settle()

    def double_click(self, widget, point):
        """Press, release, double-click, release, as a window system sends them."""
        self.click(widget, point)
        QTest.mouseDClick(widget, LEFT, PLAIN, point)
        QTest.mouseRelease(widget, LEFT, PLAIN, point)
        self.settle()

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, PLAIN, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, LEFT, PLAIN, end)
        self.settle()

    def wheel(self, widget, point, notches):
        where = QPointF(point), QPointF(widget.mapToGlobal(point))
        turn = QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, PLAIN
        QApplication.sendEvent(widget, QWheelEvent(*where, *turn, Qt.ScrollPhase.NoScrollPhase, False))
        self.settle()

    def press(self, key, modifier=PLAIN):
        QTest.keyClick(QApplication.focusWidget(), key, modifier)
        self.settle()

    def enter(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.press(Qt.Key.Key_Return)

    def choose(self, combo, text):
        combo.setFocus()
        wanted = combo.findText(text)
        assert wanted >= 0
        while combo.currentIndex() != wanted:
            self.press(Qt.Key.Key_Down if combo.currentIndex() < wanted else Qt.Key.Key_Up)

    def tip(self, widget, point):
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, point, widget.mapToGlobal(point)))
        self.settle()
        text = QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()
        QToolTip.hideText()
        return text

    def rgb(self, what):
        """The colour of a warrior's index or a role's name."""
        theme = self.session.theme
        return (theme.warrior(what) if isinstance(what, int) else theme.colour(what)).getRgb()[:3]

    def tile(self, address):
        """The pixels of a cell on the map, as they are on screen."""
        frame = self.canvas.map_data.frame
        x, y = frame.pixel(address)
        return pixels(self.canvas.viewport())[y : y + frame.pitch, x : x + frame.pitch]


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return rows[:, : image.width(), :3].astype(int)


def has(picture, colour, within=0):
    return bool((np.abs(picture - colour).max(axis=-1) <= within).any())


@pytest.fixture
def show_core(make_session, settle, look, qtbot):
    """Takes what `make_session` does. By default, a bomber at 100 and a sitter at 4002."""

    def show(*warriors, **setup):
        if not warriors:
            warriors, setup = (BOMBER, SITTER), {"positions": (100, 4002), **setup}
        return CoreDocks(make_session(*warriors, **setup), settle, look, qtbot)

    return show
