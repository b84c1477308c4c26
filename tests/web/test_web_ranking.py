import asyncio
from contextlib import closing

import pytest

from unibrowse.compiler.sections.world import RelationSpec
from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.web.opening import open_web
from unibrowse.runtime.web.recent import Recent
from unibrowse.runtime.world.draft import Draft
from unibrowse.runtime.world.indexing import build_index
from unibrowse.runtime.world.world import World

LONG_NAME = "".join(map(chr, range(0x4E00, 0x4E28)))


def school_draft():
    draft = Draft()
    draft.described["teacher of"] = RelationSpec(phrase="taught {}")
    draft.described["zone"] = RelationSpec(phrase="keeps {}")
    draft.described["birthplace"] = RelationSpec(phrase="was born in {}")
    draft.described["type"] = RelationSpec(is_type=True)
    draft.link("Ada Quill", "teacher of", "Bob")
    draft.link("Bob", "teacher of", "Cy Quill")
    draft.link("Ada Quill", "birthplace", "Wick")
    draft.link("Cy Quill", "birthplace", "Stone")
    draft.alias("Ada Quill", "The Countess")
    draft.link("Wick", "zone", "UTC+4h")
    draft.link("Stone", "zone", "UTC-4h")
    for name in ("The Who", "!!!", LONG_NAME):
        draft.link(name, "genre", "rock")
    # More than are ever tried for one word, or for one name.
    for number in range(700):
        draft.link(f"A{number} Stone", "birthplace", f"A{number} River")
        draft.labels[f"mill/{number:03}"] = "Mill"
        draft.link(f"mill/{number:03}", "type", "village" if number else "song")
    draft.link("mill/699", "county", "Fenshire")
    draft.link("Zed Stone River", "birthplace", "Wick")
    return draft


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("school")
    build_index(school_draft(), {}, None, folder)
    with closing(Store(folder / "store")) as store:
        web = open_web(World(folder), store)
    return lambda query: [hit.link.address.split("/", 3)[3] for hit in asyncio.run(web.search(query, 5))]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Bob taught", "Bob/teacher_of"),
        ("taught Bob", "Bob/by_teacher_of"),
        ("Taught the Bob; Cy Quill", "Bob/by_teacher_of"),
        ("keeps UTC+4h", "UTC_4h/by_zone"),
        ("keeps UTC-4h", "UTC_4h~2/by_zone"),
        ("where was Ada Quill born, according to wikipedia?", "Ada_Quill/birthplace"),
        ("Ada birthplace", "Ada_Quill/birthplace"),
        ("countess born", "Ada_Quill/birthplace"),
        ("The Who", "The_Who"),
        ("genre of The Who", "The_Who/genre"),
        ("!!!: genre", "unnamed/genre"),
        (f"{LONG_NAME}: genre", f"{LONG_NAME}/genre"),
        ("Stone", "Stone"),
        ("river stone", "Zed_Stone_River"),
        ("Mill disambiguation", "names/Mill"),
        ("county", "Mill~700/county"),
    ],
)
def test_a_page_is_found_from_the_entity_that_is_named(found, query, first):
    assert found(query)[0] == first


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        ("Wick Ada Quill", {"Ada_Quill/birthplace", "Wick/by_birthplace"}),
        ("Quill Stone", {"Cy_Quill/birthplace", "Stone/by_birthplace"}),
        ("Mill Fenshire", {"Mill~700/county", "Fenshire/by_county"}),
    ],
)
def test_two_names_find_the_pages_that_link_them(found, query, pages):
    assert set(found(query)[:2]) == pages


def test_a_type_picks_out_a_namesake(found):
    assert "Mill" in found("Mill (song)")[:3]


def test_a_world_with_nothing_in_it_has_no_hits(tmp_path):
    build_index(Draft(), {}, None, tmp_path)
    with closing(Store(tmp_path / "store")) as store:
        web = open_web(World(tmp_path), store)
    assert [asyncio.run(web.search(query, 5)) for query in ("the Wick; Stone", "?", " ")] == [[], [], []]
    assert asyncio.run(web.page("/Wick")) is None


def test_a_cache_drops_what_was_used_longest_ago():
    recent = Recent(10)
    for key in "abc":
        recent.keep(key, key.upper(), 4)
        recent.get("a")
    assert list(map(recent.get, "abc")) == ["A", None, "C"]
    recent.keep("d", "D", 11)
    assert list(map(recent.get, "acd")) == [None, None, "D"]
