import bz2
import csv
import gzip
import io
import json
import lzma
import random
import zipfile

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from xopen import xopen

from unibrowse.compiler.errors import BadInput

BODY = "Zürich,country,Switzerland\nSão Paulo,country,Brazil\nBern,country,Switzerland\nBern,river,Aare\n"
CLEAN = "subject,relation,object\n" + BODY
FACTS = {tuple(line.split(",")) for line in BODY.splitlines()}

SAVED = {
    "no header": BODY,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "pipes": CLEAN.replace(",", " | "),
    "stated separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Cities, 2024\n\n" + CLEAN,
    "title and no header": "Cities,,\n" + BODY,
    "title with a comma, and no header": "Cities, 2024\n" + BODY,
    "title as wide as the table": "Cities, rivers, lands\nExported,2024-03-01,Ann\n" + CLEAN,
    "empty first column": "Cities\n" + "".join(f",{line}\n" for line in BODY.splitlines()),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "comments": '# made by hand, with care, "today\n' + CLEAN + "#end\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "other headings": "HEAD,Predicate,tail_id\n" + BODY,
    "half-familiar header": "town,relation,thing\n" + BODY,
    "unfamiliar header": "Ort,Beziehung,Wert\n" + BODY,
    "header repeated": CLEAN + "\ufeff" + CLEAN,
    "columns moved": "to,source,from,type\n" + "".join(f"{o},atlas,{s},{r}\n" for s, r, o in sorted(FACTS)),
    "spacing and accents": CLEAN.replace("São Paulo", ' "Sa\u0303o \xa0Paulo "').replace("Aare", "Aare\u200b "),
    "letter case": CLEAN + "BERN,Country,switzerland\n",
    "typed marks": CLEAN + "Ｂｅｒｎ,river.,Aare\n",
    "no value": CLEAN + "".join(f"Zürich,river,{x}\n" for x in ("", "N/A", "unknown", "None", "-", "?", "NULL", "NA")),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    assert read({"facts.csv": SAVED[form]}).links == FACTS


@pytest.mark.parametrize("name", ["f.csv.gz", "f.csv.bz2", "f.csv.xz", "f.csv.zst"])
def test_compressed_files(read, refusal, tmp_path, name):
    with xopen(tmp_path / name, "wb", threads=0) as stream:
        stream.write(CLEAN.encode())
    packed = (tmp_path / name).read_bytes()
    assert read({name.upper(): packed}).links == FACTS
    for damaged in (packed[:-12], packed[:12] + b"\xff" * 30 + packed[42:]):
        assert refusal({name: damaged}).startswith(f"{name}: the archive is cut short or corrupt")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_an_archive_cut_far_from_its_start(refusal, suffix, module):
    packed = module.compress(BODY.encode() * 12_000)
    assert "cut short" in refusal({f"f.csv.{suffix}": packed[:-9]})


def test_utf8_is_never_taken_for_another_encoding(read):
    names = ["43°56′N 12°27′E", "61 km² (€)", "Città · Andorra", "№ ℃ ㎡ ✅"]
    assert {s for s, _, _ in read({"f.tsv": "".join(f"{n}\tnear\tX\n" for n in names)}).links} == set(names)


def test_a_guessed_encoding_is_reported_and_a_wrong_one_refused(read, refusal):
    assert 'read as Windows-1252. If "Zürich" looks wrong' in read({"f.csv": CLEAN.encode("cp1252")}).notes
    assert refusal({"f.csv": "s,p,o\nМосква,страна,Россия\n".encode("cp1251")}).startswith("f.csv:2: this line is not")


def test_bare_quotes_in_a_tsv_swallow_no_rows(read):
    rows = [('"Weird Al', "sang", "Eat It"), ("Blue Monday", "size", 'vinyl 12"'), ('"RZD" Arena', "in", "Moscow")]
    assert read({"f.tsv": "".join("\t".join(row) + "\n" for row in rows)}).links == set(rows)


NAMES = st.lists(st.sampled_from([*"abé ,;|\"'#", "\nz"]), max_size=8).map(lambda parts: f"x{''.join(parts)}y")


@given(st.lists(st.tuples(NAMES, st.just("knows"), NAMES), min_size=1, max_size=6), st.sampled_from(",;|\t"))
def test_whatever_a_csv_writer_writes_is_read_back(read, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("subject", "relation", "object"), *rows])
    assert read({"f.csv": text.getvalue()}).links == {tuple(" ".join(cell.split()) for cell in row) for row in rows}


