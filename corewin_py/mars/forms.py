"""Which instructions get machine code of their own. This decides speed and compile time, never a result.

A form is an opcode, a modifier and two modes. Those listed here are the ones that ran most often in random
pairings of 540 published warriors, mostly from the `94nop` hill, and make up 99% of their instructions.
A few more are those that evolved `nano` and `tiny` warriors use.
"""

from functools import cache
from itertools import product

from corewin_py.mars.encoding import FORM_SHIFT, pack
from corewin_py.redcode.instruction import Mode, Modifier, Opcode

# An opcode, a modifier, an A-mode and a B-mode. None leaves that part to be decoded as it runs.
Form = tuple[int | None, int | None, int | None, int | None]

# The pairs of modes for each operation. Evolved warriors use every kind of MOV.I.
_COMMON = {
    "MOV.AB": "## #$",
    "MOV.B": "$#",
    "MOV.F": "$> @$",
    "MOV.I": " ".join(a + b for a in "#$@<>*{}" for b in "$@<>*{}"),
    "SPL": "#$ #@ #< #> #* #{ #} $$ $< $> ${ $} @$ @< @> @{ @} *> {> {} }{",
    "JMP": "#$ #< $$ $< $> ${ $} @$ @< @>",
    "DAT": "$$ $< $> ${ $} <$ << <> <{ >$ >< >> >} {< {> {{ }> }}",
    "DJN.A": "#< #> $$ $< $> ${ $} <{",
    "DJN.B": "$# $$ $@ $< $> ${ $}",
    "DJN.F": "#< #{ $$ $< $> ${ $} @< @{ @} <{",
    "JMZ.A": "$@ $* @$",
    "JMZ.B": "$# $$ $@ $}",
    "JMZ.F": "#{ $$ $@ $< $> $* @@",
    "JMN.A": "$$",
    "JMN.B": "$$ $@ $*",
    "JMN.F": "$@ $< $>",
    "ADD.A": "#$ #{",
    "ADD.AB": "## #$ #@ {}",
    "ADD.F": "$$ $@ <<",
    "ADD.X": "$$",
    "SUB.AB": "#$",
    "SUB.B": "$@",
    "SUB.BA": "}$",
    "SUB.F": "#$ $$ $@ *@",
    "SUB.X": "#$ *@",
    "MUL.B": "{<",
    "SEQ.AB": "#@",
    "SEQ.F": "$$ @#",
    "SEQ.I": "$$ $@ <$ >$ }>",
    "SNE.A": "$$",
    "SNE.I": "$$ *@",
    "SLT.AB": "#$",
    "SLT.B": "$# @#",
}
_ANY_MODES = ("SPL", "DAT", "DJN", "JMP", "JMZ")


def _form(operation: str, modes: str) -> Form:
    opcode, _, modifier = operation.partition(".")
    by_symbol = {mode.symbol: mode for mode in Mode}
    return (
        Opcode[opcode],
        Modifier.__members__.get(modifier),
        by_symbol.get(modes[0]),
        by_symbol.get(modes[1]),
    )


FORMS: tuple[Form, ...] = (
    (None, None, None, None),
    *(_form(operation, modes) for operation, pairs in _COMMON.items() for modes in pairs.split()),
    *(_form(operation, "??") for operation in _ANY_MODES),
)
_NUMBERS = {form: number for number, form in enumerate(FORMS)}


@cache
def word_of(opcode: int, modifier: int, a_mode: int, b_mode: int) -> int:
    """An instruction's word, with the number of the closest form that runs it."""
    fitting = product(*((part, None) for part in _simplest_equivalent(opcode, modifier, a_mode, b_mode)))
    closest = min((each for each in fitting if each in _NUMBERS), key=lambda form: form.count(None))
    return (_NUMBERS[closest] << FORM_SHIFT) | pack(opcode, modifier, a_mode, b_mode)


def _simplest_equivalent(opcode: int, modifier: int, a_mode: int, b_mode: int) -> tuple[int, int, int, int]:
    """Instructions that behave alike share a form. A test holds each to the reference interpreter."""
    if opcode == Opcode.CMP:
        opcode = Opcode.SEQ
    if modifier == Modifier.I and opcode not in (Opcode.MOV, Opcode.SEQ, Opcode.SNE):
        modifier = Modifier.F
    if opcode in (Opcode.JMZ, Opcode.JMN, Opcode.DJN):  # These look only at the B-target.
        uncrossed: dict[int, int] = {Modifier.AB: Modifier.B, Modifier.BA: Modifier.A, Modifier.X: Modifier.F}
        modifier = uncrossed.get(modifier, modifier)
    # Where an operand's target goes unused, # does no more than $ does.
    if a_mode == Mode.IMMEDIATE and opcode == Opcode.DAT:
        a_mode = Mode.DIRECT
    if b_mode == Mode.IMMEDIATE and opcode in (Opcode.SPL, Opcode.JMP, Opcode.DAT, Opcode.NOP):
        b_mode = Mode.DIRECT
    return opcode, modifier, a_mode, b_mode
