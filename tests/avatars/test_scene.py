import random

import numpy as np
import pytest
from support.creatures import RULES, SITTER, SWEEP, battle, damage, scene_after

from corewin_py import Debugger, Rules, assemble_file
from corewin_py.avatars.body import Appearance, Damage, Kind, kind_of
from corewin_py.avatars.captivity import Captivity, next_captivity
from corewin_py.avatars.core_map import MAX_TILES, Grid
from corewin_py.avatars.labels import describe
from corewin_py.avatars.pairings import PAIRINGS
from corewin_py.avatars.scene import SAMPLE_CYCLES, damaging_step, read_scene, stop_recording
from corewin_py.debug.views import Census
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.shape import to_number

pytestmark = pytest.mark.slow

# One of the breeder's two processes is caught on a JMP. The free one breeds, slowly, and outnumbers it.
CATCHER = "mov.i 2, 106\njmp 0\njmp 0"
BREEDER = "spl caught\nwait djn.b 0, #200\nmov.ab #200, wait\nspl idle\njmp wait\nidle jmp 0\ncaught jmp 0"


def kinds(creature):
    return [part.appearance.kind.value for part in creature.parts]


def test_dwarf_is_gear_claw_joint_pod():
    dwarf, imp = read_scene(battle("dwarf", "imp")).creatures
    assert kinds(dwarf) == ["gear", "claw", "joint", "ammo pod"]
    assert kinds(imp) == ["claw"]
    assert (dwarf.health, dwarf.sparks, dwarf.knocked_out) == (1, (), False)


def test_a_body_starts_at_the_start_instruction_and_goes_round():
    (creature,) = read_scene(battle("dat 1\nnop 0\ngo spl 0\njmz 0, 0\nend go", positions=[0])).creatures
    assert kinds(creature) == ["arm", "eye", "ammo pod", "plate"]
    assert [part.line for part in creature.parts] == [3, 4, 1, 2]


def test_each_opcode_has_its_part():
    table = {kind.value: {op.name for op in Opcode if kind_of(op) is kind} for kind in Kind}
    assert table == {
        "arm": {"SPL"},
        "claw": {"MOV"},
        "gear": {"ADD", "SUB", "MUL", "DIV", "MOD"},
        "joint": {"JMP", "DJN"},
        "eye": {"SEQ", "CMP", "SNE", "SLT", "JMZ", "JMN"},
        "ammo pod": {"DAT"},
        "plate": {"NOP", "LDP", "STP", "XCH", "FLP", "TRN"},
    }


def test_a_clear_smashes_dwarf_and_knocks_it_out():
    debugger = battle("clear", "dwarf")
    assert debugger.run().reason == "win"
    clear, dwarf = read_scene(debugger).creatures
    assert dwarf.knocked_out
    assert not clear.knocked_out
    smashed = [part for part in dwarf.parts if part.appearance.damage]
    assert {(part.appearance.damage, part.appearance.attacker) for part in smashed} == {(Damage.SMASHED, 0)}
    assert dwarf.health == 0


@pytest.mark.parametrize("bomb", ["spl #0, #0", "jmp 0, 9"])
def test_stun_bombs_web_the_parts_that_they_land_on(bomb):
    sitter = scene_after(battle(SWEEP.format(bomb=bomb), SITTER), 26).creatures[1]
    on_the_jump = "chipped" if bomb.startswith("jmp") else "webbed"
    assert damage(sitter) == [on_the_jump, "webbed", "webbed", None, None]
    assert kinds(sitter) == ["joint", "gear", "claw", "eye", "ammo pod"]
    assert sitter.health == pytest.approx(2 / 5 * sitter.free_processes / sitter.processes)
    assert sitter.free_processes < sitter.processes


@pytest.mark.parametrize(
    ("attack", "appearance"),
    [
        ("nop <101, 0", Appearance(Kind.GEAR, Damage.CHIPPED, 0)),
        ("nop }101, 0", Appearance(Kind.GEAR, Damage.CHIPPED, 0)),
        ("mov.ab #5, 101", Appearance(Kind.GEAR, Damage.CHIPPED, 0)),
        ("nop <104, 0", Appearance(Kind.POD, Damage.CHIPPED, 0)),
        ("mov.i 2, 104\njmp 0\ndat 7, 9", Appearance(Kind.POD, Damage.SMASHED, 0)),
        ("mov.i 2, 101\njmp 0\nadd 9, 9", Appearance(Kind.GEAR, Damage.CHIPPED, 0)),
        ("mov.i 2, 101\njmp 0\nslt 9, 9", Appearance(Kind.EYE, Damage.CONVERTED, 0)),
        ("mov.i 50, 101", Appearance(Kind.GEAR, Damage.SMASHED, 0)),
    ],
)
def test_one_write_gives_one_appearance(attack, appearance):
    attacker, sitter = scene_after(battle(attack, SITTER), 1).creatures
    assert [part.appearance for part in sitter.parts if part.appearance.damage] == [appearance]
    assert (attacker.attack_count, sitter.attack_count) == (1, 0)


