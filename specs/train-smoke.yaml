# SFT, GRPO and evaluation from end to end, on a vision model with random weights. It needs the `train` extra, and no
# GPU, key or download. The model is so small that it learns the form of an episode, and little more.
version: 1
name: train-smoke
seed: 7

world: {builtin: atlas}

questions:
  count: 100
  depth: 1
  modes: {text: 0.2, image_to_text: 0.3, text_to_image: 0.5}

web: {brief: true, results: 1, page_chars: 200, pictures: 1, pixels: 10000}

cold_start: {agent: scripted, count: 10, max_turns: 6, max_context: 3000}
rollouts: {agent: sft, per_question: 1, max_turns: 6, max_context: 2500}
select: {count: 24}

train:
  base: tiny
  max_reply_tokens: 200
  temperature: 0.3  # Any hotter, and no episode may be well formed, which leaves GRPO nothing to reward.
  save_every: 200
  sft: {epochs: 32, batch_size: 1, learning_rate: 5e-3}
  grpo:
    batch_size: 4
    group_size: 4
    learning_rate: 1e-4
    stages:
      - {steps: 3, max_turns: 6, max_context: 2500}
      - {steps: 3, max_turns: 8, max_context: 3000}

eval: {max_turns: 8, max_context: 3000}
