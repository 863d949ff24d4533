"""Which scores can be compared, and those that the first release kept in `scores.json`.

Two scores compare if the same file met the same files, with the same code in them, under the same rules.
Rounds and seed may differ.
"""

import json
import os
from hashlib import sha256
from pathlib import Path

import numpy as np

from corewin_py.tournament.schedule import Tournament


def score_keys(tournament: Tournament) -> list[str]:
    """A key for each ranked entrant's score: its file key, and a digest of the code that must be the same.

    That is its opponents'. With a challenger it is everyone's but the challenger's, so that every change in
    a score is the challenger's doing.
    """
    codes = np.frombuffer(b"".join(each[:8] for each in tournament.lineup.code_digests), "<u8").copy()
    if tournament.challenger is not None:
        codes[tournament.challenger] = 0

    def code(entrant: int) -> int:
        own = 0 if tournament.challenger is None else int(codes[entrant])
        return own ^ int(codes[tournament.opponents(entrant)].sum())

    return [f"{key}/{code(entrant):x}" for entrant, key in enumerate(file_keys(tournament))]


def file_keys(tournament: Tournament) -> list[str]:
    """For each ranked entrant, a digest of the files and rules. They are stored, so must never change."""
    setting = f"({tournament.rules.replace(early_draw=True).key}, {tournament.match_size})"
    digests = (sha256(os.fsencode(file)).digest()[:8] for file in tournament.files)
    files = np.frombuffer(b"".join(digests), "<u8")
    # The sum of the opponents' digests does not depend on their order.
    texts = (
        f"{setting} {files[each]} {files[tournament.opponents(each)].sum()}" for each in tournament.ranked
    )
    return [sha256(text.encode()).hexdigest()[:20] for text in texts]


def files_of(score_key: str) -> str:
    """The file key within a score's key."""
    return score_key.partition("/")[0]


def read_scores_json(path: Path) -> dict[str, float]:
    """The scores in a `scores.json`, by key. A missing or damaged file has none."""
    try:
        return {key: float(score) for key, score in json.loads(path.read_bytes())["scores"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return {}
