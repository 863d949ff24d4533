"""Testing imps: which rings are alive, and whether a launch forms one."""

from collections import defaultdict
from collections.abc import Iterator

from corewin_py.anatomy.model import PartKind
from corewin_py.anatomy.rings import Ring, find_rings, imp_step, points_of
from corewin_py.tuning.check.model import Finding, Rings
from corewin_py.tuning.check.solo import Solo

# A clear may wipe out its own imps in the end, so earlier moments are tried: these divide the run's length.
_MOMENTS = 1, 4, 32, 256
# A good step this close to a bad one is suggested.
_SLIP = 2


def live_rings(solo: Solo) -> list[Rings]:
    """The rings at the end of the run, or else at the latest of a few earlier moments that has any."""
    tracer = solo.trials.tracer
    if not any(part.kind == PartKind.IMP for part in solo.anatomy.parts):
        return []
    for divisor in _MOMENTS:
        cycle = (len(solo.turns) - 1) // divisor
        processes = tracer.run(cycle, pspace=solo.strategy.pspace).processes.tolist()
        kinds: dict[tuple[str, int, int], list[Ring]] = defaultdict(list)
        for ring in find_rings(processes, tracer.instruction_at, solo.rules):
            kinds[ring.name, ring.points, ring.step].append(ring)
        if kinds:
            return [
                Rings(
                    *kind,
                    len(rings),
                    sum(each.processes for each in rings),
                    solo.case(cycle, rings[0].addresses[0]),
                )
                for kind, rings in kinds.items()
            ]
    return []


def launch_findings(solo: Solo) -> Iterator[Finding]:
    """A finding for each imp that the code jumps to, but that never gets going."""
    seen, rules = solo.seen, solo.rules
    for index, turns in seen.turns_of.items():
        step, before = imp_step(solo.code[index]), seen.before(index)
        # A short step makes a gate or a mark, not a ring.
        if step is None or min(step, rules.core_size - step) <= max(len(solo.code), _SLIP + 1):
            continue
        if solo.part(index).kind == PartKind.IMP or seen.follows[index, index + 1]:
            continue
        # A bomb of the same form is the next line of some other part.
        is_bomb = before == index - 1 and index in seen.written_ways(before) and solo.fights[before]
        if is_bomb or not len(turns := solo.turns_of(index)):
            continue
        if points := points_of(step, rules):
            cause = f"it needs {points} processes, {step} cells apart, that run in that order"
        else:
            cause = f"no small number of steps of {solo.address_text(step)} comes to the next cell"
            near = [each for each in range(step - _SLIP, step + _SLIP + 1) if points_of(each, rules)]
            best = min(near, key=lambda each: points_of(each, rules) or 0, default=None)
            cause += "" if best is None else f" ({points_of(best, rules)} steps of {best} would)"
        yield solo.finding(index, f"This imp forms no ring: {cause}.", solo.case(turns[0], solo.pc[turns[0]]))
