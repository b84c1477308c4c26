"""How a plan is run. None of this reaches the plan."""

from typing import Annotated, Literal

from pydantic import Field

from .fields import WHOLE, Text
from .section import Section


class RuntimeSpec(Section):
    """How the plan is run. It never changes the output."""

    concurrency: Annotated[int, Field(ge=1, le=10_000), WHOLE] = 64
    """Items in flight at once."""
    executor: Literal["local", "ray"] = "local"
    """Where the work that is heavy on the processor runs: on this machine's cores, or on Ray."""
    workers: Annotated[int, Field(ge=0, le=1000), WHOLE] | None = None
    """Worker processes. Left out: on Ray, one for each CPU; locally, as many as the work repays."""
    address: Text | None = None
    """The Ray cluster's, as host:port or auto. Left out, $RAY_ADDRESS, or else Ray is started on this machine."""
