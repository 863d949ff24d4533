"""Telling the user something without stopping them."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

Offer = tuple[str, Callable[[], object]]
OFFER_KEY = "Alt+Return"


class Notices(QObject):
    """The status line shows what is `said`, and the banner what is `warned`."""

    said = Signal(str)
    warned = Signal(str, object, str)  # text, offers, topic
    withdrawn = Signal(str)  # topic

    def say(self, text: str) -> None:
        self.said.emit(text)

    def warn(self, text: str, *offers: Offer, topic: str = "") -> None:
        """Each offer is a button's label and what it does. A warning replaces any other on its topic."""
        self.warned.emit(text, offers, topic or text)

    def withdraw(self, topic: str) -> None:
        self.withdrawn.emit(topic)
