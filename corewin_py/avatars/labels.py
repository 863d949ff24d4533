"""The text of the view: each creature's label, the caption and a part's tooltip."""

from corewin_py.avatars.body import Part
from corewin_py.avatars.frame import Array, Label
from corewin_py.avatars.primitives import Colour
from corewin_py.avatars.scene import Creature, Scene
from corewin_py.base.wording import counted
from corewin_py.redcode.shape import format_address

# With more creatures, full labels would hide those behind.
MAX_CREATURES_WITH_COUNTS = 4


def label(scene: Scene, creature: Creature, palette: Array) -> Label:
    captivity, warriors = creature.captivity, scene.status.warriors
    state, about = "", creature.number
    if creature.knocked_out:
        state = "knocked out"
    elif captivity.converted_to is not None:
        state, about = f"converted → {warriors[captivity.converted_to].name}", captivity.converted_to
        state += f" · {captivity.share:.0%}" if captivity.captor == about else ""
    elif captivity.captor is not None:
        state, about = (
            f"{max(captivity.share, 0.01):.0%} held by {warriors[captivity.captor].name}",
            captivity.captor,
        )
    counts = (
        f"{counted(creature.processes, 'process', 'processes')} · {counted(creature.attack_count, 'attack')}"
    )
    if len(scene.creatures) > MAX_CREATURES_WITH_COUNTS:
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
    """A part's tooltip: its source line, what its cell holds now, and who damaged it."""
    status, warrior, cell, appearance = scene.status, creature.warrior, part.cell, part.appearance
    address = format_address(cell.address, status.core_size, status.shape)
    lines = [
        f"{warrior.name}, line {part.line}: {appearance.kind.value} at {address}",
        " ".join(warrior.source.split("\n")[part.line - 1].split()),
    ]
    if cell.now != cell.loaded:
        lines.append(f"Now {cell.now.text(status.core_size, shape=status.shape)}")
    if appearance.damage is not None and appearance.attacker is not None:
        lines.append(f"{appearance.damage.value.capitalize()} by {status.warriors[appearance.attacker].name}")
    return "\n".join(lines)


def _colour(row: Array) -> Colour:
    red, green, blue = row.tolist()
    return red, green, blue
