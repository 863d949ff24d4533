"""Reading a source file, and encoding new text with the file's own encoding and line ends."""

import hashlib
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path

from corewin_py.redcode.editing.lines import follow_lines
from corewin_py.redcode.files import LINE_END, SourceFile, read_stream
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.limits import MAX_TEXT


@dataclass(frozen=True)
class FileContents:
    """A file as it was last read or written."""

    source: SourceFile
    data: bytes

    @classmethod
    def of(cls, text: str) -> "FileContents":
        return cls(SourceFile(text), text.encode())

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def with_text(self, text: str) -> "FileContents":
        """The file with another text. Raises UnicodeEncodeError if its encoding lacks a character."""
        if text == self.source.text:
            return self
        ends = LINE_END.findall(self.data.decode(self.source.encoding, "replace"))
        if len(set(ends)) < 2:
            return FileContents(replace(self.source, text=text), self.source.encode(text))
        # Mixed line ends: each old line keeps its own.
        old_of = {new: old for old, new in follow_lines(self.source.text, text).items() if old <= len(ends)}
        *lines, last = text.split("\n")
        mixed = ""
        for number, line in enumerate(lines, 1):
            end = ends[old_of[number] - 1] if number in old_of else self.source.newline
            mixed += line + ("\r" if not line and mixed.endswith("\r") else end)  # CR, LF would be one end
        return FileContents(
            replace(self.source, text=text), replace(self.source, newline="\n").encode(mixed + last)
        )

    def as_utf8(self) -> "FileContents":
        source = replace(self.source, encoding="utf_8")
        return FileContents(source, source.encode(source.text))


EMPTY_FILE = FileContents.of("")


def read_file(path: Path, known: FileContents = EMPTY_FILE) -> FileContents:
    """Read a file, or return `known` if it is unchanged. Raises OSError, also if it is not text."""
    with path.open("rb") as stream:
        data = stream.read(MAX_TEXT + 1)
    return known if data == known.data else FileContents(read_stream(BytesIO(data), str(path)), data)


def is_bundled(path: Path) -> bool:
    """Whether a file is, or would be, among the warriors that come with the program."""
    return any(path.parent == each.resolve().parent for each in bundled_paths().values())
