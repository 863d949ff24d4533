"""The table of commands, and the few that concern the console itself."""

from collections.abc import Callable
from dataclasses import dataclass
from textwrap import wrap

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import quoted
from corewin_py.debug.console import breakpoints, editing, inspecting, running
from corewin_py.debug.console.context import Context
from corewin_py.debug.stop import HALTS


@dataclass(frozen=True)
class Command:
    """A console command.

    `shortest` is its shortest abbreviation. `arguments` in square brackets may be left out. If it `repeats`,
    Enter runs it again.
    """

    name: str
    shortest: str
    arguments: str
    run: Callable[[Context, str], None]
    summary: str
    detail: str = ""
    repeats: bool = False

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()


def _help(context: Context, text: str) -> None:
    if text:
        command = find(text)
        context.say(f"{command.usage}   (shortest: {command.shortest})")
        return context.say(*wrap(f"{command.summary}. {command.detail}", 78))
    for heading, commands in _GROUPS.items():
        context.say(heading, *(f"  {command.usage:<26} {command.summary}" for command in commands))
    context.say(
        "A line of Redcode is assembled at the cursor. Enter repeats a move, list or search.",
        "An address is an expression with labels, EQUs, live(label), pc, . and $hex.",
        "A RANGE is A, A,B or A,+N. Commands may be abbreviated. 'help COMMAND' says more.",
    )


def _write(context: Context, text: str) -> None:
    if text:
        context.log = context.path(text).absolute()
        context.log.open("a").close()
        context.say(f"Logging the session to {context.log}.")
    else:
        context.say("No log is open." if context.log is None else f"Closed {context.log}.")
        context.log = None


def _quit(context: Context, _: str) -> None:
    context.quits = True


_BREAK = (
    "After the range, in any order: the events execute (the default), write, incdec, compare and read; "
    "'movable'; 'every N' (0 never halts); 'by W'; 'test EXPRESSION' in A, B, A_DISTANCE and "
    "B_DISTANCE (from where the field points to the warrior's live code); 'if EXPRESSION', which may "
    "also use CYCLE, ROUND and PROCESSES. For example: break bomb write by 2 if CYCLE > 100. "
    f"In place of a range, one of {', '.join(HALTS)} halts on that anywhere."
)
_EDIT = "Without an instruction it asks for each cell in turn, until an empty line."
_LIST = "* marks a breakpoint and > a process. A range typed by itself is listed too."
_CALC = "It may use all that an address can, and also A and B (the cursor's fields), CYCLE and ROUND."
_SEARCH = (
    "Leave parts out or write ? for them: 'search spl', 'search dat.f ?, #5'. "
    "cdb's wildcards work too: 'search mov*', 'search jm?'."
)
_TRAIL = "N is its number in pqueue, by default the next. Each jump or split is listed once, when last made."
_GO = "When the round is over it goes on to the next."

# fmt: off
_GROUPS = {
    "Running": (
        Command("step", "s", "[N]", running.step, "Run an instruction, or N, showing each", repeats=True),
        Command("skip", "sk", "[N]", running.skip, "Run N instructions silently", repeats=True),
        Command("turn", "tu", "[W]", running.turn, "Run to a warrior's next turn", repeats=True),
        Command("thread", "th", "[W]", running.thread, "Run until the same process is next", repeats=True),
        Command("go", "g", "", running.go, "Run to a halt or the round's end", _GO, repeats=True),
        Command("run", "ru", "", running.go, "The same as go", _GO, repeats=True),
        Command("continue", "c", "", running.finish, "Finish the match, ignoring breakpoints"),
        Command("back", "ba", "[N]", running.back, "Go back an instruction, or N", repeats=True),
        Command("backthread", "backt", "[W]", running.back_thread, "Go back until the same process is next",
                "From a process's first instruction it goes to the SPL that made it.", repeats=True),
        Command("reverse", "rev", "", running.reverse, "Run backwards to the previous halt", repeats=True),
        Command("seek", "see", "[cycle|round] N", running.seek, "Go to a step, a cycle or a round"),
    ),
    "Inspecting": (
        Command("list", "l", "[RANGE]", inspecting.list_cells, "List cells", _LIST),
        Command("d", "d", "[ADDRESS]", inspecting.dump, "List a page from there, and move the cursor"),
        Command("search", "se", "PATTERN", inspecting.search, "Find the next match", _SEARCH, repeats=True),
        Command("calc", "ca", "EXPRESSION", inspecting.calc, "Evaluate an expression", _CALC),
        Command("registers", "r", "", inspecting.registers, "Show the state of every warrior"),
        Command("progress", "p", "", inspecting.progress, "Show the round, cycle and step"),
        Command("pqueue", "pq", "[W[,line|part]]", inspecting.pqueue, "List processes, or groups of them"),
        Command("pspace", "ps", "[W[,CELL]]", inspecting.pspace, "List P-space, or one cell's history"),
        Command("rounds", "ro", "[W]", inspecting.rounds, "List each round's result, P-space and parts"),
        Command("explain", "ex", "[W]", inspecting.explain, "Say what the next instruction will do"),
        Command("who", "who", "[ADDRESS]", inspecting.who, "Show who changed a cell, and when"),
        Command("trail", "trai", "[W[,N]]", inspecting.trail, "Show how a process got here", _TRAIL),
        Command("why", "why", "[W]", inspecting.why, "Say how a warrior was wounded, and how it died"),
    ),
    "Breakpoints": (
        Command("break", "b", "[RANGE] [OPTION...]", breakpoints.set_break, "Set a breakpoint", _BREAK),
        Command("trace", "t", "[RANGE]", breakpoints.trace, "Halt before these cells or their copies run"),
        Command("track", "track", "[RANGE]", breakpoints.track, "Follow these cells' copies without halting"),
        Command("untrace", "u", "[RANGE]", breakpoints.untrace, "Take all breakpoints off these cells"),
        Command("breakpoints", "breakp", "[N]", breakpoints.list_breakpoints,
                "List breakpoints, or one's copies"),
        Command("delete", "del", "N|all|HALT", breakpoints.delete, "Delete a breakpoint with its copies"),
    ),
    "Editing": (
        Command("edit", "e", "[RANGE] [REDCODE]", editing.edit, "Change cells", _EDIT),
        Command("fill", "f", "[RANGE] [REDCODE]", editing.fill, "Put one instruction in every cell"),
        Command("new", "n", "[W]", editing.new, "Give warrior W a process at the cursor",
                "The number after the last warrior's makes a new one. A finished round is reopened."),
        Command("load", "loa", "FILE", editing.load, "Add a warrior and start the round again",
                "A bundled warrior's name works too."),
        Command("place", "pl", "W[,ADDRESS]", editing.place, "Load a warrior there, and start again",
                "Without an address, at the cursor. Every warrior then keeps its place in every round."),
        Command("clear", "cl", "", editing.clear, "Empty the core and end every process"),
        Command("random", "ra", "[SEED]", editing.randomise, "Fill core with random numbers"),
    ),
    "Session": (
        Command("write", "w", "[FILE]", _write, "Log the session to a file; without one, stop"),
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
