"""Connects the editor to the debugger: breakpoints, run to line, and the cell that a line became."""

from functools import partial

from corewin_py.qt.features.editor.dock import EditorDock
from corewin_py.qt.features.editor.marks import toggle_breakpoint
from corewin_py.qt.features.editor.page import Page
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.commands import run_to
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.selection import Selection


class Debugging:
    def __init__(self, dock: EditorDock, battle: Battle, selection: Selection, notices: Notices) -> None:
        self._dock, self._engine, self._battle = dock, dock.engine, battle
        self._selection, self._notices = selection, notices
        dock.page_added.connect(self._connect_page)
        dock.page_changed.connect(self._republish_caret)

    def toggle(self, page: Page, line: int, tracking: bool = False) -> None:
        if loaded := self._require_code_line(page, line):
            self._engine.send(
                partial(toggle_breakpoint, warriors=page.warriors, line=loaded, tracking=tracking)
            )

    def new_breakpoint(self, page: Page) -> None:
        if loaded := self._require_code_line(page, page.code.line):
            self._selection.new_line_breakpoint.emit(self._warrior(page), loaded)

    def edit_breakpoint(self, page: Page) -> None:
        if states := page.code.gutter.marks.breakpoints.get(page.code.line):
            self._selection.edit_breakpoint.emit(states[-1].id)
        else:
            self.new_breakpoint(page)

    def show_in_core(self, page: Page, live: bool) -> None:
        """Move a core view to the caret's line: to its live copy, or to the cell where it was loaded."""
        if loaded := self._require_code_line(page, page.code.line):
            warrior = self._warrior(page)
            self._engine.ask(
                lambda debugger: debugger.address_of(
                    debugger.expression_for_line(warrior, loaded, live), warrior=warrior
                ),
                self._selection.show_address.emit,
            )

    def add_watch(self, page: Page) -> None:
        """Watch the selected expression, or the label or EQU at the caret, or else the caret's line."""
        selected, symbol = page.code.textCursor().selectedText().strip(), page.code.symbol()
        if (
            page.warriors
            and selected
            and "\u2029" not in selected
            and not (symbol and symbol.name == selected)
        ):
            self._selection.add_watch.emit(selected, self._warrior(page))
        elif page.warriors and symbol:
            expression = symbol.name if symbol.kind == "equ" else f"live({symbol.name})"
            self._selection.add_watch.emit(expression, self._warrior(page))
        elif loaded := self._require_code_line(page, page.code.line):
            warrior = self._warrior(page)
            self._engine.ask(
                lambda debugger: debugger.expression_for_line(warrior, loaded),
                lambda expression: self._selection.add_watch.emit(expression, warrior),
            )

    def run_to_caret(self, page: Page) -> None:
        if loaded := self._require_code_line(page, page.code.line):
            source = (self._warrior(page), loaded)
            self._engine.move(lambda debugger: run_to(debugger, None, source))

    def _connect_page(self, page: Page) -> None:
        page.code.gutter.clicked.connect(partial(self.toggle, page))
        page.code.caret_placed.connect(partial(self._publish_caret, page))
        page.code.caret_moved.connect(self._republish_caret)

    def _warrior(self, page: Page) -> int:
        return self._selection.warrior if self._selection.warrior in page.warriors else page.warriors[0]

    def _code_line(self, page: Page, line: int) -> int | None:
        """The loaded line that a line of the edited text corresponds to, if it made an instruction."""
        loaded = page.loaded_line(line)
        return loaded if loaded and loaded in self._battle.warriors[page.warriors[0]].lines else None

    def _require_code_line(self, page: Page, line: int) -> int | None:
        """Like `_code_line`, but tells the user why there is none."""
        if loaded := self._code_line(page, line):
            return loaded
        edited = page.buffer.analysis.warrior if page.buffer.analysis else None
        if not page.warriors:
            self._notices.say(f"{page.buffer.path.name} is not in the battle. Add it first (Ctrl+Shift+A).")
        elif page.reload_due and (edited is None or line in edited.lines):
            self._notices.say(f"Line {line} is not in core yet. Reload first (Ctrl+R).")
        else:
            self._notices.say(f"Line {line} makes no instruction.")
        return None

    def _publish_caret(self, page: Page) -> None:
        loaded = page.loaded_line(page.code.line)
        self._selection.select_source(self._warrior(page) if loaded else None, loaded or 0)

    def _republish_caret(self) -> None:
        """Keep the selection on the caret's line, for as long as the editor is the dock in use."""
        # A window keeps its focus widget while a dialog is open, which `hasFocus` would not say.
        focus = self._dock.window().focusWidget()
        if self._dock.page and (self._selection.source or (focus and self._dock.isAncestorOf(focus))):
            self._publish_caret(self._dock.page)
