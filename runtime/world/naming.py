"""The name and the IRI that an id gets."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode

NAMESPACE = "urn:unibrowse:"
_SCHEMES = ("http://", "https://", "urn:")
_CODE = re.compile(r"[A-Za-z]{0,3}[-_:]?\d+|/[mg]/\w+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def _is_iri(id_: str) -> bool:
    # Our own namespace is wrapped again, so that two ids never share an IRI.
    if not id_.startswith(_SCHEMES) or id_.startswith(NAMESPACE):
        return False
    try:
        NamedNode(id_)
    except ValueError:
        return False
    return True


def iri_of(id_: str, kind: str, namespaces: Mapping[str, str] | None = None) -> str:
    namespace = namespaces[kind] if namespaces else f"{NAMESPACE}{kind}:"
    return id_ if _is_iri(id_) else namespace + quote(id_, safe="/")


def local_name(id_: str) -> str:
    """The id as words: itself, or the last part of an IRI."""
    if not id_.startswith(_SCHEMES):
        return id_
    last_part = re.split("[/#]" if "/" in id_ else ":", id_.rstrip("/#"))[-1]
    return unquote(last_part).replace("_", " ")


def name_of(id_: str, label: str | None, world_has_labels: bool) -> str:
    """Empty for an entity that no question can name. It still counts as a rival."""
    if label is None:
        label = local_name(id_)
        if id_.startswith("_:") or (world_has_labels and _CODE.fullmatch(label)):
            return ""
    return " ".join(label.split())
