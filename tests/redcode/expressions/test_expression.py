import pytest
from hypothesis import given
from hypothesis import strategies as st

from corewin_py.redcode.expressions.evaluation import evaluate_text
from corewin_py.redcode.expressions.postfix import ExpressionError
from corewin_py.redcode.expressions.tree import Binary, Name, Number, Unary, Vector, parse_expression


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10-2*3+1", 5),
        ("10-3-2", 5),
        ("-7/2", -3),
        ("7/-2", -3),
        ("-7%3", -1),
        ("7%-3", 1),
        ("!0+1", 2),
        ("- -+3", 3),
        ("1+1==2", 1),
        ("3>2>1", 0),
        ("1==2<1", 1),
        ("1||0&&0", 1),
        ("5&&7", 1),
        ("2<=2 && 2>=3 || 2!=2", 0),
        ("$ff+007", 262),
        ("size/2", 4000),
        ("9223372036854775807", 2**63 - 1),
    ],
)
def test_value(text, value):
    assert evaluate_text(text, {"size": 8000}) == value


@pytest.mark.parametrize(
    ("text", "column", "says"),
    [
        ("", 1, "empty"),
        ("1 +", 3, "missing"),
        ("1 2", 3, "operator"),
        ("(1", 1, "never closed"),
        ("(1]", 3, "unexpected"),
        ("1, 2", 2, "unexpected"),
        ("a = 1", 3, "=="),
        ("2*nope", 3, "not defined"),
        ("0 && 1/0", 7, "zero"),
        ("[1]", 1, "x,y"),
        ("[1,2]", 1, "shape"),
        ("9223372036854775807+1", 20, "64 bits"),
    ],
)
def test_error(text, column, says):
    with pytest.raises(ExpressionError, match=says) as caught:
        evaluate_text(text, {})
    assert caught.value.column == column


def test_tree():
    vector = Vector((Number(1), Number(16)))
    assert parse_expression("-A + [1,$10] <= 3") == Binary(
        "<=", Binary("+", Unary("-", Name("A")), vector), Number(3)
    )


def test_a_long_chain_has_a_value_but_no_tree():
    chain = "1+" * 5000 + "1"
    assert evaluate_text(chain, {}) == 5001
    with pytest.raises(ExpressionError, match="deep"):
        parse_expression(chain)


def combined(parts):
    return st.tuples(parts, st.sampled_from("+-*"), parts).map("".join) | parts.map("-({})".format)


@given(st.recursive(st.integers(0, 30).map(str), combined, max_leaves=10))
def test_arithmetic_groups_as_python_does(text):
    assert evaluate_text(text, {}) == eval(text)
