"""Assembles one source with many values of its constants, in microseconds each.

A source is assembled in full once, while every expression that depends on a constant is compiled into one
Python function. For other values, that function alone gives the fields that change. A constant may also
decide the layout of the warrior (a FOR count, ORG, END or PIN), so the function first checks that those
values are what they were. If not, the source is assembled in full again, which gives another function.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from operator import index
from pathlib import Path
from typing import Any, NamedTuple, SupportsIndex

from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.assembler.stages import run_stages
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.tunable.tracing import MAX_VALUE, AssertionFailed, Traced, TracingNames, placeholder
from corewin_py.redcode.warrior import Warrior

# Each candidate tries the known layouts in turn. Any further layout is assembled in full every time.
_MAX_LAYOUTS = 200


@dataclass(frozen=True, eq=False)
class Layout:
    """A warrior, and the fields in it that depend on the constants. Compared and hashed by identity."""

    warrior: Warrior
    fields: tuple[tuple[int, int], ...] = ()  # the index of an instruction, and 0 for its A-field or 1 for B

    @cached_property
    def constructor(self) -> Callable[..., Warrior]:
        """`dataclasses.replace` for the warrior, with the slow part done once."""
        return partial(Warrior, **{each.name: getattr(self.warrior, each.name) for each in fields(Warrior)})


class Patch(NamedTuple):
    """A candidate, as the numbers (0..size-1) to write into a layout's fields."""

    layout: Layout
    numbers: tuple[int, ...]


class Template:
    """A source and the names of the EQUs that vary. It may be pickled, and shared between threads."""

    def __init__(
        self,
        text: str,
        rules: Rules,
        names: Iterable[str],
        warriors: int = 2,
        rounds: int = 1,
        *,
        path: Path | None = None,
    ) -> None:
        self.names = tuple(names)
        self._text, self._rules, self._path = text, rules, path
        self._warriors, self._rounds = warriors, rounds
        self._compiled: list[tuple[Callable[..., tuple[int, ...] | None], Layout]] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_compiled": []}

    def patch(self, values: Sequence[SupportsIndex]) -> Patch | None:
        """The code for these values, in the order of `names`. None for an error or a false `;assert`."""
        numbers = list(map(index, values))
        if len(numbers) != len(self.names):
            raise ValueError(f"{len(self.names)} values are needed, not {len(numbers)}")
        try:
            if max(map(abs, numbers), default=0) <= MAX_VALUE:
                if patch := self._known_patch(numbers):
                    return patch
                if len(self._compiled) < _MAX_LAYOUTS and self._compile(numbers):
                    return self._known_patch(numbers)
        except (AssertionFailed, AssemblyError):
            return None
        except ZeroDivisionError:
            pass  # An error in an operand, but only a warning in an assertion: the assembler knows which.
        try:
            return Patch(Layout(self.assemble_in_full(numbers)), ())
        except AssemblyError:
            return None

    def warrior(self, values: Sequence[SupportsIndex]) -> Warrior | None:
        """As `patch`, but as a Warrior. Its `source`, `equs` and `warnings` do not follow the values."""
        if (patch := self.patch(values)) is None:
            return None
        layout, numbers = patch
        code = list(layout.warrior.instructions)
        for (offset, is_b), number in zip(layout.fields, numbers, strict=True):
            old = code[offset]
            a, b = (old.a, number) if is_b else (number, old.b)
            code[offset] = Instruction(old.opcode, old.modifier, old.a_mode, a, old.b_mode, b)
        return layout.constructor(instructions=tuple(code))

    def assemble_in_full(self, values: Sequence[SupportsIndex]) -> Warrior:
        """Run the whole assembler with these values. Its AssemblyError says why `patch` gave None."""
        defines = dict(zip(self.names, values, strict=True))
        return assemble(
            self._text, self._rules, self._warriors, self._rounds, path=self._path, defines=defines
        )

    def _known_patch(self, values: list[int]) -> Patch | None:
        for function, layout in self._compiled:
            if (numbers := function(*values)) is not None:
                return Patch(layout, numbers)
        return None

    def _compile(self, values: list[int]) -> bool:
        """Add the layout that these values give. False if its expressions cannot be compiled."""
        parameters: Mapping[str, int] = dict(zip(map(placeholder, self.names), values, strict=True))
        assembly = run_stages(
            self._text,
            self._rules,
            self._warriors,
            self._rounds,
            defines={name: placeholder(name) for name in self.names},
            names_class=partial(TracingNames, parameters),
        )
        if assembly.report.errors:
            raise AssemblyError(assembly.report.diagnostics)
        names = assembly.names
        assert isinstance(names, TracingNames)
        if not names.is_complete:
            return False
        variables = {
            (offset, is_b): operand.value.variable
            for offset, resolved in enumerate(assembly.program.code)
            for is_b, operand in enumerate((resolved.a, resolved.b))
            if isinstance(operand.value, Traced)
        }
        layout = Layout(self.assemble_in_full(values), tuple(variables))
        self._compiled.append((names.function(variables.values(), self._rules.core_size), layout))
        return True
