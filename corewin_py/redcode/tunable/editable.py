"""A source whose constants and instructions can both vary.

A variant is a tuple of whole numbers: a value for each tuned constant, and then one for each site, which is a
place where a line can be edited. Its code is found without running the assembler, as with a `Template`.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise
from typing import Any, NamedTuple

from corewin_py.redcode.assembler.stages import run_stages
from corewin_py.redcode.dialect import dialect_of
from corewin_py.redcode.instruction import Instruction, Mode, Modifier, Opcode
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.tunable.template import Template
from corewin_py.redcode.tunable.written import Operand, written_lines
from corewin_py.redcode.warrior import Warrior

# A swap's site holds one of these. Labels either move with their instructions, or stay where they are.
NO_SWAP, SWAP_LINES, SWAP_INSTRUCTIONS = range(3)
# Each order of the lines has a template of its own. Past so many, they are forgotten.
_MAX_TEMPLATES = 500


class Place(Enum):
    """What a site changes."""

    OPERATION = auto()  # the opcode and the modifier
    A = auto()
    B = auto()
    SWAP = auto()  # with the next line


class Site(NamedTuple):
    """One of a variant's numbers: what it changes, and where. `lines` has two for a swap."""

    place: Place
    lines: tuple[int, ...]


def operation_value(opcode: Opcode, modifier: Modifier) -> int:
    return opcode * len(Modifier) + modifier


def operation_of(value: int) -> tuple[Opcode, Modifier]:
    return Opcode(value // len(Modifier)), Modifier(value % len(Modifier))


def operand_value(mode: Mode, number: int | None = None) -> int:
    """`number` is 0..size-1, or None for the expression that is written."""
    return (0 if number is None else number + 1) * len(Mode) + mode


def operand_of(value: int) -> Operand:
    number, mode = divmod(value, len(Mode))
    return Operand(Mode(mode), number - 1 if number else None)


class EditableSource:
    """A warrior's source, the EQUs that vary, and the lines that may be edited. It may be pickled.

    `sites` are by their index in a variant, and `unedited` is their part of the original's.
    """

    def __init__(
        self, original: Warrior, rules: Rules, names: Sequence[str], lines: Collection[int], rounds: int
    ) -> None:
        self._source, self._rules, self._names, self._rounds = original.source, rules, tuple(names), rounds
        self.written = {
            each.line: each
            for each in written_lines(run_stages(original.source, rules, 2, rounds))
            if each.line in lines
        }
        sites = [
            Site(place, (line,)) for line in self.written for place in (Place.OPERATION, Place.A, Place.B)
        ]
        sites += [
            Site(Place.SWAP, pair) for pair in _neighbours(original.source) if {*pair} <= {*self.written}
        ]
        self.sites = dict(enumerate(sites, len(names)))
        self.index_of = {(site.place, site.lines[0]): index for index, site in self.sites.items()}
        self.unedited = tuple(_unedited(site, self.written[site.lines[0]].instruction) for site in sites)
        self._templates: dict[tuple[tuple[int, int], ...], Template] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_templates": {}}

    def edited(self, values: Sequence[int]) -> list[int]:
        """The indexes of the sites at which a variant differs from the original."""
        pairs = zip(self.sites, values[len(self._names) :], self.unedited, strict=True)
        return [index for index, value, unedited in pairs if value != unedited]

    def parts(self, values: Sequence[int], line: int) -> tuple[Opcode, Modifier, Operand, Operand]:
        """A line's opcode, modifier and operands in a variant."""
        first = self.index_of[Place.OPERATION, line]
        opcode, modifier = operation_of(values[first])
        a, b = operand_of(values[first + 1]), operand_of(values[first + 2])
        dialect = dialect_of(self._rules)
        if "." in dialect.refused:
            modifier = dialect.default_modifier(opcode, a.mode, b.mode)
        return opcode, modifier, a, b

    def warrior(self, values: Sequence[int]) -> Warrior | None:
        """A variant's code, or None if its text would not assemble. Only the code follows the values."""
        lines, swaps = self._edits(values)
        swapped = [line for index, _ in swaps for line in self.sites[index].lines]
        if len(set(swapped)) < len(swapped):
            return None
        warrior = self._template(swaps).warrior(values[: len(self._names)])
        if warrior is None or not lines:
            return warrior
        moved = dict(zip(swapped, (swapped[at ^ 1] for at in range(len(swapped))), strict=True))
        edited = {moved.get(line, line): self.parts(values, line) for line in lines}
        dialect, code = dialect_of(self._rules), list(warrior.instructions)
        for offset, line in enumerate(warrior.lines):
            if line in edited:
                (opcode, modifier, a, b), old = edited[line], code[offset]
                a_modes, b_modes = dialect.modes(opcode)
                if a.mode.symbol not in a_modes or b.mode.symbol not in b_modes:
                    return None
                a_number = old.a if a.number is None else a.number
                b_number = old.b if b.number is None else b.number
                code[offset] = Instruction(opcode, modifier, a.mode, a_number, b.mode, b_number)
        return replace(warrior, instructions=tuple(code))

    def text(self, values: Sequence[int]) -> str:
        """A variant's source, with its edits but with the constants as they were."""
        lines, swaps = self._edits(values)
        rows = self._source.split("\n")
        dialect, size = dialect_of(self._rules), self._rules.core_size
        for line in lines:
            opcode, modifier, *operands = self.parts(values, line)
            a, b = (_signed(each, size) for each in operands)
            written = self.written[line]
            rows[line - 1] = written.labels + written.statement(opcode, modifier, a, b, dialect)
        return "\n".join(self._swapped(rows, swaps))

    def _edits(self, values: Sequence[int]) -> tuple[set[int], tuple[tuple[int, int], ...]]:
        """The lines whose instructions a variant changes, and the index and value of each of its swaps."""
        edited = {index: self.sites[index] for index in self.edited(values)}
        swaps = tuple((index, values[index]) for index, site in edited.items() if site.place is Place.SWAP)
        return {site.lines[0] for site in edited.values() if site.place is not Place.SWAP}, swaps

    def _template(self, swaps: tuple[tuple[int, int], ...]) -> Template:
        if (template := self._templates.get(swaps)) is None:
            if len(self._templates) >= _MAX_TEMPLATES:
                self._templates.clear()
            text = "\n".join(self._swapped(self._source.split("\n"), swaps))
            template = self._templates[swaps] = Template(text, self._rules, self._names, 2, self._rounds)
        return template

    def _swapped(self, rows: list[str], swaps: Sequence[tuple[int, int]]) -> list[str]:
        for index, how in swaps:
            upper, lower = (line - 1 for line in self.sites[index].lines)
            one, other = (self.written[row + 1].labels * (how == SWAP_INSTRUCTIONS) for row in (upper, lower))
            rows[upper], rows[lower] = one + rows[lower][len(other) :], other + rows[upper][len(one) :]
        return rows


def _neighbours(source: str) -> Iterator[tuple[int, int]]:
    """The pairs of lines that have only comments and blank lines between them."""
    return pairwise(line for line, row in enumerate(source.split("\n"), 1) if row.partition(";")[0].strip())


def _unedited(site: Site, instruction: Instruction) -> int:
    return {
        Place.OPERATION: operation_value(instruction.opcode, instruction.modifier),
        Place.A: operand_value(instruction.a_mode),
        Place.B: operand_value(instruction.b_mode),
        Place.SWAP: NO_SWAP,
    }[site.place]


def _signed(operand: Operand, size: int) -> Operand:
    number = operand.number
    return Operand(operand.mode, number - size) if number is not None and number > size // 2 else operand
