"""The next instruction, explained in sentences."""

from collections.abc import Iterator

from corewin_py.debug.text.phrases import Phrases
from corewin_py.debug.views import Preview
from corewin_py.redcode import Mode

_SIDE_EFFECTS = dict.fromkeys("<{", ", decremented first,") | dict.fromkeys(">}", ", incremented after,")


def explain(phrases: Phrases, preview: Preview) -> Iterator[str]:
    cell, name = preview.instruction, phrases.warrior(preview.warrior)
    yield f"{name} runs {phrases.instruction(cell)} at {phrases.address(preview.address)}."
    yield _operand(phrases, "A", cell.a_mode, cell.a, preview.a_pointer, preview.a_target)
    yield _operand(phrases, "B", cell.b_mode, cell.b, preview.b_pointer, preview.b_target)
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
