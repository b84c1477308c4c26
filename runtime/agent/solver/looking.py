"""The solver's work with pictures: what the question's picture shows, and what colour is in the target's."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from ...web import titles
from ...web.layout import inline
from ...web.web import Link
from .browsing import Browser, Script, Stuck, call
from .finding import hub_of
from .voice import some

_PICTURE_QUERIES = ("{kind} of {name}", "{name} {kind}")
_TRIMMED = (20, 20, 980, 980)
_BANDS = {
    "top_band": (0, 0, 1000, 100),
    "bottom_band": (0, 900, 1000, 1000),
    "left_band": (0, 0, 100, 1000),
    "right_band": (900, 0, 1000, 1000),
}


def pictured(browser: Browser, pictures: Sequence[str]) -> Script[list[Link]]:
    """The entities that the question's picture may show."""
    if not pictures:
        raise Stuck("the question speaks of a picture, but none came with it")
    picture = pictures[0]
    if browser.chance(0.15):
        [cut] = yield from browser.send([call("crop", image=picture, box=_TRIMMED)], "trim")
        picture = next(iter(cut.pictures), picture)
    [seen] = yield from browser.send([call("reverse_image_search", image=picture)], "reverse")
    shown = [hit for hit in seen.links if not seen.beneath[hit.address].startswith(titles.WEAK_MATCH)]
    if shown and shown[0].text == titles.LOOK_ALIKES:
        [alike] = yield from browser.read([shown[0].address], "all_alike")
        shown = list(dict.fromkeys(alike + shown[1:]))
    if not shown:
        raise Stuck("I cannot tell what the picture shows")
    browser.voice.say("look_alikes" if len(shown) > 1 else "pictured", names=some(link.text for link in shown))
    return shown


def colour(browser: Browser, file_of: Callable[[str], Path], entity: Link, kind: str, attribute: str) -> Script[str]:
    title, part = inline(titles.of_picture(entity.text, kind)), attribute.replace("_", " ")

    def is_wanted(link: Link) -> bool:
        return link.text == title and hub_of(link) == entity.address

    query = browser.rng.choice(_PICTURE_QUERIES).format(kind=kind, name=entity.text)
    [seen] = yield from browser.send([call("image_search", query=query)], "image_search", kind=kind, name=entity.text)
    link = next(filter(is_wanted, seen.links), None)
    picture = seen.beneath[link.address] if link else None
    if picture is None or attribute not in _measured(file_of(picture), kind):
        if link is None:
            [links] = yield from browser.find([(entity.address, [title])], "hubs", names=entity.text)
            if (link := next(filter(is_wanted, links), None)) is None:
                raise Stuck(f"I cannot find the {kind} of {entity.text}")
        # Alone in a reply, it is shown larger.
        [seen] = yield from browser.open([link.address], "open_picture")
        picture = seen.pictures[0]
    found = _measured(file_of(picture), kind).get(attribute)
    if attribute in _BANDS and (found is None or browser.chance(0.3)):
        [cut] = yield from browser.send([call("crop", image=picture, box=_BANDS[attribute])], "zoom", part=part)
        if found is None and cut.pictures:
            found = _measured(file_of(cut.pictures[0]), kind).get("main_colour")
    if found is None:
        raise Stuck(f"I cannot make out the {part} in the picture")
    browser.voice.say("colour", part=part, colour=found)
    return found


@lru_cache(10_000)
def _measured(file: Path, kind: str) -> Mapping[str, str]:
    from ...pictures.files import open_picture
    from ...pictures.measure import measure

    return measure(open_picture(file), kind)
