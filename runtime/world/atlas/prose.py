"""A document for each country, from the Factbook's prose."""

import re

from ..draft import Document
from .builder import Builder
from .sources import BACKGROUND

# A list of what to take, so that no field on flags, colours or symbols can slip in.
SECTIONS = {
    "Background": BACKGROUND,
    "Location": "Geography/Location",
    "Climate": "Geography/Climate",
    "Terrain": "Geography/Terrain",
    "Natural resources": "Geography/Natural resources",
    "Natural hazards": "Geography/Natural hazards",
    "Geography": "Geography/Geography - note",
    "Where people live": "People and Society/Population distribution",
    "Ethnic groups": "People and Society/Ethnic groups",
    "Religions": "People and Society/Religions",
    "Origin of the name": "Government/Country name/etymology",
    "Government": "Government/Government type",
    "Legal system": "Government/Legal system",
    "National holiday": "Government/National holiday",
    "Economy": "Economy/Economic overview",
    "Farming": "Economy/Agricultural products",
    "Industries": "Economy/Industries",
}
GIVES_FLAG_AWAY = re.compile(r"\b(flags?|tricolou?r|coat of arms|national (colou?r|symbol)s?)\b", re.IGNORECASE)


def add(builder: Builder) -> None:
    for country in builder.countries.values():
        texts = ((heading, _without_flags(country[path])) for heading, path in SECTIONS.items())
        text = "\n\n".join(f"{heading}: {text}" for heading, text in texts if text)
        builder.draft.documents.append(Document(country.names[0], text, country.id))


def _without_flags(text: str) -> str:
    sentences = re.split(r"(?<=[.;] )|(?<=\n)", text)
    return "".join(sentence for sentence in sentences if not GIVES_FLAG_AWAY.search(sentence)).strip()
