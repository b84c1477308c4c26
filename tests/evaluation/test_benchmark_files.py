import asyncio
import gzip

import pytest
from evaluation.published import ANSWERS, ASKED, CANARY, ROWS, encoded, publish, save
from worlds import write_spec

import unibrowse
from unibrowse.compiler.errors import BadInput
from unibrowse.runtime.evaluation.benchmarks import read_benchmarks, require_benchmarks
from unibrowse.runtime.services import open_services

PLAIN = [{"question": question, "answer": answer} for question, answer in zip(ASKED, ANSWERS, strict=True)]


@pytest.fixture
def read(tmp_path):
    def read(file, **settings):
        async def opened():
            spec = {"world": {"builtin": "atlas"}, "eval": {"agents": "scripted"}}
            path = write_spec(tmp_path, **spec, benchmarks={"b": {"file": file, **settings}})
            async with open_services(unibrowse.load(path), tmp_path / "store") as services:
                require_benchmarks(services)
                return next(read_benchmarks(services))

        return asyncio.run(opened())

    return read


def pairs(benchmark):
    return [{"question": item.question, "answer": item.answers[0]} for item in benchmark.items]


@pytest.mark.parametrize(
    ("name", "aliases", "pictures", "group"),
    [
        ("browsecomp.csv", (), 0, "Art"),
        ("browsecomp_zh.xlsx", (), 0, ""),
        ("mm_browsecomp.jsonl", (), 1, "Art"),
        ("browsecomp_vl.jsonl", ("Other",), 1, "Art"),
        ("mmsearch.parquet", ("Other",), 1, "Art"),
        ("mmsearch_plus.parquet", ("Other",), 1, ""),
        ("fvqa.parquet", ("Other",), 1, ""),
        ("gaia.jsonl", (), 1, "2"),
        ("frames.tsv", (), 0, ""),
        ("webwalkerqa.json", (), 0, "Easy"),
        ("xbench.csv", (), 0, ""),
        ("hle.parquet", (), 1, ""),
    ],
)
def test_each_published_format_is_recognised_and_decoded(tmp_path, read, name, aliases, pictures, group):
    benchmark = read(publish(tmp_path, name))
    assert pairs(benchmark) == PLAIN
    item = benchmark.items[0]
    assert (item.answers[1:], len(item.pictures), item.group) == (aliases, pictures, group)
    assert read(name, format=name.partition(".")[0]).items == benchmark.items


@pytest.mark.parametrize(
    "options", [{"encoding": "utf-8-sig"}, {"encoding": "utf-16", "delimiter": "\t"}, {"delimiter": ";", "quoting": 1}]
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, read, options):
    assert pairs(read(publish(tmp_path, "xbench.csv", **options))) == PLAIN
    assert pairs(read(save(tmp_path / "plain.csv", PLAIN, **options))) == PLAIN


def test_titles_archives_and_shards(tmp_path, read):
    save(tmp_path / "a.csv", PLAIN[:1])
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"My quiz\n\n" + (tmp_path / "a.csv").read_bytes() + b"\n,\n"))
    assert pairs(read(["a.csv.gz", save(tmp_path / "b.jsonl", PLAIN[1:], "utf-8-sig")])) == PLAIN


def test_export_details_split_accents_and_no_break_spaces(tmp_path, read):
    (tmp_path / "a.csv").write_text("Quiz, final\nExported,2024-03-01\nQUESTION,ANSWER\nWhich\xa0town?,Zu\u0308rich\n")
    assert pairs(read("a.csv")) == [{"question": "Which town?", "answer": "Zürich"}]


def test_a_file_that_was_decoded_already_is_not_decoded_again(tmp_path, read):
    rows = [{"Topic": "海", "Question": row["question"], "Answer": row["answer"], "canary": CANARY} for row in PLAIN]
    assert pairs(read(save(tmp_path / "zh.xlsx", rows))) == PLAIN


def test_any_table_by_its_column_names(tmp_path, read):
    rows = [{"Frage": "Wann genau?", "Lösung": 1984, "Auch": "['MCMLXXXIV']", "Stufe": "a"}]
    columns = {"question": "frage", "answer": ["Lösung", "Auch"], "group": "Stufe"}
    [item] = read(save(tmp_path / "quiz.xlsx", rows), columns=columns).items
    assert (item.question, item.answers, item.group) == ("Wann genau?", ("1984", "MCMLXXXIV"), "a")


def test_questions_that_need_another_kind_of_file_are_not_asked(tmp_path, read):
    rows = [{"Question": f"What is {name}?", "Final answer": "4", "file_name": name} for name in ("a.mp3", "")]
    benchmark = read(save(tmp_path / "metadata.jsonl", rows))
    assert (len(benchmark.items), list(benchmark.asked)) == (2, [2])


def test_a_larger_limit_keeps_the_questions_of_a_smaller(tmp_path, read):
    file = save(tmp_path / "many.csv", [{"question": f"What is {n}?", "answer": n} for n in range(100)])
    few, more = (set(read(file, limit=limit).asked) for limit in (5, 20))
    assert (len(few), len(more), few < more, max(more) > 20) == (5, 20, True, True)


GOOD = ROWS["browsecomp.csv"](ASKED[0], ANSWERS[0])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.csv", [GOOD, GOOD | {"canary": "another"}], "b.csv:3: this row does not decode"),
        ("b.csv", [GOOD, GOOD, GOOD | {"problem": GOOD["problem"][:-3]}], "b.csv:4: this row does not decode"),
        ("b.csv", [GOOD | {"canary": ""}], "b.csv:2: this row is encoded, and has no canary"),
        ("b.csv", [{"question": encoded(ASKED[0]), "answer": "x"}], "the questions are encoded"),
        ("b.csv", [{ASKED[0]: "a", ANSWERS[0]: "b"}], 'b.csv: no column is called "question"'),
        ("b.csv", "question,answer\nWho kept it?,Brannoch,Skerrow\n", "b.csv:2: expected 2 columns, found 3"),
        ("b.csv", "question,answer\n", "b.csv: this benchmark has no rows"),
        ("b.jsonl", [PLAIN[0], {"answer": "Skerrow"}], "b.jsonl:2: this row has no question"),
        ("b.jsonl", [{"Question": ASKED[0], "Final answer": "?"}], "b.jsonl:1: this row has no answer"),
        ("b.jsonl", [PLAIN[0] | {"answer": {"a": "Skerrow"}}], "b.jsonl:1: a cell that should hold text"),
        ("b.jsonl", [PLAIN[0] | {"image": "Skerrow.png"}], "b.jsonl:1: this row's picture is not in"),
        ("b.jsonl", [PLAIN[0] | {"image": "b.jsonl"}], "b.jsonl:1: this row's picture cannot be used"),
        ("b.jsonl", '\n{"question": "Brannoch', "b.jsonl:2:23: not valid JSON"),
        ("b.json", '["Brannoch"]', "b.json:1: each row must be a JSON object"),
        ("b.parquet", "version https://git-lfs.example", "b.parquet: this is not a Parquet file"),
    ],
)
def test_a_fault_is_named_without_quoting_the_benchmark(tmp_path, read, name, content, message):
    (tmp_path / name).write_text(content) if isinstance(content, str) else save(tmp_path / name, content)
    with pytest.raises(BadInput, match=message) as caught:
        read(name)
    assert "Brannoch" not in str(caught.value)
    assert "Skerrow" not in str(caught.value)
