"""The store's SQLite file: its tables, transactions that several programs can share, and its size."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from corewin_py.base.refusal import Refusal

FORMAT_VERSION = 2
_LOCK_SECONDS = 60
_PAGE_COUNT = slice(28, 32)  # in SQLite's header
# Errors that have no code of their own.
_SIGNS_OF_DAMAGE = ("no such table", "no such column", "already exists", "unsupported file format")

_TABLES = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
-- A finished tournament. `description` is JSON with the rules, the seed and every source; `counts` is the
-- rows of its matches and their repeats. Blobs are compressed, which also gives each a checksum.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, description BLOB NOT NULL, counts BLOB NOT NULL
);
-- A text that a warrior's file has had. `parent` is the number of the version that was in use before it.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, file BLOB NOT NULL, number INTEGER NOT NULL, parent INTEGER,
    digest BLOB NOT NULL, source BLOB NOT NULL, created REAL NOT NULL, used REAL NOT NULL,
    note TEXT NOT NULL, name TEXT NOT NULL DEFAULT '', pinned INTEGER NOT NULL DEFAULT 0,
    UNIQUE (file, digest)
);
-- An entrant's score in a run. Scores with the same `key` can be compared. Mere opponents have no version.
CREATE TABLE scores (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, entrant INTEGER NOT NULL,
    version INTEGER REFERENCES versions ON DELETE SET NULL, key TEXT NOT NULL, conditions TEXT NOT NULL,
    score REAL NOT NULL, margin REAL NOT NULL,
    PRIMARY KEY (run, entrant)
);
CREATE INDEX scores_by_key ON scores (key, run);
CREATE INDEX scores_by_version ON scores (version, run);
-- Matches that need not be played again: a row of counts, and perhaps each round's outcome.
CREATE TABLE matches (
    key BLOB PRIMARY KEY, used REAL NOT NULL, counts BLOB NOT NULL, outcomes BLOB
) WITHOUT ROWID;
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
# A match's row takes about 100 bytes besides its outcomes.
_DROP_OLD_MATCHES = """
DELETE FROM matches WHERE key IN (
    SELECT key FROM (
        SELECT key, sum(100 + ifnull(length(outcomes), 0)) OVER (ORDER BY used DESC, key) AS bytes
        FROM matches
    ) WHERE bytes > ?
)"""
# By age times size, so that one huge tournament goes before the many small runs of an evening's tuning.
# The newest run stays, and so does the last run of each named or pinned version.
_RUNS_TO_DROP = """
SELECT id FROM runs
WHERE id < (SELECT max(id) FROM runs) AND id NOT IN (
    SELECT max(run) FROM scores JOIN versions ON version = versions.id WHERE name != '' OR pinned
    GROUP BY version
)
ORDER BY ((SELECT max(id) FROM runs) - id) * (length(description) + length(counts)) DESC"""
# A version with a note, such as the optimiser's, stays as a named one does. So does each file's latest.
_VERSIONS_TO_DROP = """
SELECT id FROM versions
WHERE name = '' AND note = '' AND NOT pinned AND (file, used) NOT IN (
    SELECT file, max(used) FROM versions GROUP BY file
)
ORDER BY used, id"""

T = TypeVar("T")


class StoreError(Refusal):
    """The store cannot be read or written. The message is a whole sentence."""


class Database:
    """The file. It is open only during a transaction, so any thread may use it, and it can be moved.

    `upgrade` brings the rows of a version 1 file up to date.
    """

    def __init__(
        self,
        path: Path,
        max_bytes: int,
        warn: Callable[[str], None],
        upgrade: Callable[[sqlite3.Connection], None],
    ) -> None:
        self.path, self._max_bytes, self._warn, self._upgrade = path, max_bytes, warn, upgrade

    def transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do all of `work` or none. If the file is damaged, set it aside and do the work on a new one."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # SQLite's own lock would let two programs both find damage, and the second move the new file.
            with FileLock(self.path.with_suffix(".lock"), _LOCK_SECONDS):
                try:
                    return self._attempt(work)
                except sqlite3.DatabaseError as error:
                    if not _is_damage(error):
                        raise
                self._set_aside()
                return self._attempt(work)
        except (OSError, sqlite3.DatabaseError) as error:
            reason = getattr(error, "strerror", None) or error
            raise StoreError(f"the store of results, {self.path}, cannot be used: {reason}") from error

    def _attempt(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with closing(_connect(self.path)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise StoreError(f"{self.path} is from a newer CoreWin-py, and was left as it is")
            if not version:
                connection.executescript(_TABLES)
            connection.execute("PRAGMA foreign_keys = ON")
            with connection:
                connection.execute("BEGIN")
                if version == 1:
                    self._upgrade(connection)
                    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                result = work(connection)
                if connection.total_changes and _size(connection) > self._max_bytes:
                    self._shrink(connection)
            return result

    def _shrink(self, connection: sqlite3.Connection) -> None:
        """Drop old data, and somewhat more than is needed, so that not every write has to.

        Results can be played again, so they all go before any version does.
        """
        target = 0.9 * self._max_bytes

        def drop(table: str, candidates: str) -> None:
            for row in connection.execute(candidates).fetchall():
                if _size(connection) <= target:
                    return
                connection.execute(f"DELETE FROM {table} WHERE id = ?", row)

        connection.execute(_DROP_OLD_MATCHES, [target / 2])
        drop("runs", _RUNS_TO_DROP)
        if _size(connection) > target:
            connection.execute("DELETE FROM matches")
        drop("versions", _VERSIONS_TO_DROP)

    def _set_aside(self) -> None:
        names = (self.path.with_suffix(f".damaged-{number}{self.path.suffix}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        self.path.rename(aside)
        with closing(_connect(self.path)) as connection:
            connection.executescript(_TABLES)
            _salvage(aside.read_bytes(), connection)
        self._warn(
            f"the store of results was damaged, so a new one was started with what could be read. "
            f"The old one is now {aside}"
        )


def _connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None)
    connection.text_factory = lambda text: text.decode(errors="replace")  # It may be damaged.
    return connection


def _salvage(damaged: bytes, new: sqlite3.Connection) -> None:
    """Copy each version, run and score that can be read from a damaged file into an empty store."""
    # The first page is the header and the schema, which are the same in every store but for its length.
    empty = new.serialize()
    first_page = bytearray(empty[: new.execute("PRAGMA page_size").fetchone()[0]])
    first_page[_PAGE_COUNT] = bytes(4)  # SQLite then goes by the size of the file.
    new.execute("PRAGMA foreign_keys = ON")
    with closing(_connect(":memory:")) as old, new:
        old.deserialize(first_page + damaged.ljust(len(empty), b"\0")[len(first_page) :])
        new.execute("BEGIN")
        for table in ("versions", "runs", "scores"):
            for order in ("ASC", "DESC"):  # Reading stops at the damage, so approach it from both ends.
                with suppress(sqlite3.DatabaseError):
                    for row in old.execute(f"SELECT * FROM {table} ORDER BY rowid {order}"):
                        with suppress(sqlite3.IntegrityError):
                            new.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)


def _size(connection: sqlite3.Connection) -> int:
    pages, free, page_bytes = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * page_bytes)


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    """Whether the file's contents are at fault, as opposed to a full disk or a mistake in a query."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or any(
        sign in str(error) for sign in _SIGNS_OF_DAMAGE
    )
