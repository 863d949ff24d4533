"""Recording the death of a process."""

from corewin_py.mars.encoding import CODE_MASK, OPCODE_SHIFT, TOUCH_MASK
from corewin_py.mars.kernel.breakpoints.matching import halt_if_asked
from corewin_py.mars.kernel.compiler.jit import at, inline
from corewin_py.mars.kernel.observers.monitor import Actor, stamp_of
from corewin_py.mars.kernel.observers.provenance import is_enemy
from corewin_py.mars.layout import Machine
from corewin_py.mars.record_layout import DeathCause, HaltCause, Records
from corewin_py.mars.touch import Touch
from corewin_py.redcode.instruction import Opcode


@inline
def cause_of_death(machine: Machine, records: Records, actor: Actor) -> int:
    """The DeathCause of a process that has just died at `actor.pc`."""
    record = records.provenance[at(actor.pc)]
    if (machine.core[at(actor.pc)].word & CODE_MASK) >> OPCODE_SHIFT != Opcode.DAT:
        return DeathCause.DIVISION.value
    if record.origin:
        is_own = records.authors[record.origin] == actor.warrior
        return DeathCause.OWN_DAT.value if is_own else DeathCause.ENEMY_DAT.value
    if (record.write & TOUCH_MASK) == Touch.WRITTEN and is_enemy(record.write, stamp_of(actor)):
        return DeathCause.ENEMY_DAT.value
    return DeathCause.EMPTY_CORE.value


@inline
def record_death(machine: Machine, records: Records, actor: Actor) -> None:
    deaths, cause = records.deaths[at(actor.warrior)], cause_of_death(machine, records, actor)
    deaths.step, deaths.cycle, deaths.address, deaths.cause = actor.step, actor.cycle, actor.pc, cause
    deaths.counts[at(cause)] += 1
    halt_if_asked(records, HaltCause.PROCESS_DEATH, actor.warrior, actor.pc)
    if not actor.processes:
        halt_if_asked(records, HaltCause.WARRIOR_DEATH, actor.warrior, actor.pc)
