from dataclasses import replace

import pytest
from support.tournaments import TINY, bomber, write_field

from corewin_py.qt.state.battle import warrior_path
from corewin_py.redcode.rules import Rules
from corewin_py.tournament.entrants import bundled_folder
from corewin_py.tournament.plan import Plan, make_tournament
from corewin_py.tournament.schedule import Kind


def test_the_users_own_warrior_is_tuned_until_another_takes_its_place(make_session, settle, tmp_path):
    session = make_session("dwarf", bomber(4), rules=TINY)
    tuning, mine = session.tuning, session.battle.paths[1]
    assert (tuning.warrior, tuning.opponents, tuning.challenge.rules) == (mine, (bundled_folder(),), TINY)

    hill = Plan(Kind.HILL, (mine,), (write_field(tmp_path / "field", 3),), TINY, 7, seed=5)
    tuning.set_last_plan(hill)
    tournament = make_tournament(hill, pytest.fail)
    assert tournament.challenger not in tournament.spec(0).warriors
    session.open_round(tournament.match(0), 0)
    settle(session)
    assert tuning.challenge == Plan(Kind.CHALLENGE, (mine,), hill.opponents, TINY, 7, seed=5)

    (other := tmp_path / "other.red").write_text(bomber(8))
    session.battle.change(paths=[warrior_path("imp"), other.resolve()])
    settle(session)
    assert (tuning.warrior, tuning.opponents) == (other.resolve(), hill.opponents)


def test_the_debugger_follows_the_warrior_that_is_tuned(make_window, settle, tmp_path):
    session = make_window("dwarf", "imp", rules=TINY).session
    (new := tmp_path / "new.red").write_text(bomber(8))
    session.battle.add([new])
    settle(session)
    assert (session.tuning.warrior, session.selection.warrior) == (new.resolve(), 2)

    session.tuning.choose_warrior(warrior_path("imp"))
    assert session.selection.warrior == 1

    session.selection.select_warrior(0)  # Following an opponent for a while must not make it the tuned one.
    session.battle.reload()
    settle(session)
    assert (session.tuning.warrior, session.selection.warrior) == (warrior_path("imp"), 0)


@pytest.mark.parametrize(("rules", "rounds"), [(TINY, None), (Rules(shape=(20, 6, 6)), 9)])
def test_the_last_tournament_is_part_of_the_workspace(make_session, rules, rounds):
    session = make_session("dwarf", "imp", rules=TINY)
    plan = Plan(Kind.HILL, session.battle.paths[:1], (bundled_folder(),), rules, rounds, rounds is None)
    session.tuning.set_last_plan(plan)
    saved = session.workspace_parts.save()
    session.workspace_parts.restore({})
    assert session.tuning.last_plan is None
    assert session.workspace_parts.restore(saved) == []
    assert session.tuning.last_plan == plan

    for damage in (
        {"kind": "cup"},
        {"seed": "one"},
        {"rules": {"size": 1}},
        {"warriors": [1]},
        {"rounds": 0},
    ):
        (message,) = session.workspace_parts.restore({"tournament": saved["tournament"] | damage})
        assert "'tournament' was left out" in message


def test_a_restored_challenger_whose_file_has_gone_is_not_the_one_tuned(make_session, tmp_path):
    session = make_session("dwarf", "imp", rules=TINY)
    plan = replace(session.tuning.challenge, warriors=(tmp_path / "gone.red",))
    session.workspace_parts.restore({"tournament": plan.to_table()})
    assert (session.tuning.warrior, session.tuning.last_plan) == (warrior_path("dwarf"), plan)


def test_a_tournament_of_an_untitled_warrior_is_left_out_of_the_workspace(make_session):
    session = make_session("dwarf", "imp", rules=TINY)
    session.tuning.set_last_plan(
        replace(session.tuning.challenge, warriors=(session.documents.new_untitled("Untitled 1"),))
    )
    assert not session.workspace_parts.save().get("tournament")
