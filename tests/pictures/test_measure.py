import csv
from collections import Counter

import pytest
from babel import Locale

from unibrowse.runtime.pictures.attributes import COLOUR_ALIASES, QUESTIONS
from unibrowse.runtime.pictures.files import open_picture
from unibrowse.runtime.pictures.measure import measure

ACROSS = ("top_band", "middle_band", "bottom_band")
DOWN = ("left_band", "middle_band", "right_band")


@pytest.mark.parametrize(
    ("shade", "name"),
    [*((name, name) for name in COLOUR_ALIASES), ("navy", "blue"), ("skyblue", "blue"), ("gold", "yellow")],
)
def test_a_plain_field_has_a_main_colour_and_nothing_else(draw, shade, name):
    assert measure(draw.bands(shade), "flag") == {"main_colour": name}


@pytest.mark.parametrize(
    "shade", ["maroon", "teal", "#f2b000", "#0a1030", "orangered", "olive", "pink", "brown", "grey", "beige", "#f008"]
)
def test_a_borderline_shade_has_no_name(draw, shade):
    assert measure(draw.bands(shade), "flag") == {}


def test_the_main_colour_needs_a_margin_over_borderline_areas(draw):
    assert measure(draw.bands("red", "white", "blue", shares=[2, 1, 1]), "flag")["main_colour"] == "red"
    assert "main_colour" not in measure(draw.bands("red", "teal", "blue", shares=[2, 1, 1]), "flag")
    assert "main_colour" not in measure(draw.bands("red", "blue", shares=[3, 2]), "flag")


@pytest.mark.parametrize(("vertical", "attributes"), [(False, ACROSS), (True, DOWN)])
@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_three_bands_are_read_in_order(draw, vertical, attributes, format):
    colours = ("green", "yellow", "black")
    image = open_picture(draw.saved(draw.bands(*colours, vertical=vertical).convert("RGB"), format))
    assert measure(image, "flag") == dict(zip(attributes, colours, strict=True))


def test_two_shades_are_two_bands_so_four_have_no_middle(draw):
    seen = measure(draw.bands("red", "navy", "skyblue", "yellow"), "flag")
    assert (seen["top_band"], seen.get("middle_band")) == ("red", None)


def test_shapes_that_only_resemble_bands_give_none(draw):
    red = draw.bands("red")
    shapes = {
        "cross": draw.on(draw.bands("red", "white", "red"), "rectangle", "white", 90, 0, 130, 200),
        "canton": draw.on(red, "rectangle", "blue", 0, 0, 150, 100),
        "canton in the fly": draw.on(red, "rectangle", "blue", 150, 100, 300, 200),
        "border": draw.on(red, "rectangle", "blue", 40, 40, 260, 160),
        "diagonal": draw.on(red, "polygon", "blue", (0, 0), (300, 0), (300, 60), (0, 140)),
        "stripe on a field": draw.bands("blue", "yellow", "blue", shares=[5, 1, 5]),
        "stripes on a field": draw.bands("white", "blue", "white", "blue", "white", shares=[3, 3, 8, 3, 3]),
        "trim": draw.bands("red", "blue", "green", shares=[1, 12, 1]),
    }
    assert [name for name, shape in shapes.items() if measure(shape, "flag").keys() & {*ACROSS, *DOWN}] == []


def test_a_logos_paper_is_not_its_colour(draw):
    def disc(ground):
        return measure(draw.on(draw.bands(ground), "ellipse", "green", 100, 50, 200, 150), "logo")

    assert disc("#0000") == {"main_colour": "green"}
    assert disc("white") == disc("black") == {"design_colour": "green"}
    assert disc("red") == {"main_colour": "red", "design_colour": "green"}
    assert measure(draw.bands("black", "red", "black"), "poster").keys() <= {"main_colour"}


def test_only_canonical_kinds_are_measured(draw):
    kinds = ["flag", "album cover", "coat_of_arms", "painting", "photo", "photo of a flag", "cover photo", "map", ""]
    assert [kind for kind in kinds if measure(draw.bands("red"), kind)] == kinds[:4]


@pytest.mark.parametrize("size", [(1, 1), (2, 900), (900, 1), (13, 13)])
def test_tiny_pictures_are_measured(draw, size):
    assert measure(draw.bands("red").resize(size), "flag") == {"main_colour": "red"}


@pytest.mark.parametrize(
    ("code", "seen"),
    [
        ("DE", {"top_band": "black", "middle_band": "red", "bottom_band": "yellow"}),
        ("IE", {"left_band": "green", "middle_band": "white", "right_band": "orange"}),
        ("JO", {"top_band": "black", "bottom_band": "green"}),
        ("KE", {"top_band": "black", "bottom_band": "green"}),
        ("CL", {"bottom_band": "red"}),
        ("JP", {"main_colour": "white", "design_colour": "red"}),
        ("TN", {"main_colour": "red"}),
        ("MV", {}),
        ("DK", {"main_colour": "red"}),
        ("IL", {"main_colour": "white"}),
        ("ZM", {"main_colour": "green"}),
        ("QA", {}),
        ("US", {}),
    ],
)
def test_known_flags(twemoji, code, seen):
    assert twemoji[0][code].seen == seen


@pytest.mark.parametrize("flags", ["twemoji", "factbook"])
def test_each_attribute_has_varied_answers(request, flags):
    pictures, _ = request.getfixturevalue(flags)
    answers = {pair for picture in pictures.values() for pair in picture.seen.items()}
    colours = Counter(attribute for attribute, _ in answers)
    assert colours.keys() == QUESTIONS.keys()
    assert min(colours[attribute] for attribute in ("main_colour", *ACROSS, *DOWN)) >= 4


def test_two_drawings_of_each_flag_agree(twemoji, factbook, shared_data):
    codes = {name: code for code, name in Locale("en").territories.items()}
    labels = dict(line.split("\t")[:2] for line in (shared_data / "geo/labels.tsv").read_text("utf-8").splitlines())
    answers = []
    for row in csv.DictReader((shared_data / "geo/images.csv").read_text("utf-8").splitlines()):
        if other := twemoji[0].get(codes.get(labels[row["entity"]])):
            seen = factbook[0][(shared_data / row["file"]).stem].seen
            answers += [(row["file"], key, seen[key], other.seen[key]) for key in seen.keys() & other.seen.keys()]
    assert len(answers) > 200
    assert [answer for answer in answers if answer[2] != answer[3]] == []


def test_no_wording_holds_an_answer():
    words = [word for colour, aliases in COLOUR_ALIASES.items() for word in (colour, *aliases)]
    wordings = [wording for group in QUESTIONS.values() for wording in group]
    assert all(wording.count("{}") == 1 for wording in wordings)
    assert [(word, wording) for word in words for wording in wordings if word in wording.lower()] == []


def test_a_plate_with_a_design_on_it_has_no_one_colour(factbook):
    tunisia = factbook[0]["ts"]
    assert tunisia.seen == {"main_colour": "red"}
