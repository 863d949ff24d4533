"""What a check finds. Addresses are those of the warrior loaded at 0, and lines are source lines."""

from dataclasses import dataclass

from corewin_py.anatomy.model import Anatomy
from corewin_py.base.wording import listed
from corewin_py.debug.debugger import Debugger
from corewin_py.mars.match import Match
from corewin_py.mars.trace import PSpace
from corewin_py.redcode.diagnostics import Diagnostic
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.shape import format_address
from corewin_py.redcode.warrior import Warrior

_CELLS_A_LOOK = 2


@dataclass(frozen=True)
class Case:
    """The moment just before `cycle` of a round alone, in which `address` is the cell to watch.

    The round starts with some cells of core `planted`, and with these indices and values in P-space.
    """

    cycle: int
    address: int
    planted: tuple[tuple[int, Instruction], ...] = ()
    pspace: PSpace = ()

    def prepare(self, debugger: Debugger) -> None:
        """Set up the round, in a debugger that is at the start of `Check.match`."""
        for address, instruction in self.planted:
            debugger.set_cell(address, instruction.text(debugger.core_size, shape=debugger.rules.shape))
        for index, value in self.pspace:
            debugger.set_pspace(0, index, value)


@dataclass(frozen=True)
class Finding:
    """Something that is wrong with a line."""

    line: int
    message: str
    case: Case


@dataclass(frozen=True)
class ProbeResult:
    """What follows when the one cell that a quickscan's line looks at is filled.

    The attack's first bomb `lands_on` a cell, and one hits the filled cell in `hit_cycle`. `distances` are
    those of a full-length enemy that it sees. `new_distances` counts those that no earlier probe sees.
    """

    line: int
    address: int
    cycle: int
    lands_on: int | None
    hit_cycle: int | None
    distances: range
    new_distances: int
    case: Case
    is_faulty: bool = False


@dataclass(frozen=True)
class SelfDamage:
    """How often one line changed a running copy of another. It `overwrites` it, or only alters a field."""

    by_line: int
    line: int
    overwrites: bool
    count: int
    first_cycle: int
    case: Case


@dataclass(frozen=True)
class Rings:
    """The imp rings or spirals of one kind that are alive in the case's cycle."""

    name: str
    points: int
    step: int
    count: int
    processes: int
    case: Case


@dataclass(frozen=True)
class Check:
    """A warrior's check, which ran it alone for up to `cycles` in each way that it can start.

    `distances` are those at which an enemy can be loaded. A volume has none.
    `death` is the case of its last turn.
    """

    warrior: Warrior
    rules: Rules
    anatomy: Anatomy
    cycles: int
    distances: range
    probes: tuple[ProbeResult, ...]
    untried_probes: int
    has_untried_openings: bool
    self_damage: tuple[SelfDamage, ...]
    rings: tuple[Rings, ...]
    death: Case | None
    findings: tuple[Finding, ...]
    starts: tuple[Case | None, ...]  # for each part, its first turn

    @property
    def match(self) -> Match:
        """The round in which the cases happen."""
        return Match([self.warrior], self.rules, positions=[0])

    @property
    def distances_seen(self) -> int:
        return sum(probe.new_distances for probe in self.probes)

    def debug(self, case: Case) -> Debugger:
        """A debugger that is paused in a case."""
        debugger = Debugger.of(self.match)
        case.prepare(debugger)
        debugger.seek(case.cycle)
        return debugger

    def warnings(self) -> dict[Diagnostic, Finding]:
        """The findings in the form of the assembler's warnings, each about the code on its line.

        A line with many faulty probes, as a FOR makes, gets one warning that lists them.
        """
        lines, warnings = self.warrior.source.split("\n"), {}
        for finding in self.findings:
            message = finding.message
            faulty = [each for each in self.probes if each.is_faulty and each.line == finding.line]
            if len(faulty) > _CELLS_A_LOOK and finding.case in (each.case for each in faulty):
                if finding.case != faulty[0].case:
                    continue
                size, shape = self.rules.core_size, self.rules.shape
                others = [format_address(each.address, size, shape) for each in faulty[1:]]
                message += f" This line also fails for {listed(others)}."
            code = lines[finding.line - 1].partition(";")[0].rstrip() if self.warrior.source else ""
            indent = len(code) - len(code.lstrip())
            warning = Diagnostic(finding.line, indent + 1, message, "warning", max(1, len(code) - indent))
            warnings[warning] = finding
        return warnings
