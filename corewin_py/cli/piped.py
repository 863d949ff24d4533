"""Warriors that follow one another on standard input."""

import io
import re
import sys
from functools import partial
from itertools import islice

from corewin_py.redcode.files import read_stream
from corewin_py.redcode.limits import MAX_TEXT

NAME = "<stdin>"

# A line that helps to tell where a warrior ends.
_TELLING = re.compile(
    rb"""(?<![^\r\n])
    (?: (?P<marker> (?:\xef\xbb\xbf)? [^\S\r\n]* ;redcode )
      | [^\S\r\n]* (?: \w+ (?: : | [^\S\r\n] ) [^\S\r\n]* ){0,4}?
        (?P<word> end|for|rof|equ|dat|mov|jmp|spl|djn|nop )
    ) \b [^\r\n]* \r?\n?""",
    re.IGNORECASE | re.VERBOSE,
)
_BLOCK = 2**16


class PipedWarriors:
    """If the console's commands may follow, takes no line from standard input that is not a warrior's."""

    def __init__(self, commands_follow: bool) -> None:
        self._block = 0 if commands_follow else _BLOCK
        self._ahead = b""  # taken from standard input, but part of the next warrior

    def rest(self) -> str:
        """All that is left, read as a file would be."""
        return _text(self._ahead + sys.stdin.buffer.read(MAX_TEXT + 1))

    def next(self) -> str:
        """Up to END or to the next warrior's `;redcode`."""
        data = bytearray()
        marked = begun = False  # before any code, "the end" is a mail's prose
        loops = 0
        while len(data) <= MAX_TEXT and (piece := self._lines()):
            start = len(data)
            data += piece
            for line in _TELLING.finditer(piece):
                word = (line["word"] or b"").lower()
                if (line["marker"] and marked) or (word == b"end" and begun and not loops):
                    cut = line.start() if line["marker"] else line.end()
                    self._ahead = piece[cut:]
                    return _text(data[: start + cut])
                if line["marker"]:
                    marked, begun, loops = True, True, 0
                begun = begun or word not in (b"end", b"for")
                loops = max(0, loops + (word == b"for") - (word == b"rof"))
        return _text(data)

    def _lines(self) -> bytes:
        if self._ahead:
            ahead, self._ahead = self._ahead, b""
            return ahead
        lines = [sys.stdin.buffer.read(self._block)]
        for line in islice(iter(partial(sys.stdin.buffer.readline, MAX_TEXT + 1), b""), _BLOCK):
            lines.append(line)
            if len(line) > 3:  # a shorter line cannot end a warrior
                break
        return b"".join(lines)


def _text(data: bytes | bytearray) -> str:
    return read_stream(io.BytesIO(data), NAME).text
