"""Commands that change core, the queues or the battle."""

import re
from dataclasses import replace
from functools import partial

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import counted
from corewin_py.debug.console.context import Context, Question, Ranges
from corewin_py.redcode.assembler.assemble import assemble, assemble_file
from corewin_py.redcode.dialect import dialect_of

_WORD = re.compile(r"(?<!\S)[A-Za-z]{3}(?!\w)")


def find_opcode(context: Context, text: str) -> int | None:
    """Where an instruction begins in the text."""
    opcodes = dialect_of(context.debugger.rules).opcodes
    return next((word.start() for word in _WORD.finditer(text) if word[0].upper() in opcodes), None)


def enter(context: Context, instruction: str) -> None:
    context.debugger.set_cell(context.cursor, instruction)
    context.show(context.cursor)
    context.cursor = context.after(context.cursor)


def edit(context: Context, text: str) -> None:
    ranges, instruction = _range_and_instruction(context, text)
    if instruction:
        _fill(context, instruction, ranges=ranges)
    else:
        _ask_for_cell(context, ranges)


def _ask_for_cell(context: Context, ranges: Ranges) -> None:
    context.cursor = ranges[0][0]
    context.show(context.cursor)
    context.question = Question(
        f"{context.phrases.address(context.cursor)}: ", partial(_edit_cell, ranges=ranges)
    )


def _edit_cell(context: Context, instruction: str, ranges: Ranges) -> None:
    if not instruction:
        return
    (first, count), *rest = ranges
    context.cursor = first
    enter(context, instruction)
    if count > 1:
        rest.insert(0, ((first + 1) % context.debugger.core_size, count - 1))
    if rest:
        _ask_for_cell(context, rest)


def fill(context: Context, text: str) -> None:
    ranges, instruction = _range_and_instruction(context, text)
    if instruction:
        _fill(context, instruction, ranges=ranges)
    else:
        context.question = Question("fill with: ", partial(_fill, ranges=ranges))


def _fill(context: Context, instruction: str, ranges: Ranges) -> None:
    if not instruction:
        return
    for first, count in ranges:
        context.debugger.fill(first, count, instruction)
    context.cursor = ranges[0][0]
    context.show(context.cursor)
    if (total := sum(count for _, count in ranges)) > 1:
        context.say(f"Filled {total:,} cells.")


def _range_and_instruction(context: Context, text: str) -> tuple[Ranges, str]:
    start = find_opcode(context, text)
    return context.cells(text[:start]), "" if start is None else text[start:]


def new(context: Context, text: str) -> None:
    count = len(context.debugger.status().warriors)
    number = context.number(text, 1, least=1)
    if number > count + 1:
        raise Refusal(f"the battle has {counted(count, 'warrior')}, so a new one is number {count + 1}")
    context.debugger.add_process(number - 1, context.cursor)
    phrases = context.phrases
    context.say(f"{phrases.warrior(number - 1)} has a new process at {phrases.address(context.cursor)}.")


def load(context: Context, text: str) -> None:
    match = context.debugger.match
    count = len(match.warriors) + 1
    added = assemble_file(context.path(text), match.rules, count, match.rounds)
    # The others are assembled again, since WARRIORS has changed. One built by hand has no source.
    others = [
        assemble(each.source, match.rules, count, match.rounds, path=each.path) if each.source else each
        for each in match.warriors
    ]
    context.debugger.reload(replace(match, warriors=(*others, added), positions=None, permute=False))
    context.say(*(warning.text(added.path) for warning in added.warnings))
    context.cursor = context.debugger.positions[-1]
    address = context.phrases.address(context.cursor)
    context.say(f"Warrior {count} is {added.name}, at {address}. The round starts again.")


def place(context: Context, text: str) -> None:
    warrior, where = context.warrior_and_rest(text)
    context.cursor = context.address(where)
    context.debugger.place(warrior, context.cursor)
    context.say(context.phrases.placed(warrior))


def clear(context: Context, _: str) -> None:
    context.debugger.clear()
    context.say("Core is empty, and no process is left.")


def randomise(context: Context, text: str) -> None:
    context.debugger.randomise(context.number(text) if text else None)
    context.say("Core is full of random numbers.")
