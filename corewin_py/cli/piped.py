"""Reads warriors that follow one another on standard input."""

import io
import re
import sys
from functools import partial
from itertools import islice

from corewin_py.redcode.files import SourceFile, read_stream
from corewin_py.redcode.limits import MAX_TEXT

NAME = "<stdin>"

# A line that helps to find where a warrior ends.
_KEY_LINE = re.compile(
    rb"""(?<![^\r\n])
    (?: (?P<marker> (?:\xef\xbb\xbf)? [^\S\r\n]* (?: ;redcode | Program(?=[ ]") ) )
      | [^\S\r\n]* (?: \w+ (?: : | [^\S\r\n] ) [^\S\r\n]* ){0,4}?
        (?P<word> end|for|rof|equ|dat|mov|jmp|spl|djn|nop )
    ) \b [^\r\n]* \r?\n?""",
    re.IGNORECASE | re.VERBOSE,
)
_BLOCK = 2**16


class PipedWarriors:
    """Splits standard input into warriors. With `commands_follow`, it never reads past a warrior's end."""

    def __init__(self, commands_follow: bool) -> None:
        self._block = 0 if commands_follow else _BLOCK
        self._ahead = b""  # taken from standard input, but part of the next warrior

    def rest(self) -> SourceFile:
        """All that is left, read as a file would be."""
        return _decode(self._ahead + sys.stdin.buffer.read(MAX_TEXT + 1))

    def next(self) -> SourceFile:
        """The next warrior: up to its END, or to the next `;redcode` or listing."""
        data = bytearray()
        marked = begun = False  # before any code, "the end" is a mail's prose
        loops = 0
        while len(data) <= MAX_TEXT and (piece := self._lines()):
            start = len(data)
            data += piece
            for line in _KEY_LINE.finditer(piece):
                word = (line["word"] or b"").lower()
                if (line["marker"] and marked) or (word == b"end" and begun and not loops):
                    cut = line.start() if line["marker"] else line.end()
                    self._ahead = piece[cut:]
                    return _decode(data[: start + cut])
                if line["marker"]:
                    marked, begun, loops = True, True, 0
                begun = begun or word not in (b"end", b"for")
                loops = max(0, loops + (word == b"for") - (word == b"rof"))
        return _decode(data)

    def _lines(self) -> bytes:
        """More input, in whole lines."""
        if self._ahead:
            ahead, self._ahead = self._ahead, b""
            return ahead
        lines = [sys.stdin.buffer.read(self._block)]
        for line in islice(iter(partial(sys.stdin.buffer.readline, MAX_TEXT + 1), b""), _BLOCK):
            lines.append(line)
            if len(line) > 3:  # a shorter line cannot end a warrior
                break
        return b"".join(lines)


def _decode(data: bytes | bytearray) -> SourceFile:
    return read_stream(io.BytesIO(data), NAME)
