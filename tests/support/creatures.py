"""Small battles whose every write is known, for the tests of the avatars."""

from corewin_py import Debugger, Rules, assemble, assemble_file
from corewin_py.avatars.scene import read_scene

RULES = Rules(early_draw=False)
COLOURS = [(0.3, 0.7, 0.9), (0.9, 0.6, 0.2), *[(0.5, 0.5, 0.5)] * 10]
SITTER = ";name Sitter\njmp 0\nadd 1, 2\nmov 3, 4\nsne 5, 6\ndat 7, 8"
# Sweeps upwards from 96 cells ahead, so it reaches a warrior at 100 with its fifth bomb.
SWEEP = ";name Sweep\nloop mov.i bomb, >gate\njmp loop\nbomb {bomb}\ngate dat 0, 93"


def battle(*sources, positions=(0, 100), rules=RULES):
    """Warriors are bundled names or Redcode."""
    warriors = [(assemble if " " in source else assemble_file)(source, rules) for source in sources]
    debugger = Debugger(warriors, rules, positions=positions)
    read_scene(debugger)
    return debugger


def scene_after(debugger, steps, with_map=False, as_loaded=False):
    debugger.seek(steps)
    return read_scene(debugger, with_map, as_loaded)


def damage(creature):
    return [part.appearance.damage and part.appearance.damage.value for part in creature.parts]
