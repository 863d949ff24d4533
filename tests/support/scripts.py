"""For tests that open the window in another process."""

# To go first in its script. On Windows, no variable of the environment moves Qt's settings.
OWN_SETTINGS = """
import os
from PySide6.QtCore import QSettings
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.environ["XDG_CONFIG_HOME"])
"""
