from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unibrowse.runtime.world.english import indefinite, join, spell_number, spell_year, with_article


@pytest.mark.parametrize(
    "name",
    [
        "United States", "United States of America", "Netherlands", "Czech Republic", "Marshall Islands", "Black Sea",
        "European Union", "University of Oslo", "World Bank", "Kingdom of Prussia", "Roman Empire", "Gambia",
        "Ministry of Culture (France)", "Museum of Fine Arts, Budapest", "River Thames", "2001 Mediterranean Games",
        "Italy national rugby union team", "19th century",
    ],
)  # fmt: skip
def test_names_that_take_the(name):
    assert with_article(name) == f"the {name}"


@pytest.mark.parametrize(
    "name",
    [
        "Harvard University", "Union City", "Republic Pictures", "The Hague", "The Gambia", "France", "Danske Bank",
        "Riot Games", "Harry Potter and the Order of the Phoenix", "Union", "Joan of Arc", "modern language", "",
        "Heard Island and McDonald Islands", "South Georgia and the South Sandwich Islands",
    ],
)  # fmt: skip
def test_names_that_stand_alone(name):
    assert with_article(name) == name


@pytest.mark.parametrize(
    "said",
    [
        "the Ruins of the Buddhist Vihara at Paharpur", "the Great Barrier Reef", "the Petroglyphs at Tanbaly",
        "the Taj Mahal", "Yellowstone National Park", "Chartres Cathedral", "Venice and its Lagoon", "Petra",
        "Samarkand - Crossroad of Cultures", "Zatec and the Landscape of Saaz Hops",
    ],
)  # fmt: skip
def test_a_site_takes_the_where_its_name_describes_it(said):
    assert with_article(said.removeprefix("the "), "heritage site") == said


@pytest.mark.parametrize(
    "phrase", ["a city", "an island", "a university", "an hour", "a European state", "an NGO", "a UN agency", "a CEO"]
)
def test_a_or_an_goes_by_sound(phrase):
    assert indefinite(phrase.split(" ", 1)[1]) == phrase


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (2500.0, "2,500"), (1.5e6, "1.5 million"), (0.25, "0.25"), (-40, "-40"), (-0.0, "0"), (1e-7, "0.0000001"),
        (1_234_567, "1,234,567"), (-2e9, "-2 billion"), (999_999, "999,999"), (5e15, "5,000 trillion"),
    ],
)  # fmt: skip
def test_numbers(value, text):
    assert spell_number(value) == text


@given(st.floats(allow_nan=False, allow_infinity=False) | st.integers(-(10**5), 10**5).map(lambda n: n * 1e4))
def test_a_bound_is_never_rounded(value):
    digits, _, word = spell_number(value).partition(" ")
    power = {"": 0, "million": 6, "billion": 9, "trillion": 12}[word]
    assert float(Decimal(digits.replace(",", "")).scaleb(power)) == value


def test_years():
    assert [spell_year(year) for year in (1950, 800, 0, -43)] == ["1950", "800 CE", "1 BCE", "44 BCE"]


def test_lists():
    assert [join("abc"[:count]) for count in range(4)] == ["", "a", "a and b", "a, b and c"]
