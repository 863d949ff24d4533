"""Warriors that follow one another on standard input."""

import io
import re
import sys

from corewin_py.redcode.files import read_stream
from corewin_py.redcode.limits import MAX_TEXT

NAME = "<stdin>"

_MARKER = re.compile(rb"(\xef\xbb\xbf)?\s*;redcode\b", re.IGNORECASE)
_KEYWORD = re.compile(
    rb"\s*(?:\w+(?::\s*|\s+)){0,4}?(end|for|rof|equ|dat|mov|jmp|spl|djn|nop)\b", re.IGNORECASE
)


class PipedWarriors:
    """Takes no more from standard input than it must, since the console's commands may follow."""

    def __init__(self) -> None:
        self._marker = b""  # the line that ended the previous warrior and begins the next

    def rest(self) -> str:
        """All that is left, read as a file would be."""
        return self._text(self._marker + sys.stdin.buffer.read(MAX_TEXT + 1))

    def next(self) -> str:
        """Up to END or to the next warrior's `;redcode`."""
        data, self._marker = bytearray(self._marker), b""
        marked = begun = bool(data)  # before any code, "the end" is a mail's prose
        loops = 0
        while len(data) <= MAX_TEXT and (line := sys.stdin.buffer.readline(MAX_TEXT + 1)):
            if _MARKER.match(line):
                if marked:
                    self._marker = line
                    break
                marked, begun, loops = True, True, 0
            data += line
            word = match[1].lower() if (match := _KEYWORD.match(line)) else b""
            if word == b"end" and begun and not loops:
                break
            begun = begun or word not in (b"", b"end", b"for")
            loops = max(0, loops + (word == b"for") - (word == b"rof"))
        return self._text(bytes(data))

    def _text(self, data: bytes) -> str:
        return read_stream(io.BytesIO(data), NAME).text
