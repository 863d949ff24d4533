"""Testing a quickscan: fill each cell that it looks at, and see where the attack lands."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from corewin_py.anatomy.trials import MOST_PROBES, Probe
from corewin_py.mars.encoding import unpack
from corewin_py.mars.layout import Array
from corewin_py.redcode.instruction import Mode, Opcode
from corewin_py.redcode.rules import Rules
from corewin_py.tuning.check.model import Finding, ProbeResult
from corewin_py.tuning.check.solo import Solo

# Many decoders are only meant to come close, and their bombs fall around the cell. Missing by this little is
# an error in counting instead.
_SLIP = 2


def possible_distances(rules: Rules) -> range:
    """Where an enemy can be loaded, if that can be told by one number."""
    return range(0) if rules.shape else range(rules.min_distance, rules.core_size - rules.min_distance + 1)


def try_probes(solo: Solo) -> tuple[list[ProbeResult], list[Finding]]:
    """What each probe leads to, and a finding for each that leads the attack astray."""
    trials, results, gaps = solo.trials, [], []
    usual = set(_moves(solo, solo.turns[: 2 * trials.opening])[1])
    for probe, distances, new in _coverage(solo):
        planted = trials.target(probe.address, 1)
        turns = trials.provoke(probe, solo.strategy.pspace).turns
        # The attack is what it writes now that it does not write in an empty core.
        writes = [
            (cycle, *move) for cycle, move in zip(*_moves(solo, turns), strict=True) if move not in usual
        ]
        hit = next((cycle for cycle, _, address in writes if address == probe.address), None)
        bombs = [(cycle, address) for cycle, writer, address in writes if not solo.fights[writer]]
        cycle, lands_on = bombs[0] if bombs else (probe.cycle, None)
        case = solo.case(probe.cycle, probe.address, planted)
        if hit is None and lands_on is not None:
            case = solo.case(cycle, lands_on, planted)
        line = solo.line(probe.instruction)
        results.append(ProbeResult(line, probe.address, probe.cycle, lands_on, hit, distances, new, case))
        gaps.append(min((_gap(address, probe.address, solo.rules) for _, address in bombs), default=None))
    # After a false alarm it attacks whatever is there, so no miss can be told from a hit.
    faults = {} if any(false_alarms(solo)) else dict(_faults(solo, results, gaps))
    findings = [Finding(results[index].line, fault, results[index].case) for index, fault in faults.items()]
    return [replace(each, is_faulty=index in faults) for index, each in enumerate(results)], findings


def false_alarms(solo: Solo) -> Iterator[Finding]:
    """A finding for a probe that fires in an empty core, and so keeps the next from ever running."""
    origins, code = solo.origin[: solo.trials.opening].tolist(), solo.code
    runs = Counter(origins)
    for cycle, index in enumerate(origins):
        if index < 0 or runs[index] > 1 or not _is_probe(solo, index):
            continue
        if_blank = index + (1 if code[index].opcode == Opcode.SNE else 2)
        if if_blank < len(code) and if_blank not in solo.seen.turns_of and _is_probe(solo, if_blank):
            cells = [solo.address_text(solo.turns[side][cycle]) for side in "ab"]
            message = f"This probe fires with no enemy, since {cells[0]} and {cells[1]} already differ."
            yield solo.finding(index, message, solo.case(cycle, solo.pc[cycle]))


def _is_probe(solo: Solo, index: int) -> bool:
    """Whether an instruction tests two cells for equality, of which one is fixed and far away."""
    each = solo.code[index]
    fixed = [number for mode, number in ((each.a_mode, each.a), (each.b_mode, each.b)) if mode == Mode.DIRECT]
    is_far = any(_gap(number, 0, solo.rules) > len(solo.code) for number in fixed)
    return is_far and each.opcode in (Opcode.SEQ, Opcode.CMP, Opcode.SNE)


def _moves(solo: Solo, turns: Array) -> tuple[list[int], list[tuple[int, int]]]:
    """The cycles of the MOVs that write outside the warrior, and each one's instruction and target."""
    is_outside = ~np.isin(turns["b"], solo.trials.tracer.addresses)
    cycles = np.flatnonzero((unpack(turns["word"])[0] == Opcode.MOV) & (turns["origin"] >= 0) & is_outside)
    return cycles.tolist(), turns[["origin", "b"]][cycles].tolist()


def _gap(address: int, other: int, rules: Rules) -> int:
    return min((address - other) % rules.core_size, (other - address) % rules.core_size)


def _coverage(solo: Solo) -> Iterator[tuple[Probe, range, int]]:
    """Each probe, the distances at which a full-length enemy covers it, and how many of those are new."""
    possible, earlier = possible_distances(solo.rules), list[range]()
    for probe in solo.strategy.probes[:MOST_PROBES]:
        start = max(probe.address - solo.rules.max_length + 1, possible.start)
        seen = range(start, max(start, min(probe.address + 1, possible.stop)))
        # Every range is as long as any other, or cut by the same ends, so none lies strictly inside this one.
        first = max([seen.start, *(each.stop for each in earlier if each.start <= seen.start)])
        stop = min([seen.stop, *(each.start for each in earlier if each.stop >= seen.stop)])
        yield probe, seen, max(0, stop - first)
        earlier += [seen] if seen else []


def _faults(solo: Solo, results: list[ProbeResult], gaps: list[int | None]) -> Iterator[tuple[int, str]]:
    """The index of each faulty probe, and what is wrong with it.

    `gaps` are from each probe to the nearest bomb. A quickscan that only steers another part has none.
    """
    if all(gap is None for gap in gaps):
        return
    near = solo.rules.max_length // 10
    hit = {each.address for each in results if each.hit_cycle is not None}
    for index, (result, gap) in enumerate(zip(results, gaps, strict=True)):
        if result.hit_cycle is not None:
            continue
        sees = f"This probe sees {solo.address_text(result.address)}"
        if result.lands_on is not None and gap is not None:
            # A spare look beside another probe is meant to share its attack.
            is_aimed = bool(hit) and result.lands_on not in hit
            is_slip = is_aimed and _gap(result.lands_on, result.address, solo.rules) <= _SLIP
            if is_slip or gap > near:
                yield index, f"{sees}, but the attack lands on {solo.address_text(result.lands_on)}."
        # A cell this close to the warrior is a blank to compare with.
        elif _gap(result.address, 0, solo.rules) > solo.rules.min_distance + len(solo.code):
            yield index, f"{sees}, but no attack follows."
