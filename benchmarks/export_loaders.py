"""Tries an export on its trainer's own loader. Run it with that trainer's Python: it does not import unibrowse.

    python benchmarks/export_loaders.py model MODEL         with TRL installed: makes a tiny, random Qwen3-VL
    python benchmarks/export_loaders.py TRAINER MODEL OUT   OUT is the output folder of a run

Every row must come through with all its pictures and calls, and with no tool reply in the loss. For verl,
`unibrowse serve` must be running, since the trajectories are played again through verl's agent loop.
"""

import asyncio
import json
import os
import shlex
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

Row = dict[str, Any]
IGNORED = -100
LONGEST = 200_000


def make_model(folder: str) -> None:
    import transformers as hf

    special = ["<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>"]
    tokenizer = hf.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct", model_max_length=LONGEST)
    tokenizer.add_tokens(special, special_tokens=True)
    tokenizer.add_tokens([f"<{end}{tag}>" for tag in ("tool_call", "tool_response", "think") for end in ("", "/")])
    tokenizer.pad_token = "<|endoftext|>"
    tokenizer.chat_template = template = files("trl").joinpath("chat_templates/qwen3_vl.jinja").read_text()
    pictures = hf.Qwen2VLImageProcessor(patch_size=16)
    hf.Qwen3VLProcessor(pictures, tokenizer, hf.Qwen3VLVideoProcessor(), template).save_pretrained(folder)
    rope = {"rope_type": "default", "rope_theta": 10_000, "mrope_section": [2, 1, 1]}
    text = {"vocab_size": len(tokenizer), "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    text |= {"num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 8, "rope_parameters": rope}
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 16}
    names = ("vision_start_token_id", "vision_end_token_id", "image_token_id", "video_token_id")
    ids = dict(zip(names, tokenizer.convert_tokens_to_ids(special), strict=True))
    config = hf.Qwen3VLConfig(text_config=text, vision_config=vision | {"deepstack_visual_indexes": []}, **ids)
    hf.Qwen3VLForConditionalGeneration(config).save_pretrained(folder)


def summary(tokenizer: Any, ids: Sequence[int], labels: Sequence[int], pixels: int) -> tuple[int, int, int]:
    """A tokenised trajectory's pictures, the calls in its loss, and its tool replies."""
    text, learnt = tokenizer.decode(ids), tokenizer.decode([label for label in labels if label != IGNORED])
    assert text.count("<|vision_start|>") == pixels, "a picture has no pixels"
    assert "<tool_response>" not in learnt and "</answer>" in learnt, learnt
    return pixels, learnt.count("<tool_call>"), text.count("<tool_response>")


def check(summaries: Sequence[tuple[int, int, int]], trajectories: Sequence[Row]) -> None:
    calls = [sum(message["role"] == "tool" for message in row["messages"]) for row in trajectories]
    expected = [(len(row["images"]), count, count) for row, count in zip(trajectories, calls, strict=True)]
    assert sorted(summaries) == sorted(expected), (summaries, expected)
    print(f"SFT: {len(expected)} rows, {sum(row[0] for row in expected)} pictures, {sum(calls)} calls")


def check_questions(pictures: Sequence[int], questions: Sequence[Row]) -> None:
    assert sorted(pictures) == sorted(len(row["images"]) for row in questions)
    print(f"RL: {len(questions)} rows, {sum(pictures)} pictures")


