"""Short ways to set up a battle in the debugger."""

from corewin_py import Debugger, Rules, assemble, assemble_file


def scene(*sources, positions=None, rounds=1, **rules):
    """Warriors written with " | " between lines, 4,000 cells apart unless placed."""
    rules = Rules(**rules)
    warriors = [assemble(source.replace(" | ", "\n"), rules) for source in sources]
    spread = [index * rules.core_size // len(sources) for index in range(len(sources))]
    return Debugger(warriors, rules, positions=positions or spread, rounds=rounds)


def battle(*names, seed=1, rounds=1, **rules):
    """Bundled warriors."""
    rules = Rules(**rules)
    return Debugger([assemble_file(name, rules) for name in names], rules, seed=seed, rounds=rounds)


def text(debugger, address):
    return debugger.cell(address).text(debugger.core_size)


def halting_steps(debugger, count):
    return [debugger.run().steps for _ in range(count)]


def everything(debugger):
    """All that can be seen of a round's present state."""
    size, warriors = debugger.core_size, range(len(debugger.warriors))
    survey = debugger.survey(0, 1, size)
    return {
        "clock": (debugger.steps, debugger.cycle, debugger.turn, debugger.outcome, debugger.status_byte),
        "cells": [(c.instruction, c.owner, c.source, c.breakpoints) for c in debugger.cells(0, size)],
        "writes": [debugger.last_write(address) for address in range(size)],
        "map": (survey.warrior.tolist(), survey.event.tolist(), survey.age.tolist()),
        "queues": [debugger.processes(w) for w in warriors],
        "pspace": [debugger.pspace(w) for w in warriors],
        "lines": debugger.line_activities(warriors),
        "breakpoints": [(b.hits, b.copies, b.places()) for b in debugger.breakpoints],
    }
