"""Helpers for wording messages, and for showing a user's text safely."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

# Control characters other than tab and line feed, and those that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_DIRECTION_MARK = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_LONGEST_WORD = 60


def terminal_text(text: str) -> str:
    """The text with control characters escaped, as in `\\x1b`, so that a terminal does not act on them."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def without_direction_marks(name: str) -> str:
    """A name without the invisible characters, such as U+202E, that would reorder the text around it."""
    return _DIRECTION_MARK.sub("", name)


def quoted(text: str) -> str:
    """A user's text for use in a message: in quotes, escaped, and shortened if it is long."""
    return f"'{terminal_text(text if len(text) <= _LONGEST_WORD else text[: _LONGEST_WORD - 3] + '...')}'"


def did_you_mean(typed: str, names: Collection[str]) -> str:
    """` (did you mean MOV?)` if `typed` looks like a misspelling of one of the names, or else no text."""
    if len(typed) > _LONGEST_WORD:
        return ""
    names = [name for name in names if len(name) <= _LONGEST_WORD]
    close = [name for name in names if sorted(name.lower()) == sorted(typed.lower())] or get_close_matches(
        typed, names, 1
    )
    return f" (did you mean {close[0]}?)" if close else ""


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun: `1 hit`, `2,000 hits`. `many` is for an irregular plural."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(items: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def percent(part: float, whole: float = 100) -> str:
    """A whole percentage that says 0% and 100% only when they are exact."""
    text = f"{part / whole:.0%}"
    if 0 < part < whole:
        return {"0%": "<1%", "100%": ">99%"}.get(text, text)
    return text


def distinct_name(names: Sequence[str], index: int) -> str:
    """A warrior's name, with its number from 1 if another in the battle has the same."""
    name = names[index]
    return name if names.count(name) == 1 else f"{name} ({index + 1})"
