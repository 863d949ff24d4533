"""Finding the parts that fight: imps, papers, and loops named by what they do."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corewin_py.anatomy.behaviour import USUAL, Behaviour
from corewin_py.anatomy.graph import graph_of, loops, reachable
from corewin_py.anatomy.model import PartKind
from corewin_py.mars.addresses import pointed_at
from corewin_py.redcode.instruction import Instruction, Mode, Opcode

# So many different cells, or turns as an imp, are no accident.
_MANY = 8
# Nor are so many bombs that all jump to one cell.
_FEW = 3
# A paper runs in at least so many places. Booting makes two.
_PLACES = 4
# A clear writes this close to its last write. Dwarf, with 4, is a stone.
_NEAR = 3
# Fewer bombs than this, in a whole round, are one attack.
_BURST = 100
_ARITHMETIC = Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.DIV, Opcode.MOD
_STEPPING = Mode.A_PREDECREMENT, Mode.A_POSTINCREMENT, Mode.B_PREDECREMENT, Mode.B_POSTINCREMENT


@dataclass(eq=False)
class Group:
    """The instructions found so far for one part."""

    kind: PartKind
    members: set[int]


def fighting_groups(seen: Behaviour) -> list[Group]:
    """The parts that go on working after the opening, without the data that they use."""
    imps = {each for each in seen.turns_of if _is_imp(seen, each)}
    groups = [Group(PartKind.PAPER, members) for members in _papers(seen, imps)]
    if imps:
        launchers = {each for paper in groups for each in _pumps(seen, paper.members, imps)}
        for paper in groups:
            paper.members -= launchers
        groups = [paper for paper in groups if paper.members]
        groups.append(Group(PartKind.IMP, imps | launchers))
    taken = {each for group in groups for each in group.members}
    cores = loops(
        graph_of(pair for pair in seen.follows if taken.isdisjoint(pair) and not _slips(seen, *pair))
    )

    # What runs after a loop, and is in no other, goes with it.
    bodies = [set(core) for core in cores]
    body_of = {each: body for body in bodies for each in body}
    for each in seen.turns_of:
        if each not in body_of and each not in taken and (before := seen.before(each)) in body_of:
            body_of[each] = body_of[before]
            body_of[each].add(each)

    motors = []
    for core, body in zip(cores, bodies, strict=True):
        only_splits = all(seen.code[each].opcode in (Opcode.SPL, Opcode.JMP) for each in core)
        fed = _fed_by(seen, body, only_splits)
        kind = None if only_splits and fed is not None else _kind(seen, core, body, imps, fed)
        if kind is not None:
            groups.append(Group(kind, body))
        elif fed is not None and not _is_over_early(seen, core):
            motors.append((body, fed))
    # Latest first, since one motor may feed another.
    for body, fed in reversed(motors):
        next((group.members for group in groups if fed in group.members), set()).update(body)
    _join_sequels(seen, groups)
    for group in groups:
        pit = _pit(seen, group.members) if group.kind in (PartKind.STONE, PartKind.SCANNER) else None
        if pit is not None:
            group.kind = PartKind.VAMPIRE
            if pit not in seen.turns_of:
                group.members.add(pit)
    return groups


def _join_sequels(seen: Behaviour, groups: list[Group]) -> None:
    """A scanner's one short burst of bombs belongs to it, and so does a clear's second pass to the clear."""
    entries = {group: min(group.members, key=lambda each: seen.turns_of[each][0]) for group in groups}
    for group in sorted(groups, key=lambda each: seen.turns_of[entries[each]][0]):
        before = next((other for other in groups if seen.before(entries[group]) in other.members), None)
        if before is None or before is group or group.kind not in (PartKind.STONE, PartKind.CLEAR):
            continue
        is_short = seen.most_turns(entries[group]) < _BURST
        leads_on = any(start in group.members and end not in group.members for start, end in seen.follows)
        is_attack = before.kind == PartKind.SCANNER and is_short and leads_on
        if is_attack or before.kind == group.kind == PartKind.CLEAR:
            before.members |= group.members
            groups.remove(group)


def _slips(seen: Behaviour, start: int, end: int) -> bool:
    """Whether this is a DJN stream falling through now and then, which closes no loop."""
    is_rare = seen.follows[start, end] < USUAL * len(seen.turns_of[start])
    return is_rare and end == start + 1 and is_stream(seen.code[start])


def is_stream(instruction: Instruction) -> bool:
    """Whether it is a DJN that works through core, rather than counting."""
    return instruction.opcode == Opcode.DJN and instruction.b_mode in _STEPPING


def _is_imp(seen: Behaviour, instruction: int) -> bool:
    if seen.code[instruction].opcode != Opcode.MOV:
        return False
    return len(seen.imp_turns(instruction)) >= max(_MANY, USUAL * len(seen.turns_of[instruction]))


def _papers(seen: Behaviour, imps: set[int]) -> list[set[int]]:
    """Each set of instructions that are laid, in many places, by copies of themselves."""
    spread = {each for each in seen.turns_of if each not in imps and seen.places(each) >= _PLACES}
    laying, laid = Counter[int](), Counter[int]()
    for (layer, each), count in seen.lays.items():
        laying[layer] += count
        laid[each] += count
    lays = graph_of(
        (layer, each)
        for (layer, each), count in seen.lays.items()
        if spread >= {layer, each} and count >= USUAL * min(laying[layer], laid[each])
    )
    # A bomb that only copies itself breeds nothing.
    breeders = [each for loop in loops(lays) for each in loop if len(lays[each]) > 1]
    members = reachable(lays, breeders)
    # A paper may also carry lines that it seldom gets to, or that go on to spread by themselves.
    for each, turns in seen.turns_of.items():
        laid_in = seen.laid[turns[0]]
        is_carried = each in spread and laid_in >= 0 and seen.origin[laid_in] in members
        if is_carried and seen.before(each) in members and seen.code[each].opcode == Opcode.MOV:
            members.add(each)
    # An instruction goes with the one that lays it most, and with the one that first led to it.
    layers = {each: layer for (layer, each), _ in reversed(seen.lays.most_common())}
    links = [
        (each, other)
        for each in members
        for other in (layers.get(each), seen.before(each))
        if other is not None and other in members
    ]
    related = graph_of([*links, *(pair[::-1] for pair in links)])
    return [set(paper) for paper in {frozenset(reachable(related, [each])) for each in breeders}]


def _pumps(seen: Behaviour, paper: set[int], imps: set[int]) -> Iterator[int]:
    """The imp launchers that a paper carries: a SPL to itself, and arithmetic on a jump into the imps."""
    for start in paper:
        if seen.code[start].opcode == Opcode.SPL and start in seen.written_ways(start):
            end = start + 1
            while end in paper and seen.code[end].opcode in _ARITHMETIC:
                end += 1
            if (
                end in paper
                and seen.code[end].opcode != Opcode.MOV
                and any(seen.follows[end, imp] for imp in imps)
            ):
                yield from range(start, end + 1)


def _fed_by(seen: Behaviour, body: set[int], is_motor: bool) -> int | None:
    """The instruction outside a loop that it keeps sending processes to, if any."""
    exits = Counter[int]()
    for (start, end), count in seen.follows.items():
        if start in body and end not in body:
            exits[end] += count
    busiest = max(len(seen.turns_of[each]) for each in body)
    # A motor goes on long after what it feeds has been damaged.
    for end, count in exits.most_common(1):
        if 4 * count >= busiest or (is_motor and count >= _MANY and seen.before(end) in body):
            return end
    return None


def _kind(
    seen: Behaviour, core: set[int], body: set[int], imps: set[int], fed: int | None
) -> PartKind | None:
    """What a loop does, or None if it only prepares something else."""
    if any(_scans(seen, each) for each in core):
        return PartKind.SCANNER
    if _is_over_early(seen, core):
        return None
    moves = [
        each for each in body if seen.code[each].opcode == Opcode.MOV and not _lays_code(seen, each, imps)
    ]
    kind = _bomber(seen, body, moves)
    if kind is None and fed is None:
        kind = _bomber(
            seen, body, [each for each in body if seen.code[each].opcode in (*_ARITHMETIC, Opcode.DJN)]
        )
    return kind


def _is_over_early(seen: Behaviour, loop: set[int]) -> bool:
    """Whether a loop ends in the opening, like a boot or a quickscan's attack, while other code goes on."""
    is_provoked = min(seen.runs_of(min(loop))) >= len(seen.trials.strategies)
    if is_provoked and any(strategy.probes for strategy in seen.trials.strategies):
        # An attack may share its turns with a paper, and so last long.
        return max(map(seen.most_turns, loop)) < _BURST
    last = max(map(seen.last_cycle, loop))
    return last < seen.trials.opening and seen.cycle[seen.on_course].max() > 2 * last