def try_trl(model: str, folder: Path, sft: list[Row], rl: list[Row]) -> None:
    from datasets import load_dataset
    from transformers import AutoImageProcessor, AutoProcessor
    from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

    processor = AutoProcessor.from_pretrained(model)
    processor.image_processor = AutoImageProcessor.from_pretrained(model, backend="pil")  # It needs no compiled codec.
    tokenizer = processor.tokenizer
    common = {"output_dir": ".", "use_cpu": True, "bf16": False, "report_to": [], "save_strategy": "no"}
    dataset = load_dataset(str(folder), "sft", split="train")
    settings = SFTConfig(max_length=None, assistant_only_loss=True, per_device_train_batch_size=1, **common)
    trainer = SFTTrainer(model, settings, train_dataset=dataset, processing_class=processor)
    batches = ((b["input_ids"][0], b["labels"][0], b.get("image_grid_thw", ())) for b in trainer.get_train_dataloader())
    check([summary(tokenizer, ids, labels, len(grids)) for ids, labels, grids in batches], sft)

    pictures: dict[str, int] = {}

    def reward(id: list[str], prompts: list[Any], answer: list[str], aliases: list[Any], **_: object) -> list[float]:
        for question, prompt in zip(id, prompts, strict=True):
            parts = prompt[-1]["content"]
            pictures[question] = 0 if isinstance(parts, str) else sum("image" in part for part in parts)
        return [0.0] * len(id)

    sizes = {"num_generations": 2, "per_device_train_batch_size": 2, "max_completion_length": 1, "num_train_epochs": 1}
    settings = GRPOConfig(generation_kwargs={"suppress_tokens": tokenizer.all_special_ids}, **sizes, **common)
    questions = load_dataset(str(folder), "rl", split="train")
    GRPOTrainer(model, reward, settings, questions, processing_class=processor).train()
    check_questions(list(pictures.values()), rl)


def try_llamafactory(model: str, folder: Path, sft: list[Row], rl: list[Row]) -> None:
    from llamafactory.data import get_dataset, get_template_and_fix_tokenizer
    from llamafactory.hparams import get_train_args
    from llamafactory.model import load_tokenizer

    settings = {"model_name_or_path": model, "template": "qwen3_vl_nothink", "stage": "sft", "output_dir": "."}
    settings |= {"dataset_dir": str(folder), "dataset": "unibrowse_sft", "cutoff_len": LONGEST, "report_to": "none"}
    model_args, data_args, training_args, *_ = get_train_args(settings | {"do_train": True, "use_cpu": True})
    parts = load_tokenizer(model_args)
    template = get_template_and_fix_tokenizer(parts["tokenizer"], data_args)
    rows = get_dataset(template, model_args, data_args, training_args, "sft", **parts)["train_dataset"]
    # It expands each mark by opening the picture, so a missing file has failed by now.
    check([summary(parts["tokenizer"], r["input_ids"], r["labels"], len(r["images"] or ())) for r in rows], sft)


def try_swift(model: str, folder: Path, sft: list[Row], rl: list[Row]) -> None:
    os.environ["ROOT_IMAGE_DIR"] = str(folder)
    from swift import get_processor, get_template, load_dataset

    template = get_template(get_processor(model, model_type="qwen3_vl"), max_length=LONGEST, template_type="qwen3_vl")
    template.set_mode("train")
    rows = map(template.encode, load_dataset(str(folder / "sft.jsonl"), strict=True)[0])
    check(
        [summary(template.tokenizer, r["input_ids"], r["labels"], len(r.get("image_grid_thw", ()))) for r in rows], sft
    )
    template.set_mode("transformers")
    questions = load_dataset(str(folder / "rl_train.jsonl"), strict=True, remove_unused_columns=False)[0]
    assert all(row["solution"] in row["accepted"] and row["messages"][-1]["role"] == "user" for row in questions)
    check_questions([len(template.encode(row).get("image_grid_thw", ())) for row in questions], rl)


def verl_config(name: str, script: Path) -> Any:
    """Hydra refuses a setting in the script that verl does not have."""
    import hydra

    with hydra.initialize_config_module("verl.trainer.config", version_base=None):
        return hydra.compose(
            name, [shlex.split(line[:-1])[0] for line in script.read_text().split("\n") if "  '" in line]
        )


