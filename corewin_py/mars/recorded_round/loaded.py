"""The instructions that a round was loaded with."""

from bisect import bisect_left
from functools import cached_property

from corewin_py.mars.addresses import address_after
from corewin_py.mars.cells import decode
from corewin_py.mars.encoding import resize
from corewin_py.mars.recorded_round.round import RecordedRound
from corewin_py.redcode.instruction import Instruction


class LoadedCode:
    """Every warrior's instructions, by origin number: from 1, in the order of the warriors. 0 means none.

    It keeps no reference to the round, so holding one does not keep a large core in memory.
    """

    def __init__(self, recorded: RecordedRound) -> None:
        self._code, self._positions = recorded.code, recorded.positions
        self._size, self._shape = recorded.size, recorded.rules.shape
        self._firsts: list[int] = recorded.code.firsts.tolist()

    def numbers(self, warrior: int) -> range:
        """The origin numbers of a warrior's instructions."""
        return range(self._firsts[warrior] + 1, self._firsts[warrior + 1] + 1)

    def locate(self, number: int) -> tuple[int, int]:
        """The warrior that an origin number belongs to, and the index among its instructions."""
        warrior = bisect_left(self._firsts, number) - 1
        return warrior, number - 1 - self._firsts[warrior]

    def address(self, number: int) -> int:
        """Where an instruction was loaded."""
        warrior, index = self.locate(number)
        return address_after(self._positions[warrior], index, self._size, self._shape)

    def instruction(self, number: int) -> Instruction:
        """An instruction as it was loaded, with its fields adjusted to this round's core size."""
        word, a, b = self._code.cells[number - 1].item()
        return decode(word, resize(a, self._code.size, self._size), resize(b, self._code.size, self._size))

    @cached_property
    def by_address(self) -> dict[int, int]:
        """The origin number of what was loaded at each address."""
        return {self.address(number): number for number in range(1, self._firsts[-1] + 1)}
