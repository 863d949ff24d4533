"""Commands that show the round. They change nothing but the cursor."""

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import counted
from corewin_py.debug.console.context import MAX_LINES, Context
from corewin_py.debug.text import trail as trail_text
from corewin_py.debug.text.pspace import change_text, values_text
from corewin_py.redcode.shape import format_number, split_commas

_PAGE = 16
_QUEUE_SHOWN = 100
_HISTORY_SHOWN = 100


def list_cells(context: Context, text: str) -> None:
    _list(context, text, 1 if text else _PAGE)


def dump(context: Context, text: str) -> None:
    _list(context, text, _PAGE)


def _list(context: Context, text: str, length: int) -> None:
    ranges = context.cells(text, length)
    total = sum(count for _, count in ranges)
    if total > MAX_LINES:
        raise Refusal(f"that is {total:,} cells, and a listing stops at {MAX_LINES:,}")
    for first, count in ranges:
        context.show(first, count)
    context.cursor = ranges[0][0]
    following = context.after(sum(ranges[-1]) - 1)
    context.repeat = f"list {context.phrases.address(following)},+{total - 1}"


def search(context: Context, text: str) -> None:
    found = context.debugger.search(text, (context.cursor + 1) % context.debugger.core_size)
    if found is None:
        context.say("No cell matches.")
    else:
        context.cursor = found
        context.show(found)


def calc(context: Context, text: str) -> None:
    context.say(", ".join(_value(context, part) for part in split_commas(text)))


def _value(context: Context, text: str) -> str:
    value, shape = context.debugger.evaluate(text, context.cursor), context.debugger.rules.shape
    return (
        str(value)
        if shape is None
        else f"{value} = {format_number(value, context.debugger.core_size, shape)}"
    )


def progress(context: Context, _: str) -> None:
    status = context.debugger.status()
    context.say(
        f"Round {status.round + 1:,} of {status.rounds:,}, cycle {status.shown_cycle:,} of "
        f"{status.max_cycles:,}, step {status.steps:,}"
    )
    if status.warriors and status.outcome is not None:
        context.say(context.result())


def registers(context: Context, text: str) -> None:
    progress(context, text)
    phrases = context.phrases
    status = phrases.status
    for index, warrior in enumerate(status.warriors):
        state = "dead"
        if warrior.next_address is not None:
            processes = counted(warrior.processes, "process", "processes")
            state = f"{processes}, next at {phrases.address(warrior.next_address)}"
        turn = ">" if index == status.turn else " "
        context.say(
            f"{turn} {index + 1} {warrior.name}, loaded at {phrases.address(warrior.position)}: {state}"
        )
    if status.status_byte is not None:
        context.say(f"Status byte {status.status_byte}")
    context.say(f"Cursor at {phrases.address(context.cursor)}")


def pqueue(context: Context, text: str) -> None:
    (warrior, by), debugger, phrases = context.warrior_and_rest(text), context.debugger, context.phrases
    total = phrases.status.warriors[warrior].processes
    context.say(f"{phrases.warrior(warrior)} has {counted(total, 'process', 'processes')}")
    if by:
        groups = debugger.process_groups(warrior, by.lower())
        return context.say(*(f"{each.processes:>7,}  {phrases.group(warrior, each)}" for each in groups))
    headings = debugger.headings(warrior, 0, _QUEUE_SHOWN) if phrases.status.shape else None
    for index, address in enumerate(debugger.processes(warrior, 0, _QUEUE_SHOWN)):
        place = phrases.address(address) + (f" {headings[index]}" if headings else "")
        context.say(f"{index + 1:>5}  {place:>6}  {phrases.instruction(debugger.cell(address))}")
    if total > _QUEUE_SHOWN:
        context.say(f"and {total - _QUEUE_SHOWN:,} more")


