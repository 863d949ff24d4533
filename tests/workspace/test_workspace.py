import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corewin_py.debug.breakpoints.settings import BreakpointSettings, SavedBreakpoint
from corewin_py.debug.stop import HALTS
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.rules import PRESETS, Rules
from corewin_py.workspace import Workspace, WorkspaceError, read_workspace, write_workspace

SAMPLE = Path(__file__).parent / "version1"
TEXT = (SAMPLE / "battle.toml").read_text()


@pytest.fixture
def file(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path.resolve() / "project") / "battle.toml"


def read_changed(file, old, new):
    assert old in TEXT
    file.write_text(TEXT.replace(old, new, 1))
    return read_workspace(file)


def test_every_halt_is_saved(file):
    write_workspace(replace(read_workspace(file)[0], halt_on=frozenset(HALTS)), file)
    assert "self_overwrite" in read_workspace(file)[0].halt_on == set(HALTS)


def test_version_1_reads_as_it_always_has(file):
    watch = BreakpointSettings({"write", "read"}, 3, False, "B == -1", "CYCLE > 100", 1, False)
    assert read_workspace(file) == (
        Workspace(
            (file.parent / "mine.red", bundled_paths()["imp"]),
            Rules(8192, 50000, 64, 50, 200, 16, 800, 400, "pmars", False, "94", None, "W/S", 8000),
            20,
            7,
            (0, 4000),
            (
                SavedBreakpoint(watch, addresses=((100, 8),)),
                SavedBreakpoint(
                    BreakpointSettings(frequency=0, movable=True), lines=((0, 3, 0),), gutter=True
                ),
            ),
            frozenset({"warrior_death", "enemy_write"}),
        ),
        [],
    )


def test_version_2_reads_as_it_always_has_and_is_saved_unchanged(tmp_path):
    file = shutil.copytree(SAMPLE.with_name("version2"), tmp_path.resolve() / "project") / "battle.toml"
    mine, old, text = file.with_name("mine.red"), file.with_name("old.red"), file.read_text()
    workspace, messages = read_workspace(file)
    assert (workspace.warriors, workspace.absent, messages) == ((mine, bundled_paths()["imp"]), (old,), [])
    assert (workspace.permute, workspace.round, workspace.step) == (True, 3, 250)
    assert [saved.lines for saved in workspace.breakpoints] == [((0, 3, 0),), ((2, 1, 0),)]
    assert workspace.window["editor"] == {
        "tabs": [bundled_paths()["imp"], mine],
        "lines": [1, 3],
        "current": 2,
    }
    write_workspace(workspace, file)
    assert file.read_text() == text
    file.write_text(text.replace("seed = 7", "seed = ="))
    assert read_workspace(file)[0] == replace(workspace, seed=None)


def test_saving_version_1_changes_only_the_version_and_leaves_no_other_file(file):
    write_workspace(read_workspace(file)[0], file)
    assert file.read_text() == TEXT.replace("version = 1", "version = 2")
    assert sorted(path.name for path in file.parent.iterdir()) == ["battle.toml", "mine.red"]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_comes_back(file, preset):
    workspace = Workspace(rules=Rules.preset(preset), seed=-(2**70))
    write_workspace(workspace, file)
    assert read_workspace(file) == (workspace, [])


def test_a_breakpoint_with_only_a_test_gains_no_event(file):
    workspace = Workspace(breakpoints=(SavedBreakpoint(BreakpointSettings(set(), test="A > 5"), ((1, 1),)),))
    write_workspace(workspace, file)
    assert read_workspace(file) == (workspace, [])


def test_a_moved_folder_keeps_its_warriors(file, tmp_path):
    (file.parent / "saved").mkdir()
    write_workspace(read_workspace(file)[0], file.parent / "saved" / "w.toml")
    moved = file.parent.rename(tmp_path.resolve() / "moved")
    workspace, messages = read_workspace(moved / "saved" / "w.toml")
    assert (workspace.warriors[0], messages) == (moved / "mine.red", [])


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_any_editors_way_of_saving_reads_alike(file, encoding, newline):
    clean = read_workspace(file)
    file.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_workspace(file) == clean


def test_no_break_spaces_and_ctrl_z_change_nothing(file):
    clean = read_workspace(file)
    file.write_bytes(TEXT.replace(" = ", "\xa0=\xa0").encode() + b"\x1a")
    assert read_workspace(file) == clean


def test_a_no_break_space_in_a_path_is_kept(file):
    (file.parent / "mine.red").rename(file.parent / "my\xa0own.red")
    file.write_bytes(TEXT.replace("mine.red", "my\xa0own.red").encode())
    assert read_workspace(file)[0].warriors[0].name == "my\xa0own.red"


def test_many_dots_on_a_line_are_a_fault_only_in_a_key(file):
    entries = '{ path = "./mine.red" }, ' * 40
    file.write_text(f"version = 1\nwarriors = [{entries}]\n{'a.' * 40}a = 1")
    workspace, messages = read_workspace(file)
    assert len(workspace.warriors) == 40
    assert messages == ["Line 3 is not valid TOML and was left out."]


