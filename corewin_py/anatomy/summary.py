"""A warrior's family and description, which follow from its parts."""

from collections import Counter

from corewin_py.anatomy.groups import Grouping
from corewin_py.anatomy.loops import Group
from corewin_py.anatomy.model import Family, PartKind
from corewin_py.anatomy.rings import points_of
from corewin_py.base.wording import listed

_NUMBERS = dict(enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine"), 2))


def family_of(grouping: Grouping) -> Family:
    if len(grouping.choices) > 1:
        return Family.SWITCHER
    kinds = {group.kind for group in grouping.choices[0]}
    has_imp, has_stone = PartKind.IMP in kinds, bool(kinds & {PartKind.STONE, PartKind.VAMPIRE})
    if PartKind.PAPER in kinds:
        return Family.PAPER_STONE if has_stone else Family.PAPER_IMP if has_imp else Family.PAPER
    if PartKind.SCANNER in kinds:
        return Family.SCANNER
    if has_stone:
        return Family.STONE_IMP if has_imp else Family.STONE
    if PartKind.CLEAR in kinds:
        return Family.CLEAR_IMP if has_imp else Family.CLEAR
    return Family.IMP if has_imp else Family.OTHER


def description_of(grouping: Grouping) -> str:
    """Such as "a quickscan, then a scanner, then a clear". Boots and decoys go without saying."""
    stages = [
        f"a {group.kind}" for group in grouping.groups if group.kind in (PartKind.QUICKSCAN, PartKind.BRAIN)
    ]
    choices = []
    for choice, ways in Counter(tuple(_stages(grouping, each)) for each in grouping.choices).items():
        choices.append([*choice[:-1], f"{choice[-1]} (in {_NUMBERS[ways]} ways)"] if ways > 1 else [*choice])
    if len(choices) > 1:
        # Without commas, "a stone or a paper and imps" could be read in two ways.
        is_plain = len(choices) == 2 and " and " not in "".join(choices[0] + choices[1])
        stages.append("either " + (" or " if is_plain else ", or ").join(map(" followed by ".join, choices)))
    else:
        stages += choices[0]
    return ", then ".join(stages) or "no part that attacks or spreads"


def _stages(grouping: Grouping, choice: set[Group]) -> list[str]:
    """The parts that the opening starts, then those that they start, and so on. Imps run alongside."""
    stage_of: dict[Group, int] = {}
    for group in filter(choice.__contains__, grouping.groups):
        entry = next(each for each in grouping.seen.turns_of if each in group.members)
        before = grouping.group_before(entry)
        follows = before in stage_of and PartKind.IMP not in (group.kind, before.kind)
        stage_of[group] = stage_of[before] + follows if before in stage_of else 0
    stages = [
        Counter(group.kind for group in stage_of if stage_of[group] == stage)
        for stage in sorted({*stage_of.values()})
    ]
    return [
        listed(
            [
                _phrase(grouping, kind, count, any(kind in each for each in stages[:index]))
                for kind, count in stage.items()
            ]
        )
        for index, stage in enumerate(stages)
    ]


def _phrase(grouping: Grouping, kind: PartKind, count: int, is_repeat: bool) -> str:
    if kind == PartKind.IMP:
        return _imps(grouping)
    if count > 1:
        return f"{_NUMBERS.get(count, count)} {kind}s"
    return f"{'another' if is_repeat else 'a'} {kind}"


def _imps(grouping: Grouping) -> str:
    seen, rules = grouping.seen, grouping.seen.trials.rules
    turns = max(
        (seen.imp_turns(each) for each in seen.turns_of if grouping.group_of[each].kind == PartKind.IMP),
        key=len,
    )
    points = points_of(int(seen.column["b"][turns[0]] - seen.pc[turns[0]]), rules)
    return "imps" if points is None else "an imp" if points == 1 else f"{points}-point imps"
