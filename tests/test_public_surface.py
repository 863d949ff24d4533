"""What docs/python.md promised in the first release. These lists may grow, and nothing in them may change."""

import inspect

import pytest

import corewin_py
from corewin_py import AssemblyError, Rules, assemble, play

EXPORTS = [
    "AssemblyError",
    "Benchmark",
    "Debugger",
    "Instruction",
    "Rules",
    "Warrior",
    "assemble",
    "assemble_file",
    "parts",
    "play",
]

SIGNATURES = {
    "package": [
        "Rules(core_size=8000, max_cycles=80000, max_processes=8000, max_length=None, min_distance=None, "
        "pspace_size=None, read_limit=None, write_limit=None, limit_style='corewin', early_draw=True, "
        "dialect='94', shape=None, score_formula='(W*W-1)/S', min_core_size=None)",
        "Benchmark(opponents, rules, rounds=200, *, seed=1, permute=False, threads=None)",
        "Instruction(opcode, modifier, a_mode, a, b_mode, b)",
        "Debugger(warriors, rules, *, positions=None, seed=None, first_position=None, rounds=1)",
        "assemble(text, rules, warriors=2, rounds=1, *, path=None)",
        "assemble_file(path, rules, warriors=2, rounds=1)",
        "parts(warrior, rules)",
        "play(warriors, rules, rounds=1, *, seed=None, first_position=None, permute=False, threads=None)",
    ],
    "rules": ["preset(name, **changes)", "replace(**changes)"],
    "instruction": ["text(core_size, *, shape=None, signed=True)"],
    "benchmark": ["score(warrior)", "score_all(warriors)", "compare(old, new)"],
    "result": ["debug(index)"],
    "debugger": [
        "step(n=1)",
        "step_cycle()",
        "step_process()",
        "step_warrior(warrior)",
        "story(warrior)",
        "watch(text, warrior=None)",
        "pspace_in_use(warrior)",
        "add_distance_breakpoint(address, field, cells)",
        "back(n=1)",
        "back_cycle()",
        "seek(steps)",
        "seek_cycle(cycle)",
        "run(max_steps=None)",
        "run_back()",
        "describe(stop)",
        "restart()",
        "next_round()",
        "enter_round(index)",
        "next_lost_round(warrior)",
        "cell(address)",
        "processes(warrior, first=0, count=None)",
        "headings(warrior, first=0, count=None)",
        "pspace(warrior, first=0, count=None)",
        "last_write(address)",
        "source_line(address)",
        "cell_history(address)",
        "explain()",
        "post_mortem(warrior)",
        "address_of(text, cursor=0)",
        "search(pattern, start=0, backwards=False)",
        "set_cell(address, text)",
        "fill(first, count, text)",
        "set_pspace(warrior, index, value)",
        "add_process(warrior, address)",
        "move_process(warrior, index, address)",
        "kill_process(warrior, index)",
        "add_breakpoint(address, events=('execute',), frequency=1, movable=False, test=None, condition=None, "
        "*, count=1, warrior=None, enabled=True)",
        "track(address, count=1)",
        "add_line_breakpoint(owner, line, **settings)",
        "change_breakpoint(breakpoint, *, address=None, count=None, **settings)",
        "remove_breakpoint(breakpoint)",
        "remove_copy(breakpoint, address, *others)",
    ],
}

# Optional arguments that later releases added, after those above.
ADDED_ARGUMENTS = {
    "assemble": ["defines=None"],
    "assemble_file": ["defines=None"],
    "play": ["statistics=False"],
    "step_process": ["warrior=None"],
    "explain": ["warrior=None"],
    "address_of": ["warrior=None"],
}

ATTRIBUTES = {
    "rules": "core_size max_cycles max_processes max_length min_distance pspace_size read_limit write_limit "
    "limit_style early_draw dialect shape score_formula min_core_size",
    "warrior": "name author start instructions warnings",
    "instruction": "opcode modifier a_mode a b_mode b",
    "diagnostic": "line column message",
    "benchmark": "opponents",
    "score": "name score margin opponents",
    "difference": "name difference margin opponents",
    "result": "scores rounds",
    "round": "positions first_mover survivors core_size length",
    "debugger": "steps cycle round turn outcome breakpoints halt_on",
    "breakpoint": "hits copies addresses",
    "stop": "reason steps address halts",
    "write": "warrior step address cycle",
    "source_line": "warrior line",
    "post_mortem": "cause fatal_write deaths sentences first_wound decisive_wound",
}


@pytest.fixture(scope="module")
def specimens():
    rules = Rules()
    warrior = assemble("mov 1, 2\ndat 0", rules)
    result = play([warrior], rules)
    debugger = result.debug(0)
    with pytest.raises(AssemblyError) as refusal:
        assemble("mov", rules)
    return {
        "package": corewin_py,
        "rules": rules,
        "warrior": warrior,
        "instruction": warrior.instructions[0],
        "diagnostic": refusal.value.diagnostics[0],
        "benchmark": (benchmark := corewin_py.Benchmark(warrior, rules, 1)),
        "score": benchmark.score(warrior),
        "difference": benchmark.compare(warrior, warrior),
        "result": result,
        "round": result.rounds[0],
        "debugger": debugger,
        "breakpoint": debugger.track(0),
        "stop": debugger.run(),
        "write": debugger.last_write(2),
        "source_line": debugger.source_line(2),
        "post_mortem": debugger.post_mortem(0),
    }


def written_out(owner, name):
    parameters = inspect.signature(getattr(owner, name)).parameters.values()
    for added in reversed(ADDED_ARGUMENTS.get(name, [])):
        *parameters, last = parameters
        assert f"{last.name}={last.default!r}" == added
    return f"{name}{inspect.Signature([each.replace(annotation=each.empty) for each in parameters])}"


def test_the_package_exports_these_names_and_no_more():
    assert sorted(corewin_py.__all__) == dir(corewin_py) == EXPORTS
    assert [getattr(corewin_py, name).__name__ for name in EXPORTS] == EXPORTS


@pytest.mark.parametrize("kind", SIGNATURES)
def test_arguments_keep_their_names_order_and_defaults(specimens, kind):
    promised = SIGNATURES[kind]
    assert [written_out(specimens[kind], each.partition("(")[0]) for each in promised] == promised


@pytest.mark.parametrize("kind", ATTRIBUTES)
def test_attributes_are_still_there(specimens, kind):
    assert [name for name in ATTRIBUTES[kind].split() if not hasattr(specimens[kind], name)] == []


def test_a_seed_gives_the_match_that_it_always_gave():
    rules = Rules.preset("tiny")
    sources = ("add #4, 3\nmov 2, @2\njmp -2", "add #12, 3\nmov 2, @2\njmp -2")
    result = play([assemble(source, rules) for source in sources], rules, rounds=3, seed=1)
    assert [(each.positions, each.survivors, each.length) for each in result.rounds] == [
        ((0, 764), (0, 1), 8000),
        ((0, 31), (0,), 22),
        ((0, 469), (1,), 283),
    ]
