"""Takes the relations that hold numbers or dates out of the gathered rows, and gives each relation one kind."""

from array import array
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..draft import ValueKind
from .columns import MAY_BE_VALUE, Column, are_years, lacks_century, names_time, read_column, relation_words
from .dates import pack_year
from .files import Problems
from .gathered import Gathered, Series
from .rows import Indices, Mask, Rows

_NOTES_PER_RELATION = 3
"""Past this, one note stands for all, so that they do not crowd out the run's others."""
_CHOICES = {
    "number": 'set world.decimal_mark to "." (1,234.5) or "," (1.234,5)',
    "date": 'set world.date_order to "dmy" (day first) or "mdy" (month first)',
}


@dataclass
class _Found:
    relation: str
    column: Column
    texts: list[str]
    rows: Indices
    text_of_row: Indices


def take_values(rows: Rows, is_entity: Mask, gathered: Gathered) -> None:
    may_be_value = np.fromiter((MAY_BE_VALUE.match(text) is not None for text in rows.texts), bool, len(rows.texts))
    likely = np.bincount(rows.relations[may_be_value[rows.objects] & rows.open], minlength=len(rows.relation_ids))
    found = []
    with Problems() as problems:
        for relation, group in rows.by_relation(5 * likely > rows.uses(rows.relations)):
            objects, text_of_row = np.unique(rows.objects[group], return_inverse=True)
            texts = [rows.texts[text] for text in objects.tolist()]
            words = _words(relation, gathered)
            if column := read_column(words, texts, is_entity[objects].tolist()):
                found.append(_Found(relation, column, texts, group, text_of_row))
                if is_entity[objects].all():
                    gathered.note(int(group[0]), f'"{relation}" was read as {column.kind}s, though they are also ids')
                if names_time(words) and all(len(text) == 5 and text.isdigit() for text in texts):
                    hint = "if they count days, as a spreadsheet does, format them as dates"
                    gathered.note(int(group[0]), f'"{relation}" was read as numbers: {hint}')
            elif lacks_century(texts):
                message = f'the dates of "{relation}" do not give their century, as in "{texts[text_of_row[0]]}"'
                problems.add(gathered.problem(int(group[0]), message, "write years with four digits"))
        conventions: defaultdict[ValueKind, set[str]] = defaultdict(set)
        for each in found:
            conventions[each.column.kind] |= each.column.conventions()
        for each in found:
            values = _values(each, conventions[each.column.kind], gathered, problems)
            _take(each, np.array(values, np.float64)[each.text_of_row], rows, gathered)


def _words(relation: str, gathered: Gathered) -> str:
    return relation_words(gathered.draft.labels.get(relation, relation))


def _values(found: _Found, elsewhere: set[str], gathered: Gathered, problems: Problems) -> list[float]:
    """The value of each text, or NaN. The relation's own values say how to read it, then the spec, then the others'."""
    column = found.column
    stated = gathered.world.decimal_mark if column.kind == "number" else gathered.world.date_order
    own = column.conventions()
    choices = own if len(own) == 1 else {stated} if stated else set() if column.is_count else elsewhere
    convention = next(iter(choices)) if len(choices) == 1 else None
    values = []
    for at, readings in enumerate(column.readings):
        possible = set(readings.values())
        if len(possible) < 2:
            values.append(possible.pop() if possible else np.nan)
        elif convention:
            values.append(readings[convention])
        elif column.is_count:
            values.append(max(possible))
        else:
            row = int(found.rows[np.argmax(found.text_of_row == at)])
            message = f'"{found.texts[at]}" in "{found.relation}" can be read in two ways'
            problems.add(gathered.problem(row, message, _CHOICES[column.kind]))
            return [np.nan] * len(column.readings)
    return values


def _take(found: _Found, values: NDArray[np.float64], rows: Rows, gathered: Gathered) -> None:
    column, known = found.column, ~np.isnan(values)
    rows.open[found.rows] = False
    series = gathered.series[found.relation, column.kind, column.unit]
    series.subjects.extend(gathered.draft.entities[rows.texts[text]] for text in rows.subjects[found.rows[known]])
    series.values.frombytes(values[known].tobytes())
    unknown = np.flatnonzero(~known)
    what = f"a {column.kind}" + (f" in {column.unit}" if column.unit else "")
    listed = unknown if len(unknown) <= _NOTES_PER_RELATION else unknown[:1]
    fate = "left unknown" + f", as are {len(unknown) - 1:,} more" * (len(listed) < len(unknown))
    for at in listed:
        text = found.texts[found.text_of_row[at]]
        gathered.note(int(found.rows[at]), f'"{text}" is not {what} like the rest of "{found.relation}": {fate}')


def keep_one_kind(gathered: Gathered) -> None:
    """Fills the draft's values. A relation keeps what it has most of: links, dates, or numbers in one unit."""
    draft = gathered.draft
    kinds: defaultdict[str, dict[tuple[ValueKind, str], Series]] = defaultdict(dict)
    for (relation, kind, unit), series in gathered.series.items():
        kinds[relation][kind, unit] = series
    linked = np.frombuffer(draft.links, np.int32)[1::3]
    links = np.zeros(len(draft.relations) + len(kinds), np.int64)
    np.add.at(links, linked, 1)
    outvoted, entities = [], list(draft.entities) if kinds else []
    for relation, found in kinds.items():
        _read_years_as_dates(found, _words(relation, gathered))
        number = draft.relations[relation]
        kind, unit = max(sorted(found), key=lambda key: len(found[key].values))
        series = found[kind, unit]
        total = int(links[number]) + sum(len(each.values) for each in found.values())
        if links[number] >= len(series.values):
            kept, what = int(links[number]), "links"
            for subject in sorted({subject for each in found.values() for subject in each.subjects}):
                draft.doubt(entities[subject], relation)
        else:
            unit_name = draft.labels.get(unit, "" if unit[:1] == "Q" and unit[1:].isdigit() else unit)
            kept, what = len(series.values), f"{kind}s" + (f" in {unit_name or unit}" if unit else "")
            draft.value_kinds[relation] = kind
            keys = np.column_stack([series.subjects, np.full(kept, number)])
            draft.value_keys.frombytes(keys.astype(np.int32).tobytes())
            draft.values.extend(series.values)
            if unit_name:
                gathered.describe(relation, unit=unit_name)
            elif unit:
                draft.notes.append(f'the unit {unit} of "{relation}" has no label, so its ranges are given without one')
            if links[number]:
                outvoted.append(number)
        if kept < total:
            name = draft.labels.get(relation, relation)
            draft.notes.append(
                f'"{name}" keeps its {what}; values of other kinds or units left unknown: {total - kept}'
            )
    if outvoted:
        draft.links = array(
            "i", np.frombuffer(draft.links, np.int32).reshape(-1, 3)[~np.isin(linked, outvoted)].tobytes()
        )


def _read_years_as_dates(found: dict[tuple[ValueKind, str], Series], words: str) -> None:
    numbers = found.get(("number", ""))
    if numbers and (("date", "") in found or names_time(words)) and are_years(words, numbers.values):
        dates = found.setdefault(("date", ""), Series())
        dates.subjects.extend(numbers.subjects)
        dates.values.extend(map(pack_year, numbers.values))
        del found["number", ""]
