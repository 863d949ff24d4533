"""The store of results: every finished tournament, the versions of each warrior, and reusable matches."""

import json
import os
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np
from platformdirs import user_state_path

from corewin_py.mars.layout import Array
from corewin_py.matches.counts import ROUNDS, PlayedMatch
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior
from corewin_py.store.database import Database, StoreError
from corewin_py.store.score_keys import read_scores_json, score_keys
from corewin_py.tournament.entrants import Entrant
from corewin_py.tournament.export import describe_conditions
from corewin_py.tournament.results import Results
from corewin_py.tournament.schedule import Kind, Tournament
from corewin_py.tournament.standings import PreviousScore, Standings

MAX_BYTES = 128 * 2**20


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

    Methods raise StoreError unless they say otherwise. `warn` is told if a damaged file is set aside.
    """

    def __init__(self, warn: Callable[[str], None], max_bytes: int = MAX_BYTES) -> None:
        self.warn = warn
        self._database = Database(store_path(), max_bytes, warn)

    def finish(self, results: Results) -> Standings:
        """Keep a tournament if it is complete, and give its standings with the change since the last run.

        An error in the store is only a warning, since the results are good without it.
        """
        if not results.complete:
            if results.tournament.kind is Kind.HILL:  # Its next challenge goes on from here.
                self.add_matches(dict(_reusable_matches(results)))
            return Standings(results)
        standings = None
        try:
            keys = score_keys(results.tournament)
            standings = Standings(results, self._previous_scores(keys))
            self._database.transact(lambda db: _insert_run(db, standings, keys))
        except StoreError as error:
            self.warn(str(error))
        return standings or Standings(results)

    def reuse_matches(self, results: Results) -> None:
        """Fill in the matches of a hill that have been played before. Errors are only warnings."""
        tournament = results.tournament
        if tournament.kind is Kind.HILL:
            keys = [tournament.lineup.key(tournament.spec(number)) for number in range(tournament.matches)]
            found = self.find_matches(keys)
            for number, key in enumerate(keys):
                if key in found:
                    results.record(number, found[key].counts[None])
                    results.matches_reused += 1

    def find_matches(self, keys: Iterable[bytes]) -> dict[bytes, PlayedMatch]:
        """Those of the matches that are stored, by `Lineup.key`. Errors are only warnings."""
        keys = list(keys)

        def find(db: Connection) -> dict[bytes, PlayedMatch]:
            query = "SELECT key, counts, outcomes FROM matches WHERE key = ?"
            return {
                key: PlayedMatch(_unpack_array(counts, "<i8"), outcomes and _unpack_array(outcomes, "u1"))
                for wanted in keys
                for key, counts, outcomes in db.execute(query, [wanted])
            }

        try:
            return self._database.transact(find)
        except StoreError as error:
            self.warn(str(error))
            return {}

    def add_matches(self, matches: Mapping[bytes, PlayedMatch]) -> None:
        """Keep matches for `find_matches`. Errors are only warnings."""
        try:
            self._database.transact(lambda db: _insert_matches(db, matches.items()))
        except StoreError as error:
            self.warn(str(error))

    def add_version(self, path: Path, source: str, note: str = "") -> None:
        """Keep a version that has not played a tournament, such as the optimiser's."""
        self._database.transact(lambda db: _insert_version(db, path, source, note, time.time()))

    def versions(self, path: Path) -> list[Version]:
        """A file's versions, oldest first."""

        def read(db: Connection) -> list[Version]:
            columns = "id, number, parent, source, created, note, name, pinned"
            rows = db.execute(f"SELECT {columns} FROM versions WHERE file = ? ORDER BY number", [_file(path)])
            return [
                Version(
                    id, number, parent, _unpack(source), created, note, name, bool(pinned), _scores(db, id)
                )
                for id, number, parent, source, created, note, name, pinned in rows.fetchall()
            ]

        return self._database.transact(read)

    def move_versions(self, old: Path, new: Path) -> None:
        """Give a warrior's versions and their scores to another path, numbered after those that it has."""

        def move(db: Connection) -> None:
            files = {"old": _file(old), "new": _file(new)}
            query = "SELECT run, entrant FROM scores JOIN versions ON version = id WHERE file = :old"
            for run, entrant in db.execute(query, files).fetchall():
                _move_entrant(db, run, entrant, new)
            query = "SELECT ifnull(max(number), 0) FROM versions WHERE file = :new"
            update = """
                UPDATE OR REPLACE versions
                SET file = :new, number = number + :last, parent = parent + :last,
                    pinned = pinned AND NOT :last
                WHERE file = :old"""
            db.execute(update, {**files, "last": db.execute(query, files).fetchone()[0]})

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
        return _results_from(*stored, assembled=True, on_file=on_file)

    def _previous_scores(self, keys: list[str]) -> dict[int, PreviousScore]:
        """The last score with each key, by entrant. Where the store has none, `scores.json` may."""

        def read(db: Connection) -> dict[str, PreviousScore]:
            @cache
            def results(run: int) -> Results | None:
                stored = _read_run(db, run)
                return stored and _results_from(*stored, assembled=False)

            query = "SELECT score, run, entrant FROM scores WHERE key = ? ORDER BY run DESC LIMIT 1"
            return {
                key: PreviousScore(score, results(run), entrant)
                for key in keys
                for score, run, entrant in db.execute(query, [key]).fetchall()
            }

        scores = self._database.transact(read)
        if missing := set(keys) - scores.keys():
            released = read_scores_json(self._database.path.with_name("scores.json"))
            scores |= {key: PreviousScore(released[key]) for key in missing & released.keys()}
        return {entrant: scores[key] for entrant, key in enumerate(keys) if key in scores}


