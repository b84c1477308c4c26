"""Finds entities by name, and their pages of facts, by searching or by following links."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...web import titles
from ...web.layout import inline
from ...web.paths import ROOT
from ...web.web import Link
from .browsing import Browser, Script, Stuck
from .voice import some

_FORWARD_QUERIES = ("{name} {relation}", "{relation} of {name}", "{relation} {name}")
_BACKWARD_QUERIES = ("list by {relation} {name}", "{name} list by {relation}", "list {relation} {name}")


class Topic(NamedTuple):
    """One relation of an entity, or of all the entities with a name."""

    name: str
    hub: str | None
    """None for all with the name."""
    relation: str
    is_subject: bool

    def titles(self) -> tuple[str, str]:
        """Its page has one of these, as the relation may or may not be mutual."""
        one_way = titles.of_facts(self.name, self.relation, "forward" if self.is_subject else "backward")
        return inline(one_way), inline(titles.of_facts(self.name, self.relation, "mutual"))


def hub_of(page: Link) -> str:
    return page.address.rpartition("/")[0]


def has_namesakes(link: Link) -> bool:
    return link.note.endswith(titles.SO_NAMED)


class Finder:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._follows_links = browser.rng.choice((0.1, 0.5, 0.9))
        self._pages: dict[Topic, list[Link]] = {}

    def pages(self, topics: Sequence[Topic]) -> Script[list[list[Link]]]:
        """Each topic's pages: none where it has no facts, and several only for namesakes."""
        browser = self._browser
        if (new := self._unknown(topics)) and not browser.chance(self._follows_links):
            yield from self._by_search(new)
        if new := self._unknown(topics):
            yield from self._by_links(new)
        return [self._pages[topic] for topic in topics]

    def _unknown(self, topics: Iterable[Topic]) -> list[Topic]:
        return [topic for topic in dict.fromkeys(topics) if topic not in self._pages]

    def _by_search(self, topics: Sequence[Topic]) -> Script[None]:
        browser, style = self._browser, self._browser.rng.randrange(len(_FORWARD_QUERIES))
        wordings = {True: _FORWARD_QUERIES[style], False: _BACKWARD_QUERIES[style]}
        queries = [wordings[topic.is_subject].format(name=topic.name, relation=topic.relation) for topic in topics]
        about = some((f"{topic.name} ({topic.relation})" for topic in topics), most=3)
        for topic, hits in zip(topics, (yield from browser.search(queries, "search_facts", topics=about)), strict=True):
            wanted = topic.titles()
            found = [hit for hit in hits if hit.text in wanted and topic.hub in (None, hub_of(hit))]
            if found and (topic.hub or not has_namesakes(found[0])):
                self._pages[topic] = found

    def _by_links(self, topics: Sequence[Topic]) -> Script[None]:
        named = yield from self._hubs_named([topic.name for topic in topics if topic.hub is None])
        visits = [(topic, hub) for topic in topics for hub in ([topic.hub] if topic.hub else named[topic.name])]
        browser, names = self._browser, some(topic.name for topic in topics)
        tops = yield from browser.open([hub for _, hub in visits], "hubs", names=names)
        found = {visit: _own_pages(*visit, top.links) for visit, top in zip(visits, tops, strict=True)}
        missed = [visit for visit, pages in found.items() if not pages]
        further = yield from browser.find([(hub, topic.titles()) for topic, hub in missed], "further_down")
        found |= {visit: _own_pages(*visit, links) for visit, links in zip(missed, further, strict=True)}
        self._pages |= {topic: [] for topic in topics}
        for (topic, _), pages in found.items():
            self._pages[topic] += pages

    def _hubs_named(self, names: Sequence[str]) -> Script[dict[str, list[str]]]:
        browser, hubs, lists = self._browser, {}, {}
        for name, hits in zip(
            names, (yield from browser.search(names, "search_names", names=some(names))), strict=True
        ):
            shown = inline(name)
            own = [hit for hit in hits if hit.text == shown and hub_of(hit) + "/" == ROOT]
            listing = [
                hit for hit in hits if hit.text == inline(titles.of_namesakes(name)) and hub_of(hit) + "/" != ROOT
            ]
            hubs[name] = [hit.address for hit in own]
            if listing and not (own and own[0].note.endswith(f" of {len(own)} {titles.SO_NAMED}")):
                lists[name] = listing[0].address
            elif not own:
                raise Stuck(f"I cannot find a page for {shown}")
        listed = yield from browser.read(list(lists.values()), "namesakes", names=some(lists))
        return hubs | {name: [link.address for link in links] for name, links in zip(lists, listed, strict=True)}


def _own_pages(topic: Topic, hub: str, links: Iterable[Link]) -> list[Link]:
    wanted = topic.titles()
    return [link for link in links if link.text in wanted and hub_of(link) == hub]
