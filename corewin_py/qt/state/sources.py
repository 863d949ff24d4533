"""What a warrior's source is, in the window: a file, an untitled text, or a read-only copy."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path


class SourceKind(Enum):
    FILE = auto()
    UNTITLED = auto()  # never saved
    COPY = auto()  # read-only: a stored version, a candidate, or a warrior that has no file to itself


@dataclass(frozen=True)
class Source:
    """A source's identity. `origin` is its own path, what it is a copy of, or where it has been saved.

    `text` is what stands in for a file's: a copy's text, or an untitled warrior's as it was last loaded.
    """

    kind: SourceKind
    origin: Path
    text: str | None = None
