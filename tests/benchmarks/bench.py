"""Every feature's speed, through each interface and under each kind of rules. Run `corewin compile` first.

    python tests/benchmarks/bench.py [ROW ...] [--rules KIND ...] [--warriors KIND=FOLDER ...]

A ROW is an interface (python, peer, command, window) or one of its rows, such as python.debugger. `peer`
needs `pip install exhaust-ma`. The warriors are the bundled ones, unless a folder is given for their kind.
That for `plain` also serves `limits` and `melee`.

Times are processor times, and matches have one thread except in the window. The kinds of rules take turns
within a row, so compare along it. To time another version, run this with its Python.
"""

import argparse
import sys
from collections import Counter
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from rows.fields import KINDS, Field
from rows.row import Row

INTERFACES = ("python", "peer", "command", "window")


def rows_named(name):
    interface, _, wanted = name.partition(".")
    members = vars(import_module(f"rows.{interface}")) if interface in INTERFACES else {}
    rows = {key: row for key, row in members.items() if isinstance(row, Row) and wanted in ("", key)}
    return {f"{interface}.{key}": row for key, row in rows.items()} or sys.exit(f"there is no row {name}")


def measure(row, fields):
    """The figure for each kind of rules that the row applies to."""
    fields = [field for field in fields if field.kind in row.kinds]
    if row.warms_up:
        for field in fields:
            next(row.samples(field))
    seconds, amounts = Counter(), Counter()
    for samples in zip_longest(*map(row.samples, fields)):
        for field, sample in zip(fields, samples, strict=True):
            if sample:
                seconds[field.kind] += sample[0]
                amounts[field.kind] += sample[1]
    return {kind: row.figure(seconds[kind], amounts[kind]) for kind in seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", default=INTERFACES)
    parser.add_argument("--rules", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--sizes", nargs="+", choices=("small", "large"), default=["small", "large"])
    parser.add_argument("--warriors", nargs="+", default=[], metavar="KIND=FOLDER")
    options = parser.parse_args()
    folders = dict(each.split("=", 1) for each in options.warriors)
    fields = {size: [Field(kind, folders, size) for kind in options.rules] for size in options.sizes}
    print(f"{'':34}{'':10}" + "".join(f"{kind:>9}" for kind in options.rules))
    for name, row in (each for wanted in options.rows for each in rows_named(wanted).items()):
        for size in (size for size in options.sizes if size in row.sizes):
            figures = measure(row, fields[size])
            cells = "".join(f"{figures.get(kind, '-'):>9}" for kind in options.rules)
            print(f"{name:28}{size:6}{row.unit:10}{cells}", flush=True)


if __name__ == "__main__":
    main()
