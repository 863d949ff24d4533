"""Turning the window's state into a `Workspace`, and back. Neither waits for the engine."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.debug.breakpoints.settings import SavedBreakpoint
from corewin_py.mars.match import Match
from corewin_py.qt.session import Session
from corewin_py.qt.state.setup import Setup
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.editing.lines import follow_lines
from corewin_py.redcode.files import read_source
from corewin_py.redcode.warrior import Warrior
from corewin_py.workspace import Workspace


class WorkspaceState:
    """Reads and sets everything in a session that a workspace holds."""

    def __init__(self, session: Session) -> None:
        self._session, self._battle = session, session.battle
        self._destination: tuple[Match, int, int] | None = None  # the round and step that are being sought

    def capture(self, breakpoints: BreakpointSet | None = None) -> Workspace:
        """The present state, with other breakpoints if they are given. Warriors with no file are left out."""
        setup, count = self._battle.setup, len(self._battle.paths)
        found = breakpoints.for_battle(self._battle.warriors) if breakpoints else self._battle.breakpoints
        paths = (*setup.paths, *(warrior.path or Path() for warrior in found.warriors[count:]))
        workspace = Workspace(
            setup.paths,
            setup.rules,
            setup.rounds,
            setup.seed,
            setup.positions,
            _on_saved_lines(found, paths),
            found.halt_on,
            setup.permute,
            paths[count:],
            *self._position(),
            self._session.workspace_parts.save(),
        )
        return workspace.without(*(index for index, path in enumerate(paths) if not path.is_absolute()))

    def without_view(self, workspace: Workspace) -> Workspace:
        """What the user would mind losing: not the round, the step or the editor's tabs."""
        window = self._session.workspace_parts.without_view_state(workspace.window)
        return replace(workspace, round=0, step=0, window=window)

    def apply(self, workspace: Workspace) -> list[str] | None:
        """Load a workspace. Returns a message for each part left out, or None if nothing could be loaded."""
        paths = tuple(path.resolve() for path in workspace.warriors)
        builder = self._battle.builder(paths)
        errors = builder.errors(_setup_of(workspace, paths))
        messages = [_describe(path, error) for path, error in errors.items()]
        usable = workspace.without(*(index for index, path in enumerate(paths) if path in errors))
        setup = _setup_of(usable, [path for path in paths if path not in errors])
        warriors: Sequence[Warrior] = ()
        try:
            warriors = builder.match(replace(setup, positions=None, permute=False)).warriors
            builder.match(setup)
        except Refusal as error:
            messages.append(f"The placement was left out: {error}.")
            setup = replace(setup, positions=None, permute=False)
        breakpoints = breakpoints_of(workspace).for_battle(warriors)
        valid = tuple(_valid(breakpoints, warriors, setup.rules.core_size, messages))
        if not self._battle.start(replace(breakpoints, breakpoints=valid), usable.round, **vars(setup)):
            return None
        self._seek(usable.round, usable.step)
        messages += self._session.workspace_parts.restore(workspace.window)
        self._session.follow_tuned_warrior()
        for path, problem in errors.items():
            if isinstance(problem, AssemblyError):
                self._session.selection.open_file.emit(path, problem.diagnostics[0].line)
        return messages

    def _seek(self, round: int, step: int) -> None:
        def arrived() -> None:
            if self._destination is destination:
                self._destination = None

        destination = self._destination = (self._battle.match, round, step)
        if step:
            self._session.engine.move(lambda debugger: debugger.seek(step))
        self._session.engine.after_snapshot(arrived)

    def _position(self) -> tuple[int, int]:
        snapshot, match = self._session.engine.snapshot, self._battle.match
        if self._destination and self._destination[0] is match:
            return self._destination[1:]
        return (
            (snapshot.status.round, snapshot.status.steps) if snapshot and snapshot.match is match else (0, 0)
        )


def breakpoints_of(workspace: Workspace) -> BreakpointSet:
    """A workspace's breakpoints, on placeholder warriors that have only a path."""
    paths = (*workspace.warriors, *workspace.absent)
    placeholders = tuple(Warrior(path.stem, "", 0, (), path=path.resolve()) for path in paths)
    return BreakpointSet(placeholders, workspace.breakpoints, workspace.halt_on)


def _setup_of(workspace: Workspace, paths: Sequence[Path]) -> Setup:
    placement = workspace.seed, workspace.positions, workspace.permute
    return Setup(tuple(paths), workspace.rules, workspace.rounds, *placement)


def _valid(
    breakpoints: BreakpointSet, warriors: Sequence[Warrior], core_size: int, messages: list[str]
) -> Iterator[SavedBreakpoint]:
    for number, saved in enumerate(breakpoints.breakpoints, 1):
        on_code = any(
            owner >= len(warriors) or line in warriors[owner].lines for owner, line, _ in saved.lines
        )
        if on_code or any(first < core_size for first, _ in saved.addresses):
            yield saved
        else:
            messages.append(f"Breakpoint {number} was left out: its line or address no longer exists.")


def _on_saved_lines(found: BreakpointSet, paths: Sequence[Path]) -> tuple[SavedBreakpoint, ...]:
    """The breakpoints by the line numbers in the files, which may have been saved since the last reload."""
    moves: dict[int, dict[int, int]] = {}
    for owner in {owner for saved in found.breakpoints for owner, _, _ in saved.lines}:
        try:
            moves[owner] = follow_lines(found.warriors[owner].source, read_source(paths[owner]).text)
        except OSError:
            moves[owner] = {}
    return tuple(
        replace(
            saved, lines=tuple((owner, moves[owner].get(line, line), nth) for owner, line, nth in saved.lines)
        )
        for saved in found.breakpoints
    )


def _describe(path: Path, error: Refusal) -> str:
    if isinstance(error, AssemblyError):
        first = error.diagnostics[0]
        return f"{path.name} does not assemble (line {first.line}: {first.message})."
    return f"{error}."
