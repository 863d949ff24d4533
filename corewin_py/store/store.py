"""The store of results: every finished tournament, the versions of each warrior, and reusable matches."""

import json
import os
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np
from platformdirs import user_state_path

from corewin_py.mars.layout import Array
from corewin_py.matches.counts import ROUNDS, CountedMatch
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior
from corewin_py.store.database import Database, StoreError
from corewin_py.store.score_keys import file_keys, files_of, read_scores_json, score_keys
from corewin_py.tournament.entrants import Entrant
from corewin_py.tournament.export import describe_conditions
from corewin_py.tournament.results import Repeats, Results
from corewin_py.tournament.schedule import Kind, Tournament
from corewin_py.tournament.standings import PreviousScore, Standings

MAX_BYTES = 128 * 2**20
# A hill's matches are read so many at a time, so that a cancel or another program need not wait long.
_CHUNK = 2000
# How exactly a match's last use is recorded. Noting every use would make each read a write.
_USE_SECONDS = 24 * 3600
# What unpacking a damaged blob raises.
_DAMAGED = (zlib.error, TypeError)

_MERGE_VERSIONS = (
    "UPDATE scores SET version = :kept WHERE version = :twin",
    """UPDATE versions SET parent = (SELECT number FROM versions WHERE id = :kept)
    WHERE file = :old AND parent = (SELECT number FROM versions WHERE id = :twin)""",
    """UPDATE versions AS kept SET (name, note, pinned, used) = (
        SELECT
            CASE WHEN name IN ('', kept.name) THEN kept.name ELSE ltrim(kept.name || ', ', ', ') || name END,
            ifnull(nullif(kept.note, ''), note), max(kept.pinned, pinned), max(kept.used, used)
        FROM versions WHERE id = :twin
    ) WHERE id = :kept""",
    "DELETE FROM versions WHERE id = :twin",
)


class StoredScore(NamedTuple):
    """A version's score in one run. Scores with the same `key` compare; `conditions` is for reading."""

    run: int
    entrant: int
    key: str
    conditions: str
    score: float
    margin: float


@dataclass(frozen=True)
class Version:
    """A text that a warrior's file has had. A file's versions are numbered from 1.

    `parent` is the number of the version in use before it, and `note` says where it came from, if not from
    the editor. The pinned version is the baseline. `scores` are oldest first.
    """

    id: int
    number: int
    parent: int | None
    source: str
    created: float
    note: str
    name: str
    pinned: bool
    scores: tuple[StoredScore, ...]

    @property
    def title(self) -> str:
        return f"v{self.number} {self.name}".rstrip()


def store_path() -> Path:
    return user_state_path("corewin-py", appauthor=False) / "results.sqlite"


