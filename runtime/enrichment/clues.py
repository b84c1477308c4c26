"""An attribute as a clue: its words, its pattern, and whether another entity's value fits it."""

from collections.abc import Collection, Iterable

from ..questions.chain import Stated
from ..questions.composing import spell_value
from ..questions.edits import editing
from ..questions.grammar import spell_range
from ..questions.ranges import ranges_around
from ..world.draft import unpack_date
from ..world.english import with_article
from ..world.ntriples import date_literal, number_literal, text_literal
from .attributes import Attribute
from .values import TOLERANCE, Value

Bounds = tuple[float, float]

_PLAINER_UNITS = {
    "metres": (("kilometres", 1000, 5000), ("metres", 1, 0.5), ("centimetres", 0.01, 0)),
    "square kilometres": (("square kilometres", 1, 1), ("hectares", 0.01, 0.01), ("square metres", 1e-6, 0)),
    "kilograms": (("tonnes", 1000, 1000), ("kilograms", 1, 1), ("grams", 0.001, 0)),
}
"""By base unit: the unit to say, its size, and the least value to say it for."""


def triple(subject: str, attribute: Attribute) -> bytes:
    """A line of graph.nt."""
    value = attribute.value
    literal = date_literal if value.kind == "date" else number_literal
    object_ = text_literal(value.text) if value.kind == "text" else literal(value.amount)
    return f"<{subject}> <{attribute.iri}> {object_} .\n".encode()


def blurrings(value: Value) -> list[Bounds | None]:
    """The ranges that hold it whichever source is read, widest first. Text is given as it is."""
    if value.kind == "text":
        return [None]
    least, most = _span(value)
    ranges = ranges_around(value.amount, value.kind)
    return [(low, high) for low, high in ranges if low < least and most < high]


def is_outside(value: Value, bounds: Bounds) -> bool:
    """Whichever source is read."""
    least, most = _span(value)
    return most < bounds[0] or least > bounds[1]


def fits(attributes: Iterable[Attribute], clue: Stated) -> bool:
    """Whether the clue's pattern matches one of an entity's attributes."""
    values = [attribute.value for attribute in attributes if attribute.is_in(clue.sparql)]
    if clue.between is None:
        return any(value.text == clue.evidence.object for value in values)
    return any(clue.between[0] <= _place(value) <= clue.between[1] for value in values)


def as_clue(attribute: Attribute, bounds: Bounds | None, differing: Collection[int] = ()) -> editing.Attribute:
    value, start = attribute.value, f"?entity <{attribute.iri}>"
    if bounds is None:
        said, exact, pattern = with_article(value.text), value.text, f"{start} {text_literal(value.text)} ."
    else:
        compared = "YEAR(?stated)" if value.kind == "date" else "?stated"
        low, high = map(number_literal, bounds)
        said = _between(value, bounds)
        pattern = f"{start} ?stated . FILTER({compared} >= {low} && {compared} <= {high})"
        exact = f"{spell_value(value.amount, value.kind == 'date')} {value.unit}".strip()
    phrase = attribute.phrase.replace("{}", said)
    return editing.Attribute(
        phrase, attribute.iri, pattern, attribute.name, exact, attribute.sources, bounds, differing
    )


def _between(value: Value, bounds: Bounds) -> str:
    units = _PLAINER_UNITS.get(value.unit, ((value.unit, 1, 0),))
    unit, size, _ = next(choice for choice in units if abs(bounds[0]) >= choice[2])
    low, high = (float(f"{bound / size:.9g}") for bound in bounds)
    return spell_range(value.kind, unit, (low, high))


def _place(value: Value) -> float:
    return unpack_date(value.amount)[0] if value.kind == "date" else value.amount


def _span(value: Value) -> Bounds:
    margin = 0 if value.kind == "date" else TOLERANCE * abs(value.amount)
    return _place(value) - margin, _place(value) + margin
