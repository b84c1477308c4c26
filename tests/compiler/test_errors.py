import pytest

from unibrowse.compiler.errors import BadInput
from unibrowse.compiler.load import load

ATLAS = "world: {builtin: atlas}\n"
MODEL = 'models: {main: {base_url: "http://127.0.0.1:8000/v1", model: m}}\n'
KEEP = "rollouts: {}\nselect:\n  keep: "


def places(problems):
    return [f"{problem.file}:{problem.line}:{problem.column}" for problem in problems]


@pytest.mark.parametrize(
    ("text", "place", "message", "hint"),
    [
        ("questions:\n  cuont: 5", "3:3", 'unknown key "cuont" in questions', 'did you mean "count"?'),
        ("questons:", "2:1", 'unknown key "questons"', '"questions"'),
        ("depth: 3", "2:1", 'unknown key "depth"', "it belongs under questions"),
        ("questions: {seed: 3}", "2:13", 'unknown key "seed"', "it belongs under the top level"),
        ("domains: {a: {wieght: 3}}", "2:15", 'unknown key "wieght" in domains.a', '"weight"'),
        ("operators: [{use: a:B, setings: {}}]", "2:24", 'unknown key "setings"', '"settings"'),
        ("export: {zzz: 1}", "2:10", 'unknown key "zzz"', 'choose from "graph"'),
        ("seed: 1\nseed: 2", "3:1", 'duplicate key "seed"', "line 2"),
        ("questions: {count: true}", "2:20", 'questions.count must be a whole number, not "true"', ""),
        ("questions: {count: 2.5}", "2:20", "must be a whole number", ""),
        ("questions: {count: 0}", "2:20", "must be at least 1, not 0", ""),
        ("questions: {count: 1e8}", "2:20", "must be at most 10,000,000, not 1e8", ""),
        ("questions: {faces: maybe}", "2:20", "must be true or false", ""),
        ("questions: 5", "2:12", "questions must be a mapping", "count, depth"),
        ("questions: {depth: [4, 2]}", "2:13", "is reversed", "[2, 4]"),
        ("questions: {depth: 9}", "2:20", "must be at most 8", ""),
        ("questions: {depth: [2, 9]}", "2:24", "must be at most 8", ""),
        ("questions: {depth: 2-4}", "2:20", "must be a number, a range or a mix", "[2, 4]"),
        ("questions: {depth: [2, 3, 4]}", "2:13", "must be a number, a range or a mix", ""),
        ("questions: {depth: {9: 1}}", "2:21", "a key of questions.depth must be at most 8", ""),
        ("questions: {depth: {2: 0.5, 3: 0.4}}", "2:13", "adds up to 0.9, not 1", ""),
        ("questions: {depth: {2: 1, 02: 1}}", "2:13", "names a depth twice", ""),
        ("questions:\n  modes:\n    text: 0.98", "3:3", "questions.modes adds up to 0.98, not 1", "add up to 1"),
        ("questions: {modes: txt}", "2:20", 'unknown mode "txt"', '"text"'),
        ("questions: {modes: {image-to-text: 1}}", "2:21", "unknown mode", '"image_to_text"'),
        ("questions: {modes: [text]}", "2:13", "must be one mode or a mix, not a list", ""),
        ("split: {train: 0.9}", "2:1", "split adds up to 0.9, not 1", "name every share"),
        ("domains: {a: {weight: .inf}}", "2:23", "must be a number", ""),
        ("domains: {a: {weight: 0}}", "2:23", "must be above 0", ""),
        ("domains:\n  a:", "3:3", "domains.a has no value", "removes nothing"),
        ("version: 2", "2:10", 'unknown version "2"', '"1"'),
        ("name: ../up", "2:7", "cannot name a folder", ""),
        ("name: ..", "2:7", "cannot name a folder", ""),
        ("relations: {r: {phrase: borders}}", "2:25", "exactly one {}", ""),
        ("relations: {r: {reverse_phrase: '{} and {}'}}", "2:33", "exactly one {}", ""),
        ("relations: {r: {unit: {a: b}}}", "2:17", "must be text, not a mapping", "quotes"),
        (MODEL + "wording: {model: mian}", "3:18", 'undefined model "mian"', '"main"'),
        ("wording: {model: scripted}", "2:18", "undefined model", "define it under models"),
        ("cold_start: {agent: scriptd}", "2:21", "undefined model", '"scripted"'),
        ("wording: {}", "2:1", 'wording is missing the key "model"', ""),
        (MODEL.replace("main", "scripted"), "2:10", 'cannot be named "scripted"', ""),
        ("models: {m: {base_url: localhost, model: m}}", "2:24", "http or https address", ""),
        ("models: {m: {base_url: 'http://a..b/v1', model: m}}", "2:24", "http or https address", ""),
        ("models: {m: {base_url: 'http://a\\b/v1', model: m}}", "2:24", "http or https address", ""),
        ("select: {keep: depth > 1}", "2:1", "select needs rollouts", "add rollouts"),
        ("operators: [{use: Shout}]", "2:19", "file.py:Class or module:Class", ""),
        ("operators: [{use: 'op.py:Shout'}]", "2:19", 'no such file: "op.py"', ""),
        ("operators: [{use: a:B, settings: {x: .nan}}]", "2:38", "finite", ""),
        (KEEP + "pass_rat < 1", "4:9", 'unknown name "pass_rat"', '"pass_rate"'),
        (KEEP + "'mode == ''txt'' '", "4:18", 'unknown mode "txt"', '"text"'),
        (KEEP + r'"mode != \"te\u0078t\" and turn > 1"', "4:36", 'unknown name "turn"', '"turns"'),
        (KEEP + ">-  # why\n    depth > 1 and\n    turn > 1", "6:5", 'unknown name "turn"', ""),
        (KEEP + "&k depth > 1 and\n    turns >", "5:12", "ends too soon", "a value is missing"),
        ("domains: {towns: has(x)}\n" + KEEP + 'domain == "twons"', "5:19", "unknown domain", '"towns"'),
        ("domains: {é😀: 'size > \"big\"'}", "2:23", "> needs a number or a date", "YYYY-MM-DD"),
        ("questions:\n\tcount: 5", "3:1", "does not allow a tab", "spaces"),
        ("seed:\xa01\nname: a", "2:6", "no-break space", "type it again"),
        ("```\n", "2:1", "Markdown code fence", "remove"),
        ("---\nseed: 1", "2:1", "one YAML document", ""),
        ("seed: !!python/object/apply:os.getpid []", "2:7", "tags are not allowed", ""),
        ("seed: !%ed%a0%80 1", "2:8", "tags are not allowed", ""),
        ("operators: [a:B]", "2:13", 'an item of operators must be a mapping, not "a:B"', "use, settings"),
        ("export: {'[key]': 1}", "2:10", 'unknown key "[key]"', ""),
        ("seed: [1, 2\n", "2:7", "not valid YAML", ""),
        ("name: 'open\nseed: 1\n", "2:7", "not valid YAML", ""),
        ("name: a: b", "2:8", "not valid YAML", "quote"),
        ("seed: *none", "2:7", "no anchor", ""),
        ("seed: \x07", "2:7", "U+0007", ""),
        ("? [a]\n: 1", "2:3", "a key must be text", ""),
        ("<<: 3", "2:1", "<< takes a mapping", ""),
    ],
)
def test_one_fault_gets_one_message(refused, text, place, message, hint):
    [problem] = refused(ATLAS + text)
    assert places([problem]) == [f"spec.yaml:{place}"]
    assert message in problem.message
    assert hint in (problem.hint or "")
    assert problem.shown == (ATLAS + text).split("\n")[problem.line - 1]


