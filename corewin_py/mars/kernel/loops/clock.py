"""Whose turn it is, and how long a round lasts."""

from corewin_py.mars import layout
from corewin_py.mars.kernel.compiler.jit import inline, int64
from corewin_py.mars.layout import Record, Scheduler

is_over = inline(layout.is_over)


@inline
def steps_until(clock: Record, cycle: int) -> int:
    """The instructions left before a cycle starts or the round ends, if no warrior dies meanwhile."""
    return int64(min(clock.budget, (cycle - clock.cycle) * clock.alive - clock.turn))


@inline
def tick(scheduler: Scheduler, ran: int, died: bool) -> None:
    """Move the clock on by so many instructions. With `died`, the last of them was a warrior's last."""
    clock = scheduler.clock[0]
    turns = clock.turn + ran - died
    clock.cycle += turns // clock.alive
    clock.turn = turns % clock.alive
    clock.steps += ran
    clock.budget -= ran - died
    if died:
        # pMARS's formula for taking the dead warrior's share out of the budget.
        clock.budget -= 2 + (clock.budget - 1) // clock.alive
        clock.alive -= 1
        clock.last_death = clock.cycle
        for turn in range(clock.turn, clock.alive):
            scheduler.order[turn] = scheduler.order[turn + 1]
        if clock.turn == clock.alive:
            clock.turn = 0
            clock.cycle += 1
