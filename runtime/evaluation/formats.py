"""The published benchmarks' columns and encodings."""

import base64
import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import cycle

from ...compiler.sections.evaluation import BenchmarkFormat


def _digest(canary: bytes) -> bytes:
    return hashlib.sha256(canary).digest()


@dataclass(frozen=True)
class Format:
    """Columns go by their headings in lower-case words. Of the answers', only the first has to be there."""

    signs: tuple[str, ...]
    """With the question's and the answer's, the columns that it is recognised by."""
    question: str = "question"
    answer: tuple[str, ...] = ("answer",)
    images: tuple[str, ...] = ()
    group: str = ""
    key: Callable[[bytes], bytes] | None = None
    """What makes the XOR key from the canary, where the text is encoded."""
    canary: str = ""
    """Where no column holds it."""
    has_attachments: bool = False
    """Whether the column of pictures may name other files too."""


FORMATS: dict[BenchmarkFormat, Format] = {
    "mm_browsecomp": Format(("checklist", "canary"), images=("images",), group="category", key=_digest),
    "hle": Format(("answer type",), images=("image",), group="category"),
    "browsecomp": Format(("canary",), "problem", group="problem topic", key=_digest),
    "browsecomp_zh": Format(("topic", "canary"), key=_digest),
    "xbench": Format(("canary",), "prompt", key=bytes),
    "browsecomp_vl": Format(("image path",), answer=("answers",), images=("image path",), group="domain"),
    "mmsearch": Format((), "query", ("gt answer", "alternative gt answers"), ("query image",), "area"),
    "mmsearch_plus": Format(
        ("img 1",), images=tuple(f"img {n}" for n in range(1, 6)), key=_digest, canary="MMSearch-Plus"
    ),
    "fvqa": Format(
        (), "prompt", ("reward model.ground truth", "reward model.candidate answers"), ("images",), "category"
    ),
    "gaia": Format((), answer=("final answer",), images=("file name",), group="level", has_attachments=True),
    "frames": Format((), "prompt"),
    "webwalkerqa": Format(("root url",), group="info.difficulty level"),
    "table": Format((), answer=("answer", "aliases"), images=("image", "images")),
}
"""The more particular come first."""


def recognised(headings: Collection[str]) -> Format:
    def fits(format: Format) -> bool:
        return all(name.partition(".")[0] in headings for name in (format.question, format.answer[0], *format.signs))

    return next(filter(fits, FORMATS.values()), FORMATS["table"])


def decoded(text: str, key: bytes) -> str:
    """Raises ValueError, whose message may hold some of the text."""
    return bytes(byte ^ mask for byte, mask in zip(base64.b64decode(text, validate=True), cycle(key))).decode()
