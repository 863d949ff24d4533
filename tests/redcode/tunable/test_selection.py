import pytest

from corewin_py import Rules, assemble
from corewin_py.redcode.tunable.ranges import TuneError
from corewin_py.redcode.tunable.selection import tune_selection
from corewin_py.redcode.tunable.tune import find_constants

RULES = Rules()
SOURCE = """\
;assert 1
step equ 2365
gap  equ 3+4
     add #step, 11 ; 12
     for 2
     mov -13, 14
     rof
     for 0
     draft 15
     rof
     end
16 days later
"""


@pytest.mark.parametrize(
    ("start", "end", "values"),
    [((1, 1), (13, 1), [3, 4, 11, 13, 14, 2365]), ((4, 18), (6, 15), [11, 13]), ((6, 13), (6, 16), [14])],
)
def test_every_number_in_the_selected_code_is_marked_and_the_warrior_stays_the_same(start, end, values):
    text, names = tune_selection(SOURCE, RULES, start, end)
    marked = {each.name: each.value for each in find_constants(text, RULES) if each.tune is not None}
    assert sorted(marked.values()) == values and sorted(marked) == sorted(names)
    assert assemble(text, RULES).instructions == assemble(SOURCE, RULES).instructions


def test_a_selection_without_numbers_is_refused():
    with pytest.raises(TuneError, match="no number"):
        tune_selection(SOURCE, RULES, (8, 1), (11, 1))
