"""Which instructions get code of their own. This decides speed and compile time, never a result.

Together the closest forms cover about 95% of the instructions that published warriors run.
"""

from collections.abc import Iterable
from functools import cache
from itertools import product

from corewin_py.mars.encoding import FORM_SHIFT, pack
from corewin_py.redcode.instruction import Mode, Modifier, Opcode

# An opcode, a modifier, an A-mode and a B-mode. None leaves that part to be decoded as it runs.
Form = tuple[int | None, int | None, int | None, int | None]


def _group(opcodes: str, modifiers: str = "?", a_modes: str = "?", b_modes: str = "?") -> Iterable[Form]:
    modes = {mode.symbol: mode for mode in Mode}
    return product(
        [Opcode[name] for name in opcodes.split()],
        [Modifier.__members__.get(name) for name in modifiers.split()],
        [modes.get(symbol) for symbol in a_modes],
        [modes.get(symbol) for symbol in b_modes],
    )


FORMS: tuple[Form, ...] = (
    (None, None, None, None),
    *_group("MOV", "I", "#$@<>*{}", "$@<>*{}"),
    *_group("SPL JMP", "?", "#$@", "$<>{}"),
    *_group("DAT", "?", "$<>", "$<>"),
    *_group("DJN", "B F", "$", "#<>{}"),
    *_group("DJN", "F", "#", "<"),
    *_group("JMZ JMN", "B F", "$", "$@"),
    *_group("ADD SUB", "A AB", "#", "$"),
    *_group("ADD SUB", "F", "$", "$"),
    *_group("CMP SEQ SNE", "I", "$", "$"),
    *_group("MOV ADD SPL JMP DAT DJN JMZ"),
)
_NUMBERS = {form: number for number, form in enumerate(FORMS)}


@cache
def word_of(opcode: int, modifier: int, a_mode: int, b_mode: int) -> int:
    """An instruction's word, with the number of the closest form that fits it."""
    # Where an operand's target goes unused, # does no more than $ does, and can share its code.
    a_runs_as = max(a_mode, Mode.DIRECT) if opcode == Opcode.DAT else a_mode
    b_runs_as = max(b_mode, Mode.DIRECT) if opcode in (Opcode.SPL, Opcode.JMP, Opcode.DAT) else b_mode
    fitting = product((opcode, None), (modifier, None), (a_runs_as, None), (b_runs_as, None))
    closest = min((each for each in fitting if each in _NUMBERS), key=lambda form: form.count(None))
    return (_NUMBERS[closest] << FORM_SHIFT) | pack(opcode, modifier, a_mode, b_mode)
