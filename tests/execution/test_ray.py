"""The Ray executor, on loopback."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from execution.jobs import held_run, model, payments, run_spec, spec_in, status_of, until_ended
from standin import StandIn
from worlds import command, output_bytes, run

import unibrowse

pytestmark = pytest.mark.ray

# Each node has room for one worker. The second shares no file with the run, and is lost when a line is read.
TWO_NODES = """
import sys
from unibrowse.runtime.execution.cluster import private_ray

with private_ray():
    from ray.cluster_utils import Cluster

    cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 1, "include_dashboard": False})
    second = cluster.add_node(num_cpus=1)
print(cluster.address, second.all_processes["raylet"][0].process.pid, flush=True)
for _ in sys.stdin:
    cluster.remove_node(second, allow_graceful=False)
cluster.shutdown()
"""
ON_RAY = command("run", "spec.yaml", "--set", "runtime.executor=ray")


@pytest.fixture
def env(tmp_path):
    """Ray's token, its logs and the other node's files go in the test's own folders."""
    own = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache"), "RAY_USAGE_STATS_ENABLED": "0"}
    own |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_AUTH_MODE": "token"}
    with tempfile.TemporaryDirectory() as short:  # Its sockets' paths have room for 107 bytes.
        yield {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"} | own | {"RAY_TMPDIR": short}


def on_both_nodes(workers):
    return len({status_of(worker)[0] for worker in workers}) == 2


def test_two_nodes_give_the_local_bytes_though_a_worker_is_killed_or_a_node_is_lost(tmp_path, env):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with StandIn(model) as server, subprocess.Popen([sys.executable, "-c", TWO_NODES], env=env, **pipes) as cluster:
        local = run_spec(tmp_path, out="local", **spec_in(tmp_path, server.url, count=40, concurrency=6))
        requests, paid = len(server.requests), len(payments(tmp_path))
        env["RAY_ADDRESS"], second = next(line for line in cluster.stdout if line.startswith("127.0.0.1:")).split()

        def check(process, out):
            assert process.returncode == 0, process.errors
            summary = unibrowse.read(tmp_path / out).summary
            assert output_bytes(tmp_path / out) == output_bytes(local.folder)
            assert not [note for note in summary["notes"] if "main process" in note]
            assert summary["runtime"]["workers_lost"] == 1
            assert paid < len(payments(tmp_path)) <= paid + 6 and len(server.requests) == requests

        for out in ("killed", "lost"):
            (tmp_path / "paid.log").write_text("")
            server.requests.clear()
            started = [*ON_RAY, "--out", out, "--store", f"{out}-store"]
            with held_run(tmp_path, started, on_both_nodes, env) as (process, workers):
                by_node = {status_of(worker)[0]: worker for worker in workers}
                distant, (near,) = by_node.pop(int(second)), by_node.values()
                if out == "killed":
                    os.kill(near, signal.SIGKILL)
                else:
                    print(file=cluster.stdin, flush=True)
                until_ended([near if out == "killed" else distant])
            check(process, out)
    node = tmp_path / "cache" / "unibrowse"
    assert [len(list(node.glob(f"{kind}/*/"))) for kind in ("worlds", "webs")] == [1, 1]
    assert list(node.glob("pictures/*")) and not list(node.rglob("*.sqlite"))


def test_a_ray_that_the_run_starts_ends_on_an_interrupt_and_the_run_resumes(tmp_path, env):
    local = run_spec(tmp_path, out="local", **spec_in(tmp_path, count=12))
    paid, started = len(payments(tmp_path)), [*ON_RAY, "--set", "runtime.workers=1"]
    with held_run(tmp_path, started, bool, env) as (process, workers):
        own = in_session_of(process.pid)
        os.killpg(process.pid, signal.SIGINT)
        until_ended([*own, *workers])
    assert len(own) > 3 and process.returncode == 130 and "Traceback" not in process.errors
    done = subprocess.run(started, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    on_ray = unibrowse.read(tmp_path / "out" / "spec")
    assert output_bytes(on_ray.folder) == output_bytes(local.folder)
    assert 2 * paid < len(payments(tmp_path)) <= 2 * paid + 4
    assert on_ray.summary["plan_hash"] == local.summary["plan_hash"]
    assert on_ray.summary["runtime"]["items_by_worker"][0] > 12 and not (tmp_path / "cache").exists()


def in_session_of(leader):
    processes = (folder.name for folder in Path("/proc").glob("[0-9]*"))
    return [process for process in processes if (status := status_of(process)) and status[2] == leader]


def test_a_missing_ray_is_named_before_the_first_step(tmp_path, company, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(unibrowse.BadInput, match=r'(?s)spec.yaml:\d+.*pip install "unibrowse\[ray\]"'):
        run(tmp_path, world=company, runtime={"executor": "ray"})
    assert not (tmp_path / "store").exists()


def test_a_bad_address_is_refused_at_once(tmp_path, company):
    with pytest.raises(unibrowse.BadInput, match="is not the address of a Ray cluster"):
        run(tmp_path, world=company, runtime={"executor": "ray", "address": "http://127.0.0.1"})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(unibrowse.UnibrowseError, match=f"Ray cannot be reached at {address}"):
            run(tmp_path, world=company, runtime={"executor": "ray", "address": address})
