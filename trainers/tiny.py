"""The base named `tiny`: a vision model of half a million random weights, for trying a spec with no download."""

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..compiler.planning.plan import digest
from ..runtime.job import Job

TINY_CONTEXT = 32_768
_VOCABULARY = 2048
_NAMES_READ = 5000
_SIDE = 32
_SYNTAX = 'user\nassistant\ntool\n@search {"queries": ["a"]}\n@browse {"url": "a", "query": "a"}\n<answer>a</answer>'
_MARKS = ["<|im_start|>", "<|im_end|>", "<image>", "<fake_token_around_image>", "<global-img>", "<end_of_utterance>"]


def tiny_folder(job: Job) -> Path:
    """Its vocabulary is learnt from the prompt and the world's own words."""
    world, seed = job.world, job.spec.seed
    names = [world.name(entity) for entity in range(0, world.size, 1 + world.size // _NAMES_READ)]
    common = [job.plan.source.prompts["system"], _SYNTAX, *(relation.phrase for relation in world.relations)]
    texts = [*(f" {name}" for name in names), *common * 10]
    key = digest([texts, seed, job.store.hash_of(Path(__file__)), version("transformers")])
    return job.store.folder_for("models", key, lambda folder: build_tiny(folder, texts, seed))


def build_tiny(folder: Path, texts: Iterable[str], seed: int) -> None:
    import torch
    import transformers

    library: Any = transformers
    library.logging.disable_progress_bar()
    tokenizer = tiny_tokenizer(texts)
    size = {"longest_edge": _SIDE}
    pictures = library.Idefics3ImageProcessorPil(size=size, max_image_size=size, do_image_splitting=False)
    library.Idefics3Processor(pictures, tokenizer, image_seq_len=4).save_pretrained(folder)
    text = {"model_type": "llama", "vocab_size": len(tokenizer), "max_position_embeddings": TINY_CONTEXT}
    text |= {"hidden_size": 96, "intermediate_size": 256, "num_hidden_layers": 2, "num_attention_heads": 3}
    vision = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = library.Idefics3Config(
        text_config=text | {"num_key_value_heads": 3},
        vision_config=vision | {"image_size": _SIDE, "patch_size": 8},
        image_token_id=tokenizer.convert_tokens_to_ids("<image>"),
        pad_token_id=tokenizer.pad_token_id,
        scale_factor=2,
    )
    with torch.random.fork_rng([]):
        torch.manual_seed(seed % 2**32)
        library.Idefics3ForConditionalGeneration(config).save_pretrained(folder)


def tiny_tokenizer(texts: Iterable[str]) -> Any:
    from tokenizers import ByteLevelBPETokenizer
    from transformers import TokenizersBackend

    learner = ByteLevelBPETokenizer()
    learner.train_from_iterator(texts, _VOCABULARY, special_tokens=_MARKS, show_progress=False)
    return TokenizersBackend(tokenizer_object=learner._tokenizer, eos_token=_MARKS[1], pad_token=_MARKS[1])  # type: ignore[no-untyped-call]
