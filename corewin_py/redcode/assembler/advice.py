"""Finds the rules that a source was written for, when they are not the present ones."""

from dataclasses import replace

from corewin_py.redcode.assembler.reader import read
from corewin_py.redcode.assembler.stages import Assembly, run_stages
from corewin_py.redcode.diagnostics import Diagnostic
from corewin_py.redcode.dialect import dialect_of
from corewin_py.redcode.files import WEB_PAGE, is_web_page
from corewin_py.redcode.hills import preset_of_tag
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.limits import MAX_TEXT
from corewin_py.redcode.rules import PRESETS, Rules
from corewin_py.redcode.warrior import Warrior

# Other presets are tried only for a source within this share of the limits, so that errors stay quick.
_TRIAL_SHARE = 0.02
_X16_ONLY = {"HCF", "HCL", "XCH", "FLP", "INC", "DEC"}


def diagnose(assembly: Assembly, rules: Rules, warriors: int, rounds: int) -> list[Diagnostic]:
    """An assembly's diagnostics in the order of the text, with advice added."""
    report = assembly.report
    diagnostics = report.diagnostics
    if report.errors and is_web_page(assembly.text):
        first = next(each for each in diagnostics if each.severity == "error")
        return [replace(first, message=WEB_PAGE)]
    if report.errors:
        candidates = _nearest_first(assembly, rules) if report.depends_on_rules else ["volume", "x16"]
        if assembly.names.markers.found:  # `![4,8,12]` would pass for a vector.
            candidates = []
        if preset := _working_preset(assembly, candidates, warriors, rounds):
            index, first = next(each for each in enumerate(diagnostics) if each[1].severity == "error")
            how = "as X16, with the x16 preset" if preset == "x16" else f"with the {preset} preset"
            message = f"{first.message}; the file assembles {how}"
            diagnostics[index] = replace(first, message=message, preset=preset)
        else:
            diagnostics = [report.with_remedy(each) for each in diagnostics]
    elif _starts_on_data(assembly):
        word = assembly.program.code[0].statement.word
        preset = _working_preset(assembly, ["x16"], warriors, rounds)
        message = "execution starts at this DAT, since no ORG or END names a start"
        if preset:
            message += "; the file also assembles as X16, which starts after the DATs"
        diagnostics.append(Diagnostic(word.line, word.column, message, "warning", word.length, preset))
    return sorted(diagnostics, key=lambda each: (each.line, each.column))


def preset_advice(warrior: Warrior, rules: Rules) -> list[Diagnostic]:
    """Signs that a warrior was written for another preset, although it assembles under these rules."""
    if warnings := [each for each in warrior.warnings if each.preset]:
        return warnings
    source = read(warrior.source, dialect_of(rules))
    preset = preset_of_tag(source.tag)
    # `;redcode-94` is also used for any '94 code, so it counts only where the core size is not the usual one.
    if (
        preset is None
        or preset == rules.preset_name
        or (preset == "94" and rules.core_size == Rules().core_size)
    ):
        return []
    if run_stages(warrior.source, Rules.preset(preset), 2, 100, share=_TRIAL_SHARE).report.errors:
        return []  # Some hills changed their rules, and kept their tags.
    message = f"its ;redcode line names a hill with the {preset} rules"
    return [Diagnostic(source.rows.start, 1, message, "warning", preset=preset)]


def _starts_on_data(assembly: Assembly) -> bool:
    """Whether a warrior with code to run would die on its first step, because it names no start."""
    if assembly.program.start is not None or assembly.names.dialect.starts_after_data:
        return False
    is_data = [each.instruction.opcode is Opcode.DAT for each in assembly.program.code]
    return is_data[0] and not all(is_data)


def _nearest_first(assembly: Assembly, rules: Rules) -> list[str]:
    """The presets: first the one that the source's tag names, then those with the same core size."""
    tagged = preset_of_tag(assembly.source.tag)

    def distance(name: str) -> tuple[bool, bool, bool]:
        preset = Rules.preset(name)
        return name != tagged, preset.dialect == "x16", preset.core_size != rules.core_size

    # Any long warrior assembles under Fortress's rules, which is no sign that it was written for them.
    return sorted((name for name in PRESETS if name != "fortress" or name == tagged), key=distance)


def _working_preset(assembly: Assembly, candidates: list[str], warriors: int, rounds: int) -> str | None:
    """The first of the candidates under which the source has no errors."""
    if max(len(assembly.text) / MAX_TEXT, assembly.names.budget.used) > _TRIAL_SHARE:
        return None
    for name in candidates:
        rules, defines = Rules.preset(name), assembly.names.defines
        trial = run_stages(assembly.text, rules, warriors, rounds, share=_TRIAL_SHARE, defines=defines)
        if not trial.report.errors and (name != "x16" or _may_be_for_x16(trial)):
            return name
    return None


def _may_be_for_x16(trial: Assembly) -> bool:
    """Whether a source that assembles as X16 may be meant for it, and does not just lack commas."""
    statements, tag = trial.expansion.statements, trial.source.tag
    if preset_of_tag(tag) == "x16" or any(each.word.text.upper() in _X16_ONLY for each in statements):
        return True
    # The real X16 assembler has no modifiers, pseudo-ops or `;redcode` line.
    has_pseudo_ops = trial.names.equs or any(each.offset is None for each in statements)
    return tag is None and not has_pseudo_ops and not any(each.dot for each in trial.program.code)
