from itertools import combinations, product

import pytest
from support.tournaments import TINY, bomber, tournament_of, write_field

from corewin_py.mars.match import every_placement
from corewin_py.redcode.rules import RulesError
from corewin_py.tournament.plan import Plan, TooFewError, make_tournament
from corewin_py.tournament.schedule import Kind


def names(tournament):
    return [entrant.name for entrant in tournament.entrants]


def test_a_folder_enters_its_warriors_and_reports_those_that_do_not_assemble(tmp_path):
    (tmp_path / "a.red").write_text(bomber(4))
    (tmp_path / "B.RED").write_bytes(bomber(8).replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "broken.red").write_text("mov 0, 1\nmov 0, nowhere\n")
    (tmp_path / "notes.txt").write_text("not a warrior")
    (tmp_path / "._a.red").write_bytes(b"\0\5")
    (tmp_path / "old.red").mkdir()
    skipped = []
    assert sorted(names(tournament_of("round-robin", [tmp_path], skipped=skipped))) == ["Step 4", "Step 8"]
    [file] = skipped
    assert (file.path.name, file.line) == ("broken.red", 2)
    assert file.message.startswith(f"{file.path}:2:8: error:")


def test_namesakes_are_told_apart(tmp_path):
    paths = [tmp_path / name for name in ("old/x.red", "new/x.red", "new/y.red", "new/y.red", "new/z.red")]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text(bomber(4, "Same (y.red) #2" if path.stem == "z" else "Same"))
    assert names(tournament_of("melee", paths)) == [
        "Same (old/x.red)",
        "Same (new/x.red)",
        "Same (y.red)",
        "Same (y.red) #3",
        "Same (y.red) #2",
    ]


def test_a_challenger_does_not_meet_itself_but_a_candidate_meets_the_whole_field(tmp_path):
    field = write_field(tmp_path, 4)
    assert tournament_of("challenge", [field / "imp.red"], [field]).matches == 3
    assert tournament_of("benchmark", [field / "imp.red"], [field]).matches == 4
    assert tournament_of("round-robin", [field, field / "imp.red", field]).matches == 6


def test_a_melee_assembles_for_the_warriors_that_really_fight(tmp_path):
    write_field(tmp_path, 2)
    (tmp_path / "broken.red").write_text("nonsense 1")
    (tmp_path / "counts.red").write_text("dat WARRIORS, ROUNDS")
    counts = tournament_of("melee", [tmp_path], skipped=[]).entrants[1].warrior.instructions[0]
    assert (counts.a, counts.b) == (3, 20)


@pytest.mark.parametrize(
    ("kind", "warriors", "opponents"),
    [("melee", 1, 0), ("round-robin", 1, 0), ("challenge", 2, 1), ("challenge", 1, 0), ("benchmark", 0, 2)],
)
def test_too_few_warriors_are_refused(kind, warriors, opponents):
    with pytest.raises(TooFewError, match=f"a {kind} needs"):
        tournament_of(kind, ["imp"] * warriors, ["dwarf"] * opponents)


def test_what_no_match_could_play_is_refused_beforehand():
    with pytest.raises(RulesError, match="room for 40 of the 41"):
        tournament_of("melee", ["imp"] * 41)
    with pytest.raises(RulesError, match="no value for W=3, S=3"):
        tournament_of("melee", ["imp"] * 3, rules=TINY.replace(score_formula="6/(3-S)"))
    with pytest.raises(RulesError, match="needs two warriors"):
        tournament_of("melee", ["imp"] * 3, permute=True)


def test_an_editors_text_stands_in_for_the_file(tmp_path):
    field = write_field(tmp_path, 2)
    plan = Plan(Kind.MELEE, (field,), (), TINY)
    texts = {(field / "imp.red").resolve(): bomber(12, "Edited")}
    assert names(make_tournament(plan, pytest.fail, texts)) == ["Step 4", "Edited"]


def test_every_placement_sets_the_rounds():
    assert tournament_of(
        "round-robin", ["imp", "dwarf"], rounds=None, permute=True
    ).rounds == every_placement(TINY)


@pytest.mark.parametrize(
    ("kind", "sides", "pairs"),
    [
        ("round-robin", (7, 0), set(combinations(range(7), 2))),
        ("challenge", (1, 4), set(product([0], range(1, 5)))),
        ("benchmark", (3, 4), set(product(range(3), range(3, 7)))),
    ],
)
def test_each_pairing_has_one_number(kind, sides, pairs):
    tournament = tournament_of(kind, ["imp"] * sides[0], ["dwarf"] * sides[1])
    participants = [tournament.participants(number) for number in range(tournament.matches)]
    assert sorted(participants) == sorted(pairs)
    for number, (first, second) in enumerate(participants):
        assert tournament.number(first, second) == tournament.number(second, first) == number


def test_a_million_matches_are_not_listed():
    tournament = tournament_of("round-robin", ["imp"] * 1415)
    assert tournament.matches == 1_000_405
    assert tournament.participants(1_000_404) == (1413, 1414)


def test_placements_differ_by_opponent_and_survive_a_new_entrant(tmp_path):
    def seeds(tournament):
        return {
            tuple(
                tournament.entrants[each].name for each in tournament.participants(number)
            ): tournament.match_seed(number)
            for number in range(tournament.matches)
        }

    before = seeds(tournament_of("round-robin", [write_field(tmp_path, 4)]))
    assert len(set(before.values())) == 6
    assert before.items() < seeds(tournament_of("round-robin", [write_field(tmp_path, 5)])).items()
