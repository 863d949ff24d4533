import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corewin_py import Debugger, Rules, Warrior, assemble, assemble_file
from corewin_py.debug.console import Console, complete
from corewin_py.debug.console.commands import COMMANDS, find

SITTER = ";name Sitter\nwait jmp wait"


class Terminal:
    def __init__(self, *warriors, rules=None, positions=None, rounds=1):
        rules = rules or Rules()
        loaded = [assemble(each, rules) if " " in each else assemble_file(each, rules) for each in warriors]
        self.debugger = Debugger(loaded, rules, positions=positions, seed=1, rounds=rounds)
        self.console = Console()

    def attempt(self, line):
        reply = self.console.execute(self.debugger, line)
        return self.console.stopped(self.debugger, self.debugger.run()) if reply.runs else reply

    def __call__(self, *lines):
        for line in lines:
            reply = self.attempt(line)
            assert reply.error is None
        return "\n".join(reply.lines)

    def cell(self, address):
        return self.debugger.cell(address).text(self.debugger.core_size)

    def state(self):
        debugger = self.debugger
        cells = [debugger.cell(address) for address in range(debugger.core_size)]
        breakpoints = [each.state() for each in debugger.breakpoints]
        return debugger.status(), cells, breakpoints, debugger.halt_on, self.console.cursor


@pytest.fixture
def duel():
    """Dwarf's 25th bomb lands on Sitter, at step 147."""
    return Terminal("dwarf", SITTER, positions=[0, 103], rounds=3)


def test_each_abbreviation_finds_its_own_command():
    for command in COMMANDS:
        for length in range(len(command.shortest), len(command.name) + 1):
            assert find(command.name[:length].upper()) is command
    with pytest.raises(ValueError, match="load or logout"):
        find("lo")


def test_help_lists_every_command(duel):
    text = duel("help")
    assert all(f"  {command.usage}" in text for command in COMMANDS)
    assert "every N" in duel("? b").replace("\n", " ")


def test_a_cdb_heading_is_a_comment_but_a_cdb_loop_is_refused(duel):
    assert duel("!! the commands follow") == ""
    assert duel.attempt("!! ~step~!").error


def test_step_shows_what_is_next_and_enter_repeats(duel):
    assert "Sitter is next" in duel("s")
    assert "MOV.I $2, @2" in duel("")
    assert duel("step 3").count("is next") == 3
    assert duel("skip 10").count("is next") == 1
    assert duel.debugger.steps == 15
    duel("back 4", "")
    assert duel.debugger.steps == 7


def test_thread_runs_until_the_same_process_is_next(duel):
    duel("thread")
    assert (duel.debugger.steps, duel.console.cursor) == (2, 1)


def test_turn_and_thread_follow_the_warrior_that_is_named(duel):
    assert "Cycle 1, step 3: Sitter is next" in duel("turn 2", "")
    assert "Cycle 3, step 6: Dwarf is next" in duel("thread 1")


def test_seek_takes_a_step_a_cycle_or_a_round(duel):
    duel("seek 9")
    assert duel.debugger.steps == 9
    duel("seek cycle 20")
    assert duel.debugger.steps == 40
    duel("seek round 3")
    assert (duel.debugger.round, duel.debugger.steps) == (2, 0)


def test_go_halts_and_reverse_returns(duel):
    duel("break bomb write every 2")
    assert "Halted: Dwarf wrote 3 (breakpoint 1)" in duel("go")
    duel("")
    assert duel.debugger.steps == 19
    duel("reverse")
    assert duel.debugger.steps == 7


def test_go_ends_a_round_and_then_starts_the_next(duel):
    assert duel("run").endswith("Dwarf wins")
    assert duel("go").startswith("Round 2 ended")


def test_continue_plays_out_the_match_past_breakpoints(duel):
    assert duel("break top", "continue").count("Dwarf wins") == 3


