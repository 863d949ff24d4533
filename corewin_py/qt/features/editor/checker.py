"""Assembles each buffer in the background while it is typed."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from corewin_py.qt.features.editor.buffer import Buffer
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.runtime.jobs import Jobs
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.checks import Checks
from corewin_py.redcode.editing.analysis import Analysis, analyse

# How long typing must pause, so that half a word is not underlined.
_PAUSE_MS = 250


class Checker(QObject):
    """Keeps each buffer's `analysis` up to date with its text, the rules and the check's findings."""

    edit_assembled = Signal(object)  # the path of a source that has been edited, and has no errors

    def __init__(self, buffers: Buffers, battle: Battle, checks: Checks, jobs: Jobs) -> None:
        super().__init__(buffers)
        self._buffers, self._battle, self._jobs = buffers, battle, jobs
        self._checks = checks
        self._assembled: dict[Buffer, tuple[Analysis, str]] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._check_stale)
        buffers.added.connect(self._invalidate)
        buffers.edited.connect(lambda buffer: self._invalidate(buffer, _PAUSE_MS))
        buffers.removed.connect(self._forget)
        checks.changed.connect(self._add_findings_to_all)
        battle.changed.connect(self._invalidate_all)

    def _invalidate_all(self) -> None:
        for buffer in self._buffers:
            self._invalidate(buffer)

    def _invalidate(self, buffer: Buffer, delay: int = 0) -> None:
        buffer.checked = False
        self._jobs.discard(buffer)
        self._timer.start(delay)

    def _check_stale(self) -> None:
        for buffer in self._buffers:
            if not (buffer.checked or self._jobs.busy(buffer)):
                self._check(buffer)

    def _check(self, buffer: Buffer) -> None:
        setup, text, path = self._battle.setup, buffer.text, buffer.path
        self._jobs.start(
            lambda job: analyse(text, setup.rules, setup.warrior_count, setup.rounds, path=path),
            partial(self._finish, buffer, text),
            key=buffer,
        )

    def _finish(self, buffer: Buffer, text: str, analysis: Analysis) -> None:
        if analysis.warrior and self._assembled.get(buffer, (None, text))[1] != text:
            self.edit_assembled.emit(buffer.path)
        self._assembled[buffer], buffer.checked = (analysis, text), True
        self._add_findings(buffer)

    def _forget(self, buffer: Buffer) -> None:
        self._jobs.discard(buffer)
        self._assembled.pop(buffer, None)

    def _add_findings_to_all(self) -> None:
        for buffer in self._assembled:
            if buffer.checked:
                self._add_findings(buffer)

    def _add_findings(self, buffer: Buffer) -> None:
        analysis, text = self._assembled[buffer]
        if findings := self._checks.warnings(buffer.path, text):
            diagnostics = sorted(
                [*analysis.diagnostics, *findings], key=lambda each: (each.line, each.column)
            )
            analysis = replace(analysis, diagnostics=tuple(diagnostics))
        buffer.analysis = analysis
        buffer.analysed.emit()
