"""Reading a workspace's file, leaving out whatever is damaged.

Version 2 only added keys, so a file of version 1 is read as one that lacks them.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from corewin_py.base.wording import quoted, terminal_text
from corewin_py.debug.breakpoints.settings import MAX_RANGE, BreakpointSettings, SavedBreakpoint
from corewin_py.debug.stop import HALTS
from corewin_py.mars.match import MAX_ROUNDS
from corewin_py.redcode.files import read_source
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.limits import MAX_CORE_SIZE, MAX_ERRORS, MAX_TEXT, MAX_WARRIORS
from corewin_py.redcode.rules import Rules, RulesError
from corewin_py.redcode.shape import parse_shape
from corewin_py.workspace.model import VERSION, Workspace, WorkspaceError
from corewin_py.workspace.salvage import Table, parse

T = TypeVar("T")

_KEYS = {"version", "warriors", "rounds", "seed", "positions", "halt_on", "rules", "breakpoints"}
_KEYS |= {"permute", "absent", "round", "step", "window"}
_BREAKPOINT_KEYS = {"addresses", "lines", "gutter", *(field.name for field in fields(BreakpointSettings))}
_KINDS = {int: "a whole number", bool: "true or false", str: "text", list: "a list", dict: "a table"}
_MAX_MESSAGES = 20
_MAX_STEP = 2**62
_MAX_DEPTH = 16
# Stands in for a warrior that has no file until the breakpoints are read, so that the numbering holds.
_NOWHERE = Path()


def read_workspace(path: Path, autosaved: bool = False) -> tuple[Workspace, list[str]]:
    """The workspace, and a message for each part that was left out, such as a warrior with no file.

    Saving over a file that gave messages would lose those parts, so the user must be asked first.
    An `autosaved` one may hold its warriors' texts, so they need no files, and it has no limit of size.
    """
    try:
        text = path.read_text("utf-8-sig", "replace") if autosaved else read_source(path).text
        document, damaged = parse(text)
    except OSError as error:
        raise WorkspaceError(f"{path} cannot be opened: {error.strerror}") from error
    if not document.keys() & _KEYS:
        raise WorkspaceError(f"{path} is not a workspace, or is damaged beyond reading")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise WorkspaceError(f"{path} was saved by a newer CoreWin-py; this one reads version {VERSION}")
    reader = _Reader(Path(os.path.realpath(path)).parent, need_files=not autosaved)
    reader.messages += [f"Line {number} is not valid TOML and was left out." for number in damaged]
    if type(version) is not int or version < 1:
        reader.messages.append(f"The version is missing or damaged; the file was read as version {VERSION}.")
    workspace = reader.workspace(document)
    messages = [terminal_text(message) for message in reader.messages[:_MAX_MESSAGES]]
    if len(reader.messages) > _MAX_MESSAGES:
        messages.append(f"There are {len(reader.messages) - _MAX_MESSAGES:,} more errors.")
    return workspace, messages


class _Reader:
    def __init__(self, folder: Path, need_files: bool) -> None:
        self.folder, self.need_files = folder, need_files
        self.bundled = bundled_paths()
        self.messages: list[str] = []

    def workspace(self, document: Table) -> Workspace:
        self.note_unknown(document, _KEYS)
        warriors = self.warriors(self.value(document, "warriors", list, []))
        rules = self.rules(self.value(document, "rules", dict, {}))
        entries = self.value(document, "breakpoints", list, [])
        absent = self.absent(self.value(document, "absent", list, []))
        breakpoints = tuple(self.breakpoints(entries, rules, len(warriors) + len(absent)))
        rounds = self.attempt("The number of rounds", 1, _number, document, "rounds", 1, MAX_ROUNDS, 1)
        workspace = Workspace(
            warriors,
            rules,
            rounds,
            self.value(document, "seed", int, None),
            self.attempt("The list of positions", None, _positions, document, rules, len(warriors)),
            breakpoints,
            self.halts(self.value(document, "halt_on", list, [])),
            self.value(document, "permute", bool, False),
            absent,
            self.attempt("The round", 1, _number, document, "round", 1, rounds, 1) - 1,
            self.attempt("The step", 0, _number, document, "step", 0, _MAX_STEP, 0),
            self.window(self.value(document, "window", dict, {})),
        )
        everyone = enumerate((*warriors, *absent))
        return workspace.without(*(index for index, path in everyone if path is _NOWHERE))

    def attempt(self, what: str, otherwise: T, read: Callable[..., T], *arguments: Any) -> T:
        try:
            return read(*arguments)
        except ValueError as error:
            self.messages.append(f"{what} was left out: {error}.")
            return otherwise

    def value(self, table: Table, key: str, kind: type, default: Any) -> Any:
        return self.attempt("A setting", default, _value, table, key, kind, default)

    def note_unknown(self, table: Table, known: set[str]) -> None:
        self.messages += [
            f"{quoted(key)} is not a setting and was left out." for key in table if key not in known
        ]

    def warriors(self, entries: list[Any]) -> tuple[Path, ...]:
        if len(entries) > MAX_WARRIORS:
            self.messages.append(f"Warriors past the limit of {MAX_WARRIORS:,} were left out.")
        return tuple(
            self.attempt(f"Warrior {number}", _NOWHERE, self.warrior, entry)
            for number, entry in enumerate(entries[:MAX_WARRIORS], 1)
        )

    def absent(self, entries: list[Any]) -> tuple[Path, ...]:
        return tuple(
            self.attempt("An absent warrior", _NOWHERE, self.path, each) for each in entries[:MAX_WARRIORS]
        )

    def warrior(self, entry: Any) -> Path:
        path = self.path(entry)
        # Path.is_file raises for a name that is too long.
        if self.need_files and not os.path.isfile(path):  # noqa: PTH113
            raise ValueError(f"there is no file {str(path)[:500]}")
        return path

    def path(self, entry: Any) -> Path:
        if (name := _value(entry, "bundled", str, None)) is not None:
            if name not in self.bundled:
                raise ValueError(f"no bundled warrior is called {quoted(name)}")
            return self.bundled[name]
        if "\0" in (name := _value(entry, "path", str)):
            raise ValueError("its path is not valid")
        return Path(os.path.normpath(self.folder / name))

    def window(self, tables: Table) -> dict[str, Table]:
        def read(name: str) -> Any:
            return {key: self.with_paths(each) for key, each in _value(tables, name, dict).items()}

        return {
            name: self.attempt(f"The table {quoted(name)}", dict[str, Any](), read, name) for name in tables
        }

    def with_paths(self, value: Any, depth: int = 0) -> Any:
        """A feature's value, with each `{ path = ... }` or `{ bundled = ... }` made into a Path."""
        if depth > _MAX_DEPTH:
            raise ValueError("it is nested too deeply")
        if isinstance(value, list):
            return [self.with_paths(each, depth + 1) for each in value]
        if not isinstance(value, dict):
            return value
        if value.keys() in ({"path"}, {"bundled"}) and isinstance(next(iter(value.values())), str):
            return self.path(value)
        return {key: self.with_paths(each, depth + 1) for key, each in value.items()}

    def rules(self, table: Table) -> Rules:
        known = {field.name for field in fields(Rules)}
        self.note_unknown(table, known)
        given = {key: value for key, value in table.items() if key in known}
        if isinstance(given.get("shape"), str):
            given["shape"] = self.attempt("The shape", None, parse_shape, given["shape"][:100])
        while True:
            try:
                return Rules(**given)
            except RulesError as error:
                if error.field not in given:
                    self.messages.append(f"The rules were left out: {error}.")
                    return Rules()
                self.messages.append(f"A rule was left out: {str(error)[:200]}.")
                del given[error.field]

    def breakpoints(self, entries: list[Any], rules: Rules, warriors: int) -> Iterator[SavedBreakpoint]:
        damaged = 0
        for number, entry in enumerate(entries, 1):
            if saved := self.attempt(f"Breakpoint {number}", None, _breakpoint, entry, rules, warriors):
                yield saved
            elif (damaged := damaged + 1) == MAX_ERRORS:
                self.messages.insert(0, f"Reading stopped after {MAX_ERRORS:,} damaged breakpoints.")
                return

    def halts(self, names: list[Any]) -> frozenset[str]:
        if any(name not in HALTS for name in names):
            self.messages.append(f"Halts other than {', '.join(HALTS)} were left out.")
        return frozenset(halt for halt in HALTS if halt in names)


