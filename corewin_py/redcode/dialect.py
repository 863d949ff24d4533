"""The dialects of Redcode, as tables that drive one assembler."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from corewin_py.redcode.instruction import Mode, Modifier, Opcode
from corewin_py.redcode.rules import Rules

PSEUDO_OPS = ("EQU", "FOR", "ROF", "ORG", "END", "PIN")
MODES = {mode.symbol: mode for mode in Mode}
_ALL_MODES = "".join(MODES)

# The default modifier when A is immediate, when only B is, and when neither is.
Defaults = tuple[Modifier, Modifier, Modifier]


def _opcodes(names: str) -> list[Opcode]:
    return [Opcode[name] for name in names.split()]


_AB, _B, _F, _I = Modifier.AB, Modifier.B, Modifier.F, Modifier.I
_DEFAULTS: dict[Opcode, Defaults] = {
    **dict.fromkeys(_opcodes("MOV CMP SEQ SNE"), (_AB, _B, _I)),
    **dict.fromkeys(_opcodes("ADD SUB MUL DIV MOD"), (_AB, _B, _F)),
    **dict.fromkeys(_opcodes("SLT LDP STP"), (_AB, _B, _B)),
    **dict.fromkeys(_opcodes("JMP JMZ JMN DJN SPL XCH FLP TRN"), (_B, _B, _B)),
    **dict.fromkeys(_opcodes("DAT NOP"), (_F, _F, _F)),
}


@dataclass(frozen=True)
class Dialect:
    """What a dialect accepts, and what it fills in where the source leaves something out."""

    title: str
    opcodes: Mapping[str, Opcode]
    defaults: Mapping[Opcode, Defaults]
    one_operand: frozenset[Opcode]  # these need one operand only
    missing_b: Mode = Mode.DIRECT
    refused: frozenset[str] = frozenset()  # reserved words and symbols of '94 that it does not have
    allowed_modes: Mapping[Opcode, tuple[str, str]] = field(default_factory=dict)  # for A and B; default: all
    no_effect: frozenset[str] = frozenset()  # accepted with a warning that they do nothing
    blanks_separate: bool = False  # a blank may stand for the comma between operands
    operands_optional: bool = False
    registers: bool = True
    starts_after_data: bool = False
    header_colon: bool = False  # `; name: x`

    def default_modifier(self, opcode: Opcode, a_mode: Mode, b_mode: Mode) -> Modifier:
        return self.defaults[opcode][0 if a_mode is Mode.IMMEDIATE else 1 if b_mode is Mode.IMMEDIATE else 2]

    def modes(self, opcode: Opcode) -> tuple[str, str]:
        return self.allowed_modes.get(opcode, (_ALL_MODES, _ALL_MODES))


_94 = Dialect(
    title="ICWS'94",
    opcodes={opcode.name: opcode for opcode in Opcode if opcode <= Opcode.STP},
    defaults=_DEFAULTS,
    one_operand=frozenset(_opcodes("DAT JMP SPL NOP TRN")),
)
_88 = replace(
    _94,
    title="ICWS'88",
    refused=frozenset({"MUL", "DIV", "MOD", "SEQ", "SNE", "NOP", "LDP", "STP", "ORG", "PIN", *".>*{}"}),
    allowed_modes={
        Opcode.DAT: ("#<", "#<"),
        **dict.fromkeys(_opcodes("MOV ADD SUB CMP"), ("#$@<", "$@<")),
        **dict.fromkeys(_opcodes("JMP JMZ JMN DJN SPL"), ("$@<", "#$@<")),
    },
)
_X16 = Dialect(
    title="X16",
    opcodes={
        **_94.opcodes,
        "XCH": Opcode.XCH,
        "FLP": Opcode.FLP,
        **dict.fromkeys(("HCF", "HCL"), Opcode.DAT),
        **dict.fromkeys(("INC", "DEC"), Opcode.NOP),
    },
    defaults={
        **_DEFAULTS,
        Opcode.MOV: (_AB, _I, _I),
        **dict.fromkeys(_opcodes("CMP SEQ SNE"), (_AB, _B, _B)),
    },
    one_operand=frozenset(Opcode),
    missing_b=Mode.IMMEDIATE,
    no_effect=frozenset({"INC", "DEC"}),
    blanks_separate=True,
    operands_optional=True,
    registers=False,
    starts_after_data=True,
    header_colon=True,
)
_DIALECTS = {"94": _94, "88": _88, "x16": _X16}


def dialect_of(rules: Rules) -> Dialect:
    """The rules' dialect, with TRN if the core has a shape."""
    dialect = _DIALECTS[rules.dialect]
    return (
        dialect if rules.shape is None else replace(dialect, opcodes={**dialect.opcodes, "TRN": Opcode.TRN})
    )


def targets_pmars(rules: Rules) -> bool:
    """Whether pMARS can play under these rules at all, so that its limitations are worth a warning."""
    return rules.shape is None and rules.dialect != "x16"


@dataclass(frozen=True)
class Words:
    """The words that a source may use under some rules. Only the constants are case sensitive."""

    opcodes: tuple[str, ...]
    pseudo_ops: tuple[str, ...]
    modifiers: tuple[str, ...]
    modes: tuple[str, ...]
    constants: tuple[str, ...]
    directives: tuple[str, ...] = ("redcode", "name", "author", "assert", "break", "trace", "debug")


def words(rules: Rules) -> Words:
    """The words of the rules' dialect, for highlighting and completion."""
    dialect = dialect_of(rules)
    refused = dialect.refused | (set() if rules.pspace_size else {"LDP", "STP"})
    return Words(
        opcodes=tuple(name for name in dialect.opcodes if name not in refused),
        pseudo_ops=tuple(name for name in PSEUDO_OPS if name not in refused),
        modifiers=() if "." in refused else tuple(modifier.name for modifier in Modifier),
        modes=tuple(symbol for symbol in MODES if symbol not in refused),
        constants=(*rules.constants(), "CURLINE"),
    )
