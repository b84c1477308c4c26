"""The agent loop through `transformers serve`, on a tiny vision model that the test trains. Nothing is downloaded.

The model learns to search for a firm's flag, and to name the colour that comes back. It sees every firm with every
colour, so it can be right only if the pixels of the tool's reply reach it.
"""

import asyncio
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec

import pytest
from PIL import Image
from worlds import COLOURS, company_facts, write_spec, write_table

import unibrowse
from unibrowse.compiler.sections.agent import EpisodesSpec
from unibrowse.compiler.sections.web import WebSpec
from unibrowse.runtime.agent.endpoint_policy import EndpointPolicy
from unibrowse.runtime.agent.loop import play
from unibrowse.runtime.agent.policy import ContextFull, Task
from unibrowse.runtime.agent.prompting import opening
from unibrowse.runtime.messages import text_of
from unibrowse.runtime.web.opening import open_toolbox
from unibrowse.runtime.world.opening import input_hashes, open_world

pytestmark = [
    pytest.mark.real_model,
    pytest.mark.skipif(not find_spec("transformers") and not os.environ.get("CI"), reason="transformers is missing"),
]

FLAGS = {"Acme": "red", "Borealis": "green", "Corvid": "blue"}
CONTEXT = 512
TEMPLATE = (
    "{% for tool in tools or [] %}{{ tool.function.name }} {% endfor %}"
    "{% for message in messages %}<turn>{{ message.role }}\n"
    "{% for part in message.content %}{{ '<image>' if part.type == 'image' else part.text }}{% endfor %}"
    "{% for call in message.tool_calls or [] %}"
    "<call>{{ {'name': call.function.name, 'arguments': call.function.arguments} | tojson }}</call>"
    "{% endfor %}<end>{% endfor %}"
    "{% if add_generation_prompt %}<turn>assistant\n{% endif %}"
)
RESPONSE_TEMPLATE = {
    "defaults": {"role": "assistant"},
    "start_anchor": "<turn>assistant\n",
    "fields": {
        "tool_calls": {
            "open": "<call>",
            "close": "</call>",
            "repeats": True,
            "content": "json",
            "transform": {"type": "function", "function": "{content}"},
        },
        "content": {"close": "<end>", "content": "text"},
    },
}


def task_for(firm):
    return Task(firm, f"What colour is the flag of {firm}?")


def toolbox_of_flags(folder, store):
    for firm, colour in FLAGS.items():
        Image.new("RGB", (180, 120), COLOURS[colour]).save(folder / f"{firm}.png")
    facts = [*company_facts(people=20), *((firm, "based in", "Utopia") for firm in FLAGS)]
    flags = [(firm, f"{firm}.png", "flag") for firm in FLAGS]
    world = {
        "triples": write_table(folder / "facts.csv", facts, ("subject", "relation", "object")),
        "images": write_table(folder / "images.csv", flags, ("entity", "file", "kind")),
    }
    source = unibrowse.load(write_spec(folder, version=1, world=world, questions={"count": 1}))
    return open_toolbox(
        open_world(source, input_hashes(source, store), store, lambda: None), store, WebSpec(pictures=1)
    )


def lessons(toolbox):
    """Each is a transcript as the server's chat template gets it, and the picture in it."""

    def said(role, text, *more):
        return {"role": role, "content": [{"type": "text", "text": text}, *more]}

    for firm in FLAGS:
        call = {"name": "image_search", "arguments": {"query": firm}}
        reply = asyncio.run(toolbox.call(**call))
        for colour in FLAGS.values():
            transcript = [
                *(said(message["role"], message["content"]) for message in opening(task_for(firm))),
                {"role": "assistant", "content": [], "tool_calls": [{"function": call}]},
                said("tool", reply.text),
                said("user", f"Picture: {reply.pictures[0]}", {"type": "image"}),
                said("assistant", f"<answer>{colour}</answer>"),
            ]
            yield transcript, Image.new("RGB", (180, 120), COLOURS[colour])


