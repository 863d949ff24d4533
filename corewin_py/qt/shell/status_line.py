"""The status line: the round and cycle, why the battle stopped, and what the engine is doing."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QPushButton, QStatusBar, QWidget

from corewin_py.qt.runtime.engine import Busy, Engine, Snapshot
from corewin_py.qt.state.action_table import shortcut_text
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.widgets.plain import ElidedLabel, menu_text, plain_label

NOTICE_MS = 6000
BAR_WIDTH = 110


class StatusLine(QStatusBar):
    def __init__(self, engine: Engine, selection: Selection, notices: Notices) -> None:
        super().__init__(sizeGripEnabled=False)
        self._engine = engine
        self._selection = selection
        self._busy: Busy | None = None
        self._notice = ""
        self._was_running = False
        self._follow_link: Callable[[], object] = lambda: None
        self.round = plain_label()
        self.cycle = plain_label()
        self.progress = _bar("Share of the cycles used")
        self.status_byte = plain_label()
        self.status_byte.setToolTip("The Commander X16's status byte, which FLP tests")
        self.message = ElidedLabel()
        self.link = QPushButton(flat=True)
        self.link.setCursor(Qt.CursorShape.PointingHandCursor)
        self.link.clicked.connect(lambda: self._follow_link())
        self.busy_bar = _bar("Progress")
        self.cancel = QPushButton("Cancel", flat=True)
        self.cancel.setToolTip("Stop here (Esc)")
        self.cancel.clicked.connect(engine.cancel)
        self._lay_out()
        self._fade = QTimer(self, singleShot=True, interval=NOTICE_MS)
        self._fade.timeout.connect(lambda: self._say(""))
        notices.said.connect(self._say)
        engine.commanded.connect(lambda: self._say(""))
        engine.busy.connect(self._show_busy)
        engine.published.connect(self._show)

    def _lay_out(self) -> None:
        body = QWidget()
        body.setFixedHeight(self.link.sizeHint().height())
        row = QHBoxLayout(body)
        row.setContentsMargins(6, 0, 6, 0)
        row.setSpacing(12)
        optional = (self.progress, self.status_byte, self.link, self.busy_bar, self.cancel)
        for widget in (self.round, self.cycle, *optional[:2], self.message, *optional[2:]):
            row.addWidget(widget)
        row.addStretch()
        for widget in optional:
            widget.hide()
        self.addPermanentWidget(body, 1)

    def _say(self, text: str) -> None:
        self._notice = text
        if text:
            self._fade.start()
        self._show_message()

    def _show_busy(self, busy: Busy | None) -> None:
        self._busy = busy
        if busy and busy.fraction is None:  # The round and cycle are those of the previous battle.
            for widget in (self.round, self.cycle, self.progress, self.status_byte):
                widget.hide()
        self.busy_bar.setVisible(busy is not None)
        self.cancel.setVisible(busy is not None and busy.fraction is not None)
        self.busy_bar.setMaximum(0 if busy and busy.fraction is None else BAR_WIDTH)
        if busy and busy.fraction is not None:
            self.busy_bar.setValue(round(busy.fraction * BAR_WIDTH))
        self._show_message()

    def _show(self, snapshot: Snapshot) -> None:
        status = snapshot.status
        _set_counter(self.round, "Round {:,} of {:,}", status.round + 1, status.rounds)
        _set_counter(self.cycle, "Cycle {:,} of {:,}", status.shown_cycle, status.max_cycles)
        for widget in (self.round, self.cycle, self.progress):
            widget.show()
        self.progress.setValue(BAR_WIDTH * status.cycle // status.max_cycles)
        self.status_byte.setVisible(status.status_byte is not None)
        if status.status_byte is not None:
            _set_counter(self.status_byte, "Status byte {}", status.status_byte, 255)
        if self._was_running and snapshot.stop_text:  # A halt matters more than any notice.
            self._notice = ""
        self._was_running = snapshot.running
        self._show_message()

    def _show_message(self) -> None:
        snapshot = self._engine.snapshot
        other = self._busy.text if self._busy else self._notice
        self.message.setText(other or (_state(snapshot) if snapshot else "Starting the engine…"))
        label = self._offer(snapshot) if snapshot and not self._busy else ""
        self.link.setText(menu_text(label))
        self.link.setVisible(bool(label))

    def _offer(self, snapshot: Snapshot) -> str:
        """Set up the link to what a player is likely to want next, and return its text."""
        if snapshot.stop and snapshot.stop.reason == "early_draw":
            self._follow_link = lambda: self._selection.show_options.emit("early_draw")
            return "Turn off early draw in Options…"
        warriors = snapshot.status.warriors
        dead = [index for index, warrior in enumerate(warriors) if not warrior.processes]
        if not dead or snapshot.running:
            return ""
        index = self._selection.warrior if self._selection.warrior in dead else dead[0]
        self._follow_link = lambda: self._selection.show_post_mortem.emit(index)
        name = self.fontMetrics().elidedText(warriors[index].name, Qt.TextElideMode.ElideRight, 200)
        return f"Why did {name} die?"


def _state(snapshot: Snapshot) -> str:
    status = snapshot.status
    if snapshot.running:
        return "Running"
    if snapshot.stop_text:
        return snapshot.stop_text
    if status.turn is None or not status.warriors:
        return "Open a warrior to begin"
    if not status.steps:
        return f"Ready. F5 runs, {shortcut_text('step')} steps."
    # A link to a write in cycle N can lead to the start of cycle N + 1.
    between = f", between cycles {status.cycle - 1:,} and {status.cycle:,}" if status.between_cycles else ""
    return f"Paused after step {status.steps:,}{between}. {status.warriors[status.turn].name} moves next."


def _bar(name: str) -> QProgressBar:
    bar = QProgressBar(maximum=BAR_WIDTH, textVisible=False)
    bar.setAccessibleName(name)
    bar.setFixedSize(BAR_WIDTH, 6)
    return bar


def _set_counter(label: QLabel, pattern: str, value: int, largest: int) -> None:
    """Show a value in a label as wide as the largest value, so that counting moves nothing else."""
    metrics = label.fontMetrics()
    label.setFixedSize(metrics.horizontalAdvance(pattern.format(largest, largest)) + 4, metrics.height())
    label.setText(pattern.format(value, largest))
