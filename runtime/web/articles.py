"""The user's documents, as pages."""

from bisect import bisect_left
from pathlib import Path
from zlib import crc32

import numpy as np

from ..world.arrays import Groups, Strings, save_groups, save_strings
from ..world.world import World
from .index import Entry
from .lookup import Lookup, save_lookup
from .passages import best_snippet, passages, term_line
from .paths import ARTICLES, ROOT, slugs
from .web import Hit, Link, Page

_COLUMNS = ("article_titles", "article_slugs", "article_texts", "article_terms")


class Articles:
    def __init__(self, folder: Path) -> None:
        self.titles, self._slugs, self._texts, self._terms = (Strings(folder, name) for name in _COLUMNS)
        self._about, self._hashes = Groups(folder, "articles_about"), Groups(folder, "article_term_hashes")
        self.number_at = Lookup(folder, "article_slugs").place
        """For a slug in lower case."""

    @staticmethod
    def build(world: World, folder: Path) -> None:
        """Texts and terms have a line for each passage."""
        titles, texts, found, about = [], [], [], list[tuple[int, int]]()
        for number, document in enumerate(world.documents()):
            cut = passages(document.text)
            titles.append(" ".join(document.title.split()))
            texts.append("\n".join(cut))
            found.append("\n".join(map(term_line, cut)))
            about += [(entity, number) for entity in document.about]
        made = slugs(titles)
        save_lookup(folder, "article_slugs", map(str.casefold, made))
        for name, column in zip(_COLUMNS, (titles, made, texts, found), strict=True):
            save_strings(folder, name, column)
        hashes = [np.array(sorted(map(_hashed, set(lines.split()))), np.int32) for lines in found]
        owners = np.repeat(np.arange(len(found)), list(map(len, hashes)) or 0)
        save_groups(folder, "article_term_hashes", owners, np.concatenate([np.empty(0, np.int32), *hashes]), len(found))
        pairs = np.array(about, np.int32).reshape(-1, 2)
        save_groups(folder, "articles_about", pairs[:, 0], pairs[:, 1], world.size)

    def __len__(self) -> int:
        return len(self.titles)

    def about(self, entity: int) -> list[Link]:
        return [self._link(number) for number in self._about[entity].tolist()]

    def has(self, number: int, term: str) -> bool:
        """Without reading the article. It is wrong about once in a million times, which will do for ranking."""
        hashes, hashed = self._hashes[number].data, _hashed(term)
        return (place := bisect_left(hashes, hashed)) < len(hashes) and hashes[place] == hashed

    def entry(self, number: int) -> Entry:
        return Entry(self.titles[number], (), self._terms[number])

    def page(self, number: int) -> Page:
        return Page(self._link(number), lines=self._texts[number].splitlines())

    def hit(self, number: int, wanted: list[str]) -> Hit:
        texts, term_lines = self._texts[number].split("\n"), self._terms[number].split("\n")
        return Hit(self._link(number), best_snippet(texts, term_lines, wanted))

    def _link(self, number: int) -> Link:
        return Link(self.titles[number], f"{ROOT}{ARTICLES}/{self._slugs[number]}", "article")


def _hashed(term: str) -> int:
    return crc32(term.encode()) >> 1
