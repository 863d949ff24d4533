"""The rules of a battle, and the presets of the well-known hills."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from math import prod
from numbers import Integral
from operator import index
from typing import Any

from corewin_py.base.refusal import Refusal
from corewin_py.redcode import limits
from corewin_py.redcode.expressions.evaluation import evaluate_formula
from corewin_py.redcode.expressions.postfix import ExpressionError
from corewin_py.redcode.instruction import Instruction, Mode, Modifier, Opcode
from corewin_py.redcode.shape import Shape, format_shape

DIALECTS = ("94", "88", "x16")
LIMIT_STYLES = ("corewin", "pmars")

# What each preset changes in `Rules()`. The distance follows the length.
PRESETS: Mapping[str, Mapping[str, Any]] = {
    "94": {},
    "94nop": {"pspace_size": 0},
    "88": {"dialect": "88"},
    "94x": {"core_size": 55_440, "max_processes": 10_000, "max_cycles": 500_000, "max_length": 200},
    "icws": {"core_size": 8192, "max_cycles": 100_000, "max_length": 300, "dialect": "88"},
    "lp": {"max_processes": 8, "max_length": 200},
    "tiny": {"core_size": 800, "max_processes": 800, "max_cycles": 8000, "max_length": 20},
    "nano": {"core_size": 80, "max_processes": 80, "max_cycles": 800, "max_length": 5},
    "tinylp": {"core_size": 800, "max_processes": 8, "max_cycles": 8000, "max_length": 50},
    "94t": {"core_size": 8192, "max_cycles": 100_000, "max_length": 300},
    "mp": {"max_processes": 64, "pspace_size": 1},
    "94b": {},  # for beginners
    "94m": {},  # for many warriors at once
    "fortress": {
        "max_processes": 80,
        "max_length": 400,
        "min_distance": 4000,
        "write_limit": 4000,
        "limit_style": "pmars",
    },
    "x16": {"core_size": 16_000, "max_processes": 8, "max_length": 256, "dialect": "x16"},
    "volume": {"shape": (40, 20, 10)},
}

# The fields in version 1 of `Rules.key`, in order. Users' files hold hashes of it, so this never changes.
_KEY_FIELDS_V1 = (
    "core_size", "max_cycles", "max_processes", "max_length", "min_distance", "pspace_size", "read_limit",
    "write_limit", "limit_style", "early_draw", "dialect", "shape", "score_formula", "min_core_size",
)  # fmt: skip


class RulesError(Refusal):
    """The rules are not valid. `field` names the one to change, and `reason` completes the sentence."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(field, reason)
        self.field = field
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.field} {self.reason}"


class _LeftOut(int):
    """The type of the default core size, so that it can be told from an explicit 8000."""


_STANDARD_SIZE = _LeftOut(8000)


