"""The functions that assemble a text, a file or a single line."""

from collections.abc import Mapping, Sequence
from operator import index
from pathlib import Path
from types import MappingProxyType
from typing import SupportsIndex

from corewin_py.redcode.assembler.advice import diagnose
from corewin_py.redcode.assembler.stages import run_stages
from corewin_py.redcode.collection import find_one
from corewin_py.redcode.diagnostics import AssemblyError, Diagnostic
from corewin_py.redcode.files import NotSourceError, SourceFile
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.shape import to_number, to_point
from corewin_py.redcode.warrior import Warrior

Defines = Mapping[str, SupportsIndex | str]


def assemble(
    text: str,
    rules: Rules,
    warriors: int = 2,
    rounds: int = 1,
    *,
    path: Path | str | None = None,
    defines: Defines | None = None,
) -> Warrior:
    """Assemble a source, or raise AssemblyError.

    `warriors` and `rounds` are the values of WARRIORS and ROUNDS. `defines` replaces the text of the EQUs
    that it names, each with a whole number or with text; a name that is not an EQU is an error.
    """
    path = None if path is None else Path(path)
    assembly = run_stages(text, rules, warriors, rounds, defines=_as_text(defines or {}))
    diagnostics = diagnose(assembly, rules, warriors, rounds)
    if assembly.report.errors:
        raise assembly_error(diagnostics, path)
    return assembly.warrior(path, diagnostics)


def assemble_file(
    path: Path | str, rules: Rules, warriors: int = 2, rounds: int = 1, *, defines: Defines | None = None
) -> Warrior:
    """Assemble a file, a member of an archive, or a bundled warrior. Raises OSError if it cannot be read."""
    found, file = read_warrior(path)
    return assemble(file.text, rules, warriors, rounds, path=found, defines=defines)


def read_warrior(path: Path | str) -> tuple[Path, SourceFile]:
    """Find and read a warrior's file. Raises AssemblyError if it is not text or is too large."""
    found = find_one(path)
    try:
        return found.path, found.read()
    except NotSourceError as error:
        raise AssemblyError([Diagnostic(1, 1, error.strerror or "")], found.path) from None


def assemble_line(
    text: str, rules: Rules, labels: Mapping[str, int] = MappingProxyType({}), address: int = 0
) -> Instruction:
    """Assemble one instruction for the cell at `address`. `labels` hold absolute addresses.

    The restrictions of ICWS'88 do not apply, so that whatever a cell shows can be typed back in.
    """
    if rules.dialect == "88":
        rules = rules.replace(dialect="94")
    offsets = {name: _offset(target, address, rules) for name, target in labels.items() if name in text}
    assembly = run_stages(text, rules, 2, 1, labels=offsets)
    if assembly.expansion.length != 1:
        raise AssemblyError(
            [Diagnostic(1, 1, "one instruction is expected, such as MOV.I $0, $1", length=len(text))]
        )
    if assembly.report.errors:
        raise assembly_error(assembly.report.diagnostics, None)
    return assembly.program.code[0].instruction


def _as_text(defines: Defines) -> dict[str, str]:
    return {name: value if isinstance(value, str) else f"{index(value):d}" for name, value in defines.items()}


def _offset(target: int, address: int, rules: Rules) -> int:
    if rules.shape is None:
        return target - address
    to, at = to_point(target, rules.shape), to_point(address, rules.shape)
    return to_number((to[0] - at[0], to[1] - at[1], to[2] - at[2]), rules.shape)


def assembly_error(diagnostics: Sequence[Diagnostic], path: Path | None) -> AssemblyError:
    errors = [each for each in diagnostics if each.severity == "error"]
    return AssemblyError(errors, path, [each for each in diagnostics if each.severity == "warning"])
