"""The questions that a spec brings in `questions.file`, in place of those from a graph. They have no proof."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from ...compiler.errors import BadInput, Problem
from ...compiler.sections.questions import WHOLE_WORLD
from ...compiler.spec import Spec
from ..evaluation.cells import BadCell, located, pictures, texts
from ..messages import IMAGES_FOLDER
from ..seeds import random_for
from ..storage.store import Store, key_of
from ..world.readers.files import Problems
from ..world.readers.tables import heading, read_records
from .question import Question

MOST_ROWS = 1_000_000
SCOPE = "none: it comes from the spec's own file, and has no proof"
_LONGEST_SIDE = 2048
_ROLES = {name: name for name in ("id", "question", "answer", "aliases", "images", "split")} | {"image": "images"}
_SPLITS = {name: name for name in ("train", "validation", "test")} | dict.fromkeys(
    ("dev", "val", "valid"), "validation"
)


class OwnQuestions:
    def __init__(self, file: Path, spec: Spec, store: Store) -> None:
        self._file, self._seed, self._store = file, spec.seed, store
        self._shares: dict[str, float] = spec.split.model_dump()
        self._roles: dict[str, str | None] = {}
        self._pictures: dict[Path, str] = {}
        self._repeats: Counter[str] = Counter()

    def read(self) -> list[Question]:
        """Every row, so that a fault in the last is found before the first is paid for."""
        questions: list[Question] = []
        lines: dict[str, int] = {}
        with Problems() as problems:
            for line, record in islice(read_records(self._file, ["question"]), MOST_ROWS + 1):
                try:
                    questions.append(question := self._question(record))
                    if question.id in lines:
                        raise BadCell(f"this row has the id of the one at line {lines[question.id]}")
                    lines[question.id] = line
                except BadCell as fault:
                    problems.add(Problem(str(fault), self._file, line, hint=fault.hint))
        if not 0 < len(questions) <= MOST_ROWS:
            raise BadInput(Problem(f"a file of questions must have from 1 to {MOST_ROWS:,} rows", self._file))
        return questions

    def _question(self, record: Mapping[str, Any]) -> Question:
        cells, extra = self._sorted(record)
        text, answers = "\n".join(texts(cells.get("question"))), texts(cells.get("answer"))
        if not (text and answers):
            raise BadCell(f"this row has no {'answer' if text else 'question'}")
        answer, *aliases = dict.fromkeys([*answers, *texts(cells.get("aliases"))])
        images = tuple(self._kept(cells.get("images")))
        return Question.unproven(
            id=" ".join(texts(cells.get("id"))) or self._id_of(text, answer, images),
            question=text,
            answer=answer,
            aliases=tuple(aliases),
            domain=WHOLE_WORLD,
            split=self._split(" ".join(texts(cells.get("split"))), text, images),
            images=images,
            layers=((), (answer,)),
            scope=SCOPE,
            extra=extra and to_jsonable_python(extra, bytes_mode="base64", inf_nan_mode="null", fallback=str),
        )

    def _sorted(self, record: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The cells that have a role, by that role, and the rest."""
        cells, extra = {}, {}
        for column, value in record.items():
            if column not in self._roles:
                self._roles[column] = _ROLES.get(heading(column))
            if (role := self._roles[column]) is None:
                extra[column] = value
            elif role in cells:
                raise BadInput(Problem(f'two columns stand for "{role}"', self._file, hint=f'rename "{column}"'))
            else:
                cells[role] = value
        for role in ("question", "answer"):
            if role not in cells and role not in self._roles.values():
                hint = f"it has {', '.join(map(repr, list(record)[:10]))[:300] or 'none'}"
                raise BadInput(Problem(f'no column is called "{role}"', self._file, hint=hint))
        return cells, extra

    def _id_of(self, *content: object) -> str:
        """It does not change when other rows are added or moved."""
        id = key_of(*content).hex()[:16]
        self._repeats[id] += 1
        return id if self._repeats[id] == 1 else f"{id}-{self._repeats[id]}"

    def _split(self, given: str, text: str, images: tuple[str, ...]) -> str:
        """Drawn from the question itself, so that no edit to other rows moves it, and its repeats go with it."""
        if not given:
            chance = random_for(self._seed, "split", " ".join(text.casefold().split()), *images)
            return chance.choices(list(self._shares), list(self._shares.values()))[0]
        if given.lower() not in _SPLITS:
            raise BadCell("this row's split is not train, validation or test")
        return _SPLITS[given.lower()]

    def _kept(self, cell: object) -> Iterator[str]:
        for picture in pictures(cell):
            if isinstance(picture, bytes):
                yield self._keep(picture)
                continue
            try:
                file = located(picture, self._file.parent)
            except BadCell as fault:
                raise BadCell(str(fault), "give its path from this file; nothing is downloaded") from None
            yield self._pictures.get(file) or self._pictures.setdefault(file, self._keep(file))

    def _keep(self, content: bytes | Path) -> str:
        from ..pictures.files import PictureError, encode, open_picture

        try:
            picture = open_picture(content)
        except PictureError as error:
            raise BadCell(f"this row's picture cannot be used: {error}") from None
        picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        return f"{IMAGES_FOLDER}/{self._store.keep_picture(*encode(picture))}"
