"""One warrior's stored versions: their scores, their baselines, and what changed between them."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from corewin_py.store.store import StoredScore, Version

_CONTEXT_LINES = 2


@dataclass(frozen=True)
class History:
    """The versions of a file, oldest first. Scores compare only if they have the same key."""

    versions: Sequence[Version] = ()

    @cached_property
    def latest_scores(self) -> dict[str, StoredScore]:
        """The last score with each key, whichever version earned it. The newest comes first."""
        latest: dict[str, StoredScore] = {}
        for score in sorted((score for version in self.versions for score in version.scores), reverse=True):
            latest.setdefault(score.key, score)
        return latest

    @property
    def newest_score(self) -> StoredScore | None:
        return next(iter(self.latest_scores.values()), None)

    @cached_property
    def pinned(self) -> Version | None:
        return next((version for version in self.versions if version.pinned), None)

    def parent(self, version: Version) -> Version | None:
        """The version that this one was made from or, if that has been dropped, the one before it."""
        earlier = [each for each in self.versions if each.number < version.number]
        return next(
            (each for each in earlier if each.number == version.parent), earlier[-1] if earlier else None
        )

    def baseline(self, version: Version) -> Version | None:
        """What to compare a version with: the pinned one, or failing that its parent."""
        return self.parent(version) if self.pinned in (None, version) else self.pinned

    def edit_summary(self, version: Version) -> str:
        """What sets a version apart from its parent: its note, or else the first line that was edited."""
        parent = self.parent(version)
        return version.note or (_first_edit(parent.source, version.source) if parent else "")


def diff_lines(old: str, new: str) -> Iterator[tuple[str, int, str]]:
    """The lines that differ, with some context: each a mark (`-`, `+` or a blank), a number and the text.

    A removed line has its number in `old`, and any other its number in `new`.
    """
    before, after = old.splitlines(), new.splitlines()
    for group in difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT_LINES):
        for tag, old_start, old_end, new_start, new_end in group:
            if tag != "equal":
                yield from (("-", at + 1, before[at]) for at in range(old_start, old_end))
            yield from (
                (" " if tag == "equal" else "+", at + 1, after[at]) for at in range(new_start, new_end)
            )


@lru_cache(maxsize=4096)
def _first_edit(old: str, new: str) -> str:
    edits = [(mark, text) for mark, _, text in diff_lines(old, new) if mark != " " and text.strip()]
    added = [text for mark, text in edits if mark == "+"]
    lines = added or [f"without {text}" for _, text in edits] or ["blank lines"]
    # The code says more than its comment, unless the comment is all there is.
    first = " ".join((lines[0].partition(";")[0].strip() or lines[0]).split())
    return first if len(lines) == 1 else f"{first} (and {len(lines) - 1:,} more)"
