"""When a source was written for other rules, finds the preset that it wants."""

from dataclasses import replace

from corewin_py.redcode.diagnostics import Diagnostic
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.limits import MAX_TEXT
from corewin_py.redcode.rules import PRESETS, Rules
from corewin_py.redcode.stages import Assembly, run_stages

# Trying other presets is a courtesy, for sources within this share of the limits.
_TRIAL_SHARE = 0.02


def diagnose(assembly: Assembly, rules: Rules, warriors: int, rounds: int) -> list[Diagnostic]:
    """An assembly's diagnostics. The first error names a preset under which there would be none."""
    diagnostics = assembly.report.diagnostics
    if assembly.report.errors:
        candidates = _nearest_first(rules) if assembly.report.blames_rules else ["volume", "x16"]
        if preset := _working_preset(assembly, candidates, warriors, rounds):
            index, first = next(each for each in enumerate(diagnostics) if each[1].severity == "error")
            how = "as X16, with the x16 preset" if preset == "x16" else f"with the {preset} preset"
            message = f"{first.message}; the file assembles {how}"
            diagnostics[index] = replace(first, message=message, preset=preset)
    elif _starts_on_data(assembly):
        word = assembly.program.code[0].statement.word
        preset = _working_preset(assembly, ["x16"], warriors, rounds)
        message = "execution starts at this DAT, since no ORG or END names a start"
        if preset:
            message += "; the file also assembles as X16, which starts after the DATs"
        diagnostics.append(Diagnostic(word.line, word.column, message, "warning", word.length, preset))
    return sorted(diagnostics, key=lambda each: (each.line, each.column))


def _starts_on_data(assembly: Assembly) -> bool:
    """Whether a warrior with code to run would die on its first step, for want of a start."""
    if assembly.program.start is not None or assembly.names.dialect.starts_after_data:
        return False
    is_data = [each.instruction.opcode is Opcode.DAT for each in assembly.program.code]
    return is_data[0] and not all(is_data)


def _nearest_first(rules: Rules) -> list[str]:
    def distance(name: str) -> tuple[bool, bool]:
        preset = Rules.preset(name)
        return preset.dialect != "94", preset.core_size != rules.core_size

    return sorted(PRESETS, key=distance)


def _working_preset(assembly: Assembly, candidates: list[str], warriors: int, rounds: int) -> str | None:
    if max(len(assembly.text) / MAX_TEXT, assembly.names.budget.used) > _TRIAL_SHARE:
        return None
    for name in candidates:
        trial = run_stages(
            assembly.text,
            Rules.preset(name),
            warriors,
            rounds,
            share=_TRIAL_SHARE,
            defines=assembly.names.defines,
        )
        # Real X16 has no modifiers: a source with them is '94 with a comma missing.
        if not trial.report.errors and not (name == "x16" and any(each.dot for each in trial.program.code)):
            return name
    return None
