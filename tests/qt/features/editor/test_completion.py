import pytest

from corewin_py.qt.features.editor.completion import candidates
from corewin_py.redcode.rules import Rules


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
