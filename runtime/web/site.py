"""The graph as pages, made on demand. A page of facts holds one relation of one entity. A hub only links to them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..pictures.gallery import Picture
from ..questions.grammar import sentence
from ..world.arrays import Array
from ..world.english import join
from ..world.world import World
from . import titles
from .articles import Articles
from .directory import Directory, shown_name, step_name, steps_of
from .keys import title_keys
from .lexicon import Lexicon
from .lines import Listing
from .passages import snippet
from .paths import ALIKE, NAMESAKES, PICTURE, ROOT, slugs
from .terms import terms
from .values import preposition, spelt
from .web import Hit, Link, Page

HUB, SAME_NAME = -1, -2
"""In the place of a step: an entity's hub, and the list of its namesakes."""
_NAMES_IN_SNIPPET = 5
_TITLES_KEPT = 1024


class Site:
    def __init__(self, world: World, directory: Directory, lexicon: Lexicon, articles: Articles) -> None:
        self._world, self._directory, self._lexicon, self._articles = world, directory, lexicon, articles
        names = (step_name(world, step) for step in range(2 * len(world.relations)))
        self._step_slugs = slugs(names, reserved=[PICTURE])
        self._steps_by_slug = {slug.casefold(): step for step, slug in enumerate(self._step_slugs)}
        self.type_steps = [2 * number for number, relation in enumerate(world.relations) if relation.is_type]
        self.hub_link, self.leads_namesakes = directory.link, directory.leads_namesakes
        self._facts_keys = lru_cache(_TITLES_KEPT)(self._facts_keys_of)

    def holders(self, step: int) -> Array:
        """Entities that have this page."""
        is_link = self._world.relations[step // 2].kind == "link"
        return self._world.holders[step] if is_link else self._world.column(step // 2)[1]

    def ways_to_ask(self) -> dict[int, list[str]]:
        """By step, what a query may add to a name to ask for that page."""
        ways = {SAME_NAME: [titles.of_namesakes("")]}
        for step in range(2 * len(self._world.relations)):
            relation = self._world.relations[step // 2]
            title = titles.of_facts("", relation.name, self._direction(step))
            ways[step] = list(filter(None, [title, relation.name, relation.phrase, relation.reverse_phrase]))
        return ways

    def keys(self, entity: int, step: int) -> list[str]:
        name = self._name(entity)
        if step >= 0:
            return self._facts_keys(name, step)
        return title_keys(name, self._world.aliases(entity) if step == HUB else [titles.of_namesakes(name)])

    def _facts_keys_of(self, name: str, step: int) -> list[str]:
        relation, direction = self._world.relations[step // 2], self._direction(step)
        # As a searcher might put it: "born in Paris".
        phrases = (relation.phrase, relation.reverse_phrase if step % 2 else None)
        other_titles = [phrase.replace("{}", name) for phrase in phrases if phrase]
        if direction == "mutual":
            other_titles.append(f"{name} {relation.name}")
        return title_keys(titles.of_facts(name, relation.name, direction), other_titles, self._wordings(name, step))

    def _wordings(self, name: str, step: int) -> list[str]:
        """A clue with a gap for what this page lists: "… was born in Paris", or "Paris is the birthplace of …"."""
        relation = self._world.relations[step // 2]
        of_entity, of_listed = (relation.phrase, relation.reverse_phrase)[:: -1 if step % 2 else 1]
        if relation.symmetric:
            of_entity = of_listed = relation.phrase
        wordings = (of_entity and f"{name} {of_entity.replace('{}', '')}", of_listed and of_listed.replace("{}", name))
        return [wording for wording in wordings if wording]

    def hit(self, entity: int, step: int, wanted: list[str]) -> Hit:
        if step == SAME_NAME:
            return Hit(self._namesakes_link(entity), self._namesakes_summary(entity))
        if step == HUB:
            return Hit(self.hub_link(entity), snippet(self._hub_summary(entity)))
        link, relation = self._facts_link(entity, step), self._world.relations[step // 2]
        if relation.kind != "link":
            text = "; ".join(spelt(value, relation) for value in self._world.values(entity)[step // 2])
        else:
            members = self._world.reached(entity, step)
            first = self._asked_about(members, wanted, f"{link.text} {relation.phrase}") if len(members) > 1 else []
            shown = list(dict.fromkeys(first + members[:_NAMES_IN_SNIPPET].tolist()))[:_NAMES_IN_SNIPPET]
            names, more = list(map(self._name, shown)), len(members) - _NAMES_IN_SNIPPET
            text = self._stated(entity, step, join(names + [f"{more:,} more"] * (more > 0)), len(members) > 1)
        return Hit(link, snippet(text))

    def _asked_about(self, members: Array, wanted: list[str], heading: str) -> list[int]:
        """Those with the most of the wanted terms, shorter ones first. Terms of the heading ask only for the list."""
        of_heading = terms(heading)
        holding = (self._lexicon.holding(term, members) for term in wanted if term not in of_heading)
        if not (found := [entities for entities in holding if len(entities)]):
            return []
        entities, held = np.unique(np.concatenate(found), return_counts=True)
        best = np.lexsort((self._lexicon.lengths[entities], -held))[:_NAMES_IN_SNIPPET]
        return entities[best].tolist()  # type: ignore[no-any-return]

    def page(self, path: list[str]) -> Page | None:
        is_of_namesakes = len(path) == 2 and path[0] == NAMESAKES
        if (entity := self._directory.entity_at(path[1] if is_of_namesakes else path[0])) is None:
            return None
        has_namesakes = self._directory.has_namesakes(entity)
        if is_of_namesakes:
            return self._namesakes_page(entity) if has_namesakes else None
        page = self._page_of(entity, path[1:])
        return replace(page, namesakes=self._namesakes_link(entity)) if page and has_namesakes else page

    def _page_of(self, entity: int, path: list[str]) -> Page | None:
        if not path:
            return self._hub(entity)
        if len(path) == 1 and (step := self._steps_by_slug.get(path[0])) is not None:
            return self._facts(entity, step) if step in steps_of(self._world, entity) else None
        for picture in self._world.gallery.of(entity):
            if path == [self._picture_slug(picture)]:
                return Page(self.picture_link(picture), picture=picture.file)
            if path == [self._picture_slug(picture), ALIKE]:
                return Page(self.look_alikes_link(picture), lines=list(map(self.hub_link, picture.look_alikes)))
        return None

    def _hub(self, entity: int) -> Page:
        facts = (self._facts_link(entity, step) for step in steps_of(self._world, entity))
        pictures = map(self.picture_link, self._world.gallery.of(entity))
        links = [Link(link.text, link.address) for link in (*facts, *pictures)] + self._articles.about(entity)
        return Page(self.hub_link(entity), self._hub_summary(entity), links)

    def _hub_summary(self, entity: int) -> str:
        parts = {"Type": list(map(self._name, self._types(entity))), "Also called": self._world.aliases(entity)}
        return " ".join(f"{label}: {'; '.join(names)}." for label, names in parts.items() if names)

    def _facts(self, entity: int, step: int) -> Page:
        link, relation = self._facts_link(entity, step), self._world.relations[step // 2]
        if relation.kind != "link":
            values = self._world.values(entity)[step // 2]
            said = join(preposition(value, relation) + spelt(value, relation) for value in values)
            return Page(link, self._stated(entity, step, said), [spelt(value, relation) for value in values])
        members = self._listing(self._world.reached(entity, step))
        said = members[0].text if len(members) == 1 else f"each of these {len(members):,}"
        return Page(link, self._stated(entity, step, said), members)

    def _stated(self, entity: int, step: int, others: str, are_several: bool = False) -> str:
        relation, name = self._world.relations[step // 2], self._name(entity)
        phrase = relation.reverse_phrase if step % 2 else relation.phrase
        if phrase:
            return sentence(f"{name} {phrase.replace('{}', others)}")
        return sentence(f"{'each of ' * are_several}{others} {relation.phrase.replace('{}', name)}")

    def _namesakes_page(self, entity: int) -> Page:
        links = self._listing(np.array(self._world.namesakes(entity), np.int32))
        return Page(self._namesakes_link(entity), self._namesakes_summary(entity), links)

    def _namesakes_summary(self, entity: int) -> str:
        return f"{len(self._world.namesakes(entity)):,} entries have this name."

    def _listing(self, members: Array) -> Listing:
        return Listing(members, self._world.name_numbers, self._directory, self._lexicon)

    def _facts_link(self, entity: int, step: int) -> Link:
        name, address, note = self.hub_link(entity)
        title = titles.of_facts(name, self._world.relations[step // 2].name, self._direction(step))
        return Link(title, f"{address}/{self._step_slugs[step]}", note)

    def _namesakes_link(self, entity: int) -> Link:
        name, address, _ = self.hub_link(self._world.namesakes(entity)[0])
        return Link(titles.of_namesakes(name), f"{ROOT}{NAMESAKES}/{address.removeprefix(ROOT)}")

    def picture_link(self, picture: Picture) -> Link:
        name, address, note = self.hub_link(picture.entity)
        return Link(titles.of_picture(name, picture.kind), f"{address}/{self._picture_slug(picture)}", note)

    def look_alikes_link(self, picture: Picture) -> Link:
        return Link(titles.LOOK_ALIKES, f"{self.picture_link(picture).address}/{ALIKE}")

    def _picture_slug(self, picture: Picture) -> str:
        place = picture.number - self._world.gallery.of(picture.entity)[0].number
        return f"{PICTURE}-{place + 1}" if place else PICTURE

    def _name(self, entity: int) -> str:
        return shown_name(self._world, entity)

    def _types(self, entity: int) -> list[int]:
        return [type_ for step in self.type_steps for type_ in self._world.reached(entity, step).tolist()]

    def _direction(self, step: int) -> titles.Direction:
        return "backward" if step % 2 else "mutual" if self._world.relations[step // 2].symmetric else "forward"
