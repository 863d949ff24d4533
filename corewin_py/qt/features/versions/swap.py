"""Debugging one round as each of two versions played it, and swapping between them at the same cycle."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject

from corewin_py.mars.match import Match
from corewin_py.qt.session import Session
from corewin_py.qt.state.action_table import native_text

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger


@dataclass(frozen=True)
class Side:
    """A version's title, its tab's title, and the match as that version plays it."""

    title: str
    tab: str
    match: Match


class _Position(NamedTuple):
    round: int
    steps: int


class VersionSwap(QObject):
    """The action that swaps two versions in the debugger, enabled while the battle is either's match."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._action = session, session.actions["swap_versions"]
        self._sides: tuple[Side, ...] = ()
        self._warrior = 0
        # Where the last swap aimed and where it arrived, which differ if that version's round ended earlier.
        self._aimed: _Position | None = None
        self._arrived: _Position | None = None
        self._swapping = False
        session.actions.bind("swap_versions", self._swap)
        session.battle.changed.connect(self._enable)
        self._enable()

    def open(self, shown: Side, other: Side, round: int, warrior: int) -> None:
        """Open a round at its start. `warrior` is the versions' index in both matches."""
        self._sides, self._warrior, self._aimed, self._arrived = (shown, other), warrior, None, None
        self._session.open_round(shown.match, round, warrior, titles={warrior: shown.tab})
        self._session.engine.after_snapshot(self._announce)

    def _enable(self) -> None:
        battle = self._session.battle
        self._action.setEnabled(battle.viewing and any(side.match is battle.match for side in self._sides))

    def _swap(self) -> None:
        if not self._swapping:
            self._swapping = True
            self._session.engine.pause()
            self._session.engine.ask(_position, self._load_other, self._give_up)

    def _load_other(self, here: _Position) -> None:
        session = self._session
        if not self._action.isEnabled():  # The battle has been replaced meanwhile.
            self._give_up()
            return
        target = self._aimed = self._aimed if self._aimed and here == self._arrived else here

        def seek(debugger: Debugger) -> _Position:
            # Two warriors take turns until one dies, so the same step is the same cycle.
            debugger.seek(target.steps)
            return _position(debugger)

        other = self._shown_first()[1]
        session.battle.view(other.match, target.round, {self._warrior: other.tab})
        session.selection.select_warrior(self._warrior)
        session.engine.move(seek, self._arrive, self._give_up)

    def _arrive(self, position: _Position) -> None:
        self._swapping, self._arrived = False, position
        self._session.engine.after_snapshot(self._announce)

    def _give_up(self, error: Exception | None = None) -> None:
        self._swapping = False

    def _shown_first(self) -> list[Side]:
        return sorted(self._sides, key=lambda side: side.match is not self._session.battle.match)

    def _announce(self) -> None:
        """Bring the version's source to the front, and say which it is."""
        if not self._action.isEnabled():
            return
        self._session.selection.show_source.emit(self._warrior, 0)
        shown, other = self._shown_first()
        ended = ", whose round ended earlier" if self._arrived != self._aimed else ""
        key = native_text(self._action.shortcut())
        self._session.notices.say(
            f"This is {shown.title}{ended}. {key} swaps to {other.title} at the same cycle."
        )


def _position(debugger: Debugger) -> _Position:
    return _Position(debugger.round, debugger.steps)
