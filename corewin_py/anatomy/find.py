"""Finding a warrior's anatomy."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from corewin_py.anatomy.behaviour import Behaviour
from corewin_py.anatomy.groups import Grouping
from corewin_py.anatomy.model import Anatomy, Part, PartKind
from corewin_py.anatomy.summary import description_of, family_of
from corewin_py.anatomy.trials import Trials
from corewin_py.mars.validation import loadable
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior


def parts(warrior: Warrior, rules: Rules) -> list[Part]:
    """The parts that a warrior is made of, in the order in which they start."""
    return list(anatomy_of(warrior, rules).parts)


def anatomy_of(warrior: Warrior, rules: Rules) -> Anatomy:
    """A warrior's parts and family. Any thread may ask, and code seen before is not run again."""
    warrior = loadable(warrior, rules)
    code = Warrior("", "", warrior.start, warrior.instructions, core_size=warrior.core_size)
    return with_lines(_anatomy_of_code(code, rules), warrior)


def with_lines(anatomy: Anatomy, warrior: Warrior) -> Anatomy:
    """The anatomy with the source lines of this warrior, if it has any."""
    if not warrior.lines:
        return anatomy
    lines = (tuple(sorted({warrior.lines[each] for each in part.instructions})) for part in anatomy.parts)
    return replace(
        anatomy,
        parts=tuple(replace(part, lines=each) for part, each in zip(anatomy.parts, lines, strict=True)),
    )


def anatomy_from(grouping: Grouping) -> Anatomy:
    """The anatomy that a grouping amounts to, without source lines."""
    code, empty = grouping.seen.code, grouping.seen.trials.rules.empty_cell
    totals, numbers, found = Counter(group.kind for group in grouping.groups), Counter[PartKind](), []
    for group in grouping.groups:
        numbers[group.kind] += 1
        name = f"{group.kind} {numbers[group.kind]}" if totals[group.kind] > 1 else str(group.kind)
        if group.kind == PartKind.DECOY and all(code[each] == empty for each in group.members):
            name = "padding"
        found.append(
            Part(
                group.kind,
                (),
                tuple(sorted(group.members)),
                name,
                tuple(sorted(group.members & grouping.data)),
            )
        )
    indices = {group: index for index, group in enumerate(grouping.groups)}
    part_of = tuple(indices[grouping.group_of[each]] for each in range(len(code)))
    return Anatomy(tuple(found), family_of(grouping), part_of, description_of(grouping))


@lru_cache(2048)  # more than the largest published hill
def _anatomy_of_code(code: Warrior, rules: Rules) -> Anatomy:
    return anatomy_from(Grouping(Behaviour(Trials(code, rules))))
