"""Turns the gathered rows into links, values and names, once every file has been read."""

import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from .files import IS_CODE, MAX_PROBLEMS, Problems, loosely
from .gathered import Gathered
from .names import ALIAS_WORDS, LABEL_WORDS, add_label, split_values
from .rows import BLOCK, Indices, Mask, Rows, renumber
from .tables import heading
from .values import keep_one_kind, take_values

MAX_NAME = 300
_NOTHING = frozenset(
    {"", "n/a", "n.a.", "unknown", "none", "null", "nil", "nan", "-", "--", "–", "—", "?", "??", "tbd", "\\n", "<na>"}
    | {"not available", "not applicable", "inf", "-inf", "#n/a", "#value!", "#ref!", "#div/0!", "#name?", "#num!"}
)
_YES_OR_NO = frozenset({"true", "false", "yes", "no", "y", "n"})


def settle(gathered: Gathered) -> None:
    draft = gathered.draft
    rows = Rows(gathered)
    _refuse_blanks(rows, gathered)
    _drop_unfamiliar_headers(rows, gathered)
    _merge_cases(rows.relation_ids, rows.uses(rows.relations), gathered, rows.relations)
    _take_nouns(rows, gathered)
    _take_names(rows, gathered)
    _merge_cases(rows.texts, rows.uses(rows.subjects) + rows.uses(rows.objects), gathered, rows.subjects, rows.objects)
    is_entity = (rows.uses(rows.subjects) > 0) | _where(rows.texts, draft.labels.__contains__)
    _drop_non_values(rows, is_entity, gathered)
    take_values(rows, is_entity, gathered)
    _mute_flags(rows, gathered)
    count = _number_links(rows, gathered)
    # The rows' own memory becomes the draft's, which it can only do once no array looks into it.
    del rows
    del gathered.cells[3 * count :]
    if len(gathered.cells) > len(draft.links):
        gathered.cells, draft.links = draft.links, gathered.cells
    draft.links.extend(gathered.cells)
    keep_one_kind(gathered)


def _where(texts: list[str], test: Callable[[str], object]) -> Mask:
    return np.fromiter(map(bool, map(test, texts)), bool, len(texts))


def _refuse_blanks(rows: Rows, gathered: Gathered) -> None:
    hint = "fill it in, also where cells were merged; or remove the row, if it holds units or notes"
    with Problems() as problems:
        for what, column, texts in (
            ("subject", rows.subjects, rows.texts),
            ("relation", rows.relations, rows.relation_ids),
        ):
            if "" in texts:
                blank = np.flatnonzero(column == texts.index(""))[: 100 * MAX_PROBLEMS].tolist()
                for problem in dict.fromkeys(gathered.problem(row, f"the {what} is blank", hint) for row in blank):
                    problems.add(problem)


def _drop_unfamiliar_headers(rows: Rows, gathered: Gathered) -> None:
    """A first row that shares nothing with the world, above rows that do share their relations, is a header."""
    for table in gathered.possible_headers:
        if len(table) < 4:
            continue
        subject, relation, object_ = rows.cells[table.start].tolist()
        cells = rows.texts[subject], rows.relation_ids[relation], rows.texts[object_]
        if any(cell in gathered.draft.labels or re.search(r"\d\d|://", cell) for cell in cells):
            continue
        copies = (rows.subjects == subject) & (rows.relations == relation) & (rows.objects == object_)
        related = rows.relations == relation
        for text in (subject, object_):
            related |= (rows.subjects == text) | (rows.objects == text)
        if (related != copies).any():
            continue
        others = rows.relations[table.start + 1 : table.stop][:1000]
        if 3 * len(np.unique(others)) <= 2 * len(others):
            rows.open &= ~copies
            verdict = "was taken for a header"
        else:
            verdict = "was read as a fact, but may be a header"
        hint = "A table with a column per relation belongs under `tables`"
        gathered.note(table.start, f'"{", ".join(cells)}" {verdict}: its words occur nowhere else. {hint}')


def _merge_cases(texts: list[str], uses: Indices, gathered: Gathered, *columns: Indices) -> None:
    """Reads "paris" as "Paris", unless each has a label of its own."""
    labels = gathered.draft.labels
    first: dict[str, int] = {}
    groups: defaultdict[int, list[int]] = defaultdict(list)
    for number in np.flatnonzero(uses).tolist():
        text = texts[number]
        if not IS_CODE.search(text) and (earlier := first.setdefault(loosely(text), number)) != number:
            groups[earlier].append(number)
    numbers = np.arange(len(texts), dtype=np.int32)
    merged = []
    for earlier, later in groups.items():
        group = [earlier, *later]
        if len({labels[texts[number]] for number in group if texts[number] in labels}) > 1:
            continue
        best = min(
            group,
            key=lambda n: (texts[n] not in labels, -uses[n], texts[n].isupper(), texts[n].islower(), texts[n]),
        )
        numbers[group] = best
        for other in (texts[number] for number in group if number != best):
            merged.append(f'"{other}" as "{texts[best]}"')
            for alias in gathered.draft.aliases.pop(other, ()):
                gathered.draft.alias(texts[best], alias)
    if merged:
        renumber(numbers, *columns)
        more = f" and {len(merged) - 3} more" if len(merged) > 3 else ""
        gathered.draft.notes.append(
            f"names that differ only in case or punctuation were read as one: {', '.join(merged[:3])}{more}"
        )


