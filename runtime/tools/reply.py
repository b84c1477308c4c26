"""What a tool gives back."""

from dataclasses import dataclass

ORIGIN_CHARS = 8


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    pictures: tuple[str, ...] = ()
    """Names in the store, in the order in which the text speaks of them."""
    evidence: tuple[str, ...] = ()
    """The canonical addresses of the pages and pictures that it reached."""
    is_error: bool = False
    """The call was at fault, and the text says how to mend it."""


def picture_address(name: str) -> str:
    """The same for a picture and for all that is scaled or cut from it."""
    return f"picture:{name[:ORIGIN_CHARS]}"