def test_as_loaded_its_own_writes_do_no_damage_and_mend_a_chip():
    debugger = battle("nop <103, 0\njmp 0", "dwarf")
    assert damage(scene_after(debugger, 1, as_loaded=True).creatures[1]) == [None, None, None, "chipped"]
    assert damage(scene_after(debugger, 2, as_loaded=True).creatures[1]) == [None] * 4


@pytest.mark.parametrize("as_loaded", [False, True])
def test_a_part_stays_damaged_while_its_origin_is_an_enemy(as_loaded):
    debugger = battle("mov.i 2, 103\njmp 0\ndat 0, 40", "dwarf")
    pod = scene_after(debugger, 20, as_loaded=as_loaded).creatures[1].parts[3]
    assert (pod.cell.writer, pod.appearance) == (1, Appearance(Kind.POD, Damage.SMASHED, 0))
    assert damaging_step(debugger, 1, pod) == 1


@pytest.mark.parametrize("as_loaded", [False, True])
def test_the_write_that_did_it_is_not_a_later_decrement(as_loaded):
    debugger = battle("mov.i 2, 101\njmp 0, <100\ndat 0, 0", SITTER)
    gear = scene_after(debugger, 40, as_loaded=as_loaded).creatures[1].parts[1]
    assert gear.cell.step > 30
    assert damaging_step(debugger, 1, gear) == 1


def test_a_shot_flies_from_the_part_that_a_booted_copy_descends_from():
    booter = "dat 0\ngo mov.i gun, 50\njmp 49\ngun mov.i 9, 51\nend go"
    (shot,) = scene_after(battle(booter, SITTER), 5).shots(after=0)
    assert (shot.attack.writer, shot.source, shot.target) == (51, 3, 2)


def test_counts_are_exact_though_few_attacks_are_kept():
    tug = "add.ab #1, 2\njmp -1\ndat 0"
    scene = scene_after(battle("nop <102, 0\njmp -1", tug), 4000)
    assert [creature.attack_count for creature in scene.creatures] == [1000, 1000]
    assert len(scene.attacks) < 1000


def test_a_scanner_caught_by_an_imp_turns_into_the_imp():
    blind_scanner = ";name Scanner\nscan add.ab #0, 1\njmz.f scan, 500\ndat 0"
    debugger = battle("imp", blind_scanner)
    assert scene_after(debugger, 150).creatures[1].captor_body is None
    imp, scanner = scene_after(debugger, 600).creatures
    assert scanner.captivity == Captivity(captor=0, share=1.0, converted_to=0)
    assert scanner.captor_body == (Appearance(Kind.CLAW),)
    assert scanner.sparks == (0,)
    assert imp.captor_body is None


def test_a_papers_own_copies_orbit_but_are_not_captive():
    debugger = battle("paper", positions=[0])
    early, late = (scene_after(debugger, steps).creatures[0] for steps in (300, 3000))
    assert set(late.sparks) == {0}
    assert late.captivity == Captivity()
    assert late.processes > 5 * early.processes
    assert len(early.sparks) < len(late.sparks) < 2 * len(early.sparks)


def census(*code_owners):
    none = np.full(len(code_owners), -1)
    return Census(np.arange(len(code_owners)), np.array(code_owners, dtype=int), none)


def test_conversion_does_not_flicker_between_the_thresholds():
    captivity, seen = Captivity(), []
    for captives in (20, 39, 40, 41, 39, 16, 40, 15, 14, 16, 40):
        captivity = next_captivity(captivity, census(*[1] * captives, *[0] * (100 - captives)), 0)
        seen.append(captivity.converted_to)
    assert seen == [None, None, None, 1, 1, 1, 1, 1, None, None, None]


def test_a_real_share_that_sinks_changes_the_creature_back_once():
    debugger = battle(CATCHER, BREEDER)
    samples = [scene_after(debugger, steps).creatures[1].captivity for steps in range(200, 14000, 200)]
    assert any(0.15 < captivity.share < 0.4 for captivity in samples)
    assert [captivity.converted_to == 0 for captivity in samples] == [
        captivity.share >= 0.15 for captivity in samples
    ]
    assert samples[-1].converted_to is None


