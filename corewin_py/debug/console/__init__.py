"""The command interpreter behind the Console dock and `corewin debug`."""

from corewin_py.debug.console.completion import complete
from corewin_py.debug.console.context import MAX_LINES
from corewin_py.debug.console.interpreter import MAX_LINE_LENGTH, PROMPT, Console, Reply

__all__ = ["MAX_LINES", "MAX_LINE_LENGTH", "PROMPT", "Console", "Reply", "complete"]
