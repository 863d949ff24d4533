"""Replacing a file safely."""

import errno
import os
import shutil
from collections.abc import Iterable
from pathlib import Path


def replace_file(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write a file so that a failure leaves the old one whole, and its links and owner are kept."""
    path = Path(os.path.realpath(path))  # a link stays a link
    old = path.stat() if path.exists() else None
    if old and not (old.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")
    draft = path.with_name(f".{path.name[:50]}.{os.getpid()}.tmp")  # the name may be as long as any can be
    try:
        with draft.open("wb") as stream:
            stream.writelines([data] if isinstance(data, bytes) else data)
            stream.flush()
            os.fsync(stream.fileno())
        new = draft.stat()
        if old and (old.st_nlink > 1 or (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid)):
            # Renaming would break a hard link or change the owner, so the old file is written over.
            # It is not emptied first, and so needs room only for what it grows by.
            with draft.open("rb") as source, path.open("r+b") as target:
                shutil.copyfileobj(source, target)
                target.truncate()
        else:
            if old:
                shutil.copymode(path, draft)
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
