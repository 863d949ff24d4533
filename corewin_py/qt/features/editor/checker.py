"""Assembles each buffer while it is typed, off the UI thread."""

from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, QTimer

from corewin_py.qt.features.editor.buffer import Buffer
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.runtime.dispatcher import Dispatcher
from corewin_py.qt.state.battle import Battle
from corewin_py.redcode import Analysis, analyse

_PAUSE_MS = 250  # in typing: half a word is not worth an underline


class Checker(QObject):
    def __init__(self, buffers: Buffers, battle: Battle) -> None:
        super().__init__(buffers)
        self._buffers, self._battle = buffers, battle
        self._due: dict[Buffer, None] = {}
        self._busy = False
        self._dispatcher = Dispatcher(self)
        self._pool = ThreadPoolExecutor(1, thread_name_prefix="assembler")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start_next)
        buffers.added.connect(self._queue)
        buffers.edited.connect(lambda buffer: self._queue(buffer, _PAUSE_MS))
        buffers.removed.connect(lambda buffer: self._due.pop(buffer, None))
        battle.changed.connect(self._queue_all)

    def stop(self) -> None:
        self._timer.stop()
        self._timer.timeout.disconnect()
        self._due.clear()
        self._pool.shutdown()

    def _queue_all(self) -> None:
        for buffer in self._buffers:
            self._queue(buffer)

    def _queue(self, buffer: Buffer, delay: int = 0) -> None:
        self._due[buffer], buffer.checked = None, False
        self._timer.start(delay)

    def _start_next(self) -> None:
        if self._busy or not self._due:
            return
        buffer = next(iter(self._due))
        del self._due[buffer]
        setup, text = self._battle.setup, buffer.text
        self._busy = True
        future = self._pool.submit(
            analyse, text, setup.rules, setup.warrior_count, setup.rounds, path=buffer.path
        )
        future.add_done_callback(lambda _: self._dispatcher.post(self._finish, buffer, text, future))

    def _finish(self, buffer: Buffer, text: str, future: Future[Analysis]) -> None:
        self._busy = False
        if self._due and not self._timer.isActive():
            self._timer.start(0)
        if buffer in self._buffers and buffer.text == text:
            buffer.analysis, buffer.checked = future.result(), buffer not in self._due
            buffer.analysed.emit()
