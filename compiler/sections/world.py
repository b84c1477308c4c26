"""The sections of a spec about its facts, and about how their relations are read."""

from typing import Literal

from .fields import Flag, Phrase, Text
from .marks import Files, FilesOrFolders
from .section import Section
from .wikidata import WikidataSpec

FACT_FILES = ("triples", "tables")
WORLD_FILES = (*FACT_FILES, "labels", "aliases", "documents", "images")


class WorldSpec(Section):
    """Where facts come from. Paths are relative to the spec that names them."""

    builtin: Literal["atlas"] | None = None
    """A world that ships with unibrowse."""
    wikidata: WikidataSpec | None = None
    triples: Files = ()
    """Files of facts: TSV, CSV, XLSX, JSON, Parquet, N-Triples, Turtle or a Wikidata JSON dump, compressed or not."""
    tables: Files = ()
    """Tables with one row per entity and one column per relation, or the same as JSON or Parquet."""
    labels: Files = ()
    """Tables of id and name. Without them, ids are names."""
    aliases: Files = ()
    """Tables of id and another name."""
    documents: FilesOrFolders = ()
    """Files or folders of text, Markdown, HTML or JSON Lines."""
    images: FilesOrFolders = ()
    """Tables of entity, file and kind, or folders of pictures that are named after their entities."""
    complete: Flag = False
    """Whether the graph holds every fact of its relations, so that no question need be guarded against missing ones."""
    language: Text = "en"
    """The language of the labels to take from RDF and Wikidata."""
    decimal_mark: Literal[".", ","] | None = None
    """How the tables write numbers, where their values leave it open."""
    date_order: Literal["dmy", "mdy"] | None = None
    """How the tables write dates such as 01/02/2024, where their values leave it open."""

    @property
    def is_complete(self) -> bool:
        return self.complete or self.builtin is not None

    @property
    def is_empty(self) -> bool:
        return not (self.builtin or self.wikidata or self.triples or self.tables)


class RelationSpec(Section):
    """How a reader takes one relation. What is left out comes from the built-in catalogue or from its name."""

    phrase: Phrase | None = None
    """What is said of the subject, with {} for the object or range: "was founded by {}"."""
    reverse_phrase: Phrase | None = None
    """What is said of the object, with {} for the subject: "founded {}"."""
    symmetric: Flag | None = None
    """Whether each fact also holds the other way round."""
    transitive: Flag | None = None
    """Whether facts chain: a in b and b in c put a in c."""
    inverse_of: Text | None = None
    """The relation that states the same facts the other way round."""
    is_type: Flag | None = None
    """Whether its objects are the nouns for its subjects ("city")."""
    subject_noun: Text | None = None
    """A broad noun that fits every subject ("person"), for entities with no type."""
    object_noun: Text | None = None
    """A broad noun that fits every object."""
    unit: str | None = None
    """Written after a range of its numbers."""
    clue: Flag | None = None
    """Set to false to keep it out of questions."""
