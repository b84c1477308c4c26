"""Worlds and attributes on which to edit questions."""

import random
from contextlib import closing
from dataclasses import replace

from worlds import company_facts

import unibrowse
from unibrowse.runtime.questions.edits.editing import Attribute, Editor
from unibrowse.runtime.questions.question import Source
from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.world.opening import input_hashes, open_world

PETS = ("ferrets", "parrots", "goats", "bees", "carp", "geese", "llamas")


def measured_facts(seed):
    """The company's, with dates and numbers."""
    rng, facts = random.Random(seed), company_facts(seed)
    people = sorted({subject for subject, relation, _ in facts if relation == "born in"})
    facts += [(person, "date of birth", f"{rng.randint(1900, 2000)}-03-17") for person in people]
    return facts + [(person, "savings", round(rng.lognormvariate(8, 2), 2)) for person in people]


def editor_for(folder, store):
    """For the spec that was last run in the folder. Gives its world too."""
    source = unibrowse.load(folder / "spec.yaml")
    with closing(Store(store)) as opened:
        world = open_world(source, input_hashes(source, opened), opened, lambda: None)
    return Editor(world, source.spec), world


def evolved(editor, question, rounds):
    versions, rng = [], random.Random(question.id)
    while len(versions) < rounds and (question := editor.harder(question, rng)):
        versions.append(question)
    return versions


def pet_of(name):
    return random.Random(name).choice(PETS)


def trait_of(world, entity, predicate="urn:test:pet"):
    pet = pet_of(world.name(entity))
    sources = (Source("https://pets.example/", f"It keeps {pet}."),)
    return Attribute(f"keeps {pet}", predicate, f'?entity <{predicate}> "{pet}" .', "pet", pet, sources)


def with_traits(results, editor, world, folder):
    """Each question with an attribute as a spare, and in place of each clue that allows it. Gives their graph too."""
    questions, facts = [], []
    for question in results.questions():
        hidden = editor.hidden(question)
        for clue in [None, *question.clues]:
            layer = clue.layer if clue else 1 + len(questions) % question.depth
            entity, rivals = hidden[layer - 1], (clue and editor.rivals(question, clue)) or []
            # Each has a predicate of its own, so that the graph holds just what its edit was told.
            trait = trait_of(world, entity, f"urn:test:pet{len(questions)}")
            differing = [rival for rival in rivals if pet_of(world.name(rival)) != trait.value]
            if edited := editor.with_attribute(question, layer, replace(trait, differing=differing), clue):
                questions.append(edited)
                pets = ((world.iris[one], pet_of(world.name(one))) for one in (entity, *rivals))
                facts += [f'<{iri}> <{trait.predicate}> "{pet}" .\n' for iri, pet in pets]
    graph = folder / "enriched.nt"
    graph.write_text((results.folder / "graph.nt").read_text("utf-8") + "".join(facts), "utf-8")
    return questions, graph
