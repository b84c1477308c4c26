"""The files that go with the facts: labels, aliases, pictures and documents."""

import gzip
import subprocess
import sys

import pytest

from unibrowse.compiler.sections.world import WorldSpec
from unibrowse.runtime.world.draft import Document
from unibrowse.runtime.world.readers import read_world
from unibrowse.runtime.world.readers.inputs import input_files

FACTS = {"f.tsv": "Q1\tP1\tQ2\nQ3\tP1\tQ2\n", "names.tsv": "Q1\tParis\nQ2\tFrance\nQ3\tParis\n"}


@pytest.mark.parametrize(
    "text",
    [
        "Q1\tBern, city\nQ1\tBerne\nQ1\tBärn\nQ2\t\n",
        'Label,Aliases,ID\n"Bern, city",Berne|Bärn,Q1\n',
        "Towns\nwikidata;name\nQ1;Bern, city\nQ1;Berne\nQ1;Bärn\n",
    ],
)
def test_labels(read, text):
    draft = read(FACTS | {"l.csv": text}, labels=["l.csv"]).draft
    assert (draft.labels, draft.aliases) == ({"Q1": "Bern, city"}, {"Q1": {"Berne", "Bärn"}})


def test_labels_that_name_nothing_are_reported(read):
    assert "id first, then name" in read(FACTS | {"l.csv": "Paris,Q1\n"}, labels=["l.csv"]).notes


def test_aliases(read):
    draft = read(FACTS | {"a.csv": "name,alias\nQ1,Lutetia|Paname\nQ1,City of Light\n"}, aliases=["a.csv"]).draft
    assert draft.aliases == {"Q1": {"Lutetia", "Paname", "City of Light"}}


def test_aliases_may_be_given_by_name_and_the_unmatched_are_reported(read):
    files = FACTS | {"a.csv": "Other names\n\n;FRANCE;Gaul\n;Paris;Lutetia\n;Q9;Nowhere\n"}
    world = read(files, labels=["names.tsv"], aliases=["a.csv"])
    assert (world.draft.aliases["Q2"], "Q1" in world.draft.aliases) == ({"Gaul"}, False)
    assert 'a.csv: ids that name no entity, or several: 2, such as "Paris"' in world.notes


def test_a_header_is_found_below_the_details_of_an_export(read):
    draft = read(FACTS | {"l.csv": "Exported,2024-03-01\nNAME,ID\nBern,Q1\n"}, labels=["l.csv"]).draft
    assert draft.labels == {"Q1": "Bern"}


def test_a_folder_of_pictures_named_after_their_entities(read, refusal, tmp_path):
    files = FACTS | dict.fromkeys(["p/Q1.jpg", "p/more/FRANCE.PNG", "p/paris.png", "p/notes.txt", "q/IMG_1.jpg"], "")
    world = read(files, labels=["names.tsv"], images=["p"])
    found = [(picture.entity, picture.content) for picture in world.draft.pictures]
    assert found == [("Q1", tmp_path / "p/Q1.jpg"), ("Q2", tmp_path / "p/more/FRANCE.PNG")]
    assert world.notes == 'p: pictures that name no entity, or several: 1, such as "paris"'
    assert tmp_path / "p/paris.png" in input_files(WorldSpec(triples=["f.tsv"], images=["p"]), tmp_path)
    assert refusal(files, images=["q"]).startswith("q: no picture in this folder is named after an entity")


def test_paintings(shared_data):
    draft = read_world(WorldSpec(tables=["paintings.json"], images=["pictures"]), shared_data / "paintings")
    assert (len(draft.labels), len(draft.pictures), draft.labels["mona_lisa"]) == (102, 36, "Mona Lisa")
    assert [note[-29:] for note in draft.notes if '"year"' in note] == [" left unknown, as are 40 more"]


@pytest.mark.parametrize(
    "text",
    [
        "Q1,x\\a.png,,\nfrance,x/a.png,Flag,CC0\n",
        "File,Licence,Entity,Kind\nx/a.png,,Q1,\nx/a.png,CC0,Q2,flag\n,,Q3,\n",
        "Exported,2024-03-01\n\nQ1,x/a.png,photo,\nQ2,x/a.png,flag,CC0\n",
        "Ding,Datei,Art,Lizenz\nQ1,x/a.png,,\nQ2,x/a.png,flag,CC0\n",
    ],
)
def test_pictures(read, tmp_path, text):
    draft = read(FACTS | {"p/i.csv": text, "p/x/a.png": ""}, labels=["names.tsv"], images=["p/i.csv"]).draft
    assert [(picture.entity, picture.content, picture.kind, picture.credit) for picture in draft.pictures] == [
        ("Q1", tmp_path / "p/x/a.png", "photo", ""),
        ("Q2", tmp_path / "p/x/a.png", "flag", "CC0"),
    ]


