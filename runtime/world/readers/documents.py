"""Reads the prose that goes with a world: text, Markdown, HTML and JSON Lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ....compiler.errors import BadInput, Problem
from ..draft import Document, Draft
from .files import MAX_RECORD, Problems, files_under, format_of, join_lines, open_bytes, read_lines, tidy, title_of
from .names import Directory
from .records import json_lines

_MARKDOWN = (".md", ".markdown")
_HTML = (".html", ".htm", ".xhtml")
_RECORDS = (".jsonl", ".ndjson")
DOCUMENT_SUFFIXES = (".txt", *_MARKDOWN, *_HTML, *_RECORDS)
_FIELDS = {
    "title": ("title", "name", "headline", "heading"),
    "text": ("text", "content", "contents", "body", "article", "passage", "markdown"),
    "entity": ("entity", "entity_id", "qid", "wikidata_id", "about"),
    "url": ("url", "link", "uri", "source_url"),
}


def read_documents(path: Path, draft: Draft, directory: Directory) -> None:
    files = files_under(path)
    unread = Counter(format_of(file) or "no suffix" for file in files if format_of(file) not in DOCUMENT_SUFFIXES)
    if unread.total() == len(files):
        raise BadInput(Problem("found no documents", path, hint="documents end in " + ", ".join(DOCUMENT_SUFFIXES)))
    if unread:
        kinds = ", ".join(f"{suffix} ({count})" for suffix, count in sorted(unread.items()))
        draft.notes.append(f"{path.name}: files of other kinds were not read: {kinds}")
    empty, unmatched = [], []
    for file in files:
        for document in _documents_in(file, draft.notes):
            entities = directory.find(document.entity) if document.entity else []
            if document.entity and len(entities) != 1:
                unmatched.append(document.entity)
            if document.text:
                draft.documents.append(replace(document, entity=entities[0] if len(entities) == 1 else None))
            else:
                empty.append(document.title)
    for what, names in (("with no text", empty), ("whose entity is unknown or ambiguous", unmatched)):
        if names:
            draft.notes.append(f'{path.name}: documents {what}: {len(names)}, such as "{names[0]}"')


def _documents_in(file: Path, notes: list[str]) -> Iterator[Document]:
    suffix, title = format_of(file), title_of(file)
    if suffix in _RECORDS:
        yield from _records(file, title, notes)
    elif suffix in _HTML:
        yield _page(file, title)
    elif suffix in DOCUMENT_SUFFIXES:
        text = join_lines(read_lines(file, MAX_RECORD, notes), file).strip()
        yield _markdown(text, title) if suffix in _MARKDOWN else Document(title, text)


def _markdown(text: str, title: str) -> Document:
    stated = None
    if front_matter := re.match(r"---\n(.*?)\n---(?:\n|$)", text, re.DOTALL):
        text = text[front_matter.end() :].strip()
        stated = re.search(r"^title:(.+)", front_matter[1], re.MULTILINE)
    stated = stated or re.match(r"#{1,6} (.+)", text) or re.match(r"(.+)\n=+(?:\n|$)", text)
    return Document(tidy(stated[1]).removesuffix(" #").strip("\"'*") if stated else title, text)


def _page(file: Path, title: str) -> Document:
    import trafilatura

    with open_bytes(file) as stream:
        content = stream.read(MAX_RECORD + 1)
    if len(content) > MAX_RECORD:
        raise BadInput(Problem(f"this page is larger than the limit of {MAX_RECORD:,} bytes", file))
    if (tree := trafilatura.load_html(content)) is None:
        return Document(title, "")
    about = trafilatura.extract_metadata(tree, extensive=False)
    text = trafilatura.extract(tree, include_comments=False) or ""
    return Document(tidy(about.title or title), text, url=about.url)


def _records(file: Path, title: str, notes: list[str]) -> Iterator[Document]:
    with Problems() as problems:
        for number, record in json_lines(enumerate(read_lines(file, MAX_RECORD, notes), 1), file, problems):
            fields = _fields(record) if isinstance(record, dict) else {}
            if "text" not in fields:
                problems.add(Problem('expected an object with a "text" field', file, number))
                continue
            entity = tidy(fields.get("entity", "")) or None
            named = tidy(fields.get("title", "")) or entity or f"{title} {number}"
            yield Document(named, fields["text"].strip(), entity, fields.get("url") or None)


def _fields(record: dict[str, object]) -> dict[str, str]:
    texts = {}
    for key, value in record.items():
        parts = value if isinstance(value, list) else ["" if value is None else value]
        if all(isinstance(part, str | int) for part in parts):
            texts[key.strip().lower()] = "\n".join(map(str, parts))
    return {field: texts[key] for field, keys in _FIELDS.items() for key in reversed(keys) if key in texts}
