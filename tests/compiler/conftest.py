from pathlib import Path
from textwrap import dedent

import pytest

from unibrowse.compiler.errors import BadInput
from unibrowse.compiler.load import load


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in the working folder, which starts with facts.tsv and images.csv."""
    monkeypatch.chdir(tmp_path)

    def write(name, text=""):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
        return path

    write("facts.tsv")
    write("images.csv")
    return write


@pytest.fixture
def loaded(write):
    return lambda text, *overrides: load(write("spec.yaml", text), overrides)


@pytest.fixture
def refused(loaded):
    def refused(text, *overrides):
        with pytest.raises(BadInput) as caught:
            loaded(text, *overrides)
        return caught.value.problems

    return refused