def processor_for(transcripts):
    import tokenizers
    import transformers

    words = tokenizers.Tokenizer(tokenizers.models.BPE())
    words.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    words.decoder = tokenizers.decoders.ByteLevel()
    trainer = tokenizers.trainers.BpeTrainer(
        special_tokens=["<pad>", "<turn>", "<end>", "<image>"],
        initial_alphabet=tokenizers.pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    words.train_from_iterator((text_of(message) for messages in transcripts for message in messages), trainer)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="<pad>", eos_token="<end>")
    tokenizer.response_template = RESPONSE_TEMPLATE
    pixels = transformers.CLIPImageProcessorPil(size={"shortest_edge": 16}, crop_size=16)
    return transformers.LlavaProcessor(
        pixels,
        tokenizer,
        patch_size=8,
        num_additional_image_tokens=1,
        vision_feature_select_strategy="default",
        chat_template=TEMPLATE,
    )


def train(folder, toolbox):
    import torch
    import transformers

    transcripts, pictures = zip(*lessons(toolbox), strict=True)
    processor = processor_for(transcripts)
    tokenizer = processor.tokenizer
    texts = [processor.apply_chat_template(messages, tools=list(toolbox.schemas)) for messages in transcripts]
    batch = processor(text=texts, images=list(pictures), padding=True, return_tensors="pt")
    turn = (batch.input_ids == tokenizer.convert_tokens_to_ids("<turn>")).cumsum(dim=1)
    labels = batch.input_ids.masked_fill(~torch.isin(turn, torch.tensor([3, 6])) | (batch.attention_mask == 0), -100)

    torch.manual_seed(0)
    torch.set_num_threads(1)
    small = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
    marks = {"bos_token_id": None, "eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
    config = transformers.LlavaConfig(
        vision_config=transformers.CLIPVisionConfig(image_size=16, patch_size=8, **small),
        text_config=transformers.LlamaConfig(
            vocab_size=len(tokenizer), max_position_embeddings=CONTEXT, initializer_range=0.1, **small, **marks
        ),
        image_token_index=processor.image_token_id,
    )
    model = transformers.LlavaForConditionalGeneration(config)
    optimiser = torch.optim.Adam(model.parameters(), lr=3e-3)
    # It stops on the loss, not after so many steps, since rounding differs between machines.
    for _ in range(2000):
        loss = model(**batch, labels=labels).loss
        if loss * (labels != -100).sum() < 0.5:  # Then each token has more than half of the probability.
            break
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
    else:
        pytest.fail(f"the model did not learn its lessons: the loss is {loss.item()}")
    model.save_pretrained(folder)
    processor.save_pretrained(folder)


@contextmanager
def serving(folder):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", folder, "--host", "127.0.0.1"]
    command += ["--port", str(port), "--device", "cpu", "--dtype", "float32", "--max-model-len", str(CONTEXT)]
    quiet = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with subprocess.Popen(command, env=os.environ | quiet | {"OMP_NUM_THREADS": "1"}) as server:
        try:
            deadline = time.monotonic() + 300
            while not is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline, "the server did not start"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as knock:
        return knock.connect_ex(("127.0.0.1", port)) == 0


def test_an_agent_behind_a_real_server_searches_and_reads_the_picture(runs, tmp_path):
    toolbox = toolbox_of_flags(tmp_path, runs.store)
    train(tmp_path / "model", toolbox)

    async def work(models):
        policy = EndpointPolicy("main", models["main"])
        episodes = await asyncio.gather(
            *(play(task_for(firm), 0, policy, toolbox, EpisodesSpec(max_turns=4)) for firm in FLAGS)
        )
        with pytest.raises(ContextFull):
            await models["main"].chat([{"role": "user", "content": "flag " * CONTEXT}])
        return episodes

    with serving(tmp_path / "model") as url:
        settings = {
            "base_url": url,
            "model": str(tmp_path / "model"),
            "temperature": 0,
            "max_tokens": 100,
            "patience": 60,
        }
        episodes = runs.run(work, **settings)

    for (firm, colour), episode in zip(FLAGS.items(), episodes, strict=True):
        assert episode.ended == "answered", episode.outage
        assert [message["role"] for message in episode.messages] == ["system", "user", "assistant", "tool", "assistant"]
        [call] = episode.messages[2]["tool_calls"]
        assert call["function"] == {"name": "image_search", "arguments": f'{{"query": "{firm}"}}'}
        assert episode.messages[-1]["content"] == f"<answer>{colour}</answer>"
    assert runs.paid == 7
    assert runs.calls.ledger.summary()["tokens"]["prompt"] > sum(episode.tokens for episode in episodes)
    assert runs.run(work, offline=True, **settings) == episodes