@dataclass(frozen=True, init=False)
class Rules:
    """The settings of a battle: everything but the warriors and their positions.

    A field that is left out gets a number derived from the others, except the limits and `min_core_size`,
    where None means that there is none. With `min_core_size`, each round's size is drawn from there to
    `core_size`.
    """

    core_size: int
    max_cycles: int
    max_processes: int
    max_length: int
    min_distance: int
    pspace_size: int
    read_limit: int | None
    write_limit: int | None
    limit_style: str
    early_draw: bool
    dialect: str
    shape: Shape | None
    score_formula: str
    min_core_size: int | None

    def __init__(
        self,
        core_size: int = _STANDARD_SIZE,
        max_cycles: int = 80_000,
        max_processes: int = 8000,
        max_length: int | None = None,
        min_distance: int | None = None,
        pspace_size: int | None = None,
        read_limit: int | None = None,
        write_limit: int | None = None,
        limit_style: str = "corewin",
        early_draw: bool = True,
        dialect: str = "94",
        shape: Shape | None = None,
        score_formula: str = "(W*W-1)/S",
        min_core_size: int | None = None,
    ) -> None:
        given = locals()
        values = {field.name: given[field.name] for field in fields(self)}
        left_out = {name for name, value in values.items() if value is None or value is _STANDARD_SIZE}
        _resolve_sizes(values)
        _check_the_rest(values)
        vars(self).update(values, _left_out=frozenset(left_out))

    @classmethod
    def preset(cls, name: str, **changes: Any) -> "Rules":
        """The rules of a hill, such as `94nop` or `nano`, with any changes."""
        if name not in PRESETS:
            raise RulesError("preset", f"must be one of {', '.join(PRESETS)}, not {name!r}")
        return cls(**PRESETS[name]).replace(**changes)

    def given(self) -> dict[str, Any]:
        """The fields that were not left out: `Rules(**rules.given())` gives these rules again."""
        left_out = vars(self)["_left_out"]
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name not in left_out}

    def replace(self, **changes: Any) -> "Rules":
        """These rules with changes. Fields left out are derived again, and a new shape sets the size."""
        kept = self.given()
        if changes.get("shape") is not None:
            kept.pop("core_size", None)
        return Rules(**(kept | changes))

    @property
    def key(self) -> str:
        """Text that identifies these rules in stored files, and stays the same in later releases.

        A field added after version 1 must have None as its default. It is in the key only when it is set.
        """
        added = [name for name in self.given() if name not in _KEY_FIELDS_V1]
        values = (f"{name}={getattr(self, name)!r}" for name in (*_KEY_FIELDS_V1, *added))
        return f"Rules({', '.join(values)})"

    @property
    def preset_name(self) -> str | None:
        """The name of the first preset that equals these rules, ignoring `early_draw`."""
        return next(
            (name for name in PRESETS if Rules.preset(name, early_draw=self.early_draw) == self), None
        )

    @property
    def empty_cell(self) -> Instruction:
        mode = Mode.IMMEDIATE if self.dialect == "x16" else Mode.DIRECT
        return Instruction(Opcode.DAT, Modifier.F, mode, 0, mode, 0)

    def check_room(self, warriors: int) -> None:
        """Raise RulesError unless this many warriors fit in the core."""
        if warriors > limits.MAX_WARRIORS:
            raise RulesError(
                "warriors", f"must be at most {limits.MAX_WARRIORS:,} in one core, not {warriors:,}"
            )
        size = self.min_core_size or self.core_size
        if warriors * self.min_distance > size:
            raise RulesError(
                "min_distance",
                f"of {self.min_distance:,} leaves room for {size // self.min_distance:,} of the "
                f"{warriors:,} warriors in a core of {size:,}",
            )

    def constants(self, warriors: int = 2, rounds: int = 1) -> dict[str, int]:
        """The assembler's predefined constants."""
        constants = {
            "CORESIZE": self.core_size,
            "MAXPROCESSES": self.max_processes,
            "MAXCYCLES": self.max_cycles,
            "MAXLENGTH": self.max_length,
            "MINDISTANCE": self.min_distance,
            # A hill without P-space only forbids LDP and STP. Its pMARS still has the usual size.
            "PSPACESIZE": self.pspace_size or _usual_pspace_size(self.core_size),
            "READLIMIT": self.read_limit or self.core_size,
            "WRITELIMIT": self.write_limit or self.core_size,
            "VERSION": 94,
            "WARRIORS": index(warriors),
            "ROUNDS": index(rounds),
        }
        if self.shape is not None:
            constants.update(zip(("SIZEX", "SIZEY", "SIZEZ"), self.shape, strict=True))
        return constants

    def score(self, warriors: int, survivors: int) -> int:
        """The points that each survivor of a round gets."""
        return _score(self.score_formula, warriors, survivors) if survivors else 0


def _score(formula: str, warriors: int, survivors: int) -> int:
    try:
        return evaluate_formula(formula, {"w": warriors, "s": survivors})
    except ExpressionError as error:
        raise RulesError("score_formula", f"has no value for W={warriors}, S={survivors}: {error}") from None


