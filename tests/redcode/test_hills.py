import pytest

from corewin_py import Rules, assemble
from corewin_py.redcode.assembler.advice import preset_advice
from corewin_py.redcode.assembler.export import hill_file
from corewin_py.redcode.hills import redcode_line
from corewin_py.redcode.rules import PRESETS

SOURCE = """\
;redcode-94nop quiet
;name Heron 2
;strategy waits by the water
;kill Heron
;planar test
; an ordinary comment
;assert MAXLENGTH > 1
step equ 4 ;tune
;assert step > 1
;strategy and then waits more
for 0
;assert 0
rof
;break
;old code
jmp step
"""


def offered(text, rules):
    return [each.preset for each in preset_advice(assemble(text, rules), rules)]


def test_a_file_for_a_hill_keeps_the_authors_headers():
    rules = Rules.preset("94nop")
    warrior = assemble(SOURCE, rules)
    text = hill_file(warrior, rules)
    assert [line for line in text.splitlines() if line.startswith(";")] == [
        ";redcode-94nop quiet",
        ";author Anonymous",
        ";name Heron 2",
        ";strategy waits by the water",
        ";kill Heron",
        ";planar test",
        ";assert MAXLENGTH > 1",
        ";strategy and then waits more",
        ";assert CORESIZE == 8000",
    ]
    again = assemble(text, rules)
    assert (again.name, again.instructions, again.warnings) == (warrior.name, warrior.instructions, ())
    assert hill_file(again, rules) == text


@pytest.mark.parametrize(
    ("rules", "tag", "line"),
    [
        (Rules(), None, ";redcode-94"),
        (Rules(), " verbose", ";redcode-94 verbose"),
        (Rules(), "-94b", ";redcode-94b"),
        (Rules.preset("nano", early_draw=False), "-94 quiet", ";redcode-nano quiet"),
        (Rules.preset("88"), "-94", ";redcode"),
        (Rules(4000), "-mine", ";redcode-mine"),
        (Rules(4000), "", ";redcode-94"),
    ],
)
def test_the_tag_follows_the_rules(rules, tag, line):
    assert redcode_line(rules, tag) == line


@pytest.mark.parametrize("preset", sorted(PRESETS.keys() - {"88"}))
def test_a_tag_names_its_preset(preset):
    text = f"Hello\r\n{redcode_line(Rules.preset(preset)).upper()} quiet\r\njmp 0"
    assert offered(text, Rules(4000)) == [Rules.preset(preset).preset_name]
    assert offered(text, Rules.preset(preset)) == []


@pytest.mark.parametrize(
    "header", ["", ";redcode", ";redcode-unknown", ";redcode-94", ";redcode-94x\n;assert CORESIZE == 8000"]
)
def test_no_preset_is_offered_without_a_good_reason(header):
    assert offered(f"{header}\njmp 0", Rules.preset("94nop")) == []


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("tinylp", (800, 8, 8000, 50, 50, 50)),
        ("94t", (8192, 8000, 100_000, 300, 300, 512)),
        ("mp", (8000, 64, 80_000, 100, 100, 1)),
    ],
)
def test_the_rules_of_the_smaller_hills(name, numbers):
    r = Rules.preset(name)
    assert (
        r.core_size,
        r.max_processes,
        r.max_cycles,
        r.max_length,
        r.min_distance,
        r.pspace_size,
    ) == numbers
