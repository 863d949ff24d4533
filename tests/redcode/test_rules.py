import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest

from corewin_py import Rules
from corewin_py.redcode.rules import PRESETS, RulesError


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("94", (8000, 8000, 80_000, 100, 500, "94")),
        ("94nop", (8000, 8000, 80_000, 100, 0, "94")),
        ("88", (8000, 8000, 80_000, 100, 500, "88")),
        ("94x", (55_440, 10_000, 500_000, 200, 3465, "94")),
        ("icws", (8192, 8000, 100_000, 300, 512, "88")),
        ("lp", (8000, 8, 80_000, 200, 500, "94")),
        ("tiny", (800, 800, 8000, 20, 50, "94")),
        ("nano", (80, 80, 800, 5, 5, "94")),
        ("x16", (16_000, 8, 80_000, 256, 1000, "x16")),
        ("volume", (8000, 8000, 80_000, 20, 500, "94")),
    ],
)
def test_preset(name, expected):
    r = Rules.preset(name)
    assert (r.core_size, r.max_processes, r.max_cycles, r.max_length, r.pspace_size, r.dialect) == expected
    assert (r.min_distance, r.preset_name) == (r.max_length, name)


def test_what_is_left_out_fits_the_core():
    assert Rules(core_size=16).max_length == 8
    assert Rules(min_core_size=100).max_length == 50
    assert (Rules(shape=(7, 3, 5)).core_size, Rules(shape=(7, 3, 5)).max_length) == (105, 4)
    assert [Rules(core_size=size).pspace_size for size in (8191, 8100)] == [8191, 540]


def test_replace_derives_afresh_only_what_was_left_out():
    assert Rules().replace(max_length=200).min_distance == 200
    assert Rules().replace(core_size=80).max_length == 40
    assert Rules(min_distance=300).replace(max_length=200).min_distance == 300
    assert Rules.preset("tiny", shape=(40, 10)).core_size == 400


@pytest.mark.parametrize("name", PRESETS)
def test_rules_are_values(name):
    rules = Rules.preset(name)
    assert {rules, Rules(**rules.given()), pickle.loads(pickle.dumps(rules)).replace()} == {rules}
    with pytest.raises(FrozenInstanceError):
        rules.core_size = 1


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"core_size": 15}, "core_size"),
        ({"core_size": 2**27 + 1}, "core_size"),
        ({"core_size": 8000.0}, "core_size"),
        ({"max_cycles": 2**31 + 1}, "max_cycles"),
        ({"max_processes": 0}, "max_processes"),
        ({"max_processes": True}, "max_processes"),
        ({"max_length": 8001}, "max_length"),
        ({"min_distance": 99}, "min_distance"),
        ({"pspace_size": 8001}, "pspace_size"),
        ({"read_limit": 8001}, "read_limit"),
        ({"write_limit": 0}, "write_limit"),
        ({"min_core_size": 8001}, "min_core_size"),
        ({"min_core_size": 500, "read_limit": 501}, "read_limit"),
        ({"limit_style": "other"}, "limit_style"),
        ({"dialect": 94}, "dialect"),
        ({"early_draw": "no"}, "early_draw"),
        ({"score_formula": "W+"}, "score_formula"),
        ({"score_formula": "x+(x=1)"}, "score_formula"),
        ({"score_formula": "S=1"}, "score_formula"),
        ({"score_formula": "1/(S-1)"}, "score_formula"),
        ({"shape": (2, 2, 2)}, "shape"),
        ({"shape": "40x20"}, "shape"),
        ({"shape": (7, 3, 5), "core_size": 8000}, "core_size"),
        ({"shape": (40, 20, 10), "max_length": 21}, "max_length"),
        ({"shape": (40, 20, 10), "write_limit": 400}, "write_limit"),
    ],
)
def test_impossible_rules_name_the_field(changes, field):
    with pytest.raises(ValueError, match=f"^{field} ") as caught:
        Rules(**changes)
    assert caught.value.field == field


def test_room():
    Rules().check_room(80)
    with pytest.raises(RulesError, match="room for 80"):
        Rules().check_room(81)
    with pytest.raises(RulesError, match="1,000"):
        Rules(core_size=2**27, max_cycles=2**31, max_processes=2**31).check_room(1001)


def test_score():
    assert [Rules().score(3, survivors) for survivors in range(4)] == [0, 8, 4, 2]
    assert Rules(score_formula="w-s").score(5, 2) == 3
    assert Rules(score_formula="(x=W-S+1)*(X+1)/2").score(5, 2) == 10


def test_the_key_is_what_version_1_hashed():
    assert Rules.preset("volume", early_draw=False).key == (
        "Rules(core_size=8000, max_cycles=80000, max_processes=8000, max_length=20, min_distance=20, "
        "pspace_size=500, read_limit=None, write_limit=None, limit_style='corewin', early_draw=False, "
        "dialect='94', shape=(40, 20, 10), score_formula='(W*W-1)/S', min_core_size=None)"
    )


def test_numpy_values_give_the_same_rules_and_key():
    given = Rules(np.int32(800), np.uint16(9), early_draw=np.True_, shape=np.array([40, 20]))
    assert given.key == Rules(800, 9, shape=(40, 20)).key


def test_pspacesize_is_what_pmars_gives_even_where_ldp_is_forbidden():
    assert Rules.preset("94nop").constants()["PSPACESIZE"] == Rules().pspace_size == 500
    assert Rules(core_size=80, pspace_size=0).constants()["PSPACESIZE"] == 5


def test_the_presets_of_the_beginners_multiwarrior_and_fortress_hills():
    assert Rules.preset("94b") == Rules.preset("94m") == Rules()
    assert Rules.preset("fortress") == Rules(
        max_processes=80, max_length=400, min_distance=4000, write_limit=4000, limit_style="pmars"
    )