@given(st.lists(st.sampled_from([*',;\t\n\n"#| a1.', "name", "relation", "1/2/2024", "1,234", "NA"]), max_size=30))
def test_any_text_is_read_or_refused(read, pieces):
    for world in ({"triples": ["f"]}, {"tables": ["f"]}, *({key: ["f"]} for key in ("labels", "aliases", "images"))):
        try:
            draft = read({"good.csv": CLEAN, "f": "".join(pieces)}, **world).draft
        except BadInput as error:
            assert all(problem.file for problem in error.problems)
        else:
            assert draft.links or draft.values


def test_names_that_only_look_like_something_else(read):
    rows = [("#1 Crush", "by", "Garbage"), ("Windhoek", "in", "NA"), ("Bern", "in", "CH"), ("Bob", "saw", "Unknown")]
    rows += [("Unknown", "by", "Collet-Serra"), ("a1B", "by", "A1b")]
    assert read({"f.csv": "".join(",".join(row) + "\n" for row in rows)}).links == set(rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "Bern,Aare\n", "f.csv:6: expected 3 columns, found 2"),
        (CLEAN + "Washington, D.C.,country,US\n", "f.csv:6: expected 3 columns, found 4"),
        ("Bern,Aare\n" + BODY, "f.csv:1: expected 3 columns, found 2"),
        (CLEAN + " ,river,Aare\n", "f.csv:6: the subject is blank"),
        (CLEAN + "Bern,,Aare\n", "f.csv:6: the relation is blank"),
        (CLEAN + '"Bern,river,Aare\n' + BODY, "f.csv:6: unmatched quote"),
        ("Bern,Aare\nBasel,Rhine\n", "f.csv:1: expected subject, relation and object, found 2 columns"),
        (BODY.replace("\n", ",0.9\n"), "f.csv:1: expected subject, relation and object, found 4 columns"),
        ("Bern river Aare\n", "f.csv:1: found only one column"),
        ("", "f.csv: the world has no facts"),
        ("subject,relation,object\n", "f.csv: the world has no facts"),
        (random.Random(1).randbytes(5000), "f.csv:1: this is binary data"),
        (CLEAN + "x" * 1_000_001, "f.csv:6: this line is longer than the limit of 1,000,000 characters"),
    ],
    ids=lambda value: repr(value[-25:]),
)
def test_faults_name_their_line(refusal, content, message):
    assert refusal({"f.csv": content}).startswith(message)


def test_up_to_twenty_faults_come_together(refusal):
    assert refusal({"f.csv": CLEAN + "Bern,Aare\n" * 50}).count("expected 3 columns") == 20


def test_a_missing_file_gets_a_suggestion(refusal):
    assert (
        refusal({"facts.csv": CLEAN}, triples=["fact.csv"]) == 'fact.csv: no such file\n    did you mean "facts.csv"?'
    )


WIDE = "city,country,twin town,aka\nBern,Switzerland,,Berne\nZürich,Switzerland,Kunming|Vinnytsia; Milan,\n"
WIDE_FACTS = {("Bern", "country", "Switzerland"), ("Zürich", "country", "Switzerland")} | {
    ("Zürich", "twin town", town) for town in ("Kunming", "Vinnytsia", "Milan")
}


