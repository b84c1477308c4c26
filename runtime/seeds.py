"""Randomness that depends on the spec's seed, the step and the item, and on nothing else."""

from random import Random


def random_for(seed: int, step: str, *item: str | int) -> Random:
    # Seeding with text goes through SHA-512, so it is the same in every process.
    return Random(repr((seed, step, *item)))
