"""Random but repeatable use of the whole window."""

import random

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QDrag, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
)

from corewin_py.qt.widgets.plain import Button
from corewin_py.redcode.rules import Rules

WARRIORS = ("imp", "dwarf", "paper", "scanner", "stone", "clear", "vampire", "switcher", "nano", "tiny")
RULES = (Rules(), Rules(), Rules(max_cycles=3000), Rules.preset("tiny"), Rules.preset("nano"), Rules(55_440))
# Each of these has a kernel of its own to compile.
RARE_RULES = (Rules.preset("x16"), Rules.preset("volume"), Rules(read_limit=800, write_limit=400))
RARE_FIELDS = {"shape", "read_limit", "write_limit"}
LINES = ("dat 0, 0", "mov 0, 1", "spl 0", "jmp -1", "mov.i }1, >2", "nonsense here", "")
VALUES = ("", "0", "1", "7", "20", "800", "8000", "-3", "1/0", "pc+1", "<b>x</b>", *LINES)
COMMANDS = (
    *("step", "skip 500", "go", "back 9", "reverse", "seek round 3", "list pc,pc+3", "who pc", "why", ""),
    *("break pc", "track pc", "delete all", "new 3", "load imp", "clear", "search mov", "help", *LINES),
    *("trail", "backthread", "pqueue 1,line", "pspace 1,0", "place 2,pc+300"),
)
KEYS = [
    Qt.Key[f"Key_{name}"]
    for name in ["Up", "Down", "Left", "Right", "PageDown", "Home", "End", "Return", "Escape", "Delete"]
]
LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
# These leave the window, or write files of the user's choosing.
SPARED = {"quit", "save", "save_all"}
# Restyling every widget takes as long as a hundred other moves.
SELDOM = {"theme_system", "theme_light", "theme_dark", "new_workspace", "reset_layout", "new_core_view"}
MOVES = ("run", "step", "step_cycle", "back", "back_cycle", "restart", "next_round", "run_back", "reload")