def _scans(seen: Behaviour, instruction: int) -> bool:
    cells = seen.cells_looked_at(instruction)
    return len(set(cells)) >= max(_MANY, len(cells) // 3)


def _lays_code(seen: Behaviour, instruction: int, imps: set[int]) -> bool:
    """Whether a MOV mostly puts down code that then runs."""
    sample = seen.sample(instruction)
    if np.isin(seen.column["a_origin"][sample], list(imps)).mean() > 0.5:
        return True
    return bool(seen.laid_code[sample].mean() > 0.5)


def _bomber(seen: Behaviour, body: set[int], writers: list[int]) -> PartKind | None:
    """Stone or clear, by how far apart these instructions' targets lie. None if they have few."""
    near = far = 0
    size = seen.trials.rules.core_size
    adds = any(seen.code[each].opcode in _ARITHMETIC for each in body)
    for each in writers:
        targets = seen.column["b"][seen.sample(each)]
        if len(set(targets.tolist())) >= _MANY:
            steps = np.diff(targets) % size
            steps = np.minimum(steps, size - steps)[steps != 0]
            # Another loop may move a clear's pointer between its turns.
            only_counts = not adds and seen.code[each].b_mode in _STEPPING
            is_near = only_counts or np.median(steps) <= max(_NEAR, len(writers))
            near, far = near + len(steps) * is_near, far + len(steps) * (not is_near)
    return None if near + far == 0 else PartKind.STONE if 3 * far >= near else PartKind.CLEAR


def _pit(seen: Behaviour, members: set[int]) -> int | None:
    """The instruction that a loop's bombs jump to from wherever they land, if they do."""
    rules = seen.trials.rules
    for each in members & seen.turns_of.keys():
        turns = seen.sample(each)
        bomb = int(seen.column["a_origin"][turns[len(turns) // 2]])
        if seen.code[each].opcode != Opcode.MOV or bomb < 0:
            continue
        if seen.code[bomb].opcode not in (Opcode.JMP, Opcode.SPL) or seen.code[bomb].a_mode == Mode.IMMEDIATE:
            continue
        changes = {run: seen.traces[run].changes for run in dict.fromkeys(seen.run[turns].tolist())}
        runs = {run: rows[rows["is_copy"] == 1] for run, rows in changes.items()}
        fangs = np.concatenate(
            [
                own[np.isin(own["turn"], seen.cycle[turns[seen.run[turns] == run]])]
                for run, own in runs.items()
            ]
        )
        bites = set(fangs[["address", "a"]].tolist())
        aims = Counter(pointed_at(at, a, rules.core_size, rules.shape) for at, a in bites)
        # One that bites only what it finds leaves few fangs, but all of them agree.
        least = _FEW if len(aims) == 1 else max(_MANY, len(bites) // 2)
        for address, count in aims.most_common(1):
            if count >= least:
                copies = next(iter(runs.values()))
                booted = copies[(copies["address"] == address) & (copies["turn"] < fangs["turn"][0])]
                pit = int(booted["new_origin"][-1]) if len(booted) else address
                return pit if 0 <= pit < len(seen.code) else bomb
    return None
