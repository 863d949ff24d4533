import pytest

from corewin_py.redcode.editing.spans import spans
from corewin_py.redcode.rules import Rules


def found(line, kind, preset="94"):
    return [span.text for span in spans(line, Rules.preset(preset)) if span.kind == kind]


@pytest.mark.parametrize(
    ("line", "kind", "preset", "expected"),
    [
        ("a MoV.ab *a*2, <(b<3)", "mode", "94", ["*", "<"]),
        ("a MoV.ab a, b ; mov", "opcode", "94", ["MoV"]),
        ("a mov.ab a, b", "modifier", "94", ["ab"]),
        ("xch mov 0, 1", "label", "94", ["xch"]),
        ("xch 1 <2", "opcode", "x16", ["xch"]),
        ("mov 1 <2", "mode", "x16", ["<"]),
        ("seq }1, <2", "opcode", "88", []),
        ("cmp }1, <2", "mode", "88", ["<"]),
        ("trn [0,SIZEY,0]", "opcode", "volume", ["trn"]),
        ("trn [0,SIZEY,0]", "constant", "volume", ["SIZEY"]),
        ("dat coresize, CORESIZE", "constant", "94", ["CORESIZE"]),
        (";assert 1", "directive", "94", ["assert"]),
        ("; break out of the loop", "directive", "94", []),
        ("dat 0 ;name x", "directive", "94", []),
    ],
)
def test_words_are_known_by_dialect_and_place(line, kind, preset, expected):
    assert found(line, kind, preset) == expected
