"""Random use of the tuning panels and Watch, with work small enough to finish and fill them."""

import re
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QSpinBox, QTabBar
from support.monkey import KEYS, Monkey

from corewin_py.qt.features.tournament.feature import Tournaments

PANELS = ("results", "losses", "versions", "optimiser", "steps", "watch")
WATCHES = ("bomb", "live(aim)", "STEP*4", "bomb+FIRST", "1/0", "nowhere", "live(line(5))")
ACTIONS = ("swap_versions", "tune_number", "run_again", "post_mortem", "next_lost_round")


class TuningMonkey(Monkey):
    """`wait` returns when background work has ended. `used` names the panels in which it has used a row."""

    def __init__(self, window, seed, wait):
        super().__init__(window, seed)
        self.wait, self.used, self.verdicts = wait, set(), 0
        self.plan = replace(self.session.tuning.challenge, rounds=10, seed=seed)
        self.dock = self.session.docks.find("results")
        self.kinds = {
            self.open_a_panel: 12,
            self.use_a_row: 25,
            self.press_a_button: 10,
            self.make_a_choice: 16,
            self.use_the_mouse: 12,
            self.score_an_edit: 3,
            self.optimise: 1.5,
            self.watch: 2,
            self.tuning_action: 4,
            self.move: 4,
            self.edit_source: 1,
            self.disturb_a_dock: 1,
        }

    def pick(self, kind):
        """One of the usable widgets of this kind in the present panel, or None."""
        self.dock.bring_forward()
        usable = [each for each in self.dock.widget().findChildren(kind) if each.isVisible()]
        return self.random.choice([each for each in usable if each.isEnabled()] or [None])

    def sometimes_wait(self):
        if self.random.random() < 0.7:
            self.wait()

    def open_a_panel(self):
        self.dock = self.session.docks.find(self.random.choice(PANELS))
        self.dock.reveal()
        self.sometimes_wait()

    def use_a_row(self):
        view = self.pick(QAbstractItemView)
        if view and view.model().rowCount() and not view.inherits("QHeaderView"):
            model = view.model()
            columns = view.horizontalHeader().count() if view.inherits("QTableView") else 1
            index = model.index(self.random.randrange(model.rowCount()), self.random.randrange(columns))
            self.used.add(self.dock.objectName())
            view.scrollTo(index)
            point = view.visualRect(index).center()
            self.click(view.viewport(), point)
            if self.random.random() < 0.4:
                self.double_click(view.viewport(), point)
            else:
                QTest.keyClick(view, self.random.choice([*KEYS, Qt.Key.Key_A, Qt.Key.Key_B]))
        elif view:
            self.use_the_header_of(view)

    def use_the_header_of(self, view):
        point = view.viewport().rect().center()
        point.setX(self.random.randint(0, view.width()))
        self.click(view.viewport(), point)

    def press_a_button(self):
        if button := self.pick(QAbstractButton):
            button.click()
            self.sometimes_wait()

    def make_a_choice(self):
        """Choose a tab, an item of a list or a number, but leave the length of a search alone."""
        control = self.pick(self.random.choice((QTabBar, QTabBar, QComboBox, QSpinBox)))
        if not control or control.accessibleName().endswith(("the search", "search's length")):
            return
        if isinstance(control, QSpinBox):
            control.setValue(self.random.choice((0, 1, 4, 7, 100, 10**6)))
        elif control.count():
            control.setCurrentIndex(self.random.randrange(control.count()))
            if isinstance(control, QComboBox):
                control.activated.emit(control.currentIndex())
        self.sometimes_wait()

    def score_an_edit(self):
        (path,), documents = self.plan.warriors, self.session.documents
        step = f"STEP equ {self.random.randrange(1, 40)}"
        documents.replace_text(path, re.sub(r"STEP +equ +\d+", step, documents.text(path)))
        self.session.findChild(Tournaments).start(self.plan)
        self.sometimes_wait()

    def optimise(self):
        self.dock = self.session.docks.find("optimiser")
        self.dock.reveal()
        self.wait()
        self.dock.panel.start.click()
        self.sometimes_wait()
        self.verdicts += bool(self.dock.panel.report and self.dock.panel.report.verdict)

    def watch(self):
        self.session.selection.add_watch.emit(self.random.choice(WATCHES), 0)

    def tuning_action(self):
        self.session.actions[self.random.choice(ACTIONS)].trigger()
