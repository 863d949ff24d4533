import pytest

from corewin_py.redcode.tunable.changes import apply_changes, change_between

SOURCE = "top add #4, 3\n    mov 2, @2   ; throw\n    jmp top\n    dat 0, 0\n"
EDIT = change_between(SOURCE, SOURCE.replace("mov 2, @2   ", "mov.x 2, @2 "))


@pytest.mark.parametrize(
    "edited",
    [
        lambda text: text,
        lambda text: "; new\n\n" + text.replace("jmp top", "jmp top, <-5"),
        lambda text: text.replace("throw", "drop a bomb"),
        lambda text: text.replace("\n", "\r\n", 2).replace("top\n", "top\r").rstrip(),
    ],
    ids=["nothing", "other lines", "its comment", "line ends"],
)
def test_what_the_player_has_edited_since_is_kept(edited):
    expected = edited(SOURCE.replace("mov 2, @2   ", "mov.x 2, @2 "))
    assert apply_changes(SOURCE, [EDIT], edited(SOURCE)) == (expected, [])
    assert apply_changes(SOURCE, [EDIT], expected) == (expected, [])


@pytest.mark.parametrize("text", [SOURCE.replace("@2", "<2"), SOURCE.replace(EDIT.old[0] + "\n", ""), ""])
def test_a_change_to_code_that_was_edited_or_deleted_is_left_out(text):
    assert apply_changes(SOURCE, [EDIT], text) == (text, [EDIT])


def test_a_change_may_join_rows():
    source = "A equ 1+\\\n2\nB equ 3\n"
    changes = [change_between(source, "A equ 7\nB equ 3\n"), change_between(source, source.replace("3", "4"))]
    assert apply_changes(source, changes, source) == ("A equ 7\nB equ 4\n", [])


def test_a_swap_that_has_been_made_is_recognised():
    rows = SOURCE.split("\n")
    swapped = "\n".join([rows[0], rows[2], rows[1], *rows[3:]])
    for text in (SOURCE, swapped):
        assert apply_changes(SOURCE, [change_between(SOURCE, swapped)], text) == (swapped, [])
