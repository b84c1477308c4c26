"""The manual's examples compile, its links lead somewhere, and its page of keys is the schema's."""

import re
from pathlib import Path

import pytest
import yaml

import unibrowse
from unibrowse.compiler.describing.reference import reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(example, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, example in enumerate(re.findall(r"```yaml\n(.*?)```", page.read_text("utf-8"), re.DOTALL), 1)
]
ASSUMED = {
    "world": {"builtin": "atlas"},
    "models": {
        name: {"base_url": "http://127.0.0.1:8000/v1", "model": name} for name in ("main", "teacher", "student")
    },
    "cold_start": {"agent": "main"},
    "rollouts": {"agent": "main"},
}
"""What an example of one section takes for granted."""


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_compiles_once_its_files_exist(example, tmp_path):
    given = yaml.safe_load(example)
    assumed = {key: value for key, value in ASSUMED.items() if key not in given}
    spec = tmp_path / "specs" / "example.yaml"
    spec.parent.mkdir()
    spec.write_text(example + (yaml.safe_dump(assumed) if assumed else ""), "utf-8")
    for _ in range(2):  # What a spec extends is looked for before its other files.
        try:
            unibrowse.load(spec)
        except unibrowse.BadInput as error:
            for name in re.findall(r'no such file(?: or folder)?: "(.+?)"', str(error)):
                (spec.parent / name).parent.mkdir(parents=True, exist_ok=True)
                (spec.parent / name).write_text("{}")
    assert unibrowse.bill(unibrowse.compile(unibrowse.load(spec))).describe()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)$", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in headings}, path


def test_the_readme_lists_every_page():
    assert {page.name for page in PAGES[1:]} <= set(re.findall(r"docs/([\w-]+\.md)", PAGES[0].read_text("utf-8")))


def test_the_page_of_keys_is_current():
    assert (ROOT / "docs" / "keys.md").read_text("utf-8") == reference(), "run: make docs"
