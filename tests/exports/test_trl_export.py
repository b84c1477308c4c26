import base64
import json

import pytest
from exports.samples import HELD_OUT, PARALLEL, PICTURES, PLAIN, TEXT, TOOLS


@pytest.fixture
def load(tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    return lambda folder, config: datasets.load_dataset(str(folder), config, cache_dir=str(tmp_path / "cache"))


def test_trajectories_load_with_their_pictures_and_calls(export, load):
    plain, parallel = load(export("trl"), "sft")["train"]
    assert plain["images"] == [] and json.loads(plain["tools"]) == TOOLS
    assert [picture.getpixel((0, 0)) for picture in parallel["images"]] == [(254, 0, 0)]
    _, asked, calling, _, found, answered = parallel["messages"]
    assert asked["content"] == [{"type": "image"}, {"type": "text", "text": "Whose capital?\nPicture: red.jpg"}]
    assert calling["reasoning_content"] == "Two at once."
    assert calling["tool_calls"][1]["function"] == {"name": "search", "arguments": {"queries": ["flag"]}}
    urls = [part["image"].removeprefix("data:image/png;base64,") for part in found["content"][:2]]
    assert list(map(base64.b64decode, urls)) == [PICTURES["lime.png"], PICTURES["blue.png"]]
    assert answered == {"role": "assistant", "content": "<answer>Lima</answer>"}


def test_questions_load_by_split(export, load):
    splits = load(export("trl"), "rl")
    assert {name: list(split["id"]) for name, split in splits.items()} == {
        "train": ["q1", "q2"],
        "validation": ["q3"],
        "test": ["q4"],
    }
    text, shown = splits["train"]
    assert text["prompt"][0] == PLAIN["messages"][0]
    assert text["prompt"][1] == {"role": "user", "content": "Which city has ‹image> on its arms?"}
    assert (text["answer"], text["aliases"], text["pass_rate"]) == ("Lima", ["Ciudad de los Reyes"], 0.5)
    assert shown["images"][0].size == (96, 64) and splits["test"][0]["pass_rate"] is None


def test_another_export_is_not_read_from_the_cache_of_the_last(export, load, tmp_path):
    for run, answer in (("first", "Lima"), ("second", "Oslo")):
        (tmp_path / run).mkdir()
        folder = export("trl", to=f"{run}/trl", sft=[PLAIN | {"answer": answer}], rl=[TEXT | {"answer": answer}])
        assert [load(folder, config)["train"][0]["answer"] for config in ("sft", "rl")] == [answer, answer]


def test_text_alone_has_no_images_column(export, load):
    folder = export("trl", sft=[PLAIN], rl=[TEXT], held_out=HELD_OUT[:1])
    assert all("images" not in load(folder, config)["train"].column_names for config in ("sft", "rl"))


def test_a_picture_after_many_rows_of_text_loads(export, load):
    rows = load(export("trl", sft=[PLAIN] * 200 + [PARALLEL], rl=[], held_out=[]), "sft")["train"]
    assert len(rows) == 201 and rows[200]["images"][0].size == (96, 64)


def test_the_card_holds_any_name_as_text(export, load):
    folder = export("trl", name='a: "b"\n---\n# 北京', credits=["[x](y) <b>\n# z"], sft=[])
    assert len(load(folder, "rl")["train"]) == 2
    card = (folder / "README.md").read_text()
    assert '\n# a: "b" --- \\# 北京\n' in card and "\n- \\[x\\](y) \\<b\\> \\# z\n" in card and "scripted" not in card
