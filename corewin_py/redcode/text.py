"""Words for messages, and users' text made fit to show."""

import re
from collections.abc import Sequence

# Control characters other than tab and line feed, and those that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def terminal_text(text: str) -> str:
    """The text with anything that a terminal would obey spelled out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def quoted(text: str) -> str:
    """A word of the user's for a message: in quotes, printable and short."""
    return f"'{terminal_text(text if len(text) <= 60 else text[:57] + '...')}'"


def counted(count: int, one: str, many: str = "") -> str:
    """`1 hit`, `2,000 hits`. `many` is for a plural that takes more than an s."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def distinct_name(names: Sequence[str], index: int) -> str:
    """A warrior's name, with its number from 1 if another in the battle has the same."""
    name = names[index]
    return name if names.count(name) == 1 else f"{name} ({index + 1})"
