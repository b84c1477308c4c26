"""What items are called, what they are, and what they state."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from .endpoint import Endpoint
from .ordering import packed
from .vocabulary import NO_SUBJECTS, SUBCLASS, TYPE, is_item

Facts = dict[str, list[str]]
"""By property, its truthy values in order: ids and IRIs, with "" for any literal."""

_DESCRIBED_PER_REQUEST = 3000
_FULLY_DESCRIBED_PER_REQUEST = 750
_STUDIED_PER_REQUEST = 400
_LEVELS_UP = 12


@dataclass
class Item:
    labels: dict[str, str] = field(default_factory=dict)
    """By language, the preferred one first."""
    types: set[str] = field(default_factory=set)
    is_redirect: bool = False
    is_known_fully: bool = False
    """Whether the fields below were read, which a mere rival does without."""
    aliases: set[str] = field(default_factory=set)
    sitelinks: int = 0
    former_ids: set[str] = field(default_factory=set)
    """The items that now redirect to it."""

    @property
    def name(self) -> str:
        return next(iter(self.labels.values()), "")

    @property
    def can_be_named(self) -> bool:
        """A query must match its name to the letter, and some engines read a backslash before they parse."""
        is_plain = self.name == " ".join(self.name.split()) and "\\" not in self.name
        return self.is_known_fully and bool(self.name) and is_plain and self.types.isdisjoint(NO_SUBJECTS)


class Items(dict[str, Item]):
    """Those that were read so far. One that the endpoint cannot answer for is absent."""

    def __init__(self, endpoint: Endpoint, language: str) -> None:
        super().__init__()
        self._endpoint = endpoint
        self.languages = list(dict.fromkeys([language, "mul", ""]))
        self.superclasses: dict[str, set[str]] = {}

    def languages_met(self) -> list[str]:
        met = {language for item in self.values() for language in item.labels}
        return [language for language in self.languages if language in met]

    async def describe(self, ids: Iterable[str], fully: bool) -> None:
        tags = ", ".join(f'"{language}"' for language in self.languages)
        patterns = {
            "label": f"?a rdfs:label ?label FILTER(LANG(?label) IN ({tags}))",
            "type": f"?a wdt:{TYPE} ?type",
            "current": "?a owl:sameAs ?current",
        }
        if fully:
            patterns |= {
                "alias": f"?a skos:altLabel ?alias FILTER(LANG(?alias) IN ({tags}))",
                "sitelinks": "?a wikibase:sitelinks ?sitelinks",
                "former": "?former owl:sameAs ?a",
            }
        wanted = sorted({id_ for id_ in ids if id_ not in self or fully > self[id_].is_known_fully})

        def where(batch: Sequence[str]) -> str:
            values = _values(batch)
            return "\nUNION ".join(
                f"{{ SELECT ?a ?{name} WHERE {{ {values} {one} }} }}" for name, one in patterns.items()
            )

        columns = "?a " + " ".join(f"?{name}" for name in patterns)
        batches = packed(wanted, _FULLY_DESCRIBED_PER_REQUEST if fully else _DESCRIBED_PER_REQUEST)
        answer = await self._endpoint.ask(columns, batches, where)
        lost = set(answer.lost)
        found = {id_: Item(is_known_fully=fully) for id_ in wanted if id_ not in lost}
        for id_, *terms in answer.rows:
            _note(found[id_], *terms)
        for item in found.values():
            item.labels = {language: item.labels[language] for language in self.languages if language in item.labels}
        self.update(found)

    async def facts(self, ids: Iterable[str], properties: Collection[str]) -> dict[str, Facts]:
        listed, wanted = ", ".join(f"wdt:{id_}" for id_ in sorted(properties)), sorted(ids)
        answer = await self._endpoint.ask(
            "?a ?p ?m",
            packed(wanted, _STUDIED_PER_REQUEST),
            lambda batch: f"{_values(batch)} ?a ?p ?m FILTER(?p IN ({listed}))",
        )
        facts: dict[str, Facts] = {id_: {} for id_ in sorted(set(wanted) - set(answer.lost))}
        for id_, property_, value in sorted((a, p, m if isinstance(m, str) else "") for a, p, m in answer.rows):
            facts[id_].setdefault(property_, []).append(value)
        return facts

    async def climb(self, classes: set[str]) -> None:
        """Reads the classes above these a level at a time, since a property path has no bound."""
        for _ in range(_LEVELS_UP):
            level = sorted(classes - self.superclasses.keys())
            answer = await self._endpoint.ask(
                "?a ?m", packed(level, _DESCRIBED_PER_REQUEST), lambda batch: f"{_values(batch)} ?a wdt:{SUBCLASS} ?m"
            )
            self.superclasses |= {id_: set() for id_ in level}
            classes = {above for _, above in answer.rows if is_item(above)}
            for id_, above in answer.rows:
                self.superclasses[id_] |= classes & {above}

    def classes_of(self, id_: str) -> set[str]:
        found, level = set[str](), self[id_].types
        while level:
            found |= level
            level = {above for class_ in level for above in self.superclasses.get(class_, ())} - found
        return found


def _values(ids: Sequence[str]) -> str:
    return f"VALUES ?a {{ {' '.join(f'wd:{id_}' for id_ in ids)} }}"


def _note(
    item: Item,
    label: tuple[str, str] | None,
    type_: str | None,
    current: str | None,
    alias: tuple[str, str] | None = None,
    sitelinks: tuple[str, str] | None = None,
    former: str | None = None,
) -> None:
    if label:
        text, language = label
        item.labels[language] = min(text, item.labels.get(language, text))
        item.aliases.add(text)
    elif alias:
        item.aliases.add(alias[0])
    elif sitelinks and sitelinks[0].isdecimal():
        item.sitelinks = int(sitelinks[0])
    elif type_ and is_item(type_):
        item.types.add(type_)
    elif former and is_item(former):
        item.former_ids.add(former)
    item.is_redirect |= is_item(current)
