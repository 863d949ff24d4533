"""Each warrior's score in its last finished run, to answer "is it better now?".

Two runs compare if the warrior's file met the same files under the same rules. Rounds and seed may differ.
"""

import json
import os
from hashlib import sha256
from pathlib import Path

import numpy as np
from platformdirs import user_state_path

from corewin_py.redcode.files import replace_file
from corewin_py.tournament.schedule import Tournament
from corewin_py.tournament.standings import Standings

VERSION = 1
# Several archive hills' worth. The oldest go first.
_KEPT = 20_000


class HistoryError(ValueError):
    """The earlier scores cannot be used or added to. The tournament itself is unharmed."""


def history_path() -> Path:
    return user_state_path("corewin-py", appauthor=False) / "scores.json"


def previous_scores(tournament: Tournament) -> dict[int, float]:
    scores = _read()
    return {entrant: scores[key] for entrant, key in enumerate(_keys(tournament)) if key in scores}


def remember(standings: Standings) -> None:
    """Keep the scores, if the tournament was played to its end."""
    if not standings.results.complete:
        return
    keys, path = _keys(standings.tournament), history_path()
    new = {keys[record.entrant]: record.score for record in standings.summary}
    older = [(key, score) for key, score in _read().items() if key not in new]
    document = {"version": VERSION, "scores": dict([*older, *new.items()][-_KEPT:])}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, json.dumps(document).encode())
    except OSError as error:
        raise HistoryError(f"the scores were not kept in {path}: {error.strerror}") from error


def _read() -> dict[str, float]:
    try:
        document = json.loads(history_path().read_bytes())
        if document["version"] <= VERSION:
            return {key: float(score) for key, score in document["scores"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return {}  # Damaged or absent: the next run starts it again.
    raise HistoryError(f"{history_path()} is from a newer CoreWin-py, so no change in score is shown")


def _keys(tournament: Tournament) -> list[str]:
    """One for each ranked entrant."""
    setting = f"({tournament.rules.replace(early_draw=True).key}, {tournament.seats})"
    digests = (sha256(os.fsencode(entrant.path.resolve())).digest()[:8] for entrant in tournament.entrants)
    files = np.frombuffer(b"".join(digests), "<u8")
    # A sum names a set of files in any order.
    texts = (
        f"{setting} {files[each]} {files[tournament.opponents(each)].sum()}" for each in tournament.ranked
    )
    return [sha256(text.encode()).hexdigest()[:20] for text in texts]
