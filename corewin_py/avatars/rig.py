"""Attaches models to a skeleton to make a body."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corewin_py.avatars.body import Appearance, Damage, Kind
from corewin_py.avatars.models import DAMAGE_MARKS, LIMBS, SEGMENTS, WRECK
from corewin_py.avatars.primitives import Model
from corewin_py.avatars.skeleton import Skeleton, skeleton

OWN_COLOUR = -1


class Attachment(NamedTuple):
    """One of the models that make up a part, in the colour of `warrior`.

    A limb has a `side`, 1 or -1. `swing` and `spin` say how much the model moves.
    """

    model: Model
    warrior: int = OWN_COLOUR
    shade: float = 1.0
    roll: float = 0.0
    side: float = 0.0
    swing: float = 0.0
    spin: float = 0.0


@dataclass(frozen=True, eq=False)
class Rig:
    """All of a body's attachments, as one array for each field. `parts` has the part of each."""

    skeleton: Skeleton
    models: tuple[Model, ...]
    parts: NDArray[np.int64]
    warriors: NDArray[np.int64]
    shades: NDArray[np.float64]
    rolls: NDArray[np.float64]
    sides: NDArray[np.float64]
    swings: NDArray[np.float64]
    spins: NDArray[np.float64]


def attachments(
    appearance: Appearance, sides: tuple[int, ...] = (1, -1), raised: float = 0.0
) -> list[Attachment]:
    """The models that make up one part, with a limb on each of `sides`."""
    attacker = OWN_COLOUR if appearance.attacker is None else appearance.attacker
    mark = [Attachment(DAMAGE_MARKS[appearance.damage], attacker)] if appearance.damage else []
    if appearance.damage is Damage.SMASHED:
        return [Attachment(WRECK), *mark]
    stunned = appearance.damage is Damage.WEBBED
    segment = Attachment(
        SEGMENTS[appearance.kind],
        warrior=attacker if appearance.damage is Damage.CONVERTED else OWN_COLOUR,
        shade=0.55 if stunned else 1.0,
        roll=-0.2 if appearance.damage is Damage.CHIPPED else 0.0,
        spin=float(appearance.kind is Kind.GEAR and not stunned),
    )
    limbs = [
        segment._replace(
            model=LIMBS[appearance.kind], side=side, roll=-1.1 if stunned else raised, swing=not stunned
        )
        for side in (sides if appearance.kind in LIMBS else ())
    ]
    return [*limbs, segment, *mark]


@lru_cache(maxsize=32)
def rig(appearances: tuple[Appearance, ...], crest: Kind) -> Rig:
    bones = skeleton(len(appearances), crest)
    limbed = [part for part, appearance in enumerate(appearances) if appearance.kind in LIMBS]
    rows = []
    for part, appearance in enumerate(appearances):
        if bones.sides[part]:
            attached = attachments(appearance, (int(bones.sides[part]),), bones.limb_angles[part])
        else:
            # Limbs fan out, the top pair up and the bottom pair down, so that neighbours do not cross.
            rank = limbed.index(part) - (len(limbed) - 1) / 2 if part in limbed and not bones.coiled else 0
            attached = attachments(appearance, raised=-0.05 - rank * 1.1 / max(len(limbed), 3))
        rows += [(part, attachment) for attachment in attached]
    columns = np.array([attachment[1:] for _, attachment in rows], dtype=float).reshape(-1, 6).T
    return Rig(
        bones,
        tuple(attachment.model for _, attachment in rows),
        np.array([part for part, _ in rows], dtype=np.int64),
        columns[0].astype(np.int64),
        *columns[1:],
    )