def test_a_picture_is_found_however_its_accents_are_stored(read):
    files = FACTS | {"i.csv": "Q1,e\u0301.png\n", "é.png": "pixels"}
    assert read(files, images=["i.csv"]).draft.pictures[0].content.read_text() == "pixels"


def test_picture_faults_come_together(refusal):
    files = FACTS | {"i.csv": "entity,file\nFrnace,flag.png\nParis,flag.png\nQ2,flga.png\n", "flag.png": ""}
    assert refusal(files, labels=["names.tsv"], images=["i.csv"]).splitlines() == [
        'i.csv:2: no entity is called "Frnace"',
        '    did you mean "France"?',
        'i.csv:3: 2 entities are called "Paris"',
        "    give its id: Q1 or Q3",
        'i.csv:4: no such file: "flga.png"',
        '    did you mean "flag.png"?',
    ]


PROSE = "The Seine runs through the middle of the city, and thirty-seven bridges cross it."
DOCUMENTS = {
    "d/%C3%8Ele_de_France.TXT": "A region.\r\n",
    "d/a/b.md.gz": gzip.compress(b"# Louvre\n\nA museum."),
    "d/a/c.md": "---\ntitle: 'Orsay'\n---\nAnother.",
    "d/e.jsonl": '{"Name": "Loire", "body": "A river.", "entity": "france", "link": "https://x.example/"}\n\n',
    "d/f.html": f"<html><head><title>Seine</title></head><body><p>{PROSE}</p></body></html>",
    "d/.git/notes.txt": "hidden",
    "d/scan.pdf": "",
}


def test_documents(read):
    world = read(FACTS | DOCUMENTS, labels=["names.tsv"], documents=["d"])
    assert world.draft.documents == [
        Document("Île de France", "A region."),
        Document("Louvre", "# Louvre\n\nA museum."),
        Document("Orsay", "Another."),
        Document("Loire", "A river.", "Q2", "https://x.example/"),
        Document("Seine", PROSE),
    ]
    assert world.notes == "d: files of other kinds were not read: .pdf (1)"


def test_document_faults(refusal):
    message = refusal(FACTS | {"d.jsonl": '{"title": "No text"}\n{"text": \n'}, documents=["d.jsonl"])
    assert message.startswith('d.jsonl:1: expected an object with a "text" field')
    assert "d.jsonl:2:10: not valid JSON" in message
    assert refusal(FACTS | {"e/scan.pdf": ""}, documents=["e"]).startswith("e: found no documents")


def test_input_files_are_those_that_are_read(read, tmp_path):
    world = {"triples": ["f.tsv"], "images": ["i.csv"], "documents": ["d"]}
    read(FACTS | DOCUMENTS | {"i.csv": "Q1,a.png\nQ2,a.png\n", "a.png": ""}, **world)
    files = [str(path.relative_to(tmp_path)) for path in input_files(WorldSpec(**world), tmp_path)]
    assert files == ["f.tsv", "i.csv", "a.png", *list(DOCUMENTS)[:5]]


def test_listing_the_inputs_imports_nothing_heavy():
    code = "import sys, unibrowse.runtime.world.readers.inputs; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pyoxigraph", "trafilatura", "python_calamine"}.intersection(modules)


def test_geo(shared_data):
    world = WorldSpec(
        triples=["triples.tsv", "types.tsv"], labels=["labels.tsv"], images=["images.csv"], documents=["articles"]
    )
    draft = read_world(world, shared_data / "geo")
    assert (len(draft.links) // 3, len(draft.labels), len(draft.pictures)) == (94_750 + 12_488, 28_324, 182)
    texts = {document.title: document.text for document in draft.documents}
    assert len(texts) == 331
    assert "Città di San Marino" in texts["San Marino"]
    assert draft.notes == []


def test_a_saved_page_gives_its_title_and_main_text(read, shared_data):
    (page,) = read(FACTS, documents=[str(shared_data / "html-pages/wikipedia/source.html")]).draft.documents
    assert page.title == "Mozilla"
    assert "Mozilla is a free-software community" in page.text
    assert "Random article" not in page.text
