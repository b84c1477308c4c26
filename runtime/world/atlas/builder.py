"""What the topics share while they fill the draft: the countries, and entities made with a type and names."""

from collections.abc import Iterable

from ..accents import unaccented
from ..draft import Draft
from .relations import RELATIONS
from .sources import Country, name_key, without_brackets

# How the Factbook's lists write countries, where that is no name for an answer.
SHORTHAND = {
    "Bahamas, The": "BS", "Congo, Republic of the": "CG", "Gambia, The": "GM", "Gaza Strip": "PS", "NZ": "NZ",
    "S. Korea": "KR", "US": "US", "West Bank": "PS",
}  # fmt: skip


class Builder:
    def __init__(self, draft: Draft, countries: dict[str, Country]) -> None:
        self.draft = draft
        self.countries = countries
        self._codes = {name_key(name): country.code for country in countries.values() for name in country.names}
        self._codes |= {name_key(name): code for name, code in SHORTHAND.items()}
        self._aliases: set[tuple[str, str]] = set()
        for relation, (label, description) in RELATIONS.items():
            draft.labels[relation] = label
            draft.described[relation] = description

    def entity(self, id_: str, noun: str, label: str, aliases: Iterable[str] = ()) -> str:
        """Makes an entity if it is new, and returns its id."""
        if id_ not in self.draft.labels:
            self.draft.labels[id_] = label
            self.draft.labels[f"type/{noun}"] = noun
            self.draft.link(id_, "type", f"type/{noun}")
        self._aliases.update((id_, alias) for alias in (label, unaccented(label), *aliases))
        return id_

    def named(self, noun: str, label: str, aliases: Iterable[str] = ()) -> str:
        """An entity that has no namesake of its own type."""
        return self.entity(f"{noun}/{label}", noun, label, aliases)

    def country_called(self, name: str) -> Country | None:
        return self.countries.get(self._codes.get(name_key(without_brackets(name)), ""))

    def number(self, subject: str, relation: str, value: float | None) -> None:
        if value is None:
            self.draft.doubt(subject, relation)
        else:
            self.draft.value(subject, relation, "number", value)

    def settle_aliases(self) -> None:
        """Keeps the aliases that name nothing else: "Niger" is no name for the river."""
        bearers: dict[str, set[str]] = {}
        for entity, name in self._aliases:
            bearers.setdefault(name_key(name), set()).add(entity)
        for entity, name in sorted(self._aliases):
            if name != self.draft.labels[entity] and bearers[name_key(name)] == {entity}:
                self.draft.alias(entity, name)
