"""Whatever the text, the answer is a result or a diagnostic that points into it."""

import random

import pytest

from corewin_py import AssemblyError, Rules
from corewin_py.redcode.assembler.assemble import assemble, assemble_line
from corewin_py.redcode.editing.analysis import analyse
from corewin_py.redcode.expressions.evaluation import evaluate_text
from corewin_py.redcode.expressions.postfix import ExpressionError
from corewin_py.redcode.expressions.tree import parse_expression
from corewin_py.redcode.files import read_source
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.listing import load_file

pytestmark = pytest.mark.slow

EXPRESSION = [*"0123+-*/%()[],!<>=&|$ ", "a", "B", "top", "&&", "==", "$ff", "9" * 19, "é", "\x1b", "²"]
REDCODE = [
    *EXPRESSION,
    *"#@{}.:;\\\t\r\x1a\0",
    *["\n", " "] * 12,
    *(f" {word} " for word in ("mov", "dat", "jmp", "xch", "trn", "equ", "for", "rof", "org", "end", "pin")),
    *(
        "\nk equ ",
        "\nequ ",
        "\ni for 2\n",
        "\nrof\n",
        "\nmov 0, 1\n",
        "\ndat ",
        " k ",
        "x&i",
        ".i",
        "CURLINE",
    ),
    *("\n;assert ", "\n;redcode\n", "\n;name ", "\n;break\n", "\n;trace ", "\n;debug ", "CORESIZE"),
]
PRESETS = ["94", "88", "x16", "volume"]


def check(text, rules):
    analysis = analyse(text, rules)
    errors = [each for each in analysis.diagnostics if each.severity == "error"]
    assert (analysis.warrior is None) == bool(errors), text
    rows = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for each in analysis.diagnostics:
        assert 1 <= each.column <= max(1, len(rows[each.line - 1])), text
    if analysis.warrior:
        assert (
            assemble(load_file(analysis.warrior, rules), rules).instructions == analysis.warrior.instructions
        )


@pytest.mark.parametrize("preset", PRESETS)
def test_token_soup(preset):
    rng, rules = random.Random(preset), Rules.preset(preset)
    for _ in range(500):
        check("".join(rng.choices(REDCODE, k=rng.randrange(40))), rules)


@pytest.mark.parametrize("preset", PRESETS)
def test_damaged_warriors(preset):
    rng, rules = random.Random(preset), Rules.preset(preset)
    sources = [read_source(path).text for path in bundled_paths().values()]
    for _ in range(100):
        text = rng.choice(sources)
        for _ in range(rng.randrange(1, 6)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(REDCODE) + text[at + rng.randrange(4) :]
        check(text, rules)


def test_single_lines():
    rng, outcomes = random.Random(1), set()
    for _ in range(2000):
        text = "jmp " + "".join(rng.choices(REDCODE, k=rng.randrange(5)))
        try:
            outcomes.add(type(assemble_line(text, Rules(), {"top": 5}, 9)).__name__)
        except AssemblyError as error:
            outcomes.add(error.diagnostics[0].severity)
    assert outcomes == {"Instruction", "error"}


def test_expressions():
    rng, values = random.Random(2), 0
    for _ in range(10_000):
        text = "".join(rng.choices(EXPRESSION, k=rng.randrange(8)))
        try:
            parse_expression(text)
            value = evaluate_text(text, {"a": 3, "top": -1}, (4, 5, 6))
        except ExpressionError as error:
            assert 1 <= error.column <= max(1, len(text)), text
        else:
            assert type(value) is int and -(2**63) <= value < 2**63, text
            values += 1
    assert values > 200