def pspace(context: Context, text: str) -> None:
    warrior, cell = context.warrior_and_rest(text)
    phrases, size = context.phrases, context.debugger.rules.pspace_size
    if not size:
        raise Refusal("these rules have no P-space")
    if cell:
        return _pspace_history(context, warrior, context.debugger.evaluate(cell, warrior=warrior))
    context.say(f"P-space of {phrases.warrior(warrior)}: {counted(size, 'cell')}, 0 unless listed")
    used = context.debugger.pspace_in_use(warrior)
    context.say(*(f"{index:>5}  {phrases.number(value)}" for index, value in used[:MAX_LINES]))
    if len(used) > MAX_LINES:
        context.say(f"and {len(used) - MAX_LINES:,} more")


def _pspace_history(context: Context, warrior: int, index: int) -> None:
    history, phrases = context.debugger.pspace_history(warrior, index), context.phrases
    if not history:
        context.say("Nothing has been stored in this cell in this match.")
    if len(history) > _HISTORY_SHOWN:
        context.say(f"The last {_HISTORY_SHOWN} of {len(history):,} changes:")
    for change in history[-_HISTORY_SHOWN:]:
        moment = f"Round {change.round + 1:,}, {phrases.moment(change.cycle, change.step)}"
        context.say(f"{moment}: {phrases.number(change.value)}, {change_text(phrases, warrior, change)}")


def rounds(context: Context, text: str) -> None:
    warrior, number = context.warrior(text), context.phrases.number
    if context.debugger.match.rounds > MAX_LINES:
        raise Refusal(f"a listing stops at {MAX_LINES:,} rounds")
    for each in context.debugger.pspace_rounds(warrior):
        facts = {
            "loaded": values_text(each.loaded, number),
            "stored": values_text(each.stored, number, each.brainwashed),
            "started": each.part,
        }
        known = "".join(f"; {name} {fact}" for name, fact in facts.items() if fact)
        context.say(f"Round {each.round + 1:,}: {each.result}{known}")


def trail(context: Context, text: str) -> None:
    (warrior, number), phrases = context.warrior_and_rest(text), context.phrases
    found = context.debugger.trail(warrior, context.number(number, 1, least=1) - 1)
    context.cursor = found.address
    context.say(trail_text.headline(phrases, found))
    for row in trail_text.rows(phrases, found):
        text = f"{row.place} {row.verb} {row.target}".rstrip() + f", {row.repeated}" * bool(row.repeated)
        context.say(f"  Cycle {row.cycle:,} (seek {row.steps}): {text}")


def explain(context: Context, text: str) -> None:
    warrior = context.warrior(text) if text else None
    context.say(*(context.debugger.explain(warrior) or ["No instruction is waiting to run."]))


def who(context: Context, text: str) -> None:
    address, phrases = context.address(text), context.phrases
    history = context.debugger.cell_history(address)
    context.cursor = address
    context.show(address)
    if not history:
        context.say("Nothing has changed this cell in this round.")
    if len(history) > _HISTORY_SHOWN:
        context.say(f"The last {_HISTORY_SHOWN} of {len(history):,} changes:")
    for entry in (history[index] for index in range(len(history))[-_HISTORY_SHOWN:]):
        moment = phrases.moment(entry.cycle, entry.step).capitalize()
        context.say(f"{moment}: {phrases.instruction(entry.after)}, {phrases.change(entry)}")


def why(context: Context, text: str) -> None:
    """Tell a warrior's story. With none named: those of the dead or, if all are alive, of each."""
    warriors = context.debugger.status().warriors
    dead = [number for number, warrior in enumerate(warriors) if not warrior.processes]
    for warrior in [context.warrior(text)] if text or not warriors else dead or range(len(warriors)):
        story = context.debugger.story(warrior)
        context.say(story.headline)
        for event in story.moments:
            context.say(f"  {event.title} (seek {event.step}). {event.text}")
            if event.address is not None:
                context.cursor = event.address
        context.say(*(f"  {note}" for note in story.notes))
