"""From cells to the source text, and from the source text to cells."""

from functools import cached_property

import numpy as np

from corewin_py.debug.provenance import Origin, SourceLine
from corewin_py.mars.recorded_round import Array, RecordedRound
from corewin_py.mars.recorded_round.loaded import LoadedCode
from corewin_py.redcode.instruction import Instruction


class Sources:
    """The loaded instructions of one round, with their lines and labels. A hand-built warrior may have none.

    It keeps no reference to the round, so an answer that holds it does not keep the core in memory.
    """

    def __init__(self, recorded: RecordedRound) -> None:
        self.warriors = recorded.warriors
        self._code = LoadedCode(recorded)

    def origin(self, number: int) -> Origin | None:
        """The loaded instruction that the round's records know by this number."""
        return Origin(*self._code.locate(number)) if number else None

    def number(self, origin: Origin) -> int:
        return self._code.numbers(origin.warrior)[origin.index]

    def numbers(self, warrior: int) -> range:
        return self._code.numbers(warrior)

    def address(self, origin: Origin) -> int:
        """Where an instruction was loaded."""
        return self._code.address(self.number(origin))

    def instruction(self, origin: Origin) -> Instruction:
        """An instruction as it was loaded."""
        return self._code.instruction(self.number(origin))

    def loaded_at(self, address: int) -> Origin | None:
        return self.origin(self._code.by_address.get(address, 0))

    def line_number(self, origin: Origin) -> int | None:
        lines = self.warriors[origin.warrior].lines
        return lines[origin.index] if lines else None

    def line(self, origin: Origin | None) -> SourceLine | None:
        if origin is None or (line := self.line_number(origin)) is None:
            return None
        return SourceLine(origin.warrior, line, self._texts[origin.warrior][line - 1].strip())

    def line_of(self, number: int) -> SourceLine | None:
        """The line of an origin number."""
        return self.line(self.origin(number))

    def indexes(self, warrior: int, line: int) -> list[int]:
        """The instructions that a line makes, in order. A line in a FOR block makes several."""
        return self._indexes.get((warrior, line), [])

    def labels(self, origin: Origin | None) -> tuple[str, ...]:
        if origin is None:
            return ()
        labels = self.warriors[origin.warrior].labels
        return labels[origin.index] if labels else ()

    def find_label(self, label: str, preferred: int | None) -> Origin | None:
        """The instruction with a label. If several warriors have it: the preferred one's, or the first's."""
        indexes = self.labelled.get(label, {})
        warrior = preferred if preferred in indexes else next(iter(indexes), None)
        return None if warrior is None else Origin(warrior, indexes[warrior])

    @cached_property
    def labelled(self) -> dict[str, dict[int, int]]:
        """For each label, the warriors that have it and the index of its instruction in each."""
        found: dict[str, dict[int, int]] = {}
        for number, warrior in enumerate(self.warriors):
            for index, labels in enumerate(warrior.labels):
                for label in labels:
                    found.setdefault(label, {}).setdefault(number, index)
        return found

    @cached_property
    def addresses(self) -> Array:
        """Where each instruction was loaded, by origin number. Number 0 has -1."""
        numbers = (number for warrior in range(len(self.warriors)) for number in self.numbers(warrior))
        return np.array([-1, *map(self._code.address, numbers)], np.int64)

    @cached_property
    def _texts(self) -> list[list[str]]:
        return [warrior.source.split("\n") for warrior in self.warriors]

    @cached_property
    def _indexes(self) -> dict[tuple[int, int], list[int]]:
        made: dict[tuple[int, int], list[int]] = {}
        for number, warrior in enumerate(self.warriors):
            for index, line in enumerate(warrior.lines):
                made.setdefault((number, line), []).append(index)
        return made
