"""What a tool gives back."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    pictures: tuple[str, ...] = ()
    """Names in the store, in the order in which the text speaks of them."""
    evidence: tuple[str, ...] = ()
    """The canonical addresses of the pages and pictures that it reached."""
    is_error: bool = False
    """The call was at fault, and the text says how to mend it."""
