import pytest
from hypothesis import given
from hypothesis import strategies as st


def table(relation, texts):
    return {"f.tsv": "s\tp\to\n" + "".join(f"e{at}\t{relation}\t{text}\n" for at, text in enumerate(texts))}


def values(world):
    return [value for _, _, value in sorted(world.values)]


@pytest.mark.parametrize(
    ("relation", "texts", "expected", "unit"),
    [
        ("x", ["1,234,567", "1,234", "0.5"], [1234567, 1234, 0.5], None),
        ("x", ["1.234.567", "1.234", "0,5"], [1234567, 1234, 0.5], None),
        ("x", ["1 234 567", "1'234", "1\u202f234,5", "12,34,567"], [1234567, 1234, 1234.5, 1234567], None),
        ("x", ["1e6", "−2.5E-1", "+3", ".5", "(12)", "1.2 million"], [1e6, -0.25, 3, 0.5, -12, 1.2e6], None),
        ("x", ["８７．５", "3"], [87.5, 3], None),
        ("x", ["0.923", "1.234"], [0.923, 1.234], None),
        ("x", ["$1,200.50", "-$3", "$2.5M", "7"], [1200.5, -3, 2.5e6, 7], "$"),
        ("x", ["12,5 €", "3 €"], [12.5, 3], "€"),
        ("x", ["12.5%", "3 %"], [12.5, 3], "%"),
        ("x", ["87.88 km²", "51km²"], [87.88, 51], "km²"),
        ("population", ["1.234", "2,500"], [1234, 2500], None),
        ("elevation", ["1500", "2010"], [1500, 2010], None),
        ("x", ["1500", "2010", "35000"], [1500, 2010, 35000], None),
    ],
)
def test_numbers(read, relation, texts, expected, unit):
    world = read(table(relation, texts))
    assert (values(world), world.draft.value_kinds) == (expected, {relation: "number"})
    assert [described.unit for described in world.draft.described.values()] == ([unit] if unit else [])


@given(st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=9), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_is_read_back(read, cents, marks):
    texts = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    assert values(read(table("price", texts))) == [amount / 100 for amount in cents]


@pytest.mark.parametrize(
    ("relation", "texts", "expected"),
    [
        ("x", ["2024-02-01", "2024-02-01T23:00:00+05:00", "2024/02/01", "2024-02-01 10:30"], [20240201] * 4),
        ("x", ["1 Feb 2024", "February 1, 2024", "Thu, 1st Feb. 2024", "01-Feb-2024", "1.2.2024"], [20240201] * 5),
        ("x", ["01/02/2024", "13/02/2024"], [20240201, 20240213]),
        ("x", ["01/02/2024", "2/13/2024"], [20240102, 20240213]),
        ("x", ["2024-02", "Sept 2024", "1066", "44 BC"], [20240200, 20240900, 10660000, -430000]),
        ("x", ["1889", "2001.0"], [18890000, 20010000]),
        ("yearFounded", ["753", "-44"], [7530000, -430000]),
        ("birth_date", ["19520311"], [19520311]),
    ],
)
def test_dates(read, relation, texts, expected):
    world = read(table(relation, texts))
    assert (values(world), world.draft.value_kinds) == (expected, {relation: "date"})


@pytest.mark.parametrize(
    ("relation", "texts"),
    [
        ("wrote", ["1984", "Animal Farm"]),
        ("wrote", ["1984", "2666", "Emma"]),
        ("directed", ["12 Monkeys", "3 Idiots"]),
        ("division", ["1st", "2nd"]),
        ("agent", ["007", "12"]),
        ("postal code", ["8001", "3011"]),
        ("phoneNumber", ["+41441234567"]),
        ("x", ["1e999", "2e999"]),
    ],
)
def test_names_and_codes_are_not_quantities(read, relation, texts):
    world = read(table(relation, texts))
    assert [object_ for _, _, object_ in sorted(world.links)] == texts
    assert not world.values


def test_numeric_ids_are_told_from_values_over_all_files(read):
    files = {"a.csv": "1,knows,1500\n1,year,1500\n1,likes,7\n", "b.csv": "1500,knows,1\n", "names.csv": "7,Seven\n"}
    world = read(files, triples=["a.csv", "b.csv"], labels=["names.csv"])
    assert world.links == {("1", "knows", "1500"), ("1500", "knows", "1"), ("1", "likes", "7")}
    assert world.values == {("1", "year", 15000000)}


@pytest.mark.parametrize(
    ("texts", "setting", "choices"),
    [
        (["12", "1.234"], "decimal_mark", {".": 1.234, ",": 1234}),
        (["03/03/2024", "01/02/2024"], "date_order", {"dmy": 20240201, "mdy": 20240102}),
    ],
)
def test_an_open_reading_needs_the_spec(read, refusal, texts, setting, choices):
    message = refusal(table("x", texts))
    assert message.startswith(f'f.tsv:3: "{texts[1]}" in "x" can be read in two ways')
    assert f"world.{setting}" in message
    assert {choice: values(read(table("x", texts), **{setting: choice}))[1] for choice in choices} == choices


def test_other_relations_settle_a_reading(read):
    assert ("a", "depth", 1234) in read({"f.csv": "a;depth;1.234\na;width;2,5\n"}).values


def test_a_spreadsheets_day_numbers_are_reported(read):
    assert "format them as dates" in read(table("founded", ["19787", "45000"])).notes


def test_a_year_needs_its_century(refusal):
    assert refusal(table("born", ["13/02/24"])).startswith('f.tsv:2: the dates of "born" do not give their century')


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1889", "c. 1503", "1665"], [18890000, 16650000]),
        (["2023-01-05", "2023-02-29", "2024-02-29"], [20230105, 20240229]),
        (["12 km", "3 mi", "7 km"], [12, 7]),
    ],
)
def test_a_stray_value_is_left_unknown_and_reported(read, texts, expected):
    world = read(table("x", texts))
    assert (values(world), world.links) == (expected, set())
    assert world.notes.startswith(f'f.tsv:3: "{texts[1]}" is not a')
