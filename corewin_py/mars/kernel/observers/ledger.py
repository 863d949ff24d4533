"""The ledger of each warrior's turns: those on its own intact code, and those lost. wounds.py says which."""

import numpy as np

from corewin_py.mars.kernel.compiler.intrinsics import rarely
from corewin_py.mars.kernel.compiler.jit import at, inline
from corewin_py.mars.kernel.observers.monitor import Actor
from corewin_py.mars.layout import Record
from corewin_py.mars.record_layout import Cost, Ledger
from corewin_py.redcode.instruction import Opcode

_COST_KINDS = len(Cost)
_COSTS = np.full(len(Opcode), Cost.WORKING, np.uint8)
_COSTS[[Opcode.DAT, Opcode.SPL, Opcode.JMP]] = Cost.FATAL, Cost.HOLDING, Cost.HOLDING


@inline
def count_own_turn(ledger: Ledger, actor: Actor, origin: int) -> None:
    runs = ledger.runs[at(origin)]
    if rarely(runs.turns == 0):
        runs.first_step = actor.step
    runs.turns += 1
    runs.last_step = actor.step


@inline
def count_lost_turn(lost: Record, costs: Record, actor: Actor, opcode: int) -> None:
    """Count a turn in a warrior's LOST_TURNS, and in its COSTS for the origin to blame."""
    costs.turns[_COSTS[at(opcode)]] += 1
    balance = 2 * lost.turns - actor.cycle  # A warrior has one turn a cycle.
    if balance <= lost.lowest:
        lost.lowest, lost.since_step, lost.since_address = balance, actor.step, actor.pc
        lost.first_step = lost.first_step or actor.step
    lost.turns += 1


@inline
def clear(ledger: Ledger) -> None:
    for origin in range(len(ledger.runs)):
        runs = ledger.runs[origin]
        runs.turns = runs.first_step = runs.last_step = runs.wound = runs.wound_step = 0
    for warrior in range(len(ledger.lost)):
        lost = ledger.lost[warrior]
        lost.turns = lost.first_step = lost.lowest = lost.since_step = lost.since_address = lost.blamed = 0
        for origin in range(len(ledger.runs)):
            for cost in range(_COST_KINDS):
                ledger.costs[warrior, origin].turns[cost] = 0


@inline
def copy(ledger: Ledger, to: Ledger) -> None:
    for origin in range(len(ledger.runs)):
        to.runs[origin] = ledger.runs[origin]
    for warrior in range(len(ledger.lost)):
        to.lost[warrior] = ledger.lost[warrior]
        for origin in range(len(ledger.runs)):
            to.costs[warrior, origin] = ledger.costs[warrior, origin]
