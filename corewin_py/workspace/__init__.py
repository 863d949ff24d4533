"""What a user has set up, as a TOML file."""

from corewin_py.workspace.model import SUFFIX, Workspace, WorkspaceError
from corewin_py.workspace.reader import read_workspace
from corewin_py.workspace.writer import write_workspace

__all__ = ["SUFFIX", "Workspace", "WorkspaceError", "read_workspace", "write_workspace"]
