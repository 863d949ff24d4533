"""The words: over each creature, across the stage, and about one part."""

from corewin_py.avatars.body import Part
from corewin_py.avatars.frame import Array, Label
from corewin_py.avatars.scene import Creature, Scene
from corewin_py.avatars.solids import Colour
from corewin_py.redcode.shape import format_address
from corewin_py.redcode.text import counted

# In a larger crowd, full labels would hide the creatures behind.
ROOM_FOR_COUNTS = 4


def label(scene: Scene, creature: Creature, palette: Array) -> Label:
    hold, warriors = creature.hold, scene.status.warriors
    state, about = "", creature.number
    if creature.knocked_out:
        state = "knocked out"
    elif hold.converted_to is not None:
        state, about = f"converted → {warriors[hold.converted_to].name}", hold.converted_to
        state += f" · {hold.share:.0%}" if hold.captor == about else ""
    elif hold.captor is not None:
        state, about = f"{max(hold.share, 0.01):.0%} held by {warriors[hold.captor].name}", hold.captor
    counts = f"{counted(creature.processes, 'process', 'processes')} · {counted(creature.hits_made, 'hit')}"
    if len(scene.creatures) > ROOM_FOR_COUNTS:
        counts = ""
    own, other = _colour(palette[creature.number]), _colour(palette[about])
    return Label(creature.warrior.name, own, creature.health, counts, state, other)


def caption(scene: Scene) -> str:
    status = scene.status
    if not status.warriors:
        return "Open warriors, or choose a pairing"
    if status.outcome == "win":
        return " and ".join(warrior.name for warrior in status.warriors if warrior.processes) + " wins"
    return "Draw" if status.outcome == "draw" else ""


def describe(scene: Scene, creature: Creature, part: Part) -> str:
    """A part's source line, and what has become of it."""
    status, warrior, cell, look = scene.status, creature.warrior, part.cell, part.look
    address = format_address(cell.address, status.core_size, status.shape)
    lines = [
        f"{warrior.name}, line {part.line}: {look.kind.value} at {address}",
        " ".join(warrior.source.split("\n")[part.line - 1].split()),
    ]
    if cell.now != cell.loaded:
        lines.append(f"Now {cell.now.text(status.core_size, shape=status.shape)}")
    if look.damage is not None and look.attacker is not None:
        lines.append(f"{look.damage.value.capitalize()} by {status.warriors[look.attacker].name}")
    return "\n".join(lines)


def _colour(row: Array) -> Colour:
    red, green, blue = row.tolist()
    return red, green, blue