def _whole(field: str, value: Any, low: int, high: int, why: str = "") -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise RulesError(field, f"must be a whole number, not {value!r}")
    if not low <= int(value) <= high:
        raise RulesError(field, f"must be from {low:,} to {high:,}{f' ({why})' if why else ''}")
    return int(value)


def _usual_pspace_size(core_size: int) -> int:
    return core_size // max(n for n in range(1, 17) if core_size % n == 0)


def _resolve_shape(values: dict[str, Any]) -> None:
    if hasattr(values["shape"], "tolist"):  # a NumPy array
        values["shape"] = values["shape"].tolist()
    if not isinstance(values["shape"], tuple | list) or len(values["shape"]) not in (2, 3):
        raise RulesError("shape", f"must be (X, Y, Z), not {values['shape']!r}")
    x, y, z = (_whole("shape", size, 1, limits.MAX_CORE_SIZE) for size in (*values["shape"], 1)[:3])
    cells = prod((x, y, z))
    if not limits.MIN_CORE_SIZE <= cells <= limits.MAX_CORE_SIZE:
        raise RulesError("shape", f"must hold from {limits.MIN_CORE_SIZE} to {limits.MAX_CORE_SIZE:,} cells")
    if values["core_size"] is not _STANDARD_SIZE and values["core_size"] != cells:
        raise RulesError("core_size", f"must be {cells:,} for the shape {format_shape((x, y, z))}")
    for field in ("read_limit", "write_limit", "min_core_size"):
        if values[field] is not None:
            raise RulesError(field, "has no meaning in a core with a shape")
    values.update(shape=(x, y, z), core_size=cells)


def _resolve_sizes(values: dict[str, Any]) -> None:
    def resolve(field: str, default: int | None, low: int, high: int, why: str = "") -> None:
        values[field] = default if values[field] is None else _whole(field, values[field], low, high, why)

    if values["shape"] is not None:
        _resolve_shape(values)
    size = _whole("core_size", values["core_size"], limits.MIN_CORE_SIZE, limits.MAX_CORE_SIZE)
    values["core_size"] = size
    resolve("min_core_size", None, limits.MIN_CORE_SIZE, size, "the core size")
    smallest = values["min_core_size"] or size
    core = "the core size" if smallest == size else "the smallest core size"
    longest, why = (
        (smallest, core) if values["shape"] is None else ((values["shape"][0] + 1) // 2, "half a row")
    )
    resolve("max_length", min(100, smallest // 2, longest), 1, longest, why)
    resolve("min_distance", values["max_length"], values["max_length"], smallest, f"the length to {core}")
    resolve("pspace_size", min(_usual_pspace_size(size), smallest), 0, smallest, core)
    resolve("read_limit", None, 1, smallest, core)
    resolve("write_limit", None, 1, smallest, core)


def _check_the_rest(values: dict[str, Any]) -> None:
    values["max_cycles"] = _whole("max_cycles", values["max_cycles"], 1, limits.MAX_CYCLES)
    values["max_processes"] = _whole("max_processes", values["max_processes"], 1, limits.MAX_PROCESSES)
    for field, choices in (
        ("limit_style", LIMIT_STYLES),
        ("dialect", DIALECTS),
        ("early_draw", (True, False)),
    ):
        if values[field] not in choices:
            raise RulesError(field, f"must be one of {', '.join(map(repr, choices))}, not {values[field]!r}")
    values.update(
        limit_style=str(values["limit_style"]),
        dialect=str(values["dialect"]),
        early_draw=bool(values["early_draw"]),
    )  # NumPy's strings and booleans have a repr of their own, which would change the key.
    if not isinstance(values["score_formula"], str):
        raise RulesError("score_formula", f"must be text, not {values['score_formula']!r}")
    for survivors in (1, 2):
        _score(values["score_formula"], 2, survivors)
