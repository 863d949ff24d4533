"""Checking a warrior."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

import numpy as np

from corewin_py.anatomy.behaviour import Behaviour
from corewin_py.anatomy.find import anatomy_from, with_lines
from corewin_py.anatomy.groups import Grouping
from corewin_py.anatomy.model import Part
from corewin_py.anatomy.trials import Trials
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior
from corewin_py.tuning.check.copies import copy_findings
from corewin_py.tuning.check.damage import Damage
from corewin_py.tuning.check.imps import launch_findings, live_rings
from corewin_py.tuning.check.model import Case, Check, Finding, ProbeResult, Rings, SelfDamage
from corewin_py.tuning.check.probes import false_alarms, possible_distances, try_probes
from corewin_py.tuning.check.solo import Solo

# A whole round on any of the hills. A switcher's strategies share it.
_MOST_CYCLES = 500_000

Row = TypeVar("Row")


def check_warrior(warrior: Warrior, rules: Rules) -> Check:
    """Run a warrior alone, in each way that it can start, and against a filled cell for each probe."""
    rules = rules.replace(min_core_size=None)
    seen = Behaviour(Trials(warrior, rules, room=min(rules.max_cycles, _MOST_CYCLES)))
    warrior, strategies = seen.trials.warrior, seen.trials.strategies
    anatomy = with_lines(anatomy_from(Grouping(seen)), warrior)
    cycles = min(rules.max_cycles, _MOST_CYCLES // len(strategies))

    probes: list[ProbeResult] = []
    self_damage: list[SelfDamage] = []
    rings: list[Rings] = []
    findings: list[Finding] = []
    solos = [Solo(seen, anatomy, strategy, cycles) for strategy in strategies]
    for solo in solos:
        if solo.strategy.probes and not probes:
            probes, misses = try_probes(solo)
            findings += misses
        damage = Damage(solo)
        self_damage += damage.rows()
        rings += live_rings(solo)
        findings += [*false_alarms(solo), *copy_findings(solo), *launch_findings(solo), *damage.findings()]
    deaths = (solo.case(len(solo.pc) - 1, solo.pc[-1]) for solo in solos if solo.dies)
    return Check(
        warrior=warrior,
        rules=rules,
        anatomy=anatomy,
        cycles=cycles,
        distances=possible_distances(rules),
        probes=tuple(probes),
        untried_probes=next((len(each.probes) - len(probes) for each in strategies if each.probes), 0),
        has_untried_openings=seen.trials.has_untried_openings,
        self_damage=_first_of_each(self_damage, lambda row: (row.by_line, row.line)),
        rings=_first_of_each(rings, lambda row: (row.name, row.step)),
        death=min(deaths, key=lambda case: case.cycle, default=None),
        findings=_first_of_each(
            sorted(findings, key=lambda each: each.line), lambda each: (each.line, each.message)
        ),
        starts=tuple(_start(part, solos) for part in anatomy.parts),
    )


def _first_of_each(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> tuple[Row, ...]:
    """The rows without those that a later strategy repeats."""
    firsts: dict[Hashable, Row] = {}
    for row in rows:
        firsts.setdefault(key(row), row)
    return tuple(firsts.values())


def _start(part: Part, solos: list[Solo]) -> Case | None:
    """A part's first turn in an empty core."""
    code = list(set(part.instructions) - set(part.data))
    for solo in solos:
        if len(turns := np.flatnonzero(np.isin(solo.origin, code))):
            return solo.case(turns[0], solo.pc[turns[0]])
    return None
