"""The one interpreter behind the Console dock and `corewin debug`. Importing it loads no Numba."""

from corewin_py.debug.console.completion import complete
from corewin_py.debug.console.interpreter import Console, Reply

__all__ = ["Console", "Reply", "complete"]
