"""The general loop: any number of warriors, with or without the debugger's probe."""

from corewin_py.mars.kernel.address import address_of
from corewin_py.mars.kernel.dispatch import dispatch
from corewin_py.mars.kernel.hits import Actor
from corewin_py.mars.kernel.jit import at, inline, weave, wide
from corewin_py.mars.kernel.layout import Battle, Machine, Probe
from corewin_py.mars.kernel.queues import slot
from corewin_py.mars.kernel.stands import has_spare_stands
from corewin_py.mars.kernel.watch import begin_turn, end_turn, halts_before
from corewin_py.mars.kernel.words import NO


@weave
def run_stretch(m: Machine, battle: Battle, probe: Probe | None, steps: int) -> tuple[int, bool]:
    """Run up to `steps` instructions, and one at least. Returns how many, and whether a warrior then died."""
    clock = battle.clock[0]
    first, index, alive = wide(clock.steps), wide(clock.turn), wide(clock.alive)
    ran, lost = 0, False
    while ran < steps:
        warrior = wide(battle.order[at(index)])
        queue, ends = battle.processes[at(warrior)], battle.queues[at(warrior)]
        head = ends.head + 1
        process = wide(queue[slot(queue, head - 1)])
        actor = Actor(warrior, address_of(process, m.volume), first + ran + 1)
        if ran and halts_before(probe, m, battle, actor):
            break
        word = wide(m.core[at(actor.pc)].word)
        trace = begin_turn(probe, m, battle, actor, NO)
        # With everything recorded, code for each form would gain little and take a minute to compile.
        turn = dispatch(word, (m, trace, warrior, process, queue, head, ends.tail), probe)
        ends.head, ends.tail = head, turn.tail
        end_turn(probe, m, battle, actor, trace, turn)
        ran, lost = ran + 1, head == turn.tail
        if lost or _must_pause(probe):
            break
        index = (index + 1) * (index + 1 != alive)
    return ran, lost


@inline
def _must_pause(probe: Probe | None) -> bool:
    if probe is None:
        return False
    return bool(probe.control[0].halts != 0 or not has_spare_stands(probe, 1))
