"""A compiler for web-browsing agents' training data.

plan = unibrowse.compile(unibrowse.load("specs/default.yaml"))
for question in unibrowse.run(plan).questions():
    print(question.question, question.answer)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .compiler.cost.bill import Bill, bill
from .compiler.cost.diffing import Diff, diff
from .compiler.errors import BadInput, UnibrowseError
from .compiler.load import LoadedSpec, load
from .compiler.planning.lower import lower as compile
from .compiler.planning.plan import Plan
from .runtime.storage.records import measures

if TYPE_CHECKING:
    from .caching import pack, unpack
    from .checking import Finding, check
    from .previewing import Preview, preview
    from .runner import run
    from .runtime.operators.operator import Context, Operator, Reject
    from .runtime.questions.question import Question
    from .runtime.results import Results, ShortCount, read
else:
    # Compiling must not wait for the runtime to load.
    _RUNTIME = {
        "runtime.operators.operator": ("Context", "Operator", "Reject"),
        "runtime.questions.question": ("Question",),
        "runtime.results": ("Results", "ShortCount", "read"),
        "caching": ("pack", "unpack"),
        "checking": ("Finding", "check"),
        "previewing": ("Preview", "preview"),
        "runner": ("run",),
    }

    def __getattr__(name: str) -> object:
        for module, names in _RUNTIME.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "BadInput",
    "Bill",
    "Context",
    "Diff",
    "Finding",
    "LoadedSpec",
    "Operator",
    "Plan",
    "Preview",
    "Question",
    "Reject",
    "Results",
    "ShortCount",
    "UnibrowseError",
    "bill",
    "check",
    "compile",
    "diff",
    "load",
    "measures",
    "pack",
    "preview",
    "read",
    "run",
    "unpack",
]
