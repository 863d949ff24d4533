"""Checking a warrior on its way into the kernel, which trusts every number that it is given.

The assembler's warriors pass unchanged. Those built or altered by hand may hold anything.
"""

from dataclasses import replace
from enum import IntEnum
from operator import index
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import quoted
from corewin_py.redcode.instruction import Instruction, Mode, Modifier, Opcode
from corewin_py.redcode.limits import MAX_CORE_SIZE
from corewin_py.redcode.rules import Rules, RulesError
from corewin_py.redcode.warrior import Warrior

Member = TypeVar("Member", bound=IntEnum)

# A tournament loads the same warriors again and again. These are immutable throughout, and known by identity
# because hashing one would cost as much as checking it.
_checked: WeakValueDictionary[int, Warrior] = WeakValueDictionary()


def loadable(warrior: Warrior, rules: Rules) -> Warrior:
    """The warrior, or an immutable copy with its numbers reduced by the core size. Raises Refusal."""
    if not isinstance(warrior, Warrior):
        raise Refusal(f"a {type(warrior).__name__} is not a Warrior")
    if id(warrior) not in _checked:
        try:
            warrior = warrior if _is_normal(warrior) else _normalised(warrior, rules)
        except (TypeError, ValueError) as error:
            raise Refusal(f"the warrior {quoted(str(warrior.name))} is not valid: {error}") from None
        _checked[id(warrior)] = warrior
    if len(warrior.instructions) > rules.max_length:
        raise RulesError(
            "max_length",
            f"of {rules.max_length:,} is too short for {quoted(warrior.name)}, "
            f"which has {len(warrior.instructions):,} instructions",
        )
    return warrior


def _is_normal(warrior: Warrior) -> bool:
    size = warrior.core_size
    return (
        type(size) is type(warrior.start) is int
        and 0 <= warrior.start < size <= MAX_CORE_SIZE
        and type(warrior.name) is type(warrior.author) is str
        and (warrior.pin is None or type(warrior.pin) is int)
        and type(warrior.instructions) is tuple
        and all(
            type(each) is Instruction
            and type(each.opcode) is Opcode
            and type(each.modifier) is Modifier
            and type(each.a_mode) is type(each.b_mode) is Mode
            and type(each.a) is type(each.b) is int
            and 0 <= each.a < size
            and 0 <= each.b < size
            for each in warrior.instructions
        )
        and _source_fits(warrior, len(warrior.instructions))
    )


def _source_fits(warrior: Warrior, length: int) -> bool:
    """Whether the lines, labels and breaks still describe so many instructions."""
    lines = warrior.lines
    return (
        all(type(each) is tuple for each in (lines, warrior.labels, warrior.breaks))
        and type(warrior.source) is str
        and len(lines) in (0, length)
        and len(warrior.labels) in (0, length)
        and (not lines or 1 <= min(lines) <= max(lines) <= warrior.source.count("\n") + 1)
        and all(0 <= each.index < len(lines) for each in warrior.breaks)
    )


def _normalised(warrior: Warrior, rules: Rules) -> Warrior:
    size = rules.core_size if warrior.core_size is None else _whole(warrior.core_size, "core_size")
    if not 1 <= size <= MAX_CORE_SIZE:
        raise ValueError(f"core_size must be from 1 to {MAX_CORE_SIZE:,}")
    if not (isinstance(warrior.name, str) and isinstance(warrior.author, str)):
        raise ValueError("name and author must be text")
    instructions = tuple(_instruction(each, number, size) for number, each in enumerate(warrior.instructions))
    if not _source_fits(warrior, len(instructions)):
        warrior = replace(warrior, source="", lines=(), labels=(), breaks=())
    return replace(
        warrior,
        start=_whole(warrior.start, "start") % size,
        instructions=instructions,
        pin=None if warrior.pin is None else _whole(warrior.pin, "pin"),
        core_size=size,
    )


def _instruction(given: Any, number: int, size: int) -> Instruction:
    if not isinstance(given, Instruction):
        raise ValueError(f"instructions[{number}] is a {type(given).__name__}, not an Instruction")
    where = f"instructions[{number}]"
    return Instruction(
        _member(Opcode, given.opcode, f"{where}.opcode"),
        _member(Modifier, given.modifier, f"{where}.modifier"),
        _member(Mode, given.a_mode, f"{where}.a_mode"),
        _whole(given.a, f"{where}.a") % size,
        _member(Mode, given.b_mode, f"{where}.b_mode"),
        _whole(given.b, f"{where}.b") % size,
    )


def _member(kind: type[Member], value: Any, name: str) -> Member:
    if not 0 <= _whole(value, name) < len(kind):
        raise ValueError(f"{name} must be from 0 to {len(kind) - 1}")
    return kind(index(value))


def _whole(value: Any, name: str) -> int:
    try:
        return int(index(value))
    except TypeError:
        raise ValueError(f"{name} must be a whole number, not a {type(value).__name__}") from None
