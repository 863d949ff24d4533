"""Commands that change core, the queues or the battle."""

import re
from dataclasses import replace
from functools import partial

from corewin_py.debug.console.call import Call, Question, Runs
from corewin_py.redcode import Refusal, assemble, assemble_file
from corewin_py.redcode.dialect import dialect_of
from corewin_py.redcode.text import counted

_WORD = re.compile(r"(?<!\S)[A-Za-z]{3}(?!\w)")


def find_opcode(call: Call, text: str) -> int | None:
    """Where an instruction begins in the text."""
    opcodes = dialect_of(call.debugger.rules).opcodes
    return next((word.start() for word in _WORD.finditer(text) if word[0].upper() in opcodes), None)


def enter(call: Call, instruction: str) -> None:
    call.debugger.set_cell(call.cursor, instruction)
    call.show(call.cursor)
    call.cursor = call.after(call.cursor)


def edit(call: Call, text: str) -> None:
    runs, instruction = _range_and_instruction(call, text)
    if instruction:
        _fill(call, instruction, runs=runs)
    else:
        _ask_for_cell(call, runs)


def _ask_for_cell(call: Call, runs: Runs) -> None:
    call.cursor = runs[0][0]
    call.show(call.cursor)
    call.question = Question(f"{call.phrases.address(call.cursor)}: ", partial(_edit_cell, runs=runs))


def _edit_cell(call: Call, instruction: str, runs: Runs) -> None:
    if not instruction:
        return
    (first, count), *rest = runs
    call.cursor = first
    enter(call, instruction)
    if count > 1:
        rest.insert(0, ((first + 1) % call.debugger.core_size, count - 1))
    if rest:
        _ask_for_cell(call, rest)


def fill(call: Call, text: str) -> None:
    runs, instruction = _range_and_instruction(call, text)
    if instruction:
        _fill(call, instruction, runs=runs)
    else:
        call.question = Question("fill with: ", partial(_fill, runs=runs))


def _fill(call: Call, instruction: str, runs: Runs) -> None:
    if not instruction:
        return
    for first, count in runs:
        call.debugger.fill(first, count, instruction)
    call.cursor = runs[0][0]
    call.show(call.cursor)
    if (total := sum(count for _, count in runs)) > 1:
        call.say(f"Filled {total:,} cells.")


def _range_and_instruction(call: Call, text: str) -> tuple[Runs, str]:
    start = find_opcode(call, text)
    return call.cells(text[:start]), "" if start is None else text[start:]


def new(call: Call, text: str) -> None:
    count = len(call.debugger.status().warriors)
    number = call.number(text, 1, least=1)
    if number > count + 1:
        raise Refusal(f"the battle has {counted(count, 'warrior')}, so a new one is number {count + 1}")
    call.debugger.add_process(number - 1, call.cursor)
    call.say(f"{call.phrases.warrior(number - 1)} has a new process at {call.phrases.address(call.cursor)}.")


def load(call: Call, text: str) -> None:
    match = call.debugger.match
    count = len(match.warriors) + 1
    added = assemble_file(call.path(text), match.rules, count, match.rounds)
    # The others are assembled again, since WARRIORS has changed.
    others = [
        assemble(each.source, match.rules, count, match.rounds, path=each.path) for each in match.warriors
    ]
    call.debugger.reload(replace(match, warriors=(*others, added), positions=None, permute=False))
    call.say(*(warning.text(added.path) for warning in added.warnings))
    call.cursor = call.debugger.positions[-1]
    call.say(
        f"Warrior {count} is {added.name}, at {call.phrases.address(call.cursor)}. The round starts again."
    )


def clear(call: Call, _: str) -> None:
    call.debugger.clear()
    call.say("Core is empty, and no process is left.")


def randomise(call: Call, text: str) -> None:
    call.debugger.randomise(call.number(text) if text else None)
    call.say("Core is full of random numbers.")
