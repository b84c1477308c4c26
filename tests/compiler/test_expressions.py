import pytest
from hypothesis import given
from hypothesis import strategies as st

from unibrowse.compiler.conditions.expressions import (
    And,
    Compare,
    ExpressionError,
    Has,
    Literal,
    Name,
    Not,
    Or,
    check,
    check_where,
    evaluate,
    parse,
)

FIELDS = {"x": "number", "y": "number", "mode": "text", "done": "boolean"}


def test_the_tree_keeps_offsets():
    assert parse("not has(a) or 0 < `b c` <= 1e6") == Or(
        (
            Not(Has(Name("a", 8))),
            And((Compare(Name("b c", 18), ">", Literal(0, 14)), Compare(Name("b c", 18), "<=", Literal(1e6, 27)))),
        )
    )


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("x == -5", "x", -5),
        ("x = 1_000.5", "x", 1000.5),
        ("order == TRUE", "order", True),
        ("notes == 'it\\'s'", "notes", "it's"),
        ('index == "a\\b"', "index", "a\\b"),
        ("x == 1990-01-02", "x", "1990-01-02"),
        ("राजधानी == '東京'", "राजधानी", "東京"),
        ("`and` in ['a']", "and", "a"),
        ("has == ''", "has", ""),
    ],
)
def test_names_and_values(text, name, value):
    found = parse(text)
    assert (found.name.text, found.op, found.value.value) == (name, "==", value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x > 1 AND mode = 'text'", True),
        ("x > 5 || !(x > 5) && done == true", True),
        ("x == 2 or x == 3 and x == 4", True),
        ("not not x in (1, 2,)", True),
        ("mode not in ['a', 'text']", False),
        ("y != 1 or y < 1 or y not in [1] or has(y)", False),
        ("not y < 1", True),
        ("not " * 4001 + "x == 2", False),
    ],
    ids=lambda value: str(value)[:40],
)
def test_evaluate(text, expected):
    assert evaluate(parse(text), {"x": 2, "y": None, "mode": "text", "done": True}) is expected


@pytest.mark.parametrize(
    ("text", "offset", "words"),
    [
        (" ", 0, "empty"),
        ("type == city", 8, 'write "city"'),
        ("country == South Africa", 17, "put text in quotes"),
        ("capital", 0, "has(capital)"),
        ("'x' == 1", 0, "two values"),
        ("x == 'a", 5, "never closed"),
        ("(x == 1", 7, "still open"),
        ("x == 1 and", 10, "comparison is missing"),
        ("x == 1,000", 6, "1_000"),
        ("x in []", 6, "a value is missing"),
        ("x == “a”", 5, "unexpected"),
        ("len(x)", 0, "unknown function"),
        ("x < 1e999", 4, "too large"),
    ],
)
def test_syntax_errors(text, offset, words):
    with pytest.raises(ExpressionError) as caught:
        parse(text)
    fault = caught.value.fault
    assert fault.offset == offset
    assert words in f"{fault.message} {fault.hint}"


def test_check_finds_every_fault():
    faults = check(parse("mod in ['a', 'b'] and x == 'a' and mode < 'b' and done == 1 and has(y)"), FIELDS)
    assert [(fault.offset, fault.message) for fault in faults] == [
        (0, 'unknown name "mod"'),
        (27, "x is a number, but is compared with text"),
        (35, "mode is text, which has no order"),
        (58, "done is true or false, but is compared with a number"),
    ]
    assert faults[0].hint == 'did you mean "mode"?'


@pytest.mark.parametrize(
    ("value", "faults"), [("1990", 0), ("'1990-02-28'", 0), ("'1990-02-30'", 1), ("'19900228'", 1), ("true", 1)]
)
def test_only_numbers_and_dates_are_ordered(value, faults):
    assert len(check_where(parse(f"x >= {value} and x != {value}"))) == faults


small = st.integers(-2, 2)
order = st.sampled_from(["==", "!=", "<", "<=", ">", ">="])
conditions = st.recursive(
    st.builds("{} {} {}".format, st.sampled_from("xy"), order, small)
    | st.builds("{} {} x {} {}".format, small, order, order, small)
    | st.builds("y {} {}".format, st.sampled_from(["in", "not in"]), st.lists(small, min_size=1)),
    lambda inner: (
        st.builds("not {}".format, inner)
        | st.builds("({})".format, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=8,
)


@given(conditions, small, small)
def test_conditions_mean_what_they_do_in_python(text, x, y):
    row = {"x": x, "y": y}
    assert check(parse(text), FIELDS) == []
    assert evaluate(parse(text), row) == eval(text, {}, row)


@given(st.text() | st.lists(st.sampled_from([*"x1()[],<=!'`-.", " and ", " not ", " in ", "has"])).map("".join))
def test_any_text_parses_or_is_refused_at_an_offset(text):
    try:
        parse(text)
    except ExpressionError as error:
        assert 0 <= error.fault.offset <= len(text)
