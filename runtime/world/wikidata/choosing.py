"""Which entities are studied: a sample of each class, then ring by ring their neighbours, so that chains are long."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import chain, islice
from math import ceil

from ....compiler.sections.wikidata import WikidataSpec
from .endpoint import MOST_ROWS, Endpoint
from .items import Facts, Items
from .ordering import in_turn, spread
from .vocabulary import SUBCLASS, TYPE, is_item

_RINGS = (0.35, 0.65, 0.85, 0.95, 1, 1)
"""The share of the entities that is chosen by the end of each round."""
_LEVELS_DOWN = 6
_MOST_SUBCLASSES = 500
_SCANNED = 200_000
"""Of a class's instances, so that the 12 million humans cost no more than a small class."""
_SMALLER_TRIES = (1, 8, 64, 512)
_MOST_FOLLOWED = 20


def followed(entity: str, facts: Facts, properties: Collection[str]) -> list[tuple[str, str]]:
    """The links that may become clues. A long cast list is thinned out, which bounds the requests."""
    lists = (
        sorted(((property_, value) for value in values if is_item(value)), key=lambda link: spread(entity, link))
        for property_, values in facts.items()
        if property_ in properties
    )
    return list(islice(in_turn(lists), _MOST_FOLLOWED))


class Chooser:
    def __init__(self, endpoint: Endpoint, items: Items, spec: WikidataSpec, least_fame: int) -> None:
        self._endpoint, self._items, self._spec, self._least_fame = endpoint, items, spec, least_fame
        self.empty_classes: list[str] = []

    async def study(self, properties: Collection[str], clues: Collection[str]) -> dict[str, Facts]:
        """The chosen entities, each with its facts of `properties`. Only `clues` are followed."""
        samples = {class_: await self._sample(class_) for class_ in self._spec.classes}
        self.empty_classes = [class_ for class_, sample in samples.items() if not sample]
        seeds, tried = in_turn(samples.values()), set[str]()
        studied: dict[str, Facts] = {}
        mentions: dict[str, Counter[str]] = defaultdict(Counter)
        for share in _RINGS:
            near = in_turn(self._best_linked(counts, tried) for _, counts in sorted(mentions.items()))
            fresh = (entity for entity in chain(near, seeds) if entity not in tried)
            chosen = []
            for entity in islice(fresh, ceil(share * self._spec.entities) - len(studied)):
                tried.add(entity)
                chosen.append(entity)
            await self._items.describe(chosen, fully=True)
            found = await self._items.facts(filter(self._is_fit, chosen), properties)
            studied |= found
            links = [link for entity, facts in found.items() for link in followed(entity, facts, clues)]
            await self._items.describe((value for _, value in links), fully=True)
            for property_, value in links:
                mentions[property_][value] += 1
        return studied

    def _is_fit(self, entity: str) -> bool:
        item = self._items.get(entity)
        return item is not None and item.can_be_named and item.sitelinks >= self._least_fame

    def _best_linked(self, mentions: Mapping[str, int], tried: set[str]) -> list[str]:
        fit = (entity for entity in mentions if entity not in tried and self._is_fit(entity))
        return sorted(fit, key=lambda entity: (-mentions[entity], spread(entity)))

    async def _sample(self, class_: str) -> list[str]:
        classes = " ".join(f"wd:{each}" for each in await self._subclasses(class_))
        famous = f"?a wikibase:sitelinks ?n FILTER(?n >= {self._least_fame})" if self._least_fame else ""
        for fewer in _SMALLER_TRIES:
            scan = f"SELECT ?a WHERE {{ VALUES ?c {{ {classes} }} ?a wdt:{TYPE} ?c }} LIMIT {_SCANNED // fewer}"
            most = ceil(min(self._spec.entities, MOST_ROWS) / fewer)
            where = f"SELECT ?a WHERE {{ {{ {scan} }} {famous} }} ORDER BY MD5(STR(?a)) LIMIT {most}"
            if (rows := await self._endpoint.select("?a", where)) is not None:
                return sorted({entity for [entity] in rows if is_item(entity)}, key=spread)
        return []

    async def _subclasses(self, class_: str) -> list[str]:
        """Itself and those nearest below it. A class that was merged is followed to its new id."""
        found = level = [class_]
        for depth in range(_LEVELS_DOWN):
            if not level or len(found) >= _MOST_SUBCLASSES:
                break
            below = f"VALUES ?c {{ {' '.join(f'wd:{each}' for each in level)} }} ?a wdt:{SUBCLASS} ?c"
            below = below if depth else f"{{ ?a wdt:{SUBCLASS} wd:{class_} }} UNION {{ wd:{class_} owl:sameAs ?a }}"
            rows = await self._endpoint.select("?a", f"SELECT ?a WHERE {{ {below} }} LIMIT {10 * _MOST_SUBCLASSES}")
            # The older a class, the lower its number and the more it tends to hold.
            level = sorted({each for [each] in rows or () if is_item(each)} - set(found), key=lambda id_: int(id_[1:]))
            found = found + level
        return found[:_MOST_SUBCLASSES]
