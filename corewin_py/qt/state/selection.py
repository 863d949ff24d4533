"""What the user has selected, and the requests that docks make of one another."""

from PySide6.QtCore import QObject, Signal


class Selection(QObject):
    """The selected cells (`count` from `address`), source line and warrior.

    `source` is (warrior, line) if the editor was used last, and otherwise None. `warrior` is the one that
    the window calls "my warrior".
    """

    changed = Signal()
    warrior_changed = Signal(int)
    views_moved = Signal(object)  # the ranges that the core views show, which the map underlines

    # Requests, each answered by the feature that can.
    show_address = Signal(int)
    show_source = Signal(int, int)  # warrior, line
    show_moment = Signal(object)  # a Moment, whose source lines the editor shows
    open_file = Signal(object, int)  # path, line or 0
    edit_breakpoint = Signal(int)  # id
    new_breakpoint = Signal(int, int)  # address, count
    new_line_breakpoint = Signal(int, int)  # warrior, line
    show_breakpoints = Signal(object)  # address or None
    add_watch = Signal(str, int)  # expression, the warrior whose names it uses
    show_post_mortem = Signal(int)  # warrior
    show_trail = Signal(int, int)  # warrior, index in its queue
    show_story = Signal(object, object)  # a Story of the present round, and the Status at which it ends
    show_options = Signal(str)  # a tab or a field
    show_help = Signal(str)  # a word of Redcode

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.address: int | None = None
        self.count = 1
        self.source: tuple[int, int] | None = None
        self.warrior = 0

    def select(self, address: int | None, count: int = 1) -> None:
        self._set(address, count, None)

    def select_source(self, warrior: int | None, line: int = 0) -> None:
        self._set(self.address, self.count, None if warrior is None else (warrior, line))

    def select_warrior(self, index: int) -> None:
        if index != self.warrior:
            self.warrior = index
            self.warrior_changed.emit(index)

    def keep_within(self, core_size: int, warriors: int) -> None:
        """Deselect whatever a new battle no longer has."""
        inside = self.address is not None and self.address < core_size
        source = self.source if self.source and self.source[0] < warriors else None
        self._set(self.address if inside else None, min(self.count, core_size), source)
        self.select_warrior(max(0, min(self.warrior, warriors - 1)))

    def _set(self, address: int | None, count: int, source: tuple[int, int] | None) -> None:
        if (address, count, source) != (self.address, self.count, self.source):
            self.address, self.count, self.source = address, count, source
            self.changed.emit()
