"""An assembled warrior."""

from dataclasses import dataclass, field
from pathlib import Path

from corewin_py.base.wording import without_direction_marks
from corewin_py.redcode.diagnostics import Diagnostic
from corewin_py.redcode.instruction import Instruction


@dataclass(frozen=True, slots=True)
class SourceBreak:
    """An execute breakpoint that `;break` or `;trace` asks for on the instruction at `index`."""

    index: int
    movable: bool


@dataclass(frozen=True)
class Warrior:
    """Code ready to load, and where each instruction came from.

    `start` is the offset of the first instruction to run. `lines` and `labels` have an entry for each
    instruction: its line in `source`, from 1, and its labels. `equs` holds the name and text of each
    one-line EQU, for `expand_equs`.
    """

    name: str
    author: str
    start: int
    instructions: tuple[Instruction, ...] = field(repr=False)
    warnings: tuple[Diagnostic, ...] = field(default=(), repr=False)
    pin: int | None = None
    source: str = field(default="", repr=False)
    path: Path | None = None
    lines: tuple[int, ...] = field(default=(), repr=False)
    labels: tuple[tuple[str, ...], ...] = field(default=(), repr=False)
    breaks: tuple[SourceBreak, ...] = field(default=(), repr=False)
    core_size: int | None = None  # what it was assembled for; None if its numbers are for any core
    equs: tuple[tuple[str, str], ...] = field(default=(), repr=False, compare=False, kw_only=True)

    def __post_init__(self) -> None:
        for key in ("name", "author"):
            if isinstance(text := getattr(self, key), str):  # Anything else is refused when it is loaded.
                object.__setattr__(self, key, without_direction_marks(text))
