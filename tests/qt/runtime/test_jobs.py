import threading

import pytest

from corewin_py.base.refusal import Refusal
from corewin_py.mars.cancel import Cancelled
from corewin_py.qt.runtime.jobs import Jobs


@pytest.fixture
def jobs(qapp):
    jobs = Jobs()
    yield jobs
    jobs.close()


def until_cancelled(job):
    job.pause()
    job.report("started")
    with pytest.raises(Cancelled):
        job.check()
    return "so far"


def test_progress_and_the_result_arrive_on_the_ui_thread(jobs, qtbot):
    heard = []

    def hear(news):
        heard.append((news, threading.current_thread().name))

    jobs.start(lambda job: job.report("half") or threading.current_thread().name, hear, progress=hear)
    qtbot.waitUntil(lambda: len(heard) == 2)
    assert heard == [("half", "MainThread"), ("job", "MainThread")]


def test_long_jobs_do_not_hold_up_a_short_one(jobs, qtbot):
    heard = []
    for _ in range(40):
        jobs.start(until_cancelled, heard.append)
    jobs.start(lambda job: "short", heard.append)
    qtbot.waitUntil(lambda: heard == ["short"])


def test_a_cancelled_job_still_delivers_and_a_replaced_one_does_not(jobs, qtbot):
    heard = []
    jobs.start(until_cancelled, heard.append, progress=heard.append, key="same")
    qtbot.waitUntil(lambda: heard == ["started"])
    jobs.start(lambda job: until_cancelled(job) + ", again", heard.append, key="same").cancel()
    qtbot.waitUntil(lambda: not jobs.busy("same"))
    assert heard == ["started", "so far, again"]


@pytest.mark.parametrize("kind", [Refusal, OSError, Cancelled, ValueError, IndexError])
def test_every_error_reaches_the_caller_and_only_a_bug_is_logged(jobs, qtbot, kind):
    def fail(job):
        raise kind("no")

    errors = []
    with qtbot.captureExceptions() as logged:
        jobs.start(fail, failed=errors.append)
        qtbot.waitUntil(lambda: bool(errors))
    assert type(errors[0]) is kind and len(logged) == (kind in (ValueError, IndexError))
