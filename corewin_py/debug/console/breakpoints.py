"""Commands that set, list and delete breakpoints."""

import re
from collections.abc import Sequence
from typing import Any

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import counted, quoted
from corewin_py.debug.breakpoints.settings import EVENTS, BreakpointState, OverwrittenCopy, Place
from corewin_py.debug.console.context import Context
from corewin_py.debug.text import HALT_NAMES, kind_of

_SWITCHES = (*EVENTS, "movable", "fixed")
_CLAUSES = {"every": "frequency", "by": "warrior", "test": "test", "if": "condition"}
KEYWORDS = (*_SWITCHES, *_CLAUSES)
# A keyword is never the first word, so that a label called `test` or `read` can still be the address.
_KEYWORD = re.compile(rf"(?<=\s)({'|'.join(KEYWORDS)})(?!\S)", re.IGNORECASE)
_PLACES_SHOWN = 100


def set_break(context: Context, text: str) -> None:
    if text.lower() in HALT_NAMES:
        context.debugger.halt_on |= {text.lower()}
        return context.say(f"Halts when {HALT_NAMES[text.lower()]}.")
    where, *clauses = _KEYWORD.split(text)
    _add(context, where.strip(), **_settings(context, clauses))


def trace(context: Context, text: str) -> None:
    _add(context, text, movable=True)


def track(context: Context, text: str) -> None:
    _add(context, text, movable=True, frequency=0)


def _add(context: Context, where: str, **settings: Any) -> None:
    for first, count in context.cells(where):
        context.say(
            _describe(context, context.debugger.add_breakpoint(first, count=count, **settings).state())
        )


def _settings(context: Context, clauses: list[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    events = set()
    for word, text in zip(map(str.lower, clauses[::2]), map(str.strip, clauses[1::2]), strict=True):
        if word in _SWITCHES and text:
            raise Refusal(f"{quoted(text)} is not one of {', '.join(KEYWORDS)}")
        if word in EVENTS:
            events.add(word)
        elif word in _SWITCHES:
            settings["movable"] = word == "movable"
        elif not text:
            raise Refusal(f"'{word}' needs a value after it")
        else:
            read = {"every": context.number, "by": context.warrior}.get(word)
            settings[_CLAUSES[word]] = read(text) if read else text
    return settings | {"events": events or (set() if "test" in settings else {"execute"})}


def untrace(context: Context, text: str) -> None:
    ranges, removed = context.cells(text), 0
    for breakpoint in context.debugger.breakpoints:
        if addresses := [address for cells in ranges for address in breakpoint.addresses_in(*cells)]:
            context.debugger.remove_copy(breakpoint, *addresses)
            removed += len(addresses)
    context.say(
        f"Removed {counted(removed, 'breakpoint mark')}." if removed else "There is no breakpoint there."
    )


def delete(context: Context, text: str) -> None:
    debugger = context.debugger
    if text.lower() in HALT_NAMES:
        debugger.halt_on -= {text.lower()}
        return context.say(f"No longer halts when {HALT_NAMES[text.lower()]}.")
    chosen = (
        list(debugger.breakpoints) if text.lower() == "all" else [debugger.breakpoint(context.number(text))]
    )
    for breakpoint in chosen:
        debugger.remove_breakpoint(breakpoint)
    context.say(f"Deleted {counted(len(chosen), 'breakpoint')}.")


def list_breakpoints(context: Context, text: str) -> None:
    debugger = context.debugger
    if text:
        breakpoint = debugger.breakpoint(context.number(text))
        state = breakpoint.state()
        context.say(
            _describe(context, state),
            *(_place(context, each) for each in breakpoint.places(0, _PLACES_SHOWN)),
        )
        if state.places > _PLACES_SHOWN:
            context.say(f"  and {state.places - _PLACES_SHOWN:,} more")
        return _list_overwritten(context, debugger.overwritten_copies(breakpoint))
    context.say(*(_describe(context, each.state()) for each in debugger.breakpoints))
    context.say(*(f"Halts when {words}." for name, words in HALT_NAMES.items() if name in debugger.halt_on))
    if not context.lines:
        context.say("There are no breakpoints: 'break ADDRESS' sets one.")


def _list_overwritten(context: Context, copies: Sequence[OverwrittenCopy]) -> None:
    phrases = context.phrases
    if copies:
        context.say(f"{counted(len(copies), 'copy', 'copies')} overwritten:")
    for copy in copies[:_PLACES_SHOWN]:
        now, when = phrases.instruction(copy.instruction), phrases.moment(copy.cycle, copy.step)
        context.say(f"  {phrases.address(copy.address)}: in {when} {phrases.overwriter(copy)}: {now}")
    if len(copies) > _PLACES_SHOWN:
        context.say(f"  and {len(copies) - _PLACES_SHOWN:,} more")


def _describe(context: Context, state: BreakpointState) -> str:
    phrases, settings = context.phrases, state.settings
    counts = [counted(state.hits, "hit")]
    if settings.movable:
        counts += [
            counted(state.copies, "copy", "copies"),
            f"at {counted(state.places, 'address', 'addresses')}",
        ]
    halts = "disabled" if not settings.enabled else phrases.halts(settings)
    return (
        f"Breakpoint {state.id} at {phrases.where(state)}: {kind_of(settings)}, "
        f"{phrases.conditions(settings)}, {halts}; {', '.join(counts)}"
    )


def _place(context: Context, place: Place) -> str:
    phrases = context.phrases
    line = f"  {phrases.address(place.address)}: {counted(place.hits, 'hit')}"
    if place.copied_from is None or place.warrior is None or place.cycle is None or place.step is None:
        return line
    copier, source = phrases.warrior(place.warrior), phrases.address(place.copied_from)
    return f"{line}, copied from {source} by {copier} in {phrases.moment(place.cycle, place.step)}"
