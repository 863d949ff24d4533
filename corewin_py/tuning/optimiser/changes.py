"""A candidate as changes to the original's source, each of which the player can take or leave."""

from collections.abc import Iterable, Iterator

from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.tunable.changes import Change, apply_changes, change_between
from corewin_py.redcode.tunable.tune import set_values
from corewin_py.redcode.warrior import Warrior
from corewin_py.tuning.optimiser.edits.moves import moved
from corewin_py.tuning.optimiser.problem import Problem
from corewin_py.tuning.optimiser.space import Values


def find_changes(problem: Problem, values: Values) -> dict[Change, Values]:
    """A change for each constant, edited line and swap, in order, with the values that lack only that."""
    source, texts = problem.original.source, dict[tuple[int, ...], str]()
    for index, (name, value) in enumerate(problem.named(values).items()):
        texts[index,] = set_values(source, problem.rules, {name: value})
    if problem.editable:
        for sites in _sites_by_change(problem, values):
            texts[sites] = problem.editable.text(
                moved(problem.start, tuple((at, values[at]) for at in sites))
            )
    changes = {
        change_between(source, text): moved(values, tuple((at, problem.start[at]) for at in indexes))
        for indexes, text in texts.items()
        if text != source
    }
    # A constant that keeps its value keeps its expression too, unless that would give other code.
    for change in [change for change, without in changes.items() if without == values]:
        if same_code(changed(problem, changes.keys() - {change}), problem.warrior(values)):
            del changes[change]
    return dict(sorted(changes.items()))


def changed(problem: Problem, changes: Iterable[Change]) -> Warrior | None:
    """The original with these changes, or None if that does not assemble."""
    source = problem.original.source
    try:
        return problem.assemble(apply_changes(source, changes, source)[0])
    except AssemblyError:
        return None


def same_code(one: Warrior | None, other: Warrior) -> bool:
    return bool(
        one and (one.instructions, one.start, one.pin) == (other.instructions, other.start, other.pin)
    )


def _sites_by_change(problem: Problem, values: Values) -> Iterator[tuple[int, ...]]:
    """The edited sites of each line, or of each pair of lines that are swapped."""
    assert problem.editable
    edited = {index: problem.editable.sites[index].lines for index in problem.editable.edited(values)}
    for lines in set(edited.values()):
        if not any({*lines} < {*others} for others in edited.values()):
            yield tuple(index for index, others in edited.items() if {*others} <= {*lines})
