"""Commands that step, run and seek."""

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import counted
from corewin_py.debug.console.context import Context

# Beyond this many steps, `step` shows only where it ends.
_MAX_TRACED_STEPS = 100


def step(context: Context, text: str) -> None:
    count = context.number(text, 1, least=1)
    if count > _MAX_TRACED_STEPS:
        return skip(context, text)
    _check_can_run(context)
    for _ in range(count):
        context.debugger.step()
        context.show_next()
        if context.debugger.outcome is not None:
            break


def skip(context: Context, text: str) -> None:
    count = context.number(text, 1)
    _check_can_run(context)
    context.debugger.step(count)
    context.show_next()


def turn(context: Context, text: str) -> None:
    _check_can_run(context)
    context.debugger.step_warrior(context.warrior(text))
    context.show_next()


def thread(context: Context, text: str) -> None:
    _check_can_run(context)
    context.debugger.step_process(context.warrior(text))
    context.show_next()


def go(context: Context, _: str) -> None:
    _leave_finished_round(context)
    _check_can_run(context)
    context.runs = True


def finish(context: Context, _: str) -> None:
    debugger = context.debugger
    _leave_finished_round(context)
    _check_can_run(context)
    while True:
        status = debugger.status()
        debugger.step(status.max_cycles * len(status.warriors))
        context.say(context.result())
        if not _has_next_round(context):
            return
        debugger.next_round()


def back(context: Context, text: str) -> None:
    count = context.number(text, 1)
    if context.debugger.steps == 0:
        raise Refusal("this is the start of the round")
    context.debugger.back(min(count, context.debugger.steps))
    context.show_next()


def back_thread(context: Context, text: str) -> None:
    context.debugger.back_process(context.warrior(text))
    context.show_next()


def reverse(context: Context, _: str) -> None:
    context.say(context.debugger.describe(context.debugger.run_back()))
    context.show_next()


def seek(context: Context, text: str) -> None:
    unit, _, number = text.partition(" ")
    if unit.lower() == "cycle":
        context.debugger.seek_cycle(context.number(number.strip()))
    elif unit.lower() == "round":
        _enter_round(context, context.number(number.strip(), least=1))
    else:
        context.debugger.seek(context.number(text))
    context.show_next()


def _enter_round(context: Context, number: int) -> None:
    rounds = context.debugger.status().rounds
    if number > rounds:
        raise Refusal(f"there is no round {number:,}: the match has {counted(rounds, 'round')}")
    context.debugger.enter_round(number - 1)


def _has_next_round(context: Context) -> bool:
    """Whether the match has another round. Warriors made by `new` last for one round only."""
    match = context.debugger.match
    return bool(match.warriors) and context.debugger.round + 1 < match.rounds


def _leave_finished_round(context: Context) -> None:
    status = context.debugger.status()
    if status.outcome is not None and _has_next_round(context):
        context.debugger.next_round()
        context.say(f"Round {status.round + 2:,} of {status.rounds:,}")


def _check_can_run(context: Context) -> None:
    context.warrior("")  # Refuses if there is none.
    if context.debugger.outcome is not None:
        raise Refusal("the round is over: go back with 'back' or 'seek 0', or add a process with 'new W'")
