import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from unibrowse.runtime.pictures.disguise import disguise
from unibrowse.runtime.tools.schemas import SCHEMAS

ROOT = "https://local.test/"


@pytest.fixture
def flag(use):
    return use("image_search", query="flag of Norland").pictures[0]


@pytest.mark.parametrize(
    ("name", "arguments", "advice"),
    [
        ("google", "{}", "The tools are search, browse"),
        ("_listed", "{}", "there is no tool"),
        ("search", '{"queries": ["a"', 'not valid JSON. Call search like this: {"queries": ['),
        ("search", '{"queries": ["\ud800"]}', "not valid JSON"),
        ("search", {"queries": object()}, "not valid JSON"),
        ("search", "[]", "the arguments must be of type object"),
        ("search", {"queries": "Norland"}, '"queries" must be of type array'),
        ("search", {"queries": [1]}, 'each item of "queries" must be of type string'),
        ("search", {"queries": ["a"] * 9}, "at most 8 items"),
        ("search", {"queries": ["a" * 1001]}, "at most 1000 characters"),
        ("search", {"queries": ["a" * 200_000]}, "Send less"),
        ("search", {"query": "Norland"}, "'queries' is a required property"),
        ("browse", {"url": "/Norland", "goal": "x"}, "'goal' was unexpected"),
        ("browse", {"url": "https://other.test/Norland"}, "Copy an address from a reply"),
        ("browse", {"url": "/Sudland/capital"}, "there is no page"),
        ("browse", {"url": "/"}, "there is no page"),
        ("browse", {"url": "/Norland#part-7"}, "The parts run from 1 to 1"),
        ("browse", {"url": "/Norland/by_home#matches-2"}, "Send the same query again"),
        ("reverse_image_search", {"image": "0123456789abcdef.png"}, "there is no picture"),
        ("reverse_image_search", {"image": "../calls.sqlite"}, "a file name alone"),
        ("crop", {"image": "a.png", "box": [500, 0, 500, 900]}, "the box is empty"),
        ("crop", {"image": "a.png", "box": [0, 0, 0.5, 0.5]}, "Multiply it by 1000"),
        ("crop", {"image": "a.png", "box": [0, 0, 2000, 10]}, "at most 1000"),
        ("crop", {"image": "a.png", "box": [0, 0, 10]}, "4 or more items"),
    ],
)
def test_a_bad_call_says_how_to_mend_it(use, name, arguments, advice):
    reply = use(name, arguments)
    assert (reply.is_error, reply.evidence) == (True, ())
    assert advice in reply.text
    assert len(reply.text) < 300


_TEXTS = st.text() | st.text().map("/Norland/".__add__)
_VALUES = _TEXTS | st.none() | st.floats() | st.lists(_TEXTS | st.integers(), max_size=4)


@given(st.sampled_from([tool["function"] for tool in SCHEMAS]), st.data())
def test_no_call_raises(use, tool, data):
    arguments = data.draw(st.fixed_dictionaries(dict.fromkeys(tool["parameters"]["required"], _VALUES)))
    reply = use(tool["name"], arguments)
    assert reply.is_error == reply.text.startswith("Error: ")


def test_a_damaged_picture_is_an_error(use, harbour_store):
    reply = use("reverse_image_search", image=harbour_store.keep_picture(b"no picture", ".png"))
    assert reply.is_error
    assert "not a PNG" in reply.text


def test_pictures_keep_to_the_caps_and_to_their_colours(tools_with, use, harbour_store):
    reply = tools_with(pictures=2, pixels=10_000)("image_search", query="Kingdom of the North flag and Port")
    assert reply.text.startswith(
        f"1. Norland: flag (picture) <{ROOT}Norland/picture>\nPicture: {reply.pictures[0]}\n2."
    )
    first, second = (Image.open(harbour_store.picture(name)) for name in reply.pictures)
    assert 9000 < first.width * first.height + second.width * second.height <= 10_000
    assert (first.format, first.getpixel((9, 9))) == ("PNG", (210, 20, 30))
    assert reply.evidence[0] == use("browse", url="/Norland/picture").evidence[1]


def test_a_crop_reaches_the_picture_that_it_is_cut_from(use, tools_with, flag, harbour_store):
    cut = use("crop", image=flag, box=[0, 700, 500, 1000])
    assert [colour for _, colour in Image.open(harbour_store.picture(cut.pictures[0])).getcolors()] == [(0, 60, 190)]
    again = tools_with()("crop", image=cut.pictures[0], box=[999.5, 999.5, 1000, 1000])
    assert Image.open(harbour_store.picture(again.pictures[0])).size == (1, 1)
    assert again.evidence == cut.evidence == use("image_search", query="Norland flag").evidence[:1]


def test_reverse_search_finds_a_disguised_picture(use, flag, harbour_store):
    shown = harbour_store.keep_picture(disguise(harbour_store.picture(flag), random.Random(0)), ".jpg")
    assert use("reverse_image_search", image=shown).text == f"1. Norland <{ROOT}Norland>\n> Matches its flag."


def test_all_look_alikes_are_found_past_the_cap(use):
    [shared] = use("browse", url="/Port~3/picture").pictures
    hits = use("reverse_image_search", image=shared)
    assert len(hits.evidence) == 5
    assert use("browse", url=hits.evidence[0]).text.count("\n- Port <") == 8
