"""The topics of the Redcode reference."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib import resources


@dataclass(frozen=True)
class Topic:
    """An entry of the reference. `kind` and `words` say what it explains; `preset` is for the example."""

    section: str
    title: str
    summary: str
    text: str = ""
    example: str = ""
    preset: str = "94"
    kind: str = ""
    words: Sequence[str] = ()

    def explains(self, word: str) -> bool:
        return word.lower() in map(str.lower, self.words)


@cache
def topics() -> tuple[Topic, ...]:
    sections = tomllib.loads(resources.files(__package__).joinpath("reference.toml").read_text("utf-8"))
    return tuple(Topic(section, **entry) for section, entries in sections.items() for entry in entries)


def topic_for(kind: str, word: str) -> Topic | None:
    return next((topic for topic in topics() if topic.kind == kind and topic.explains(word)), None)


def search(query: str) -> list[Topic]:
    """The topics that contain every word of the query: an exact match first, then matches in the title."""
    terms = query.lower().split()

    def holds(*texts: str) -> bool:
        return all(term in " ".join(texts).lower() for term in terms)

    found = [topic for topic in topics() if holds(topic.section, topic.title, topic.summary, topic.text)]
    return sorted(found, key=lambda topic: (not topic.explains(query.strip(" .;")), not holds(topic.title)))


def markup(text: str) -> str:
    """A topic's prose as HTML."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))
