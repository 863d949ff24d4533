"""A file of finished matches, from which an interrupted tournament resumes.

Each line is JSON: a heading, then one for each batch, holding its first match's number, its rows and a check.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from corewin_py.base.refusal import Refusal
from corewin_py.mars.layout import Array
from corewin_py.tournament.results import Results

VERSION = 1
_OPENING = b'{"journal":"corewin-py",'
# Far more than any heading.
_HEADING_BYTES = 2**16


class JournalError(Refusal):
    """The journal cannot be used or written. The message is a whole sentence."""


class Journal:
    """An open journal. Opening it adds its matches to `results`; a file that is refused is left as it was."""

    def __init__(self, path: Path, results: Results) -> None:
        self._path = path
        tournament = results.tournament
        fingerprint = tournament.fingerprint()
        with self._opened() as file:
            heading = _heading(file, path)
            if heading is None:
                file.truncate(0)
                fields = {"version": VERSION, "seed": tournament.seed, "tournament": fingerprint}
                file.write(_line({"journal": "corewin-py"} | fields))
            elif heading.get("tournament") != fingerprint:
                raise JournalError(
                    f"{path} is the journal of another tournament: the warriors, rules, rounds or seed "
                    "differ. Name another file, or delete it to start again"
                )
            else:
                _resume(file, results)

    def add(self, first: int, rows: Array) -> None:
        with self._opened() as file:
            file.write(_line({"first": first, "rows": rows.tolist(), "check": _check(first, rows)}))

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            with self._path.open("a+b") as file:
                yield file
        except OSError as error:
            raise JournalError(
                f"the journal {self._path} cannot be written: {error.strerror or error}"
            ) from error


def journal_seed(path: Path) -> int | None:
    """The seed of the tournament in a journal, or None if none has been started there."""
    try:
        with path.open("rb") as file:
            heading = _heading(file, path)
    except OSError:
        return None
    return None if heading is None else int(heading["seed"])


def _heading(file: BinaryIO, path: Path) -> dict[str, Any] | None:
    """The journal's first line, or None if the file is empty or was cut off within that line."""
    file.seek(0)
    line = file.readline(_HEADING_BYTES)
    if line[: len(_OPENING)] != _OPENING[: len(line)]:
        raise JournalError(f"{path} is not a journal, and was left as it is")
    if not line.endswith(b"\n") and len(line) < _HEADING_BYTES:
        return None
    try:
        heading: dict[str, Any] = json.loads(line)
        newer = heading["version"] > VERSION
        if not newer and isinstance(heading["seed"], int):
            return heading
    except (ValueError, KeyError, TypeError, RecursionError):
        newer = False
    raise JournalError(f"{path} is from a newer CoreWin-py" if newer else f"{path} has a damaged first line")


def _resume(file: BinaryIO, results: Results) -> None:
    for line in file:
        if not line.endswith(b"\n"):
            file.truncate(file.tell() - len(line))
            return
        # The matches on a damaged line are played again.
        with suppress(ValueError, LookupError, TypeError, OverflowError, RecursionError):
            batch = json.loads(line)
            rows = np.array(batch["rows"], np.int64)
            if batch["check"] == _check(batch["first"], rows):
                results.record(batch["first"], rows)


def _check(first: int, rows: Array) -> int:
    return zlib.crc32(rows.astype("<i8").tobytes(), zlib.crc32(str(first).encode()))


def _line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"
