"""Where the machine code is kept, and the format of its files.

The code is for the oldest processor of its architecture, so one cache serves any machine that shares it.
"""

import os
import platform
import sys
import tempfile
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import get_ident
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from corewin_py.mars.native.variants import Variant

if TYPE_CHECKING:
    from filelock import BaseFileLock

FOLDER_VARIABLE = "COREWIN_CACHE_DIR"
# A stand-alone folder has its machine code here, and never compiles.
PREBUILT = Path(__file__).parent / "prebuilt"

_MARS = Path(__file__).parents[1]
# Besides the kernel, the files that decide what it compiles to. A test checks these against its imports.
COMPILED_IN = (
    "encoding.py",
    "forms.py",
    "layout.py",
    "record_layout.py",
    "touch.py",
    "trace_layout.py",
    "native/arguments.py",
    "native/compile.py",
    "native/entry_points.py",
    "../redcode/instruction.py",
)
_DIGEST_BYTES = sha256().digest_size


def folder() -> Path:
    """The folder for new machine code. If the cache cannot be written to, it lasts only for this run."""
    return PREBUILT if PREBUILT.is_dir() else _writable(_lasting_folder())


def is_temporary() -> bool:
    return folder() != _lasting_folder()


def find(variant: Variant) -> bytes | None:
    """A variant's object code, if it has been built. A read-only cache still serves what it holds."""
    return read(_lasting_folder(), variant) or read(folder(), variant)


@cache
def fingerprint() -> str:
    """A hash of every source file that goes into the machine code."""
    sources = [*sorted((_MARS / "kernel").rglob("*.py")), *(_MARS / name for name in COMPILED_IN)]
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


def read(folder: Path, variant: Variant) -> bytes | None:
    """A variant's object code, or None if its file is missing or damaged."""
    try:
        content = _path(folder, variant).read_bytes()
    except OSError:
        return None
    code = content[_DIGEST_BYTES:]
    return code if content[:_DIGEST_BYTES] == _digest(variant, code) else None


def write(folder: Path, variant: Variant, code: bytes) -> None:
    """Store object code after its hash. A reader takes a partly written file for a damaged one."""
    _path(folder, variant).write_bytes(_digest(variant, code) + code)


def lock(folder: Path, variant: Variant) -> "BaseFileLock":
    """The lock that a process holds while it compiles a variant."""
    from filelock import FileLock  # slow to import, and most runs compile nothing

    return FileLock(folder / f"{variant.name}.lock")


def _path(folder: Path, variant: Variant) -> Path:
    return folder / f"{variant.name}.bin"


def _digest(variant: Variant, code: bytes) -> bytes:
    return sha256(variant.name.encode() + code).digest()


def _lasting_folder() -> Path:
    if PREBUILT.is_dir():
        return PREBUILT
    root = os.environ.get(FOLDER_VARIABLE) or user_cache_path("corewin-py", appauthor=False)
    return Path(root) / f"kernel-{sys.platform}-{platform.machine()}-{fingerprint()}"


@cache
def _writable(wanted: Path) -> Path:
    probe = wanted / f"{os.getpid()}-{get_ident()}.probe"
    try:
        wanted.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError:
        return Path(_temporary_folder().name)
    return wanted


@cache
def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="corewin-", ignore_cleanup_errors=True)
