"""A file with the state of a search, from which it resumes after a stop or a crash.

It is one JSON object, replaced atomically each time.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from corewin_py.base.files import replace_file
from corewin_py.tournament.journal import JournalError
from corewin_py.tuning.optimiser.model import Candidate, Entry
from corewin_py.tuning.optimiser.problem import Budget, Problem
from corewin_py.tuning.optimiser.search import Heat, SearchState

VERSION = 1
_KIND = "corewin-py optimiser"
# The fields of SearchState that are plain numbers, with their types.
_COUNTERS: dict[str, Any] = {
    each.name: each.type for each in fields(SearchState) if each.type in (int, float, bool)
}


class OtherSearchError(JournalError):
    """The journal is of a search with other warriors or settings."""


class Heading(NamedTuple):
    """What is needed, besides the opponents and the rules, to set up a journal's search again."""

    seed: int
    budget: Budget
    source: str


@dataclass
class SavedSearch:
    """A search between two heats. `history` has the rounds played and the leader after each heat."""

    state: SearchState = field(default_factory=SearchState)
    seconds: float = 0.0
    history: list[tuple[int, Entry]] = field(default_factory=list)


def read_heading(path: Path) -> Heading | None:
    """The heading of a journal, or None if no search has been started there. Raises JournalError."""
    if (document := _read(path)) is None:
        return None
    with _damage_reported(path):
        return Heading(int(document["seed"]), Budget(**document["budget"]), str(document["source"]))


def load(path: Path, problem: Problem) -> SavedSearch | None:
    """The search in a journal, or None if none has been started there. Raises JournalError."""
    document = _read(path)
    if document is None:
        return None
    if document.get("problem") != problem.fingerprint():
        raise OtherSearchError(
            f"{path} is the journal of another search: the warriors, ranges, rules, budget or seed differ. "
            "Name another file, or delete it to start again"
        )
    with _damage_reported(path):
        candidates = [_candidate(row, len(problem.names)) for row in document["candidates"]]
        state = SearchState(
            {each.values: each for each in candidates},
            {tuple(values) for values in document["invalid"]},
            **{name: kind(document[name]) for name, kind in _COUNTERS.items()},
        )
        if heat := document["heat"]:
            state.heat = Heat(state.heats, [tuple(each) for each in heat["candidates"]], int(heat["blocks"]))
        history = [
            (int(rounds), Entry(tuple(values), *rest)) for rounds, (values, *rest) in document["history"]
        ]
        return SavedSearch(state, float(document["seconds"]), history)


def save(path: Path, problem: Problem, saved: SavedSearch) -> None:
    """Raises JournalError if the file cannot be written."""
    state = saved.state
    document = {
        "journal": _KIND,
        "version": VERSION,
        "seed": problem.seed,
        "budget": asdict(problem.budget),
        "source": problem.original.source,
        "problem": problem.fingerprint(),
        "seconds": saved.seconds,
        **{name: getattr(state, name) for name in _COUNTERS},
        "heat": state.heat and {"candidates": state.heat.candidates, "blocks": state.heat.blocks},
        "history": saved.history,
        "candidates": [
            (each.values, each.score, each.estimate, list(each.heats.items()))
            for each in state.candidates.values()
        ],
        "invalid": list(state.invalid),
    }
    try:
        replace_file(path, json.dumps(document, separators=(",", ":")).encode() + b"\n")
    except OSError as error:
        raise JournalError(f"the journal {path} cannot be written: {error.strerror or error}") from error


@contextmanager
def _damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, OverflowError):
        raise JournalError(f"{path} is damaged. Name another file, or delete it to start again") from None


def _read(path: Path) -> dict[str, Any] | None:
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise JournalError(f"the journal {path} cannot be read: {error.strerror or error}") from error
    if not data:
        return None
    try:
        document: dict[str, Any] = json.loads(data)
        version = int(document["version"]) if document["journal"] == _KIND else None
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        version = None
    if version is not None and version > VERSION:
        raise JournalError(f"{path} is from a newer CoreWin-py")
    if version is None:
        raise JournalError(f"{path} is not the journal of a search, or is damaged. It was left as it is")
    return document


def _candidate(row: Any, constants: int) -> Candidate:
    values, score, estimate, heats = row
    if len(values) != constants or not heats:
        raise ValueError
    played = {int(heat): int(blocks) for heat, blocks in heats}
    return Candidate(tuple(map(int, values)), float(score), float(estimate), played)
