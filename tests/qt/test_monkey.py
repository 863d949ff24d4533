from support.monkey import Monkey


def test_thousands_of_random_actions_bring_no_fault_deadlock_or_leaked_thread(make_window, settle, look):
    window = make_window("paper", "scanner", rounds=20)
    Monkey(window, seed=1).play(2000)
    settle(window.session)
    assert not window.error_log.path.exists(), window.error_log.path.read_text()
    shown = window.session.engine.snapshot.status
    assert look(window.session, lambda debugger: debugger.status()) == shown
