import pytest

from corewin_py import Rules, assemble
from corewin_py.redcode.editing.analysis import analyse

RULES = Rules()


def messages(text, rules=RULES):
    return [each.message for each in analyse(text, rules).diagnostics]


@pytest.mark.parametrize(
    "text",
    [
        "dat#9",
        "mov.i#1, 2",
        "jmp-1",
        "dat 1+2*3==7",
        "k equ 2*3\n;assert (1+k==7)\njmp 0",
        "dat 1<2+3<4",
        "for 1==2*3-5&&1\ndat 0\nrof",
        "a1 a2 a3 a4\na5 a6 a7 a8 dat 0",
    ],
)
def test_code_that_pmars_may_not_read_as_we_do(text):
    [warning] = assemble(text, RULES).warnings
    assert warning.message.startswith("pMARS")
    assert not assemble(text, Rules.preset("volume")).warnings


@pytest.mark.parametrize(
    "expression",
    ["(1+2*3)==7", "2*3+1==7", "7==1+2*3", "1==1&&2==2&&3==3||0", "8%4==0&&-1+-2<0", "1-2*3*4-5", "1+2*3<8"],
)
def test_expressions_that_pmars_groups_rightly(expression):
    assert messages(f"dat {expression}") == []


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("jmp\xa00", "no-break"),
        ("jmp 0 ;" + "x" * 300, "255 characters"),
        ("jmp 0\n\x1a", "Ctrl-Z"),
        ("Subject: my imp, at last\n\nmov 0, 1", "mail header"),
    ],
)
def test_text_that_pmars_refuses_is_the_same_warrior_here(text, says):
    [message] = messages(text)
    assert says in message
    assert assemble(text, RULES).warnings == ()


def test_too_many_dropped_lines():
    assert ["pMARS refuses" in "".join(messages("top jmp 0\n" * lines)) for lines in (9, 10)] == [False, True]


def test_what_pmars_never_reads_does_not_matter():
    assert messages("Subject:\xa0x\n;redcode\njmp 0 ;\xa0\nend\n" + "\xa0" * 300 + "\n\x1a") == []


def test_arithmetic_past_64_bits_wraps_with_a_warning():
    warrior = assemble("dat 9223372036854775807+1, 4000000000*4000000000*3/7", RULES)
    assert (warrior.instructions[0].a, warrior.instructions[0].b) == (
        -(2**63) % 8000,
        -((3 * 2**64 - 48 * 10**18) // 7) % 8000,
    )
    assert all("wraps" in each.message for each in warrior.warnings)
    assert len(warrior.warnings) >= 2