@pytest.mark.parametrize(
    ("line", "addresses"),
    [
        ("list top,bomb", [0, 1, 2, 3]),
        ("l $10", [16]),
        ("list pc+1,+1", [1, 2]),
        ("list $,1", [7999, 0, 1]),
        ("list ,2", [0, 1, 2]),
        ("l.", [0]),
        ("0,9", list(range(10))),
        ("bomb,+1 ; a comment", [3, 4]),
        ("wait", [103]),
        ("pc,pc+1", [0, 1]),
        ("-1,.", [7999, 0]),
        ("d 100", list(range(100, 116))),
    ],
)
def test_ranges(duel, line, addresses):
    assert [int(row[2:].split()[0]) for row in duel(line).split("\n")] == addresses
    assert duel.console.cursor == addresses[0]


def test_enter_lists_the_next_page(duel):
    assert duel("list 0,3", "").split()[0] == "4"


def test_search_goes_on_from_the_cursor(duel):
    assert "Dwarf, line" in duel("search jmp")
    assert "Sitter, line 2" in duel("")
    assert "MOV.I" in duel("search mov*")
    assert duel("search spl") == "No cell matches."


def test_calc_registers_progress_and_queues(duel):
    assert duel("calc bomb*2, $ff, CORESIZE+1") == "6, 255, 8001"
    assert duel("skip 5", "progress") == "Round 1 of 3, cycle 2 of 80,000, step 5"
    assert "> 2 Sitter, loaded at 103: 1 process, next at 103" in duel("registers")
    assert duel("list bomb", "calc A, B, CYCLE") == "0, 4, 2"
    assert "Dwarf runs" in duel("explain 1")
    assert duel("pqueue").split() == ["Sitter", "has", "1", "process", "1", "103", "JMP.B", "$0,", "$0"]
    assert duel("pspace 1").split("\n")[1].split() == ["0", "-1"]
    assert "Sitter runs JMP.B $0, $0 at 103" in duel("explain")


def test_edit_and_fill_take_an_instruction_or_ask_for_it(duel):
    duel("edit 10 jmp bomb", "fill 20,22 spl #1, <2")
    assert [duel.cell(10), duel.cell(22), duel.cell(23)] == ["JMP.B $-7, $0", "SPL.B #1, <2", "DAT.F $0, $0"]
    assert duel.attempt("edit 30,35").prompt == "30: "
    duel("nop 1", "nop 2", "", "fill 40,41", "nop 3")
    assert [duel.cell(each)[:8] for each in (30, 31, 32, 41)] == [
        "NOP.F $1",
        "NOP.F $2",
        "DAT.F $0",
        "NOP.F $3",
    ]


def test_break_takes_every_setting(duel):
    duel("break 50,59 read write movable every 3 by 2 test B == 1 if CYCLE > 5")
    state = duel.debugger.breakpoints[0].state()
    assert (state.address, state.count) == (50, 10)
    assert tuple(vars(state.settings).values()) == (
        {"read", "write"},
        3,
        True,
        "B == 1",
        "CYCLE > 5",
        1,
        True,
    )
    assert "Write or Read or Test B == 1, if CYCLE > 5, by Sitter, halts every 3 hits" in duel("breakpoints")


def test_trace_untrace_and_delete(duel):
    duel("trace 0,2", "untrace 1")
    assert duel.debugger.breakpoints[0].addresses == (0, 2)
    duel("untrace 0,$", "break 5", "break 6", "break warrior_death", "delete 2")
    assert ([each.id for each in duel.debugger.breakpoints], duel.debugger.halt_on) == (
        [3],
        {"warrior_death"},
    )
    assert "no breakpoints" in duel("delete all", "delete warrior_death", "breakpoints")


def test_track_lists_who_made_each_copy(duel):
    assert "7: 0 hits, copied from 3 by Dwarf in cycle 1, step 3" in duel(
        "track bomb", "skip 20", "breakpoints 1"
    )


def test_who_and_why_name_the_fatal_write(duel):
    assert duel("why") == "Dwarf is alive, with no wound.\nSitter is alive, with no wound."
    duel("go")
    assert "Cycle 73, step 147: DAT.F #0, #100, written by Dwarf from 1" in duel("who wait")
    assert "First and decisive wound (seek 147). In cycle 73, Dwarf put a DAT on Sitter's line 2" in duel(
        "why"
    )


