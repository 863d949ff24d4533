"""The editor's part of a workspace: which files are open, and at which lines."""

from pathlib import Path

from corewin_py.base.refusal import Refusal
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.features.editor.dock import EditorDock
from corewin_py.qt.state.workspace_parts import Table, WorkspaceParts


class SavedTabs:
    def __init__(self, parts: WorkspaceParts, dock: EditorDock, buffers: Buffers) -> None:
        self._dock, self._buffers = dock, buffers
        parts.register("editor", self._save, self._restore, view_state=True)
        for signal in (buffers.added, buffers.removed, dock.tabs.currentChanged):
            signal.connect(lambda _: parts.changed.emit())

    def _save(self) -> Table:
        pages = [page for page in self._dock.pages if page.buffer.has_file]
        return {
            "tabs": [page.buffer.path for page in pages],
            "lines": [page.code.line for page in pages],
            "current": pages.index(self._dock.page) + 1 if self._dock.page in pages else 1,
        }

    def _restore(self, table: Table) -> None:
        """Open a workspace's tabs.

        Files that are gone are skipped, and a tab with unsaved text is never closed.
        """
        if not table:
            return
        paths, lines, current = table.get("tabs", []), table.get("lines", []), table.get("current", 1)
        if not (_is_list_of(paths, Path) and _is_list_of(lines, int) and isinstance(current, int)):
            raise Refusal("it needs a list of tabs, a list of lines and the current tab's number")
        pages = {}
        for number, path in enumerate(paths, 1):
            try:
                page = pages[number] = self._dock.page_of(self._buffers.open(path))
            except OSError:
                continue
            self._dock.tabs.tabBar().moveTab(self._dock.tabs.indexOf(page), self._dock.tabs.count() - 1)
            if number <= len(lines):
                page.code.go_to(max(1, min(lines[number - 1], page.code.blockCount())))
        for page in self._dock.pages:
            if page not in pages.values() and page.buffer.has_file and not page.buffer.unsaved:
                self._buffers.remove(page.buffer)
        if current in pages:
            self._dock.turn_to(pages[current].buffer)


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(each, kind) for each in value)
