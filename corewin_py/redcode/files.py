"""Reads source files however they were saved."""

import codecs
import errno
import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from corewin_py.redcode.limits import MAX_TEXT

SUFFIXES = (".red", ".rc", ".war")  # of warriors' files
ARCHIVE_SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar")
LINE_END = re.compile(r"\r\n|\r|\n")
CTRL_Z = "\x1a"  # with which DOS ended a file
TOO_LARGE = f"the source is larger than the limit of {MAX_TEXT // 2**20} MB"
WEB_PAGE = (
    "this is a saved web page, not plain Redcode: copy the warrior from the browser's window, "
    "or save the page as plain text"
)
_WEB_PAGE_START = re.compile(
    r"(?i)\s*+(?:<\?xml[^>]*+>\s*+|<!--[^>]*+>\s*+)*+<(?:!doctype html|html|head|body|pre)\b"
)
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp437"]
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_MAX_CONTROL_SHARE = 0.02

# A line that is an instruction and not prose, for text that is not assembled.
INSTRUCTION = re.compile(
    r"""(?mix)^ [^\S\n]*+ (?: \w++ :? [^\S\n]*+ )?
    (?: dat|mov|add|sub|mul|div|mod|jmp|jmz|jmn|djn|spl|cmp|seq|sne|slt|nop|ldp|stp ) (?: \.[abfxi]{1,2} )?
    [^\S\n]++ (?: [^\w;\n]*+ \w++ (?! [^\S\n]++ \w ) )++ [ \t)]*+ (?: ; | $ )"""
)


class NotSourceError(OSError):
    """A file could be opened, but is too large or is not text."""


@dataclass(frozen=True)
class SourceFile:
    """A file's text, with `\\n` for every line end, and the format in which to save it again."""

    text: str
    encoding: str = "utf_8"
    newline: str = "\n"
    bom: bool = False

    def encode(self, text: str) -> bytes:
        """Bytes to save. Raises UnicodeEncodeError if the file's encoding lacks one of the characters."""
        return ("\ufeff" * self.bom + text.replace("\n", self.newline)).encode(self.encoding)


def is_warrior_name(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def is_archive_name(name: str) -> bool:
    return name.lower().endswith(ARCHIVE_SUFFIXES)


def is_web_page(text: str) -> bool:
    return _WEB_PAGE_START.match(text) is not None


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """The lines, with their ends. `str.splitlines` would also split at form feeds and the like."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def read_source(path: str | Path) -> SourceFile:
    """Read a text file. Raises OSError, whose `strerror` says why, also if it is too large or not text."""
    with Path(path).open("rb") as stream:
        if is_archive_name(name := Path(path).name):
            reason = (
                f"this is an archive: use it as opponents, or name one warrior in it, as in {name}/NAME.red"
            )
            raise NotSourceError(errno.EILSEQ, reason, str(path))
        return read_stream(stream, str(path))


def read_stream(stream: BinaryIO, name: str) -> SourceFile:
    """As `read_source`, from an open file or a pipe."""
    data = stream.read(MAX_TEXT + 1)
    if len(data) > MAX_TEXT:
        raise NotSourceError(errno.EFBIG, TOO_LARGE, name)
    if not is_text(data):
        raise NotSourceError(errno.EILSEQ, "this is not a text file", name)
    return decode(data)


def is_text(data: bytes) -> bool:
    """False for a picture, a program or an archive: bytes with NULs and many other control characters."""
    if b"\0" not in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    # DOS left rubbish after a Ctrl-Z. One in the first few bytes is part of a signature such as PNG's.
    sample = (data[:8] + data[8:1024].partition(CTRL_Z.encode())[0]).replace(b"\0", b"")
    return len(_CONTROL_BYTE.findall(sample)) <= len(sample) * _MAX_CONTROL_SHARE


def decode(data: bytes) -> SourceFile:
    """Bytes as text, in the first of the known encodings that fits."""
    # With no sample to judge by, the first encoding that fits wins. The library expects prose, and would
    # take no-break spaces for letters. Any bytes fit code page 437.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=0, threshold=1.0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    assert match is not None
    text, encoding = str(match), match.encoding
    if encoding == "utf_16":
        encoding = "utf_16_be" if data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    first_end = LINE_END.search(text)
    return SourceFile(with_line_feeds(text), encoding, first_end[0] if first_end else "\n", match.bom)
