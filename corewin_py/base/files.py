"""Replacing a file safely."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def check_replaceable(path: Path) -> None:
    """Raise OSError if the file is read-only or a device, or no file can be made in its folder."""
    path = Path(os.path.realpath(path))
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "it is not an ordinary file")
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")
    tempfile.TemporaryFile(dir=path.parent).close()


def replace_file(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write a file so that a failure leaves the old one whole. Any hard link keeps the old contents."""
    path = Path(os.path.realpath(path))  # a symbolic link stays a link
    old = path.stat() if path.exists() else None
    check_replaceable(path)
    draft = path.with_name(f".{path.name[:50]}.{os.getpid()}.tmp")  # the name may be as long as any can be
    try:
        with draft.open("wb") as stream:
            stream.writelines([data] if isinstance(data, bytes) else data)
            stream.flush()
            os.fsync(stream.fileno())
        if old:
            if sys.platform != "win32":
                for owner in ((-1, old.st_gid), (old.st_uid, -1)):
                    with suppress(OSError):  # Only root can give a file away.
                        os.chown(draft, *owner)
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
