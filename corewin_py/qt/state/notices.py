"""Telling the user something without stopping them."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

Offer = tuple[str, Callable[[], object]]
OFFER_KEY = "Alt+Return"


class Notices(QObject):
    """Messages for the user. The status line shows those from `say`, and the banner those from `warn`."""

    said = Signal(str)
    warned = Signal(str, object, str)  # text, offers, topic
    withdrawn = Signal(str)  # topic

    def say(self, text: str) -> None:
        self.said.emit(text)

    def warn(self, text: str, *offers: Offer, topic: str = "") -> None:
        """Show a warning in place of any other on its topic. Each offer is a button's label and handler."""
        self.warned.emit(text, offers, topic or text)

    def withdraw(self, topic: str) -> None:
        self.withdrawn.emit(topic)
