"""List the findings on a folder of warriors, time the check, and plant faults in their quickscans' decoders.

    python tests/benchmarks/bench_check.py FOLDER [--plant 10] [--preset 94]

A fault is a wrong mode on a probe's jump, or a table entry that is off by one. The debugger says which
probes it sends astray: those whose cell, once filled, is no longer overwritten.
"""

import argparse
import statistics
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from corewin_py import Debugger, Rules, assemble, assemble_file
from corewin_py.redcode.instruction import Mode, Modifier, Opcode
from corewin_py.tuning.check.run import check_warrior

OTHER_MODE = {
    Mode.A_PREDECREMENT: Mode.A_POSTINCREMENT,
    Mode.A_POSTINCREMENT: Mode.A_PREDECREMENT,
    Mode.B_PREDECREMENT: Mode.B_POSTINCREMENT,
    Mode.B_POSTINCREMENT: Mode.B_PREDECREMENT,
}


def faults(check):
    """Each faulty instruction, with its index."""
    code, size = check.warrior.instructions, check.rules.core_size
    (quickscan,) = (part for part in check.anatomy.parts if part.kind == "quickscan")
    tables = set(quickscan.data)
    for index in quickscan.instructions:
        each = code[index]
        target = (index + each.b) % size
        if each.opcode in (Opcode.JMP, Opcode.DJN) and each.b_mode in OTHER_MODE and target < len(code):
            yield index, replace(each, b_mode=OTHER_MODE[each.b_mode])
            tables |= {target} - set(quickscan.instructions)
    for index in sorted(tables):
        yield index, replace(code[index], b=(code[index].b + 1) % size)


def missed_lines(check):
    """The lines of the probes whose cell the debugger finds still there after the attack."""
    debugger, lines = Debugger.of(check.match), set()
    for probe in check.probes:
        debugger.restart()
        debugger.set_cell(probe.address, "dat.x #1, #1")
        debugger.seek(probe.cycle + 150)
        if debugger.cell(probe.address).modifier == Modifier.X:
            lines.add(probe.line)
    return lines


def plant(check, tally):
    code, before = check.warrior.instructions, missed_lines(check)
    for index, faulty in faults(check):
        warrior = replace(check.warrior, instructions=(*code[:index], faulty, *code[index + 1 :]))
        after = check_warrior(warrior, check.rules)
        astray = missed_lines(after) - before
        reported = {finding.line for finding in after.findings} - before
        verdict = "harmless" if not astray and not reported else "right" if reported == astray else "WRONG"
        tally[verdict] += 1
        if verdict == "WRONG":
            print(f"{warrior.name}, line {warrior.lines[index]}: astray {astray}, reported {reported}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--plant", type=int, default=0, metavar="N", help="plant faults in N quickscanners")
    parser.add_argument("--preset", default="94")
    options = parser.parse_args()
    rules = Rules.preset(options.preset)
    check_warrior(assemble("mov 0, 1", rules), rules)  # loads the kernel
    seconds, quickscanners = [], {}
    for path in sorted(each for each in options.folder.rglob("*") if each.suffix in (".red", ".rc")):
        warrior = assemble_file(path, rules)
        started = time.process_time()
        check = check_warrior(warrior, rules)
        seconds.append(time.process_time() - started)
        for warning in check.warnings():
            print(warning.text(path.name))
        if check.probes:  # Many share a quickscan, so take one of each size.
            quickscanners.setdefault((len(check.probes), check.probes[-1].cycle), check)
    print(f"CPU time: median {statistics.median(seconds):.3f} s, longest {max(seconds):.3f} s")
    tally, chosen = Counter(), list(quickscanners.values())[: options.plant]
    for check in chosen:
        plant(check, tally)
    if chosen:
        print(f"Faults in {', '.join(check.warrior.name for check in chosen)}: {dict(tally)}")


if __name__ == "__main__":
    main()
