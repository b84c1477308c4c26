"""The plan's file, beside its spec."""

from ..atomic import write_atomically
from ..errors import BadInput, Problem
from .plan import Plan


def is_saved(plan: Plan) -> bool:
    # As text, so that a checkout with other line endings still matches.
    return plan.file.is_file() and plan.file.read_text("utf-8", "replace") == plan.to_json()


def save(plan: Plan) -> None:
    if not is_saved(plan):
        write_atomically(plan.file, plan.to_json().encode())


def require_saved(plan: Plan) -> None:
    if not is_saved(plan):
        message = "the plan does not match the spec" if plan.file.exists() else "the spec has not been compiled"
        raise BadInput(Problem(message, plan.file, hint="run `unibrowse compile`, or leave out --locked"))
