"""Keeps unsaved text on disk, so that it survives a crash.

Each unsaved buffer has a recovery file, which its window keeps locked. A file that can be locked was
therefore left by a window that has ended, and only one new window can recover it.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QTimer

from corewin_py.base.files import replace_file
from corewin_py.qt.features.editor.buffer import Buffer, DiskState
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.features.editor.disk import EMPTY_FILE
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.sources import SourceKind

VERSION = 1
_DELAY_MS = 500  # the most typing that a crash can cost
_TOPIC = "recovery"


@dataclass(frozen=True)
class _RecoveryFile:
    path: Path
    lock: QLockFile

    @classmethod
    def claim(cls, path: Path) -> "_RecoveryFile | None":
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # stale only once its process is gone, however old
        return cls(path, lock) if lock.tryLock(0) else None

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.lock.unlock()


class Recovery(QObject):
    """Writes a recovery file shortly after each edit, and deletes it when the text is saved."""

    def __init__(self, buffers: Buffers, folder: Path, notices: Notices) -> None:
        super().__init__(buffers)
        self._buffers, self._folder, self._notices = buffers, folder, notices
        self._files: dict[Buffer, _RecoveryFile] = {}
        self._due: set[Buffer] = set()
        self._failing = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write_due)
        buffers.edited.connect(self._on_change)
        buffers.state_changed.connect(self._on_change)
        buffers.removed.connect(self._discard)

    def restore(self) -> list[Buffer]:
        """Open the text that crashed windows left, and say so."""
        restored, messages = [], []
        for path in sorted(self._folder.glob("*.json")):
            if copy := _RecoveryFile.claim(path):
                try:
                    restored.append(self._restore(copy))
                except (OSError, ValueError, RecursionError) as error:
                    copy.lock.unlock()
                    messages.append(
                        f"The unsaved text in {path} was not recovered: {error}. The file is left there."
                    )
        if restored:
            messages.insert(0, f"Recovered unsaved text: {', '.join(each.path.name for each in restored)}.")
        if messages:
            self._notices.warn(" ".join(messages))
        return restored

    def stop(self) -> None:
        """Stop, leaving the files of any text that the user was not asked about, as after Ctrl-C."""
        self._timer.stop()
        for buffer in self._buffers:
            if buffer.discarded:
                self._discard(buffer)
        self._write_due()
        while self._files:
            self._files.popitem()[1].lock.unlock()

    def _restore(self, copy: _RecoveryFile) -> Buffer:
        name, digest, text = _read(copy.path)
        buffer = self._buffer_for(Path(name))
        if not buffer.has_file:  # The battle may have opened it, with a text that was never saved.
            buffer.set_disk(DiskState.SAME, EMPTY_FILE)
        buffer.set_text(text)
        if (
            buffer.unsaved
            and buffer.disk is DiskState.SAME
            and buffer.has_file
            and buffer.stored.digest != digest
        ):
            buffer.mark_conflict()
        self._discard(buffer)
        self._files[buffer] = copy
        self._on_change(buffer)
        return buffer

    def _buffer_for(self, path: Path) -> Buffer:
        if not path.is_absolute():  # Release 0.2 knew an untitled text by its name alone.
            path = self._buffers.documents.new_untitled(path.name)
        if (taken := self._buffers.find(path)) and taken.unsaved:
            return self._buffers.untitled(name=f"Recovered {path.stem}")
        if self._buffers.documents.source(path).kind is not SourceKind.FILE:
            return taken or self._buffers.add(path, EMPTY_FILE)
        try:
            return self._buffers.open(path)
        except OSError:
            buffer = self._buffers.add(path, EMPTY_FILE)
            buffer.set_disk(DiskState.GONE)
            return buffer

    def _on_change(self, buffer: Buffer) -> None:
        if not buffer.unsaved:
            self._discard(buffer)
            return
        self._due.add(buffer)
        if not self._timer.isActive():
            self._timer.start()

    def _discard(self, buffer: Buffer) -> None:
        self._due.discard(buffer)
        if copy := self._files.pop(buffer, None):
            copy.discard()

    def _write_due(self) -> None:
        try:
            for buffer in tuple(self._due):
                self._write(buffer)
                self._due.remove(buffer)
        except OSError as error:
            if not self._failing:
                text = f"Unsaved text would not survive a crash. Cannot write in {self._folder}"
                self._notices.warn(f"{text}: {error.strerror}.", topic=_TOPIC)
        if self._failing and not self._due:
            self._notices.withdraw(_TOPIC)
        self._failing = bool(self._due)

    def _write(self, buffer: Buffer) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        copy = self._files.get(buffer) or _RecoveryFile.claim(self._folder / f"{uuid4().hex}.json")
        if copy is None:
            raise OSError(0, "no file can be created there")
        self._files[buffer] = copy
        entry = {
            "version": VERSION,
            "path": str(buffer.path),
            "sha256": buffer.stored.digest,
            "text": buffer.text,
        }
        replace_file(copy.path, json.dumps(entry).encode())


def _read(path: Path) -> tuple[str, str, str]:
    """The source's path, the digest of the file that was edited, and the text."""
    entry = None
    with suppress(ValueError):
        entry = json.loads(path.read_bytes())
    match entry:
        case {"version": int(version)} if version > VERSION:
            raise ValueError("a newer version of CoreWin-py wrote it")
        case {"version": int(), "path": str(name), "sha256": str(digest), "text": str(text)}:
            return name, digest, text
    raise ValueError("it is damaged")
