from dataclasses import dataclass

import pytest

from unibrowse.compiler.errors import BadInput
from unibrowse.compiler.sections.world import WorldSpec
from unibrowse.runtime.world.draft import Draft
from unibrowse.runtime.world.readers import read_world


@dataclass
class Read:
    draft: Draft

    @property
    def links(self):
        entities, relations, links = list(self.draft.entities), list(self.draft.relations), self.draft.links
        triples = zip(links[::3], links[1::3], links[2::3], strict=True)
        return {(entities[s], relations[r], entities[o]) for s, r, o in triples}

    @property
    def values(self):
        entities, relations, keys = list(self.draft.entities), list(self.draft.relations), self.draft.value_keys
        triples = zip(keys[::2], keys[1::2], self.draft.values, strict=True)
        return {(entities[s], relations[r], value) for s, r, value in triples}

    @property
    def notes(self):
        return "\n".join(self.draft.notes)


@pytest.fixture
def read(tmp_path):
    """Writes `files`, then reads the world. With no `triples` or `tables`, the first file holds the triples."""

    def read(files, **world):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        if "tables" not in world:
            world.setdefault("triples", list(files)[:1])
        return Read(read_world(WorldSpec(**world), tmp_path))

    return read


@pytest.fixture
def refusal(read, tmp_path):
    def refusal(files, **world):
        with pytest.raises(BadInput) as caught:
            read(files, **world)
        return str(caught.value).replace(f"{tmp_path}/", "")

    return refusal
