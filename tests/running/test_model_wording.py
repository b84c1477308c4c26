import json

import pytest
from standin import StandIn, error, text
from worlds import output_bytes, run

import unibrowse

SOUND = {"adds_nothing": True, "asks_the_same": True, "in_language": True}


@pytest.fixture
def writer(tmp_path, company):
    """A model that words and checks as `writer.word` and `writer.check` say, and a way to run a spec with it."""

    def reply(body):
        if len(body["messages"]) == 1:  # The client asks whether the model is up at all.
            return server.word({"draft": ""})
        case = json.loads(body["messages"][1]["content"])
        return server.check(case) if "question" in case else server.word(case)

    def go(count=6, **more):
        models = {"main": {"base_url": server.url, "model": "m", "patience": 1}}
        return run(
            tmp_path, world=company, questions={"count": count}, models=models, wording={"model": "main"}, **more
        )

    with StandIn(reply) as server:
        server.word = lambda case: text(f"<question>Tell me. {case['draft']}</question>")
        server.check = lambda case: text("Fine.\n" + json.dumps({"clues_hold": [True] * len(case["clues"])} | SOUND))
        server.go = go
        yield server


def test_a_question_is_worded_and_checked_in_two_calls_that_see_nothing_hidden(writer, tmp_path):
    results = writer.go(language="French", runtime={"concurrency": 1})
    assert len(writer.requests) == 12 and all("French" in json.dumps(request) for request in writer.requests)
    for number, question in enumerate(results.questions()):
        assert question.question.startswith("Tell me. ") and question.checks["wording"]
        sent = json.dumps(writer.requests[2 * number : 2 * number + 2])
        assert not [name for layer in question.layers[1:] for name in layer if name in sent]
    writer.go(language="French", out="again", offline=True)
    assert output_bytes(tmp_path / "again") == output_bytes(tmp_path / "out")


@pytest.mark.parametrize(
    ("word", "verdict", "reason"),
    [
        ("Sure!", {}, "the reply holds no question"),
        ("<question>Who?</question>", {}, "a given name is lost or changed"),
        ("<question>{draft} Is it {hidden}?</question>", {}, "the new wording gives away a hidden name"),
        (None, {"clues_hold": [True]}, "the check gave no verdict"),
        (None, {"adds_nothing": "yes"}, "the check gave no verdict"),
        (None, {"clues_hold": [True, False, True]}, "a clue is lost or changed"),
        (None, {"adds_nothing": False}, "something is added"),
        (None, {"asks_the_same": False}, "it asks for something else"),
    ],
)
def test_a_bad_wording_is_dropped_and_replaced(writer, tmp_path, company, word, verdict, reason):
    drafts = run(tmp_path, out="drafts", world=company, questions={"count": 6}).questions()
    bad = next(q for q in drafts if sum(clue.kind != "type" for clue in q.clues) == 3)
    good_word, good_check = writer.word, writer.check
    spoilt_word = word and text(word.format(draft=bad.question, hidden=bad.layers[1][0].upper()))
    spoilt_check = text(json.dumps({"clues_hold": [True] * 3} | SOUND | verdict))
    writer.word = lambda case: (case["draft"] == bad.question and spoilt_word) or good_word(case)
    writer.check = lambda case: spoilt_check if case["draft"] == bad.question else good_check(case)
    results = writer.go()
    assert [(row["id"], row["step"], row["reason"]) for row in results.rows("rejected")] == [
        (bad.id, "wording", reason)
    ]
    assert len(results.questions()) == 6 and len(writer.requests) == 12 + (1 if word else 2)


@pytest.mark.parametrize(
    ("reply", "cause"), [(text("Bananas"), "holds no question"), (error(500, "on fire"), "on fire")]
)
def test_a_model_that_is_down_or_talks_nonsense_stops_the_run_early(writer, tmp_path, reply, cause):
    writer.word = lambda case: reply
    with pytest.raises(unibrowse.UnibrowseError, match=cause):
        writer.go(5000, runtime={"concurrency": 4})
    assert len({json.dumps(request) for request in writer.requests}) < 40
    assert not (tmp_path / "out" / "questions.jsonl").exists()


def test_another_language_needs_a_model(tmp_path, company):
    with pytest.raises(unibrowse.BadInput, match="writes only English"):
        run(tmp_path, world=company, language="zh")
