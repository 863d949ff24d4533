"""Which forms hang on a skeleton to make a body. It changes only when a part is damaged or mended."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corewin_py.avatars.body import Damage, Kind, Look
from corewin_py.avatars.forms import HUBS, LIMBS, SCARS, WRECK
from corewin_py.avatars.skeleton import Skeleton, skeleton
from corewin_py.avatars.solids import Form

OWN_COLOUR = -1


class Fitting(NamedTuple):
    """One form on a part. It is a limb if it has a `side`, 1 or -1; `swing` and `spin` say how it moves."""

    form: Form
    wearer: int = OWN_COLOUR
    shade: float = 1.0
    roll: float = 0.0
    side: float = 0.0
    swing: float = 0.0
    spin: float = 0.0


@dataclass(frozen=True, eq=False)
class Rig:
    """The fittings of a whole body as columns, and the part on which each hangs."""

    skeleton: Skeleton
    forms: tuple[Form, ...]
    parts: NDArray[np.int64]
    wearers: NDArray[np.int64]
    shades: NDArray[np.float64]
    rolls: NDArray[np.float64]
    sides: NDArray[np.float64]
    swings: NDArray[np.float64]
    spins: NDArray[np.float64]


def fittings(look: Look, sides: tuple[int, ...] = (1, -1), raised: float = 0.0) -> list[Fitting]:
    """The forms that show one part, with a limb on each of `sides`."""
    attacker = OWN_COLOUR if look.attacker is None else look.attacker
    scar = [Fitting(SCARS[look.damage], attacker)] if look.damage else []
    if look.damage is Damage.SMASHED:
        return [Fitting(WRECK), *scar]
    stunned = look.damage is Damage.WEBBED
    hub = Fitting(
        HUBS[look.kind],
        wearer=attacker if look.damage is Damage.CONVERTED else OWN_COLOUR,
        shade=0.55 if stunned else 1.0,
        roll=-0.2 if look.damage is Damage.CHIPPED else 0.0,
        spin=float(look.kind is Kind.GEAR and not stunned),
    )
    limbs = [
        hub._replace(form=LIMBS[look.kind], side=side, roll=-1.1 if stunned else raised, swing=not stunned)
        for side in (sides if look.kind in LIMBS else ())
    ]
    return [*limbs, hub, *scar]


@lru_cache(maxsize=32)
def rig(looks: tuple[Look, ...]) -> Rig:
    bones = skeleton(len(looks))
    limbed = [part for part, look in enumerate(looks) if look.kind in LIMBS]
    hung = []
    for part, look in enumerate(looks):
        if bones.coiled and part > 0:
            outwards = int(math.copysign(1, bones.nodes[part, 0]))
            worn = fittings(look, (outwards,), 1.15 - 1.1 * abs(bones.yaws[part]))
        else:
            # Limbs fan out, the top pair up and the bottom pair down, so that neighbours do not cross.
            rank = limbed.index(part) - (len(limbed) - 1) / 2 if part in limbed and not bones.coiled else 0
            worn = fittings(look, raised=-0.05 - rank * 1.1 / max(len(limbed), 3))
        hung += [(part, fitting) for fitting in worn]
    columns = np.array([fitting[1:] for _, fitting in hung], dtype=float).reshape(-1, 6).T
    return Rig(
        bones,
        tuple(fitting.form for _, fitting in hung),
        np.array([part for part, _ in hung], dtype=np.int64),
        columns[0].astype(np.int64),
        *columns[1:],
    )
