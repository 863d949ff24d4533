"""Whatever is done while tuning, and however the program ends, the user's work can still be reached."""

import os

import pytest
from support.keeping_monkey import KeepingMonkey
from support.optimiser import NANO, write_files

from corewin_py.qt.features.optimiser import runner
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.tuning import Tuning

pytestmark = pytest.mark.slow

# For a hunt: COREWIN_MONKEY_SEEDS=20
SEEDS = range(1, 1 + int(os.environ.get("COREWIN_MONKEY_SEEDS", "1")))


@pytest.fixture
def make_monkey(launch, qtbot, tmp_path):
    monkeys = []

    def make(seed):
        mine, field = write_files(tmp_path)
        window = launch(mine, field / "dwarf.red", rules=NANO.replace(max_length=10, min_distance=10))
        window.session.tuning.choose_opponents([field])
        window.session.settings.set("optimiser/unit", "rounds")
        window.session.settings.set("optimiser/rounds", 2000)
        monkeys.append(KeepingMonkey(window, launch, qtbot, tmp_path, seed))
        return monkeys[-1]

    yield make
    for monkey in monkeys:
        monkey.stop()


@pytest.mark.parametrize("seed", SEEDS)
def test_random_tuning_loses_nothing_in_a_kill_or_a_quit(make_monkey, seed):
    monkey = make_monkey(seed)
    for end in (monkey.kill, monkey.quit, monkey.kill):
        monkey.play(25)
        end()
    assert len(monkey.done) >= 4, monkey.done


def view_replaces_the_battle(patch):
    view = Battle.view
    patch.setattr(Battle, "view", lambda self, *given: (view(self, *given), self.keep_view()))
    patch.setattr(Battle, "viewing", True)  # so that Ctrl+D still works


def restore_keeps_nothing(patch):
    patch.setattr(Tuning, "record_version", lambda self, *given, then=lambda: None: then())


def search_keeps_nothing(patch):
    for name in ("keep_result", "score_result"):
        patch.setattr(runner, name, lambda *given: None)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (None, None),
        (view_replaces_the_battle, "has left the battle"),
        (restore_keeps_nothing, "Restore replaced"),
        (search_keeps_nothing, "search's result"),
    ],
)
def test_the_oracle_notices_a_fault_that_is_put_back(make_monkey, monkeypatch, fault, complaint):
    m = make_monkey(1)
    m.do(m.set_breakpoint, m.score, m.type, m.score)
    if fault in (restore_keeps_nothing, search_keeps_nothing):
        fault(monkeypatch)
    m.do(m.optimise, m.go_back, m.type, m.restore, m.type, m.score)
    if fault is view_replaces_the_battle:
        fault(monkeypatch)
    m.do(m.view_a_flipped_round, m.swap)
    assert m.done >= {"search", "restore", "flipped round"}
    if fault:
        with pytest.raises(AssertionError, match=complaint):
            m.quit()
    else:
        m.quit()