class Store:
    """The user's store. Any number of threads and programs may use it at once.

    Methods raise StoreError unless they say otherwise. `warn` is told of any damage that loses something.
    """

    def __init__(self, warn: Callable[[str], None], max_bytes: int = MAX_BYTES) -> None:
        self.warn = warn
        self._database = Database(store_path(), max_bytes, warn, _upgrade)

    def finish(self, results: Results) -> Standings:
        """Keep a tournament if it is complete, and give its standings with the change since the last run.

        An error in the store is only a warning, since the results are good without it.
        """
        standings = None
        try:
            if results.complete:
                keys = score_keys(results.tournament)
                standings = Standings(results, self._previous_scores(keys))
                self._database.transact(lambda db: _insert_run(db, standings, keys))
        except StoreError as error:
            self.warn(str(error))
        else:
            self.keep_matches(results)
        return standings or Standings(results)

    def reuse_matches(self, results: Results, check: Callable[[], None] = lambda: None) -> None:
        """Fill in the matches of a hill that have been played before. Errors are only warnings.

        `check` is called often, and may raise to stop.
        """
        tournament, matches = results.tournament, len(results.all_rows)
        for first in range(0, matches if tournament.kind is Kind.HILL else 0, _CHUNK):
            check()
            numbers = range(first, min(first + _CHUNK, matches))
            keys = [tournament.lineup.key(results.spec(number)) for number in numbers]
            found, rows = self.find_matches(keys), results.all_rows[first : numbers.stop].copy()
            for number, key in zip(numbers, keys, strict=True):
                if key in found:
                    rows[number - first], results.stored[number] = found[key].counts, True
            results.record(first, rows)
        results.matches_reused = int(results.stored[: tournament.matches].sum())

    def keep_matches(self, results: Results) -> None:
        """Keep the new matches of a hill, and any others that have outcomes. Errors are only warnings."""
        tournament, rows = results.tournament, results.all_rows
        new = np.flatnonzero((rows[:, ROUNDS] == tournament.rounds) & ~results.stored)
        results.stored[new] = True
        wanted = new if tournament.kind is Kind.HILL else np.intersect1d(new, list(results.outcomes))
        matches = {
            tournament.lineup.key(results.spec(number)): CountedMatch(
                rows[number], results.outcomes.get(number)
            )
            for number in map(int, wanted)
        }
        if matches:
            self.add_matches(matches)

    def find_matches(self, keys: Iterable[bytes]) -> dict[bytes, CountedMatch]:
        """Those of the matches that are stored, by `Lineup.key`. Errors are only warnings."""
        keys, now = list(keys), time.time()

        def find(db: Connection) -> dict[bytes, CountedMatch]:
            # The key is compared twice, because a search among damaged keys can end at another match.
            query = """
                SELECT used < :long_ago, CAST(counts AS BLOB), CAST(outcomes AS BLOB) FROM matches
                WHERE key = :key AND hex(key) = hex(:key)"""
            found = {}
            for key in keys:
                rows = db.execute(query, {"long_ago": now - _USE_SECONDS, "key": key}).fetchall()
                for stale, counts, outcomes in rows:
                    try:
                        found[key] = CountedMatch(
                            _unpack_array(counts, "<i8"), outcomes and _unpack_array(outcomes, "u1")
                        )
                    except _DAMAGED:  # It will be played again.
                        db.execute("DELETE FROM matches WHERE key = ?", [key])
                    if stale:
                        db.execute("UPDATE matches SET used = ? WHERE key = ?", [now, key])
            return found

        try:
            return self._database.transact(find)
        except StoreError as error:
            self.warn(str(error))
            return {}

    def add_matches(self, matches: Mapping[bytes, CountedMatch]) -> None:
        """Keep matches for `find_matches`. Errors are only warnings."""
        try:
            self._database.transact(lambda db: _insert_matches(db, matches.items()))
        except StoreError as error:
            self.warn(str(error))

    def add_version(self, path: Path, source: str, note: str = "") -> None:
        """Keep a version that has played no tournament. One with a note, such as a score, stays for good."""
        self._database.transact(lambda db: _insert_version(db, path, source, note, time.time()))

    def versions(self, path: Path) -> list[Version]:
        """A file's versions, oldest first."""

        def read(db: Connection) -> list[Version]:
            columns = "id, number, parent, source, created, note, name, pinned"
            # Damage to the index would hide versions, and raise no error.
            query = f"SELECT {columns} FROM versions NOT INDEXED WHERE file = ? ORDER BY number"
            rows = db.execute(query, [_file(path)])
            versions = []
            for id, number, parent, source, created, note, name, pinned in rows.fetchall():
                try:
                    text = _unpack(source)
                except _DAMAGED:
                    self.warn(f"v{number} of {path.name} is damaged in the store of results, and is left out")
                else:
                    versions.append(
                        Version(id, number, parent, text, created, note, name, bool(pinned), _scores(db, id))
                    )
            return versions

        return self._database.transact(read)

    def move_versions(self, old: Path, new: Path) -> None:
        """Give a warrior's versions and their scores to another path, numbered after those that it has.

        A text that both have becomes one version, with the names and scores of both. The path's pin stays.
        """

        def move(db: Connection) -> None:
            files = {"old": _file(old), "new": _file(new)}
            query = "SELECT run, entrant FROM scores JOIN versions ON version = id WHERE file = :old"
            for run, entrant in db.execute(query, files).fetchall():
                _move_entrant(db, run, entrant, new)
            query = "SELECT ifnull(max(number), 0), ifnull(max(pinned), 0) FROM versions WHERE file = :new"
            last, pinned = db.execute(query, files).fetchone()
            renumber = """
                UPDATE versions
                SET number = number + :last, parent = parent + :last, pinned = pinned AND NOT :pinned
                WHERE file = :old"""
            db.execute(renumber, {**files, "last": last, "pinned": pinned})
            query = """
                SELECT twin.id, kept.id FROM versions twin JOIN versions kept USING (digest)
                WHERE twin.file = :old AND kept.file = :new"""
            for twin, kept in db.execute(query, files).fetchall():
                for statement in _MERGE_VERSIONS:
                    db.execute(statement, {**files, "twin": twin, "kept": kept})
            db.execute("UPDATE versions SET file = :new WHERE file = :old", files)

        if _file(old) != _file(new):
            self._database.transact(move)

    def rename(self, version: Version, name: str) -> None:
        """Name a version, which keeps it for good. An empty name takes that back."""
        update = "UPDATE versions SET name = ? WHERE id = ?"
        self._database.transact(lambda db: db.execute(update, [name.strip(), version.id]))

    def pin(self, path: Path, version: Version | None) -> None:
        """Make a version its file's baseline, in place of any other."""
        update = "UPDATE versions SET pinned = (id IS ?) WHERE file = ?"
        self._database.transact(lambda db: db.execute(update, [version and version.id, _file(path)]))

    def load_run(self, run: int, on_file: Callable[[], None] = lambda: None) -> Results:
        """A stored tournament, with its warriors assembled again from the sources that it had.

        `on_file` is called before each is assembled, and may raise to stop.
        """
        stored = self._database.transact(lambda db: _read_run(db, run))
        if stored is None:
            raise StoreError("that run is no longer in the store")

        def assembled(source: str, rules: Rules, warriors: int, rounds: int, path: Path) -> Warrior:
            on_file()
            return assemble(source, rules, warriors, rounds, path=path)

        return _results_from(*stored, assembled)

    def _previous_scores(self, keys: list[str]) -> dict[int, PreviousScore]:
        """The last score with each key, by entrant. Where the store has none, `scores.json` may."""

        def read(db: Connection) -> dict[str, PreviousScore]:
            @cache
            def results(run: int) -> Results | None:
                stored = _read_run(db, run)
                return stored and _results_from(*stored)

            query = "SELECT score, margin, run, entrant FROM scores WHERE key = ? ORDER BY run DESC LIMIT 1"
            scores = {
                key: PreviousScore(score, margin, results(run), entrant)
                for key in keys
                for score, margin, run, entrant in db.execute(query, [key]).fetchall()
            }
            released = read_scores_json(self._database.path.with_name("scores.json"))
            for key in keys:
                files = files_of(key)
                if (
                    files in released
                    and not db.execute("SELECT 1 FROM scores WHERE key GLOB ?", [f"{files}*"]).fetchone()
                ):
                    scores[key] = PreviousScore(released[files])
            return scores

        scores = self._database.transact(read)
        return {entrant: scores[key] for entrant, key in enumerate(keys) if key in scores}


