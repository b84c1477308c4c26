"""Question throughput beside a baseline: python benchmarks/questions.py GEO_FOLDER

Each baseline is a random walk with random side clues, filtered by the same prover and leak check, with no repeats.

- plain: takes any link, gives each layer up to two side clues, and filters the finished chain by the rules.
- tuned: takes each relation as often as another, adds a side clue only where a step leads to several entities, and
  gives a walk up at the first layer that is not unique. It too keeps to the rules alone.
- tuned, sturdy and hard: also filtered for two of the preferences that the stream meets.

All spread their questions evenly over depths 2 to 4, on one core.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np
import yaml

from unibrowse.compiler.sections.questions import WHOLE_WORLD, QuestionsSpec
from unibrowse.compiler.sections.world import WorldSpec
from unibrowse.compiler.spec import Spec
from unibrowse.runtime.questions.chain import Chain, Clue, Layer
from unibrowse.runtime.questions.composing import Composer
from unibrowse.runtime.questions.nouns import Nouns
from unibrowse.runtime.questions.options import Options
from unibrowse.runtime.questions.planning.census import census_of
from unibrowse.runtime.questions.preferences import STRICT
from unibrowse.runtime.questions.proving.hardness import Hardness
from unibrowse.runtime.questions.proving.prover import Prover
from unibrowse.runtime.questions.proving.sturdiness import Sturdiness
from unibrowse.runtime.questions.question import Question
from unibrowse.runtime.questions.streaming.domains import Domain
from unibrowse.runtime.questions.streaming.stream import Stream
from unibrowse.runtime.world.indexing import build_index
from unibrowse.runtime.world.readers import read_world
from unibrowse.runtime.world.world import World

DEPTHS = (2, 3, 4)
SECONDS_EACH = 10
FULL_RUN = 10_000
SEED = 7
FILES = {"triples": ("triples.tsv", "types.tsv"), "labels": ("labels.tsv",)}


class TunedWalk:
    def __init__(self, world: World, is_good: Callable[[Chain], bool]) -> None:
        self._world, self._rng, self._is_good = world, Random(SEED), is_good
        self._options, self._prover, self._composer = Options(world), Prover(world), Composer(world, Nouns(world))
        self._steps = cache(self._steps_from)
        self._starts = [e for e in np.flatnonzero(self._options.named).tolist() if self._steps(e)]

    def __iter__(self) -> Iterator[Question]:
        seen: set[str] = set()
        for depth in cycle(DEPTHS):
            question = None
            while question is None or question.id in seen:
                if (chain := self._walk(depth)) and self._prover.proves(chain) and self._is_good(chain):
                    question = self._composer.compose(chain, None, "text", WHOLE_WORLD, self._rng)
            seen.add(question.id)
            yield question

    def _steps_from(self, entity: int) -> list[tuple[int, list[int]]]:
        named, usable = self._options.named, self._options.usable
        steps = ((step, others[named[others]].tolist()) for step, others in self._world.links(entity) if usable[step])
        return [(step, others) for step, others in steps if others]

    def _walk(self, depth: int) -> Chain | None:
        chain: Chain = ()
        anchor = self._rng.choice(self._starts)
        for _ in range(depth):
            step, others = self._rng.choice(self._steps(anchor))
            entity = self._rng.choice(others)
            lead = self._options.link_clue(anchor, step) if chain else self._options.name_clue(anchor, step)
            if lead is None or any(layer.entity == entity for layer in chain):
                return None
            clues: tuple[Clue, ...] = (lead,)
            if len(lead.matches) > 1 and (sides := self._options.sides(entity)):
                clues = (lead, self._rng.choice(sides))
            chain, anchor = (*chain, Layer(entity, clues)), entity
            if not self._prover.is_unique(chain[-1]):
                return None
        return chain


class PlainWalk(TunedWalk):
    def _walk(self, depth: int) -> Chain | None:
        chain: Chain = ()
        anchor = self._rng.choice(self._starts)
        for _ in range(depth):
            steps = self._steps(anchor)
            step, others = self._rng.choices(steps, [len(others) for _, others in steps])[0]
            entity = self._rng.choice(others)
            lead = self._options.link_clue(anchor, step) if chain else self._options.name_clue(anchor, step)
            if lead is None or any(layer.entity == entity for layer in chain):
                return None
            sides = self._options.sides(entity)
            clues = lead, *self._rng.sample(sides, min(len(sides), self._rng.randrange(3)))
            chain, anchor = (*chain, Layer(entity, clues)), entity
        return chain


def stream(world: World) -> Iterator[Question]:
    domains = {WHOLE_WORLD: Domain(1, np.ones(world.size, bool))}
    spec = Spec(name="walks", seed=SEED, world=WorldSpec(), questions=QuestionsSpec(depth=(DEPTHS[0], DEPTHS[-1])))
    yield from (slot.question for slot in Stream(world, spec, domains) if slot.question)


def plain_baseline(world: World) -> Iterator[Question]:
    yield from PlainWalk(world, lambda chain: True)


def tuned_baseline(world: World) -> Iterator[Question]:
    yield from TunedWalk(world, lambda chain: True)


def sturdy_and_hard_baseline(world: World) -> Iterator[Question]:
    sturdiness, hardness = Sturdiness(world, census_of(Options(world))), Hardness(world)

    def is_good(chain: Chain) -> bool:
        rated = tuple(at._replace(unknown_rivals=sturdiness.unknown_rivals(at.entity, at.clues)) for at in chain)
        return hardness.is_hard(chain) and sturdiness.risk(rated) <= STRICT.risk * len(chain)

    yield from TunedWalk(world, is_good)


def per_second(questions: Iterator[Question]) -> float:
    """By processor time, from a cold start."""
    start = time.process_time()
    made = 0
    while made % len(DEPTHS) or time.process_time() - start < SECONDS_EACH:
        next(questions)
        made += 1
    return made / (time.process_time() - start)


def seconds_for(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([Path(sys.executable).with_name("unibrowse"), *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def main(geo: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        index, spec = Path(scratch, "index"), Path(scratch, "geo.yaml")
        index.mkdir()
        build_index(read_world(WorldSpec.model_validate(FILES), geo), {}, None, index)
        ours = per_second(stream(World(index)))
        print(f"{'stream':<36}{ours:>8.1f} questions/s", flush=True)
        walks = {"plain": plain_baseline, "tuned": tuned_baseline, "tuned, sturdy and hard": sturdy_and_hard_baseline}
        for name, walk in walks.items():
            theirs = per_second(walk(World(index)))
            print(f"{f'random walk, {name}':<36}{theirs:>8.1f} questions/s (stream: {ours / theirs:.1f}x)", flush=True)

        world = {key: [str(geo / name) for name in names] for key, names in FILES.items()}
        questions = {"count": FULL_RUN, "depth": [DEPTHS[0], DEPTHS[-1]]}
        spec.write_text(yaml.safe_dump({"seed": SEED, "world": world, "questions": questions}), encoding="utf-8")
        print(f"{'unibrowse compile':<36}{seconds_for('compile', spec):>8.2f} s", flush=True)
        seconds = seconds_for("run", spec, "--out", Path(scratch, "out"), "--store", Path(scratch, "store"))
        print(f"{f'unibrowse run, {FULL_RUN:,} questions':<36}{seconds:>8.1f} s")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python benchmarks/questions.py GEO_FOLDER")
    main(Path(sys.argv[1]).resolve())
