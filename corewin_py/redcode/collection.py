"""Turns what a user names (files, folders, archives, texts with several warriors) into warriors' sources."""

import errno
import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import counted
from corewin_py.redcode.files import (
    INSTRUCTION,
    SUFFIXES,
    WEB_PAGE,
    NotSourceError,
    SourceFile,
    is_archive_name,
    is_warrior_name,
    is_web_page,
    read_source,
    read_stream,
)
from corewin_py.redcode.library import find_warrior
from corewin_py.redcode.limits import MAX_FOLDERS

_BOUNDARY = re.compile(
    r"(?mi)^[^\S\n]*+(?:(?P<redcode>;redcode\b)|(?P<name>;name\b)|end(?:[^\S\n]++\w++)?[^\S\n]*+(?:;|$))"
)
_NAME = re.compile(r"(?mi)^[^\S\n]*+;name\b(.*)")
_MAX_NAME = 40
_MAX_LISTED = 3


@dataclass(frozen=True)
class Found:
    """One warrior's source: a file, or a member of an archive or of a text with several warriors.

    A member has its `data` here. Its path continues that of the file that holds it, as in `hill.zip/imp.red`.
    """

    path: Path
    data: bytes | None = field(default=None, repr=False, compare=False)

    @property
    def is_member(self) -> bool:
        return self.data is not None

    def read(self) -> SourceFile:
        """Raises OSError, as `read_source` does."""
        if self.data is None:
            return read_source(self.path)
        return read_stream(io.BytesIO(self.data), str(self.path))


@dataclass
class Collection:
    """The sources that some names stand for, and a sentence for the user on anything that was left out."""

    sources: list[Found] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def collect(names: Iterable[Path | str], besides: Iterable[Path] = ()) -> Collection:
    """The warriors in files, folders, archives and bundled names. Raises OSError for a bad folder or archive.

    A warrior is listed as often as it is named itself. A folder, an archive or a text with several warriors
    adds only those that are not listed yet, nor `besides`. A file that cannot be read fails in `Found.read`.
    """
    paths = [Path(name) if Path(name).is_dir() else find_warrior(name) for name in names]
    named = {path.resolve() for path in paths}
    entered = named | {path.resolve() for path in besides}
    collection = Collection()
    for path in paths:
        if path.is_dir():
            found = [Found(file) for file in _in_folder(path, named, collection.notes)]
        else:
            found = _in_file(path, collection.notes)
        if not found:
            collection.notes.append(f"{path} has no warriors: their names end in {', '.join(SUFFIXES)}")
        for each in found:
            if (resolved := each.path.resolve()) not in entered or each.path == path:
                entered.add(resolved)
                collection.sources.append(each)
    return collection


def find_one(name: Path | str) -> Found:
    """A file, a bundled warrior or a member, by its own name. Raises OSError."""
    path = find_warrior(name)
    return next((each for each in _members_under(path) if each.path == path), Found(path))


def only_warrior(name: Path | str) -> Path:
    """The path of the one warrior that a name stands for. Raises Refusal if there are more, or OSError."""
    first, *others = _in_file(path := find_warrior(name), []) or [Found(path)]
    if others:
        raise Refusal(f"{path} holds {len(others) + 1:,} warriors: name one of them, such as {first.path}")
    return first.path


def container_of(path: Path) -> Path | None:
    """The archive or text that a member's path leads into, or None for any other path."""
    return None if path.exists() else next((parent for parent in path.parents if parent.is_file()), None)


def split_warriors(text: str) -> dict[int, str]:
    """The warriors in a text such as a newsletter, by the lines on which they start.

    One starts at each `;redcode` line, and at a `;name` line that is outside any other.
    """
    starts, inside = [], False
    for match in _BOUNDARY.finditer(text):
        if match["redcode"] or (match["name"] and not inside):
            starts.append(match.start())
        inside = bool(match["redcode"] or match["name"])
    warriors, line = {}, 1
    for start, end in pairwise([0, *starts, len(text)]):
        if end > start >= (starts or [0])[0] and INSTRUCTION.search(text, start, end):
            warriors[line] = text[start:end]
        line += text.count("\n", start, end)
    return warriors