def test_reading_stops_when_there_is_nothing_but_damage(file):
    file.write_text("version = 1\nbreakpoints = [" + "{}," * 6000 + "]")
    assert read_workspace(file)[1][0] == "Reading stopped after 5,000 damaged breakpoints."
    file.write_text("version = 1\n" + "a =\n" * 6000)
    with pytest.raises(WorkspaceError, match="beyond reading"):
        read_workspace(file)


def test_a_missing_warrior_is_named_and_the_others_move_up(file):
    (file.parent / "mine.red").unlink()
    workspace, messages = read_workspace(file)
    assert messages == [f"Warrior 1 was left out: there is no file {file.parent / 'mine.red'}."]
    assert workspace.warriors == (bundled_paths()["imp"],)
    assert workspace.positions == (4000,)
    assert [saved.settings.warrior for saved in workspace.breakpoints] == [0]


@pytest.mark.parametrize(
    ("old", "new", "message", "change"),
    [
        ("seed = 7", "seed = = 7", "Line 8 is not valid TOML", {"seed": None}),
        ("seed = 7", "seed = 7\n<<<<<<< HEAD", "Line 9 is not valid TOML", {}),
        ("seed = 7", "seed = 7\nseed = 8", "Line 9 is not valid TOML", {}),
        ("seed = 7", "seed = true", "seed must be a whole number", {"seed": None}),
        ("seed = 7", "sead = 7", "'sead' is not a setting", {"seed": None}),
        ("seed = 7", "seed = " + "9" * 5000, "Line 8", {"seed": None}),
        ("seed = 7", "seed = " + "[" * 5000, "Line 8", {"seed": None}),
        ("seed = 7", "a." * 200_000 + "a = 1", "Line 8", {"seed": None}),
        ("rounds = 20", "rounds = 0", "rounds must be from 1", {"rounds": 1}),
        ("    4000,\n", "", "one for each warrior", {"positions": None}),
        ('"enemy_write"', '"nap"', "Halts other than", {"halt_on": {"warrior_death"}}),
        ("version = 1", "", "version is missing", {}),
    ],
    ids=lambda value: str(value)[:20],
)
def test_damage_costs_only_the_damaged_part(file, old, new, message, change):
    whole = read_workspace(file)[0]
    workspace, messages = read_changed(file, old, new)
    assert workspace == replace(whole, **change)
    assert len(messages) == 1
    assert message in messages[0]


def test_an_impossible_rule_gives_way_to_its_default(file):
    workspace, messages = read_changed(file, "min_distance = 200", "min_distance = 2")
    assert (workspace.rules.min_distance, workspace.rules.core_size) == (50, 8192)
    assert "min_distance must be from 50" in messages[0]


@pytest.mark.parametrize(("old", "new"), [("B == -1", "B =="), ("[[breakpoints]]", "[[breakpoints]")])
def test_a_damaged_breakpoint_leaves_the_others(file, old, new):
    workspace, messages = read_changed(file, old, new)
    assert [saved.gutter for saved in workspace.breakpoints] == [True]
    assert len(messages) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [("version = 3", "newer"), ("[project]\nname = 'x'", "not a workspace"), ("", "not a")],
)
def test_what_cannot_be_read_at_all_is_refused(file, text, message):
    file.write_text(text)
    with pytest.raises(WorkspaceError, match=message):
        read_workspace(file)


def test_a_failed_save_says_why(file):
    with pytest.raises(WorkspaceError, match="was not saved"):
        write_workspace(Workspace(), file.parent / "nowhere" / "w.toml")
    with pytest.raises(WorkspaceError, match="was not saved"):
        write_workspace(Workspace(warriors=(Path("\udcff.red"),)), file)
    assert file.read_text() == TEXT


VALUES = ["[]", "[[]]", "[{}]", "{}", "-1", "0", "1e9", "nan", "true", '""', '"\\u0000"', '"\\u001b[2J"']
VALUES += ["1979-05-27", "[1, 2]", '"4x4"', "0x" + "f" * 5000, f'"{"x" * 5000}"']
LINES = TEXT.split("\n")


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(
        st.integers(0, len(LINES) - 1), st.sampled_from(VALUES) | st.text(max_size=8), max_size=5
    ),
    st.none() | st.integers(0, len(TEXT)),
)
def test_any_damage_gives_printable_messages_and_a_workspace_that_saves(file, changes, cut):
    lines = list(LINES)
    for index, value in changes.items():
        key, equals, _ = lines[index].rpartition("=")
        lines[index] = key + equals + value + (" }," if "{" in key else "")
    file.write_text("\n".join(lines)[:cut], encoding="utf-8")
    try:
        workspace, messages = read_workspace(file)
    except WorkspaceError as error:
        assert str(file) in str(error)
        return
    assert not any("\x1b" in message or "\0" in message for message in messages)
    write_workspace(workspace, file)
    assert read_workspace(file) == (workspace, [])
