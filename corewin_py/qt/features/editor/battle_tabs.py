"""Keeps the open tabs and the battle in step."""

from pathlib import Path

from corewin_py.qt.features.editor.buffer import Buffer
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.features.editor.dock import EditorDock
from corewin_py.qt.features.editor.files import Files
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.notices import Notices

_MOST_TABS = 12  # opened automatically; in a larger melee the rest open on request


class BattleTabs:
    """Opens a tab for each warrior that joins the battle, and closes it again unless it was edited."""

    def __init__(
        self, dock: EditorDock, buffers: Buffers, files: Files, battle: Battle, notices: Notices
    ) -> None:
        self._dock, self._buffers, self._files = dock, buffers, files
        self._battle, self._notices = battle, notices
        self._paths: tuple[Path, ...] = ()
        self._seed = battle.match.seed
        self._automatic: set[Buffer] = set()
        battle.changed.connect(self.follow)
        buffers.edited.connect(self._automatic.discard)
        buffers.removed.connect(self._automatic.discard)

    def follow(self) -> None:
        paths, before = self._battle.paths, self._paths
        added_to = paths[: len(before)] == before and self._battle.match.seed == self._seed
        self._paths, self._seed = paths, self._battle.match.seed
        kept = {*paths, *self._battle.own.paths}
        for left in self._buffers:
            if (left in self._automatic or left.read_only) and left.path not in kept and not left.unsaved:
                in_front = self._dock.page is self._dock.page_of(left)
                self._buffers.remove(left)
                if in_front and (
                    origin := self._buffers.find(self._buffers.documents.source(left.path).origin)
                ):
                    self._dock.turn_to(origin)
        joined = [path for path in paths[:_MOST_TABS] if path not in before and not self._buffers.find(path)]
        opened = [buffer for path in joined if (buffer := self._files.open(path))]
        self._automatic.update(opened)
        shown = self._dock.page.buffer if self._dock.page else None
        # If only the opponent has changed, as for a tournament's round, the user's tab stays in front.
        new_opponent = shown and shown.path in before and shown.path in paths and not added_to
        if opened and not (new_opponent or (shown and shown.unsaved)):
            self._dock.turn_to(opened[0])

    def follow_external_edit(self, buffer: Buffer) -> None:
        """Reload a warrior that another program has changed, if the round has not been started."""
        engine, pages = self._dock.engine, self._dock.pages
        at_start = engine.snapshot and not engine.snapshot.status.steps and not engine.running
        if at_start and [page.buffer for page in pages if page.reload_due] == [buffer]:
            self._battle.reload()
        self._notices.say(f"{buffer.path.name} was changed by another program, and the editor has loaded it.")
