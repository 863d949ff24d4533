"""Turning the window's state into a `Workspace`, and back. Neither waits for the engine."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.debug.breakpoints.settings import SavedBreakpoint
from corewin_py.qt.session import Session
from corewin_py.qt.state.battle import NewBattle
from corewin_py.qt.state.setup import MatchBuilder, Setup
from corewin_py.qt.state.sources import SourceKind
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.editing.lines import follow_lines
from corewin_py.redcode.files import read_source
from corewin_py.redcode.warrior import Warrior
from corewin_py.workspace import Workspace


class WorkspaceState:
    """Reads and sets everything in a session that a workspace holds."""

    def __init__(self, session: Session) -> None:
        self._session, self._battle = session, session.battle

    def unsaved_texts(self) -> dict[Path, str]:
        """The loaded text of each warrior whose unsaved text would be recovered after a crash."""
        texts = self._battle.own.texts
        return {path: text for path, text in texts.items() if self._session.documents.is_recoverable(path)}

    def capture(self, breakpoints: BreakpointSet | None = None, unsaved: bool = False) -> Workspace:
        """The user's own battle, with other breakpoints if they are given.

        It is of the files as they are saved, without warriors that have none, or else of `unsaved` texts too.
        """
        own, documents = self._battle.own, self._session.documents
        setup, count, found = own.setup, len(own.paths), self._battle.own_breakpoints(breakpoints)
        paths = (
            *setup.paths,
            *(
                documents.identify(each) if each.path is None else each.path
                for each in found.warriors[count:]
            ),
        )
        recoverable = {path for path in paths if unsaved and documents.is_recoverable(path)}
        workspace = Workspace(
            setup.paths,
            setup.rules,
            setup.rounds,
            setup.seed,
            setup.positions,
            _on_saved_lines(found, paths, recoverable),
            found.halt_on,
            setup.permute,
            paths[count:],
            *own.position,
            self._session.workspace_parts.save(),
        )
        unfiled = {path for path in paths if documents.source(path).kind is not SourceKind.FILE} - recoverable
        return workspace.without(*(index for index, path in enumerate(paths) if path in unfiled))

    def without_view(self, workspace: Workspace) -> Workspace:
        """What the user would mind losing: not the round, the step or the editor's tabs."""
        window = self._session.workspace_parts.without_view_state(workspace.window)
        return replace(workspace, round=0, step=0, window=window)

    def apply(
        self,
        workspace: Workspace,
        applied: Callable[[list[str]], object],
        texts: Mapping[Path, str] | None = None,
    ) -> None:
        """Load a workspace in the background. Then `applied` gets a message for each part left out."""

        def started(new: NewBattle) -> None:
            messages = [*new.left_out, *self._session.workspace_parts.restore(workspace.window)]
            self._session.follow_tuned_warrior()
            for path, error in new.errors.items():
                if isinstance(error, AssemblyError):
                    self._session.selection.open_file.emit(path, error.diagnostics[0].line)
            applied(messages)

        self._battle.request_start(partial(_salvage, workspace), started, texts)


def _salvage(workspace: Workspace, builder: MatchBuilder) -> NewBattle:
    """As much of a workspace's battle as can be loaded."""
    paths = tuple(path.resolve() for path in workspace.warriors)
    errors = builder.errors(_setup_of(workspace, paths))
    messages = [_describe(path, error) for path, error in errors.items()]
    usable = workspace.without(*(index for index, path in enumerate(paths) if path in errors))
    setup = _setup_of(usable, [path for path in paths if path not in errors])
    at_random = replace(setup, positions=None, permute=False)
    try:
        warriors = builder.match(at_random).warriors
    except Refusal as error:
        messages.append(f"The warriors were left out: {error}.")
        setup, warriors = replace(at_random, paths=()), ()
    try:
        builder.match(setup)
    except Refusal as error:
        messages.append(f"The placement was left out: {error}.")
        setup = at_random
    breakpoints = breakpoints_of(workspace).for_battle(warriors)
    valid = tuple(_valid(breakpoints, warriors, setup.rules.core_size, messages))
    breakpoints = replace(breakpoints, breakpoints=valid)
    return NewBattle(setup, breakpoints, usable.round, usable.step, errors, tuple(messages))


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


def _on_saved_lines(
    found: BreakpointSet, paths: Sequence[Path], besides: Container[Path]
) -> tuple[SavedBreakpoint, ...]:
    """The breakpoints by the line numbers in the files, which may have been saved since the last reload."""
    moves: dict[int, dict[int, int]] = {}
    for owner in {owner for saved in found.breakpoints for owner, _, _ in saved.lines}:
        moves[owner] = {}
        if paths[owner] not in besides:
            with suppress(OSError):
                moves[owner] = follow_lines(found.warriors[owner].source, read_source(paths[owner]).text)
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