def _read_run(db: Connection, run: int) -> tuple[dict[str, Any], Array] | None:
    row = db.execute("SELECT description, counts FROM runs WHERE id = ?", [run]).fetchone()
    return (_unpack(row[0]), _unpack_array(row[1], "<i8")) if row else None


def _insert_run(db: Connection, standings: Standings, keys: list[str]) -> None:
    results, tournament, now = standings.results, standings.tournament, time.time()
    values = [now, _pack(_description_of(tournament)), _pack_array(results.rows, "<i8")]
    run = db.execute("INSERT INTO runs (time, description, counts) VALUES (?, ?, ?)", values).lastrowid
    conditions = describe_conditions(tournament)
    for record in standings.summary:
        entrant, version = tournament.entrants[record.entrant], None
        if tournament.challenger in (None, record.entrant):
            version = _insert_version(db, entrant.path, entrant.warrior.source, "", now)
        score = [run, record.entrant, version, keys[record.entrant], conditions, record.score, record.margin]
        db.execute("INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?, ?)", score)
    _insert_matches(db, _reusable_matches(results))


def _move_entrant(db: Connection, run: int, entrant: int, path: Path) -> None:
    """Change the path of a run's entrant, and with it the key of its score."""
    stored = _read_run(db, run)
    assert stored
    description, counts = stored
    description["entrants"][entrant][1] = str(path)
    key = score_keys(_results_from(description, counts, assembled=False).tournament)[entrant]
    db.execute("UPDATE runs SET description = ? WHERE id = ?", [_pack(description), run])
    db.execute("UPDATE scores SET key = ? WHERE run = ? AND entrant = ?", [key, run, entrant])


def _reusable_matches(results: Results) -> Iterator[tuple[bytes, PlayedMatch]]:
    """A hill's finished matches, for the next challenge; otherwise those with outcomes, for comparisons."""
    tournament = results.tournament
    finished = np.flatnonzero(results.rows[:, ROUNDS] == tournament.rounds)
    for number in finished.tolist() if tournament.kind is Kind.HILL else results.outcomes:
        match = PlayedMatch(results.rows[number], results.outcomes.get(number))
        yield tournament.lineup.key(tournament.spec(number)), match


def _insert_version(db: Connection, path: Path, source: str, note: str, now: float) -> int:
    """The id of the file's version with this source, which is added if it is new."""
    insert = """
        INSERT INTO versions (file, number, parent, digest, source, created, used, note) VALUES (
            :file,
            (SELECT ifnull(max(number), 0) + 1 FROM versions WHERE file = :file),
            (SELECT number FROM versions WHERE file = :file ORDER BY used DESC, number DESC LIMIT 1),
            :digest, :source, :now, :now, :note
        ) ON CONFLICT (file, digest) DO UPDATE SET used = :now"""
    digest = sha256(json.dumps(source).encode()).digest()
    values = {"file": _file(path), "digest": digest, "source": _pack(source), "now": now, "note": note}
    db.execute(insert, values)
    (id,) = db.execute("SELECT id FROM versions WHERE file = :file AND digest = :digest", values).fetchone()
    return int(id)


def _insert_matches(db: Connection, matches: Iterable[tuple[bytes, PlayedMatch]]) -> None:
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
    description: dict[str, Any], counts: Array, assembled: bool, on_file: Callable[[], None] = lambda: None
) -> Results:
    """A run from its stored form. Assembling is slow, and is not needed just to read the scores."""
    kind, rules, rounds = Kind(description["kind"]), Rules(**description["rules"]), description["rounds"]
    in_core = len(description["entrants"]) if kind is Kind.MELEE else 2

    def entrant(name: str, file: str, source: str) -> Entrant:
        if not assembled:
            return Entrant(name, Path(file), Warrior(name, "", 0, ()))
        on_file()
        return Entrant(name, Path(file), assemble(source, rules, in_core, rounds, path=Path(file)))

    entrants = tuple(entrant(*each) for each in description["entrants"])
    settings = {name: description[name] for name in ("candidates", "challenger", "rounds", "permute")}
    results = Results(Tournament(kind, entrants, rules=rules, seed=int(description["seed"], 16), **settings))
    results.record(0, counts.reshape(results.rows.shape))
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
