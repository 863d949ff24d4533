from hypothesis import given
from hypothesis import strategies as st

from corewin_py.redcode.editing.lines import follow_lines

texts = st.lists(st.sampled_from(["", "spl 1", "mov 0, 1", "; note", "dat 0"]), max_size=12).map("\n".join)


def test_lines_move_past_an_insertion_and_a_deletion():
    assert follow_lines("a\nb\nc\nd", "new\na\nb\nd") == {1: 2, 2: 3, 4: 4}


def test_a_line_that_is_edited_as_another_is_added_keeps_its_identity():
    moved = follow_lines("spl 0\nadd #4, bomb\njmp -1", "spl 0\nnop 0\nadd #8, bomb ; wider\njmp -1")
    assert moved == {1: 1, 2: 3, 3: 4}


@given(texts, texts)
def test_lines_keep_their_order_and_never_merge(old, new):
    places = [now for _, now in sorted(follow_lines(old, new).items())]
    assert places == sorted(set(places))
    assert set(places) <= set(range(1, new.count("\n") + 2))
