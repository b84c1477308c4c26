"""The built-in wording: a short sentence or two for each layer, in the order in which they are solved.

Hidden entities go by a noun and a letter ("city B"), since "that city" is ambiguous once a sentence names another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from random import Random

from ..pictures.attributes import QUESTIONS
from ..world.english import join, spell_number, spell_year, with_article
from ..world.world import World
from .chain import Chain, Clue, Sight
from .nouns import Nouns

NEUTRAL_NOUN = "entity"
_LETTERS = "ABCDEFGHJ"
_ASKING = ("Which {noun} is {letter}?", "What is the name of {noun} {letter}?", "Name {noun} {letter}.")
_OF_ITS_ENTITY = frozenset(
    {"badge", "coat of arms", "cover", "crest", "emblem", "ensign", "flag", "icon", "logo", "map", "poster", "seal"}
    | {"signature", "symbol"}
)
"""Kinds of picture that belong to an entity, where a painting or a photo shows the entity itself."""


@dataclass(frozen=True, slots=True)
class Statement:
    subject: str
    phrase: str
    object: str

    def __str__(self) -> str:
        return f"{self.subject} {self.phrase.replace('{}', self.object)}"


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    mentions: list[str]
    """What each layer's entity is called."""
    statements: list[list[Statement]]
    """By layer, one for each clue and spare clue."""


def word(world: World, chain: Chain, nouns: Nouns, sight: Sight | None, rng: Random) -> Wording:
    letters = iter(_LETTERS)
    sentences, mentions, statements = [], [], []
    before = ""
    if picture := chain[0].clues[0].picture:
        before = f"{nouns.shared_by(picture.look_alikes) or _noun_for(picture.kind)} {next(letters)}"
        sentences.append(f"The picture shows {_picture_of(before, picture.kind)}.")
    for layer, following in zip_longest(chain, chain[1:]):
        # What the next link implies holds for every rival that gets that far, so the proof has no need of it.
        noun = layer.noun.word if layer.noun else following and nouns.implied_by(following.clues[0].step)
        noun, letter = noun or NEUTRAL_NOUN, next(letters)
        hidden = f"{noun} {letter}"
        stated = [_statement(world, clue, hidden, before) for clue in layer.clues + layer.spares]
        about_it = [statement for statement in stated if statement.subject is hidden]
        if following or sight:
            sentences += _sentences(stated)
        elif len(about_it) == len(stated) and rng.random() < 0.8:
            sentences.append(f"Which {noun} {_predicates(stated)}?")
        else:
            sentences += [*_sentences(stated), rng.choice(_ASKING).format(noun=noun, letter=letter)]
        mentions.append(hidden)
        statements.append(stated)
        before = hidden
    if sight:
        kind = sight.picture.kind
        seen = (
            _picture_of(before, kind) if kind in _OF_ITS_ENTITY or before.startswith(kind) else f"the {kind} {letter}"
        )
        sentences.append(rng.choice(QUESTIONS[sight.attribute]).replace("{}", seen))
    return Wording(" ".join(sentences), mentions, statements)


def _noun_for(kind: str) -> str:
    return "place" if kind == "flag" else kind if kind in ("painting", "artwork", "stamp") else NEUTRAL_NOUN


def _picture_of(mention: str, kind: str) -> str:
    return f"the {kind} of {mention}" if kind in _OF_ITS_ENTITY else mention


def _statement(world: World, clue: Clue, hidden: str, before: str) -> Statement:
    """With the hidden entity as its subject, wherever the relation has a phrase for that."""
    relation = world.relations[clue.step // 2]
    if clue.kind == "range":
        low, high = (spell_year(int(b)) if relation.kind == "date" else spell_number(b) for b in clue.bounds)
        unit = "" if not relation.unit else relation.unit if relation.unit == "%" else f" {relation.unit}"
        return Statement(hidden, relation.phrase, f"between {low} and {high}{unit}")
    anchor = with_article(world.name(clue.anchor)) if clue.kind == "named" else before
    if clue.step % 2 or relation.symmetric:
        return Statement(hidden, relation.phrase, anchor)
    if relation.reverse_phrase:
        return Statement(hidden, relation.reverse_phrase, anchor)
    return Statement(anchor, relation.phrase, hidden)


def _sentences(statements: Sequence[Statement]) -> list[str]:
    by_subject: dict[str, list[Statement]] = {}
    for statement in statements:
        by_subject.setdefault(statement.subject, []).append(statement)
    return [sentence(f"{subject} {_predicates(said)}") for subject, said in by_subject.items()]


def sentence(words: str) -> str:
    """A name such as "eBay" keeps its case, and one such as "Acme Inc." its one full stop."""
    first_word = words.partition(" ")[0]
    opening = words[0].upper() if first_word.islower() else words[0]
    return opening + words[1:] + ("" if words.endswith(".") else ".")


def _predicates(statements: Sequence[Statement]) -> str:
    objects: dict[str, list[str]] = {}
    for statement in statements:
        objects.setdefault(statement.phrase, []).append(statement.object)
    predicates = []
    for phrase, named in objects.items():
        if len(named) > 1 and phrase.endswith("{}"):
            predicates.append(phrase.replace("{}", "both " * (len(named) == 2) + join(named)))
        else:
            predicates += [phrase.replace("{}", name) for name in named]
    # Where a part has an "and" of its own, a comma shows where it ends.
    if len(predicates) > 1 and " and " in predicates[-2]:
        return ", ".join(predicates[:-1]) + ", and " + predicates[-1]
    return join(predicates)
