"""Reads the warriors in a `.zip` or `.tar.gz` file into memory. Nothing is unpacked to disk."""

import errno
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from corewin_py.redcode.files import NotSourceError, is_warrior_name
from corewin_py.redcode.limits import MAX_ARCHIVE, MAX_ARCHIVE_ENTRIES, MAX_UNPACKED

# An entry's name, its size, and a function that reads it, or None if it is not a plain file.
_Entry = tuple[str, int, Callable[[], bytes] | None]
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


def read_archive(path: Path) -> dict[tuple[str, ...], bytes]:
    """The warriors' files at any depth, by the parts of their names. Raises OSError."""
    with path.open("rb") as stream:
        data = stream.read(MAX_ARCHIVE + 1)
    try:
        if len(data) > MAX_ARCHIVE:
            raise _TooLargeError(f"is larger than the limit of {MAX_ARCHIVE // 2**20} MB")
        return _warriors(_zip_entries(data) if path.suffix.lower() == ".zip" else _tar_entries(data))
    except _TooLargeError as error:
        raise NotSourceError(errno.EFBIG, f"the archive {error}", str(path)) from None
    except RuntimeError:  # How zipfile reports both of these.
        reason = "the archive needs a password, or an unusual kind of compression: unpack it first"
    except _DAMAGE:
        reason = "this is not an archive, or it is damaged or incomplete"
    raise NotSourceError(errno.EILSEQ, reason, str(path))


class _TooLargeError(Exception):
    """An archive is past a limit. The message completes "the archive ..."."""


def _warriors(entries: Iterator[_Entry]) -> dict[tuple[str, ...], bytes]:
    readers, unpacked = {}, 0
    for count, (name, size, read) in enumerate(entries, 1):
        if count > MAX_ARCHIVE_ENTRIES:
            raise _TooLargeError(f"has more than the limit of {MAX_ARCHIVE_ENTRIES:,} entries")
        _check_unpacked(unpacked := unpacked + size)
        # Without these parts and a drive's colon, a member's path always lies below the archive's.
        parts = tuple(
            part
            for part in name.replace("\\", "/").replace(":", "_").split("/")
            if part not in ("", ".", "..")
        )
        if read and parts and is_warrior_name(parts[-1]) and not any(part[0] == "." for part in parts):
            readers[parts] = read
    return {parts: readers[parts]() for parts in sorted(readers)}


def _zip_entries(data: bytes) -> Iterator[_Entry]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    for info in archive.infolist():
        yield info.filename, info.file_size, None if info.is_dir() else partial(_read_zipped, archive, info)


def _read_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as stream:
        return stream.read(info.file_size + 1)  # With no size, it would inflate whatever is there.


def _tar_entries(data: bytes) -> Iterator[_Entry]:
    # Inflated here, within the limit, because tarfile would read a header of any size.
    # Browsers often inflate a download and keep its name.
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED + 1)
        _check_unpacked(len(data))
    archive = tarfile.TarFile(fileobj=io.BytesIO(data))
    for info in archive:
        yield info.name, info.size, partial(_read_tarred, archive, info) if info.isfile() else None


def _read_tarred(archive: tarfile.TarFile, info: tarfile.TarInfo) -> bytes:
    stream = archive.extractfile(info)
    assert stream is not None
    return stream.read()


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED:
        raise _TooLargeError(f"unpacks to more than the limit of {MAX_UNPACKED // 2**20} MB")
