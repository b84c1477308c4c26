"""Ranks the site's pages for a query. They are too many to index, so they are found from the entities that it names.

A page scores for the terms that it accounts for: by its entity's name or alias, by the words of its relation, and by
a name that it lists.
"""

from collections.abc import Iterator
from functools import cached_property
from heapq import nlargest
from itertools import islice, takewhile
from math import inf
from typing import NamedTuple

import numpy as np

from ..world.arrays import Array, distinct, runs
from ..world.world import World
from .directory import steps_of
from .lexicon import WHOLE, Lexicon, shared
from .query import UNTITLED, Query, fit_of
from .site import HUB, SAME_NAME, Site

_MOST_WHOLE_NAMES, _MOST_PARTS_OF_NAMES = 12, 4
"""Sets of a query's terms that are taken for a name."""
_MOST_NAMESAKES, _PARTS_PER_HIT = 200, 3
"""Entities that are tried for each such set."""
_MOST_FOLLOWED = 3
"""Of the entities that the same terms name, those whose links are followed. The rest are met at the other end."""
_SHORT_LIST = 24
"""Quicker to read through than to search."""
_AS_ALIAS, _AS_LISTED = 0.95, 0.85


class Ranked(NamedTuple):
    """The least is the best."""

    closeness: int
    cost: float
    """The score negated, or 0 where the query is its title, so that those go by `order`."""
    order: tuple[int, ...]
    number: int
    """Of an entity or an article."""
    step: int


class _Group(NamedTuple):
    """Places in the matches, of labels that have the same terms of the query."""

    cost: float
    mask: int
    places: Array


class _Named(NamedTuple):
    entity: int
    mask: int
    fit: float
    """1 for a name in full, and less for an alias or a part."""
    is_whole: bool
    fame: int


