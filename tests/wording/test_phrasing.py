import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unibrowse.runtime.world.catalogue import describe, inverse_pairs

LINKS = [
    ("mentor", "has {} as mentor", "is the mentor of {}"),
    ("mentors", "mentors {}", "is mentored by {}"),
    ("home_port", "has {} as home port", "is the home port of {}"),
    ("suppliers", "has {} as a supplier", "is a supplier of {}"),
    ("ports of call", "has {} as a port of call", "is a port of call of {}"),
    ("owner_id", "has {} as owner", "is the owner of {}"),
    ("hasIngredient", "has {} as ingredient", "is the ingredient of {}"),
    ("has office in", "has an office in {}", None),
    ("has won", "has won {}", None),
    ("ceo of", "is a CEO of {}", "has {} as a CEO"),
    ("is_guardian", "is a guardian of {}", "has {} as a guardian"),
    ("brewed by", "was brewed by {}", "brewed {}"),
    ("managed by", "is managed by {}", "manages {}"),
    ("originally written by", "was originally written by {}", "originally wrote {}"),
    ("stored in", "is stored in {}", None),
    ("found in", "is found in {}", None),
    ("moved to", "moved to {}", None),
    ("ACTED_IN", "acted in {}", None),
    ("took part in", "took part in {}", None),
    ("defeated", "defeated {}", "was defeated by {}"),
    ("supplies", "supplies {}", "is supplied by {}"),
    ("teach", "teaches {}", "is taught by {}"),
    ("resembles", "resembles {}", None),
    ("plays for", "plays for {}", None),
    ("consists of", "consists of {}", None),
    ("plays instrument", "plays {} as an instrument", None),
    ("can fly to", "can fly to {}", None),
    ("famous for", "is famous for {}", None),
    ("responsible for", "is responsible for {}", None),
    ("north of", "is north of {}", None),
    ("in charge of", "is in charge of {}", None),
    ("liegt_in", 'has the relation "liegt in" to {}', None),
    ("首都", 'has the relation "首都" to {}', None),
]


@pytest.mark.parametrize(("name", "phrase", "reverse"), LINKS)
def test_links(name, phrase, reverse):
    spec = describe(name, name, "link", many=False)
    assert (spec.phrase, spec.reverse_phrase) == (phrase, reverse)


def test_several_objects_get_no_definite_article():
    spec = describe("advisor", "advisor", "link", many=True)
    assert (spec.phrase, spec.reverse_phrase) == ("has {} as an advisor", "is an advisor of {}")


def test_traits_that_the_words_give():
    assert describe("r", "older than", "link", many=True).transitive
    assert describe("r", "shares office with", "link", many=True).symmetric


@pytest.mark.parametrize(
    ("name", "phrase", "unit"),
    [
        ("height_m", "has a height of {}", "metres"),
        ("Area (km2)", "has an area of {}", "square kilometres"),
        ("area_sq_km", "has an area of {}", "square kilometres"),
        ("depth in metres", "has a depth of {}", "metres"),
        ("top speed (km/h)", "has a top speed of {}", "km/h"),
        ("priceUSD", "has a price of {}", "US dollars"),
        ("Weight (carats)", "has a weight (carats) of {}", None),
        ("number of days", "has {} days", None),
        ("page count", "has {} pages", None),
        ("reviews", "has {} reviews", None),
        ("passengers per year", "has {} passengers per year", None),
        ("weighs", "weighs {}", None),
        ("Einwohner", 'has a value of {} for "Einwohner"', None),
    ],
)
def test_numbers(name, phrase, unit):
    spec = describe(name, name, "number", many=False)
    assert (spec.phrase, spec.unit) == (phrase, unit)


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("opened in", "was opened {}"),
        ("year_built", "was built {}"),
        ("first published", "was first published {}"),
        ("sank", "sank {}"),
        ("launchDate", "has a launch date {}"),
        ("expiry", "has an expiry date {}"),
        ("Gründung", 'has a date {} for "Gründung"'),
    ],
)
def test_dates(name, phrase):
    assert describe(name, name, "date", many=False).phrase == phrase


WORDS = "is has was a the of by in not first well can mentor owns made year count number name id km ( ) {} {0} _ co-"
NAMES = st.text(max_size=20) | st.lists(st.sampled_from(WORDS.split()), max_size=4).map(" ".join)


@settings(max_examples=1500)
@given(NAMES, st.sampled_from(["link", "number", "date"]), st.booleans())
def test_any_name_gets_phrases_with_one_slot(name, kind, many):
    spec = describe(name, name, kind, many)
    for phrase in (spec.phrase, spec.reverse_phrase or "{}"):
        assert (phrase.count("{}"), phrase.count("{"), phrase.count("}")) == (1, 1, 1)
    assert inverse_pairs({"only": name}) == []


@pytest.mark.parametrize(
    ("name", "phrase", "unit"),
    [
        ("Revenue ($M)", "has a revenue of {}", "million dollars"),
        ("budget_usd_m", "has a budget of {}", "million US dollars"),
        ("Population (000s)", "has a population of {}", "thousand"),
        ("revenue_m", "has a revenue of {}", "million"),
        ("Elevation (m)", "has an elevation of {}", "metres"),
        ("Area (sq. km)", "has an area of {}", "square kilometres"),
        ("Runtime (min)", "has a running time of {}", "minutes"),
        ("Length (1000 km)", "has a length (1000 km) of {}", None),
    ],
)
def test_a_unit_is_read_whole_or_not_at_all(name, phrase, unit):
    spec = describe(name, name, "number", many=False)
    assert (spec.phrase, spec.unit) == (phrase, unit)
