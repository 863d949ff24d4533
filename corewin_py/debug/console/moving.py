"""Commands that move through time."""

from corewin_py.debug.console.call import Call
from corewin_py.redcode import Refusal
from corewin_py.redcode.text import counted

# A longer walk shows only where it ends.
_MAX_TRACED_STEPS = 100


def step(call: Call, text: str) -> None:
    count = call.number(text, 1, least=1)
    if count > _MAX_TRACED_STEPS:
        return skip(call, text)
    _need_a_process(call)
    for _ in range(count):
        call.debugger.step()
        call.show_next()
        if call.debugger.outcome is not None:
            break


def skip(call: Call, text: str) -> None:
    count = call.number(text, 1)
    _need_a_process(call)
    call.debugger.step(count)
    call.show_next()


def thread(call: Call, _: str) -> None:
    _need_a_process(call)
    call.debugger.step_process()
    call.show_next()


def go(call: Call, _: str) -> None:
    _leave_finished_round(call)
    _need_a_process(call)
    call.runs = True


def finish(call: Call, _: str) -> None:
    debugger = call.debugger
    _leave_finished_round(call)
    _need_a_process(call)
    while True:
        status = debugger.status()
        debugger.step(status.max_cycles * len(status.warriors))
        call.say(call.result())
        if not _has_next_round(call):
            return
        debugger.next_round()


def back(call: Call, text: str) -> None:
    count = call.number(text, 1)
    if call.debugger.steps == 0:
        raise Refusal("this is the start of the round")
    call.debugger.back(min(count, call.debugger.steps))
    call.show_next()


def reverse(call: Call, _: str) -> None:
    call.say(call.debugger.describe(call.debugger.run_back()))
    call.show_next()


def seek(call: Call, text: str) -> None:
    unit, _, number = text.partition(" ")
    if unit.lower() == "cycle":
        call.debugger.seek_cycle(call.number(number.strip()))
    elif unit.lower() == "round":
        _enter_round(call, call.number(number.strip(), least=1))
    else:
        call.debugger.seek(call.number(text))
    call.show_next()


def _enter_round(call: Call, number: int) -> None:
    rounds = call.debugger.status().rounds
    if number > rounds:
        raise Refusal(f"there is no round {number:,}: the match has {counted(rounds, 'round')}")
    call.debugger.enter_round(number - 1)


def _has_next_round(call: Call) -> bool:
    """Warriors made by `new` last for one round only."""
    match = call.debugger.match
    return bool(match.warriors) and call.debugger.round + 1 < match.rounds


def _leave_finished_round(call: Call) -> None:
    status = call.debugger.status()
    if status.outcome is not None and _has_next_round(call):
        call.debugger.next_round()
        call.say(f"Round {status.round + 2:,} of {status.rounds:,}")


def _need_a_process(call: Call) -> None:
    call.warrior("")
    if call.debugger.outcome is not None:
        raise Refusal("the round is over: 'back' or 'seek 0' returns to it, and 'new W' reopens it")