def _value(table: Any, key: str, kind: type, default: Any = ...) -> Any:
    if not isinstance(table, dict):
        raise ValueError(f"expected a table, such as {{ {key} = ... }}")
    if key not in table:
        if default is ...:
            raise ValueError(f"{key} is missing")
        return default
    if type(table[key]) is not kind:
        raise ValueError(f"{key} must be {_KINDS[kind]}")
    return table[key]


def _number(table: Any, key: str, low: int, high: int, default: Any = ...) -> int:
    number: int = _value(table, key, int, default)
    if not low <= number <= high:
        raise ValueError(f"{key} must be from {low:,} to {high:,}")
    return number


def _positions(document: Table, rules: Rules, warriors: int) -> tuple[int, ...] | None:
    positions = _value(document, "positions", list, None)
    if positions is None:
        return None
    if len(positions) != warriors:
        raise ValueError("there must be one for each warrior")
    return tuple(_number({"each": each}, "each", 0, rules.core_size - 1) for each in positions)


def _breakpoint(entry: Any, rules: Rules, warriors: int) -> SavedBreakpoint:
    events = _value(entry, "events", list, ["execute"])
    if unknown := entry.keys() - _BREAKPOINT_KEYS:
        raise ValueError(f"{quoted(min(unknown))} is not a setting")
    if not all(isinstance(event, str) for event in events):
        raise ValueError("events must be a list of names")
    settings = BreakpointSettings(
        frozenset(events),
        _value(entry, "frequency", int, 1),
        _value(entry, "movable", bool, False),
        _value(entry, "test", str, None),
        _value(entry, "condition", str, None),
        _number(entry, "warrior", 1, warriors) - 1 if "warrior" in entry else None,
        _value(entry, "enabled", bool, True),
    )
    if errors := settings.check(rules):
        raise ValueError("; ".join(f"{field}: {message}" for field, message in errors.items()))
    addresses = tuple(
        (_number(run, "first", 0, MAX_CORE_SIZE - 1), _number(run, "count", 1, MAX_RANGE, 1))
        for run in _value(entry, "addresses", list, [])
    )
    lines = tuple(
        (
            _number(line, "warrior", 1, warriors) - 1,
            _number(line, "line", 1, MAX_TEXT),
            _number(line, "nth", 0, MAX_TEXT, 0),
        )
        for line in _value(entry, "lines", list, [])
    )
    if not addresses and not lines:
        raise ValueError("it has neither addresses nor lines")
    if sum(count for _, count in addresses) > MAX_RANGE:
        raise ValueError(f"it covers more than {MAX_RANGE:,} cells")
    return SavedBreakpoint(settings, addresses, lines, _value(entry, "gutter", bool, False))
