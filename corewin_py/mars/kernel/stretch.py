"""The general loop: any number of warriors, with or without the debugger's probe."""

from typing import Any

from corewin_py.mars.kernel import words as w
from corewin_py.mars.kernel.address import address_of
from corewin_py.mars.kernel.dispatch import dispatcher
from corewin_py.mars.kernel.forms import GENERAL
from corewin_py.mars.kernel.hits import Actor, count_execution, list_due
from corewin_py.mars.kernel.jit import at, either, inline, wide
from corewin_py.mars.kernel.layout import Battle, Machine, Probe
from corewin_py.mars.kernel.queues import slot
from corewin_py.mars.kernel.review import record_death, review_notes, stamp_of
from corewin_py.mars.kernel.stands import carry
from corewin_py.mars.kernel.trace import Trace, draw

_turn = dispatcher(GENERAL)
_MOV_I = w.pack(w.MOV, w.WHOLE, 0, 0) >> w.MODIFIER_SHIFT


@inline
def run_stretch(m: Machine, battle: Battle, probe: Probe | None, steps: int) -> tuple[int, bool]:
    """Run up to `steps` instructions, and one at least. Returns how many, and whether a warrior then died."""
    clock = battle.clock[0]
    first, turn, alive = wide(clock.steps), wide(clock.turn), wide(clock.alive)
    ran = 0
    while ran < steps:
        warrior = wide(battle.order[at(turn)])
        queue, ends = battle.processes[at(warrior)], battle.queues[at(warrior)]
        head, old_tail = ends.head + 1, ends.tail
        process = wide(queue[slot(queue, head - 1)])
        actor = Actor(warrior, address_of(process, m.volume), first + ran + 1)
        if _halts_before(m, battle, probe, actor, ran):
            break
        word = wide(m.core[at(actor.pc)].word)
        trace = _begin(probe, m, battle, actor)
        tail, source, target = _turn(word, (m, trace, warrior, process, queue, head, old_tail))
        ends.head, ends.tail = head, tail
        ran += 1
        goes_on = _finish(m, battle, probe, actor, word, tail == old_tail, source, target)
        if head == tail or not goes_on:
            return ran, head == tail
        turn = (turn + 1) * (turn + 1 != alive)
    return ran, False


@inline
def _halts_before(m: Machine, battle: Battle, probe: Probe | None, actor: Actor, ran: int) -> bool:
    if probe is None:
        return False
    control = probe.control[0]
    if not (control.halts_before and ran):
        return False
    list_due(m, battle, probe, actor)
    due = bool(control.halts != 0)
    control.halts = 0  # They are listed again for whichever step the kernel comes to rest on.
    return due


@inline
def _no_trace(probe: None, m: Machine, battle: Battle, actor: Actor) -> None:
    return None


@inline
def _start_trace(probe: Any, m: Machine, battle: Battle, actor: Actor) -> Trace:
    control, record = probe.control[0], probe.provenance[at(actor.pc)]
    count_execution(m, battle, probe, actor, wide(record.stand))
    probe.residents[at(actor.pc)] = actor.warrior + 1
    runs = probe.runs[at(record.origin)]
    runs.count += 1
    runs.step = actor.step
    listening = control.listening != 0
    wary = listening | (control.log_hits != 0) | (probe.ledger[0].contact_step == 0)
    trace = Trace(
        probe.control,
        probe.provenance,
        probe.summary,
        stamp_of(actor),
        actor.pc,
        wide(record.origin),
        control.drawn,
        listening,
        wary,
    )
    draw(trace, w.EXECUTED, actor.pc)
    return trace


_begin = either(_no_trace, _start_trace)


@inline
def _finish(
    m: Machine,
    battle: Battle,
    probe: Probe | None,
    actor: Actor,
    word: int,
    died: bool,
    source: int,
    target: int,
) -> bool:
    """False if Python or the chores must have a say before the next instruction."""
    if probe is None:
        return True
    control = probe.control[0]
    if control.notes:
        review_notes(m, battle, probe, actor)
    if died:
        record_death(battle, probe, actor, (word & w.CODE_MASK) >> w.OPCODE_SHIFT)
    elif (word & w.CODE_MASK) >> w.MODIFIER_SHIFT == _MOV_I:
        copied, copy = probe.provenance[at(source)], probe.provenance[at(target)]
        copy.origin = copied.origin
        if copied.stand | copy.stand and not carry(probe, source, target, stamp_of(actor), actor.pc):
            return False
    return bool(control.halts == 0)
