"""Writing a workspace's file. Warriors and rounds count from 1 there, as in the window."""

import os
from pathlib import Path
from typing import Any

import tomli_w

from corewin_py.base.files import replace_file
from corewin_py.debug.breakpoints.settings import EVENTS, SavedBreakpoint
from corewin_py.debug.stop import HALTS
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.shape import format_shape
from corewin_py.workspace.model import VERSION, Workspace, WorkspaceError

_HEADING = "# A CoreWin-py workspace. Paths are relative to this file, and warriors count from 1.\n"


def write_workspace(workspace: Workspace, path: Path) -> None:
    """Save a workspace. If that fails it raises WorkspaceError, and the old file is unchanged."""
    target = Path(os.path.realpath(path))
    try:
        replace_file(target, (_HEADING + tomli_w.dumps(_document(workspace, target.parent))).encode())
    except OSError as error:
        raise WorkspaceError(f"{path} was not saved: {error.strerror}") from error
    except UnicodeEncodeError as error:
        raise WorkspaceError(f"{path} was not saved: a warrior's path is not valid Unicode") from error


def _document(workspace: Workspace, folder: Path) -> dict[str, Any]:
    rules = workspace.rules.given()
    if workspace.rules.shape is not None:
        rules["shape"] = format_shape(workspace.rules.shape)
    return _present(
        version=VERSION,
        warriors=[_warrior(path, folder) for path in workspace.warriors],
        rounds=workspace.rounds,
        seed=workspace.seed,
        positions=[int(position) for position in workspace.positions or ()],
        permute=workspace.permute or None,
        round=workspace.round + 1 if workspace.round else None,
        step=workspace.step or None,
        absent=[_warrior(path, folder) for path in workspace.absent],
        halt_on=[halt for halt in HALTS if halt in workspace.halt_on],
        rules=rules,
        breakpoints=[_breakpoint(saved) for saved in workspace.breakpoints],
        window=_with_paths_as_tables(workspace.window, folder) or None,
    )


def _warrior(path: Path, folder: Path) -> dict[str, str]:
    path = path.resolve()
    bundled = bundled_paths().get(path.stem)
    if bundled is not None and bundled.resolve() == path:
        return {"bundled": path.stem}
    on_one_drive = path.drive == folder.drive
    return {"path": (Path(os.path.relpath(path, folder)) if on_one_drive else path).as_posix()}


def _with_paths_as_tables(value: Any, folder: Path) -> Any:
    if isinstance(value, dict):
        return {key: _with_paths_as_tables(each, folder) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return [_with_paths_as_tables(each, folder) for each in value]
    return _warrior(value, folder) if isinstance(value, Path) else value


def _breakpoint(saved: SavedBreakpoint) -> dict[str, Any]:
    settings = saved.settings
    return {"events": [event for event in EVENTS if event in settings.events]} | _present(
        frequency=settings.frequency,
        movable=settings.movable,
        enabled=settings.enabled,
        test=settings.test,
        condition=settings.condition,
        warrior=None if settings.warrior is None else settings.warrior + 1,
        gutter=saved.gutter or None,
        addresses=[{"first": first, "count": count} for first, count in saved.addresses],
        lines=[{"warrior": owner + 1, "line": line, "nth": nth} for owner, line, nth in saved.lines],
    )


def _present(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None and value != []}
