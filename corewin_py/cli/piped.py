"""Warriors that follow one another on standard input."""

import io
import re
import sys

from corewin_py.redcode.files import read_stream
from corewin_py.redcode.limits import MAX_TEXT

NAME = "<stdin>"

_LINE = re.compile(rb"[^\r\n]{3,}\r?\n?")
_MARKER = re.compile(rb"(\xef\xbb\xbf)?\s*;redcode\b", re.IGNORECASE)
_KEYWORD = re.compile(
    rb"\s*(?:\w+(?::\s*|\s+)){0,4}?(end|for|rof|equ|dat|mov|jmp|spl|djn|nop)\b", re.IGNORECASE
)


class PipedWarriors:
    """Takes no more from standard input than it must, since the console's commands may follow."""

    def __init__(self) -> None:
        self._ahead = b""  # taken from standard input, but part of the next warrior

    def rest(self) -> str:
        """All that is left, read as a file would be."""
        return self._text(self._ahead + sys.stdin.buffer.read(MAX_TEXT + 1))

    def next(self) -> str:
        """Up to END or to the next warrior's `;redcode`."""
        data = bytearray()
        marked = begun = False  # before any code, "the end" is a mail's prose
        loops = 0
        while len(data) <= MAX_TEXT and (piece := self._ahead or sys.stdin.buffer.readline(MAX_TEXT + 1)):
            start, self._ahead = len(data), b""
            data += piece
            # A piece is one line, unless lines end in CR. Most of an endless stream is too short to matter.
            for line in _LINE.finditer(piece) if len(piece) >= len(b"end") else ():
                word = match[1].lower() if (match := _KEYWORD.match(line[0])) else b""
                is_marker = _MARKER.match(line[0])
                if (is_marker and marked) or (word == b"end" and begun and not loops):
                    cut = line.start() if is_marker else line.end()
                    self._ahead = piece[cut:]
                    return self._text(bytes(data[: start + cut]))
                if is_marker:
                    marked, begun, loops = True, True, 0
                begun = begun or word not in (b"", b"end", b"for")
                loops = max(0, loops + (word == b"for") - (word == b"rof"))
        return self._text(bytes(data))

    def _text(self, data: bytes) -> str:
        return read_stream(io.BytesIO(data), NAME).text
