"""Writes a proven chain out as a question: words, SPARQL and evidence."""

import hashlib
from random import Random

from ...compiler.spec import Mode
from ..pictures.attributes import COLOUR_ALIASES
from ..pictures.gallery import Picture
from ..world.draft import unpack_date
from ..world.english import indefinite
from ..world.world import World
from . import sparql
from .chain import Chain, Clue, Sight
from .grammar import Statement, sentence, word
from .leaks import mentions
from .nouns import Nouns
from .question import EVIDENCE_FOLDER, Evidence, Question, WordedClue

CHECKS = ("unique", "no_shortcut", "searchable", "no_leak")
SCOPE = "this world's graph"
_GIVEN = ("named", "picture")


class Composer:
    def __init__(self, world: World, nouns: Nouns) -> None:
        self._world = world
        self._nouns = nouns

    def compose(self, layers: Chain, sight: Sight | None, mode: Mode, domain: str, rng: Random) -> Question | None:
        """None where the words would give something away, or could mean something that the proof does not."""
        if any(self._is_ambiguous(clue) for layer in layers for clue in layer.clues + layer.spares):
            return None
        world, shown = self._world, layers[0].clues[0].picture
        target = layers[-1].entity
        wording = word(world, layers, self._nouns, sight, rng)
        answer, aliases = world.name(target), tuple(world.aliases(target))
        if sight:
            answer, aliases = sight.colour, COLOUR_ALIASES[sight.colour]
        hidden = [layer.entity for layer in layers] + ([shown.entity] if shown else [])
        secrets = [answer, *aliases, *(name for e in hidden for name in (world.name(e), *world.aliases(e)))]
        if mentions(wording.text, secrets):
            return None

        clues: list[WordedClue] = []
        evidence = [self._pictured(0, shown)] if shown else []
        for position, (layer, statements) in enumerate(zip(layers, wording.statements, strict=True), 1):
            variables = sparql.variable(position, len(layers)), sparql.variable(position - 1, len(layers))
            for number, (clue, statement) in enumerate(zip(layer.clues + layer.spares, statements, strict=True)):
                pattern = sparql.clue_pattern(world, clue, *variables, len(clues) + 1)
                clues.append(self._worded(clue, statement, pattern, position, spare=number >= len(layer.clues)))
                evidence.append(self._fact(position, layer.entity, clue))
            if (noun := layer.noun) and noun.type >= 0:
                text = sentence(f"{wording.mentions[position - 1][-1]} is {indefinite(noun.word)}")
                pattern = sparql.type_pattern(world, noun, variables[0], len(clues) + 1)
                relation = world.relations[noun.step // 2].name
                clues.append(WordedClue("type", text, pattern, position, relation, given=world.name(noun.type)))
        if sight:
            evidence.append(self._pictured(len(layers), sight.picture))

        query = sparql.query(clue.sparql for clue in clues)
        given = (world.name(c.anchor) for layer in layers for c in layer.clues + layer.spares if c.kind in _GIVEN)
        return Question(
            id=hashlib.sha256(repr((query, sight and (sight.picture.kind, sight.attribute))).encode()).hexdigest()[:16],
            question=wording.text,
            answer=answer,
            aliases=aliases,
            mode=mode,
            domain=domain,
            depth=len(layers),
            split="train",
            images=(),
            layers=(tuple(dict.fromkeys(given)), *((world.name(layer.entity),) for layer in layers)),
            target=world.iris[target],
            attribute=sight.attribute if sight else None,
            clues=tuple(clues),
            sparql=query,
            checks=dict.fromkeys(CHECKS, True),
            scope=SCOPE,
            gave_way=(),
            evidence=tuple(evidence),
        )

    def _is_ambiguous(self, clue: Clue) -> bool:
        others = self._world.confusables(clue.anchor) if clue.kind == "named" else []
        return any(e not in clue.matches for other in others for e in self._world.reached(other, clue.step).tolist())

    def _worded(self, clue: Clue, statement: Statement, pattern: str, position: int, spare: bool) -> WordedClue:
        relation = self._world.relations[clue.step // 2]
        return WordedClue(
            kind="range" if clue.kind == "range" else "picture" if clue.picture else "relation",
            text=sentence(str(statement)),
            sparql=pattern,
            layer=position,
            relation=relation.name,
            role="subject" if self._is_subject(clue) else "object",
            given=self._world.name(clue.anchor) if clue.kind == "named" else None,
            between=clue.bounds if clue.kind == "range" else None,
            spare=spare,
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

    def _pictured(self, position: int, picture: Picture) -> Evidence:
        file = f"{EVIDENCE_FOLDER}/{picture.file.name}"
        return Evidence(position, self._world.name(picture.entity), picture.kind, None, file, picture.credit or None)


def spell_value(value: float, is_date: bool) -> str:
    """A number in full, or a date as far as it is known."""
    if not is_date:
        return repr(value).removesuffix(".0")
    year, *rest = unpack_date(value)
    return "-".join([str(year), *(f"{part:02}" for part in rest if part)])
