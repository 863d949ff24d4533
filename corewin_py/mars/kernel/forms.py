"""Which instructions get code of their own. This decides speed and compile time, never a result."""

from collections.abc import Iterable
from functools import cache
from itertools import product

from corewin_py.mars.kernel.words import FORM_SHIFT, pack
from corewin_py.redcode.instruction import Mode, Modifier, Opcode

# An opcode, a modifier, an A-mode and a B-mode. None leaves that part to be decoded as it runs.
Pattern = tuple[int | None, int | None, int | None, int | None]


class Forms:
    """A numbered list of patterns, of which the first fits every instruction."""

    def __init__(self, *groups: Iterable[Pattern]) -> None:
        self.patterns: list[Pattern] = [(None, None, None, None), *(p for group in groups for p in group)]
        self._numbers = {pattern: number for number, pattern in enumerate(self.patterns)}
        self.word = cache(self._word)

    def _word(self, opcode: int, modifier: int, a_mode: int, b_mode: int) -> int:
        """The instruction's word, with the number of the closest pattern that fits it."""
        fitting = product((opcode, None), (modifier, None), (a_mode, None), (b_mode, None))
        closest = min((p for p in fitting if p in self._numbers), key=lambda pattern: pattern.count(None))
        return self._numbers[closest] << FORM_SHIFT | pack(opcode, modifier, a_mode, b_mode)


def _group(opcodes: str, modifiers: str = "?", a_modes: str = "?", b_modes: str = "?") -> Iterable[Pattern]:
    modes = {mode.symbol: mode for mode in Mode}
    return product(
        [Opcode[name] for name in opcodes.split()],
        [Modifier.__members__.get(name) for name in modifiers.split()],
        [modes.get(symbol) for symbol in a_modes],
        [modes.get(symbol) for symbol in b_modes],
    )


_ALL = "#$@<>*{}"

DUEL = Forms(
    _group("MOV", "I", _ALL, _ALL),
    _group("SPL JMP", "?", _ALL, _ALL),
    _group("DAT MOV ADD SUB JMZ JMN DJN CMP SEQ SNE SLT"),
    _group("ADD SUB", "A B AB F", "#$", "#$"),
    _group("DJN JMZ JMN", "A B F", "$", _ALL),
    _group("CMP SEQ SNE", "I", "$", "$"),
)

GENERAL = Forms(
    _group("MOV", "I", _ALL, _ALL),
    _group("SPL JMP", "?", "#$@", "?"),
    _group("DAT ADD DJN"),
)
