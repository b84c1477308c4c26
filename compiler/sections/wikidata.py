"""The section of a spec about live Wikidata."""

import re
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, Field

from ..secrets import quoted
from .fields import LISTED, WHOLE, Address, Refusal
from .section import Section

CLASSES = {
    "Q5": "human",
    "Q515": "city",
    "Q6256": "country",
    "Q4022": "river",
    "Q8502": "mountain",
    "Q23442": "island",
    "Q41176": "building",
    "Q12280": "bridge",
    "Q11424": "film",
    "Q5398426": "television series",
    "Q7725634": "literary work",
    "Q3305213": "painting",
    "Q482994": "album",
    "Q7889": "video game",
    "Q215380": "musical group",
    "Q4830453": "business",
    "Q3918": "university",
    "Q33506": "museum",
    "Q476028": "association football club",
    "Q178561": "battle",
}
FILES_PER_REQUEST = 50


def _ids(letter: str, example: str) -> Callable[[tuple[str, ...]], tuple[str, ...]]:
    def check(ids: tuple[str, ...]) -> tuple[str, ...]:
        for id_ in ids:
            if not re.fullmatch(f"{letter}[1-9][0-9]*", id_):
                raise Refusal(f"must hold Wikidata ids, not {quoted(id_)}", f"such as {example}")
        return tuple(sorted(set(ids)))

    return check


_Ids = Annotated[tuple[str, ...], Field(max_length=200), LISTED]


class WikidataSpec(Section):
    """Imports a part of Wikidata, on which proofs hold for all of it."""

    endpoint: Address = "https://query.wikidata.org/sparql"
    """A SPARQL endpoint that holds Wikidata."""
    commons: Address = "https://commons.wikimedia.org/w/api.php"
    """The API of the wiki that holds its pictures."""
    entities: Annotated[int, Field(ge=1, le=100_000), WHOLE] = 4000
    """How many entities questions may hide. Their neighbours and rivals come on top."""
    classes: Annotated[_Ids, Field(min_length=1), AfterValidator(_ids("Q", "Q515, for city"))] = tuple(sorted(CLASSES))
    """Where the import starts, subclasses included. Left out, 20 classes of people, places, works and organisations."""
    sitelinks: Annotated[int, Field(ge=0), WHOLE] = 10
    """The least fame of a hidden entity, as the number of wikis with a page on it."""
    properties: Annotated[_Ids, AfterValidator(_ids("P", "P54, for member of sports team"))] = ()
    """Properties that link items, to import besides the built-in ones."""
    largest_set: Annotated[int, Field(ge=2, le=4096), WHOLE] = 300
    """The most entities that a clue may fit. A larger set is not fetched, and makes no clue."""
    pictures: Annotated[int, Field(ge=1, le=100_000), WHOLE] = 2000
    """The most pictures to fetch, where a mode needs them."""

    def requests(self, pictures: bool) -> tuple[int, int]:
        """The least, on an endpoint that holds little, and an estimate of the most, on Wikidata itself."""
        files = min(self.pictures, 5 * self.entities) * pictures
        most = 200 + 7 * len(self.classes) + self.entities * 3 // 10
        return 2 * len(self.classes), most + files + -(-files // FILES_PER_REQUEST)
