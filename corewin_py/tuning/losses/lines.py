"""How the analysis shows and names a line of a warrior's source."""

from functools import lru_cache

from corewin_py.redcode.warrior import Warrior

_LONGEST_CODE = 60


def line_code(warrior: Warrior, line: int) -> str:
    """A line without its comment, and with single blanks: `gate dat 1, 12`."""
    code = " ".join(_source_lines(warrior.source)[line - 1].partition(";")[0].split())
    return code if len(code) <= _LONGEST_CODE else f"{code[: _LONGEST_CODE - 1]}…"


def line_text(warrior: Warrior, line: int) -> str:
    """For a table: `9: gate dat 1, 12`."""
    return f"{line}: {line_code(warrior, line)}"


def line_name(warrior: Warrior, line: int) -> str:
    """For a sentence: `'gate' (line 9)`, or without a label `line 13 (mov *bptr, >gate)`."""
    if labels := warrior.labels[warrior.lines.index(line)]:
        return f"'{labels[-1]}' (line {line})"
    return f"line {line} ({line_code(warrior, line)})"


@lru_cache(maxsize=64)
def _source_lines(source: str) -> list[str]:
    return source.split("\n")
