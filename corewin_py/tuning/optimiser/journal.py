"""A file with the state of a search, from which it resumes after a stop or a crash.

It is one JSON object, replaced atomically each time. Version 2 added the search for edits.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from corewin_py.base.files import replace_file
from corewin_py.redcode.tunable.written import same_statements
from corewin_py.tournament.journal import JournalError
from corewin_py.tuning.optimiser.edits.evidence import Evidence, Gain, Mean
from corewin_py.tuning.optimiser.edits.search import EditState
from corewin_py.tuning.optimiser.model import Candidate, Entry
from corewin_py.tuning.optimiser.problem import Budget, Problem
from corewin_py.tuning.optimiser.search import Heat, SearchState

VERSION = 2
_KIND = "corewin-py optimiser"


class OtherSearchError(JournalError):
    """The journal is of a search with other warriors or settings."""


class Heading(NamedTuple):
    """What is needed, besides the opponents and the rules, to set up a journal's search again."""

    seed: int
    budget: Budget
    source: str
    edits: list[int] | None  # as `Problem` takes them


@dataclass
class SavedSearch:
    """A search between two heats. `history` has the rounds played and the leader after each heat."""

    state: SearchState | EditState
    seconds: float = 0.0
    history: list[tuple[int, Entry]] = field(default_factory=list)


def read_heading(path: Path) -> Heading | None:
    """The heading of a journal, or None if no search has been started there. Raises JournalError."""
    if (document := _read(path)) is None:
        return None
    with _damage_reported(path):
        edits = None if document.get("edits") is None else list(map(int, document["edits"]))
        return Heading(int(document["seed"]), Budget(**document["budget"]), str(document["source"]), edits)


def load(path: Path, problem: Problem) -> SavedSearch | None:
    """The search in a journal, or None if none has been started there. Raises JournalError."""
    document = _read(path)
    if document is None:
        return None
    source = str(document.get("source"))
    if (
        document.get("problem") != problem.fingerprint(source)
        or document.get("edits") != problem.edits
        or not same_statements(source, problem.original.source, problem.rules)
    ):
        raise OtherSearchError(
            f"{path} is the journal of another search: "
            "the warriors, ranges, lines, rules, budget or seed differ. "
            "Name another file, or delete it to start again"
        )
    with _damage_reported(path):
        state = (_edit_state if problem.editable else _search_state)(document, len(problem.start))
        for name, kind in _counters(state).items():
            setattr(state, name, kind(document[name]))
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
        "edits": problem.edits,
        "problem": problem.fingerprint(problem.original.source),
        "seconds": saved.seconds,
        **{name: getattr(state, name) for name in _counters(state)},
        "heat": state.heat and {"candidates": state.heat.candidates, "blocks": state.heat.blocks},
        "history": saved.history,
        **(_edit_fields(state) if isinstance(state, EditState) else _search_fields(state)),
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


def _counters(state: SearchState | EditState) -> dict[str, Any]:
    """The fields of a state that are plain numbers, with their types."""
    return {each.name: each.type for each in fields(state) if each.type in (int, float, bool)}


def _search_fields(state: SearchState) -> dict[str, Any]:
    rows = [
        (each.values, each.score, each.estimate, list(each.heats.items()))
        for each in state.candidates.values()
    ]
    return {"candidates": rows, "invalid": list(state.invalid)}


def _search_state(document: dict[str, Any], length: int) -> SearchState:
    candidates = [_candidate(row, length) for row in document["candidates"]]
    return SearchState({each.values: each for each in candidates}, set(map(tuple, document["invalid"])))


def _edit_fields(state: EditState) -> dict[str, Any]:
    rows = [(move, *astuple(evidence)) for move, evidence in state.moves.items()]
    return {"best": state.best, "moves": rows, "score": astuple(state.score), "noise": astuple(state.noise)}


def _edit_state(document: dict[str, Any], length: int) -> EditState:
    def mean(pair: Any) -> Mean:
        return Mean(*map(float, pair))

    best = tuple(map(int, document["best"]))
    moves = {
        tuple((int(index), int(value)) for index, value in move): Evidence(
            mean(difference), mean(best_score), mean(squares), Gain(*map(float, kept))
        )
        for move, difference, best_score, squares, kept in document["moves"]
    }
    if len(best) != length or not all(0 <= index < length for move in moves for index, _ in move):
        raise ValueError
    return EditState(best, moves, mean(document["score"]), mean(document["noise"]))


def _candidate(row: Any, constants: int) -> Candidate:
    values, score, estimate, heats = row
    if len(values) != constants or not heats:
        raise ValueError
    played = {int(heat): int(blocks) for heat, blocks in heats}
    return Candidate(tuple(map(int, values)), float(score), float(estimate), played)
