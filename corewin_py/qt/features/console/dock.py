"""The Console dock: the same interpreter as `corewin debug`."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from os.path import commonprefix
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from corewin_py.base.wording import terminal_text
from corewin_py.qt.runtime.engine import Engine, Snapshot
from corewin_py.qt.session import Session
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.plain import plain_label

if TYPE_CHECKING:
    from corewin_py.debug.console import Reply
    from corewin_py.debug.debugger import Debugger

_CHOICES_SHOWN = 60


def install(session: Session) -> None:
    engine = session.engine
    dock = ConsoleDock(engine, session.selection, session.theme)
    session.docks.add(dock, "bottom")
    session.actions.bind("show_console", dock.reveal)
    session.actions.bind("clear_core", lambda: engine.send(lambda debugger: debugger.clear()))
    session.actions.bind("randomise_core", lambda: engine.send(lambda debugger: debugger.randomise()))


class ConsoleDock(Dock):
    """The console. Lines run one at a time, so that a line typed after `go` sees where it halted."""

    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        super().__init__("console", "Console", engine)
        self._selection, self._theme = selection, theme

    def build(self) -> None:
        from corewin_py.debug.console import PROMPT, Console
        from corewin_py.qt.features.console.terminal import CommandLine, Transcript

        self._console = Console()  # Used only on the engine's thread.
        self._waiting: deque[str] = deque()
        self._busy = False
        self._awaiting_stop = False
        self._shared_address: int | None = None
        self.transcript = Transcript(self._theme)
        self.prompt = plain_label(PROMPT, "muted")
        self.line = CommandLine()
        self._lay_out()
        self.line.entered.connect(self._enqueue)
        self.line.completing.connect(self._complete)
        self.line.interrupted.connect(self._interrupt)
        self.engine.published.connect(self._report_stop)

    def _lay_out(self) -> None:
        for widget in (self.transcript, self.prompt, self.line):
            widget.setFont(self._theme.mono)
        entry = QHBoxLayout()
        entry.setContentsMargins(4, 0, 4, 3)
        entry.addWidget(self.prompt)
        entry.addWidget(self.line)
        content = QWidget()
        content.setFocusProxy(self.line)
        layout = QVBoxLayout(content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.transcript)
        layout.addLayout(entry)
        self.set_content(content)

    def _enqueue(self, line: str) -> None:
        self._waiting.append(line)
        self._execute_next()

    def _execute_next(self) -> None:
        if self._busy or not self._waiting:
            return
        line, console = self._waiting.popleft(), self._console
        # A cell selected in the window since the last command becomes the console's cursor.
        selected = self._selection.address if self._selection.address != self._shared_address else None
        self._shared_address = self._selection.address
        self.transcript.write(terminal_text(self.prompt.text() + line), "accent")

        def execute(debugger: Debugger) -> tuple[int, Reply]:
            console.cursor = console.cursor if selected is None else selected
            return console.cursor, console.execute(debugger, line)

        self._send(execute)

    def _send(self, command: Callable[[Debugger], tuple[int, Reply]]) -> None:
        self._busy = True
        # A command may step, which must not happen in the middle of a run.
        send = self.engine.move if self.engine.running else self.engine.send
        send(command, lambda answer: self._show(*answer), self._refused)

    def _show(self, cursor_before: int, reply: Reply) -> None:
        self.transcript.write("\n".join(reply.lines), "text")
        self.transcript.write(reply.error or "", "error")
        self.prompt.setText(reply.prompt)
        if reply.cursor != cursor_before:
            self._shared_address = reply.cursor
            self._selection.select(reply.cursor)
        if reply.runs:
            self._awaiting_stop = True
            self.line.setPlaceholderText("Running: Esc pauses")
            self.engine.run()
            return
        if reply.quits:
            self._waiting.clear()
            self.close()
        self._busy = False
        self._execute_next()

    def _refused(self, error: ValueError) -> None:
        self.transcript.write(f"error: {error}", "error")
        self._busy = False
        self._waiting.clear()

    def _report_stop(self, snapshot: Snapshot) -> None:
        if self._awaiting_stop and not self.engine.running and not snapshot.running:
            self._awaiting_stop = False
            self.line.setPlaceholderText("")
            console, current_stop = self._console, self.engine.current_stop
            self._send(lambda debugger: (console.cursor, console.stopped(debugger, current_stop())))

    def _interrupt(self) -> None:
        self._waiting.clear()
        if self.engine.running:
            self.engine.pause()
        elif self._busy:
            self.engine.cancel()

    def _complete(self, typed: str) -> None:
        from corewin_py.debug.console import complete

        def finish(found: tuple[int, list[str]]) -> None:
            start, choices = found
            if not choices or self.line.text()[: self.line.cursorPosition()] != typed:
                return
            common = commonprefix(choices)  # noqa: RUF071  These are words, not paths.
            if len(choices) > 1 and len(common) <= len(typed) - start:
                return self.transcript.write(terminal_text("  ".join(choices[:_CHOICES_SHOWN])), "muted")
            self.line.setSelection(start, len(typed) - start)
            self.line.insert(common + " " * (len(choices) == 1 and not typed[:start].strip()))

        self.engine.ask(lambda debugger: complete(typed, debugger.rules, debugger.names()), finish)
