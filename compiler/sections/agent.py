"""The sections of a spec about models, and about the agents that browse."""

from typing import Annotated, Any

from pydantic import Field, JsonValue

from .fields import WHOLE, Address, Amount, Count, Text, Variable, Weight
from .marks import SCRIPTED, AgentName, ModelName
from .section import Section
from .web import Browses, WebKind, WebSpec


class PriceSpec(Section):
    """The price of a million tokens, in the currency of `budget.cost`."""

    input: Amount
    output: Amount
    cached_input: Amount | None = None
    """Left out, it is the price of input."""


class ModelSpec(Section):
    """An OpenAI-compatible endpoint."""

    base_url: Address
    """The address before /chat/completions."""
    model: Text
    """The name that the endpoint knows the model by."""
    api_key_env: Variable | None = None
    """The environment variable that holds the key."""
    revision: Text | None = None
    """Stands in for the address in the store, so that a server can move."""
    temperature: Amount | None = None
    """Left out, the endpoint's own."""
    max_tokens: Count | None = None
    """The most tokens in one reply."""
    extra_body: dict[str, JsonValue] = {}
    """More fields for each request, such as reasoning_effort."""
    concurrency: Annotated[int, Field(ge=1, le=10_000), WHOLE] | None = None
    """The most requests in flight at once."""
    requests_per_minute: Weight | None = None
    """The most requests to start in a minute."""
    tokens_per_minute: Weight | None = None
    """The most tokens to send in a minute."""
    timeout: Weight = 600.0
    """Seconds to wait for one reply."""
    patience: Amount = 300.0
    """Seconds to keep retrying while the endpoint answers nobody."""
    price: PriceSpec | None = None

    def shaping(self) -> dict[str, Any]:
        """What shapes the replies. The key, the limits and the price do not."""
        place = "revision" if self.revision else "base_url"
        return self.model_dump(include={place, "model", "temperature", "max_tokens", "extra_body"})


class BudgetSpec(Section):
    """The most that one run may pay for. Stored calls are free, so the next run goes on from where this one halts."""

    calls: Annotated[int, Field(ge=0), WHOLE] | None = None
    tokens: Annotated[int, Field(ge=0), WHOLE] | None = None
    cost: Amount | None = None
    """In the currency of the models' prices."""


class WordingSpec(Section):
    """Has a model word each question, in place of the built-in grammar."""

    model: ModelName
    """A name under `models`."""


class JudgeSpec(Section):
    """Has a model judge the answers that matching cannot decide. Without one, those count as wrong."""

    model: ModelName
    """A name under `models`."""


class Limits(Section):
    max_turns: Annotated[int, Field(ge=1, le=1000), WHOLE] = 50
    """Replies by the agent, the answer included."""
    max_context: Annotated[int, Field(ge=500, le=10_000_000), WHOLE] = 128_000
    """Tokens in a whole episode."""


class EpisodesSpec(Limits, Browses):
    agent: AgentName = SCRIPTED
    """`scripted`, a name under `models`, or a checkpoint: `base` or `sft`."""

    def web_in(self, webs: WebSpec) -> WebKind:
        return "local" if self.agent == SCRIPTED else super().web_in(webs)


class ColdStartSpec(EpisodesSpec):
    """The teacher's trajectories, for SFT."""

    count: Count | None = None
    """Questions are drawn until exactly this many trajectories are kept. Left out, the pool is used once."""
    tries: Annotated[int, Field(ge=1, le=16), WHOLE] = 1
    """Samples of a question until one is kept."""


class RolloutsSpec(EpisodesSpec):
    """The student's trajectories, which selection reads."""

    per_question: Annotated[int, Field(ge=1, le=256), WHOLE] = 8
    """Samples for each question."""


class SelectSpec(Section):
    """Which questions go to RL."""

    keep: str | None = None
    """A condition on a question's rollouts. Left out, all are kept."""
    count: Count | None = None
    """Questions are drawn until exactly this many are kept."""
