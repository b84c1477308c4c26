"""An invented world that a model trained from scratch can learn to search, and such a model."""

import random
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import LlamaConfig, LlamaForCausalLM, TokenizersBackend

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
SIZES = {"person": 240, "firm": 40, "town": 40, "school": 40, "club": 40}
RELATIONS = {"works for": "firm", "born in": "town", "studied at": "school", "plays for": "club"}
MARKS = ["<|im_start|>", "<|im_end|>"]


def invented_names(rng: random.Random) -> dict[str, list[str]]:
    unused = iter(dict.fromkeys("".join(rng.choices(SYLLABLES, k=3)).title() for _ in range(2 * sum(SIZES.values()))))
    return {kind: list(islice(unused, size)) for kind, size in SIZES.items()}


def write_world(file: Path) -> None:
    names = invented_names(rng := random.Random(0))
    facts = [(who, how, rng.choice(names[kind])) for who in names["person"] for how, kind in RELATIONS.items()]
    file.write_text("subject,relation,object\n" + "".join(",".join(fact) + "\n" for fact in facts))


def write_model(folder: Path, texts: Iterable[str], seed: int) -> None:
    """Each name is one token, and so are most of the phrases between names, which keeps an episode short."""
    names = [name for kind in invented_names(random.Random(0)).values() for name in kind]
    learner, a_name = Tokenizer(models.BPE()), re.compile("|".join(names))
    learner.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    learner.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    settings = trainers.BpeTrainer(vocab_size=480, initial_alphabet=alphabet, special_tokens=MARKS, show_progress=False)
    learner.train_from_iterator((phrase for text in texts for phrase in a_name.split(text)), settings)
    learner.add_tokens(names)
    tokenizer = TokenizersBackend(tokenizer_object=learner, eos_token=MARKS[1])
    shape = {"hidden_size": 128, "intermediate_size": 192, "num_hidden_layers": 3, "num_attention_heads": 4}
    torch.manual_seed(seed)
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), tie_word_embeddings=True, **shape))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