def _in_file(path: Path, notes: list[str]) -> list[Found]:
    if container_of(path):
        return _members_under(path)
    if is_archive_name(path.name):
        return _in_archive(path)
    members = _in_text(path)
    if members and is_warrior_name(path.name):  # It is one warrior to pMARS and the hills, and in a folder.
        notes.append(
            f"only the first of the {len(members):,} warriors in {path} is used; a .txt file gives all"
        )
        return [Found(path)]
    return members or [Found(path)]


def _members_under(path: Path) -> list[Found]:
    """The member that has this path, or those in this folder of an archive."""
    if (container := container_of(path)) is None:
        return []
    members = _in_archive(container) if is_archive_name(container.name) else _in_text(container)
    if found := [each for each in members if each.path.is_relative_to(path)]:
        return found
    raise FileNotFoundError(errno.ENOENT, f"there is no such warrior in {container.name}", str(path))


def _in_archive(path: Path) -> list[Found]:
    from corewin_py.redcode.archives import read_archive  # Its imports would slow every command's start.

    return [Found(path.joinpath(*parts), data) for parts, data in read_archive(path).items()]


def _in_text(path: Path) -> list[Found]:
    """The members of a text with several warriors. Any other file has none."""
    try:
        text = read_source(path).text if path.is_file() else ""  # A pipe can be read only once.
    except OSError:
        return []
    warriors = split_warriors(text)
    if len(warriors) < 2:
        return []
    if is_web_page(text):
        raise NotSourceError(errno.EILSEQ, WEB_PAGE, str(path))
    return [Found(path / _member_name(source, line), source.encode()) for line, source in warriors.items()]


def _member_name(source: str, line: int) -> str:
    name = _NAME.search(source)
    words = re.findall(r"\w+", name[1][:_MAX_NAME]) if name else []
    return "-".join([*words, f"line{line}.red"])


def _in_folder(top: Path, named: set[Path], notes: list[str]) -> list[Path]:
    """A folder's own warriors or, if it has none, those that its subfolders stand for."""
    files: list[Path] = []
    for folder, warriors, subfolders in _walk(top):
        files += warriors
        if warriors and (
            left_out := [
                each.name for each in subfolders if each.resolve() not in named and _has_warriors(each)
            ]
        ):
            listed = ", ".join(left_out[:_MAX_LISTED]) + ", ..." * (len(left_out) > _MAX_LISTED)
            notes.append(
                f"{folder} has warriors of its own, so this leaves out {counted(len(left_out), 'subfolder')} "
                f"({listed}); to include a subfolder, name it as well"
            )
    return files


def _has_warriors(folder: Path) -> bool:
    try:
        return any(warriors for _, warriors, _ in _walk(folder))
    except OSError:
        return False


def _walk(top: Path) -> Iterator[tuple[Path, list[Path], list[Path]]]:
    """Each folder with its warriors and subfolders. It goes no deeper than a folder that has warriors."""
    waiting, seen = [top], set()
    while waiting:
        folder = waiting.pop()
        if (resolved := folder.resolve()) in seen:  # Links may form a loop.
            continue
        seen.add(resolved)
        if len(seen) > MAX_FOLDERS:
            raise NotSourceError(
                errno.EFBIG, f"it has more than the limit of {MAX_FOLDERS:,} folders", str(top)
            )
        # Sorted by plain text, because paths compare differently on Windows.
        entries = sorted(
            (each for each in os.scandir(folder) if each.name[0] != "."), key=lambda each: each.name
        )
        warriors = [folder / each.name for each in entries if is_warrior_name(each.name) and each.is_file()]
        subfolders = [folder / each.name for each in entries if each.is_dir()]
        yield folder, warriors, subfolders
        if not warriors:
            waiting += reversed(subfolders)
