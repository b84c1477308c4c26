"""Reads RDF. IRIs are ids, typed literals are values, and short strings are read as the cells of a table are."""

import math
import re
from functools import cache
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from ....compiler.errors import BadInput, Problem
from ..draft import Numbering, pack_date
from .columns import NOT_FACTS, relation_words
from .dates import parse_date
from .files import format_of, open_text, tidy
from .gathered import Gathered
from .names import ALIAS_WORDS, add_label

_OWL = "http://www.w3.org/2002/07/owl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_SCHEMA = re.compile(
    r"http://www\.w3\.org/(?:2002/07/owl#|2000/01/rdf-schema#|1999/02/22-rdf-syntax-ns#(?!type))"
    r"|http://wikiba\.se/|http://www\.wikidata\.org/prop/(?!direct/)"
)
_WIKIDATA_ENTITY = "http://www.wikidata.org/entity/"
_WIKIDATA_DIRECT = "http://www.wikidata.org/prop/direct/"
_WIKIDATA_RECORD = ("https://www.wikidata.org/wiki/Special:EntityData/", _WIKIDATA_ENTITY + "statement/")
_TRAITS = {_OWL + "SymmetricProperty": "symmetric", _OWL + "TransitiveProperty": "transitive"}
_NAMES = ("pref label", "label", "name", "title")
_NUMBER = re.compile(r"decimal|double|float|long|int|short|byte|\w*[iI]nteger|unsigned\w+")
_DATES = ("date", "dateTime", "dateTimeStamp", "gYearMonth", "gYear")
_MAX_STRING = 100


def read_rdf(path: Path, gathered: Gathered) -> None:
    reader = _Reader(path, gathered)
    syntax = RdfFormat.from_extension(format_of(path)[1:]) or RdfFormat.RDF_XML
    with open_text(path, gathered.draft.notes) as stream:
        try:
            for quad in parse(stream, syntax, base_iri="file:///"):
                reader.read(quad.subject, quad.predicate.value, quad.object)
        except SyntaxError as error:
            message = re.sub(r"^Parser error [^:]*: ", "", error.msg)
            raise BadInput(Problem(f"not valid {syntax.name}: {message}", path, error.lineno, error.offset)) from error
        except MemoryError as error:
            raise BadInput(Problem(f"a term is longer than the parser's limit of 16 MB: {error}", path)) from error
    reader.finish()


@cache
def _role(predicate: str) -> str:
    words = relation_words(predicate)
    if words in _NAMES:
        return words
    if words in ALIAS_WORDS or words == "alternate name":
        return "alias"
    return "schema" if _SCHEMA.match(predicate) or NOT_FACTS.fullmatch(words) else "fact"


class _Reader:
    def __init__(self, path: Path, gathered: Gathered) -> None:
        self.path = path
        self.gathered = gathered
        self.draft = gathered.draft
        self.language = gathered.world.language.lower()
        self.file_number = gathered.start_file(path)
        # The parser names anonymous nodes at random, so they are numbered as they come.
        self.blanks = Numbering()
        self.names: list[tuple[int, int, str, str]] = []
        self.foreign_names: set[str] = set()
        self.malformed: list[str] = []

    def read(self, subject_term: object, predicate: str, term: object) -> None:
        subject, role = self._id(subject_term), _role(predicate)
        if subject is None or subject.startswith(_WIKIDATA_RECORD):
            return
        if isinstance(term, Literal):
            if role != "schema":
                self._literal(subject, predicate, role, term)
        elif (object_ := self._id(term)) is None:
            return
        elif predicate == _OWL + "inverseOf":
            self.gathered.describe(subject, inverse_of=object_)
        elif predicate == _TYPE and _SCHEMA.match(object_):
            if object_ in _TRAITS:
                self.gathered.describe(subject, **{_TRAITS[object_]: True})
        elif predicate.startswith(_WIKIDATA_DIRECT) and (object_.startswith("_:") or "/genid/" in object_):
            self.draft.doubt(subject, predicate)
        elif role != "schema":
            self.draft.link(subject, predicate, object_)

    def finish(self) -> None:
        for _, _, name, entity in sorted(self.names):
            add_label(self.draft, entity, name)
            if entity.startswith(_WIKIDATA_ENTITY + "P"):
                add_label(self.draft, entity.replace(_WIKIDATA_ENTITY, _WIKIDATA_DIRECT), name)
        if unnamed := self.foreign_names - self.draft.labels.keys():
            self.draft.notes.append(
                f'{self.path.name}: entities with no name in "{self.language}" (world.language): {len(unnamed)}'
            )
        if self.malformed:
            self.draft.notes.append(
                f"{self.path.name}: numbers and dates that are not valid were left unknown: "
                f"{len(self.malformed)}, such as {self.malformed[0]}"
            )

    def _id(self, term: object) -> str | None:
        if isinstance(term, NamedNode):
            return term.value
        return f"_:f{self.file_number}b{self.blanks[term.value]}" if isinstance(term, BlankNode) else None

    def _literal(self, subject: str, predicate: str, role: str, literal: Literal) -> None:
        rank = self._language_rank(literal.language)
        if rank is None:
            if role in _NAMES:
                self.foreign_names.add(subject)
        elif not (text := tidy(literal.value)):
            return
        elif role in _NAMES:
            self.names.append((rank, _NAMES.index(role), text, subject))
        elif role == "alias":
            self.draft.alias(subject, text)
        else:
            self._value(subject, predicate, text, literal.datatype.value.rpartition("#")[2])

    def _value(self, subject: str, predicate: str, text: str, datatype: str) -> None:
        if datatype in _DATES or _NUMBER.fullmatch(datatype):
            value = _date(text) if datatype in _DATES else _number(text)
            if value is None:
                self.malformed.append(f'"{text[:40]}" for <{subject}>')
            else:
                self.gathered.value(subject, predicate, "date" if datatype in _DATES else "number", value)
        elif len(text) <= _MAX_STRING and "://" not in text and datatype != "wktLiteral":
            self.gathered.row(subject, predicate, text)

    def _language_rank(self, tag: str | None) -> int | None:
        if tag is None:
            return 3
        if tag == "mul":
            return 2
        return 0 if tag == self.language else 1 if tag.split("-")[0] == self.language.split("-")[0] else None


def _date(text: str) -> float | None:
    if year := re.fullmatch(r"(-?[0-9]{1,9})(?:Z|[-+]\d\d:\d\d)?", text):
        return pack_date(int(year[1]))
    readings = set(parse_date(text).values())
    return readings.pop() if len(readings) == 1 else None


def _number(text: str) -> float | None:
    try:
        return value if math.isfinite(value := float(text)) else None
    except ValueError:
        return None
