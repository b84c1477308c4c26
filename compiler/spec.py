"""The typed spec. Field docstrings become the JSON Schema's descriptions."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

Mode = Literal["text", "image_to_text", "text_to_image", "image_to_image"]
Share = Annotated[float, Field(ge=0, le=1)]
Depth = Annotated[int, Field(ge=1, le=8)]

SHOWS_PICTURE: tuple[Mode, ...] = ("image_to_text", "image_to_image")
ASKS_ABOUT_PICTURE: tuple[Mode, ...] = ("text_to_image", "image_to_image")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False)


class WorldSpec(Section):
    """Where facts come from. Paths are relative to the spec that names them."""

    builtin: Literal["atlas"] | None = None
    """A world that ships with unibrowse."""
    triples: tuple[str, ...] = ()
    """Files of facts: TSV, CSV, XLSX, N-Triples, Turtle or a Wikidata JSON dump, compressed or not."""
    tables: tuple[str, ...] = ()
    """Tables with one row per entity and one column per relation."""
    labels: tuple[str, ...] = ()
    """Tables of id and name. Without them, ids are names."""
    aliases: tuple[str, ...] = ()
    """Tables of id and another name."""
    documents: tuple[str, ...] = ()
    """Files or folders of text, Markdown, HTML or JSON Lines."""
    images: tuple[str, ...] = ()
    """Tables of entity, file and kind."""
    language: str = "en"
    """The language of the labels to take from RDF and Wikidata."""
    decimal_mark: Literal[".", ","] | None = None
    """How the tables write numbers, where their values leave it open."""
    date_order: Literal["dmy", "mdy"] | None = None
    """How the tables write dates such as 01/02/2024, where their values leave it open."""


class RelationSpec(Section):
    """How a reader takes one relation. What is left out comes from the built-in catalogue or from its name."""

    phrase: str | None = None
    """What is said of the subject, with {} for the object or range: "was founded by {}"."""
    reverse_phrase: str | None = None
    """What is said of the object, with {} for the subject: "founded {}"."""
    symmetric: bool | None = None
    """Whether each fact also holds the other way round."""
    transitive: bool | None = None
    """Whether facts chain: a in b and b in c put a in c."""
    inverse_of: str | None = None
    """The relation that states the same facts the other way round."""
    is_type: bool | None = None
    """Whether its objects are the nouns for its subjects ("city")."""
    subject_noun: str | None = None
    """A broad noun that fits every subject ("person"), for entities with no type."""
    object_noun: str | None = None
    """A broad noun that fits every object."""
    unit: str | None = None
    """Written after a range of its numbers."""
    clue: bool | None = None
    """Set to false to keep it out of questions."""


class DomainSpec(Section):
    """A set of entities that answers are drawn from."""

    where: str | None = None
    """A condition on an entity's relations. Left out, every entity fits."""
    weight: Annotated[float, Field(gt=0)] = 1
    """Its share of the questions, relative to the other domains."""


class QuestionsSpec(Section):
    """How many questions to make, and of what kind."""

    count: Annotated[int, Field(ge=1, le=10_000_000)] = 200
    """Exactly this many are accepted."""
    depth: tuple[Depth, Depth] | dict[Depth, Share] = (2, 4)
    """Layers after the given one: a number, a range that is spread as evenly as the graph allows, or a mix."""
    modes: dict[Mode, Share] = {"text": 1.0}
    """The share of each mode. They add up to 1."""
    spare_clues: Annotated[int, Field(ge=0, le=2)] = 0
    """Clues per layer beyond the necessary ones, against facts that the graph lacks."""
    faces: bool = False
    """Whether a question may show a person's picture in place of their name."""


class SplitSpec(Section):
    """Shares of the questions. No target entity is in two splits."""

    train: Share = 0.8
    validation: Share = 0.1
    test: Share = 0.1


class OperatorSpec(Section):
    """One of your own operators, run on each question in turn."""

    use: str
    """`file.py:Class`, relative to the spec, or `module:Class`."""
    settings: dict[str, JsonValue] = {}
    """The operator's fields."""


class ModelSpec(Section):
    """An OpenAI-compatible endpoint."""

    base_url: str
    """The address before /chat/completions."""
    model: str
    """The name that the endpoint knows the model by."""
    api_key_env: str | None = None
    """The environment variable that holds the key."""
    revision: str | None = None
    """Stands in for the address in the store, so that a server can move."""


class WordingSpec(Section):
    """Has a model word each question, in place of the built-in grammar."""

    model: str
    """A name under `models`."""


class ColdStartSpec(Section):
    """The teacher's trajectories, for SFT."""

    agent: str = "scripted"
    """`scripted`, or a name under `models`."""
    count: Annotated[int, Field(ge=1)] | None = None
    """Exactly this many are kept."""


class RolloutsSpec(Section):
    """The student's trajectories, which selection reads."""

    agent: str = "scripted"
    """`scripted`, or a name under `models`."""
    per_question: Annotated[int, Field(ge=1, le=256)] = 8
    """Samples for each question."""


class SelectSpec(Section):
    """Which questions go to RL."""

    keep: str
    """A condition on a question's rollouts."""
    count: Annotated[int, Field(ge=1)] | None = None
    """Questions are drawn until this many are kept."""


class ExportSpec(Section):
    """What is written beside the questions."""

    graph: bool = True
    """Whether to write graph.nt, the facts that the proofs range over."""


class RuntimeSpec(Section):
    """How the plan is run. It never changes the output."""

    concurrency: Annotated[int, Field(ge=1, le=10_000)] = 64
    """Items in flight at once."""
    executor: Literal["local"] = "local"
    """Where the steps run."""


class Spec(Section):
    """A unibrowse spec."""

    version: Literal[1] = 1
    """The version of this format."""
    name: str
    """Names the output folder. Left out, it is the file's name."""
    seed: int = 0
    """All randomness follows from it."""
    world: WorldSpec
    relations: dict[str, RelationSpec] = {}
    """Traits and phrases, by a relation's id or name."""
    domains: dict[str, DomainSpec] = {}
    """Where answers are drawn from. Left out, the whole world."""
    questions: QuestionsSpec = QuestionsSpec()
    split: SplitSpec = SplitSpec()
    operators: tuple[OperatorSpec, ...] = ()
    """Your own steps."""
    models: dict[str, ModelSpec] = {}
    """Endpoints, by the name that other sections use."""
    wording: WordingSpec | None = None
    cold_start: ColdStartSpec | None = None
    rollouts: RolloutsSpec | None = None
    select: SelectSpec | None = None
    export: ExportSpec = ExportSpec()
    runtime: RuntimeSpec = RuntimeSpec()