def test_the_x16_shell_works_with_no_warrior():
    shell = Terminal(rules=Rules.preset("x16"))
    assert "no warrior" in shell.attempt("step").error
    shell("d 100", "mov 0 1", "hcf 5", "d 100", "new 1", "step", "")
    assert [shell.cell(address) for address in (100, 101, 102)] == ["MOV.I $0, $1"] * 3
    shell("clear")
    assert "round is over" in shell.attempt("run").error
    shell("d 7", "jmp 0", "d 7", "new 1", "step")
    assert shell.debugger.processes(0) == [7]
    shell("random 1")
    assert len({shell.cell(address) for address in range(50)}) > 40
    assert shell.attempt("logout").quits


def test_typed_code_is_not_lost_to_an_empty_next_round():
    shell = Terminal(rounds=5)
    shell("nop 7", "d 0", "new 1", "continue")
    assert "round is over" in shell.attempt("go").error
    assert shell.cell(0) == "NOP.F $7, $0"


def test_load_adds_a_file_or_a_bundled_warrior(tmp_path):
    (tmp_path / "my one.red").write_text(";name \x1b[2JEvil\njmp 0")
    shell = Terminal()
    assert "Warrior 1 is Imp" in shell("load imp")
    assert "Warrior 2 is \\x1b[2JEvil" in shell(f'load "{tmp_path / "my one.red"}"')


def test_load_keeps_a_warrior_that_was_built_by_hand():
    shell, imp = Terminal(), assemble("mov 0, 1", Rules())
    shell.debugger = Debugger([Warrior("Mine", "me", 0, imp.instructions)], Rules())
    shell("load dwarf")
    assert (shell.debugger.warriors[0].name, shell.cell(0)) == ("Mine", "MOV.I $0, $1")


def test_a_volume_speaks_in_vectors_and_follows_rows():
    shell = Terminal(rules=Rules.preset("volume"))
    shell("d [19,2,1]", "nop [0,1,0]", "jmp -1", "d [19,2,1]", "new 1")
    assert [row[2:].split()[0] for row in shell("list [19,2,1],[21,2,1]").split("\n")] == [
        "[19,2,1]",
        "[20,2,1]",
        "[21,2,1]",
    ]
    assert "[20,2,1] +x  JMP.B $[-1,0,0]" in shell("step", "pqueue")
    assert shell("calc [0,1,0]") == "40 = [0,1,0]"


def test_write_adds_the_session_to_a_file(duel, tmp_path):
    log = tmp_path / "log.txt"
    log.write_text("before\n")
    duel(f"write {log}", "calc 6*7", "write", "calc 99")
    assert log.read_text().startswith("before\n")
    assert log.read_text().endswith("(corewin) calc 6*7\n42\n")


@pytest.mark.parametrize(
    ("line", "start", "choices"),
    [
        ("br", 0, ["break", "breakpoints"]),
        ("list 1+bo", 7, ["bomb"]),
        ("b 5 mov", 4, ["movable"]),
        ("load dw", 5, ["dwarf"]),
    ],
)
def test_completion(duel, line, start, choices):
    assert complete(line, duel.debugger.rules, duel.debugger.names()) == (start, choices)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("frobnicate", "neither a command nor an opcode"),
        ("0,nowhere", "'nowhere' is not defined"),
        ("list nowhere", "'nowhere' is not defined"),
        ("list 1,2,3", "one comma"),
        ("step -1", "1 or more"),
        ("go 5", "the form is 'go'"),
        ("calc", "the form is"),
        ("calc 1/0", "division by zero"),
        ("fill 0,9 mov 1", "operand"),
        ("mov ,", "error"),
        ("break 1 test B ==", "test"),
        ("break 1 by 3", "no warrior 3"),
        ("break 1 write often", "'often'"),
        ("delete 9", "no breakpoint 9"),
        ("seek round 4", "has 3 rounds"),
        ("new 4", "number 3"),
        ("load missing.red", "missing.red"),
        ("write \ud800", "\\ud800" if sys.platform == "win32" else "file name"),
        ("write no/such/folder", "folder"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_nothing(duel, line, message):
    duel("step")
    before = duel.state()
    assert message in duel.attempt(line).error
    assert duel.state() == before
    duel("")
    assert duel.debugger.steps == 2


ARGUMENTS = [
    "1",
    "2",
    "-1",
    "0",
    "79",
    "1,5",
    "9,2",
    ",+3",
    "$",
    "$ff",
    ".",
    "pc",
    "top",
    "[1,2]",
    "(",
    ",",
    "all",
    "cycle",
    "round",
    "imp",
    "dwarf",
    "?",
    "\x00",
    "~x",
    "é",
]
ARGUMENTS += ["mov 0,1", "dat", "every 0", "by 1", "if A", "test B>1", "movable", "write", "9" * 18, "9" * 30]
LINES = st.text(max_size=12) | st.builds(
    lambda name, words: " ".join([name, *words]),
    st.sampled_from([*(command.name for command in COMMANDS if command.name != "write"), "", "spl"]),
    st.lists(st.sampled_from(ARGUMENTS), max_size=2),
)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([(), ("imp",), ("dwarf", "imp")]), st.lists(LINES, min_size=5, max_size=15))
def test_any_input_gives_an_answer_or_a_message(tmp_path, monkeypatch, warriors, lines):
    monkeypatch.chdir(tmp_path)
    shell = Terminal(*warriors, rules=Rules.preset("nano"), rounds=2)
    for line in lines:
        before = shell.state()
        reply = shell.attempt(line)
        assert not set("".join([*reply.lines, reply.error or ""])) & set("\0\a\x1b\x9b")
        if reply.error is not None:
            assert shell.state() == before
        complete(line, shell.debugger.rules, shell.debugger.names())


