"""One tab of the editor: the source, its load file, and a bar for problems with its file."""

from collections.abc import Container
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from corewin_py.qt.features.editor.bands import parts_by_line
from corewin_py.qt.features.editor.buffer import Buffer
from corewin_py.qt.features.editor.code_view import CodeView, selection
from corewin_py.qt.features.editor.disk_bar import DiskBar
from corewin_py.qt.features.editor.load_view import LoadView
from corewin_py.qt.features.editor.marks import Marks
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.documents import Documents, LineFigure
from corewin_py.qt.state.theme import Theme, faint
from corewin_py.redcode.editing.lines import follow_lines

_SIDE_BY_SIDE = 560  # pixels; in less, the load file goes below the source


@lru_cache(maxsize=8)
def _line_map(loaded: str, text: str) -> tuple[dict[int, int], frozenset[int]]:
    """Where each loaded line now is, and the present lines that are unchanged."""
    lines, old, new = follow_lines(loaded, text), loaded.split("\n"), text.split("\n")
    return lines, frozenset(now for then, now in lines.items() if old[then - 1] == new[now - 1])


class Page(QWidget):
    """The widgets of one open file. It maps lines between the text in core and the edited text."""

    def __init__(self, buffer: Buffer, battle: Battle, documents: Documents, theme: Theme) -> None:
        super().__init__()
        self.buffer, self._battle, self._theme = buffer, battle, theme
        self._documents = documents
        self._marks = Marks()
        self._mine: int | None = None
        self.code = CodeView(buffer, battle, theme)
        self.load_view = LoadView(theme)
        self.disk_bar = DiskBar(buffer, theme)
        self._splitter = QSplitter(childrenCollapsible=False)
        self._splitter.addWidget(self.code)
        self._splitter.addWidget(self.load_view)
        self._splitter.setSizes([6000, 4000])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.disk_bar)
        column.addWidget(self._splitter, 1)
        self.setFocusProxy(self.code)
        self.disk_bar.follow()
        self.load_view.line_chosen.connect(self.code.go_to)
        self.code.cursorPositionChanged.connect(self._mark_load_file)
        buffer.edited.connect(self._place_marks)
        buffer.edited.connect(self._place_bands)
        buffer.anatomy_changed.connect(self._place_bands)
        for signal in (buffer.analysed, theme.changed):
            signal.connect(self._fill_load_file)
        for signal in (battle.changed, theme.changed, documents.figures_changed):
            signal.connect(self._place_marks)
        buffer.state_changed.connect(self._follow_kind)
        self._follow_kind()
        self._place_marks()

    @property
    def warriors(self) -> tuple[int, ...]:
        """The battle's warriors that were loaded from this file."""
        return tuple(self._battle.indexes(self.buffer.path))

    @property
    def loaded(self) -> str | None:
        """The text that is in core."""
        return self._battle.warriors[self.warriors[0]].source if self.warriors else None

    @property
    def reload_due(self) -> bool:
        return self.loaded not in (None, self.buffer.text)

    def present_line(self, loaded_line: int) -> int:
        """Where a line of the text in core now is; if it was deleted, the line that was above it."""
        lines, _ = _line_map(self.loaded or self.buffer.text, self.buffer.text)
        return next((lines[line] for line in range(loaded_line, 0, -1) if line in lines), 1)

    def loaded_line(self, present_line: int) -> int | None:
        lines, _ = _line_map(self.loaded, self.buffer.text) if self.loaded else ({}, None)
        return next((then for then, now in lines.items() if now == present_line), None)

    def set_options(self, load_file: bool, run_counts: bool, wrap: bool) -> None:
        modes = CodeView.LineWrapMode
        self.code.setLineWrapMode(modes.WidgetWidth if wrap else modes.NoWrap)
        self.code.gutter.show_runs = run_counts
        self.code.fit_gutter()
        self.load_view.setVisible(load_file)
        self._fill_load_file()

    def show_marks(self, marks: Marks, halted: Container[int | None], mine: int | None) -> None:
        if (marks, halted, mine) != (self._marks, self.code.gutter.halted, self._mine):
            self._marks, self.code.gutter.halted, self._mine = marks, halted, mine
            self._place_marks()

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= _SIDE_BY_SIDE
        self._splitter.setOrientation(Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical)

    def _follow_kind(self) -> None:
        self.code.setReadOnly(self.buffer.read_only)
        # The keys must still move the caret, to set breakpoints.
        self.code.setTextInteractionFlags(
            self.code.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )

    def _place_marks(self) -> None:
        gutter, warriors, text = self.code.gutter, self.warriors, self.buffer.text
        marks = self._marks if warriors else Marks()
        if marks.source and marks.source != text:
            marks = marks.moved(_line_map(marks.source, text)[0])
        gutter.marks = marks
        gutter.figures = self._figures()
        gutter.colour = self._theme.warrior(warriors[0]) if warriors else None
        gutter.loaded_lines = _line_map(self.loaded, text)[1] if self.reload_due else None
        self.code.fit_gutter()
        shaded = []
        for line, warrior in marks.next_lines.items():
            shade = faint(self._theme.colour("next"), 0.2 if warrior == self._mine else 0.09)
            shaded.append(selection(self.code.cursor_at(line), shade, whole_line=True))
        self.code.set_layer("next", shaded)

    def _place_bands(self) -> None:
        gutter, found = self.code.gutter, self.buffer.anatomy
        gutter.parts = (
            parts_by_line(found.anatomy, _line_map(found.source, self.buffer.text)[0]) if found else {}
        )
        gutter.update()

    def _figures(self) -> dict[int, LineFigure]:
        """The figures that another feature has set for this file, by the lines that theirs have become."""
        figures = self._documents.line_figures(self.buffer.path)
        if figures is None:
            return {}
        lines, _ = _line_map(figures.source, self.buffer.text)
        return {lines[line]: figure for line, figure in figures.lines.items() if line in lines}

    def _fill_load_file(self) -> None:
        if not self.load_view.isHidden():
            analysis = self.buffer.analysis
            self.load_view.show_warrior(analysis.warrior if analysis else None, self._battle.rules)
            self._mark_load_file()

    def _mark_load_file(self) -> None:
        if not self.load_view.isHidden():
            self.load_view.mark(self.code.line)
