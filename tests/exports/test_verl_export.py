"""verl does not import without torch and ray. Three small classes stand in for its BaseTool, ToolResponse and
OpenAIFunctionToolSchema, and `play` for its agent loop. benchmarks/export_loaders.py runs the real ones.
"""

import asyncio
import hashlib
import json
import os
import re
import socket
import subprocess
import sys
from importlib import import_module
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest
import yaml
from exports.samples import PICTURES, PLAIN, flag_bytes, question
from pydantic import BaseModel, create_model

from unibrowse.runtime.exports.verl_reward import compute_score
from unibrowse.runtime.tools.schemas import SCHEMAS


class BaseTool:
    def __init__(self, config, tool_schema):
        self.config, self.tool_schema, self.name = config, tool_schema, tool_schema.function.name


class ToolResponse(BaseModel):
    text: str
    image: list = []


class OpenAIFunctionToolSchema(BaseModel):
    function: create_model("Function", name=str, parameters=create_model("Parameters", properties=dict))


@pytest.fixture
def stand_in_verl(monkeypatch):
    for name in ("verl.tools.base_tool", "verl.tools.schemas"):
        monkeypatch.setitem(sys.modules, name, SimpleNamespace(**globals()))
    yield
    for name in [name for name in sys.modules if name.startswith("unibrowse_verl")]:
        del sys.modules[name]


def launched(script, command, tmp_path, server=""):
    """The settings that a script passes, read by a program that stands in for its command."""
    program = tmp_path / "bin" / command
    program.parent.mkdir()
    program.write_text(
        f'#!/bin/sh\n[ "$1" = -c ] && exec "{sys.executable}" "$@"\n'
        'printf "%s\\n" "export=$UNIBROWSE_EXPORT" "model=$UNIBROWSE_MODEL" "$@"'
    )
    program.chmod(0o755)
    environment = os.environ | {"PATH": f"{program.parent}:{os.environ['PATH']}", "UNIBROWSE_URL": server}
    words = subprocess.check_output(["bash", script, "my model", "mine=1"], env=environment, text=True).splitlines()
    settings = dict(word.split("=", 1) for word in words if "=" in word)
    return {key: value.replace("${oc.env:UNIBROWSE_EXPORT}", settings["export"]) for key, value in settings.items()}


def test_an_episode_is_played_against_serve(export, server, stand_in_verl, tmp_path, monkeypatch):
    content = flag_bytes("JPEG") + b"new to the server"
    name = hashlib.sha256(content).hexdigest()[:16] + ".jpg"
    (tmp_path / "images" / name).write_bytes(content)
    folder = export("verl", to="it's $HOME, moved", rl=[question(1, "Whose capital?", [name])], tools=SCHEMAS)
    settings = launched(folder / "grpo.sh", "python3", tmp_path, server)
    monkeypatch.syspath_prepend(settings["export"])

    tools = {}
    config = tmp_path / settings["actor_rollout_ref.rollout.multi_turn.tool_config_path"]
    for entry in yaml.safe_load(config.read_text())["tools"]:
        module, _, kind = entry["class_name"].rpartition(".")
        assert entry["config"]["url"].startswith("${oc.env:UNIBROWSE_URL,")
        tool = getattr(import_module(module), kind)(config=entry["config"] | {"url": server}, tool_schema=None)
        tools[tool.name] = tool
    assert [tool.tool_schema.model_dump(exclude_unset=True) for tool in tools.values()] == SCHEMAS

    [row] = pq.read_table(settings["data.train_files"]).to_pylist()
    prompt, episode = row["prompt"][1]["content"], []
    seen = SimpleNamespace(messages=[row["prompt"][0], {"content": [{"type": "image", **row["images"][0]}]}])

    def play(tool, **arguments):
        response, _, _ = asyncio.run(tools[tool].execute("id", arguments, agent_data=seen))
        call = json.dumps({"name": tool, "arguments": arguments})
        episode.append(f"<tool_call>\n{call}\n</tool_call>\nuser\n<tool_response>\n{response.text}\n</tool_response>")
        return response

    cropped = play("crop", image=prompt.partition("Picture: ")[2], box=[0, 0, 500, 1000])
    assert [picture.size for picture in cropped.image] == [(150, 200)]
    assert "Peru" in play("reverse_image_search", image=name).text
    assert play("crop", image=name).text.startswith("Error: ")
    found = play("search", queries=["Peru capital <bbox>"]).text
    assert "Peru capital ‹bbox>" in found
    assert "Lima" in play("browse", url=re.search(r"<(\S*capital\S*)>", found)[1]).text

    reward = import_module(settings["reward.custom_reward_function.path"].removeprefix("pkg://")).compute_score

    def score(ending):
        text = "\nassistant\n".join([*episode, ending])
        return reward(row["data_source"], text, row["reward_model"]["ground_truth"], row["extra_info"])["score"]

    assert [score(f"<answer>{answer}</answer>") for answer in ("Lima", "Ciudad de los Reyes", "Oslo")] == [
        1.2,
        1.2,
        0.2,
    ]
    assert score("I give up.") == 0