def try_verl(model: str, folder: Path, sft: list[Row], rl: list[Row]) -> None:
    os.environ |= {"UNIBROWSE_EXPORT": str(folder), "UNIBROWSE_MODEL": model}
    sys.path.insert(0, str(folder))
    from verl.trainer.sft_trainer import create_sft_dataset
    from verl.utils import hf_processor, hf_tokenizer
    from verl.utils.dataset.multiturn_sft_dataset import MultiTurnSFTDataset
    from verl.utils.dataset.rl_dataset import RLHFDataset

    tokenizer, processor = hf_tokenizer(model), hf_processor(model)
    data = verl_config("sft_trainer_engine", folder / "sft.sh").data
    ours = create_sft_dataset(data.train_files, data, tokenizer, processor)
    for dataset in (MultiTurnSFTDataset(data.train_files, tokenizer, data, processor), ours):
        summaries = []
        for row in (dataset[index] for index in range(len(dataset))):
            ids, grids = row["input_ids"], row.get("multi_modal_inputs", {}).get("image_grid_thw", ())
            summaries.append(summary(tokenizer, ids, ids[row["loss_mask"] == 1], len(grids)))
        check(summaries, sft)

    config = verl_config("ppo_trainer", folder / "grpo.sh")
    config.data.filter_overlong_prompts = True  # This tokenises every prompt, and drops any that fails.
    questions = RLHFDataset(config.data.train_files, tokenizer, config.data, processor)
    prompts = [questions[index]["raw_prompt"][-1]["content"] for index in range(len(questions))]
    check_questions([0 if isinstance(parts, str) else sum("image" in p for p in parts) for parts in prompts], rl)
    asyncio.run(replay(config, tokenizer, processor, ours, sft))


async def replay(config: Any, tokenizer: Any, processor: Any, dataset: Any, sft: list[Row]) -> None:
    """Plays each trajectory's turns into verl's tool loop, which must then build the very tokens of the SFT row."""
    from types import SimpleNamespace

    from verl.experimental.agent_loop.agent_loop import DictConfigWrap, ToolListWrap
    from verl.experimental.agent_loop.tool_agent_loop import ToolAgentLoop
    from verl.tools.tool_registry import load_all_tools
    from verl.trainer.ppo.reward import get_custom_reward_fn
    from verl.utils.dataset.rl_dataset import RLHFDataset
    from verl.workers.rollout.replica import TokenOutput

    tools = ToolListWrap(load_all_tools(config.data.tool_config_path, None))
    questions = RLHFDataset(config.data.train_files, tokenizer, config.data, processor)
    reward, turns = get_custom_reward_fn(config), []

    async def generate(**_: object) -> Any:
        return TokenOutput(token_ids=tokenizer.encode(turns.pop(0)))

    parts = (DictConfigWrap(config), SimpleNamespace(generate=generate), tokenizer, processor, RLHFDataset)
    loop = ToolAgentLoop(*parts, DictConfigWrap(config.data), hf_model_type="qwen3_vl", tools=tools)
    for index, row in enumerate(sft):
        expected, stored = tokenizer.decode(dataset[index]["input_ids"]), dataset.dataframe.iloc[index]
        turns += [turn.split("<|im_end|>")[0] + "<|im_end|>" for turn in expected.split("<|im_start|>assistant\n")[1:]]
        opening = [{key: message[key] for key in ("role", "content")} for message in stored["messages"][:2]]
        shown = list(stored.get("images", ()))[: opening[1]["content"].count("<image>")]
        episode = await loop.run({}, raw_prompt=questions._build_messages({"p": opening, "images": shown}, "p"))
        assert tokenizer.decode(episode.prompt_ids + episode.response_ids) == expected.strip(), row["question_id"]
        response = tokenizer.decode(episode.response_ids, skip_special_tokens=True)
        assert reward(data_source="", solution_str=response, ground_truth=row["answer"], extra_info={})["score"] == 1.2
    print(f"Agent loop: {len(sft)} episodes equal their SFT rows, and score 1.2")


def main(trainer: str, model: str, out: str) -> None:
    tries = {"trl": try_trl, "verl": try_verl, "llamafactory": try_llamafactory, "swift": try_swift}
    sft, rl = (list(map(json.loads, Path(out, f"{name}.jsonl").read_bytes().splitlines())) for name in ("sft", "rl"))
    model, folder = str(Path(model).resolve()), Path(out, "exports", trainer).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HF_DATASETS_CACHE"] = scratch
        os.chdir(scratch)
        tries[trainer](model, folder, sft, rl)
    print(f"Passed on {trainer} {version('ms-swift' if trainer == 'swift' else trainer)}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["model", folder]:
            make_model(folder)
        case ["trl" | "verl" | "llamafactory" | "swift" as trainer, model, out]:
            main(trainer, model, out)
        case _:
            sys.exit(__doc__)
