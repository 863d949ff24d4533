import random

import numpy as np
import pytest
from support.creatures import COLOURS, SITTER, battle, damage, scene_after

from corewin_py.avatars.animation import Animation
from corewin_py.avatars.body import Kind
from corewin_py.avatars.frame import KIND, POSITION, Particle
from corewin_py.avatars.heads import crest_of
from corewin_py.avatars.models import HUSK
from corewin_py.avatars.scene import damaging_step, read_scene

# Loaded at 100, it copies its loop to 603 and leaves the rest behind.
BOOTER = """
      mov loop, loop+500
      mov loop+1, loop+501
      jmp loop+500
loop  add #1, #0
      jmp loop
for 20
      dat 1, 1
rof
"""
# Finds nothing, so its clear and its bomb are never used.
SCANNER = """
      nop 0
scan  jmz.f scan, 3000
clear mov bomb, >2000
      jmp clear
      dat 1, 1
bomb  dat 2, 2
      dat 3, 3
"""


def late_attack(address, bomb="spl #0, #0"):
    """A warrior for address 0 that throws one bomb, at step 201."""
    return f"djn 0, #100\nmov 2, {address - 1}\njmp 0\n{bomb}"


def indexes(creature):
    return [part.index for part in creature.parts]


def test_a_warrior_that_boots_sheds_its_boot_code_and_decoys():
    debugger = battle("jmp 0", BOOTER)
    assert len(read_scene(debugger).creatures[1].parts) == 25
    booted = scene_after(debugger, 180).creatures[1]
    assert [(part.index, part.cell.address) for part in booted.parts] == [(3, 603), (4, 604)]
    assert booted.skin == (100, 101, 102, *range(105, 125))
    assert booted.sparks == ()


def test_as_loaded_keeps_every_instruction_where_it_was_loaded():
    loaded = scene_after(battle("jmp 0", BOOTER), 180, as_loaded=True).creatures[1]
    assert [part.cell.address for part in loaded.parts] == list(range(100, 125))
    assert loaded.skin == ()


def test_code_that_may_yet_run_is_kept_with_the_data_that_it_points_at():
    assert indexes(scene_after(battle("jmp 0", SCANNER), 400).creatures[1]) == [1, 2, 3, 5]


def test_loaded_code_is_not_shed_on_the_turns_of_an_imp():
    debugger = battle("spl imp\nloop add #1, #0\njmp loop\nimp mov 0, 1", positions=[0])
    assert [indexes(scene_after(debugger, steps).creatures[0]) for steps in (200, 201)] == [[1, 2, 3]] * 2


def test_a_bomb_on_the_live_copy_damages_the_body():
    debugger = battle(late_attack(603, "sne 0, 0"), BOOTER)
    scene = scene_after(debugger, 201)
    victim = scene.creatures[1]
    assert (damage(victim), victim.health) == (["converted", None], 0.5)
    assert [(shot.target, shot.on_skin) for shot in scene.shots(after=0)] == [(3, False)]
    assert damaging_step(debugger, 1, victim.parts[0]) == 201
    assert not any(damage(read_scene(debugger, as_loaded=True).creatures[1]))


@pytest.mark.parametrize(("address", "on_skin"), [(103, False), (110, True)], ids=["original", "decoy"])
def test_a_bomb_on_what_was_left_behind_does_no_damage(address, on_skin):
    debugger = battle(late_attack(address), BOOTER)
    scene = scene_after(debugger, 201)
    assert scene.creatures[1].health == 1
    assert [(shot.target, shot.on_skin) for shot in scene.shots(after=0)] == [(None, on_skin)]
    assert read_scene(debugger, as_loaded=True).creatures[1].health == 24 / 25


def test_a_shot_at_a_decoy_lands_on_the_skin():
    frame = Animation(scene_after(battle(late_attack(110), BOOTER), 201), COLOURS).frame()
    husks = frame.instances.positions[[model is HUSK for model in frame.instances.models]]
    (ring,) = frame.lights[frame.lights[:, KIND] == Particle.RING]
    assert np.linalg.norm(husks - ring[POSITION], axis=1).min() < 1


def test_a_stunned_warrior_keeps_its_body_but_not_its_bar():
    stunned = scene_after(battle(late_attack(101, "jmp 0"), SCANNER), 2000).creatures[1]
    assert damage(stunned) == ["webbed", None, None, None]
    assert (stunned.processes, stunned.health) == (1, 0)


@pytest.mark.parametrize("as_loaded", [False, True])
def test_a_warrior_that_dies_undamaged_has_an_empty_bar(as_loaded):
    dead = scene_after(battle(SITTER, "nop 0\ndat 0"), 4, as_loaded=as_loaded).creatures[1]
    assert (dead.knocked_out, damage(dead), dead.health) == (True, [None, None], 0)


def test_the_bundled_kinds_of_warrior_have_different_crests():
    names = ("paper", "stone", "scanner", "clear", "imp")
    creatures = [scene_after(battle(name, positions=[0]), 200).creatures[0] for name in names]
    crests = [crest_of([part.appearance.kind for part in creature.parts]) for creature in creatures]
    assert crests == [Kind.ARM, Kind.GEAR, Kind.EYE, Kind.POD, Kind.CLAW]


def test_seeking_draws_what_playing_drew_while_bodies_change():
    def frame_at(steps):
        animation.set_scene(scene_after(debugger, steps), COLOURS)
        while animation.moving:
            animation.advance(0.1)
        return animation.frame()

    debugger = battle(late_attack(603), BOOTER)
    animation = Animation(read_scene(debugger), COLOURS, reduced_motion=True)
    played = {steps: frame_at(steps) for steps in (5, 100, 150, 201, 230, 600)}
    assert HUSK in played[150].instances.models and HUSK not in played[100].instances.models
    for steps in random.Random(2).sample(sorted(played), len(played)):
        sought, expected = frame_at(steps), played[steps]
        assert sought.instances.models == expected.instances.models
        assert sought.instances.positions == pytest.approx(expected.instances.positions)
        assert sought.instances.colours == pytest.approx(expected.instances.colours)
        assert [label for label, _ in sought.labels] == [label for label, _ in expected.labels]


def test_a_body_may_change_while_shots_fly_to_it():
    debugger = battle("mov 2, >2\njmp -1\ndat 0, 103", BOOTER)
    animation = Animation(read_scene(debugger), COLOURS)
    sizes = set()
    for steps in range(10, 400, 10):
        animation.set_scene(scene_after(debugger, steps), COLOURS)
        animation.advance(0.04)
        frame = animation.frame()
        assert np.isfinite(frame.lights).all()
        sizes.add(len({part for warrior, part in frame.targets.parts.tolist() if warrior == 1}))
    assert {25, 2} <= sizes
