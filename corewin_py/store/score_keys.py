"""Which scores can be compared, and those that the first release kept in `scores.json`.

Two scores compare if the same file met the same files under the same rules. Rounds and seed may differ.
"""

import json
import os
from hashlib import sha256
from pathlib import Path

import numpy as np

from corewin_py.tournament.schedule import Tournament


def score_keys(tournament: Tournament) -> list[str]:
    """A key for each ranked entrant's score. Stored files hold these keys, so they must never change."""
    setting = f"({tournament.rules.replace(early_draw=True).key}, {tournament.match_size})"
    digests = (sha256(os.fsencode(file)).digest()[:8] for file in tournament.files)
    files = np.frombuffer(b"".join(digests), "<u8")
    # The sum of the opponents' digests does not depend on their order.
    texts = (
        f"{setting} {files[each]} {files[tournament.opponents(each)].sum()}" for each in tournament.ranked
    )
    return [sha256(text.encode()).hexdigest()[:20] for text in texts]


def read_scores_json(path: Path) -> dict[str, float]:
    """The scores in a `scores.json`, by key. A missing or damaged file has none."""
    try:
        return {key: float(score) for key, score in json.loads(path.read_bytes())["scores"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return {}
