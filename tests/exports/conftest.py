import os
import subprocess
import sys
from subprocess import PIPE

import pytest
from exports.samples import HELD_OUT, PARALLEL, PICTURES, PLAIN, SHOWN, TEXT, TOOLS, flag_bytes

from unibrowse.compiler.prompts import built_in_prompts
from unibrowse.compiler.sections.agent import EpisodesSpec
from unibrowse.runtime.exports.data import ExportData
from unibrowse.runtime.exports.writing import write_exports
from unibrowse.runtime.output import Output

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


@pytest.fixture
def export(tmp_path):
    """Writes one format, then moves its folder, and gives that."""
    (tmp_path / "images").mkdir()
    for name, content in PICTURES.items():
        (tmp_path / "images" / name).write_bytes(content)

    def write(trainer, to="moved", **changes):
        fields = {"name": "demo", "sft": [PLAIN, PARALLEL], "rl": [TEXT, SHOWN], "held_out": HELD_OUT, "tools": TOOLS}
        fields |= {"credits": ["A gazetteer, CC0"], "picture_credits": ["A painter, CC BY 4.0"]}
        fields |= {"picture": tmp_path.joinpath, "limits": EpisodesSpec(max_turns=17, max_context=20_000)}
        with Output(tmp_path / f"out-{to}") as output:
            write_exports([trainer], ExportData(**fields | changes, instructions=built_in_prompts()["system"]), output)
        return (tmp_path / f"out-{to}" / "exports" / trainer).rename(tmp_path / to)

    return write


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    """Starts `unibrowse serve` on a small world of its own."""
    folder, processes = tmp_path_factory.mktemp("served"), []
    (folder / "facts.csv").write_text("Peru,capital,Lima\nNorway,capital,Oslo\n")
    (folder / "images.csv").write_text("entity,file,kind\nPeru,peru.png,flag\n")
    (folder / "peru.png").write_bytes(flag_bytes("PNG"))
    (folder / "spec.yaml").write_text("version: 1\nworld: {triples: facts.csv, images: images.csv}\n")

    def start(port=0):
        command = [sys.executable, "-m", "unibrowse", "serve", "spec.yaml", "--port", str(port)]
        processes.append(subprocess.Popen(command, cwd=folder, stdout=PIPE, stderr=PIPE, text=True))
        return processes[-1], processes[-1].stdout.readline().removeprefix("Serving ").strip()

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def server(start_server):
    process, address = start_server()
    assert address.startswith("http://127.0.0.1:"), process.stderr.read()
    return address
