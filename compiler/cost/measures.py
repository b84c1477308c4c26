"""What a finished run found out about one of its steps. The runtime writes these, and the bill reads them."""

from dataclasses import dataclass

from ..planning.plan import Plan, digest
from ..sections.agent import ModelSpec

SIEVES = {"cold_start": "cold_start", "rollouts": "select"}
"""The steps that work through a pool of questions, each with the step that says which are kept."""
BY_THE_ENTITY = ("enrich", "vision")
"""The steps whose calls follow from an entity, whichever question has it."""
LOOKAHEAD = "lookahead"
"""The last step of a preview's plan. It reads the stream as far as the number of `questions` in its settings."""


@dataclass(frozen=True)
class Tally:
    """A step's distinct calls to one model or service, whether they were paid for or cached."""

    payee: str
    """A web service's name, or `payee_of` a model."""
    is_model: bool
    calls: int
    tokens_in: int
    tokens_out: int
    users: int
    """The questions that needed any of them."""
    once: int
    """The calls that only one question needed."""
    twice: int
    borrowed: int
    """Those that the step needed too, but that another step had made for another question."""
    squares: int
    """The sum over the questions of the square of their part of `once`."""
    variance: float
    """Of one question's part of `once`, over its squared mean. For a step BY_THE_ENTITY, of one entity's."""


@dataclass(frozen=True)
class Outlook:
    """The entities that a step needs in the sample, and those that the next candidates would add."""

    entities: int
    once: int
    """Those that only one question had."""
    new: tuple[int, ...]
    """How many more there are after each further question, as far as a preview read the stream."""
    last_once: int
    """This and `last_twice` are counted at the end of `new`."""
    last_twice: int
    most: int
    """The size of the world."""
    missed: float
    """The share of the candidates that are dropped before the step."""
    variance: float
    """Of the candidates that come to the step for each question that is kept, over their squared mean."""


@dataclass(frozen=True)
class Measure:
    step: str
    own: str
    whole: str
    """This and `own` are the step's fingerprint."""
    outcome: str
    """The whole fingerprint of the step that decides which questions are kept."""
    seed: int
    counts: tuple[int | None, ...]
    """That run's `counts_of`."""
    entered: int
    """The questions that came to the step."""
    kept: int
    drawn: int
    """The questions that the run had made by its end."""
    rows: int
    """In the user's file of questions."""
    tallies: tuple[Tally, ...]
    outlook: Outlook | None

    @property
    def calls(self) -> int:
        return sum(tally.calls for tally in self.tallies)

    @property
    def dropped_share(self) -> float:
        """With one more that is dropped, since a sample that lost none does not show that none will be lost."""
        return (max(0, self.entered - self.kept) + 1) / (self.entered + 1)


def payee_of(model: ModelSpec) -> str:
    return digest(model.shaping())[:16]


def decider_of(step: str, plan: Plan) -> str:
    """The step that says which of this step's questions are kept."""
    ids = [planned.id for planned in plan.steps]
    makes_questions = "split" in ids and ids.index("split") < ids.index(step) <= ids.index("questions")
    return "questions" if makes_questions else SIEVES.get(step, step)
