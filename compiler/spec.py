"""The typed spec. Field docstrings become the JSON Schema's descriptions."""

from typing import Annotated, Literal

from pydantic import Field

from .sections.agent import BudgetSpec, ColdStartSpec, JudgeSpec, ModelSpec, RolloutsSpec, SelectSpec, WordingSpec
from .sections.enrich import EnrichSpec
from .sections.evaluation import BenchmarkSpec, EvalSpec
from .sections.explore import EvolveSpec, ExploreSpec
from .sections.export import ExportSpec
from .sections.fields import (
    WHOLE,
    FolderName,
    Text,
)
from .sections.marks import File
from .sections.questions import DomainOrCondition, OperatorSpec, QuestionsSpec, SplitSpec
from .sections.runtime import RuntimeSpec
from .sections.section import Section
from .sections.train import TrainSpec
from .sections.verify import VerifySpec, VisionSpec
from .sections.web import Browses, WebSpec
from .sections.world import RelationSpec, WorldSpec
from .source.tree import Keys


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
    domains: Annotated[dict[Text, DomainOrCondition], Field(max_length=1000)] = {}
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
