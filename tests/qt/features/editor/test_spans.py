import pytest

from corewin_py.qt.features.editor.completion import candidates
from corewin_py.qt.features.editor.spans import spans
from corewin_py.redcode import Rules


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


@pytest.mark.parametrize(
    ("before", "preset", "expected"),
    [
        ("  m", "94", ["mod", "mov", "mul"]),
        ("  M", "88", ["MOV"]),
        ("  x", "x16", ["xch"]),
        ("  mov.a", "94", ["a", "ab"]),
        ("  jmp @bo", "94", ["bomb"]),
        ("  dat cor", "94", ["CORESIZE"]),
        (";as", "94", ["assert"]),
        ("  dat 0 ; bo", "94", []),
        ("  dat 12", "94", []),
    ],
)
def test_completion_offers_what_can_stand_there(before, preset, expected):
    assert candidates(before, Rules.preset(preset), ["bomb", "top"])[1] == expected
