import threading

from PySide6.QtCore import QCoreApplication, QEvent

from corewin_py.qt.features.editor import checker
from corewin_py.redcode.editing.analysis import analyse


def test_a_file_may_close_while_its_analysis_is_on_the_way(desk, monkeypatch):
    threads, release = [], threading.Event()

    def held(*arguments, **named):
        threads.append(threading.current_thread())
        release.wait(20)
        return analyse(*arguments, **named)

    monkeypatch.setattr(checker, "analyse", held)
    desk.session.actions["new_warrior"].trigger()
    closing = desk.buffer
    desk.wait(lambda: threads)
    release.set()
    threads[0].join()  # The analysis has been posted, and no event has been handled since.
    desk.session.actions["close_file"].trigger()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    desk.session.actions["new_warrior"].trigger()
    desk.wait(lambda: desk.buffer.analysis)
    assert closing.analysis is None
