"""Opening and saving workspaces, and carrying on where the user left off.

A workspace's own file is written only when the user asks. Changes since then go to its autosave.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.qt.session import Session
from corewin_py.qt.shell.workspace_state import WorkspaceState, breakpoints_of
from corewin_py.qt.state.battle import DEFAULT_ROUNDS, NewBattle, warrior_path
from corewin_py.qt.state.settings import state_folder
from corewin_py.qt.state.setup import MatchBuilder
from corewin_py.qt.state.sources import SourceKind
from corewin_py.qt.widgets.plain import Button, choose, choose_label, tell
from corewin_py.redcode.rules import Rules
from corewin_py.workspace import SUFFIX, Workspace, WorkspaceError, read_workspace, write_workspace
from corewin_py.workspace.autosave import (
    Autosave,
    autosave_path,
    file_digest,
    migrate_version_1,
    read_autosave,
    write_autosave,
)

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

FIRST_PAIR = ("paper", "scanner")
# Some placements end the fight at once. With this one, the paper spreads and the scanner turns the tide.
FIRST_SEED = 12
FILTER = f"Workspaces (*{SUFFIX});;All files (*)"
AUTOSAVE_MS = 1000
_LAST_PATH, _VERSION_1_STAMP = "workspace/path", "workspace/changed_since"
_TOPIC = "workspace"


class Workspaces(QObject):
    """The window's workspace. `path` is its file, or None while it is untitled."""

    changed = Signal()  # `path` or `modified` may have changed
    used = Signal(object)  # a path for the list of recent files

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.path: Path | None = None
        self._session, self._engine = session, session.engine
        self._state = WorkspaceState(session)
        self._saved: Workspace | None = None  # what the file holds, if that is known
        self._file_digest = ""
        self._incomplete = False  # The file has parts that could not be read.
        self._autosaved: Autosave | None = None
        self._autosave_digest = ""
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._timer.timeout.connect(self._autosave)
        for signal in (
            session.engine.published,
            session.battle.changed,
            session.workspace_parts.changed,
            session.documents.edited,
            session.documents.saved,
        ):
            signal.connect(self._autosave_soon)
        session.on_close(self._close)
        session.engine.closed.connect(self._autosave_last_commands)
        session.actions.bind("new_workspace", lambda: self.start_untitled((), Rules(), None))
        session.actions.bind("open_workspace", self._choose_to_open)
        session.actions.bind("revert_workspace", self._ask_to_revert)
        session.actions["revert_workspace"].setEnabled(False)
        session.actions.bind("save_workspace", self._save)
        session.actions.bind("save_workspace_as", self._save_as)

    @property
    def modified(self) -> bool:
        """Whether there are changes that the workspace's file lacks."""
        return self._differs(self._state.capture())

    def resume(self) -> None:
        """Open what was open last time, or on first use a bundled pair."""
        name = self._session.settings.get(_LAST_PATH, "")
        if not (self._open_file(Path(name)) if name else self._open_untitled()):
            self._begin([warrior_path(name) for name in FIRST_PAIR], Rules(), FIRST_SEED)

    def begin(self, paths: Sequence[Path], rules: Rules) -> None:
        """Start an untitled workspace. Breakpoints on the last untitled one's warriors stay with them."""
        left = Autosave(Workspace())
        with suppress(WorkspaceError):
            left = read_autosave(autosave_path(state_folder(), None))[0]
        last = left.workspace
        if [path.resolve() for path in last.warriors] != list(paths):
            on_lines = tuple(saved for saved in last.breakpoints if not saved.addresses)
            last = replace(last, breakpoints=on_lines, halt_on=frozenset(), window={})
        self._begin(paths, rules, None, last, left.texts)

    def open(self, path: Path) -> bool:
        """Open a workspace, assembling in the background. False if the user cancels or it is unreadable."""
        return self._may_leave() and self._open_file(path.resolve())

    def start_untitled(
        self, paths: Sequence[Path], rules: Rules, seed: int | None, then: Callable[[], object] = lambda: None
    ) -> None:
        """Start a new workspace, unless the user cancels. `then` is called once its battle has loaded."""
        if self._may_leave():
            self._session.notices.withdraw(_TOPIC)
            self._begin(paths, rules, seed, then=then)

    def migrate(self) -> None:
        """Take over the unsaved changes that version 1 left. Call this before opening anything."""
        settings = self._session.settings
        if stamp := settings.get(_VERSION_1_STAMP, 0):
            with suppress(WorkspaceError):
                migrate_version_1(state_folder(), Path(settings.get(_LAST_PATH, "")), stamp)
                settings.set(_VERSION_1_STAMP, 0)

    # Starting and leaving

    def _begin(
        self,
        paths: Sequence[Path],
        rules: Rules,
        seed: int | None,
        last: Workspace | None = None,
        texts: Mapping[Path, str] | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        battle = self._session.battle
        setup = battle.own.setup.changed(
            paths=paths, rules=rules, rounds=DEFAULT_ROUNDS, seed=seed, positions=None
        )

        def plan(builder: MatchBuilder) -> NewBattle:
            usable = setup.without(builder.errors(setup))
            try:
                builder.match(usable)
            except Refusal:
                usable = setup.changed(paths=())
            return NewBattle(usable, breakpoints_of(last or Workspace()))

        def started(new: NewBattle) -> None:
            self._session.workspace_parts.restore(last.window if last else {})
            self._session.follow_tuned_warrior()
            self._set_file(None)
            if new.setup != setup:
                battle.request_change(paths=paths)  # This fails, says why, and offers what would help.
            then()

        battle.request_start(plan, started, texts)

    def _may_leave(self) -> bool:
        """Offer to save whatever another workspace would replace."""
        workspace = self._state.capture()
        if self._differs(workspace):
            assert self.path
            question = f"Save the changes to {self.path.name}?"
        elif self.path is None and self._state.capture(unsaved=True).breakpoints:
            question = "Save this battle and its breakpoints as a workspace?"
        else:
            self._autosave()
            return True
        answer = choose(self._session.window, question, Button.Save | Button.Discard | Button.Cancel)
        if answer == Button.Discard:
            with suppress(OSError):
                self._autosave_path.unlink()
        return answer == Button.Discard or (answer == Button.Save and self._save())

    def _set_file(self, path: Path | None, digest: str = "", saved: Workspace | None = None) -> None:
        self.path, self._file_digest, self._saved, self._incomplete = path, digest, saved, False
        self._autosaved, self._autosave_digest = None, file_digest(self._autosave_path)
        self._session.settings.set(_LAST_PATH, str(path or ""))
        self._session.actions["revert_workspace"].setEnabled(path is not None)
        self._autosave_soon()
        self.changed.emit()
        if path:
            self.used.emit(path)

    # Opening

    def _choose_to_open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._session.window, "Open Workspace", self._folder(), FILTER)
        if name:
            self.open(Path(name))

    def _open_untitled(self) -> bool:
        source = autosave_path(state_folder(), None)
        return source.exists() and self._open_autosave(source, None)

    def _open_file(self, path: Path) -> bool:
        """Open a workspace's file, or its autosave if that has changes to this very version of the file."""
        source, digest, left = autosave_path(state_folder(), path), file_digest(path), None
        with suppress(WorkspaceError):
            left = read_autosave(source)[0]
        if left and left.modified and digest in (left.file_digest, ""):
            return self._open_autosave(source, path) or self._revert(path)

        def offer_my_version() -> None:
            if left and left.modified and (copy := _back_up(source)):
                text = f"Another program has changed {path.name}, so it opened without your unsaved changes."
                self._session.notices.warn(
                    text, ("Open My Version", partial(self._open_autosave, copy, path))
                )

        view = left.workspace if left and left.file_digest == digest else None
        return self._revert(path, view, offer_my_version)

    def _ask_to_revert(self) -> None:
        assert self.path
        question = f"Discard the changes to {self.path.name}, and open it again?"
        if (
            not self.modified
            or choose(self._session.window, question, Button.Discard | Button.Cancel) == Button.Discard
        ):
            self._revert(self.path)

    def _revert(
        self, path: Path, view: Workspace | None = None, then: Callable[[], object] = lambda: None
    ) -> bool:
        """Open a workspace as its file has it, but at the round, step and tabs of `view`."""
        digest = file_digest(path)
        try:
            workspace, messages = read_workspace(path)
        except WorkspaceError as error:
            self._session.notices.warn(str(error), topic=_TOPIC)
            return False
        if view:
            window = view.window | self._state.without_view(workspace).window
            workspace = replace(workspace, round=view.round, step=view.step, window=window)

        def applied(left_out: list[str]) -> None:
            self._set_file(path, digest, self._state.capture())
            # The debugger may spell a breakpoint differently from the file, which is not a change.
            self._engine.ask(_read_breakpoints, partial(self._adopt_spelling, self._saved))
            self._incomplete = bool(messages + left_out)
            self._report(path.name, messages + left_out, partial(self._revert, path))
            then()

        self._state.apply(workspace, applied)
        return True

    def _adopt_spelling(self, saved: Workspace | None, breakpoints: BreakpointSet) -> None:
        if (
            saved
            and saved is self._saved
            and (read := self._state.capture(breakpoints)).warriors == saved.warriors
        ):
            self._saved = replace(saved, breakpoints=read.breakpoints, absent=read.absent)

    def _open_autosave(self, source: Path, path: Path | None) -> bool:
        try:
            autosave, messages = read_autosave(source)
        except WorkspaceError as error:
            kept = f" A copy is kept as {copy}." if (copy := _back_up(source)) else ""
            self._session.notices.warn(f"{error}.{kept}", topic=_TOPIC)
            return False

        def applied(left_out: list[str]) -> None:
            # The autosave is about to be written again, so a second try needs a copy.
            copy = _back_up(source) if messages or left_out else None
            self._set_file(path, autosave.file_digest)
            self._incomplete = autosave.incomplete or bool(messages + left_out)
            name = path.name if path else "The last workspace"
            self._report(name, messages + left_out, partial(self._open_autosave, copy or source, path))

        self._state.apply(autosave.workspace, applied, autosave.texts)
        return True

    def _report(self, name: str, messages: list[str], retry: partial[bool]) -> None:
        self._session.notices.withdraw(_TOPIC)
        if messages:
            heading = f"{name} opened only in part."
            details = partial(tell, self._session.window, heading, "\n".join(messages))
            self._session.notices.warn(
                " ".join([heading, *messages]), ("Details", details), ("Try Again", retry), topic=_TOPIC
            )

    # Saving

    def _differs(self, workspace: Workspace) -> bool:
        essentials = self._state.without_view
        return self.path is not None and (
            self._saved is None or essentials(workspace) != essentials(self._saved)
        )

    def _folder(self) -> str:
        """The workspace's folder, or else that of the last file opened, or else the working folder."""
        return str(self.path.parent) if self.path else self._session.settings.get("files/folder", "")

    def _save_untitled_warriors(self) -> bool:
        """Have the user save each warrior that has no file, since a workspace only names files."""
        documents = self._session.documents
        for path in dict.fromkeys(self._session.battle.own.paths):
            if documents.source(path).kind is not SourceKind.FILE:
                question = f"{path.name} needs a file to be part of the workspace. Save it first?"
                answer = choose(self._session.window, question, Button.Save | Button.Cancel)
                if answer != Button.Save or not documents.save_as(path):
                    return False
        return True

    def _save(self) -> bool:
        if self.path is None:
            return self._save_as()
        if not self._save_untitled_warriors():
            return False
        if file_digest(self.path) not in (self._file_digest, ""):
            warning = f"Another program has changed {self.path.name}. Saving would replace what it wrote."
        elif self._incomplete:
            warning = f"{self.path.name} opened only in part. Saving would lose what was left out."
        else:
            return self._write(self.path)
        answer = choose_label(self._session.window, warning, "Replace It", "Save As…")
        return self._write(self.path) if answer == "Replace It" else answer is not None and self._save_as()

    def _save_as(self) -> bool:
        if not self._save_untitled_warriors():
            return False
        names = [path.stem for path in self._session.battle.own.paths[:2]]
        dialog = QFileDialog(self._session.window, "Save Workspace", self._folder(), FILTER)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile(self.path.name if self.path else f"{'-vs-'.join(names) or 'workspace'}{SUFFIX}")
        path = Path(dialog.selectedFiles()[0]).resolve() if dialog.exec() else None
        dialog.deleteLater()
        return path is not None and self._write(path)

    def _write(self, path: Path, breakpoints: BreakpointSet | None = None) -> bool:
        workspace = self._state.capture(breakpoints)
        try:
            write_workspace(workspace, path)
        except WorkspaceError as error:
            self._session.notices.warn(str(error), ("Save As…", self._save_as), topic=_TOPIC)
            return False
        if self.path not in (None, path):  # Its unsaved changes have gone to the new file.
            with suppress(OSError):
                self._autosave_path.unlink()
        self._set_file(path, file_digest(path), workspace)
        self._autosave(breakpoints)
        self._session.notices.withdraw(_TOPIC)
        self._session.notices.say(f"Saved {path.name}")
        if not (breakpoints or self._engine.up_to_date):
            self._engine.ask(_read_breakpoints, partial(self._save_queued_commands, workspace))
        return True

    def _save_queued_commands(self, saved: Workspace, breakpoints: BreakpointSet) -> None:
        """Save again if commands that were still queued at the time have changed the breakpoints."""
        untouched = self.path and saved is self._saved and file_digest(self.path) == self._file_digest
        now = self._state.capture(breakpoints)
        same_setup = not self._differs(replace(now, breakpoints=saved.breakpoints, halt_on=saved.halt_on))
        if self.path and untouched and same_setup and self._differs(now):
            self._write(self.path, breakpoints)

    # Autosaving

    @property
    def _autosave_path(self) -> Path:
        return autosave_path(state_folder(), self.path)

    def _autosave_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self, breakpoints: BreakpointSet | None = None) -> None:
        if self._session.battle.starting:
            return  # The workspace that is being left has been autosaved, or its changes discarded.
        texts = self._state.unsaved_texts()
        workspace = self._state.capture(breakpoints, unsaved=True)
        if self.path is None and not (workspace.warriors or self._session.engine.snapshot):
            return  # Nothing has been opened yet.
        if self._engine.running and self._autosaved and not self._session.closed:
            # Otherwise a run would write the file every second.
            workspace = replace(workspace, round=0, step=0)
        autosave = Autosave(workspace, self._file_digest, self._differs(workspace), self._incomplete, texts)
        if autosave == self._autosaved:
            return
        self.changed.emit()
        # Another window has this workspace open too. Its changes matter more than our position.
        if self.path and not autosave.modified and file_digest(self._autosave_path) != self._autosave_digest:
            return
        try:
            write_autosave(autosave, self._autosave_path)
        except WorkspaceError as error:
            self._session.notices.say(str(error))
        self._autosaved, self._autosave_digest = autosave, file_digest(self._autosave_path)

    def _close(self) -> None:
        """Autosave, and note this workspace as the one for the next start to resume."""
        self._timer.stop()
        self._autosaved = None
        self._autosave()
        if not self._session.battle.starting:
            self._session.settings.set(_LAST_PATH, str(self.path or ""))

    def _autosave_last_commands(self, debugger: Debugger) -> None:
        if debugger.match is self._session.battle.match:
            self._autosave(debugger.breakpoint_set())


def _read_breakpoints(debugger: Debugger) -> BreakpointSet:
    return debugger.breakpoint_set()


def _back_up(path: Path) -> Path | None:
    with suppress(OSError):
        return path if path.suffix == ".bak" else Path(shutil.copy(path, path.with_suffix(".bak")))
    return None
