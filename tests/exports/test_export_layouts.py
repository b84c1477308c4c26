import json
from typing import get_args

import pytest
from exports.samples import PARALLEL, PICTURES, PLAIN, TEXT, TOOLS, calling, lines_of, result, trajectory
from hypothesis import given
from hypothesis import strategies as st

from unibrowse.compiler.sections.export import Format
from unibrowse.runtime.exports.turns import turns_of
from unibrowse.runtime.web.marks import escaped

FORMATS = get_args(Format)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("trainer", FORMATS)
def test_the_bytes_do_not_depend_on_the_place(export, trainer, tmp_path):
    first = contents(export(trainer, to="one"))
    assert first == contents(export(trainer, to="two"))
    assert not any(str(tmp_path).encode() in content for content in first.values())


@pytest.mark.parametrize("trainer", FORMATS)
def test_every_card_names_its_sources_and_its_scripted_rows(export, trainer):
    card = (export(trainer) / "README.md").read_text()
    assert "- A gazetteer, CC0\n" in card and "- A painter, CC BY 4.0\n" in card
    assert "1 of the 2 trajectories are scripted" in card and "by models: teacher 1" in card


@pytest.mark.parametrize("trainer", FORMATS)
def test_no_rows_make_no_file_of_rows(export, trainer):
    folder = export(trainer, sft=[], rl=[], held_out=[])
    assert not {path.suffix for path in contents(folder)} & {".parquet", ".jsonl", ".sh"}
    assert "It is empty." in (folder / "README.md").read_text()


@pytest.mark.parametrize("trainer", ["llamafactory", "swift"])
def test_marks_and_files_match_the_pictures(export, trainer):
    folder = export(trainer)
    with_pictures, plain = lines_of(folder / "sft.jsonl")  # In this order, so that a loader can type the column.
    assert (with_pictures["images"], plain["images"]) == (PARALLEL["images"], [])
    assert [str(row).count("<image>") for row in (with_pictures, plain)] == [4, 0]
    assert {path.name: path.read_bytes() for path in (folder / "images").iterdir()} == PICTURES


def test_llamafactory_sides_take_turns(export):
    parallel, plain = lines_of(export("llamafactory") / "sft.jsonl")
    assert [turn["from"] for turn in parallel["conversations"]] == ["human", "function_call", "observation", "gpt"]
    thought, _, calls = parallel["conversations"][1]["value"].removesuffix("</tool_call>").partition("<tool_call>")
    assert thought == "<think>\nTwo at once.\n</think>\n\n"
    assert [call["name"] for call in json.loads(calls)] == ["crop", "search"]
    assert parallel["conversations"][2]["value"].startswith("<image>Cut.\n</tool_response>\n<tool_response>\n<image>")
    assert plain["conversations"][1]["value"].startswith('I search.\n<tool_call>{"name": "search"')
    assert json.loads(plain["tools"]) == TOOLS and plain["system"] == PLAIN["messages"][0]["content"]


@pytest.mark.parametrize("rows", [[PLAIN], [PLAIN, PARALLEL]])
def test_llamafactory_is_told_of_just_the_columns_that_there_are(export, rows):
    folder = export("llamafactory", sft=rows)
    [entry] = json.loads((folder / "dataset_info.json").read_text()).values()
    assert set(entry["columns"].values()) == set(lines_of(folder / entry["file_name"])[0])


def test_swift_has_a_message_for_each_call_and_result(export):
    silent = trajectory(TEXT, calling(("search", {"queries": ["a"]})), result("None."))
    folder = export("swift", sft=[PARALLEL, silent])
    assert [[message["role"] for message in row["messages"][2:-1]] for row in lines_of(folder / "sft.jsonl")] == [
        ["assistant", "tool_call", "tool_call", "tool_response", "tool_response"],
        ["tool_call", "tool_response"],
    ]
    shown, text = lines_of(folder / "rl_train.jsonl")
    assert shown["messages"][-1] == {"role": "user", "content": "<image>Whose capital?\nPicture: red.jpg"}
    assert (text["solution"], text["accepted"]) == ("Lima", ["Lima", "Ciudad de los Reyes"]) and "answer" not in text


@given(st.lists(st.sampled_from(["<", ">", "/", "|", "image", "answer", "tool_response", "<image>", "a"])).map("".join))
def test_escaping_leaves_no_mark_and_loses_no_text(text):
    assert not any(mark in escaped(text) for mark in ("<image>", "<answer>", "</tool_response>", "<|image|>"))
    assert escaped(text).replace("‹", "<") == text


def test_other_text_is_left_alone():
    assert escaped("a < b, <b>c</b> & <images>") == "a < b, <b>c</b> & <images>"


@pytest.mark.parametrize(("sent", "kept"), [('{"a": "\\u003cimage>"}', {"a": "‹image>"}), ("{<image>", "{‹image>")])
def test_arguments_hold_no_mark(sent, kept):
    message = {"role": "assistant", "tool_calls": [{"function": {"name": "search", "arguments": sent}}]}
    assert turns_of([message])[0].calls == [{"name": "search", "arguments": kept}]
