import io
import os
import zipfile
from contextlib import closing, suppress

import pytest
from worlds import output_bytes, write_spec

import unibrowse
from unibrowse.runtime.storage.store import Store

CALL = f"{'ab' * 32}\tmodel\t{{}}\n"
SOUND = {"format": "unibrowse pack 1\n", "calls.tsv": CALL}


def write_pack(file, members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file, "w", compression) as pack:
        for name, content in members.items():
            pack.writestr(name, content() if callable(content) else content)
    return file


def reply_in(folder):
    with closing(Store(folder)) as store:
        return store.reply(b"\xab" * 32)


def test_a_pack_holds_one_runs_calls_and_is_always_the_same(tmp_path, worded, model, command, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-very-secret")
    worded["models"]["main"]["api_key_env"] = "MY_KEY"
    spec = write_spec(tmp_path, **worded)
    assert command("cache", "pack", spec)[0] == 2
    command("run", spec, "--set", "seed=1")
    command("run", spec)
    assert "Wrote 60 calls" in command("cache", "pack", spec)[1] and len(model.requests) == 120

    assert "Added 60 calls" in command("cache", "unpack", "spec.pack.zip", "--store", "other")[1]
    assert command("run", spec, "--offline", "--store", "other", "--out", "again")[0] == 0
    assert output_bytes(tmp_path / "again") == output_bytes(tmp_path / "out" / "spec")
    command("cache", "--store", "other", "pack", spec, "-o", "second.zip")
    assert (tmp_path / "second.zip").read_bytes() == (tmp_path / "spec.pack.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "second.zip") as pack:
        content = b"".join(map(pack.read, pack.namelist()))
    assert b"sk-very-secret" not in content and bytes(tmp_path) not in content


def test_a_pack_has_the_pictures_of_its_calls_and_tells_of_failures(tmp_path, company):
    class Fetch(unibrowse.Operator):
        async def process(self, question, context):
            async def fail():
                raise TimeoutError

            async def fetch():
                return context.store.keep_picture(b"fetched", ".png")

            with suppress(TimeoutError):
                await context.call("picture", fail)
            await context.call("picture", fetch)
            context.store.keep_picture(b"made here", ".png")
            return question

    plan = unibrowse.compile(unibrowse.load(write_spec(tmp_path, world=company, questions={"count": 1})))
    unibrowse.run(plan, out=tmp_path / "out", store=tmp_path / "store", operators=[Fetch()])
    counts = unibrowse.pack(plan, tmp_path / "pack.zip", store=tmp_path / "store")
    assert counts == {"calls": 1, "pictures": 1, "missing": 1}
    unibrowse.unpack(tmp_path / "pack.zip", store=tmp_path / "other")
    assert [file.read_bytes() for file in tmp_path.glob("other/pictures/*")] == [b"fetched"]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"pictures/../../escaped.png": "x"}, "has no place in a pack"),
        ({"worlds/index": "x"}, "has no place in a pack"),
        ({f"pictures/{'0' * 16}.png": "x"}, "has been changed"),
        ({"calls.tsv": CALL + CALL.replace("model", "scripted")}, "line 2 of calls.tsv is not a call"),
        ({"calls.tsv": CALL + CALL.replace("{}", "{")}, "call 2 is not JSON"),
        ({"calls.tsv": lambda: bytes(80 * 2**20)}, "more than 100 times its size"),
        ({"format": "unibrowse pack 2"}, "from a newer unibrowse"),
    ],
)
def test_a_bad_pack_adds_nothing(tmp_path, members, message):
    with pytest.raises(unibrowse.BadInput, match=message):
        unibrowse.unpack(write_pack(tmp_path / "pack.zip", SOUND | members), store=tmp_path / "store")
    assert reply_in(tmp_path / "store") is None and not list(tmp_path.rglob("*.png"))


def test_other_files_are_refused_and_a_reply_is_never_replaced(tmp_path, command):
    pack = write_pack(tmp_path / "pack.zip", SOUND)
    (tmp_path / "cut.zip").write_bytes(pack.read_bytes()[:-30])
    for file in ("cut.zip", "none.zip", write_pack(tmp_path / "other.zip", SOUND, zipfile.ZIP_BZIP2)):
        assert command("cache", "unpack", file)[0] == 2
    command("cache", "unpack", pack)
    write_pack(pack, SOUND | {"calls.tsv": CALL.replace("{}", "1")})
    assert "keeps its own replies" in command("cache", "unpack", pack)[1]
    assert reply_in(tmp_path / ".unibrowse") == b"{}"


def test_a_reply_cannot_name_a_picture_outside_the_store(tmp_path):
    with closing(Store(tmp_path)) as store, pytest.raises(unibrowse.BadInput, match="not the name of a picture"):
        store.picture("../private.png")


def test_pruning_spares_what_is_paid_for_recent_or_in_use(tmp_path, worded, model, command):
    spec, store = write_spec(tmp_path, **worded, cold_start={"count": 2}), tmp_path / ".unibrowse"
    command("run", spec)
    for name in ("worlds/old", "worlds/new.partial", "models/old", "models/published", "models/resumes.partial"):
        (store / name).mkdir(parents=True)
        (store / name / "file").write_text("x")
        for path in (store / name / "file", store / name) * (not name.endswith("partial")):
            os.utime(path, (0, 0))
    os.link(store / "models/published/file", tmp_path / "weights")

    def folders():
        return {path.relative_to(store).as_posix() for path in store.glob("*/*") if path.is_dir()}

    before, shown = folders(), command("cache")[1].split()
    assert shown[shown.index("calls") + 1] == "60" and "scripted" in shown
    assert "This would remove" in command("cache", "prune", "--dry-run")[1] and folders() == before
    with closing(Store(store)):
        assert "A run is using the store" in command("cache", "prune", "--days", 0)[1] and folders() == before
        assert command("cache", "prune", "--paid", "--yes")[0] == 1
    command("cache", "prune")
    assert before - folders() == {"worlds/old", "worlds/new.partial", "models/old"}
    command("cache", "prune", "--days", 0)
    assert folders() == {"models/published"} and "scripted" not in command("cache")[1]
    assert command("run", spec, "--offline")[0] == 0


def test_paid_calls_go_only_when_asked_twice_and_the_bill_knows(tmp_path, worded, model, command, monkeypatch):
    kept, other = write_spec(tmp_path, **worded), write_spec(tmp_path, "other", **worded, seed=1)
    command("run", kept)
    command("run", other)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert command("cache", "prune", "--paid")[0] == 1 and command("run", other, "--offline")[0] == 0
    assert command("cache", "prune", "--paid", "--keep", kept, "--yes")[0] == 0
    assert "with the 60 that are paid" in command("compile", kept)[1]
    assert "with the 0 that are paid" in command("compile", other)[1]
    assert [command("run", spec, "--offline")[0] for spec in (kept, other)] == [0, 1]
