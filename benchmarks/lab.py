"""The table in docs/lab.md, from a finished run of specs/cpu-lab.yaml: python benchmarks/lab.py out/cpu-lab

It adds a harder control. With its tools off, a trained model may still call them and never answer, so here its reply
is begun for it with <answer>, and it has to guess.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from math import comb
from pathlib import Path

from transformers import AutoModelForCausalLM, AutoTokenizer

import unibrowse
from unibrowse.runtime.agent.answers import matches
from unibrowse.runtime.evaluation.scores import Outcome, scores
from unibrowse.runtime.messages import Message

BATCH = 16


def forced_guesses(folder: Path, system: Message, questions: list[unibrowse.Question]) -> Iterator[Outcome]:
    tokenizer = AutoTokenizer.from_pretrained(folder, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(folder)
    for start in range(0, len(questions), BATCH):
        batch = questions[start : start + BATCH]
        chats = [[system, {"role": "user", "content": question.question}] for question in batch]
        prompts = tokenizer.apply_chat_template(chats, add_generation_prompt=True, tokenize=False)
        inputs = tokenizer([prompt + "<answer>" for prompt in prompts], padding=True, return_tensors="pt")
        said = model.generate(**inputs, max_new_tokens=16, do_sample=False)[:, inputs["input_ids"].shape[1] :]
        for question, text in zip(batch, tokenizer.batch_decode(said), strict=True):
            correct = matches(text.partition("<")[0], (question.answer, *question.aliases))
            yield Outcome(question.id, {"depth": str(question.depth)}, bool(correct))


def main(folder: Path) -> None:
    results, table = unibrowse.read(folder), json.loads((folder / "eval.json").read_text())
    system = next(results.rows("sft"))["messages"][0]
    for name in ("sft", "grpo"):
        guesses = forced_guesses(folder / "models" / name, system, results.questions("test"))
        table[f"{name}, made to guess"] = scores(list(guesses))
    for name, row in table.items():
        depths = " | ".join(f"{part['accuracy']:.1%}" for part in row["by_depth"].values())
        low, high = row["interval"]
        print(f"| {name} | {row['accuracy']:.1%} | {low:.1%} to {high:.1%} | {depths} | {row['tool_calls']:.1f} |")
    right = {(row["agent"], row["question_id"]): row["correct"] for row in results.rows("eval_trajectories")}
    pairs = Counter((right["sft", q.id], right["grpo", q.id]) for q in results.questions("test"))
    gained, lost = pairs[False, True], pairs[True, False]
    tail = sum(comb(gained + lost, count) for count in range(min(gained, lost) + 1)) / 2 ** (gained + lost)
    print(f"GRPO gained {gained} questions and lost {lost}: p = {min(1, 2 * tail):.2g} by the sign test")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
