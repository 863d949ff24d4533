"""Writes a warrior as text: pMARS's listing, and the load file."""

from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.shape import format_number
from corewin_py.redcode.warrior import Warrior


def listing(warrior: Warrior, rules: Rules) -> str:
    """What `pmars -r 0` prints for a warrior. The name and author are as the source gave them."""
    old = rules.dialect == "88"
    starts_inside = warrior.start < len(warrior.instructions)
    lines = [f'Program "{warrior.name}" (length {len(warrior.instructions)}) by "{warrior.author}"', ""]
    if starts_inside and not old:
        lines.append("       ORG      START")
    traced = {each.index for each in warrior.breaks}
    for offset, instruction in enumerate(warrior.instructions):
        label, mark = "START" if offset == warrior.start else "", "T" if offset in traced else ""
        lines.append(f"{label:7}{_columns(instruction, rules)}{mark:>5}")
    if starts_inside and old:
        lines.append("       END      START")
    return "\n".join(lines) + "\n\n"


def load_file(warrior: Warrior, rules: Rules) -> str:
    """The warrior without labels or macros, laid out as by `pmars -A`. It assembles to the same code."""
    lines = [f"{'':7}{_columns(instruction, rules)}{'':5}" for instruction in warrior.instructions]
    if rules.dialect == "88":
        lines.append(_pseudo_op("END", warrior.start))
    else:
        pin = [] if warrior.pin is None else [_pseudo_op("PIN", warrior.pin)]
        lines = [_pseudo_op("ORG", warrior.start), *lines, *pin, f"{'':7}END"]
    return "\n".join(lines) + "\n"


def _pseudo_op(name: str, number: int) -> str:
    return f"{'':7}{name:8}{number:6}"


def _columns(instruction: Instruction, rules: Rules) -> str:
    a, b = (format_number(field, rules.core_size, rules.shape) for field in (instruction.a, instruction.b))
    name = instruction.opcode.name + ("" if rules.dialect == "88" else f".{instruction.modifier.name}")
    return f"{name:7}{instruction.a_mode.symbol}{a:>6}, {instruction.b_mode.symbol}{b:>6}"
