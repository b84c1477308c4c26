"""Text without its accents. It is shipped in verl's export, and so imports nothing of ours."""

import re
import unicodedata

# Latin, Greek and Cyrillic accents, and the vowel points that Hebrew and Arabic may leave out.
# In other scripts a mark makes another word.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]")


def unaccented(text: str) -> str:
    """Ligatures and full-width letters become plain ones too."""
    return (
        text if text.isascii() else unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    )


def fold(text: str) -> str:
    """Without case or accents."""
    return unaccented(text).casefold()