@pytest.mark.parametrize(
    ("text", "place", "message", "hint"),
    [
        ("", "1:1", "the spec is empty", "builtin: atlas"),
        ("- a", "1:1", "must be a mapping", ""),
        ("seed: 1", "1:1", 'missing the key "world"', "builtin: atlas"),
        ("wrold: {builtin: atlas}", "1:1", 'unknown key "wrold"', '"world"'),
        ("world: {tripels: facts.tsv}", "1:9", "unknown key", '"triples"'),
        ("world: {builtin: atlass}", "1:18", "unknown world.builtin", '"atlas"'),
        ("world: {labels: facts.tsv}", "1:1", "world has no facts", ""),
        ("world: {triples: []}", "1:1", "world has no facts", ""),
        ("world: {builtin: atlas, triples: facts.tsv}", "1:1", "both builtin and triples", ""),
        ("world: {builtin: atlas, language: fr}", "1:35", "only to your own files", ""),
        ("world: {triples: [facts.tsv, fact.tsv]}", "1:30", 'no such file: "fact.tsv"', '"facts.tsv"'),
        ("world: {triples: dta/t.tsv}", "1:18", "no such file", 'did you mean "data"?'),
        ("world: {triples: facts.tsv/t}", "1:18", "no such file", '"facts.tsv" is not a folder'),
        ("world: {triples: '*.tsv'}", "1:18", "no such file", "patterns"),
        ("world: {triples: data}", "1:18", "is a folder, not a file", ""),
        ("world: {triples: ''}", "1:18", "must not be empty", ""),
        ('world: {triples: "a\\0"}', "1:18", "not a valid path", ""),
        ("world: {triples: " + "a" * 5000 + "}", "1:18", "cannot be read", ""),
        ("world: {triples: facts.tsv}\nquestions: {modes: text_to_image}", "2:20", "needs pictures", "world.images"),
        ("world: {triples: facts.tsv}\nquestions: {modes: {image_to_text: 1}}", "2:21", "needs pictures", ""),
        (b"seed: 1\nname: caf\xe9", "2:10", "not UTF-8", ""),
    ],
    ids=lambda value: str(value)[:40],
)
def test_faults_in_the_world_and_the_file(write, refused, text, place, message, hint):
    write("data/t.tsv")
    [problem] = refused(text)
    assert places([problem]) == [f"spec.yaml:{place}"]
    assert message in problem.message
    assert hint in (problem.hint or "")


