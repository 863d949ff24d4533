"""Telling the user something without stopping them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from corewin_py.base.wording import without_direction_marks

Offer = tuple[str, Callable[[], object]]
OFFER_KEY = "Alt+Return"


class Notices(QObject):
    """Messages for the user. The status line shows those from `say`, and the banner those from `warn`."""

    said = Signal(str)
    warned = Signal(str, object, str)  # text, offers, topic
    withdrawn = Signal(str)  # topic

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._errors_in: dict[str, Path] = {}  # by topic

    def say(self, text: str) -> None:
        self.said.emit(without_direction_marks(text))

    def warn(self, text: str, *offers: Offer, topic: str = "", error_in: Path | None = None) -> None:
        """Show a warning in place of any other on its topic. Each offer is a button's label and handler.

        A warning about an `error_in` a source goes when that is fixed.
        """
        self._errors_in.pop(topic or text, None)
        if error_in:
            self._errors_in[topic or text] = error_in
        self.warned.emit(text, offers, topic or text)

    def withdraw(self, topic: str) -> None:
        self.withdrawn.emit(topic)

    def withdraw_errors_in(self, path: Path) -> None:
        for topic in [topic for topic, source in self._errors_in.items() if source == path]:
            del self._errors_in[topic]
            self.withdraw(topic)
