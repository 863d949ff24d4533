"""From cells back to the source text, and from the source text to cells."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from corewin_py.debug.provenance import Origin, SourceLine
from corewin_py.mars.cells import decode
from corewin_py.mars.encoding import resize
from corewin_py.mars.layout import Array
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.redcode import Instruction, Warrior
from corewin_py.redcode.shape import to_number, to_point


class Sources:
    """The loaded instructions of one round. The kernel numbers them from 1, in the order of the warriors.

    It does not hold on to the round, so an answer that keeps it does not keep the core.
    """

    def __init__(self, played: RecordedRound) -> None:
        self.warriors: Sequence[Warrior] = played.warriors
        self._code, self._positions = played.code, played.positions
        self._size, self._shape = played.size, played.rules.shape
        self._firsts: list[int] = played.code.firsts.tolist()
        self._origins = [
            Origin(warrior, index)
            for warrior, each in enumerate(self.warriors)
            for index in range(len(each.instructions))
        ]
        self._texts = [warrior.source.split("\n") for warrior in self.warriors]

    def origin(self, number: int) -> Origin | None:
        return self._origins[number - 1] if number else None

    def origins(self, warrior: int) -> list[Origin]:
        return self._origins[self._firsts[warrior] : self._firsts[warrior + 1]]

    def numbers(self, warrior: int) -> slice:
        """The kernel's numbers for a warrior's instructions."""
        return slice(self._firsts[warrior] + 1, self._firsts[warrior + 1] + 1)

    def line(self, origin: Origin | None) -> SourceLine | None:
        if origin is None or not self.warriors[origin.warrior].lines:
            return None
        line = self.warriors[origin.warrior].lines[origin.index]
        return SourceLine(origin.warrior, line, self._texts[origin.warrior][line - 1].strip())

    def labels(self, origin: Origin | None) -> tuple[str, ...]:
        labels = () if origin is None else self.warriors[origin.warrior].labels
        return labels[origin.index] if origin and labels else ()

    def indexes(self, warrior: int, line: int) -> list[int]:
        """The instructions that a line makes, in order: more than one in a FOR block."""
        return self._indexes.get((warrior, line), [])

    def address(self, origin: Origin) -> int:
        """Where an instruction was loaded."""
        position = self._positions[origin.warrior]
        if self._shape is None:
            return (position + origin.index) % self._size
        x, y, z = to_point(position, self._shape)
        return to_number((x + origin.index, y, z), self._shape)

    def instruction(self, origin: Origin) -> Instruction:
        """As it was loaded into this round's core, whose size may not be the one it was made for."""
        return self._instructions[self._firsts[origin.warrior] + origin.index]

    @cached_property
    def loaded(self) -> dict[int, Origin]:
        return {self.address(origin): origin for origin in self._origins}

    @cached_property
    def on_lines(self) -> Array:
        """The addresses of the loaded instructions that have a source line."""
        return np.array([at for at, each in self.loaded.items() if self.warriors[each.warrior].lines])

    def label_addresses(self, preferred: int | None) -> dict[str, int]:
        """Where each label was loaded. Of equal labels, the preferred warrior's or else the first's."""
        addresses: dict[str, int] = {}
        for address, origin in sorted(self.loaded.items(), key=lambda item: item[1].warrior != preferred):
            for label in self.labels(origin):
                addresses.setdefault(label, address)
        return addresses

    @cached_property
    def _instructions(self) -> list[Instruction]:
        old, size, cells = self._code.size, self._size, self._code.cells.tolist()
        return [decode(word, resize(a, old, size), resize(b, old, size)) for word, a, b in cells]

    @cached_property
    def _indexes(self) -> dict[tuple[int, int], list[int]]:
        made: dict[tuple[int, int], list[int]] = {}
        for warrior, each in enumerate(self.warriors):
            for index, line in enumerate(each.lines):
                made.setdefault((warrior, line), []).append(index)
        return made