def _read_run(db: Connection, run: int) -> tuple[dict[str, Any], Array] | None:
    """A run's description and counts, unless it has been dropped or is damaged."""
    query = "SELECT CAST(description AS BLOB), CAST(counts AS BLOB) FROM runs WHERE id = ?"
    for description, counts in db.execute(query, [run]).fetchall():
        with suppress(*_DAMAGED):
            return _unpack(description), _unpack_array(counts, "<i8")
    return None


def _upgrade(db: Connection) -> None:
    """Upgrade version 1, whose scores had only their file keys, and margins that left out P-space."""

    @cache
    def assembled(source: str, rules: Rules, warriors: int, rounds: int, path: Path) -> Warrior:
        return assemble(source, rules, warriors, rounds, path=path)

    for (run,) in db.execute("SELECT id FROM runs").fetchall():
        with suppress(AssemblyError):  # Its scores then compare only with each other.
            if stored := _read_run(db, run):
                results = _results_from(*stored, assembled)
                _describe_run(db, run, stored[0] | {"repeats": results.repeats})
                update = "UPDATE scores SET key = key || ?, margin = ? WHERE run = ? AND entrant = ?"
                for entrant, key in enumerate(score_keys(results.tournament)):
                    db.execute(update, [key[key.index("/") :], results.margin(entrant), run, entrant])


def _describe_run(db: Connection, run: int, description: dict[str, Any]) -> None:
    db.execute("UPDATE runs SET description = ? WHERE id = ?", [_pack(description), run])


def _insert_run(db: Connection, standings: Standings, keys: list[str]) -> None:
    results, tournament, now = standings.results, standings.tournament, time.time()
    values = [
        now,
        _pack(_description_of(tournament) | {"repeats": results.repeats}),
        _pack_array(results.all_rows, "<i8"),
    ]
    run = db.execute("INSERT INTO runs (time, description, counts) VALUES (?, ?, ?)", values).lastrowid
    conditions = describe_conditions(tournament)
    for record in standings.summary:
        entrant, version = tournament.entrants[record.entrant], None
        if tournament.challenger in (None, record.entrant):
            version = _insert_version(db, entrant.path, entrant.warrior.source, "", now)
        score = [run, record.entrant, version, keys[record.entrant], conditions, record.score, record.margin]
        db.execute("INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?, ?)", score)