def test_all_faults_come_at_once_in_order(write, refused):
    write("base.yaml", "runtime: {concurency: 2}")
    problems = refused(
        """\
        extends: base.yaml
        wording: {model: main, tone: dry}
        world: {triples: gone.tsv, decimal_mark: x}
        seed: 1
        seed: 2
        questions: {count: many, modes: image_to_text}
        domains: {a: {where: 'x ==', weight: -1}}
        """,
        "split.train=0.5",
    )
    assert places(problems) == [
        *(f"spec.yaml:{place}" for place in ["2:18", "2:24", "3:18", "3:42", "5:1", "6:20", "6:33", "7:27", "7:38"]),
        "base.yaml:1:11",
        "--set:1:1",
    ]


def test_a_missing_spec_says_how_to_get_one(write):
    with pytest.raises(BadInput, match=r"(?s)default\.yaml: no such spec file.*unibrowse init"):
        load()
    write("towns.yaml")
    with pytest.raises(BadInput, match=r"here there is towns\.yaml"):
        load("towns")


@pytest.mark.parametrize(
    "entry",
    [
        "api_key: SECRET",
        "api_key:\n      SECRET",
        '"apiKey": "SECRET"',
        "api_key_env: sk-SECRET",
        "api_key_env: >\n      SECRET",
        "api_key_env: AIzaSyA1b2C3d4E5f6G7h8SECRET",
        "base_url: https://me:SECRET@127.0.0.1/v1",
        "base_url: me:SECRET@127.0.0.1/v1",
        "base_url: https://127.0.0.1/v1?key=SECRET",
        "api_key: 'SECRET",
        "api_key: SECRET: x",
        "headers: {Authorization: Bearer SECRET}",
    ],
)
def test_a_secret_is_refused_and_never_repeated(write, refused, entry):
    write("base.yaml", ATLAS + MODEL)
    problems = refused(f"extends: base.yaml\nmodels:\n  main:\n    {entry}\n")
    assert problems[0].line == 4
    assert "SECRET" not in repr(problems)


@pytest.mark.parametrize(
    "override",
    [
        "models.main.api_key=SECRET",
        "models.main={api_key:SECRET}",
        "models.main={modle: m, api_key_env: x-SECRET}",
        "models.main=https://me:SECRET@127.0.0.1",
        "operators=[{use: a:B, settings: {api_key: SECRET}}]",
    ],
)
def test_a_secret_in_an_override_is_never_repeated(refused, override):
    assert "SECRET" not in repr(refused(ATLAS + MODEL, override))


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(25))
TOWER = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000))
LIMITS = {
    "size": ("# " + "x" * 2**20, "larger than 1 MiB"),
    "flow nesting": ("seed: " + "[" * 500_000, "nest more than 32"),
    "block nesting": ("seed:\n" + "- " * 100_000, "nest more than 32"),
    "nesting by aliases": (TOWER, "nest more than 32"),
    "alias bomb": (BOMB, "aliases expanded"),
    "text bomb": (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 50}]", "aliases expanded"),
    "recursive alias": ("a: &a [*a]", "inside its own anchor"),
    "digits": ("seed: " + "9" * 50_000, "too many digits"),
    "exponent": ("seed: 1e999999999", "too large"),
    "digits in settings": ("operators: [{use: a:B, settings: {x: " + "9" * 50_000 + "}}]", "too many digits"),
    "long condition": ("domains: {a: " + "x > 1 or " * 3000 + "x > 1}", "longer than 20,000"),
    "deep condition": ("domains: {a: " + "(" * 5000 + "}", "nest more than 32"),
    "domains": ("domains:\n" + "".join(f"  d{n}: {{}}\n" for n in range(1001)), "more than 1,000"),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_limits(refused, limit):
    text, message = LIMITS[limit]
    [problem] = refused(ATLAS + text)
    assert message in problem.message
    assert len(str(problem)) < 600
