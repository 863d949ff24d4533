"""Workspaces in the window: opening, saving, recent files, and carrying on where the user left off.

A workspace's own file is written only when the user asks. Changes since then go to a file of ours.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog

from corewin_py.qt.session import Session
from corewin_py.qt.state.battle import DEFAULT_ROUNDS, warrior_path
from corewin_py.qt.state.settings import state_folder
from corewin_py.qt.widgets.plain import Button, choose, tell
from corewin_py.redcode import AssemblyError, Rules
from corewin_py.workspace import SUFFIX, Workspace, WorkspaceError, read_workspace, write_workspace

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

FIRST_PAIR = ("paper", "scanner")
# Some placements end the fight at once. With this one, the paper spreads and the scanner turns the tide.
FIRST_SEED = 12
FILTER = f"Workspaces (*{SUFFIX});;All files (*)"
KEEP_MS = 1000
_TOPIC = "workspace"


class Workspaces(QObject):
    """`path` is the workspace's file, once it has one."""

    changed = Signal()
    used = Signal(object)  # a path, for the list of recent files

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.path: Path | None = None
        self._session = session
        self._last = state_folder() / f"last{SUFFIX}"
        self._now = self._kept = Workspace((), Rules())
        self._saved: Workspace | None = self._now
        self._incomplete = False  # The file holds more than could be opened.
        self._soon = QTimer(self, singleShot=True, interval=KEEP_MS)
        self._soon.timeout.connect(lambda: session.engine.ask(self._capturing(), self._keep))
        session.engine.published.connect(self._keep_soon)
        session.battle.changed.connect(self._keep_soon)
        session.engine.closed.connect(self._keep_at_exit)
        session.on_close(self._soon.stop)
        session.actions.bind("new_workspace", self._new)
        session.actions.bind("open_workspace", self._choose)
        session.actions.bind("save_workspace", lambda: self._save(self.path))
        session.actions.bind("save_workspace_as", lambda: self._save(None))

    @property
    def modified(self) -> bool:
        return self.path is not None and self._now != self._saved

    def resume(self) -> None:
        """Open what was open last time, or on first use a bundled pair."""
        settings = self._session.settings
        path = Path(name) if (name := settings.get("workspace/path", "")) else None
        changed_here = path is None or settings.get("workspace/changed_since", 0) == _stamp(path)
        if changed_here and self._last.exists():
            opened = self._read(self._last, path)
        else:
            opened = path is not None and self._read(path, path)
        if not opened:
            self.begin([warrior_path(name) for name in FIRST_PAIR], Rules(), FIRST_SEED)

    def begin(self, paths: Sequence[Path], rules: Rules, seed: int | None = None) -> None:
        """Start a workspace that has no file yet."""
        battle = self._session.battle
        setup = {"rules": rules, "rounds": DEFAULT_ROUNDS, "seed": seed, "positions": None}
        fit, faults = battle.sort_out(paths, rules)
        if not battle.change(fresh=True, paths=fit, **setup):
            battle.change(fresh=True, paths=(), **setup)
        if faults:
            battle.change(paths=paths)  # It says why not, and offers what would help.
        self._name(None)

    def open(self, path: Path) -> None:
        if self._may_leave():
            self._read(path.resolve(), path.resolve())

    def _new(self) -> None:
        if self._may_leave():
            self.begin((), Rules())

    def _choose(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._session.window, "Open Workspace", self._folder(), FILTER)
        if name:
            self.open(Path(name))

    def _folder(self) -> str:
        return str(self.path.parent) if self.path else self._session.settings.get("files/folder", "")

    def _may_leave(self) -> bool:
        if not (self.modified and self.path):
            return True
        buttons = Button.Save | Button.Discard | Button.Cancel
        answer = choose(self._session.window, f"Save the changes to {self.path.name}?", buttons)
        return answer == Button.Discard or (answer == Button.Save and self._write(self.path, self._now))

    def _read(self, source: Path, path: Path | None) -> bool:
        try:
            workspace, messages = read_workspace(source)
        except WorkspaceError as error:
            self._session.notices.warn(f"{error}{self._set_aside(source)}", topic=_TOPIC)
            return False
        battle = self._session.battle
        _, faults = battle.sort_out(workspace.warriors, workspace.rules)
        messages += [_left_out(each, fault) for each, fault in faults.items()]
        workspace = workspace.without(*(i for i, each in enumerate(workspace.warriors) if each in faults))
        setup = {"paths": workspace.warriors, "rules": workspace.rules, "rounds": workspace.rounds}
        setup |= {"seed": workspace.seed, "positions": workspace.positions}
        try:
            battle.check(**setup)
        except ValueError as error:
            if workspace.positions is not None:
                messages.append(f"The positions were left out: {error}.")
                setup["positions"] = None
        if not battle.change(fresh=True, **setup):
            self._set_aside(source)
            return False
        for each, fault in faults.items():
            if isinstance(fault, AssemblyError):
                self._session.selection.open_file.emit(each, fault.diagnostics[0].line)
        self._now = self._kept = workspace
        self._saved = workspace if source == path else None
        self._name(path)
        self._report(source, path, messages)
        self._session.engine.send(
            partial(_restore, workspace), partial(self._restored, source, path, messages)
        )
        return True

    def _restored(
        self, source: Path, path: Path | None, messages: list[str], result: tuple[list[str], Workspace]
    ) -> None:
        dropped, self._now = result
        self._kept, self._saved = self._now, self._now if source == path else None
        if dropped:
            self._report(source, path, messages + dropped)

    def _report(self, source: Path, path: Path | None, messages: list[str]) -> None:
        self._incomplete = bool(messages)
        self._session.notices.withdraw(_TOPIC)
        if messages:
            name = path.name if path else "The last workspace"
            # The copy lets a second try find what the first could not, whatever is kept meanwhile.
            again = self._last.with_suffix(".bak") if self._set_aside(source) else source
            self._session.notices.warn(
                f"{name} opened only in part. {' '.join(messages)}",
                (
                    "Details",
                    lambda: tell(self._session.window, f"{name} opened only in part.", "\n".join(messages)),
                ),
                ("Try Again", lambda: self._read(again, path)),
                topic=_TOPIC,
            )

    def _set_aside(self, source: Path) -> str:
        """Our own file is about to be written again, so keep what could not be read."""
        with suppress(OSError):
            if source == self._last:
                return f" A copy is kept as {shutil.copy(source, source.with_suffix('.bak'))}."
        return ""

    def _name(self, path: Path | None) -> None:
        self.path = path
        self._session.settings.set("workspace/path", str(path or ""))
        self._mark()
        if path:
            self.used.emit(path)

    def _mark(self) -> None:
        stamp = _stamp(self.path) if self.modified and self.path else 0
        self._session.settings.set("workspace/changed_since", stamp)
        self.changed.emit()

    def _save(self, path: Path | None) -> None:
        if path is None:
            dialog = QFileDialog(self._session.window, "Save Workspace", self._folder(), FILTER)
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(SUFFIX)
            dialog.selectFile(self._likely_name())
            path = Path(dialog.selectedFiles()[0]).resolve() if dialog.exec() else None
            dialog.deleteLater()
        if path:
            self._session.engine.ask(self._capturing(), partial(self._write, path))

    def _likely_name(self) -> str:
        names = [path.stem for path in self._session.battle.paths[:2]]
        return self.path.name if self.path else f"{'-vs-'.join(names) or 'workspace'}{SUFFIX}"

    def _write(self, path: Path, workspace: Workspace) -> bool:
        if self._incomplete and path == self.path:
            text, detail = (
                f"Replace {path.name}?",
                "It opened only in part, and what was left out will be lost.",
            )
            if choose(self._session.window, text, Button.Save | Button.Cancel, detail) != Button.Save:
                return False
        try:
            write_workspace(workspace, path)
        except WorkspaceError as error:
            self._session.notices.warn(str(error), ("Save As…", lambda: self._save(None)), topic=_TOPIC)
            return False
        self._now = self._saved = workspace
        self._incomplete = False
        self._name(path)
        unsaved = len(workspace.warriors) < len(self._session.battle.paths)
        self._session.notices.withdraw(_TOPIC)
        self._session.notices.say(f"Saved {path.name}{', without the warriors that have no file' * unsaved}")
        return True

    def _capturing(self) -> Callable[[Debugger], Workspace]:
        """The battle's paths are the truth: after Save As, the loaded warrior still has its old one."""
        match, paths = self._session.battle.match, self._session.battle.paths
        return lambda debugger: _capture(debugger, paths if debugger.match is match else None)

    def _keep_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _keep_at_exit(self, debugger: Debugger) -> None:
        if debugger.match is self._session.battle.match:
            self._keep(self._capturing()(debugger))

    def _keep(self, workspace: Workspace) -> None:
        self._now = workspace
        if workspace != self._kept:
            self._kept = workspace
            try:
                write_workspace(workspace, self._last)
            except WorkspaceError as error:
                self._session.notices.say(str(error))
            self._mark()


def _capture(debugger: Debugger, paths: tuple[Path, ...] | None = None) -> Workspace:
    match = debugger.match
    paths = paths or tuple(warrior.path or Path() for warrior in match.warriors)
    positions = None if match.positions is None else tuple(match.positions)
    workspace = Workspace(paths, match.rules, match.rounds, match.seed, positions)
    workspace = replace(workspace, breakpoints=debugger.saved_breakpoints(), halt_on=debugger.halt_on)
    return workspace.without(*(index for index, path in enumerate(paths) if not path.is_absolute()))


def _restore(workspace: Workspace, debugger: Debugger) -> tuple[list[str], Workspace]:
    debugger.halt_on = workspace.halt_on
    return list(debugger.restore_breakpoints(workspace.breakpoints)), _capture(debugger)


def _left_out(path: Path, fault: ValueError) -> str:
    if isinstance(fault, AssemblyError):
        first = fault.diagnostics[0]
        return f"{path.name} does not assemble (line {first.line}: {first.message})."
    return f"{fault}."


def _stamp(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else -1
