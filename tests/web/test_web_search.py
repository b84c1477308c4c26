import random
import re
from contextlib import closing

import pytest

from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.web.index import Entry, Index, build_index
from unibrowse.runtime.web.terms import terms

ROOT = "https://local.test/"


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Norland", "Norland"),
        ("kingdom of the north", "Norland"),
        ("SAO TOME", "Sao_Tome"),
        ("capital of Norland", "Norland/capital"),
        ("who lives in Sudland", "Sudland/by_home"),
        ("Port 1234 Port", "Port_1234_Port"),
        ("Port", "names/Port"),
        ("タワー", "東京タワー"),
        ("军事防御", "articles/长城"),
        ("puffin lighthouses", "articles/Norland"),
        ('AC/DC "live" (1992), [x]', "AC_DC_live_1992_x"),
        ("???", "unnamed"),
    ],
)
def test_the_page_that_is_meant_comes_first(use, query, first):
    assert use("search", queries=[query]).evidence[0] == ROOT + first


@pytest.mark.parametrize("query", ["title:Norland", "-Norland", 'Norland AND "', "Norland^ OR (*"])
def test_a_query_is_never_syntax(use, query):
    assert ROOT + "Norland" in use("search", queries=[query]).evidence


def test_a_reply_in_full(tools_with):
    assert tools_with(results=1)("search", queries=["Norland capital", "zzz", "puffins"]).text == (
        "Query: Norland capital\n"
        "1. Norland: capital <https://local.test/Norland/capital>\n"
        "> Norland has São Tomé as its capital.\n\n"
        "Query: zzz\nNo results. Try other words.\n\n"
        "Query: puffins\n"
        "1. Norland <https://local.test/articles/Norland> (article)\n"
        "> The lighthouse keeper counted puffins."
    )


def test_a_snippet_leads_with_the_names_that_are_asked_about(use):
    def snippet(query):
        return use("search", queries=[query]).text.partition(f"{ROOT}Norland/by_home>\n")[2].partition("\n")[0]

    assert snippet("list by home Norland Port 1789 Port").startswith("> Each of Port 1789 Port, Port 0 Port, ")
    assert "1789" not in snippet("list by home Norland")


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("flag of Norland", ["Norland"]),
        ("Kingdom of the North flag picture", ["Norland"]),
        ("flags of Norland and Port", ["Norland", "Port", "Port"]),
        ("flag of Atlantis", []),
        ("flag", ["Port", "Port", "Port"]),
    ],
)
def test_image_search_is_not_padded(use, query, shown):
    reply = use("image_search", query=query)
    assert re.findall(r"^\d\. (\w+): flag", reply.text, re.MULTILINE) == shown
    assert len(reply.pictures) == len(shown)


def test_every_namesake_is_reached_and_told_apart(use):
    hits = use("search", queries=["Port"])
    assert "2. Port <https://local.test/Port> (town, 1 of 12 so named)" in hits.text
    listed = use("browse", url=hits.evidence[0]).text.splitlines()[2:]
    assert len(set(listed)) == 12
    assert listed[-1] == "- Port <https://local.test/Port~12> (wine, 12 of 12 so named)"


def test_a_second_index_gives_the_same_bytes(use, tools_with, tmp_path):
    queries = ["Port home", "port wine", "Norland", "fish weather"]
    with closing(Store(tmp_path)) as store:
        assert tools_with(store)("search", queries=queries) == use("search", queries=queries)


def test_ties_go_by_number_however_many_segments_there_are(tmp_path):
    rng = random.Random(0)
    entries = [Entry(f"twin {n % 3}", (), " ".join(rng.randbytes(500).hex() for _ in range(20))) for n in range(900)]
    build_index(entries, tmp_path / "one")
    build_index(entries, tmp_path / "many", heap_bytes=15_000_000)
    assert len(list(tmp_path.glob("many/*.term"))) > len(list(tmp_path.glob("one/*.term"))) == 1
    for folder in ("one", "many"):
        index = Index(tmp_path / folder)
        found = {query: index.search(query, terms(query), 4) for query in ("twin", "twin 1", "twin 2 more")}
        assert found == {"twin": [0, 1, 2, 3], "twin 1": [1, 4, 7, 10], "twin 2 more": [2, 5, 8, 11]}
