"""The small changes that a player would try next. Those that cannot alter behaviour are left out."""

from collections.abc import Iterator
from itertools import groupby
from math import gcd
from random import Random

from corewin_py.redcode.dialect import words
from corewin_py.redcode.instruction import Mode, Modifier, Opcode
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.tunable.editable import (
    NO_SWAP,
    SWAP_INSTRUCTIONS,
    SWAP_LINES,
    EditableSource,
    Place,
    operand_of,
    operand_value,
    operation_value,
)
from corewin_py.tuning.optimiser.space import Space, Values, log_uniform

# New numbers for a variant, each after its index. Most moves have one.
Move = tuple[tuple[int, int], ...]


def _opcodes(names: str) -> list[Opcode]:
    return [Opcode[name] for name in names.split()]


def _modifiers(names: str) -> list[Modifier]:
    return [Modifier[name] for name in names.split()]


# Opcodes that can stand in for each other.
_RELATED = [
    _opcodes(names)
    for names in ("ADD SUB", "MUL DIV MOD", "JMP JMZ JMN DJN", "SEQ SNE SLT", "JMP SPL NOP", "DAT SPL")
]
# The modifiers that each opcode tells apart. Those not listed ignore theirs.
_MODIFIERS = {
    **dict.fromkeys(_opcodes("MOV SEQ SNE"), _modifiers("A B AB BA F X I")),
    **dict.fromkeys(_opcodes("ADD SUB MUL DIV MOD SLT"), _modifiers("A B AB BA F X")),
    **dict.fromkeys(_opcodes("LDP STP"), _modifiers("A B AB BA")),
    **dict.fromkeys(_opcodes("JMZ JMN DJN"), _modifiers("A B F")),
}
# The operands whose targets an opcode ignores, so that all they can do is decrement or increment a cell.
_SPARE = {
    **dict.fromkeys(_opcodes("DAT NOP"), (Place.A, Place.B)),
    **dict.fromkeys(_opcodes("JMP SPL"), (Place.B,)),
}
_COUNTING = (Mode.B_PREDECREMENT, Mode.B_POSTINCREMENT, Mode.A_PREDECREMENT, Mode.A_POSTINCREMENT)
# The shares of a spare operand's numbers that are nearby cells, and imp steps. The rest are any cell.
_NEARBY, _IMP_STEPS = 0.5, 0.1
_NEAR = 16
_IMP_POINTS = (3, 7)


def moved(values: Values, move: Move) -> Values:
    changed = list(values)
    for index, value in move:
        changed[index] = value
    return tuple(changed)