def test_trail_and_backthread_follow_one_process():
    terminal = Terminal(";name Two\nspl far\nloop jmp loop\nfar nop 0", positions=[0])
    assert terminal("skip 2", "trail 1,2").splitlines() == [
        "Two's process came to 1 (line 3: loop jmp loop) in 2 turns",
        "  Cycle 0 (seek 0): 0 (line 2: spl far) started",
        "  Cycle 1 (seek 1): 1 (line 3: loop jmp loop) jumped to itself",
    ]
    assert "0 (line 2: spl far) split to 2 (line 4: far nop 0)" in terminal("trail")
    assert terminal("backthread").startswith("Cycle 0, step 0")


def test_a_tracker_lists_its_overwritten_copies():
    terminal = Terminal(";name Own\nmov 3, 100\nmov 9, 99\njmp 0\nspl 0", positions=[0])
    assert terminal("track 3", "skip 2", "breakpoints 1").splitlines()[-2:] == [
        "1 copy overwritten:",
        "  100: in cycle 1, step 2 by Own from 1 (line 3): DAT.F $0, $0",
    ]


def test_pspace_round_by_round():
    terminal = Terminal("KEY equ 7\nldp #KEY, #0\nadd #1, -1\nstp.b -2, #KEY\njmp 0", SITTER, rounds=2)
    assert terminal("rounds 1").splitlines()[1].startswith("Round 2: tied; loaded #7 = 1; stored #7 = 2")
    history = terminal("seek round 2", "pspace 1,KEY")
    assert history == "Round 1, cycle 2, step 5: 1, stored by line 4: stp.b -2, #KEY"


def test_place_loads_a_warrior_elsewhere_and_keeps_the_breakpoints():
    terminal = Terminal("dwarf", SITTER, rounds=3)
    assert (
        terminal("break wait", "skip 9", "place 2,bomb+40") == "Sitter is now loaded at 43, in every round."
    )
    assert (terminal.debugger.steps, terminal.debugger.breakpoints[0].addresses) == (0, (43,))
    assert "on top of" in terminal.attempt("place 2,1").error
    terminal("seek round 3")
    assert terminal.debugger.positions == (0, 43)


def test_pqueue_groups_processes_and_names_rings_and_an_enemys_code():
    terminal = Terminal("impring", SITTER, positions=[0, 4000])
    assert terminal("skip 40", "pqueue 1,part").splitlines()[1:] == ["      3  3-point imp ring"]
    terminal.debugger.move_process(1, 0, 0)
    assert terminal("pqueue 2,line").split("  ")[-1].startswith("Imp Ring's line ")
    assert "by line or by part" in terminal.attempt("pqueue 1,colour").error