class Monkey:
    def __init__(self, window, seed, every_kernel=False):
        self.window, self.session = window, window.session
        self.random = random.Random(seed)
        self.rules = RULES + RARE_RULES * every_kernel
        self.spared_fields = set() if every_kernel else RARE_FIELDS
        self.names = [row.name for row in self.session.actions.rows if row.name not in SPARED]
        self.weights = [0.1 if name in SELDOM else 1 for name in self.names]
        self.kinds = {
            self.move: 24,
            self.any_action: 20,
            self.seek: 8,
            self.point: 8,
            self.edit_core: 6,
            self.use_the_mouse: 14,
            self.press_a_key: 6,
            self.type_a_command: 2,
            self.edit_source: 3,
            self.change_warriors: 3,
            self.change_rules: 1,
            self.change_speed: 3,
            self.start_or_cancel_a_tournament: 1,
            self.disturb_a_dock: 5,
        }
        # Some dialogs block whatever opened them until they are answered.
        self.dialog_timer = QTimer(window, interval=2, singleShot=True)
        self.dialog_timer.timeout.connect(self.leave_dialogs)
        self.dialog_timer.start()

    def play(self, moves):
        for _ in range(moves):
            self.random.choices(list(self.kinds), self.kinds.values())[0]()
            QCoreApplication.processEvents()
            self.leave_dialogs()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.session.engine.pause()

    def tidy_up(self):
        """Leave no tournament, warrior, file or extra dock."""
        self.session.actions["cancel_tournament"].trigger()
        self.session.battle.change(paths=())
        for _ in self.session.docks.find("editor").pages:
            self.session.actions["close_file"].trigger()
        self.session.docks.reset()

    def leave_dialogs(self):
        # An answer may bring up a dialog that blocks, and a repeating timer would not fire until it returned.
        self.dialog_timer.start()
        if QApplication.platformName() != "offscreen":
            QDrag.cancel()  # Dragged text would wait for a real button to be let go.
        if popup := QApplication.activePopupWidget():
            popup.close()
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QInputDialog):
            dialog.setIntValue(self.random.randrange(50))
            dialog.accept()
        elif isinstance(dialog, QMessageBox) and dialog.button(Button.Discard):
            dialog.button(Button.Discard).click()
        elif isinstance(dialog, QDialog):
            if not isinstance(dialog, QFileDialog | QMessageBox) and self.random.random() < 0.5:
                self.fill_in(dialog)
            dialog.reject()

    def fill_in(self, dialog):
        fields = [
            each for each in dialog.findChildren(QLineEdit) if each.objectName() not in self.spared_fields
        ]
        if fields:
            self.random.choice(fields).setText(self.random.choice(VALUES))
        for box in dialog.findChildren(QDialogButtonBox):
            for button in box.buttons():
                if box.buttonRole(button) == QDialogButtonBox.ButtonRole.AcceptRole:
                    button.click()

    def move(self):
        self.session.actions[self.random.choice(MOVES)].trigger()

    def any_action(self):
        self.session.actions[self.random.choices(self.names, self.weights)[0]].trigger()

    def seek(self):
        steps = int(10 ** self.random.uniform(0, 5))
        self.session.engine.move(lambda debugger: debugger.seek(steps))

    def point(self):
        snapshot = self.session.engine.snapshot
        near = self.random.choice([0, *(warrior.position for warrior in snapshot.status.warriors)])
        address = (near + self.random.randrange(12)) % snapshot.status.core_size
        self.session.selection.select(address, self.random.choice((1, 1, 3)))
        self.session.selection.show_address.emit(address)

    def edit_core(self):
        address, line = self.session.selection.address or 0, self.random.choice(LINES)
        edits = (
            lambda debugger: debugger.set_cell(address, line),
            lambda debugger: debugger.add_process(0, address),
            lambda debugger: debugger.kill_process(0, 0),
            lambda debugger: debugger.set_pspace(0, 1, address),
        )
        self.session.engine.send(self.random.choice(edits))

    def use_the_mouse(self):
        if docks := [dock for dock in self.session.docks.all if dock.on_screen]:
            area = self.random.choice(docks).widget()
            point = QPoint(self.random.randint(0, area.width()), self.random.randint(0, area.height()))
            if target := area.childAt(point):
                uses = (self.click, self.click, self.double_click, self.drag, self.scroll, self.use_its_menu)
                self.random.choice(uses)(target, target.mapFrom(area, point))

    def click(self, target, point):
        QTest.mouseClick(target, LEFT, pos=point)

    def double_click(self, target, point):
        QTest.mouseDClick(target, LEFT, pos=point)

    def drag(self, target, point):
        end = point + QPoint(self.random.randint(-60, 60), self.random.randint(-60, 60))
        QTest.mousePress(target, LEFT, pos=point)
        QTest.mouseMove(target, end)
        QTest.mouseRelease(target, LEFT, pos=end)

    def scroll(self, target, point):
        turn = QPoint(0, self.random.choice((-120, 120)))
        how = Qt.MouseButton.NoButton, NO_KEY, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(target, QWheelEvent(point, target.mapToGlobal(point), QPoint(), turn, *how))

    def use_its_menu(self, target, point):
        reason = QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(target, QContextMenuEvent(reason, point, target.mapToGlobal(point)))
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            items = [item for item in menu.actions() if item.objectName() not in SPARED]
            menu.close()
            self.random.choice(items).trigger()

    def press_a_key(self):
        key = self.random.choice(KEYS)
        if focus := QApplication.focusWidget():
            QTest.keyClick(focus, key)

    def type_a_command(self):
        line = self.session.docks.find("console").line
        line.setText(self.random.choice(COMMANDS))
        QTest.keyClick(line, Qt.Key.Key_Return)

    def edit_source(self):
        line = self.random.choice(LINES)
        if page := self.session.docks.find("editor").page:
            editor = page.code
            editor.undo() if editor.document().isUndoAvailable() else editor.appendPlainText(line)

    def change_warriors(self):
        battle = self.session.battle
        if len(battle.own.paths) > self.random.randrange(1, 4):
            battle.remove(self.random.randrange(len(battle.own.paths)))
        else:
            battle.add([self.random.choice(WARRIORS)])

    def change_rules(self):
        battle, rules = self.session.battle, self.random.choice(self.rules)
        misfits = battle.builder().errors(setup := battle.own.setup.changed(rules=rules, rounds=20))
        battle.change(**vars(setup.without(misfits)))

    def change_speed(self):
        slider = self.window.toolbar.speed.slider
        slider.setValue(self.random.randrange(2 * slider.maximum()))

    def start_or_cancel_a_tournament(self):
        self.session.actions[self.random.choice(("play_match", "run_again", "cancel_tournament"))].trigger()

    def disturb_a_dock(self):
        dock = self.random.choice(self.session.docks.all)
        ways = (
            dock.reveal,
            dock.reveal,
            dock.reveal,
            dock.close,
            lambda: dock.setFloating(not dock.isFloating()),
        )
        self.random.choice(ways)()
