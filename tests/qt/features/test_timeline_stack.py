"""The names of the parts behind the timeline's curves."""

from types import SimpleNamespace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize

from corewin_py.qt.features.timeline.stack import TurnStack


def test_a_layers_name_keeps_clear_of_the_marks(make_window):
    stack, none = TurnStack(make_window("imp").session.theme), np.zeros(20)
    turns = SimpleNamespace(parts=[], own=np.zeros((20, 0)), lost=none + 1, stray=none, edges=np.arange(21))
    stack.show_turns(turns, 1.0)

    def box(*marks):
        return stack.label_box(stack.layers[0], QSize(50, 14), QRectF(0, 0, 200, 60), list(marks))

    assert box().contains(QPointF(20, 30))
    assert box(QPointF(20, 30)).left() > 27
    assert box(QPointF(20, 5)) == box()
    assert box(*(QPointF(x, 30) for x in range(0, 200, 40))) is None
