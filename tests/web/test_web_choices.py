import pytest
from worlds import run

from unibrowse.compiler.sections.web import WebSpec
from unibrowse.runtime.tools.schemas import schemas_for
from unibrowse.runtime.web.terms import terms

BARE = {"tools": "search", "brief": True, "results": 1, "excerpt_chars": 100}


def test_a_tool_that_is_not_offered_cannot_be_called(tools_with):
    reply = tools_with(tools=["browse", "search"])("image_search", query="flag of Norland")
    assert (reply.text, reply.pictures) == ('Error: there is no tool "image_search". The tools are search, browse.', ())


def test_brief_schemas_keep_the_arguments_and_calls_keep_their_limits(tools_with):
    [tool] = schemas_for(WebSpec(**BARE))
    assert tool["function"]["parameters"]["properties"] == {"queries": {"type": "array", "items": {"type": "string"}}}
    assert "at most 8 items" in tools_with(**BARE)("search", queries=["a"] * 9).text


@pytest.mark.parametrize(
    ("query", "title", "excerpt"),
    [
        ("borders Sudland", "Sudland: borders (mutual)", "Norland"),
        ("lives in Norland", "List by home: Norland", "???; Port 0 Port; Port 1 Port; 1,998 more"),
        ("lives in Norland; port 1999 port; Port; ???", "List by home: Norland", "Listed: ???; Port 1999 Port"),
        ("lives in Norland; Narnia", "List by home: Norland", "None of these is listed."),
        ("Norland area", "Norland: area", "1,234,567.5 acres"),
    ],
)
def test_an_excerpt_answers_the_query(tools_with, query, title, excerpt):
    assert tools_with(**BARE)("search", queries=[query]).text == f"1. {title}\n> {excerpt}"


def test_an_excerpt_of_prose_starts_with_its_best_passage(tools_with):
    excerpt = tools_with(**BARE)("search", queries=["puffins"]).text.partition("\n> ")[2]
    assert excerpt.startswith("The lighthouse keeper counted puffins.")
    assert len(excerpt) <= 101


@pytest.mark.parametrize("web", [BARE | {"excerpt_chars": 300, "results": 2}, {"brief": True}])
def test_the_solver_works_with_brief_tools(tmp_path, company, web):
    results = run(tmp_path, world=company, questions={"count": 50, "depth": [2, 3]}, web=web, cold_start={})
    rows = list(results.rows("sft"))
    assert len(rows) == len(results.questions("train"))
    assert rows[0]["tools"] == schemas_for(WebSpec(**web))


def test_without_browse_every_word_of_a_query_was_read_before(tmp_path, company):
    results = run(tmp_path, world=company, questions={"count": 50, "depth": [2, 3]}, web=BARE, cold_start={})
    rows = list(results.rows("sft"))
    assert len(rows) > 30
    for row in rows:
        read = set()
        for message in row["messages"][1:]:
            for call in message.get("tool_calls", ()):
                assert set(terms(call["function"]["arguments"])) - {"queri"} <= read
            read.update(terms(message["content"]))