def _take_nouns(rows: Rows, gathered: Gathered) -> None:
    """A relation gets a table's noun only if all its facts come from tables with that noun."""
    if not gathered.nouns:
        return
    uses = rows.uses(rows.relations)
    by_noun: defaultdict[str, Indices] = defaultdict(lambda: np.zeros_like(uses))
    for table, noun in gathered.nouns:
        by_noun[noun] += np.bincount(rows.relations[table.start : table.stop], minlength=len(uses))
    for noun, counts in by_noun.items():
        for number in np.flatnonzero((counts == uses) & (uses > 0)).tolist():
            if (relation := rows.relation_ids[number]) not in gathered.draft.relations:
                gathered.draft.subject_nouns[relation] = noun


def _take_names(rows: Rows, gathered: Gathered) -> None:
    for relation, group in rows.by_relation(
        _where(rows.relation_ids, lambda r: heading(r) in LABEL_WORDS | ALIAS_WORDS)
    ):
        is_label = heading(relation) in LABEL_WORDS
        subjects, objects = rows.subjects[group], rows.objects[group]
        if heading(relation) == "label" and 2 * len(np.unique(objects)) <= len(np.unique(subjects)):
            continue  # Shared by many, as a record label is.
        rows.open[group] = False
        for subject, object_ in zip(subjects.tolist(), objects.tolist(), strict=True):
            entity, text = rows.texts[subject], rows.texts[object_]
            if text.lower() in _NOTHING:
                continue
            if is_label:
                add_label(gathered.draft, entity, text)
            else:
                for alias in split_values(text):
                    gathered.draft.alias(entity, alias.strip())


def _drop_non_values(rows: Rows, is_entity: Mask, gathered: Gathered) -> None:
    rows.open &= ~(_where(rows.texts, lambda text: text.lower() in _NOTHING) & ~is_entity)[rows.objects]
    prose = rows.open & (_where(rows.texts, lambda text: len(text) > MAX_NAME) & ~is_entity)[rows.objects]
    if prose.any():
        rows.open &= ~prose
        gathered.note(int(prose.argmax()), f"texts of over {MAX_NAME} characters were not read: {prose.sum()} in all")
    if "NA" in rows.texts and not is_entity[na := rows.texts.index("NA")]:
        # Among other two-letter codes it is Namibia or North America.
        is_code = _where(rows.texts, re.compile("(?!NA)[A-Z]{2}").fullmatch)
        has_codes = np.zeros(len(rows.relation_ids), bool)
        has_codes[rows.relations[is_code[rows.objects]]] = True
        rows.open &= (rows.objects != na) | has_codes[rows.relations]


def _mute_flags(rows: Rows, gathered: Gathered) -> None:
    """A yes or a no is nothing that a question could name or ask for, though a domain can select by it."""
    has_names = np.zeros(len(rows.relation_ids), bool)
    is_name = _where(rows.texts, lambda text: text.lower() not in _YES_OR_NO)
    has_names[rows.relations[rows.open & is_name[rows.objects]]] = True
    for number in np.flatnonzero((rows.uses(rows.relations) > 0) & ~has_names).tolist():
        gathered.describe(rows.relation_ids[number], clue=False)
        gathered.draft.notes.append(f'"{rows.relation_ids[number]}" holds only yes or no, so it makes no clues')


def _number_links(rows: Rows, gathered: Gathered) -> int:
    """Moves the open rows to the front, in the draft's numbers, and counts them."""
    draft = gathered.draft
    entities = np.zeros(len(rows.texts), np.int32)
    used = np.flatnonzero(rows.uses(rows.subjects) + rows.uses(rows.objects))
    entities[used] = [draft.entities[rows.texts[text]] for text in used.tolist()]
    relations = np.zeros(len(rows.relation_ids), np.int32)
    used = np.flatnonzero(rows.uses(rows.relations))
    relations[used] = [draft.relations[rows.relation_ids[relation]] for relation in used.tolist()]
    renumber(entities, rows.subjects, rows.objects)
    renumber(relations, rows.relations)
    count = 0
    for start in range(0, len(rows.cells), BLOCK):
        links = rows.cells[start : start + BLOCK][rows.open[start : start + BLOCK]]
        rows.cells[count : count + len(links)] = links
        count += len(links)
    return count
