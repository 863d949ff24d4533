"""An answer that takes a replay, for a panel whose rows are links into the past."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from corewin_py.base.refusal import Refusal
from corewin_py.qt.runtime.engine import Engine, Snapshot

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

T = TypeVar("T")


class Replayed(QObject, Generic[T]):
    """Asks for the answer while the round is paused, and again only when its subject or the round changes.

    A refusal or a cancelled replay is not asked again until then either. `message` says why there is no
    `answer`.
    """

    changed = Signal()

    def __init__(self, engine: Engine, parent: QObject) -> None:
        super().__init__(parent)
        self.answer: T | None = None
        self.message = ""
        self._engine = engine
        self._subject: object = None
        self._position: object = None
        self._linked: tuple[int, int, int] | None = None
        self._is_asking = False

    def keep_at(self, round: int, steps: int) -> None:
        """Keep the answer when one of its links leads to this step, so that the others still work."""
        self._linked = round, steps, self._engine.snapshot.status.edits if self._engine.snapshot else 0

    def forget(self) -> None:
        self._subject = None

    def follow(
        self, snapshot: Snapshot, subject: Hashable, query: Callable[["Debugger"], T], by_step: bool = True
    ) -> None:
        """Call this with each snapshot. Without `by_step`, moving within a round keeps the answer."""
        status = snapshot.status
        position = status.round, status.steps * by_step, status.edits
        if (snapshot.generation, subject) != self._subject or (snapshot.running and by_step):
            self._subject, self._position, self._linked = (snapshot.generation, subject), None, None
            self.answer, self.message = None, "Pause to see this." if snapshot.running else "Replaying…"
        if position == self._position or snapshot.running or self._is_asking:
            return
        is_linked, self._position = self._linked == position, position
        if not is_linked:
            self._is_asking, asked = True, self._subject
            self._engine.ask(query, partial(self._take, asked, ""), partial(self._refused, asked))
        self._linked = None

    def _refused(self, asked: object, error: Refusal) -> None:
        text = str(error)
        self._take(asked, f"{text[:1].upper()}{text[1:]}.", None)

    def _take(self, asked: object, message: str, answer: T | None) -> None:
        self._is_asking = False
        if asked == self._subject:
            self.answer, self.message = answer, message
        self.changed.emit()
