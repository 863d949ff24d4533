"""Ready-made battles between bundled warriors, for the Pairings menu."""

from dataclasses import dataclass

from corewin_py.redcode.rules import Rules


@dataclass(frozen=True)
class Pairing:
    """A demonstration battle, run at `speed` steps a second. With this `seed`, `story` describes round 1."""

    title: str
    story: str
    warriors: tuple[str, ...]
    seed: int
    speed: int
    preset: str = "94"
    on_map: bool = False

    @property
    def rules(self) -> Rules:
        # An early draw would end the round just as an imp's victim began to change.
        return Rules.preset(self.preset, early_draw=False)


_EIGHT = ("dwarf", "paper", "scanner", "vampire", "stone", "impring", "clear", "imp")

PAIRINGS = (
    Pairing("Stone against Scanner", "Stone's bombs smash Scanner's parts", ("stone", "scanner"), 1, 200),
    Pairing("Clear against Dwarf", "Clear's sweep knocks Dwarf out", ("clear", "dwarf"), 6, 1000),
    Pairing("Scanner against Paper", "Scanner's stun bombs web Paper", ("scanner", "paper"), 3, 200),
    Pairing("Scanner against Imp", "Imp runs over Scanner, which becomes an imp", ("scanner", "imp"), 4, 500),
    Pairing("Vampire against Paper", "Vampire takes Paper's processes captive", ("vampire", "paper"), 5, 500),
    Pairing("Hybrid against Vampire", "Hybrid sheds its skin, and is bitten", ("hybrid", "vampire"), 5, 500),
    Pairing("Eight at Once", "A free-for-all", _EIGHT, 1, 1000),
    Pairing("On the Map", "Paper spreads under Stone's bombs", ("paper", "stone"), 1, 500, on_map=True),
    Pairing(
        "In the Volume",
        "A paper fills three dimensions, and a clear sweeps them",
        ("volume-paper", "volume-clear"),
        1,
        500,
        preset="volume",
        on_map=True,
    ),
)