class Ranking:
    def __init__(self, world: World, site: Site, lexicon: Lexicon, query: Query, limit: int) -> None:
        self._world, self._site, self._query, self._limit = world, site, query, limit
        self._matches = lexicon.matches(query.in_names, query.stop_words)
        self._in_names = sum(query.in_names.values())
        self._met: list[tuple[_Named, list[int]]] = []
        """Each with its steps."""
        self._ranked: dict[tuple[int, int], Ranked] = {}

    def best(self) -> list[Ranked]:
        """The likeliest entities come first, and set the score that the others have to be able to reach."""
        likely, unlikely = self._groups()
        for group in likely:
            for named in self._named(group[:_MOST_FOLLOWED]):
                self._rank_asked(named, self._listed(named))
        self._rank_the_rest()
        if any(page.closeness != UNTITLED for page in self._ranked.values()):
            # They only fill the list.
            unlikely = [group[: max(_MOST_FOLLOWED, self._limit - len(self._ranked))] for group in unlikely]
        for group in [*(group[_MOST_FOLLOWED:] for group in likely if len(group) > _MOST_FOLLOWED), *unlikely]:
            for named in self._with_a_chance(group):
                self._rank_asked(named, {})
        self._rank_the_rest()
        if not self._ranked:
            self._rank_by_relation_alone()
        return sorted(self._ranked.values())[: self._limit]

    def _groups(self) -> tuple[list[Array], list[Array]]:
        """The likely and the unlikely, best first. Parts of names are unlikely if a whole name has their terms."""
        _, _, masks, shares, fames = self._matches
        if not len(masks):
            return [], []
        # Namesakes stay in order. Parts of names go by much the same sum as their pages will.
        order = np.lexsort((np.where(shares == WHOLE, -2 * WHOLE, -shares // 3 - fames), masks))
        starts, sizes = runs(masks[order], shares[order] == WHOLE)
        wholes, parts = list[_Group](), list[_Group]()
        for start, size in zip(starts.tolist(), sizes.tolist(), strict=True):
            mask, share = masks.item(first := order.item(start)), shares.item(first)
            found, most = (wholes, _MOST_NAMESAKES) if share == WHOLE else (parts, _PARTS_PER_HIT * self._limit)
            cost = -self._query.weight(mask) * fit_of(share / WHOLE)
            found.append(_Group(cost, mask, order[start : start + min(size, most)]))
        wholes = sorted(wholes)[:_MOST_WHOLE_NAMES]
        likely, unlikely = list[Array](), list[Array]()
        for _, mask, places in sorted(parts):
            (unlikely if any(not mask & ~whole.mask for whole in wholes) else likely).append(places)
        return [whole.places for whole in wholes] + likely[:_MOST_PARTS_OF_NAMES], unlikely[:_MOST_PARTS_OF_NAMES]

    def _named(self, places: Array) -> Iterator[_Named]:
        columns = [column[places].tolist() for column in self._matches]
        for label, entity, mask, share, fame in zip(*columns, strict=True):
            fit = fit_of(share / WHOLE) * (1 if label == entity else _AS_ALIAS)
            yield _Named(entity, mask, fit, share == WHOLE, fame)

    def _with_a_chance(self, group: Array) -> Iterator[_Named]:
        """Those with a page that could be a hit, if it had every word of a relation in the query."""
        if len(self._ranked) < self._limit:
            return self._named(group)
        query, last = self._query, sorted(self._ranked.values())[self._limit - 1]
        least = -last.cost if last.closeness == UNTITLED else inf
        most = query.weight(self._matches.masks.item(group[0]) | query.relation_mask)
        named = self._named(group)
        return takewhile(lambda one: one.is_whole or query.is_cut or most * one.fit + one.fame >= least, named)

    @cached_property
    def _places(self) -> dict[int, int]:
        """By entity, its best label's place in the matches."""
        _, entities, masks, shares, _ = self._matches
        order = np.lexsort((shares, np.bitwise_count(masks)))
        return dict(zip(entities[order].tolist(), order.tolist(), strict=True))

    @cached_property
    def _entities(self) -> Array:
        return distinct(self._matches.entities)

    def _listed(self, named: _Named) -> dict[int, list[_Named]]:
        """By step, the entities that it leads to and that other terms name. Their pages that lead back are ranked."""
        listed = {}
        for step, members in self._world.links(named.entity) if named.mask and self._in_names & ~named.mask else ():
            some = members if len(members) <= _SHORT_LIST else shared(members, self._entities)
            if places := [self._places[member] for member in some.tolist() if member in self._places]:
                others = (other for other in self._named(np.array(places)) if other.mask & ~named.mask)
                listed[step] = nlargest(self._limit, others, lambda other: self._by_name(other, named.mask))
                for other in listed[step]:
                    self._rank(other, self._world.reverse[step], [named])
        return listed

    def _rank_asked(self, named: _Named, listed: dict[int, list[_Named]]) -> None:
        """Its hub, and those of its pages that the query says more of."""
        if self._site.leads_namesakes(named.entity):
            self._rank(named, SAME_NAME, [])
        self._rank(named, HUB, [type_ for step in self._site.type_steps for type_ in listed.get(step, ())])
        steps = steps_of(self._world, named.entity)
        for step in steps:
            if step in self._query.by_step or step in listed:
                self._rank(named, step, listed.get(step, []))
        self._met.append((named, steps))

    def _rank_the_rest(self) -> None:
        """Each other page scores no more than its entity's hub, so only those of the best few can be hits."""
        best = nlargest(self._limit, self._met, lambda met: self._by_name(met[0], 0) + met[0].fame)
        rest = ((named, step) for named, steps in best for step in steps if (named.entity, step) not in self._ranked)
        for named, step in islice(rest, self._limit):
            self._rank(named, step, [])
        self._met = []

    def _rank_by_relation_alone(self) -> None:
        query = self._query
        if steps := [step for step, mask in query.by_step.items() if mask and step >= 0]:
            step = max(steps, key=lambda step: (query.score_of_step(step, 0), -step))
            for entity in self._site.holders(step)[: self._limit].tolist():
                self._rank(_Named(entity, 0, 1, False, 0), step, [])

    def _rank(self, named: _Named, step: int, listed: list[_Named]) -> None:
        query, entity, closeness = self._query, named.entity, UNTITLED
        said, is_asked = named.mask | query.by_step.get(step, 0), step < 0 or step in query.by_step
        if is_asked and not query.word_mask & ~said and (named.is_whole or query.is_cut):
            closeness = query.closeness(self._site.keys(entity, step))
        score = self._by_name(named, 0) + named.fit * query.score_of_step(step, named.mask)
        if listed:
            score += _AS_LISTED * max(self._by_name(other, said) for other in listed)
        if score or closeness != UNTITLED:
            order = min(step, 0), entity, step % 2, step
            new = Ranked(closeness, -score - named.fame if closeness == UNTITLED else 0, order, entity, step)
            self._ranked[entity, step] = min(new, self._ranked.get((entity, step), new))

    def _by_name(self, named: _Named, taken: int) -> float:
        return self._query.weight(named.mask & ~taken) * named.fit