@pytest.mark.parametrize("key", ["tables", "triples"])
@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        "Swiss cities, 2024\n" + WIDE + "Total,2,3,\n",
        WIDE.replace("city,country,twin town,aka", "CITY,COUNTRY,TWIN TOWN,AKA"),
        WIDE.replace("city,country,twin town,aka", "City,Country,Twin Town,AKA"),
        "".join(f"{number},{line}\n" for number, line in zip(["", 0, 1], WIDE.splitlines(), strict=True)),
        "country,name,twin town,aka\nSwitzerland,Bern,,Berne\nSwitzerland,Zürich,Kunming|Vinnytsia|Milan,\n",
    ],
)
def test_a_row_for_each_entity(read, key, text):
    world = read({"f.csv": text}, **{key: ["f.csv"]})
    assert (world.links, world.draft.aliases) == (WIDE_FACTS, {"Bern": {"Berne"}})


@pytest.mark.parametrize("title", ["Cities, lands, twins, names\n", "Exported,2024-03-01,by,Ann\n\n"])
def test_a_title_as_wide_as_the_table_is_not_its_header(read, title):
    assert read({"f.csv": title + WIDE}, tables=["f.csv"]).links == WIDE_FACTS


def test_ids_and_acronyms_in_a_header_keep_their_capitals(read):
    world = read({"f.csv": "Firm,P17,Former CEO\nAcme,Peru,Ann\n"}, tables=["f.csv"])
    assert world.links == {("Acme", "P17", "Peru"), ("Acme", "former CEO", "Ann")}


def test_a_first_column_of_values_is_not_the_entities(read):
    world = read({"f.csv": "born,club,player\n1990-05-17,Ajax,Ann\n1991-06-18,Ajax,Bob\n"}, tables=["f.csv"])
    assert world.links == {("Ann", "club", "Ajax"), ("Bob", "club", "Ajax")}
    assert world.values == {("Ann", "born", 19900517), ("Bob", "born", 19910618)}


def test_curly_marks_name_the_same_entity(read):
    world = read({"f.csv": "O'Neil,born in,Cork\nO'Neil,knows,Ann\nAnn,knows,O’Neil\n"})
    assert set(world.draft.entities) == {"O'Neil", "Cork", "Ann"}


RECORDS = [
    {"slug": "kiss", "title": "The Kiss", "artist": ["Klimt"], "height": 1.805, "url": None},
    {"slug": "duo", "title": "Duo; Red", "artist": ["Ann", "Bob"], "height": 2.5, "url": "https://x.example/duo"},
]


def parquet_of(records):
    parquet.write_table(pyarrow.Table.from_pylist(records), content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("f.json", lambda records: json.dumps(records, indent=1).encode("utf-16")),
        ("f.jsonl", lambda records: "\n".join(json.dumps({k: v for k, v in r.items() if v}) for r in records)),
        ("f.parquet", parquet_of),
    ],
)
def test_records_are_read_as_a_table(read, name, save):
    world = read({name: save(RECORDS)}, tables=[name])
    artists = {("kiss", "artist", "Klimt"), ("duo", "artist", "Ann"), ("duo", "artist", "Bob")}
    assert world.links == artists | {("duo", "url", "https://x.example/duo")}
    assert world.values == {("kiss", "height", 1.805), ("duo", "height", 2.5)}
    assert world.draft.labels == {"kiss": "The Kiss", "duo": "Duo; Red"}
    assert world.draft.described["url"].clue is False
    facts = [{"head": subject, "relation": relation, "tail": object_} for subject, relation, object_ in sorted(FACTS)]
    assert read({name: save(facts)}).links == FACTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"name": "a", "in": "b"}\n{"name": "c", "in": {"id": 1}}', 'f.json:2: "in" holds an object'),
        ('{\n"rows": []}', "f.json:1: this is one object"),
        ('\n[{"name": "a"},\n]', "f.json:2:15: not valid JSON"),
    ],
)
def test_faults_in_records(refusal, content, message):
    assert refusal({"f.json": content}, tables=["f.json"]).startswith(message)


