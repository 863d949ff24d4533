"""Commands for breakpoints."""

import re
from typing import Any

from corewin_py.debug.breakpoints.settings import EVENTS, BreakpointState, Place
from corewin_py.debug.console.call import Call
from corewin_py.debug.text import HALT_NAMES, kind_of
from corewin_py.redcode import Refusal
from corewin_py.redcode.text import counted, quoted

_SWITCHES = (*EVENTS, "movable", "fixed")
_CLAUSES = {"every": "frequency", "by": "warrior", "test": "test", "if": "condition"}
KEYWORDS = (*_SWITCHES, *_CLAUSES)
# Never the first word, so that a label called `test` or `read` can still be the address.
_KEYWORD = re.compile(rf"(?<=\s)({'|'.join(KEYWORDS)})(?!\S)", re.IGNORECASE)
_PLACES_SHOWN = 100


def set_break(call: Call, text: str) -> None:
    if text.lower() in HALT_NAMES:
        call.debugger.halt_on |= {text.lower()}
        return call.say(f"Halts when {HALT_NAMES[text.lower()]}.")
    where, *clauses = _KEYWORD.split(text)
    _add(call, where.strip(), **_settings(call, clauses))


def trace(call: Call, text: str) -> None:
    _add(call, text, movable=True)


def track(call: Call, text: str) -> None:
    _add(call, text, movable=True, frequency=0)


def _add(call: Call, where: str, **settings: Any) -> None:
    for first, count in call.cells(where):
        call.say(_describe(call, call.debugger.add_breakpoint(first, count=count, **settings).state()))


def _settings(call: Call, clauses: list[str]) -> dict[str, Any]:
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
            read = {"every": call.number, "by": call.warrior}.get(word)
            settings[_CLAUSES[word]] = read(text) if read else text
    return settings | {"events": events or (set() if "test" in settings else {"execute"})}


def untrace(call: Call, text: str) -> None:
    runs, removed = call.cells(text), 0
    for breakpoint in call.debugger.breakpoints:
        if addresses := [address for run in runs for address in breakpoint.addresses_in(*run)]:
            call.debugger.remove_copy(breakpoint, *addresses)
            removed += len(addresses)
    call.say(f"Removed {counted(removed, 'mark')}." if removed else "No breakpoint stands there.")


def delete(call: Call, text: str) -> None:
    debugger = call.debugger
    if text.lower() in HALT_NAMES:
        debugger.halt_on -= {text.lower()}
        return call.say(f"No longer halts when {HALT_NAMES[text.lower()]}.")
    doomed = list(debugger.breakpoints) if text.lower() == "all" else [debugger.breakpoint(call.number(text))]
    for breakpoint in doomed:
        debugger.remove_breakpoint(breakpoint)
    call.say(f"Deleted {counted(len(doomed), 'breakpoint')}.")


def breakpoints(call: Call, text: str) -> None:
    debugger = call.debugger
    if text:
        breakpoint = debugger.breakpoint(call.number(text))
        state = breakpoint.state()
        call.say(
            _describe(call, state), *(_place(call, each) for each in breakpoint.places(0, _PLACES_SHOWN))
        )
        if state.places > _PLACES_SHOWN:
            call.say(f"  and {state.places - _PLACES_SHOWN:,} more")
        return
    call.say(*(_describe(call, each.state()) for each in debugger.breakpoints))
    call.say(*(f"Halts when {words}." for name, words in HALT_NAMES.items() if name in debugger.halt_on))
    if not call.lines:
        call.say("There are no breakpoints: 'break ADDRESS' sets one.")


def _describe(call: Call, state: BreakpointState) -> str:
    phrases, settings = call.phrases, state.settings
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


def _place(call: Call, place: Place) -> str:
    phrases = call.phrases
    line = f"  {phrases.address(place.address)}: {counted(place.hits, 'hit')}"
    if place.copied_from is None or place.warrior is None:
        return line
    copier = phrases.warrior(place.warrior)
    return f"{line}, copied from {phrases.address(place.copied_from)} by {copier} at step {place.step:,}"
