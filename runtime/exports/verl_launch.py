"""The scripts that start verl. They hold nothing that a user wrote, and find their files wherever they are moved."""

from ..agent.loop import MOST_CALLS_PER_TURN
from ..tools.address import DEFAULT_PORT, address
from .data import ExportData

PACKAGE = "unibrowse_verl"

_PROMPT_TOKENS = 4096
_QUESTIONS_PER_STEP = 64
_TRAJECTORIES_PER_STEP = 32
# Hydra reads the path from the environment, so no character in it needs quoting.
_HERE = "${oc.env:UNIBROWSE_EXPORT}"
_OPENING = """#!/usr/bin/env bash
set -euo pipefail
export UNIBROWSE_MODEL="${1:?usage: bash $0 MODEL [OVERRIDE ...]}"
shift
UNIBROWSE_EXPORT="$(cd -- "$(dirname -- "$0")" && pwd)"
export UNIBROWSE_EXPORT PYTHONPATH="$UNIBROWSE_EXPORT${PYTHONPATH:+:$PYTHONPATH}"
"""
_SERVER_CHECK = f"""export UNIBROWSE_URL="${{UNIBROWSE_URL:-{address(DEFAULT_PORT)}}}"
# Without the server, verl would show the model an error for each call and go on training.
probe='import sys, urllib.request as r; r.build_opener(r.ProxyHandler({{}})).open(sys.argv[1], timeout=30)'
if ! python3 -c "$probe" "$UNIBROWSE_URL/tools" 2>/dev/null; then
  echo "Nothing answers at $UNIBROWSE_URL. Start unibrowse serve, or set UNIBROWSE_URL." >&2
  exit 1
fi
"""
_MODEL = "${oc.env:UNIBROWSE_MODEL}"


def grpo_script(data: ExportData) -> str:
    validation = "validation" if "validation" in data.questions() else "train"  # verl cannot start without one.
    questions = min(_QUESTIONS_PER_STEP, len(data.rl))
    actor, rollout = "actor_rollout_ref.actor", "actor_rollout_ref.rollout"
    settings = {
        "algorithm.adv_estimator": "grpo",
        "data.train_files": f"{_HERE}/rl_train.parquet",
        "data.val_files": f"{_HERE}/rl_{validation}.parquet",
        "data.train_batch_size": questions,
        "data.max_prompt_length": _PROMPT_TOKENS,
        "data.max_response_length": max(data.limits.max_context - _PROMPT_TOKENS, _PROMPT_TOKENS),
        "actor_rollout_ref.model.path": _MODEL,
        f"{actor}.ppo_mini_batch_size": questions,
        f"{actor}.ppo_micro_batch_size_per_gpu": 1,
        f"{rollout}.name": "vllm",
        f"{rollout}.n": 8,
        f"{rollout}.log_prob_micro_batch_size_per_gpu": 1,
        f"{rollout}.multi_turn.enable": True,
        f"{rollout}.multi_turn.tool_config_path": f"{_HERE}/tools.yaml",
        f"{rollout}.multi_turn.max_assistant_turns": data.limits.max_turns,
        f"{rollout}.multi_turn.max_parallel_calls": MOST_CALLS_PER_TURN,
        # verl would cut a reply to 256 characters. The server bounds it already.
        f"{rollout}.multi_turn.max_tool_response_length": 10_000_000,
        "reward.custom_reward_function.path": f"pkg://{PACKAGE}.exports.verl_reward",
        "trainer.val_before_train": validation == "validation",
        "trainer.total_epochs": 1,
        "trainer.save_freq": 20,
    }
    return _OPENING + _SERVER_CHECK + _command("python3 -m verl.trainer.main_ppo", "grpo", settings)


def sft_script(data: ExportData) -> str:
    settings = {
        "data.train_files": f"{_HERE}/sft.parquet",
        "data.train_batch_size": min(_TRAJECTORIES_PER_STEP, len(data.sft)),
        "data.max_length": data.limits.max_context,
        "data.max_token_len_per_gpu": data.limits.max_context,
        "data.custom_cls.path": f"pkg://{PACKAGE}.exports.verl_sft",
        "data.custom_cls.name": "Trajectories",
        "model.path": _MODEL,
    }
    program = "torchrun --standalone --nproc_per_node=gpu -m verl.trainer.sft_trainer"
    return _OPENING + _command(program, "sft", settings)


def _command(program: str, experiment: str, settings: dict[str, object]) -> str:
    logging = {
        "trainer.logger": "[console]",
        "trainer.project_name": "unibrowse",
        "trainer.experiment_name": experiment,
    }
    lines = [f"exec {program}", *(f"'{key}={value}'" for key, value in (settings | logging).items()), '"$@"']
    return " \\\n  ".join(lines) + "\n"
