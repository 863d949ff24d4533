"""The assembler's front door."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from corewin_py.redcode.diagnostics import AssemblyError, Diagnostic
from corewin_py.redcode.files import NotSourceError, read_source
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.library import find_warrior
from corewin_py.redcode.limits import MAX_EXPANSION, MAX_TEXT
from corewin_py.redcode.rules import PRESETS, Rules
from corewin_py.redcode.shape import to_number, to_point
from corewin_py.redcode.stages import Assembly, run_stages
from corewin_py.redcode.warrior import Warrior

# Trying other presets is a courtesy, for sources within this share of the limits.
_TRIAL_SHARE = 0.02


def assemble(
    text: str, rules: Rules, warriors: int = 2, rounds: int = 1, *, path: Path | str | None = None
) -> Warrior:
    """Assemble a source, or raise AssemblyError. `warriors` and `rounds` feed WARRIORS and ROUNDS."""
    path = None if path is None else Path(path)
    assembly = run_stages(text, rules, warriors, rounds)
    if assembly.report.errors:
        raise _error(diagnose(assembly, rules, warriors, rounds), path)
    return assembly.warrior(path)


def assemble_file(path: Path | str, rules: Rules, warriors: int = 2, rounds: int = 1) -> Warrior:
    """Assemble a file, or a bundled warrior by name. One that cannot be opened raises OSError."""
    found = find_warrior(path)
    try:
        text = read_source(found).text
    except NotSourceError as error:
        raise AssemblyError([Diagnostic(1, 1, error.strerror or "")], found) from None
    return assemble(text, rules, warriors, rounds, path=found)


def assemble_line(
    text: str, rules: Rules, labels: Mapping[str, int] = MappingProxyType({}), address: int = 0
) -> Instruction:
    """Assemble one instruction for the cell at `address`. `labels` hold absolute addresses.

    Whatever a cell shows can be typed back, so the restrictions of '88 do not apply.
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
        raise _error(assembly.report.diagnostics, None)
    return assembly.program.code[0].instruction


def diagnose(assembly: Assembly, rules: Rules, warriors: int, rounds: int) -> list[Diagnostic]:
    """An assembly's diagnostics. The first error names a preset under which there would be none."""
    diagnostics = assembly.report.diagnostics
    if assembly.report.errors and (preset := _working_preset(assembly, rules, warriors, rounds)):
        index, first = next(each for each in enumerate(diagnostics) if each[1].severity == "error")
        how = "as X16, with the x16 preset" if preset == "x16" else f"with the {preset} preset"
        diagnostics[index] = replace(
            first, message=f"{first.message}; the file assembles {how}", preset=preset
        )
    return diagnostics


def _working_preset(assembly: Assembly, rules: Rules, warriors: int, rounds: int) -> str | None:
    report = assembly.report
    spent = max(len(assembly.text) / MAX_TEXT, 1 - min(report.lines_left, report.passes_left) / MAX_EXPANSION)
    if spent > _TRIAL_SHARE:
        return None
    names = [name for name in PRESETS if report.blames_rules or name in ("x16", "volume")]
    # Nearest first: the same size of core, and '94 before the other dialects.
    trials = {name: Rules.preset(name) for name in names}
    names.sort(key=lambda name: (trials[name].dialect != "94", trials[name].core_size != rules.core_size))
    for name in names:
        trial = run_stages(assembly.text, trials[name], warriors, rounds, share=_TRIAL_SHARE)
        # Real X16 has no modifiers: a source with them is '94 with a comma missing.
        if not trial.report.errors and not (name == "x16" and any(each.dot for each in trial.program.code)):
            return name
    return None


def _offset(target: int, address: int, rules: Rules) -> int:
    if rules.shape is None:
        return target - address
    to, at = to_point(target, rules.shape), to_point(address, rules.shape)
    return to_number((to[0] - at[0], to[1] - at[1], to[2] - at[2]), rules.shape)


def _error(diagnostics: list[Diagnostic], path: Path | None) -> AssemblyError:
    errors = [each for each in diagnostics if each.severity == "error"]
    return AssemblyError(errors, path, [each for each in diagnostics if each.severity == "warning"])
