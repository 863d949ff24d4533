"""The editor's dock: a tab for each open source."""

from pathlib import Path
from time import monotonic

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from corewin_py.qt.features.editor.buffer import Buffer, DiskState
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.features.editor.find_bar import FindBar
from corewin_py.qt.features.editor.footer import Footer
from corewin_py.qt.features.editor.marks import Marks, read_marks
from corewin_py.qt.features.editor.moment_bar import MomentBar
from corewin_py.qt.features.editor.page import Page
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.documents import Documents
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.plain import menu_text, tooltip

_EMPTY = "No file is open.\n\nOpen a warrior (Ctrl+O), or write a new one (Ctrl+N)."
_TYPING_SECONDS = 2  # after a keystroke, in which the debugger leaves the view where it is


def _is_f2(event: QKeyEvent) -> bool:
    return event.key() == Qt.Key.Key_F2 and not event.modifiers()


class EditorDock(Dock):
    page_added = Signal(Page)
    page_changed = Signal()  # another tab, or something that the tab's actions depend on
    marks_shown = Signal(object, object)  # Page, Snapshot
    close_requested = Signal(Buffer)

    def __init__(
        self,
        engine: Engine,
        buffers: Buffers,
        battle: Battle,
        documents: Documents,
        selection: Selection,
        theme: Theme,
        actions: Actions,
    ) -> None:
        super().__init__("editor", "Editor", engine)
        self._battle, self._selection, self._theme = battle, selection, theme
        self._documents, self._rename = documents, actions["rename"]
        self._typed_at = -float(_TYPING_SECONDS)
        self.tabs = QTabWidget(documentMode=True, tabsClosable=True, movable=True, usesScrollButtons=True)
        self.tabs.tabBar().setAccessibleName("Open files")
        self.find_bar = FindBar(theme)
        self.moment_bar = MomentBar(theme)
        self.footer = Footer(actions, theme)
        content = QWidget()
        column = QVBoxLayout(content)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.tabs, 1)
        column.addWidget(self.moment_bar)
        column.addWidget(self.find_bar)
        column.addWidget(self.footer)
        self.find_bar.hide()
        self._content_area = content
        self.set_content(content)
        self.show_empty(_EMPTY)
        self.tabs.currentChanged.connect(self._switch)
        self.tabs.tabCloseRequested.connect(lambda index: self.close_requested.emit(self.pages[index].buffer))
        buffers.added.connect(self._add)
        buffers.removed.connect(self._remove)
        buffers.edited.connect(self._note_typing)
        for signal in (
            buffers.edited,
            buffers.state_changed,
            buffers.analysed,
            battle.changed,
            theme.changed,
        ):
            signal.connect(self._update_tabs)

    @property
    def pages(self) -> list[Page]:
        return [
            page for index in range(self.tabs.count()) if isinstance(page := self.tabs.widget(index), Page)
        ]

    @property
    def page(self) -> Page | None:
        page = self.tabs.currentWidget()
        return page if isinstance(page, Page) else None

    @property
    def typing(self) -> bool:
        return monotonic() - self._typed_at < _TYPING_SECONDS

    def page_of(self, buffer: Buffer) -> Page:
        return next(page for page in self.pages if page.buffer is buffer)

    def turn_to(self, buffer: Buffer) -> Page:
        page = self.page_of(buffer)
        self.tabs.setCurrentWidget(page)
        return page

    def query(self) -> Query | None:
        if not self.page or not (warriors := self.page.warriors):
            return None
        path, mine = self.page.buffer.path, self._selection.warrior
        return lambda debugger: (path, read_marks(debugger, warriors, mine))

    def paint_snapshot(self, snapshot: Snapshot, answer: tuple[Path, Marks] | None) -> None:
        page = self.page
        if not page or not answer or answer[0] != page.buffer.path:
            return
        halted = {halt.breakpoint for halt in snapshot.stop.halts} if snapshot.stop else set()
        elsewhere = page.code.gutter.marks.elsewhere
        page.show_marks(answer[1], halted, self._selection.warrior)
        if answer[1].elsewhere != elsewhere:
            self._update_footer()
        self.marks_shown.emit(page, snapshot)

    def event(self, event: QEvent) -> bool:
        # Elsewhere F2 edits a cell, and Qt obeys neither of two actions that claim one key.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and _is_f2(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_f2(event):
            self._rename.trigger()
        elif event.key() == Qt.Key.Key_Escape and not self.find_bar.isHidden():
            self.find_bar.dismiss()
        else:
            super().keyPressEvent(event)

    def _add(self, buffer: Buffer) -> None:
        page = Page(buffer, self._battle, self._documents, self._theme)
        page.code.cursorPositionChanged.connect(self._update_footer)
        buffer.anatomy_changed.connect(self._update_footer)
        self.tabs.addTab(page, "")
        self.page_added.emit(page)
        self._update_tabs()

    def _remove(self, buffer: Buffer) -> None:
        page = self.page_of(buffer)
        self.tabs.removeTab(self.tabs.indexOf(page))
        page.deleteLater()

    def _switch(self) -> None:
        page = self.page
        self.show_empty(None if page else _EMPTY)
        self._content_area.setFocusProxy(page or self.tabs)
        self.find_bar.attach(page.code if page else None)
        self.refresh()
        self._update_tabs()

    def _note_typing(self) -> None:
        self._typed_at = monotonic()

    def _update_tabs(self) -> None:
        names = [page.buffer.path.name for page in self.pages]
        for index, page in enumerate(self.pages):
            path = page.buffer.path
            alike = names.count(path.name) > 1 and page.buffer.has_file
            name = str(Path(path.parent.name, path.name)) if alike else path.name
            icon, about = self._icon_and_tooltip(page)
            self.tabs.setTabText(index, menu_text(name) + " •" * page.buffer.unsaved)
            self.tabs.setTabToolTip(index, tooltip(about))
            self.tabs.setTabIcon(index, icon)
        self._update_footer()
        self.page_changed.emit()

    def _icon_and_tooltip(self, page: Page) -> tuple[QIcon, str]:
        buffer = page.buffer
        about = str(buffer.path) if buffer.has_file else buffer.path.name
        about += "\nRead-only. Save As makes a file of it" * buffer.read_only + "\nUnsaved" * buffer.unsaved
        if buffer.disk is not DiskState.SAME:
            return self._theme.icon("mdi6.alert-outline", "warning"), f"{about}\nChanged or gone on disk"
        if page.reload_due:
            return self._theme.icon("mdi6.refresh", "warning"), f"{about}\nEdited since the last reload"
        return self._theme.swatch(page.warriors[0]) if page.warriors else QIcon(), about

    def _update_footer(self) -> None:
        if self.page:
            self.footer.describe(self.page)
