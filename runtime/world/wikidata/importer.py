"""Fills a draft from Wikidata. It depends on the spec and the replies alone, so a second run asks the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from ....compiler.errors import BadInput
from ....compiler.sections.wikidata import CLASSES, WikidataSpec
from ....compiler.sections.world import RelationSpec
from ...questions.proving.prover import MOST_LOOKED_UP
from ...services import Services
from ..catalogue import known_name
from ..draft import Draft
from ..excerpt import DraftExcerpt, SetId
from ..relations import Kind, Relation
from ..traits import resolve_relations
from .choosing import Chooser, followed
from .commons import Commons, wanted_pictures
from .endpoint import Endpoint
from .items import Facts, Items
from .lookups import Lookups
from .needs import picture_needs
from .ordering import in_turn, spread
from .sets import Sets
from .twins import namesakes, sharers
from .values import read_values
from .vocabulary import (
    DATES,
    DIRECT,
    ENTITY,
    FOR_DOMAINS,
    LASTING,
    PICTURE_KINDS,
    PRESENT,
    SITELINKS,
    SUBCLASS,
    TYPE,
    UNITS,
    is_item,
)

SCOPE = "all of Wikidata's truthy statements, as they were when imported"
_KEYS = ("world", "wikidata")
_RIVALS_PER_ENTITY = 8
_VALUES = DATES | UNITS.keys()


class Importer:
    def __init__(self, services: Services, spec: WikidataSpec, on_request: Callable[[], None]) -> None:
        self._services, self._source, self._spec, self._on_request = services, services.source, spec, on_request
        language = self._source.spec.world.language.lower()
        if not re.fullmatch("[a-z]{2,3}(-[a-z0-9]+)*", language):
            hint = "such as en, de or zh-hans"
            raise BadInput(self._source.problem(("world", "language"), "Wikidata takes a language's code", hint))
        self._endpoint = Endpoint(services.http, spec.endpoint, on_request)
        self._lookups, self._items = Lookups(self._endpoint, spec.largest_set), Items(self._endpoint, language)
        self._excerpt = DraftExcerpt(SCOPE, {"entity": ENTITY, "relation": DIRECT}, [])
        self._draft = Draft(credits=["Wikidata contributors, CC0"], excerpt=self._excerpt)

    async def draft(self) -> Draft:
        links = [it for it in await self._relations() if it.kind == "link" and it.id not in (TYPE, SUBCLASS)]
        sets = Sets(self._lookups, self._items, (it for it in links if it.clue), self._spec.largest_set)
        clues = _properties(sets.relations.values())
        studied = await self._study(_properties(links), clues)
        whole = await self._read_sets(sets, studied, clues)
        members = [sets.members(whole[set_]) for set_ in sorted(whole, key=spread)]
        await self._read_rivals(studied, members, clues)
        await self._read_values(studied, members)
        await self._items.climb({type_ for entity in studied for type_ in self._items[entity].types})
        await self._read_starts(sets, set(whole), await self._read_pictures(studied))
        for entity, facts in studied.items():
            for id_ in _properties(links) - clues:
                for value in filter(is_item, facts.get(id_, ())):
                    self._draft.link(entity, id_, value)
        await self._name_all()
        self._settle_losses()
        return self._draft

    def _settle_losses(self) -> None:
        endpoint = self._endpoint
        if not self._excerpt.whole["name"]:
            endpoint.take_the_blame()
        endpoint.confirm_losses()
        if endpoint.lost:
            self._draft.notes.append(
                f"the endpoint failed on {endpoint.lost:,} look-ups, which make no clues; a new store asks them again"
            )

    async def _relations(self) -> list[Relation]:
        """With the traits that the index will give them, which say how a set must be looked up."""
        draft, extra = self._draft, set(self._spec.properties) - _VALUES - PICTURE_KINDS.keys()
        await self._items.describe((id_ for id_ in extra if not known_name(id_)), fully=False)
        draft.labels |= {id_: item.name for id_, item in self._items.items() if item.name} | {SITELINKS: "sitelinks"}
        draft.described |= {id_: RelationSpec(clue=False) for id_ in {SITELINKS, *FOR_DOMAINS} - extra}
        draft.described |= {id_: RelationSpec(unit=unit) for id_, (_, unit) in UNITS.items()}
        draft.described[SUBCLASS] = RelationSpec(clue=False, transitive=False)
        kinds: dict[str, Kind] = dict.fromkeys({TYPE, SUBCLASS, *LASTING, *PRESENT, *FOR_DOMAINS, *extra}, "link")
        kinds |= dict.fromkeys(DATES, "date")
        kinds |= dict.fromkeys([SITELINKS, *UNITS], "number")
        names = {id_: draft.labels.get(id_) or known_name(id_) or id_ for id_ in kinds}
        given, many = self._source.spec.relations, dict.fromkeys(kinds, False)
        return resolve_relations(names, kinds, many, draft.described, given, self._source.problem, draft.namespaces)

    async def _study(self, links: set[str], clues: set[str]) -> dict[str, Facts]:
        spec, draft = self._spec, self._draft
        has_fame = await self._endpoint.select("?a", "SELECT ?a WHERE { ?a wikibase:sitelinks ?n } LIMIT 1") != []
        chooser = Chooser(self._endpoint, self._items, spec, spec.sitelinks * has_fame)
        studied = await chooser.study(links | _VALUES | PICTURE_KINDS.keys(), clues)
        if not studied:
            self._endpoint.take_the_blame()
            famous = f", {spec.sitelinks} sitelinks or more" * has_fame
            message = f'the endpoint has no item of these classes with a label in "{self._items.languages[0]}"{famous}'
            hint = "change world.wikidata.classes or sitelinks, or world.language"
            raise BadInput(self._source.problem(_KEYS, message, hint))
        self._excerpt.studied = set(studied)
        if has_fame:
            for entity in studied:
                draft.value(entity, SITELINKS, "number", self._items[entity].sitelinks)
        else:
            draft.notes.append("the endpoint has no sitelinks, so entities were taken whatever their fame")
        if chooser.empty_classes and set(spec.classes) != CLASSES.keys():
            draft.notes.append(f"Wikidata gave no item famous enough for {', '.join(chooser.empty_classes)}")
        stated = {id_ for facts in studied.values() for id_, values in facts.items() if any(map(is_item, values))}
        if unused := sorted(set(spec.properties) - stated - {TYPE, SUBCLASS}):
            draft.notes.append(f"no entity that was studied is linked to an item by {', '.join(unused)}")
        return studied

    async def _read_sets(self, sets: Sets, studied: Mapping[str, Facts], clues: set[str]) -> dict[SetId, list[SetId]]:
        items = self._items
        own = {sets.set_id(entity, id_, False) for entity, facts in studied.items() for id_ in facts.keys() & clues}
        leading_back = {
            sets.set_id(value, id_, True)
            for entity, facts in studied.items()
            for id_, value in _links(entity, facts, clues, studied)
            if value in items and items[value].can_be_named
        }
        found = await sets.whole(own | leading_back)
        # Until a bot mends them, facts still point at the item that was merged away.
        sure = await sets.have_no_twin({set_: items[set_.entity].former_ids for set_ in found})
        whole = {set_: found[set_] for set_ in sure}
        for part in own.union(*whole.values()):
            inverse = sets.relations[part.relation].inverse
            for member in sets.stated[part].sure:
                subject, object_ = (member, part.entity) if part.is_backward else (part.entity, member)
                self._draft.link(subject, part.relation, object_)
                if inverse:  # The index keeps a pair, and so queries ask both ways, only where both have facts.
                    self._draft.link(object_, inverse.id, subject)
        self._excerpt.whole["entity"] = sure
        self._draft.notes.append(
            f"{len(studied):,} entities of Wikidata were studied; {len(sure):,} of their "
            f"{len(own | leading_back):,} sets are held whole, and only those make clues"
        )
        return whole

    async def _read_rivals(self, studied: Mapping[str, Facts], whole: list[set[str]], clues: set[str]) -> None:
        """Where some rivals of each set lead on to. A clue is shown to be needed by a rival that reaches a target."""
        draft, sets_held = self._draft, Counter(member for members in whole for member in members)
        lists = (sorted(members - studied.keys(), key=lambda one: (-sets_held[one], one)) for members in whole)
        rivals = islice(in_turn(lists), _RIVALS_PER_ENTITY * self._spec.entities)
        for rival, facts in (await self._items.facts(rivals, clues)).items():
            for id_, values in facts.items():
                # One is enough of the values that the world would not hold otherwise.
                for value in [one for one in values if one in sets_held or one in studied] or values[:1]:
                    if is_item(value):
                        draft.link(rival, id_, value)

    async def _read_values(self, studied: Mapping[str, Facts], whole: list[set[str]]) -> None:
        """The studied entities' own, and those of their rivals in the sets that are short enough for a range."""
        own = {entity: facts.keys() & _VALUES for entity, facts in studied.items()}
        wanted = {(entity, id_) for entity, ids in own.items() for id_ in ids}
        for members in (members for members in whole if len(members) <= MOST_LOOKED_UP):
            ids = {id_ for member in members for id_ in own.get(member, ())}
            wanted |= {(rival, id_) for rival in members - own.keys() for id_ in ids}
        await read_values(self._lookups, wanted, self._draft)

    async def _read_pictures(self, studied: Mapping[str, Facts]) -> dict[str, list[str]]:
        """Gives the IRIs of each entity's files."""
        files: dict[str, list[str]] = defaultdict(list)
        if needs := picture_needs(self._source.spec):
            commons = Commons(self._services, self._spec, self._on_request)
            found = await commons.fetch(wanted_pictures(studied, self._items, needs, self._spec.pictures), needs.faces)
            for picture in sorted(found):
                self._draft.pictures.append(found[picture])
                files[picture.entity].append(picture.iri)
            self._draft.credits.append("Wikimedia Commons: each picture's author and licence are in the evidence")
            self._draft.notes += [f"pictures {why} were left out: {n:,}" for why, n in sorted(commons.skipped.items())]
        return files

    async def _read_starts(self, sets: Sets, whole: set[SetId], files: Mapping[str, list[str]]) -> None:
        """Which sets a name or a picture leads to beyond doubt."""
        called = await namesakes(self._lookups, self._items, {set_.entity for set_ in whole})
        if whole and not called:
            self._draft.notes.append("the endpoint finds no entity by its own label, so no clue can give a name")
        shown = await sharers(self._lookups, files)
        self._excerpt.whole["name"], self._excerpt.whole["picture"] = [
            await sets.have_no_twin({set_: twins[set_.entity] for set_ in whole if set_.entity in twins})
            for twins in (called, shown)
        ]

    async def _name_all(self) -> None:
        draft, items = self._draft, self._items
        await items.describe(draft.entities, fully=False)
        for entity in [*self._excerpt.studied, *draft.entities]:
            for type_ in items[entity].types if entity in items else ():
                draft.link(entity, TYPE, type_)
        for class_, above in items.superclasses.items():
            for superclass in above:
                draft.link(class_, SUBCLASS, superclass)
        await items.describe(draft.entities, fully=False)
        for entity in draft.entities.keys() & items.keys():
            if items[entity].name:
                draft.labels[entity], draft.aliases[entity] = items[entity].name, items[entity].aliases
        self._excerpt.languages = items.languages_met()


def _properties(relations: Iterable[Relation]) -> set[str]:
    return {one.id for relation in relations for one in (relation, relation.inverse) if one}


def _links(entity: str, facts: Facts, clues: set[str], studied: Mapping[str, Facts]) -> Iterator[tuple[str, str]]:
    yield from followed(entity, facts, clues)
    yield from ((id_, value) for id_ in facts.keys() & clues for value in facts[id_] if value in studied)
