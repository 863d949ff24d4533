"""What the menus and keys do in the editor."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QInputDialog, QMenu

from corewin_py.qt.features.editor import editing
from corewin_py.qt.features.editor.buffer import Buffer
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.features.editor.debugging import Debugging
from corewin_py.qt.features.editor.dock import EditorDock
from corewin_py.qt.features.editor.files import PLACEHOLDER, Files
from corewin_py.qt.features.editor.following import Following
from corewin_py.qt.features.editor.page import Page
from corewin_py.qt.session import Session
from corewin_py.qt.state.sources import SourceKind
from corewin_py.redcode.collection import container_of, find_one
from corewin_py.redcode.editing.formatter import format_source
from corewin_py.redcode.editing.topics import topic_for

_OPTIONS = ("show_load_file", "show_run_counts", "wrap_lines")
_NEED_WRITING = ("replace", "toggle_comment", "format_document", "complete", "rename", "add_to_battle")
_CONTEXT_MENU = (
    ("toggle_breakpoint", "track", "new_breakpoint", "add_watch", "run_to_cursor"),
    ("show_live_copy", "show_loaded_cell"),
    ("go_to_definition", "rename", "toggle_comment", "format_document", "tune_number", "help_redcode"),
    ("cut", "copy", "paste"),
)


class Commands:
    """Binds the editor's actions, and shows the files and lines that other docks ask for."""

    def __init__(self, session: Session, dock: EditorDock, buffers: Buffers, files: Files) -> None:
        self._session, self._dock, self._buffers, self._files = session, dock, buffers, files
        self._debugging = Debugging(dock, session.battle, session.selection, session.notices)
        self._following = Following(session, dock, self._open_page)
        self._page_actions = self._bind()
        dock.page_added.connect(self._connect_page)
        dock.page_changed.connect(self._enable)
        dock.close_requested.connect(self._close)
        session.selection.open_file.connect(self.show)
        session.selection.show_source.connect(self._show_source)
        self._enable()

    def show(self, path: Path, line: int = 0, column: int = 1) -> Page | None:
        if container_of(path) and not self._buffers.find(path) and path not in self._session.battle.paths:
            self._show_member(path, line, column)
            return None
        buffer = self._files.open(path)
        page = self._reveal(buffer) if buffer else None
        if page and line:
            page.code.go_to(line, column)
        return page

    def may_close(self, buffer: Buffer) -> bool:
        if buffer.unsaved:
            self._dock.turn_to(buffer)
        return self._files.may_close(buffer)

    def _show_member(self, path: Path, line: int, column: int) -> None:
        """Show a read-only copy of an archive's member. A job reads it, since the archive may be large."""
        session = self._session
        session.jobs.start(
            lambda job: find_one(path).read().text,
            lambda text: self.show(session.documents.copy_of(path, path.name, text), line, column),
            failed=lambda error: session.notices.warn(
                f"Cannot open {path}: {getattr(error, 'strerror', error)}."
            ),
            key=self,
        )

    def _new(self) -> None:
        """Start a new warrior, with the template's one instruction selected, ready to be typed over."""
        code = self._reveal(self._files.new()).code
        code.find(PLACEHOLDER)

    def _bind(self) -> list[str]:
        """Bind the actions, and return the names of those that need an open file."""
        actions, files, debugging, find_bar = (
            self._session.actions,
            self._files,
            self._debugging,
            self._dock.find_bar,
        )
        actions.bind("new_warrior", self._new)
        actions.bind("open_in_editor", lambda: [self._reveal(each) for each in files.choose_to_open()])
        actions.bind("save_all", files.save_all)
        on_file: dict[str, Callable[[Page], object]] = {
            "save": lambda page: files.save(page.buffer),
            "save_as": lambda page: files.save_as(page.buffer),
            "export_load_file": lambda page: files.export_load_file(page.buffer),
            "close_file": lambda page: self._close(page.buffer),
            "add_to_battle": self._add_to_battle,
        }
        on_text: dict[str, Callable[[Page], object]] = {
            "replace": lambda _: find_bar.open(replacing=True),
            "toggle_comment": lambda page: editing.toggle_comment(page.code.textCursor()),
            "format_document": self._format,
            "complete": lambda page: page.code.completion.show_list(),
            "rename": self._rename,
            "go_to_definition": self._go_to_definition,
            "show_live_copy": lambda page: debugging.show_in_core(page, live=True),
            "show_loaded_cell": lambda page: debugging.show_in_core(page, live=False),
            "go_to_line": self._go_to_line,
        }
        shared: dict[str, Callable[[Page], object]] = {
            "find": lambda _: find_bar.open(replacing=False),
            "find_next": lambda _: find_bar.find_next(),
            "find_previous": lambda _: find_bar.find_next(backwards=True),
        }
        when_focused: dict[str, Callable[[Page], object]] = {
            "toggle_breakpoint": lambda page: debugging.toggle(page, page.code.line),
            "toggle_movable": lambda page: debugging.toggle(page, page.code.line),
            "track": lambda page: debugging.toggle(page, page.code.line, tracking=True),
            "new_breakpoint": debugging.new_breakpoint,
            "edit_breakpoint": debugging.edit_breakpoint,
            "add_watch": debugging.add_watch,
            "run_to_cursor": debugging.run_to_caret,
            "help_redcode": self._help,
        }
        for name, command in (on_file | on_text | shared).items():
            actions.bind(name, self._on_page(command, reveal=name not in on_file))
        for name, command in when_focused.items():
            actions.bind(name, self._on_page(command), within=self._dock)
        for name in _OPTIONS:
            actions[name].setChecked(self._session.settings.get(f"editor/{name}", False))
            actions.bind(name, self._apply_options)
        return [*on_file, *on_text]

    def _add_to_battle(self, page: Page) -> None:
        """A warrior that is being written in a new tab also becomes the one to score."""
        path = page.buffer.path
        self._session.battle.add([path])
        if self._session.documents.source(path).kind is SourceKind.UNTITLED:
            self._session.tuning.choose_warrior(path)

    def _on_page(self, command: Callable[[Page], object], reveal: bool = False) -> Callable[[], None]:
        def run() -> None:
            if page := self._dock.page:
                focus = QApplication.focusWidget()
                if reveal and not (focus and self._dock.isAncestorOf(focus)):
                    self._reveal(page.buffer)
                command(page)

        return run

    def _enable(self) -> None:
        actions = self._session.actions
        for name in self._page_actions:
            actions[name].setEnabled(self._dock.page is not None)
        if self._dock.page and self._dock.page.buffer.read_only:
            for name in _NEED_WRITING:
                actions[name].setEnabled(False)
        actions["save_all"].setEnabled(any(buffer.unsaved for buffer in self._buffers))

    def _connect_page(self, page: Page) -> None:
        page.disk_bar.save_asked.connect(lambda: self._files.save(page.buffer))
        page.code.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        page.code.customContextMenuRequested.connect(lambda point: self._show_menu(page, point))
        self._apply_options()

    def _apply_options(self, _checked: bool = False) -> None:
        chosen = [self._session.actions[name].isChecked() for name in _OPTIONS]
        for name, on in zip(_OPTIONS, chosen, strict=True):
            self._session.settings.set(f"editor/{name}", on)
        for page in self._dock.pages:
            page.set_options(*chosen)

    def _open_page(self, path: Path) -> Page | None:
        buffer = self._files.open(path)
        return self._dock.page_of(buffer) if buffer else None

    def _reveal(self, buffer: Buffer) -> Page:
        page = self._dock.turn_to(buffer)
        self._dock.reveal()
        page.setFocus()
        return page

    def _show_source(self, warrior: int, line: int) -> None:
        paths = self._session.battle.paths
        if warrior < len(paths) and (page := self.show(paths[warrior])) and line:
            page.code.go_to(page.present_line(line))

    def _close(self, buffer: Buffer) -> None:
        if self.may_close(buffer):
            self._buffers.remove(buffer)

    def _format(self, page: Page) -> None:
        text = format_source(page.buffer.text, self._session.battle.rules)
        if text == page.buffer.text:
            self._session.notices.say("Formatting changed nothing.")
        else:
            editing.replace_lines(page.code.textCursor(), text)

    def _rename(self, page: Page) -> None:
        from corewin_py.qt.features.editor.rename import Rename

        Rename(self._session, page)

    def _go_to_definition(self, page: Page) -> None:
        if not page.code.go_to_definition():
            self._session.notices.say("Put the cursor on a label or an EQU's name to go to its definition.")

    def _go_to_line(self, page: Page) -> None:
        last = page.code.blockCount()
        line, accepted = QInputDialog.getInt(
            self._dock, "Go to Line", f"Line (1 to {last}):", page.code.line, 1, last
        )
        if accepted:
            page.code.go_to(line)

    def _help(self, page: Page) -> None:
        word = page.code.word()
        known = word and topic_for(word.kind, word.text)
        self._session.selection.show_help.emit(word.text if word and known else "")

    def _show_menu(self, page: Page, point: QPoint) -> None:
        code = page.code
        code.setFocus()
        if not code.textCursor().hasSelection():
            code.setTextCursor(code.cursorForPosition(point))
        menu = QMenu(code)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for state in code.gutter.marks.breakpoints.get(code.line, ()):
            menu.addAction(
                f"Edit Breakpoint {state.id}…",
                partial(self._session.selection.edit_breakpoint.emit, state.id),
            )
        for group in _CONTEXT_MENU:
            menu.addActions([self._session.actions[name] for name in group])
            menu.addSeparator()
        menu.popup(code.viewport().mapToGlobal(point))
