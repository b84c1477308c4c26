"""SFT on the cold-start trajectories, with the loss on the assistant's tokens alone."""

from typing import Any

import orjson
import torch
from datasets import Dataset
from trl.trainer.sft_config import SFTConfig
from trl.trainer.sft_trainer import SFTTrainer

from ..compiler.errors import UnibrowseError
from ..compiler.sections.train import SftSpec
from .chat import Chat
from .fitting import fit, model_to_train, settings
from .link import Link
from .order import Order
from .transcript import Transcript
from .weights import adapters

_CURVES = {
    "loss": "loss",
    "mean_token_accuracy": "token_accuracy",
    "learning_rate": "learning_rate",
    "grad_norm": "grad_norm",
}


def train(order: Order, link: Link) -> None:
    chat = Chat(order.start, order.pictures)
    trainer, summary = sft_trainer(order, chat)
    fit(trainer, order, link, chat, _CURVES, summary)


def sft_trainer(order: Order, chat: Chat) -> tuple[SFTTrainer, dict[str, Any]]:
    spec, rows = order.train.sft or SftSpec(), order.rows.read_bytes().splitlines()

    def transcript(at: int) -> Transcript:
        return chat.transcript_of(**orjson.loads(rows[at]))

    def collate(batch: list[dict[str, int]]) -> dict[str, torch.Tensor]:
        return chat.labelled(transcript(batch[0]["row"]))

    sizes = [(len(made.ids), sum(made.spoken)) for made in map(transcript, range(len(rows)))]
    most = spec.max_context or chat.config.context
    if not (kept := [at for at, (tokens, _) in enumerate(sizes) if tokens <= most]):
        raise UnibrowseError(
            f"train.sft has nothing to learn from: the shortest trajectory has {min(sizes)[0]:,} tokens, and the limit "
            f"is {most:,}. Raise train.sft.max_context, or shorten the tools' replies under `web`"
        )
    config = SFTConfig(
        **settings(order, chat, spec.batch_size, spec.learning_rate, 1e-5),
        num_train_epochs=spec.epochs,
        lr_scheduler_type="cosine",
        # Warming up starts at a rate of 0, which would waste much of a short run.
        warmup_steps=0.05 if spec.epochs * len(kept) >= 20 * spec.batch_size else 0,
        max_length=None,
        dataset_kwargs={"skip_prepare_dataset": True},
    )
    model = model_to_train(order)
    trainer = SFTTrainer(
        model,
        config,
        collate,
        Dataset.from_dict({"row": kept}),
        processing_class=chat.processor,
        peft_config=adapters(model, order.train.lora),
    )
    tokens, labelled = (sum(sizes[at][column] for at in kept) for column in (0, 1))
    summary = {"trajectories": len(kept), "too_long": len(rows) - len(kept)}
    return trainer, summary | {"tokens": tokens, "labelled_tokens": labelled}
