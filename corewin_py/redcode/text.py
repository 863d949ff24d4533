"""Users' text, made fit to show."""

import re

# Control characters other than tab and line feed, and those that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def terminal_text(text: str) -> str:
    """The text with anything that a terminal would obey spelled out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def quoted(text: str) -> str:
    """A word of the user's for a message: in quotes, printable and short."""
    return f"'{terminal_text(text if len(text) <= 60 else text[:57] + '...')}'"