def test_a_wide_table_needs_a_header_and_reports_namesakes(read, refusal):
    assert refusal({"f": WIDE.partition("\n")[2]}, tables=["f"]).startswith("f:1: this row is data, not a header")
    assert 'f:4: "Bern" has an earlier row' in read({"f": WIDE + "Bern,United States,,\n"}, tables=["f"]).notes


def test_names_among_the_facts(read):
    world = read({"f.csv": "7,rdfs:label,Help!\n7,name,Help\n7,altLabel,Aide\n7,by,Beatles\n"})
    assert (world.draft.labels, world.draft.aliases) == ({"7": "Help!"}, {"7": {"Help", "Aide"}})
    assert world.links == {("7", "by", "Beatles")}
    assert ("Help!", "label", "EMI") in read({"f.csv": "Help!,label,EMI\nRevolver,label,EMI\n"}).links


def workbook(sheets):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        if isinstance(value, tuple):
            return f'<table:table-cell office:value-type="date" office:date-value="{value[0]}"/>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    def table(name, rows):
        body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{body}</table:table>'

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        tables = "".join(table(name, rows) for name, rows in sheets.items())
        archive.writestr("content.xml", f"<office:document-content>{tables}</office:document-content>")
    return content.getvalue()


def test_every_sheet_of_a_workbook_is_read(read, refusal):
    cities = [["Cities"], ["city", "area", "founded", "canton"], ["Bern", 1.234, ("1191-02-01",), "BE"]]
    world = read({"f.ods": workbook({"a": cities, "b": [["Bern", "river", "Aare"]], "c": [["Read me"]]})})
    assert world.links == {("Bern", "canton", "BE"), ("Bern", "river", "Aare")}
    assert world.values == {("Bern", "area", 1.234), ("Bern", "founded", 11910201)}
    assert "f.ods[c] has only one column" in world.notes
    assert refusal({"f.ods": workbook({"a": [*cities, ["", 2]], "b": []})}).startswith("f.ods[a]:4: the subject is")
    assert refusal({"f.xlsx": CLEAN}).startswith("f.xlsx: this is not a spreadsheet")


TOWNS = ["Bern", "Basel", "Lyon", "Nice", "Graz", "Linz"]
LANDS = ["Switzerland", "Switzerland", "France", "France", "Austria", "Austria"]


@pytest.mark.parametrize(("header", "order"), [("city,country,population", 1), ("Stadt,Einwohner,Land", -1)])
def test_three_columns_may_hold_an_entity_in_each_row(read, header, order):
    rows = [[town, *[land, "5000"][::order]] for town, land in zip(TOWNS, LANDS, strict=True)]
    world = read({"towns.csv": "\n".join([header, *map(",".join, rows)])})
    country, population = header.lower().split(",")[1:][::order]
    assert world.links == {(town, country, land) for town, land in zip(TOWNS, LANDS, strict=True)}
    assert world.values == {(town, population, 5000) for town in TOWNS}
    assert "with an entity in each row" in world.notes


def test_facts_whose_subjects_never_repeat_stay_facts(read):
    facts = list(zip(TOWNS, ["capital of", "lies in", "lies in", "near", "near", "near"], LANDS[::-1], strict=True))
    facts[0] = ("Bern", "capital of", "Helvetia")
    assert read({"facts.csv": "\n".join(map(",".join, facts))}).links >= set(facts[1:])


def test_a_heading_names_the_subjects_of_the_relations_that_only_its_table_has(read):
    files = {"p.csv": "Players,club,country\nAnn,Ajax,Peru\n", "c.csv": "club name,country,league\nAjax,Chad,First\n"}
    files["t.csv"] = "title,studio\nUp,Pixar\n"
    assert read(files, tables=list(files)).draft.subject_nouns == {"club": "player", "league": "club"}


def test_a_column_of_yes_and_no_makes_no_clues(read):
    world = read({"t.csv": "firm,listed,country\nAcme,TRUE,NO\nVolt,FALSE,SE\n"}, tables=["t.csv"])
    assert {relation: spec.clue for relation, spec in world.draft.described.items()} == {"listed": False}
    assert ("Acme", "listed", "TRUE") in world.links
