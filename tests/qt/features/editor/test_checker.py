import threading
import time

from PySide6.QtCore import QCoreApplication, QEvent

from corewin_py.qt.features.editor import checker
from corewin_py.redcode import analyse


def test_a_file_may_close_while_it_is_being_checked(desk, monkeypatch):
    entered, release = threading.Event(), threading.Event()

    def held(*arguments, **named):
        entered.set()
        release.wait(20)
        return analyse(*arguments, **named)

    desk.wait(lambda: all(page.buffer.analysis for page in desk.dock.pages))
    monkeypatch.setattr(checker, "analyse", held)
    desk.session.actions["new_warrior"].trigger()
    closing = desk.page
    desk.wait(entered.is_set)
    desk.session.actions["new_warrior"].trigger()
    staying = desk.buffer
    release.set()
    time.sleep(0.2)  # so that the answer is on its way when the file closes
    desk.dock.close_requested.emit(closing.buffer)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    desk.wait(lambda: staying.analysis)
    assert closing not in desk.dock.pages
