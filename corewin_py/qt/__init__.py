"""The window. Views only: no rule of the game lives here."""

import builtins

# For `from __feature__ import ...`, which is not used here, PySide replaces Python's import function with one
# that reads every module's source. That takes a tenth of the time to the first step.
_import = builtins.__import__
import PySide6.QtCore  # noqa: E402, F401

builtins.__import__ = _import
