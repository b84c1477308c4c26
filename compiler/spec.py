"""The typed spec. Field docstrings become the JSON Schema's descriptions."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from .sections.agent import BudgetSpec, ColdStartSpec, JudgeSpec, ModelSpec, RolloutsSpec, SelectSpec, WordingSpec
from .sections.enrich import EnrichSpec
from .sections.evaluation import BenchmarkSpec, EvalSpec
from .sections.explore import EvolveSpec, ExploreSpec
from .sections.fields import (
    WHOLE,
    Count,
    Depths,
    Flag,
    FolderName,
    Modes,
    OperatorAddress,
    Phrase,
    Share,
    Text,
    Weight,
    check_total,
    listed,
)
from .sections.fields import Mode as Mode
from .sections.marks import File, Files, FilesOrFolders
from .sections.runtime import RuntimeSpec
from .sections.section import Section
from .sections.train import TrainSpec
from .sections.verify import VerifySpec, VisionSpec
from .sections.web import Browses, WebSpec
from .sections.wikidata import WikidataSpec
from .source.tree import Keys

WHOLE_WORLD = "all"
"""The one domain of a spec that names none."""
FACT_FILES = ("triples", "tables")
WORLD_FILES = (*FACT_FILES, "labels", "aliases", "documents", "images")
Format = Literal["trl", "verl", "llamafactory", "swift"]
SHOWS_PICTURE: tuple[Mode, ...] = ("image_to_text", "image_to_image")
ASKS_ABOUT_PICTURE: tuple[Mode, ...] = ("text_to_image", "image_to_image")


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


class DomainSpec(Section):
    """A set of entities that answers are drawn from."""

    where: str | None = None
    """A condition on an entity's relations. Left out, every entity fits."""
    weight: Weight = 1.0
    """Its share of the questions, relative to the other domains."""


def _condition_alone(given: object) -> object:
    return {"where": given} if isinstance(given, str) else given


_Domain = Annotated[DomainSpec, BeforeValidator(_condition_alone, json_schema_input_type=str | DomainSpec)]


class QuestionsSpec(Section):
    """How many questions to make, and of what kind."""

    file: File | None = None
    """A table or JSON Lines of your own questions, with `question` and `answer`. They need no world."""
    count: Count = 200
    """Exactly this many are accepted. Left out with a `file`, every row is tried."""
    depth: Depths = (2, 4)
    """Layers after the given one: a number, a range that is spread as evenly as the graph allows, or a mix."""
    modes: Modes = {"text": 1.0}
    """The share of each mode. They add up to 1."""
    spare_clues: Annotated[int, Field(ge=0, le=2), WHOLE] | None = None
    """Extra clues per layer, against facts that the graph lacks. Left out, 1 on Wikidata and else 0."""
    faces: Flag = False
    """Whether a question may show a person's picture in place of their name."""

    @property
    def takes_every_row(self) -> bool:
        """Then `count` means nothing."""
        return self.file is not None and "count" not in self.model_fields_set

    @property
    def mix(self) -> dict[Mode, float]:
        """The modes that have a share."""
        return {mode: share for mode, share in self.modes.items() if share}

    @property
    def picture_modes(self) -> list[Mode]:
        return [mode for mode in self.mix if mode != "text"]


class SplitSpec(Section):
    """Shares of the questions. No target entity is in two splits."""

    train: Share = 0.8
    validation: Share = 0.1
    test: Share = 0.1

    @model_validator(mode="before")
    @classmethod
    def _unnamed_shares_are_zero(cls, given: object) -> object:
        if not (isinstance(given, Mapping) and given):
            return given
        return {**given, **{share: 0 for share in cls.model_fields if given.get(share) is None}}

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        check_total((self.train, self.validation, self.test), "name every share that is not 0")
        return self


class OperatorSpec(Section):
    """One of your own operators, run on each question in turn."""

    use: OperatorAddress
    """`file.py:Class`, relative to the spec, or `module:Class`."""
    settings: dict[str, JsonValue] = {}
    """The operator's fields."""


class ExportSpec(Section):
    """What is written beside the questions."""

    graph: Flag = True
    """Whether to write graph.nt, the facts that the proofs range over."""
    formats: Annotated[tuple[Format, ...], BeforeValidator(listed, json_schema_input_type=Format | list[Format])] = ()
    """The trainers to write sft.jsonl and rl.jsonl for, under exports/."""


class Spec(Section):
    """A unibrowse spec."""

    version: Annotated[Literal[1], WHOLE] = 1
    """The version of this format."""
    name: FolderName
    """Names the output folder. Left out, it is the file's name."""
    seed: Annotated[int, WHOLE] = 0
    """All randomness follows from it."""
    language: Text = "en"
    """The language that `wording` writes in, as a code or a name."""
    contact: Text | None = None
    """Your e-mail or web address, which the sites that a run visits are told. Left out, $UNIBROWSE_CONTACT."""
    world: WorldSpec = WorldSpec()
    relations: dict[str, RelationSpec] = {}
    """Traits and phrases, by a relation's id or name."""
    domains: Annotated[dict[Text, _Domain], Field(max_length=1000)] = {}
    """Where answers are drawn from. Left out, the whole world."""
    questions: QuestionsSpec = QuestionsSpec()
    split: SplitSpec = SplitSpec()
    operators: tuple[OperatorSpec, ...] = ()
    """Your own steps."""
    models: dict[str, ModelSpec] = {}
    """Endpoints, by the name that other sections use."""
    prompts: dict[str, File] = {}
    """Files that replace the built-in prompts of these names."""
    explore: ExploreSpec | None = None
    vision: VisionSpec | None = None
    enrich: EnrichSpec | None = None
    evolve: EvolveSpec | None = None
    verify: VerifySpec | None = None
    wording: WordingSpec | None = None
    benchmarks: dict[FolderName, BenchmarkSpec] = {}
    """Benchmark files, by a name of your choice."""
    web: WebSpec = WebSpec()
    judge: JudgeSpec | None = None
    cold_start: ColdStartSpec | None = None
    rollouts: RolloutsSpec | None = None
    select: SelectSpec | None = None
    export: ExportSpec = ExportSpec()
    train: TrainSpec | None = None
    eval: EvalSpec | None = None
    budget: BudgetSpec = BudgetSpec()
    runtime: RuntimeSpec = RuntimeSpec()

    @property
    def spare_clues(self) -> int:
        given = self.questions.spare_clues
        return int(self.world.wikidata is not None) if given is None else given

    @property
    def explores_all(self) -> bool:
        """Whether no question comes from the graph."""
        return self.explore is not None and self.explore.share == 1 and not self.questions.picture_modes

    def browsing(self) -> dict[Keys, Browses]:
        """The sections whose steps use a web."""
        sections = {(name,): section for name, section in self} | {("train", "grpo"): self.train and self.train.grpo}
        return {keys: section for keys, section in sections.items() if isinstance(section, Browses)}
