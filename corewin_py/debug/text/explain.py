"""The next instruction, explained in sentences."""

from collections.abc import Iterator

from corewin_py.debug.text.phrases import Phrases
from corewin_py.debug.views import Comparison, Preview
from corewin_py.redcode.instruction import Instruction, Mode, Opcode

_SIDE_EFFECTS = dict.fromkeys("<{", ", decremented first,") | dict.fromkeys(">}", ", incremented after,")


def explain(phrases: Phrases, preview: Preview) -> Iterator[str]:
    cell, name = preview.instruction, phrases.warrior(preview.warrior)
    yield f"{name} runs {phrases.instruction(cell)} at {phrases.address(preview.address)}."
    yield _operand(phrases, "A", cell.a_mode, cell.a, preview.a_pointer, preview.a_target)
    yield _operand(phrases, "B", cell.b_mode, cell.b, preview.b_pointer, preview.b_target)
    for fold in preview.folds:
        unfolded, folded = phrases.address(fold.unfolded), phrases.address(fold.folded)
        yield f"A limit folds the {fold.what} from {unfolded} to {folded}."
    if preview.compared:
        yield _comparison(phrases, preview)
    for change in preview.changes:
        before, after = phrases.instruction(change.before), phrases.instruction(change.after)
        yield f"{phrases.address(change.address)} changes from {before} to {after}."
    if preview.stores is not None:
        yield f"P-space cell {preview.stores[0]} gets {phrases.number(preview.stores[1])}."
    elif not preview.changes:
        yield "Core does not change."
    if preview.death is not None:
        yield f"The process dies: {preview.death}."
    else:
        onward, *children = map(phrases.address, preview.goes_to)
        yield f"The process goes to {', and a new one starts at '.join([onward, *children])}."


def _operand(phrases: Phrases, name: str, mode: Mode, number: int, pointer: int | None, target: int) -> str:
    if mode == Mode.IMMEDIATE:
        return f"{name} is the number {phrases.number(number)}; its target is this instruction."
    if pointer is None:
        return f"{name} points at {phrases.address(target)}."
    field = "A" if mode.symbol in "*{}" else "B"
    way = f"the {field}-field of {phrases.address(pointer)}{_SIDE_EFFECTS.get(mode.symbol, '')}"
    return f"{name} goes through {way} to {phrases.address(target)}."


def _comparison(phrases: Phrases, preview: Preview) -> str:
    opcode = preview.instruction.opcode

    def text(value: int | Instruction) -> str:
        if isinstance(value, Instruction):
            return phrases.instruction(value)
        # SLT takes -1 as the largest number, which only the unsigned form makes plain.
        return phrases.address(value) if opcode == Opcode.SLT else phrases.number(value)

    def describe(each: Comparison) -> str:
        if each.left is None:
            return f"the B-target's {each.field}-field, which is {text(each.right)}"
        pair = f"{text(each.left)} {'is less than' if opcode == Opcode.SLT else 'with'} {text(each.right)}"
        return f"{pair} (the B-target's {each.field}-field)" if each.field else pair

    values = ", and ".join(map(describe, preview.compared))
    if preview.compared[0].left is None:
        return f"It tests {values}{' before it is decremented' if opcode == Opcode.DJN else ''}."
    if opcode == Opcode.SLT:
        return f"It tests whether {values}."
    equal = all(each.left == each.right for each in preview.compared)
    return f"It compares {values}: they {'are equal' if equal else 'differ'}."
