"""The usual values and the notes that the Options dialog shows beside its fields."""

from corewin_py.base.wording import counted
from corewin_py.redcode.rules import Rules

_LIMITS = {"": "no limit", **dict.fromkeys(("1/2", "1/4", "1/10", "1/16"), "of core"), "500": "", "800": ""}
# The usual values of each field, and where each is usual.
USUAL = {
    "core_size": {
        "80": "nano",
        "800": "tiny",
        "4093": "X16, prime",
        "7919": "X16, prime",
        "8000": "standard",
        "8191": "X16, prime",
        "8192": "ICWS",
        "16000": "X16",
        "55440": "experimental",
        "1000000": "",
        "134217728": "largest",
    },
    "min_core_size": {"": "none", "800": "", "4000": "", "7000": "", "8000": ""},
    "shape": {"": "a ring", "40x20x10": "volume", "20x20x20": "cube", "100x80": "plane"},
    "max_cycles": {
        "800": "nano",
        "8000": "tiny",
        "80000": "standard",
        "100000": "ICWS",
        "500000": "experimental",
    },
    "max_processes": {
        "1": "",
        "8": "limited",
        "64": "",
        "80": "nano",
        "800": "tiny",
        "8000": "standard",
        "10000": "",
    },
    "max_length": {
        "": "automatic",
        "5": "nano",
        "20": "tiny",
        "100": "standard",
        "200": "",
        "256": "X16",
        "300": "",
    },
    "min_distance": {"": "automatic", "5": "nano", "20": "tiny", "100": "standard", "200": "", "300": "ICWS"},
    "pspace_size": {"": "automatic", "0": "no P-space", "1": "", "16": "", "500": "standard"},
    "rounds": dict.fromkeys(("1", "10", "100", "200", "250", "1000"), ""),
    "score_formula": {"(W*W-1)/S": "standard", "W/S": "", "S==1": "wins only", "1": "survivals"},
    "read_limit": _LIMITS,
    "write_limit": _LIMITS,
}
DIALECTS = {"94": "ICWS'94", "88": "ICWS'88", "x16": "Commander X16"}
LIMIT_STYLES = {"corewin": "CoreWin", "pmars": "pMARS"}
PRESET_TITLES = {
    "94": "ICWS'94",
    "94nop": "no P-space",
    "88": "ICWS'88",
    "94x": "experimental",
    "icws": "ICWS tournament",
    "lp": "limited processes",
    "94b": "beginners, as 94",
    "94m": "many warriors, as 94",
    "fortress": "write limit",
    "x16": "Commander X16",
    "volume": "3-D",
}

_ALWAYS = {
    "preset": "Sets the fields below, and the limits",
    "core_size": "Cells; any number may be decimal or $hex",
    "min_core_size": "Set it to give each round a random size",
    "shape": "Three sizes make a volume, two a plane",
    "max_cycles": "After this many, the round is a draw",
    "max_processes": "For each warrior",
    "seed": "The same seed gives the same positions",
    "positions": "One address for each warrior",
    "early_draw": "A draw as soon as every process is an imp. It never changes a result.",
}
_STYLES = {
    "corewin": "An address that can be changed takes the write limit, any other the read limit",
    "pmars": "B is read through the read limit and stored through the write limit",
}


def hints(rules: Rules | None) -> dict[str, str]:
    """What each field means, and what follows from the rules if they are valid."""
    if rules is None:
        return _ALWAYS
    win, tie = rules.score(2, 1), rules.score(2, 2)
    notes = _ALWAYS | {
        "max_length": f"Up to {counted(rules.max_length, 'instruction')} in a warrior",
        "min_distance": f"Warriors start at least {counted(rules.min_distance, 'cell')} apart",
        "pspace_size": f"{counted(rules.pspace_size, 'cell')} each" if rules.pspace_size else "No LDP or STP",
        "read_limit": _reach(rules.read_limit, "reads"),
        "write_limit": _reach(rules.write_limit, "writes"),
        "limit_style": _STYLES[rules.limit_style],
        "score_formula": f"Of W warriors, S survive.\nIn a duel a win scores {win:,} and a tie {tie:,}.",
    }
    if rules.shape is not None:
        notes["core_size"] = f"The shape sets it: {rules.core_size:,} cells"
        notes["min_core_size"] = "Not used with a shape"
    elif rules.min_core_size is not None:
        notes["min_core_size"] = (
            f"Each round has {rules.min_core_size:,} to {rules.core_size:,} cells; "
            "warriors assemble with the largest"
        )
    return notes


def _reach(limit: int | None, verb: str) -> str:
    if limit is None:
        return f"An instruction {verb} anywhere in core"
    return f"{limit}: an instruction {verb} from {limit // 2 + 1 - limit} to +{limit // 2}"
