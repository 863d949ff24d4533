"""Random tuning, with a record of the work that must outlive a quit or a kill."""

import random
import re
import shutil
import threading
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox
from support.window import accept_file_dialog, type_file_name

from corewin_py.qt.features.editor.recovery import Recovery
from corewin_py.qt.features.tournament.feature import Tournaments
from corewin_py.qt.state.settings import state_folder
from corewin_py.qt.widgets.plain import Button

PATIENCE_MS = 400_000


@dataclass
class Work:
    """What the user has done to one warrior. Each line that is typed is unique, so its text names it."""

    text: str
    replaced: set[str] = field(default_factory=set)  # by Restore, which is no way of discarding them
    breakpoints: set[str] = field(default_factory=set)
    scored: set[str] = field(default_factory=set)
    found: set[str] = field(default_factory=set)  # by the optimiser


class KeepingMonkey:
    """`launch()` starts the program. `work` is by the warriors' places in the user's battle."""

    def __init__(self, window, launch, qtbot, folder, seed):
        self.window, self._launch, self._qtbot, self._folder = window, launch, qtbot, folder
        self.random, self._numbers, self.done = random.Random(seed), count(1), set()
        self._template = self.session.documents.text(self.paths[0])
        self.work = {0: Work(self._template)}
        self.kinds = {
            self.type: 6,
            self.reload: 3,
            self.set_breakpoint: 4,
            self.score: 4,
            self.view_a_flipped_round: 4,
            self.swap: 1,
            self.optimise: 1.5,
            self.restore: 3,
            self.choose_warrior: 1,
            self.go_back: 1,
            self.save: 0.5,
            self.save_as: 0.5,
            self.save_workspace: 0.5,
            self.write_a_new_warrior: 1,
        }
        self._answering = QTimer(interval=5)
        self._answering.timeout.connect(self._answer)
        self._answering.start()

    session = property(lambda self: self.window.session)
    paths = property(lambda self: self.session.battle.own.paths)
    path = property(lambda self: self.session.tuning.warrior)
    mine = property(lambda self: self.work[self.paths.index(self.path)])

    def play(self, moves):
        for _ in range(moves):
            self.do(self.random.choices(list(self.kinds), self.kinds.values())[0])

    def do(self, *moves):
        for move in moves:
            move()
            self.wait()

    def stop(self):
        self._answering.stop()

    def wait(self):
        def quiet():
            idle = all(each.name != "job" for each in threading.enumerate())
            QCoreApplication.processEvents()
            return idle and self.session.idle and all(each.name != "job" for each in threading.enumerate())

        self._qtbot.waitUntil(quiet, timeout=PATIENCE_MS)

    def panel(self, name):
        self.session.docks.find(name).reveal()
        self.wait()
        return self.session.docks.find(name).panel

    def _answer(self):
        """Save whatever the window asks about, under a new name if it needs one."""
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QFileDialog):
            type_file_name(dialog, self._folder / f"saved{next(self._numbers)}")
            accept_file_dialog(dialog)
        elif isinstance(dialog, QMessageBox):
            dialog.button(Button.Save).click()

    # Moves

    def _put(self, text):
        self.mine.text = text
        assert self.session.documents.replace_text(self.path, text)

    def type(self):
        """Another step, and a new line of code just below it."""
        step, number = self.random.randrange(1, 40), next(self._numbers)
        text = re.sub(r"STEP +equ +\d+", f"STEP equ {step}", self.mine.text)
        lines = text.split("\n")
        typed = [line for line in lines if "; typed" in line]
        if typed and typed[-1] not in self.mine.breakpoints:
            lines.remove(typed[-1])
        if sum("; typed" in line for line in lines) < 3:
            lines.insert(
                next(at for at, line in enumerate(lines) if "add" in line), f"nop 0, {number} ; typed"
            )
        self._put("\n".join([f"; thought {number}", *lines]))

    def reload(self):
        self.session.actions["reload"].trigger()

    def set_breakpoint(self):
        """On a line that is in core, whether in the user's battle or in a viewed round."""
        battle, documents = self.session.battle, self.session.documents
        origins = [documents.source(path).origin for path in battle.paths]
        if self.path not in origins:
            return
        index = origins.index(self.path)
        shown, known = battle.warriors[index], (self.mine.text, battle.own.texts[self.path])
        texts = dict(enumerate(shown.source.split("\n"), 1))
        lines = [line for line in shown.lines if all(texts[line] in each.split("\n") for each in known)]
        line = self.random.choice(lines)
        self.mine.breakpoints.add(texts[line])
        self.session.engine.send(lambda debugger: debugger.add_line_breakpoint(index, line))
        self.done.add("breakpoint in a view" if battle.viewing else "breakpoint")

    def score(self):
        self.session.findChild(Tournaments).start(replace(self.session.tuning.challenge, rounds=10, seed=1))
        self.mine.scored.add(self.mine.text)

    def view_a_flipped_round(self):
        panel = self.panel("versions")
        view = panel.comparison
        if view.isVisible() and view.comparison and len(view.comparison.flips):
            view.flipped.opened.emit(0)
            self.done.add("flipped round")

    def swap(self):
        self.session.actions["swap_versions"].trigger()

    def go_back(self):
        self.session.actions[self.random.choice(("go_back", "end_view"))].trigger()

    def optimise(self):
        panel = self.panel("optimiser")
        panel.start.click()
        self.wait()
        if not (verdict := panel.report.verdict).unchanged:
            self.mine.found.add(verdict.winner.source)
            self.done.add("search")
        if self.random.random() < 0.7:
            panel.results.candidate_opened.emit(self.random.choice(panel.report.leaders).values)

    def restore(self):
        panel = self.panel("versions")
        if versions := [each for each in panel.versions.history.versions if each.source != self.mine.text]:
            version = self.random.choice(versions)
            panel.versions.chart.picked.emit(version.number)
            panel.restore.trigger()
            self.mine.replaced.add(self.mine.text)
            self.mine.text = version.source
            self.mine.breakpoints &= set(version.source.split("\n"))  # The others move to another line.
            self.done.add("restore")

    def choose_warrior(self):
        self.session.tuning.choose_warrior(self.paths[self.random.choice(list(self.work))])

    def save(self):
        self.session.selection.open_file.emit(self.path, 0)
        self.session.actions["save"].trigger()

    def save_as(self):
        """The versions of a file stay with it, so those of the old one are checked for the last time."""
        had_file = self.path.exists()
        if had_file:
            self._check_versions(self.path, self.mine)
            self.mine.replaced, self.mine.scored, self.mine.found = set(), set(), set()
        self.session.selection.open_file.emit(self.path, 0)
        self.session.actions["save_as"].trigger()

    def save_workspace(self):
        self.session.actions["save_workspace"].trigger()

    def write_a_new_warrior(self):
        if len(self.work) < 3:
            self.session.actions["new_warrior"].trigger()
            path, text = self.session.documents.caret().path, f"{self._template};name New {len(self.work)}\n"
            self.session.documents.replace_text(path, text)
            self.session.actions["add_to_battle"].trigger()
            self.wait()
            self.work[self.paths.index(path)] = Work(text)
            self.session.tuning.choose_warrior(path)
            self.done.add("untitled")

    # Ending, and starting again

    def quit(self):
        assert self.window.close()
        self._restart()

    def kill(self):
        """In the middle of a line, once the second that a crash may cost has passed. Nothing more is kept."""
        index, whole = self.paths.index(self.path), self.mine.text
        self._put(f"{whole}mov 0,")
        self.wait()
        timers = [
            self.window.workspaces.findChild(QTimer),
            self.session.findChild(Recovery).findChild(QTimer),
        ]
        self._qtbot.waitUntil(lambda: not any(each.isActive() for each in timers), timeout=PATIENCE_MS)
        self.session.settings.flush()
        left = Path(shutil.copytree(state_folder(), self._folder / f"state{next(self._numbers)}"))
        self.session.close()
        self.window.close()
        shutil.rmtree(state_folder())
        # The locks of a process that has ended are void.
        shutil.copytree(left, state_folder(), ignore=shutil.ignore_patterns("*.lock"), dirs_exist_ok=True)
        self._restart()
        self.session.tuning.choose_warrior(self.paths[index])
        self._put(whole)

    def _restart(self):
        assert not self.window.error_log.path.exists(), self.window.error_log.path.read_text()
        self.window = self._launch()
        self.wait()
        self.check()
        self.choose_warrior()

    def check(self):
        """The oracle."""
        assert len(self.paths) == len(self.work) + 1, "a warrior has left the battle"
        found = self.session.engine.snapshot.breakpoints
        for index, work in self.work.items():
            assert self.session.documents.text(self.paths[index]) == work.text, "typed text is lost"
            texts = found.warriors[index].source.split("\n")
            lines = {
                texts[line - 1] for each in found.breakpoints for at, line, _ in each.lines if at == index
            }
            assert lines >= work.breakpoints, "a breakpoint is lost"
            self._check_versions(self.paths[index], work)

    def _check_versions(self, path, work):
        versions = self.session.tuning.store().versions(path)
        assert {each.source for each in versions} >= work.replaced, "text that Restore replaced is lost"
        assert {each.source for each in versions if each.scores} >= work.scored, "a score is lost"
        assert {each.source for each in versions} >= work.found, "a search's result is lost"
