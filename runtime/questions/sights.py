"""Which pictures may be shown with a question, and which colours in them may be asked for."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..pictures.attributes import COLOUR_ALIASES
from ..pictures.gallery import Picture
from ..pictures.kinds import always_shows_face, is_work, never_shows_face
from ..world.accents import fold
from ..world.world import World
from .chain import Sight
from .nouns import Nouns

COLOUR_OF = {alias.split()[-1]: colour for colour, aliases in COLOUR_ALIASES.items() for alias in (colour, *aliases)}
_COLOUR_WORD = re.compile(rf"\b({'|'.join(COLOUR_OF)})\b")


def showable(world: World, nouns: Nouns, faces: bool) -> dict[int, list[Picture]]:
    """By entity, the pictures that may stand in for its name."""

    def may_be_a_face(picture: Picture) -> bool:
        return always_shows_face(picture.kind) or (
            not never_shows_face(picture.kind) and nouns.is_person(picture.entity)
        )

    shown: dict[int, list[Picture]] = {}
    for picture in world.gallery.pictures:
        if faces or not may_be_a_face(picture):
            shown.setdefault(picture.entity, []).append(picture)
    return shown


def sights(world: World) -> dict[int, list[Sight]]:
    """By entity, what is measured in its only picture of a kind, less what a page or a fact says in words."""
    pictures = [
        picture
        for picture in world.gallery.pictures
        if picture.seen and sum(other.kind == picture.kind for other in world.gallery.of(picture.entity)) == 1
    ]
    stated = set(_stated_in_documents(world, pictures)) | set(_stated_in_facts(world, pictures))
    found: dict[int, list[Sight]] = {}
    for picture in pictures:
        for attribute, colour in sorted(picture.seen.items()):
            if (picture.entity, colour) not in stated:
                found.setdefault(picture.entity, []).append(Sight(picture, attribute, colour))
    return found


def _colours(folded: str) -> set[str]:
    return {COLOUR_OF[word] for word in _COLOUR_WORD.findall(folded)}


def _stated_in_facts(world: World, pictures: list[Picture]) -> Iterator[tuple[int, str]]:
    """A colour as the value of a fact, or in the name of a work."""
    for picture in pictures:
        for step, others in world.links(picture.entity):
            relation = world.relations[step // 2]
            if step % 2 == 0 and not relation.symmetric:
                for name in (fold(world.name(other)) for other in others.tolist()):
                    if name in COLOUR_OF or re.search(f"colou?r|{re.escape(picture.kind)}", fold(relation.name)):
                        yield from ((picture.entity, colour) for colour in _colours(name))
        if is_work(picture.kind):
            yield from ((picture.entity, colour) for colour in _colours(fold(world.name(picture.entity))))


def _stated_in_documents(world: World, pictures: list[Picture]) -> Iterator[tuple[int, str]]:
    """A paragraph with a colour in it that speaks of the picture, on its entity's page or by name."""
    by_first_word: dict[str, list[tuple[str, Picture]]] = defaultdict(list)
    for picture in pictures:
        for name in map(fold, (world.name(picture.entity), *world.aliases(picture.entity))):
            by_first_word[next(iter(re.findall(r"\w+", name)), "")].append((name, picture))
    kinds = {picture.kind for picture in pictures}

    def speaks_of(paragraph: str, kind: str) -> bool:
        return is_work(kind) or kind in paragraph or "colours" in paragraph or "colors" in paragraph

    for document in world.documents():
        own = [picture for entity in document.about for picture in world.gallery.of(entity)]
        for paragraph in document.text.lower().split("\n\n"):
            if any(speaks_of(paragraph, kind) for kind in kinds) and (colours := _colours(paragraph)):
                folded = " ".join(fold(f"{document.title} {paragraph}").split())
                words = set(re.findall(r"\w+", folded))
                named = [picture for word in words for name, picture in by_first_word.get(word, ()) if name in folded]
                for picture in own + named:
                    if speaks_of(paragraph, picture.kind):
                        yield from ((picture.entity, colour) for colour in colours)
