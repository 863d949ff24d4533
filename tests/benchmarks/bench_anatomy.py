"""Describe every warrior in a folder, and time it.

    python tests/benchmarks/bench_anatomy.py FOLDER [--parts] [--preset 94]

If the warriors are in subfolders named as in optiMAX's benchmarks, it also counts the families that agree.
"""

import argparse
import statistics
import time
from pathlib import Path

from corewin_py import Rules, assemble, assemble_file
from corewin_py.anatomy.find import anatomy_of
from corewin_py.tuning.check.report import line_ranges

FAMILIES = {
    **dict.fromkeys(("cds", "clr", "scn"), "scanner"),
    **dict.fromkeys(("sai", "sbi"), "stone/imp"),
    "pap": "paper",
    "pwi": "paper/imp",
    "pws": "paper/stone",
    "stn": "stone",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", action="store_true", help="list each part's instructions")
    parser.add_argument("--preset", default="94")
    options = parser.parse_args()
    rules = Rules.preset(options.preset)
    anatomy_of(assemble("mov 0, 1", rules), rules)  # loads the kernel
    seconds, verdicts = [], []
    for path in sorted(each for each in options.folder.rglob("*") if each.suffix in (".red", ".rc")):
        warrior = assemble_file(path, rules)
        started = time.process_time()
        anatomy = anatomy_of(warrior, rules)
        seconds.append(time.process_time() - started)
        expected = FAMILIES.get(path.parent.name)
        verdicts += [anatomy.family == expected] if expected else []
        note = f"  (filed under {expected})" if expected not in (None, anatomy.family) else ""
        print(f"{path.stem:18} {anatomy.family:12} {anatomy.description}{note}")
        if options.parts:
            print(
                " " * 8 + "; ".join(f"{part.name} {line_ranges(part.instructions)}" for part in anatomy.parts)
            )
    print(f"CPU time: median {statistics.median(seconds):.3f} s, longest {max(seconds):.3f} s")
    if verdicts:
        print(f"The family agrees with the folder for {sum(verdicts)} of {len(verdicts)}")


if __name__ == "__main__":
    main()
