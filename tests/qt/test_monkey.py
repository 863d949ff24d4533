import threading

from PySide6.QtWidgets import QDialog
from support.monkey import Monkey
from support.optimiser import NANO, write_files
from support.tuning_monkey import PANELS, TuningMonkey
from support.wine import UNDER_WINE

from corewin_py.qt.widgets.plain import Button, choose

PATIENCE_MS = 400_000


def test_the_monkey_answers_a_question_that_its_own_answer_brings_up(make_window, qtbot):
    window, answers = make_window("imp"), []
    monkey = Monkey(window, seed=1)
    dialog = QDialog(window)
    dialog.finished.connect(lambda: answers.append(choose(window, "Sure?", Button.Yes | Button.No)))
    dialog.open()
    qtbot.waitUntil(lambda: bool(answers), timeout=PATIENCE_MS)
    monkey.tidy_up()
    assert Button.Yes not in answers


def test_thousands_of_random_actions_bring_no_fault_deadlock_or_leaked_thread(make_window, settle, look):
    window = make_window("paper", "scanner", rounds=20)
    Monkey(window, seed=1).play(500 if UNDER_WINE else 2000)  # There a file dialog takes seconds to open.
    settle(window.session)
    assert not window.error_log.path.exists(), window.error_log.path.read_text()
    shown = window.session.engine.snapshot.status
    assert look(window.session, lambda debugger: debugger.status()) == shown


def test_random_use_of_the_tuning_panels_brings_no_fault(make_window, settle, qtbot, tmp_path):
    mine, field = write_files(tmp_path)
    window = make_window(mine, field / "dwarf.red", rules=NANO, rounds=20)
    session = window.session
    session.tuning.choose_opponents([field])
    session.settings.set("optimiser/unit", "rounds")
    session.settings.set("optimiser/rounds", 2000)

    def wait():
        if session.actions["pause_tournament"].isChecked():
            session.actions["pause_tournament"].trigger()
        if (optimiser := session.docks.find("optimiser").panel).runner.paused:
            optimiser.pause.click()
        qtbot.waitUntil(
            lambda: all(each.name != "job" for each in threading.enumerate()), timeout=PATIENCE_MS
        )
        settle(session)

    monkey = TuningMonkey(window, 1, wait)
    for _ in range(10):  # What it reaches depends on how soon the jobs end.
        monkey.play(600)
        if monkey.used == set(PANELS) and monkey.verdicts:
            break
    settle(session)
    assert not window.error_log.path.exists(), window.error_log.path.read_text()
    assert monkey.used == set(PANELS) and monkey.verdicts
