"""Commands that change nothing but the cursor."""

from corewin_py.debug.console.call import MAX_LINES, Call
from corewin_py.redcode import Refusal, format_number
from corewin_py.redcode.shape import split_commas
from corewin_py.redcode.text import counted

_PAGE = 16
_QUEUE_SHOWN = 100
_HISTORY_SHOWN = 100


def list_cells(call: Call, text: str) -> None:
    _list(call, text, 1 if text else _PAGE)


def dump(call: Call, text: str) -> None:
    _list(call, text, _PAGE)


def _list(call: Call, text: str, length: int) -> None:
    runs = call.cells(text, length)
    total = sum(count for _, count in runs)
    if total > MAX_LINES:
        raise Refusal(f"that is {total:,} cells, and a listing stops at {MAX_LINES:,}")
    for first, count in runs:
        call.show(first, count)
    call.cursor = runs[0][0]
    following = call.after(sum(runs[-1]) - 1)
    call.repeat = f"list {call.phrases.address(following)},+{total - 1}"


def search(call: Call, text: str) -> None:
    found = call.debugger.search(text, (call.cursor + 1) % call.debugger.core_size)
    if found is None:
        call.say("No cell matches.")
    else:
        call.cursor = found
        call.show(found)


def calc(call: Call, text: str) -> None:
    call.say(", ".join(_value(call, part) for part in split_commas(text)))


def _value(call: Call, text: str) -> str:
    value, shape = call.debugger.evaluate(text, call.cursor), call.debugger.rules.shape
    return (
        str(value) if shape is None else f"{value} = {format_number(value, call.debugger.core_size, shape)}"
    )


def progress(call: Call, _: str) -> None:
    status = call.debugger.status()
    call.say(
        f"Round {status.round + 1:,} of {status.rounds:,}, cycle {status.shown_cycle:,} of "
        f"{status.max_cycles:,}, step {status.steps:,}"
    )
    if status.warriors and status.outcome is not None:
        call.say(call.result())


def registers(call: Call, text: str) -> None:
    progress(call, text)
    phrases = call.phrases
    status = phrases.status
    for index, warrior in enumerate(status.warriors):
        state = "dead"
        if warrior.next_address is not None:
            processes = counted(warrior.processes, "process", "processes")
            state = f"{processes}, next at {phrases.address(warrior.next_address)}"
        turn = ">" if index == status.turn else " "
        call.say(f"{turn} {index + 1} {warrior.name}, loaded at {phrases.address(warrior.position)}: {state}")
    if status.status_byte is not None:
        call.say(f"Status byte {status.status_byte}")
    call.say(f"Cursor at {phrases.address(call.cursor)}")


def pqueue(call: Call, text: str) -> None:
    warrior, debugger, phrases = call.warrior(text), call.debugger, call.phrases
    total = phrases.status.warriors[warrior].processes
    call.say(f"{phrases.warrior(warrior)} has {counted(total, 'process', 'processes')}")
    headings = debugger.headings(warrior, 0, _QUEUE_SHOWN) if phrases.status.shape else None
    for index, address in enumerate(debugger.processes(warrior, 0, _QUEUE_SHOWN)):
        place = phrases.address(address) + (f" {headings[index]}" if headings else "")
        call.say(f"{index + 1:>5}  {place:>6}  {phrases.instruction(debugger.cell(address))}")
    if total > _QUEUE_SHOWN:
        call.say(f"and {total - _QUEUE_SHOWN:,} more")


def pspace(call: Call, text: str) -> None:
    warrior, status = call.warrior(text), call.debugger.status()
    if not call.debugger.rules.pspace_size:
        raise Refusal("these rules have no P-space")
    values = call.debugger.pspace(warrior)
    call.say(f"P-space of {call.phrases.warrior(warrior)}: {counted(len(values), 'cell')}, 0 unless listed")
    used = [(index, value) for index, value in enumerate(values) if value or index == 0]
    for index, value in used[:MAX_LINES]:
        call.say(f"{index:>5}  {format_number(value, status.core_size, status.shape)}")
    if len(used) > MAX_LINES:
        call.say(f"and {len(used) - MAX_LINES:,} more")


def explain(call: Call, _: str) -> None:
    call.say(*(call.debugger.explain() or ["No instruction is waiting to run."]))


def who(call: Call, text: str) -> None:
    address, phrases = call.address(text), call.phrases
    history = call.debugger.cell_history(address)
    call.cursor = address
    call.show(address)
    if not history:
        call.say("Nothing has changed this cell in this round.")
    if len(history) > _HISTORY_SHOWN:
        call.say(f"The last {_HISTORY_SHOWN} of {len(history):,} changes:")
    for entry in (history[index] for index in range(len(history))[-_HISTORY_SHOWN:]):
        call.say(f"Step {entry.step:,}: {phrases.instruction(entry.after)}, {phrases.change(entry)}")


def why(call: Call, text: str) -> None:
    warriors = call.debugger.status().warriors
    dead = [index for index, warrior in enumerate(warriors) if not warrior.processes]
    chosen = [call.warrior(text)] if text else dead
    if not chosen:
        call.say("No warrior has died.")
    for warrior in chosen:
        report = call.debugger.post_mortem(warrior)
        if report is None:
            call.say(f"{call.phrases.warrior(warrior)} has not died in battle.")
            continue
        call.say(*report.sentences)
        call.cursor = report.address
        if report.fatal_write is not None and report.fatal_write.writer is not None:
            call.say(f"'seek {report.fatal_write.step}' goes to the fatal write.")
