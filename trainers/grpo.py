"""GRPO, with rollouts from the one agent loop."""

from collections.abc import Sequence
from typing import Any

import torch
from accelerate.utils import gather_object
from datasets import Dataset
from torch.nn.functional import pad
from trl.trainer.grpo_config import GRPOConfig
from trl.trainer.grpo_trainer import GRPOTrainer

from ..compiler.errors import UnibrowseError
from ..compiler.sections.train import GrpoSpec
from .chat import Chat
from .fitting import fit, model_to_train, plain_model, settings
from .link import Link
from .order import Order
from .rollouts import MEASURES, Rollouts, measures
from .sampling import Sampler, sampler_for
from .transcript import Transcript
from .weights import adapters, copy_weights

_CURVES = {name: name for name in ("stage", *MEASURES, "kl", "grad_norm")} | {
    "sampling/sampling_logp_difference/mean": "vllm_gap"
}
_MOST_UNSCORED_STEPS = 3


def train(order: Order, link: Link) -> None:
    chat = Chat(order.start, order.pictures)
    trainer = Trainer(order, link, chat)
    fit(trainer, order, link, chat, _CURVES, {"questions": len(trainer.rollouts.tasks)})


class Trainer(GRPOTrainer):
    """TRL drops the pictures that tools return, and scores the tools' tokens only to mask them.

    So each episode's transcript rides where TRL keeps its pictures, and is what gets scored.
    """

    def __init__(self, order: Order, link: Link, chat: Chat) -> None:
        spec, self._chat, self._unscored_steps = order.train.grpo or GrpoSpec(), chat, 0
        self.rollouts = Rollouts(order, spec, link)
        self._copy = None if order.vllm_url else sampler_for(plain_model(order), chat)
        self._vllm_url = order.vllm_url
        config = GRPOConfig(
            **settings(order, chat, spec.batch_size * spec.group_size, spec.learning_rate, 1e-6),
            use_vllm=bool(order.vllm_url),
            vllm_mode="server",
            vllm_server_base_url=order.vllm_url,
            # Weighing whole episodes, as TRL does by default, would mask nearly every long one.
            vllm_importance_sampling_mode="token_truncate",
            max_steps=len(self.rollouts.stages),
            num_generations=spec.group_size,
            temperature=order.train.temperature,
            beta=spec.kl,
            lr_scheduler_type="constant",
            shuffle_dataset=False,
            disable_dropout=True,
            router_aux_loss_coef=0.0,
            log_multimodal=False,
        )
        model = model_to_train(order)
        super().__init__(
            model,
            _reward,
            config,
            Dataset.from_dict({"prompt": list(map(str, self.rollouts.draws))}),
            processing_class=chat.processor,
            peft_config=adapters(model, order.train.lora),
            rollout_func=self._roll_out,
        )

    def _roll_out(self, prompts: list[str], _: object) -> dict[str, Any]:
        step, accelerator = self.state.global_step, self.accelerator
        first = (step * accelerator.num_processes + accelerator.process_index) * len(prompts)
        played = self.rollouts.play(self._sampler(), step, list(map(int, prompts)), first)
        scores = gather_object([rollout.score for rollout in played])
        for name, value in measures(scores, self.num_generations).items():
            self._metrics["train"][name].append(value)
        self._metrics["train"]["stage"].append(self.rollouts.stages[step] + 1)
        self._unscored_steps = 0 if any(score.reward is not None for score in scores) else self._unscored_steps + 1
        if self._unscored_steps >= min(_MOST_UNSCORED_STEPS, self.state.max_steps):
            raise UnibrowseError(
                f"train.grpo could score no episode for {self._unscored_steps} steps: {scores[0].excuse}"
            )
        cuts = [(rollout, rollout.transcript, rollout.transcript.opening) for rollout in played]
        return {
            "prompt_ids": [transcript.ids[:cut] for _, transcript, cut in cuts],
            "completion_ids": [transcript.ids[cut:] for _, transcript, cut in cuts],
            "env_mask": [list(map(int, transcript.spoken[cut:])) for _, transcript, cut in cuts],
            "logprobs": [rollout.logprobs[cut:] for rollout, _, cut in cuts] if self.use_vllm else None,
            "reward": [rollout.score.reward for rollout in played],
            "transcripts": [rollout.transcript for rollout in played],
        }

    def _sampler(self) -> Sampler:
        """A plain copy samples, so that processes with sharded weights need not browse in step."""
        if self._copy is None:
            from .vllm_sampler import VllmSampler

            self.accelerator.wait_for_everyone()
            return VllmSampler(str(self._vllm_url), self._chat)
        copy_weights(self.accelerator.unwrap_model(self.model), self._copy.model.to(self.accelerator.device))
        self._copy.forget()
        return self._copy

    def _generate(self, prompts: list[Any]) -> tuple[Any, ...]:
        *rest, fields, _ = super()._generate(prompts)
        transcripts = fields.pop("transcripts")
        if self.beta and self.is_fsdp_enabled:
            # FSDP notes which weights learn at its first pass, which must not be the one with the adapters off.
            with torch.no_grad():
                self._scored(self.model, transcripts[0])
        return *rest, fields, transcripts

    def _get_per_token_logps_and_entropies(
        self, model: Any, ids: torch.Tensor, mask: torch.Tensor, width: int, *, images: Sequence[Transcript], **_: Any
    ) -> tuple[torch.Tensor, torch.Tensor | None, None]:
        logps, entropies = [], []
        for transcript in images:
            scored = self._scored(model, transcript)
            spare = (0, width - len(transcript.ids) + transcript.opening)
            logps.append(pad(scored.log_probs[0, transcript.opening - 1 :], spare))
            if scored.entropy is not None:  # The reference model gives none.
                entropies.append(pad(scored.entropy[0, transcript.opening - 1 :], spare))
        return torch.stack(logps), torch.stack(entropies) if entropies else None, None

    def _scored(self, model: Any, transcript: Transcript) -> Any:
        inputs: Any = self._prepare_input(self._chat.labelled(transcript))
        with self.accelerator.autocast():
            return model(**inputs, fused_lm_head=True)

    def _compute_loss(self, model: Any, inputs: dict[str, Any]) -> Any:
        # With no advantage there is no gradient. Several processes must still keep in step.
        if not (self.beta or inputs["advantages"].any() or self.accelerator.num_processes > 1):
            return torch.zeros((), device=self.accelerator.device, requires_grad=True)
        return super()._compute_loss(model, inputs)  # type: ignore[no-untyped-call]


def _reward(reward: list[float | None], **_: object) -> list[float | None]:
    return reward
