"""The table of commands, and the few that concern the console itself."""

from collections.abc import Callable
from dataclasses import dataclass
from textwrap import wrap

from corewin_py.debug.console import breaking, editing, looking, moving
from corewin_py.debug.console.call import Call
from corewin_py.debug.stop import HALTS
from corewin_py.redcode import Refusal
from corewin_py.redcode.text import quoted


@dataclass(frozen=True)
class Command:
    """`shortest` is its shortest abbreviation. `arguments` in square brackets may be left out."""

    name: str
    shortest: str
    arguments: str
    run: Callable[[Call, str], None]
    summary: str
    detail: str = ""
    repeats: bool = False

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()


def _help(call: Call, text: str) -> None:
    if text:
        command = find(text)
        call.say(f"{command.usage}   (shortest: {command.shortest})")
        return call.say(*wrap(f"{command.summary}. {command.detail}", 78))
    for heading, commands in _GROUPS.items():
        call.say(heading, *(f"  {command.usage:<26} {command.summary}" for command in commands))
    call.say(
        "A line of Redcode is assembled at the cursor. Enter repeats a move, list or search.",
        "An address is an expression with labels, pc, . (the cursor) and $hex.",
        "A RANGE is A, A,B or A,+N. Commands may be abbreviated. 'help COMMAND' says more.",
    )


def _write(call: Call, text: str) -> None:
    if text:
        call.log = call.path(text).absolute()
        call.log.open("a").close()
        call.say(f"The session is being added to {call.log}.")
    else:
        call.say("No log is open." if call.log is None else f"Closed {call.log}.")
        call.log = None


def _quit(call: Call, _: str) -> None:
    call.quits = True


_BREAK = (
    "After the range, in any order: the events execute (the default), write, incdec, compare and read; "
    "'movable'; 'every N' (0 never halts); 'by W'; 'test EXPRESSION' in A and B; 'if EXPRESSION', which may "
    "also use CYCLE, ROUND and PROCESSES. For example: break bomb write by 2 if CYCLE > 100. "
    f"In place of a range, one of {', '.join(HALTS)} halts on that anywhere."
)
_EDIT = "Without an instruction it asks for each cell in turn, until an empty line."
_SEARCH = "Leave parts out or write ? for them: 'search spl', 'search dat.f ?, #5'."
_GO = "When the round is over it goes on to the next."

# fmt: off
_GROUPS = {
    "Moving": (
        Command("step", "s", "[N]", moving.step, "Run an instruction, or N, showing each", repeats=True),
        Command("skip", "sk", "[N]", moving.skip, "Run N instructions silently", repeats=True),
        Command("thread", "th", "", moving.thread, "Run until this process is next again", repeats=True),
        Command("go", "g", "", moving.go, "Run to a halt or the round's end", _GO, repeats=True),
        Command("run", "ru", "", moving.go, "The same as go", _GO, repeats=True),
        Command("continue", "c", "", moving.finish, "Play out the match, halting for nothing"),
        Command("back", "ba", "[N]", moving.back, "Go back an instruction, or N", repeats=True),
        Command("reverse", "rev", "", moving.reverse, "Run backwards to the previous halt", repeats=True),
        Command("seek", "see", "[cycle|round] N", moving.seek, "Go to a step, a cycle or a round"),
    ),
    "Looking": (
        Command("list", "l", "[RANGE]", looking.list_cells, "List cells", "* is a breakpoint, > a process."),
        Command("d", "d", "[ADDRESS]", looking.dump, "List a page from there, and move the cursor"),
        Command("search", "se", "PATTERN", looking.search, "Find the next such cell", _SEARCH, repeats=True),
        Command("calc", "ca", "EXPRESSION", looking.calc, "Work out an expression"),
        Command("registers", "r", "", looking.registers, "Show the state of every warrior"),
        Command("progress", "p", "", looking.progress, "Show the round, cycle and step"),
        Command("pqueue", "pq", "[W]", looking.pqueue, "List a warrior's processes, next first"),
        Command("pspace", "ps", "[W]", looking.pspace, "List a warrior's P-space"),
        Command("explain", "ex", "", looking.explain, "Say what the next instruction will do"),
        Command("who", "who", "[ADDRESS]", looking.who, "Show who changed a cell, and when"),
        Command("why", "why", "[W]", looking.why, "Say how a warrior died"),
    ),
    "Breakpoints": (
        Command("break", "b", "[RANGE] [OPTION...]", breaking.set_break, "Set a breakpoint", _BREAK),
        Command("trace", "t", "[RANGE]", breaking.trace, "Halt before these cells or their copies run"),
        Command("track", "track", "[RANGE]", breaking.track, "Follow these cells' copies without halting"),
        Command("untrace", "u", "[RANGE]", breaking.untrace, "Take all breakpoints off these cells"),
        Command("breakpoints", "breakp", "[N]", breaking.breakpoints, "List breakpoints, or one's copies"),
        Command("delete", "del", "N|all|HALT", breaking.delete, "Delete a breakpoint with its copies"),
    ),
    "Changing": (
        Command("edit", "e", "[RANGE] [REDCODE]", editing.edit, "Change cells", _EDIT),
        Command("fill", "f", "[RANGE] [REDCODE]", editing.fill, "Put one instruction in every cell"),
        Command("new", "n", "[W]", editing.new, "Give warrior W a process at the cursor",
                "The number after the last warrior's makes a new one. A finished round is reopened."),
        Command("load", "loa", "FILE", editing.load, "Add a warrior and start the round again",
                "A bundled warrior's name works too."),
        Command("clear", "cl", "", editing.clear, "Empty the core and end every process"),
        Command("random", "ra", "[SEED]", editing.randomise, "Fill core with random numbers"),
    ),
    "Session": (
        Command("write", "w", "[FILE]", _write, "Add the session to a file; alone, stop"),
        Command("help", "h", "[COMMAND]", _help, "List the commands, or describe one"),
        Command("quit", "q", "", _quit, "Leave the console"),
        Command("logout", "log", "", _quit, "The same as quit"),
    ),
}
# fmt: on
COMMANDS = tuple(command for commands in _GROUPS.values() for command in commands)


def find(word: str) -> Command:
    """The command that the word names or abbreviates."""
    typed = "help" if word == "?" else word.lower()
    candidates = [command for command in COMMANDS if command.name.startswith(typed)]
    for command in candidates:
        if typed.startswith(command.shortest):
            return command
    if candidates:
        raise Refusal(f"{quoted(word)} could be {' or '.join(command.name for command in candidates)}")
    raise Refusal(f"{quoted(word)} is neither a command nor an opcode: 'help' lists the commands")
