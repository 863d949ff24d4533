"""The user's preferences, kept between runs."""

import json
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
from PySide6.QtCore import QObject, QSettings, Signal

T = TypeVar("T")
VERSION = 1
APPLICATION = "corewin-py"
# Keys that more than one feature reads.
SIGNED, MAP_EVENTS = "core/signed", "map/events"


def state_folder() -> Path:
    """Where the log and other things that a user did not ask to save are kept."""
    return platformdirs.user_state_path(APPLICATION, appauthor=False, ensure_exists=True)


class Settings(QObject):
    """JSON values by key. Settings from a newer version are left alone, and `warning` says so."""

    changed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._store = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, APPLICATION, "settings", self
        )
        self._values = {key: _parse(self._store.value(key)) for key in self._store.allKeys()}
        self.warning: str | None = None
        if self.get("version", VERSION) > VERSION:
            self._values = {}
            self.warning = (
                f"The settings in {self._store.fileName()} are from a newer version of CoreWin-py. "
                "This one uses its defaults, and will not change them."
            )
        self.set("version", VERSION)

    def get(self, key: str, default: T) -> T:
        """The stored value if it has the default's type, or else the default."""
        value = self._values.get(key)
        if isinstance(default, float) and type(value) is int:
            value = float(value)
        return value if type(value) is type(default) else default

    def set(self, key: str, value: object) -> None:
        text = json.dumps(value)
        before, self._values[key] = self._values.get(key), json.loads(text)
        if self.warning is None:
            self._store.setValue(key, text)
        if before != self._values[key]:
            self.changed.emit(key)

    def reread(self, key: str) -> None:
        """Take up what another window may have stored, so that adding to a list loses nothing."""
        if self.warning is None:
            self._store.sync()
            self._values[key] = _parse(self._store.value(key))

    def flush(self) -> None:
        self._store.sync()


def _parse(text: Any) -> object:
    try:
        return json.loads(text)
    except (TypeError, ValueError):
        return None