def test_a_process_on_a_cell_with_no_origin_is_its_writers_captive():
    none = np.full(2, -1)
    assert next_captivity(Captivity(), Census(np.arange(2), none, np.array([2, -1])), 0) == Captivity(
        2, 0.5, 2
    )


def test_a_new_captor_takes_over_only_when_the_old_one_lets_go():
    held = Captivity(1, 0.5, 1)
    assert next_captivity(held, census(*[1] * 9, *[2] * 11), 0) == Captivity(2, 0.55, 1)
    assert next_captivity(held, census(*[1] * 5, *[2] * 15), 0) == Captivity(2, 0.75, 2)
    assert next_captivity(held, census(1, *[2] * 6, *[0] * 13), 0) == Captivity(2, 0.3, None)


@pytest.mark.parametrize("pair", [("vampire", "paper"), (CATCHER, BREEDER)], ids=["bundled", "recovering"])
def test_seeking_gives_the_state_that_playing_gave(pair):
    debugger = battle(*pair)
    played = {}
    for _ in range(40):
        debugger.step(397)
        played[debugger.steps] = read_scene(debugger)
    assert any(
        creature.captivity.captor is not None for scene in played.values() for creature in scene.creatures
    )
    for steps in random.Random(1).sample(sorted(played), 15):
        sought = scene_after(debugger, steps)
        assert (sought.creatures, sought.attacks) == (played[steps].creatures, played[steps].attacks)


def test_opening_in_mid_round_shows_what_watching_all_along_did():
    debugger = battle("scanner", "paper", positions=(0, 3100))
    watched = scene_after(debugger, 15000)
    stop_recording(debugger)
    assert (debugger.sampled, debugger.attacks().recent) == (None, ())
    assert read_scene(debugger) == watched


def test_only_eight_of_a_larger_crowd_get_bodies():
    debugger = battle(*["dwarf"] * 9, "imp", positions=range(0, 2000, 200))
    scene = scene_after(debugger, 10 * 7000)
    assert len(scene.creatures) == 8
    assert all(max(shot.attack.attacker, shot.attack.victim) < 8 for shot in scene.shots(after=0))


def test_a_creature_stands_over_the_process_nearest_to_where_it_stood():
    debugger = battle("spl 3\njmp 0\ndat 0\nmov.i 0, 1", "imp", positions=(0, 4000))
    stayer, imp = scene_after(debugger, 20 * SAMPLE_CYCLES + 10).creatures
    assert stayer.address == 1
    assert imp.address == debugger.processes(1)[0]


def test_the_floor_is_the_live_core():
    core_map = scene_after(battle("dwarf", "imp", positions=(0, 4000)), 200, with_map=True).core_map
    assert core_map.survey.warrior[[7, 8, 4050]].tolist() == [0, -1, 1]
    assert (
        len({tuple(position) for position in core_map.grid.positions(core_map.addresses)}) == RULES.core_size
    )


@pytest.mark.parametrize("shape", [(40, 20, 10), (7, 3, 5), (30, 30, 1)])
def test_a_cell_of_a_volume_lies_at_its_vector(shape):
    points = np.array(list(np.ndindex(shape)))
    addresses = np.array([to_number(tuple(point), shape) for point in points.tolist()])
    assert (Grid(len(points), shape).points(addresses) == points).all()


@pytest.mark.parametrize(
    "rules", [Rules(core_size=1_000_000), Rules(shape=(100, 100, 50))], ids=["ring", "volume"]
)
def test_the_map_of_a_large_core_is_no_larger(rules):
    core_map = read_scene(battle("imp", positions=[0], rules=rules), with_map=True).core_map
    assert len(core_map.survey.warrior) == len(core_map.addresses) <= MAX_TILES
    assert core_map.survey.process[0] == 0


def test_a_part_tells_its_source_line_and_its_fate():
    scene = scene_after(battle(SWEEP.format(bomb="spl #0, #0"), SITTER), 26)
    sitter = scene.creatures[1]
    assert describe(scene, sitter, sitter.parts[1]).splitlines() == [
        "Sitter, line 3: gear at 101",
        "add 1, 2",
        "Now SPL.B #0, #0",
        "Webbed by Sweep",
    ]


@pytest.mark.parametrize("pairing", PAIRINGS, ids=lambda pairing: pairing.title)
def test_a_pairing_has_attacks_soon_and_lasts_long_enough_to_watch(pairing):
    warriors = [assemble_file(name, pairing.rules) for name in pairing.warriors]
    debugger = Debugger(warriors, pairing.rules, seed=pairing.seed)
    assert scene_after(debugger, 10 * pairing.speed).status.outcome is None
    assert sum(creature.attack_count for creature in scene_after(debugger, 20 * pairing.speed).creatures) > 20
