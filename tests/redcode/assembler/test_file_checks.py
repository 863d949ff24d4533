"""Files as players have them: listings, several warriors in one file, and comments that look like headers."""

import pytest

from corewin_py import AssemblyError, Rules, assemble
from corewin_py.redcode.listing import listing

RULES = Rules()
ONE = ';name The "First"\n;author Me\ndat #1, #2\n;break\ngo mov 0, <-1\nend go\n'


def warnings(text):
    return [(each.line, each.message) for each in assemble(text, RULES).warnings]


@pytest.mark.parametrize("preset", ["94", "88", "volume"])
@pytest.mark.parametrize(
    "around",
    [
        "{}",
        "Warning:\n        Missing ';assert'.\nNumber of warnings: 1\n\n{}",
        ";redcode-94\n{}",
        "{}First by Me scores 3\nResults: 1 0 0\n",
    ],
)
def test_a_listing_gives_the_warrior_back(preset, around):
    rules = Rules.preset(preset)
    warrior = assemble(ONE, rules)
    again = assemble(around.format(listing(warrior, rules)), rules)
    assert (again.name, again.author, again.start, again.warnings) == ('The "First"', "Me", 1, ())
    assert again.instructions == warrior.instructions


def test_a_listing_of_a_dos_file_has_line_ends_in_its_title():
    warrior = assemble('Program "Old\r" (length 1) by "Me \r"\nSTART  JMP.B  $ 0, $ 0', RULES)
    assert (warrior.name, warrior.author, warrior.lines) == ("Old", "Me", (4,))


def test_a_listing_in_a_hills_reply():
    text = (
        'It compiled.\n\nProgram "Imp" (length 1) by "Me"\n(contact address "me@example.org"):\n\n MOV 0, 1'
    )
    warrior = assemble(text, RULES)
    assert (warrior.name, warrior.lines, warrior.warnings) == ("Imp", (6,), ())


@pytest.mark.parametrize("text", ["for 0\n{}\nrof\njmp 0", "jmp-0\nend\n{}"])
def test_a_listing_quoted_in_a_source_is_not_the_warrior(text):
    warrior = assemble(text.format('Program "Old" (length 1) by "Me"\nDAT.F $ 0, $ 0'), RULES)
    assert (warrior.name, warrior.instructions[0].text(8000)) == ("Unknown", "JMP.B $0, $0")


def test_a_listing_that_is_cut_short():
    [(line, message)] = warnings('Program "Cut" (length 3) by "Me"\nSTART  JMP.B  $ 0, $ 0')
    assert (line, message) == (1, "the listing gives its length as 3, but it has 1 instruction")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (";redcode\njmp 0\nend\nAnd another:\n;redcode\nmov 0, 1\nend", 5),
        (";redcode\njmp 0\n;REDCODE-94\ntop: mov.i #0, 1 ; imp", 3),
        ("jmp 0\nend\n\nimp mov 0, 1\nend imp", 4),
        ("mov 0, 1\nend\n;redcode\njmp 0", 1),
        ('Program "A" (length 1) by "B"\nJMP.B $ 0, $ 0\n\nProgram "C" (length 1) by "D"\nDAT.F $ 0, $ 0', 4),
    ],
)
def test_a_second_warrior_is_ignored_with_a_warning(text, line):
    assert [each.text(8000) for each in assemble(text, RULES).instructions] == ["JMP.B $0, $0"]
    [(at, message)] = warnings(text)
    assert at == line
    assert "a file of its own" in message


@pytest.mark.parametrize(
    "text",
    [
        "Please add this to the hill.\nadd it\n;redcode\njmp 0\nend\nThanks, and mov along now\n;redcode\n",
        "jmp 0\nend\nmov 0, 1 ; kept for later",
        ";name Same\n;name Same\n; author Some One Else\njmp 0",
        "; name taken from a bird\n;name Heron\njmp 0",
    ],
)
def test_prose_and_spare_lines_get_no_warning(text):
    assert warnings(text) == []


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        (
            ";name Heron\n; Name taken from a bird\njmp 0",
            2,
            "'taken from a bird', replacing 'Heron' (line 1)",
        ),
        (";author Me\njmp 0\nend\n;Author unknown", 4, "author to 'unknown', replacing 'Me'"),
        ("jmp 0\n; name of the game is speed", 2, "name to 'of the game is speed'"),
    ],
)
def test_a_comment_that_renames_the_warrior(text, line, says):
    [(at, message)] = warnings(text)
    assert at == line
    assert says in message


@pytest.mark.parametrize(
    ("text", "preset", "word"),
    [
        ("aim DAT #20\nORG MOV #0, <aim\nJMP ORG\nEND ORG", "88", "ORG"),
        ("pin: dat 0\njmp pin", "94", "pin"),
        ("mod equ 4\ndat 0, mod", "94", "mod"),
        ("jmp end\nend dat 0\njmp end", "94", "end"),
        ("sub add #1, sub", "94", "sub"),
    ],
)
def test_a_reserved_word_as_a_label_is_one_error(text, preset, word):
    with pytest.raises(AssemblyError) as raised:
        assemble(text, Rules.preset(preset))
    messages = [each.message for each in raised.value.diagnostics]
    assert messages == [f"'{word}' is a reserved word, so it cannot be a label: rename it"]


@pytest.mark.parametrize("preset", ["94", "88"])
@pytest.mark.parametrize("form", ["{}\nend top", ";redcode\n{}", "n equ 1\n{}"])
def test_missing_commas_are_not_taken_for_x16(form, preset):
    with pytest.raises(AssemblyError) as raised:
        assemble(
            form.format("count dat #0 #40\ntop mov #0 @count\nadd #7 count\njmp top"), Rules.preset(preset)
        )
    assert raised.value.preset is None
    assert [each.message.split("write ")[1] for each in raised.value.diagnostics] == [
        "'dat #0, #40'",
        "'mov #0, @count'",
        "'add #7, count'",
    ]


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        (";assert ROUNDS > 1\njmp 0", "(-r 2)"),
        ("n equ 100\n;assert CORESIZE == 8000 && ROUNDS >= n\njmp 0", "(-r 100)"),
        (";assert WARRIORS == 3\njmp 0", "3 as the number of warriors"),
        (";assert CORESIZE == 4000\njmp 0", "(-s 4000)"),
        ("for 400\njmp 0\nrof", "(-l 400)"),
        (";redcode-tinylp\n;assert CORESIZE == 800\njmp 0", "with the tinylp preset"),
    ],
)
def test_an_error_names_its_remedy(text, remedy):
    with pytest.raises(AssemblyError) as raised:
        assemble(text, RULES)
    assert str(raised.value).endswith(remedy)
