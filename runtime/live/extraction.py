"""Turns what a site sent into a page or a picture. This is slow to import and to run, so call it in a thread."""

import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from email.message import Message
from itertools import islice
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import lxml.html
import pypdfium2
from charset_normalizer import from_bytes
from lxml.etree import iterwalk, strip_tags
from markdown_it import MarkdownIt
from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding
from w3lib.html import get_meta_refresh

from ..pictures.build import LONGEST_SIDE
from ..pictures.files import PictureError, encode, open_picture
from ..storage.store import Store
from ..web.passages import passages
from .addresses import canonical
from .records import Anchor, Visit, failed, moved

with warnings.catch_warnings(action="ignore"):  # Its downloader, which we never use, warns that it lacks SOCKS.
    import trafilatura

MOST_CHARS = 1_000_000
MOST_LINKS = 2000
MOST_PDF_PAGES = 300
_SMALLEST_PICTURE = 50
_LONGEST_REFRESH = 10
"""Seconds. A page that waits longer before it moves on is meant to be read."""
_HTML = ("text/html", "application/xhtml+xml")
_TEXT = re.compile(r"text/.*|application/(.*\+)?(json|xml)")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff\ufeff]")
# Trafilatura's names for them, and HTML's.
_ROWS, _CELLS = ("row", "tr"), ("cell", "td", "th")
_BLOCKS = ("p", "head", "item", "list", "quote", "div", "table", "li", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_MARGINS = ("nav", "header", "footer", "aside")
_PDFIUM = threading.Lock()
"""It is not safe in two threads at once."""


def read_content(address: str, content_type: str, content: bytes, store: Store) -> Visit:
    header = Message()
    header["content-type"] = content_type or _HTML[0]
    kind = header.get_content_type()
    if content.startswith(b"%PDF-"):
        return _pdf(address, content)
    if kind not in _HTML and not _TEXT.fullmatch(kind):
        return _picture(address, content, store)
    text = _decoded(content, content_type)
    if kind not in _HTML:
        return _page(address, "", text)
    wait, target = get_meta_refresh(text, address)
    if target and wait is not None and wait <= _LONGEST_REFRESH and canonical(target) != canonical(address):
        return moved(address, target)
    return read_html(address, text)


def _decoded(content: bytes, content_type: str) -> str:
    """Either the header or the page may name the wrong charset, so the one that reads best is taken."""
    named = filter(None, ["utf-8", html_body_declared_encoding(content), http_content_type_encoding(content_type)])
    return str(from_bytes(content, cp_isolation=[*named]).best() or html_to_unicode(content_type, content)[1])


def read_html(address: str, html: str) -> Visit:
    if (tree := trafilatura.load_html(html if "<html" in html[:5000].lower() else f"<html>{html}</html>")) is None:
        return _page(address, "", "")
    title, links = tree.findtext(".//title") or "", _links(address, tree)
    _unwrap(tree)
    main: Any = trafilatura.bare_extraction(tree, include_comments=False)
    return _page(address, title, "" if main is None else _text(main.body), links)


def _unwrap(tree: Any) -> None:
    """Trafilatura would take a list of links for a menu, and drop a list in a cell, such as an infobox's."""
    for inner in tree.xpath("//li[ancestor::td]|//ul[ancestor::td]|//ol[ancestor::td]"):
        inner.tail = f"{'; ' if inner.tag == 'li' and inner.getnext() is not None else ' '}{inner.tail or ''}"
        inner.tag = "a"
    strip_tags(tree, "a", "b", "i", "em", "strong")


def read_markdown(address: str, title: str, markdown: str) -> Visit:
    html = MarkdownIt("js-default").render(_CONTROLS.sub("", markdown[:MOST_CHARS]))
    tree = lxml.html.fragment_fromstring(html, create_parent=True)
    return _page(address, title, _text(tree), _links(address, tree))


def _page(address: str, title: str, text: str, links: tuple[Anchor, ...] = ()) -> Visit:
    found = tuple(passages(_CONTROLS.sub("", text[:MOST_CHARS])))
    if not (found or links):
        return failed(address, "it has no text that can be read")
    return Visit(kind="visit", address=address, title=_line(title) or _name(address), passages=found, links=links)


def _text(body: Any) -> str:
    """A paragraph for each block, and for each row of a table."""
    parts, rows_open = [], 0
    for event, element in iterwalk(body, events=("start", "end")):
        tag, starts = element.tag, event == "start"
        if tag in _ROWS:
            rows_open += 1 if starts else -1
            parts.append("\n\n")
        elif tag in _CELLS:
            parts.append(" | " if starts and element.getprevious() is not None else "")
        elif tag in _BLOCKS or tag in ("lb", "br"):
            parts.append("\n\n" if tag in _BLOCKS and not rows_open else " ")
        parts.append(re.sub(r"\s+", " ", (element.text if starts else element.tail) or ""))
    return "\n\n".join(paragraph.strip(" |") for paragraph in "".join(parts).split("\n\n"))


def _links(address: str, tree: Any) -> tuple[Anchor, ...]:
    """Each place once. Those in the page's margins come last."""
    margins = {inner for margin in tree.iter(*_MARGINS) for inner in margin.iter("a", "img")}
    elements = sorted(tree.iter("a", "img"), key=margins.__contains__)
    base = _joined(address, next(iter(tree.xpath("//base/@href")), "")) or address
    return tuple(islice(_anchors(elements, base, canonical(address)), MOST_LINKS))


def _anchors(elements: Iterable[Any], base: str, own: str | None) -> Iterator[Anchor]:
    seen = {own}
    for element in elements:
        is_picture = element.tag == "img"
        target, width = element.get("src" if is_picture else "href"), element.get("width", "")[:9]
        if not target or (width.isdecimal() and int(width) < _SMALLEST_PICTURE):
            continue
        if (address := _joined(base, target)) is None or address in seen:
            continue
        if text := _line(element.get("alt") or _name(address) if is_picture else element.text_content()):
            seen.add(address)
            yield Anchor(text=text, address=address, is_picture=is_picture)


def _joined(base: str, target: str) -> str | None:
    try:
        return canonical(urljoin(base, target.strip()))
    except ValueError:
        return None


def _pdf(address: str, content: bytes) -> Visit:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            title, texts = document.get_metadata_value("Title"), []
            for number in range(min(len(document), MOST_PDF_PAGES)):
                with closing(document[number]) as page:
                    texts.append(page.get_textpage().get_text_bounded())
    except (pypdfium2.PdfiumError, UnicodeError):
        return failed(address, "it is a PDF that is damaged or locked")
    return _page(address, title, "\n\n".join(texts))


def _picture(address: str, content: bytes, store: Store) -> Visit:
    """Only pixels are kept, encoded afresh."""
    try:
        picture = open_picture(content)
    except PictureError:
        return failed(address, "it is not a page, a PDF or a picture that can be used")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return Visit(kind="visit", address=address, title=_name(address), picture=store.keep_picture(*encode(picture)))


def _name(address: str) -> str:
    parts = urlsplit(address)
    return _line(unquote(parts.path.rstrip("/").rpartition("/")[2]).replace("_", " ")) or parts.netloc


def _line(text: str) -> str:
    return " ".join(_CONTROLS.sub("", text[:1000]).split())
