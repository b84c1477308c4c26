"""The built-in wording: a short sentence or two for each layer, in the order in which they are solved.

Hidden entities go by a noun and a letter ("city B"), since "that city" is ambiguous once a sentence names another.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ..pictures.attributes import QUESTIONS
from ..pictures.gallery import Picture
from ..pictures.kinds import belongs_to_entity, is_flag, is_work
from ..world.english import join, spell_number, spell_year, with_article
from ..world.world import World
from .chain import Chain, Clue, Proposal, Sight, all_layers
from .nouns import Nouns, names_person

NEUTRAL_NOUN = "entity"
LETTERS = "ABCDEFGHJKLMN"
_ASKING = ("Identify {}.", "What is the name of {}?", "Name {}.")
_ROLE = re.compile(r"is (?:the|an?) (.+) of \{\}")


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
    mentions: dict[int, str]
    """What each hidden entity is called."""
    statements: dict[int, list[Statement]]
    """By hidden entity, one for each clue and spare clue."""


def word(world: World, chain: Chain, nouns: Nouns, sight: Sight | Proposal | None, rng: Random) -> Wording:
    letters = iter(LETTERS)
    opening = []
    mentions: dict[int, str] = {}
    statements: dict[int, list[Statement]] = {}
    if picture := chain[0].clues[0].picture:
        mentions[picture.entity] = shown = f"{_noun_for(picture, nouns)} {next(letters)}"
        opening.append(f"The picture shows {_picture_of(shown, picture.kind)}.")
    layers = all_layers(chain)
    onward = {clue.anchor: clue.step for layer in layers for clue in layer.clues + layer.spares}
    for layer in layers:
        is_last, clues = layer is layers[-1], layer.clues + layer.spares
        # What the next link implies holds for every rival that gets that far, so the proof has no need of it.
        noun = layer.noun.word if layer.noun else not is_last and nouns.implied_by(onward[layer.entity])
        mentions[layer.entity] = hidden = f"{noun or NEUTRAL_NOUN} {next(letters)}"
        is_asked_alone = is_last and not sight and len(clues) == 1
        statements[layer.entity] = [
            _statement(world, nouns, clue, hidden, mentions.get(clue.anchor, ""), is_asked_alone) for clue in clues
        ]
    target, told = mentions[chain[-1].entity], list(statements.values())
    if isinstance(sight, Proposal):
        asked = _capitalised(sight.asking.replace("{}", target))
    elif sight:
        asked = _about_picture(target, sight, rng)
    elif direct := _direct_question(target, told[-1], rng):
        told, asked = told[:-1], direct
    else:
        asked = rng.choice(_ASKING).replace("{}", target)
    return Wording(" ".join([*opening, *_sentences(told), asked]), mentions, statements)


def _direct_question(target: str, statements: Sequence[Statement], rng: Random) -> str | None:
    noun, (first, *others) = target[:-2], statements
    if any(statement.subject != target for statement in statements):
        return None
    role = _ROLE.fullmatch(first.phrase)
    if not others and (_defines(first.phrase, noun) or (role and noun == NEUTRAL_NOUN)):
        asking = "Who" if names_person(role[1] if role else noun) else "What"
        # "An official currency" would suggest a choice, and the proof shows that there is one.
        return f"{asking} {re.sub('^is an? ', 'is the ', _predicates(statements))}?"
    return f"Which {noun} {_predicates(statements)}?" if rng.random() < 0.8 else None


def _about_picture(target: str, sight: Sight, rng: Random) -> str:
    kind = sight.picture.kind
    is_called_by_kind = belongs_to_entity(kind) or target.startswith(kind)
    seen = _picture_of(target, kind) if is_called_by_kind else f"the {kind} {target[-1]}"
    return rng.choice(QUESTIONS[sight.attribute]).replace("{}", seen)


def _noun_for(picture: Picture, nouns: Nouns) -> str:
    if is_work(picture.kind):
        return nouns.shared_by(picture.look_alikes) or picture.kind
    return nouns.common_to(picture.look_alikes) or ("place" if is_flag(picture.kind) else NEUTRAL_NOUN)


def _picture_of(mention: str, kind: str) -> str:
    return f"the {kind} of {mention}" if belongs_to_entity(kind) else mention


def _statement(world: World, nouns: Nouns, clue: Clue, hidden: str, before: str, is_asked_alone: bool) -> Statement:
    """With the hidden entity as subject, where the relation has a phrase for that which does not repeat its noun."""
    if clue.stated:
        return Statement(hidden, clue.stated.phrase, "{}")
    relation = world.relations[clue.step // 2]
    if clue.kind == "range":
        return Statement(hidden, relation.phrase, spell_range(relation.kind, relation.unit or "", clue.bounds))
    anchor = _unrepeated(before, relation.phrase) if clue.step % 2 else before
    if clue.kind == "named":
        anchor = with_article(world.name(clue.anchor), nouns.common_to(tuple(world.namesakes(clue.anchor))))
    if clue.step % 2 or relation.symmetric:
        return Statement(hidden, relation.phrase, anchor)
    if relation.reverse_phrase and (is_asked_alone or not _defines(relation.reverse_phrase, hidden[:-2])):
        return Statement(hidden, relation.reverse_phrase, anchor)
    if relation.reverse_phrase and (letter := _unrepeated(hidden, relation.phrase)) != hidden:
        return Statement(letter, relation.reverse_phrase, anchor)
    return Statement(anchor, relation.phrase, hidden)


def _unrepeated(mention: str, phrase: str) -> str:
    """The letter alone, where the phrase says the noun: not "has studio A as studio"."""
    is_said = re.search(rf"\{{\}} as (.* )?{re.escape(mention[:-2])}$", phrase)
    return mention[-1:] if is_said else mention


def spell_range(kind: str, unit: str, bounds: tuple[float, float]) -> str:
    low, high = (spell_year(int(bound)) if kind == "date" else spell_number(bound) for bound in bounds)
    if unit and unicodedata.category(unit[-1]) == "Sc":
        return f"between {unit}{low} and {unit}{high}"
    return f"between {low} and {high}{unit if unit in ('', '%') else ' ' + unit}"


def _defines(phrase: str, noun: str) -> bool:
    """As in "is the continent of {}", said of a continent."""
    return phrase.startswith(("is the ", "is a ", "is an ")) and f"{noun} " in phrase.partition("{}")[0]


def _sentences(layers: Sequence[Sequence[Statement]]) -> list[str]:
    """One for each subject in each layer. A short one takes in the next, where that has the same subject."""
    groups: list[list[Statement]] = []
    for statements in layers:
        for subject in dict.fromkeys(statement.subject for statement in statements):
            said = [statement for statement in statements if statement.subject == subject]
            if groups and groups[-1][0].subject == subject and len(groups[-1]) + len(said) == 2:
                groups[-1] += said
            else:
                groups.append(said)
    return [sentence(f"{said[0].subject} {_predicates(said)}") for said in groups]


def sentence(words: str) -> str:
    """A name such as "Acme Inc." keeps its one full stop."""
    return _capitalised(words) + ("" if words.endswith(".") else ".")


def _capitalised(words: str) -> str:
    """A name such as "eBay" or "e17" keeps its case."""
    first_word = words.partition(" ")[0]
    opening = words[0].upper() if first_word.islower() and not re.search(r"\d", first_word) else words[0]
    return opening + words[1:]


def _predicates(statements: Sequence[Statement]) -> str:
    objects: dict[str, list[str]] = {}
    for statement in statements:
        objects.setdefault(statement.phrase, []).append(statement.object)
    predicates = []
    for phrase, named in objects.items():
        if len(named) > 1 and "{} as " not in phrase:
            predicates.append(phrase.replace("{}", "both " * (len(named) == 2) + join(named)))
        else:
            predicates += [phrase.replace("{}", name) for name in named]
    # Where a part has an "and" of its own, a comma shows where it ends.
    if len(predicates) > 1 and " and " in predicates[-2]:
        return ", ".join(predicates[:-1]) + ", and " + predicates[-1]
    return join(predicates)
