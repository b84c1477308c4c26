"""Writes a proven chain out as a question: words, SPARQL and evidence."""

import hashlib
from dataclasses import replace
from random import Random

from ...compiler.sections.fields import Mode
from ..pictures.attributes import COLOUR_ALIASES
from ..world.draft import unpack_date
from ..world.english import indefinite
from ..world.world import World
from .chain import Chain, Clue, Proposal, Sight, all_layers, descriptions
from .grammar import Wording, sentence, word
from .leaks import mentions
from .nouns import Nouns
from .proving import sparql
from .question import EVIDENCE_FOLDER, Evidence, Question, Source, WordedClue

CHECKS = ("unique", "no_shortcut", "searchable", "no_leak")
_GIVEN = ("named", "picture")


class Composer:
    def __init__(self, world: World, nouns: Nouns) -> None:
        self._world = world
        self._nouns = nouns

    def compose(
        self, layers: Chain, sight: Sight | Proposal | None, mode: Mode, domain: str, rng: Random
    ) -> Question | None:
        """None where the words would give something away, or could mean something that the proof does not."""
        parts = all_layers(layers)
        if any(self._is_ambiguous(clue) for part in parts for clue in part.clues + part.spares):
            return None
        world, shown = self._world, layers[0].clues[0].picture
        target = layers[-1].entity
        wording = word(world, layers, self._nouns, sight, rng)
        seen = _proposed(sight) if isinstance(sight, Sight) else sight
        answer, aliases = (seen.answer, seen.aliases) if seen else (world.name(target), tuple(world.aliases(target)))
        hidden = wording.mentions
        secrets = [answer, *aliases, *(name for e in hidden for name in (world.name(e), *world.aliases(e)))]
        if mentions(wording.text, secrets):
            return None

        clues, evidence = self._written(layers, wording)
        if shown:
            evidence.insert(0, self._pictured(0, shown.entity, shown.kind, shown.file.name, shown.credit))
        if seen:
            evidence.append(self._pictured(len(layers), target, seen.kind, seen.picture, seen.credit, seen.sources))
        query = sparql.query(clue.sparql for clue in clues)
        given = (world.name(c.anchor) for part in parts for c in part.clues + part.spares if c.kind in _GIVEN)
        first, *later = ((world.name(layer.entity),) for layer in layers)
        described = (world.name(part.entity) for layer in layers for part in descriptions(layer))
        return Question(
            id=hashlib.sha256(repr((query, seen and (seen.kind, seen.attribute))).encode()).hexdigest()[:16],
            question=wording.text,
            answer=answer,
            aliases=aliases,
            mode=mode,
            domain=domain,
            depth=len(layers),
            split="train",
            images=(),
            layers=(tuple(dict.fromkeys(given)), (*first, *described), *later),
            target=world.iris[target],
            attribute=seen.attribute if seen else None,
            clues=tuple(clues),
            sparql=query,
            checks=dict.fromkeys(CHECKS, True),
            scope=world.scope,
            gave_way=(),
            evidence=tuple(evidence),
            asking=(seen and seen.asking) or None,
        )

    def _written(self, layers: Chain, wording: Wording) -> tuple[list[WordedClue], list[Evidence]]:
        world = self._world
        variables = {part.entity: f"?d{number}" for number, part in enumerate(all_layers(layers), 1)}
        variables |= {layer.entity: sparql.variable(at, len(layers)) for at, layer in enumerate(layers, 1)}
        clues: list[WordedClue] = []
        evidence: list[Evidence] = []
        for position, layer in enumerate(layers, 1):
            for part in (*descriptions(layer), layer):
                own, about = variables[part.entity], wording.mentions[part.entity]
                statements = zip(part.clues + part.spares, wording.statements[part.entity], strict=True)
                for number, (clue, statement) in enumerate(statements):
                    pattern = sparql.clue_pattern(world, clue, own, variables.get(clue.anchor, ""), len(clues) + 1)
                    is_spare = number >= len(part.clues) or any(spare.description is part for spare in layer.spares)
                    text, described = sentence(str(statement)), clue.description and wording.mentions[clue.anchor]
                    worded = self._worded(clue, text, pattern, position)
                    clues.append(replace(worded, spare=is_spare, about=about, described=described or None))
                    evidence.append(clue.stated.evidence if clue.stated else self._fact(position, part.entity, clue))
                if (noun := part.noun) and noun.type >= 0:
                    text = sentence(f"{about[-1]} is {indefinite(noun.word)}")
                    pattern = sparql.type_pattern(world, noun, own, len(clues) + 1)
                    relation, name = world.relations[noun.step // 2].name, world.name(noun.type)
                    clues.append(WordedClue("type", text, pattern, position, relation, given=name, about=about))
        return clues, evidence

    def _is_ambiguous(self, clue: Clue) -> bool:
        others = self._world.confusables(clue.anchor) if clue.kind == "named" else []
        return any(e not in clue.matches for other in others for e in self._world.reached(other, clue.step).tolist())

    def _worded(self, clue: Clue, text: str, pattern: str, position: int) -> WordedClue:
        if stated := clue.stated:
            relation, value = stated.evidence.relation, None if stated.between else stated.evidence.object
            return WordedClue("attribute", text, pattern, position, relation, between=stated.between, value=value)
        return WordedClue(
            kind="range" if clue.kind == "range" else "picture" if clue.picture else "relation",
            text=text,
            sparql=pattern,
            layer=position,
            relation=self._world.relations[clue.step // 2].name,
            role="subject" if self._is_subject(clue) else "object",
            given=self._world.name(clue.anchor) if clue.kind == "named" else None,
            between=clue.bounds if clue.kind == "range" else None,
        )

    def _is_subject(self, clue: Clue) -> bool:
        return clue.kind == "range" or clue.step % 2 == 1 or self._world.relations[clue.step // 2].symmetric

    def _fact(self, position: int, entity: int, clue: Clue) -> Evidence:
        world, relation = self._world, self._world.relations[clue.step // 2]
        if clue.kind == "range":
            other = spell_value(world.values(entity)[clue.step // 2][0], relation.kind == "date")
        else:
            other = world.name(clue.anchor)
        subject, object_ = (world.name(entity), other) if self._is_subject(clue) else (other, world.name(entity))
        return Evidence(position, subject, relation.name, object_)

    def _pictured(
        self, position: int, entity: int, kind: str, name: str, credit: str | None, sources: tuple[Source, ...] = ()
    ) -> Evidence:
        file = f"{EVIDENCE_FOLDER}/{name}"
        return Evidence(position, self._world.name(entity), kind, None, file, credit or None, sources)


def _proposed(sight: Sight) -> Proposal:
    """The grammar has its own ways to ask for a colour."""
    picture, aliases = sight.picture, COLOUR_ALIASES[sight.colour]
    return Proposal("", sight.colour, aliases, sight.attribute, picture.kind, picture.file.name, picture.credit)


def spell_value(value: float, is_date: bool) -> str:
    """A number in full, or a date as far as it is known."""
    if not is_date:
        return repr(value).removesuffix(".0")
    year, *rest = unpack_date(value)
    return "-".join([str(year), *(f"{part:02}" for part in rest if part)])