def _move_entrant(db: Connection, run: int, entrant: int, path: Path) -> None:
    """Change the path of a run's entrant, and with it the key of its score."""
    if not (stored := _read_run(db, run)):
        return
    description, counts = stored
    description["entrants"][entrant][1] = str(path)
    key = file_keys(_results_from(description, counts).tournament)[entrant]
    _describe_run(db, run, description)
    db.execute(
        "UPDATE scores SET key = ? || substr(key, ?) WHERE run = ? AND entrant = ?",
        [key, len(key) + 1, run, entrant],
    )


def _insert_version(db: Connection, path: Path, source: str, note: str, now: float) -> int:
    """The id of the file's version with this source, which is added if it is new."""
    insert = """
        INSERT INTO versions (file, number, parent, digest, source, created, used, note) VALUES (
            :file,
            (SELECT ifnull(max(number), 0) + 1 FROM versions WHERE file = :file),
            (SELECT number FROM versions WHERE file = :file ORDER BY used DESC, number DESC LIMIT 1),
            :digest, :source, :now, :now, :note
        ) ON CONFLICT (file, digest) DO UPDATE
        SET used = :now, source = :source, note = ifnull(nullif(note, ''), :note)"""
    digest = sha256(json.dumps(source).encode()).digest()
    values = {"file": _file(path), "digest": digest, "source": _pack(source), "now": now, "note": note}
    db.execute(insert, values)
    (id,) = db.execute("SELECT id FROM versions WHERE file = :file AND digest = :digest", values).fetchone()
    return int(id)


def _insert_matches(db: Connection, matches: Iterable[tuple[bytes, CountedMatch]]) -> None:
    insert = """
        INSERT INTO matches VALUES (?, ?, ?, ?)
        ON CONFLICT (key) DO UPDATE
        SET used = excluded.used, outcomes = ifnull(excluded.outcomes, outcomes)"""
    now = time.time()
    rows = (
        (
            key,
            now,
            _pack_array(counts, "<i8"),
            None if outcomes is None else _pack_array(outcomes, "u1"),
        )
        for key, (counts, outcomes) in matches
    )
    db.executemany(insert, rows)


def _scores(db: Connection, version: int) -> tuple[StoredScore, ...]:
    query = f"SELECT {', '.join(StoredScore._fields)} FROM scores WHERE version = ? ORDER BY run"
    return tuple(StoredScore(*row) for row in db.execute(query, [version]))


def _description_of(tournament: Tournament) -> dict[str, Any]:
    return {
        "kind": tournament.kind,
        "entrants": [
            # A warrior that has never been saved is known by a relative path.
            (each.name, str(file if file.exists() else each.path), each.warrior.source)
            for each, file in zip(tournament.entrants, tournament.files, strict=True)
        ],
        "candidates": tournament.candidates,
        "challenger": tournament.challenger,
        "rules": tournament.rules.given(),
        "rounds": tournament.rounds,
        "permute": tournament.permute,
        "seed": f"{tournament.seed:x}",
    }


def _results_from(
    description: dict[str, Any],
    counts: Array,
    assembler: Callable[[str, Rules, int, int, Path], Warrior] | None = None,
) -> Results:
    """A run from its stored form. Assembling is slow, and is not needed just to read the scores."""
    kind, rules, rounds = Kind(description["kind"]), Rules(**description["rules"]), description["rounds"]
    in_core = len(description["entrants"]) if kind is Kind.MELEE else 2

    def entrant(name: str, file: str, source: str) -> Entrant:
        warrior = (
            assembler(source, rules, in_core, rounds, Path(file)) if assembler else Warrior(name, "", 0, ())
        )
        return Entrant(name, Path(file), warrior)

    entrants = tuple(entrant(*each) for each in description["entrants"])
    settings = {name: description[name] for name in ("candidates", "challenger", "rounds", "permute")}
    tournament = Tournament(kind, entrants, rules=rules, seed=int(description["seed"], 16), **settings)
    readers, *times = description.get("repeats") or (Repeats.needed_by(tournament).entrants, 0)
    results = Results(tournament, Repeats(tuple(readers), *times))
    results.record(0, counts.reshape(results.all_rows.shape))
    return results


def _file(path: Path) -> bytes:
    return os.fsencode(os.path.normcase(path.resolve()))


def _pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode())


def _unpack(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))


def _pack_array(array: Array, dtype: str) -> bytes:
    return zlib.compress(array.astype(dtype).tobytes(), 1)


def _unpack_array(blob: bytes, dtype: str) -> Array:
    return np.frombuffer(zlib.decompress(blob), dtype)
