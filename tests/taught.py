"""Tiny models for the tests of training, and a world that they browse."""

import json
import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from worlds import company_facts, write_flags, write_table

from unibrowse.runtime.messages import content
from unibrowse.runtime.tools.schemas import SCHEMAS

NEEDS_TORCH = [
    pytest.mark.real_model,
    pytest.mark.skipif(not find_spec("trl") and not os.environ.get("CI"), reason="the train extra is missing"),
]
TOOLS = [tool for tool in SCHEMAS if tool["function"]["name"] in ("search", "image_search")]
INSTRUCTIONS = "Look it up."


def call(name, **arguments):
    return {"id": "call_1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def conversation(asked="asked.png", found="found.png"):
    return [
        {"role": "system", "content": INSTRUCTIONS},
        {"role": "user", "content": content("Whose flag is this?", [asked])},
        {
            "role": "assistant",
            "reasoning_content": "I need a picture.",
            "tool_calls": [call("image_search", query="1984")],
        },
        {"role": "tool", "content": content("1. The flag of São Tomé", [found])},
        {
            "role": "assistant",
            "reasoning_content": "It is red.",
            "content": "Two checks.",
            "tool_calls": [call("search", queries=["São Tomé"]), call("search", queries=["red", "flag"])],
        },
        {"role": "tool", "content": "An island."},
        {"role": "tool", "content": "A colour."},
        {"role": "assistant", "reasoning_content": "Done.", "content": "<answer>São Tomé</answer>"},
    ]


def with_template(tiny, folder, name):
    """A copy of the tiny vision model with the template of another, whose marks for a picture are swapped for ours."""
    import shutil

    import trl

    shutil.copytree(tiny, folder)
    template = (Path(trl.__file__).parent / "chat_templates" / f"{name}.jinja").read_text()
    (folder / "chat_template.jinja").write_text(
        template.replace("<|vision_start|><|image_pad|><|vision_end|>", "<image>")
    )
    return folder


def text_model(folder, kind="llama", template=None):
    import torch
    import transformers
    import trl

    from unibrowse.trainers.tiny import tiny_tokenizer

    tokenizer = tiny_tokenizer([json.dumps(conversation())] * 2)
    if template:
        tokenizer.chat_template = (Path(trl.__file__).parent / "chat_templates" / f"{template}.jinja").read_text()
    shape = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 8,
    }
    shape |= {
        "num_hidden_layers": 2,
        "vocab_size": len(tokenizer),
        "initializer_range": 0.3,
        "max_position_embeddings": 2048,
    }
    if kind == "qwen3_5_text":
        shape |= {"layer_types": ["linear_attention", "full_attention"], "head_dim": 32}
        shape |= {
            f"linear_{part}": 4 for part in ("key_head_dim", "value_head_dim", "num_key_heads", "num_value_heads")
        }
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(transformers.AutoConfig.for_model(kind, **shape)).save_pretrained(
        folder
    )
    tokenizer.save_pretrained(folder)
    return folder


def flag_world(folder):
    """A spec's data sections: firms with flags, and an agent that can search and look at pictures."""
    facts = company_facts(people=60)
    firms = sorted({subject for subject, relation, _ in facts if relation == "based in"})
    triples = write_table(folder / "facts.csv", facts, ("subject", "relation", "object"))
    (folder / "system.txt").write_text(INSTRUCTIONS)
    return {
        "world": {"triples": str(folder / triples), "images": str(folder / write_flags(folder, firms)[0])},
        "questions": {"count": 20, "depth": 1},
        "web": {"tools": ["search", "image_search"], "results": 1, "excerpt_chars": 100, "pictures": 1},
        "prompts": {"system": str(folder / "system.txt")},
        "rollouts": {"agent": "scripted", "per_question": 1},
    }


def teach(folder, episodes, pictures, steps):
    """Trains the model in `folder` on these, by hand."""
    import torch

    from unibrowse.trainers.chat import Chat
    from unibrowse.trainers.loading import load_model

    chat, model = Chat(folder, pictures), load_model(folder, torch.float32)
    batches = [chat.labelled(chat.transcript_of(messages, TOOLS)) for messages in episodes]
    optimiser = torch.optim.AdamW(model.parameters(), 3e-3)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 5e-3 * (1 - step / steps)
        for batch in (batches[(2 * step + half) % len(batches)] for half in (0, 1)):
            model(**batch).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(folder)
    chat.processor.save_pretrained(folder)


def weights(folder):
    from safetensors.torch import load_file

    return load_file(Path(folder) / "model.safetensors")


def distance(one, other):
    return sum(float((weight.float() - other[name].float()).square().sum()) for name, weight in one.items()) ** 0.5