CALLED = "<tool_call>\n{}\n</tool_call>\nuser\n<tool_response>\n"


@pytest.mark.parametrize(
    ("episode", "score"),
    [
        ("<answer>lima.</answer>", 1.2),
        (f"{CALLED}x\n</tool_response>\nassistant\nLima", 1.0),
        (f"{CALLED}x\n</tool_response>\nassistant\n<think>No <tool_call> now.</think><answer>Lima</answer>", 1.2),
        ("<answer>Lima or Oslo</answer>", 0.2),
        ("<answer>Oslo</answer><answer>Lima</answer>", 0),
        ("<think><answer>Lima</answer></think>", 0),
        ("<answer>Lima</answer><tool_call>\n{}\n</tool_call>", 0),
        (f"{CALLED}<answer>Lima</answer>\n</tool_response>\nassistant\n", 0),
        (f"{CALLED}</think><answer>Lima</answer>", 0),
        ("", 0),
    ],
)
def test_only_the_agents_last_reply_earns(episode, score):
    assert compute_score("unibrowse/text", episode, "Lima")["score"] == score


def test_the_reward_needs_only_the_standard_library(export):
    code = "from unibrowse_verl.exports.verl_reward import *; print(compute_score('', 'Lima', 'Lima')['score'])"
    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=export("verl")) == b"1.0\n"


def test_grpo_overrides_the_defaults_that_would_spoil_it(export, server, tmp_path):
    settings = launched(export("verl", held_out=[]) / "grpo.sh", "python3", tmp_path, server)
    turns = {key.rpartition(".")[2]: value for key, value in settings.items() if ".multi_turn." in key}
    assert (turns["max_assistant_turns"], turns["max_parallel_calls"]) == ("17", "8")
    assert int(turns["max_tool_response_length"]) > 100_000
    assert int(settings["data.max_prompt_length"]) + int(settings["data.max_response_length"]) == 20_000
    assert (settings["data.train_batch_size"], settings["model"], settings["mine"]) == ("2", "my model", "1")
    assert (settings["data.val_files"], settings["trainer.val_before_train"]) == (settings["data.train_files"], "False")


def test_grpo_does_not_start_without_the_server(export, tmp_path, capfd):
    with socket.socket() as deaf, pytest.raises(subprocess.CalledProcessError):
        deaf.bind(("127.0.0.1", 0))
        launched(export("verl") / "grpo.sh", "python3", tmp_path, f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert "Start unibrowse serve" in capfd.readouterr().err


def test_sft_rows_have_a_mark_for_each_picture(export, tmp_path):
    settings = launched(export("verl") / "sft.sh", "torchrun", tmp_path)
    plain, parallel = pq.read_table(settings["data.train_files"]).to_pylist()
    assert plain["images"] == [] and "<image>" not in str(plain["messages"])
    assert [message["content"].count("<image>") for message in parallel["messages"]] == [0, 1, 0, 3, 0]
    names = ["red.jpg", "blue.png", "lime.png", "blue.png"]
    assert parallel["images"] == [{"bytes": PICTURES[name]} for name in names]
    assert plain["messages"][2]["tool_calls"][0]["function"]["arguments"] == '{"queries": ["‹image> 北京"]}'


def test_text_alone_has_no_images_column(export):
    assert pq.read_schema(export("verl", sft=[PLAIN]) / "sft.parquet").names == ["messages", "tools"]
