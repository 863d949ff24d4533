"""From cells back to the source text, and from the source text to cells."""

from collections.abc import Sequence
from functools import cached_property

from corewin_py.debug.provenance import Origin, SourceLine
from corewin_py.mars.cells import decode
from corewin_py.mars.kernel.words import resize
from corewin_py.mars.probed import ProbedRound
from corewin_py.redcode import Instruction, Warrior
from corewin_py.redcode.shape import to_number, to_point


class Sources:
    """The loaded instructions of one round. The kernel numbers them from 1, in the order of the warriors."""

    def __init__(self, played: ProbedRound) -> None:
        self._played = played
        self.warriors: Sequence[Warrior] = played.warriors
        self._origins = [
            Origin(warrior, index)
            for warrior, each in enumerate(self.warriors)
            for index in range(len(each.instructions))
        ]
        self._texts = [warrior.source.split("\n") for warrior in self.warriors]

    def origin(self, number: int) -> Origin | None:
        return self._origins[number - 1] if number else None

    def origin_at(self, address: int) -> Origin | None:
        return self.origin(int(self._played.probe.provenance["origin"][address]))

    def numbers(self, warrior: int) -> slice:
        """The kernel's numbers for a warrior's instructions."""
        firsts = self._played.code.firsts
        return slice(int(firsts[warrior]) + 1, int(firsts[warrior + 1]) + 1)

    def line(self, origin: Origin | None) -> SourceLine | None:
        if origin is None or not self.warriors[origin.warrior].lines:
            return None
        line = self.warriors[origin.warrior].lines[origin.index]
        return SourceLine(origin.warrior, line, self._texts[origin.warrior][line - 1].strip())

    def labels(self, origin: Origin | None) -> tuple[str, ...]:
        labels = () if origin is None else self.warriors[origin.warrior].labels
        return labels[origin.index] if origin and labels else ()

    def indexes(self, warrior: int, line: int) -> list[int]:
        """The instructions that a line makes: more than one in a FOR block."""
        return [index for index, made_by in enumerate(self.warriors[warrior].lines) if made_by == line]

    def address(self, origin: Origin) -> int:
        """Where an instruction was loaded."""
        position, shape = self._played.positions[origin.warrior], self._played.rules.shape
        if shape is None:
            return (position + origin.index) % self._played.size
        x, y, z = to_point(position, shape)
        return to_number((x + origin.index, y, z), shape)

    @cached_property
    def loaded(self) -> dict[int, Origin]:
        return dict(zip(self.addresses, self._origins, strict=True))

    @cached_property
    def addresses(self) -> list[int]:
        return [self.address(origin) for origin in self._origins]

    @cached_property
    def instructions(self) -> list[Instruction]:
        """As they were loaded into this round's core, whose size may not be the one they were made for."""
        old, size = self._played.code.size, self._played.size
        cells = self._played.code.cells.tolist()
        return [decode(word, resize(a, old, size), resize(b, old, size)) for word, a, b in cells]

    def label_addresses(self, preferred: int | None) -> dict[str, int]:
        """Where each label was loaded. Of equal labels, the preferred warrior's or else the first's."""
        addresses: dict[str, int] = {}
        for address, origin in sorted(self.loaded.items(), key=lambda item: item[1].warrior != preferred):
            for label in self.labels(origin):
                addresses.setdefault(label, address)
        return addresses