class Moves:
    """The moves from a variant of one source. Some may give a variant that does not assemble."""

    def __init__(self, source: EditableSource, space: Space, start: Values, rules: Rules) -> None:
        self._source, self._space, self._start, self._size = source, space, start, rules.core_size
        allowed = words(rules)
        self._modes = [mode for mode in Mode if mode.symbol in allowed.modes]
        self._counting = [mode for mode in _COUNTING if mode in self._modes]
        self._opcodes, self._has_modifiers = allowed.opcodes, bool(allowed.modifiers)

    def listed(self, values: Values) -> list[Move]:
        """Every change of one mode, modifier or opcode, every swap, and the undoing of each edit so far."""
        source, found = self._source, self.undoing(values)
        for index, site in source.sites.items():
            if site.place is Place.SWAP:
                labelled = any(source.written[line].labels.strip() for line in site.lines)
                choices = [NO_SWAP, SWAP_LINES] + [SWAP_INSTRUCTIONS] * labelled
            elif site.place is Place.OPERATION:
                choices = list(self._operations(values, site.lines[0]))
            else:
                choices = self._operands(values, index)
            found += [((index, value),) for value in choices if value != values[index]]
        return list(dict.fromkeys(found))

    def undoing(self, values: Values) -> list[Move]:
        """The moves that put one constant, one site or one whole line back as it was."""
        single = [(index, value) for index, value in enumerate(self._start) if value != values[index]]
        by_line = groupby(single, lambda each: self.lines_of((each,)) or each)
        return list(dict.fromkeys([*((each,) for each in single), *(tuple(group) for _, group in by_line)]))

    def lines_of(self, move: Move) -> set[int]:
        """The lines whose instructions a move changes."""
        sites = self._source.sites
        return {line for index, _ in move if index in sites for line in sites[index].lines}

    def drawn(self, values: Values, count: int, random: Random) -> list[Move]:
        """So many random moves of the kinds that are too many to list: for constants and spare operands."""
        spare = [index for index in self._source.sites if self._is_free(values, index)]
        constants = [index for index, allowed in enumerate(self._space.ranges) if len(allowed) > 1]
        moves: list[Move] = []
        for _ in range(count if spare or constants else 0):
            # The player marked the constants, so they get half of the draws however long the warrior is.
            if constants and (not spare or random.random() < 0.5):
                index = random.choice(constants)
                moves.append(((index, self._space.changed(index, values[index], [values], random)),))
            else:
                moves.append(self._use_of_spare(values, random.choice(spare), random))
        return [move for move in moves if all(values[index] != value for index, value in move)]

    def paired(self, values: Values, count: int, random: Random) -> list[Move]:
        """So many random pairs of moves, which may gain together where neither does alone."""
        listed = self.listed(values)
        moves = listed + self.drawn(values, max(count, len(listed)), random)
        pairs = (random.choice(moves) + random.choice(moves) for _ in range(count if moves else 0))
        return [tuple(sorted(dict(pair).items())) for pair in pairs]

    def _operations(self, values: Values, line: int) -> Iterator[int]:
        opcode, modifier, _, _ = self._source.parts(values, line)
        opcode = Opcode.SEQ if opcode is Opcode.CMP else opcode
        if self._has_modifiers:
            yield from (
                operation_value(opcode, each) for each in _MODIFIERS.get(opcode, ()) if each != modifier
            )
        related = [other for group in _RELATED if opcode in group for other in group if other is not opcode]
        for other in related:
            if other not in _MODIFIERS:
                modifiers = [Modifier.F if other in (Opcode.DAT, Opcode.NOP) else Modifier.B]
            else:
                modifiers = (
                    [modifier] if opcode in _MODIFIERS or not self._has_modifiers else _MODIFIERS[other]
                )
            other = Opcode.CMP if other is Opcode.SEQ and "SEQ" not in self._opcodes else other
            if other.name in self._opcodes:
                yield from (operation_value(other, each) for each in modifiers)

    def _operands(self, values: Values, index: int) -> list[int]:
        now, modes = operand_of(values[index]), self._modes
        if self._is_spare(values, index):
            modes = self._counting + [Mode.IMMEDIATE] * (now.mode in _COUNTING)
        return [operand_value(mode, now.number) for mode in modes]

    def _is_spare(self, values: Values, index: int) -> bool:
        place, (line, *_) = self._source.sites[index]
        return place in _SPARE.get(self._source.parts(values, line)[0], ())

    def _is_free(self, values: Values, index: int) -> bool:
        """Whether an operand may be given another number. A label or an expression is never replaced."""
        place, (line, *_) = self._source.sites[index]
        is_spare = self._is_spare(values, index) or (
            place in (Place.A, Place.B) and operand_of(values[index]).number is not None
        )
        return is_spare and self._source.written[line].is_number(place is Place.B)

    def _use_of_spare(self, values: Values, index: int, random: Random) -> Move:
        kind, size = random.random(), self._size
        imp_steps = [pow(points, -1, size) for points in _IMP_POINTS if gcd(points, size) == 1]
        if kind < _NEARBY:
            number = random.choice((-1, 1)) * log_uniform(_NEAR, random)
        elif kind < _NEARBY + _IMP_STEPS and imp_steps:
            number = random.choice(imp_steps) * random.choice((1, 2))
        else:
            number = random.randrange(size)
        move = ((index, operand_value(random.choice(self._counting), number % size)),)
        line = self._source.sites[index].lines[0]
        if self._source.parts(values, line)[0] is Opcode.JMP and random.random() < 0.5:
            # A DJN jumps too, and decrements a whole stream of cells. Neither half of this gains by itself.
            operation = self._source.index_of[Place.OPERATION, line]
            return ((operation, operation_value(Opcode.DJN, Modifier.F)), *move)
        return move
