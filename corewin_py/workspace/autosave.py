"""The window's own record of each workspace as it was last left, saved or not."""

import hashlib
import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from corewin_py.workspace.model import SUFFIX, Workspace, WorkspaceError
from corewin_py.workspace.reader import read_workspace
from corewin_py.workspace.writer import write_workspace

_TABLE = "autosave"
# Of that table. Version 2 added `texts`.
_VERSION = 2


@dataclass(frozen=True)
class Autosave:
    """A workspace, and how it relates to its own file.

    `file_digest` identifies the version of the file that it was read from or saved to. `modified` means that
    it has changes which that lacks, and `incomplete` that the file has parts which could not be read.
    `texts` are the loaded texts of untitled and unsaved warriors, on whose lines the breakpoints are.
    """

    workspace: Workspace
    file_digest: str = ""
    modified: bool = False
    incomplete: bool = False
    texts: dict[Path, str] = field(default_factory=dict)


def autosave_path(folder: Path, workspace_file: Path | None) -> Path:
    """Where a workspace is autosaved. All untitled ones share a file."""
    if workspace_file is None:
        return folder / f"last{SUFFIX}"
    return folder / "workspaces" / f"{hashlib.sha256(os.fsencode(workspace_file)).hexdigest()[:16]}{SUFFIX}"


def read_autosave(path: Path) -> tuple[Autosave, list[str]]:
    """The autosave, and a message for each part that was left out."""
    workspace, messages = read_workspace(path, autosaved=True)
    window = dict(workspace.window)
    facts = window.pop(_TABLE, {})
    flags = facts.get("modified") is True, facts.get("incomplete") is True
    texts = {}
    for entry in entries if isinstance(entries := facts.get("texts"), list) else ():
        match entry:
            case {"file": Path() as file, "text": str(text)}:
                texts[file] = text
    return Autosave(
        replace(workspace, window=window), str(facts.get("file_digest", "")), *flags, texts
    ), messages


def write_autosave(autosave: Autosave, path: Path) -> None:
    """Write an autosave, making its folder if need be. Raises WorkspaceError."""
    facts = {name: value for name, value in vars(autosave).items() if name != "workspace"}
    texts = [{"file": file, "text": text} for file, text in autosave.texts.items()]
    facts |= {"version": _VERSION, "texts": texts}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WorkspaceError(f"{path} was not saved: {error.strerror}") from error
    write_workspace(replace(autosave.workspace, window=autosave.workspace.window | {_TABLE: facts}), path)


def file_digest(path: Path) -> str:
    """Identifies a file's contents. It is empty if the file cannot be read."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""


def migrate_version_1(folder: Path, workspace_file: Path, changed_since: int) -> None:
    """Copy the autosave that version 1 left to where this workspace's now belongs.

    Version 1 autosaved every workspace as the untitled one, and put its file's time in the settings.
    """
    old = autosave_path(folder, None)
    if old.exists() and workspace_file.exists():
        unchanged = workspace_file.stat().st_mtime_ns == changed_since
        digest = file_digest(workspace_file) if unchanged else "changed"
        write_autosave(Autosave(read_workspace(old)[0], digest, True), autosave_path(folder, workspace_file))
