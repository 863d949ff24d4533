"""Tab completion of commands, names and files."""

import glob
import os
import re
from collections.abc import Iterable

from corewin_py.base.refusal import Refusal
from corewin_py.debug.console.breakpoints import KEYWORDS
from corewin_py.debug.console.commands import COMMANDS, find
from corewin_py.debug.stop import HALTS
from corewin_py.redcode.dialect import words
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.rules import Rules

_COMMAND_NAMES = tuple(command.name for command in COMMANDS)
_KEYWORDS_OF = {"break": (*KEYWORDS, *HALTS), "delete": ("all", *HALTS), "seek": ("cycle", "round")}


def complete(line: str, rules: Rules, names: Iterable[str]) -> tuple[int, list[str]]:
    """Where the word being typed starts in `line`, and the ways to complete it."""
    first, blank, rest = line.lstrip().partition(" ")
    if not blank:
        opcodes = [opcode.lower() for opcode in words(rules).opcodes]
        return len(line) - len(first), _starting(first.lower(), [*_COMMAND_NAMES, *opcodes])
    try:
        name = find(first).name
    except Refusal:
        name = ""
    if name in ("load", "write"):
        stem = rest.lstrip()
        bundled = _starting(stem, bundled_paths()) if name == "load" else []
        return len(line) - len(stem), _files(stem) + bundled
    stem = re.split(r"\W", rest)[-1]
    choices = (
        _COMMAND_NAMES
        if name == "help"
        else (*names, "pc", "live", *rules.constants(), *_KEYWORDS_OF.get(name, ()))
    )
    return len(line) - len(stem), _starting(stem, choices)


def _starting(stem: str, choices: Iterable[str]) -> list[str]:
    return sorted({choice for choice in choices if choice.startswith(stem)})


def _files(stem: str) -> list[str]:
    if "\0" in stem:
        return []
    # Plain strings, since a Path would normalise what was typed.
    found = glob.glob(glob.escape(os.path.expanduser(stem)) + "*")  # noqa: PTH111, PTH207
    return sorted(path + os.sep * os.path.isdir(path) for path in found)  # noqa: PTH112
