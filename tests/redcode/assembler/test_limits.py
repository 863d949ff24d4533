import tracemalloc

import pytest
from support.big_sources import GROWING, PAST_A_LIMIT

from corewin_py import AssemblyError, Rules, assemble

pytestmark = pytest.mark.slow

ROOMY = Rules(core_size=100_000, max_length=10_000)


@pytest.mark.parametrize(("text", "says"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_refusal_names_the_limit(text, says):
    with pytest.raises(AssemblyError, match=says):
        assemble(text, Rules())


@pytest.mark.parametrize("make", GROWING.values(), ids=GROWING)
def test_long_chains_assemble(make):
    assert assemble(make(3000), ROOMY).instructions[0].b < ROOMY.core_size


@pytest.mark.parametrize(
    ("name", "bytes_a_character"), [("a long sum", 60), ("skipped prose", 2), ("FOR blocks", 2)]
)
def test_memory_is_not_spent_on_an_object_for_each_token_or_line(name, bytes_a_character):
    text = GROWING[name](5000)
    tracemalloc.start()
    try:
        assemble(text, ROOMY)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < bytes_a_character * len(text)


def test_any_number_of_warnings_is_allowed_but_the_list_ends():
    warnings = assemble("dat 0\n" + "stray " * 50_010, Rules()).warnings
    assert len(warnings) == 50_001
    assert warnings[-1].message == "only the first 50,000 warnings are listed"


def test_all_nesting_at_its_limit_at_once():
    equs = "".join(f"e{level} equ (e{level + 1})\n" for level in range(99)) + "e99 equ (7)\n"
    text = equs + "for 1\n" * 100 + "dat e0+e0+e0\n" + "rof\n" * 100
    assert assemble(text, Rules()).instructions[0].b == 21


@pytest.mark.parametrize(
    ("text", "length"),
    [
        pytest.param("dat 0\nfor 200000\nrof", 1, id="passes at the limit"),
        pytest.param("i for 1000\nfor (i==1)*1000\ndat 0\nrof\nrof", 1000, id="count uses the counter"),
        pytest.param("for 1000\nfor 1000-CURLINE\ndat 0\nrof\nrof", 1000, id="count uses CURLINE"),
        pytest.param("for 1000\nfor ((n=n+1)==1)*1000\ndat 0\nrof\nrof", 1000, id="count uses a register"),
        pytest.param("for 8000\n" + "dat 0\n" * 50, 50, id="no ROF"),
    ],
)
def test_a_first_pass_that_is_not_repeated_is_not_held_against_a_loop(text, length):
    assert len(assemble(text, ROOMY).instructions) == length
