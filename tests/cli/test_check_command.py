import json
from pathlib import Path

from support.anatomy_cases import GOSSAMER, fixed


def test_the_json_of_a_folder(corewin):
    Path("mine").mkdir()
    Path("mine/a.red").write_text(GOSSAMER)
    Path("mine/b.red").write_text("nop 0")
    status, out, err = corewin("check mine --format json")
    first, second = json.loads(out)["warriors"]
    assert (status, Path(first["file"]).name, first["name"], first["family"]) == (
        0,
        "a.red",
        "Gossamer",
        "paper/imp",
    )
    assert first["parts"][2] == {"kind": "paper", "name": "paper", "lines": [23, 24, 25, 26]}
    assert [(each["line"], each["address"]) for each in first["probes"] if each["hit_cycle"] is None] == [
        (48, 4625),
        (48, 4735),
    ]
    assert {"by_line", "line", "count", "first_cycle"} <= first["self_damage"][0].keys()
    assert [each["line"] for each in first["findings"]] == [23, 48, 48]
    assert (first["death_cycle"], second["death_cycle"]) == (None, 1)
    assert "a.red:48:9: warning: This probe sees 4625, but the attack lands on 5085." in err


def test_the_table_of_a_sound_warrior(corewin):
    Path("a.red").write_text(fixed(GOSSAMER))
    status, out, err = corewin("check a.red")
    assert (status, err) == (0, "")
    assert out.startswith("Gossamer: a quickscan, then a paper and 3-point imps (paper/imp).")
    assert (
        "1,400 of 7,801 distances" in out and "3-point imp spiral" in out and out.endswith("No findings.\n")
    )


def test_a_bad_file_does_not_stop_the_others(corewin):
    Path("bad.red").write_text("mvo 0, 1")
    status, out, err = corewin("check bad.red missing.red nano --preset nano")
    assert status == 3 and "Nano: a clear" in out
    assert "bad.red:1:" in err and "missing.red: error" in err


def test_the_table_leaves_late_self_damage_to_the_json(corewin):
    Path("a.red").write_text(GOSSAMER)
    rows = json.loads(corewin("check a.red --format json")[1])["warriors"][0]["self_damage"]
    table = corewin("check a.red")[1].partition("Self-damage")[2].partition("\n\n")[0].splitlines()
    assert table[8:] == [f"--format json has {len(rows) - 6} more, from cycle {rows[6]['first_cycle']:,} on."]
