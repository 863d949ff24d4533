import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.editor import BOMBER, Desk

from corewin_py.qt.features.help.feature import install
from corewin_py.qt.features.help.keys import Keys
from corewin_py.qt.features.help.reference import Reference


@pytest.fixture
def desk(qtbot, make_session):
    session = make_session(BOMBER)
    install(session)
    return Desk(qtbot, session)


def test_f1_opens_the_reference_at_the_word_under_the_caret(desk):
    desk.click(5, "mov")
    desk.press("F1")
    reference = desk.session.window.findChild(Reference)
    assert reference.isVisible() and reference.contents.currentItem().text() == "MOV: move"
    QTest.keyClicks(reference.query, "heading")
    QTest.keyClick(reference.query, Qt.Key.Key_Down)
    assert reference.contents.currentItem().text() == "TRN: turn"
    assert "trn     [0,1,0]" in reference.text.toPlainText()
    QTest.keyClicks(reference.query, "<b>")
    assert "“heading<b>”" in reference.text.toPlainText()


def test_the_keys_are_those_of_the_actions(desk):
    desk.press("Ctrl+F1")
    keys = desk.session.window.findChild(Keys)
    QTest.keyClicks(keys.query, "f11")
    group = keys.tree.topLevelItem(0)
    listed = {group.child(i).text(0): group.child(i).text(1) for i in range(group.childCount())}
    assert keys.tree.topLevelItemCount() == 1
    assert listed["Step Instruction"] == "F11" and listed["Step My Warrior"] == "Ctrl+F11"
