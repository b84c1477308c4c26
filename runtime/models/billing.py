"""What a model's answer costs, from the server's counts and the spec's prices."""

from dataclasses import dataclass

import orjson

from ...compiler.sections.agent import PriceSpec
from ..messages import BYTES_PER_TOKEN
from .answers import token_count
from .budget import Bill
from .outcomes import Answer, field


@dataclass(frozen=True)
class Tariff:
    model: str
    price: PriceSpec | None

    def bill(self, answer: Answer, estimated_prompt: int) -> Bill:
        usage = answer.usage
        prompt = token_count(usage, "prompt_tokens")
        # Gemini counts its thinking in the total alone.
        unlisted = token_count(usage, "total_tokens") - prompt if prompt else 0
        completion = max(token_count(usage, "completion_tokens"), unlisted)
        if not prompt:
            prompt, completion = estimated_prompt, completion or len(orjson.dumps(answer.message)) // BYTES_PER_TOKEN
        cached = token_count(usage, "prompt_tokens_details", "cached_tokens")
        cached = min(prompt, cached or token_count(usage, "prompt_cache_hit_tokens"))
        reasoning = token_count(usage, "completion_tokens_details", "reasoning_tokens")
        cost = self._cost(prompt, completion, cached) if self.price else _reported_cost(usage)
        return Bill(self.model, prompt, completion, cost, cached, reasoning)

    def estimate(self, prompt: int, completion: int) -> Bill:
        return Bill(self.model, prompt, completion, self._cost(prompt, completion, cached=0))

    def _cost(self, prompt: int, completion: int, cached: int) -> float:
        if not (price := self.price):
            return 0.0
        cached_price = price.input if price.cached_input is None else price.cached_input
        return ((prompt - cached) * price.input + cached * cached_price + completion * price.output) / 1e6


def _reported_cost(usage: object) -> float:
    cost = field(usage, "cost")
    return max(0.0, cost) if isinstance(cost, int | float) else 0.0
