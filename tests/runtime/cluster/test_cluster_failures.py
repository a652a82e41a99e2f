"""A scheduler and workers in processes of their own, which are set up wrongly or are ended."""

import json
import multiprocessing
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import pmikit
from pmikit.core.errors import FileError
from pmikit.runtime.cluster import client as cluster
from pmikit.runtime.cluster import connection

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(
    "WINELOADER" in os.environ, reason="Dask hangs: it expects the coarse clock of Windows"
)

# Each node is a copy of a process that has imported Dask, which takes longer than most tests here.
NODES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
NODES.set_forkserver_preload(["distributed", "numpy", "pytest"])

START = """
import asyncio, logging, sys
{before}
from distributed import Scheduler, Worker
logging.disable()
async def main():
    async with {node}(scheduler_file="cluster.json", host="127.0.0.1", dashboard=False,
                      dashboard_address="127.0.0.1:0", {options}) as node:
        await node.finished()
asyncio.run(main())
"""
WITHOUT = "sys.modules['pmikit'] = None"
BLIND = """
import os
sees, system = os.access, sys.modules[os.name]
os.access = system.access = lambda path, mode: {!r} not in str(path) and sees(path, mode)
"""


def address_of_scheduler():
    for _ in range(3000):
        try:
            return json.loads(Path("cluster.json").read_text())["address"]
        except (OSError, ValueError):
            time.sleep(0.02)
    pytest.fail("the scheduler did not start")


@pytest.fixture
def start(cli, monkeypatch):
    monkeypatch.setattr(connection, "SILENT_SECONDS", 2)
    monkeypatch.setattr(connection, "LOOK_SECONDS", 0.2)
    Path("a.txt").write_text("the cat sat on the mat\n" * 50)
    pmikit.build([["old", "model"]], min_count=1, vectors=False, output="model")
    started = {}

    def start(scheduler="", worker="", limit="auto", second=None):
        """`second` holds the options of one more worker."""
        usual = f"nthreads=1, local_directory='.', memory_limit='{limit}'"
        nodes = {"Scheduler": (scheduler, "port=0"), "Worker": (worker, usual)}
        if second is not None:
            nodes["Worker 2"] = worker, f"{usual}, {second}"
        for name, (before, options) in nodes.items():
            program = START.format(node=name.split()[0], before=before, options=options)
            started[name] = NODES.Process(target=exec, args=(program, {}))
            started[name].start()
        return address_of_scheduler(), started

    yield start
    for process in started.values():
        process.kill()
        process.join()


def error_of_build(cli, address):
    error = cli("build", "a.txt", "-o", "model", "--overwrite", "--scheduler", address).error
    assert list(pmikit.load("model").corpus.words) == ["model", "old"]
    assert not list(Path().glob(".model*"))
    return error


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"worker": WITHOUT}, "lacks pmikit"),
        ({"scheduler": WITHOUT}, "the scheduler lacks pmikit"),
        ({"worker": "import pmikit; pmikit.__version__ = '0.0.1'"}, "has pmikit 0.0.1. Install"),
        ({"worker": BLIND.format("a.txt")}, "a.txt. Put the input in a folder"),
        ({"worker": BLIND.format("scratch")}, "cannot see {here}, or may not write"),
        ({"limit": "220MiB"}, "may use 132M. Start the workers with a memory limit of"),
    ],
    ids=[
        "no pmikit",
        "none on the scheduler",
        "another version",
        "no input",
        "no scratch",
        "small",
    ],
)
def test_what_is_wrong_from_the_start(cli, start, setup, cause):
    assert cause.format(here=Path.cwd()) in error_of_build(cli, start(**setup)[0])


def test_a_worker_that_is_frozen_from_the_start(cli, start):
    address, processes = start()
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(1, timeout=60)
    psutil.Process(processes["Worker"].pid).suspend()
    assert "does not answer" in error_of_build(cli, address)


def test_the_command_prints_one_line_when_the_scheduler_dies(start):
    address, processes = start()
    program = f"""
import os, time
from pmikit.cli.main import main
from pmikit.runtime.cluster.client import Cluster
spread = Cluster.map
def after_the_end(self, *given):
    self._client._timeout = 0.2  # Dask gives up connecting again while the client is busy
    os.kill({processes["Scheduler"].pid}, 9)
    time.sleep(1)
    return spread(self, *given)
Cluster.map = after_the_end
main()
"""
    command = [sys.executable, "-c", program, "build", "a.txt", "-o", "new", "--scheduler", address]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    assert said.startswith("error: the Dask scheduler has stopped answering"), said
    assert said.count("\n") == 1, said


@pytest.mark.parametrize(
    ("node", "how", "cause"),
    [
        ("Worker", "kill", "no Dask worker has been alive"),
        ("Worker", "suspend", "no Dask worker has been alive"),
        ("Scheduler", "kill", "scheduler has stopped answering"),
        ("Scheduler", "suspend", "scheduler has stopped answering"),
    ],
    ids=["workers die", "workers freeze", "the scheduler dies", "the scheduler freezes"],
)
def test_what_goes_wrong_during_the_work(cli, start, monkeypatch, node, how, cause):
    (address, processes), spread = start(), cluster.Cluster.map

    def ending(self, function, items, *limits):
        def then_end():
            yield from items
            getattr(psutil.Process(processes[node].pid), how)()

        return spread(self, lambda item: time.sleep(0.5) or function(item), then_end())

    monkeypatch.setattr(cluster.Cluster, "map", ending)
    assert cause in error_of_build(cli, address)


@pytest.fixture
def connect(tmp_path):
    opened = []

    def connect(address, workers):
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
        (tmp_path / "scratch").mkdir()
        opened.append(cluster.Cluster(address, tmp_path / "scratch", pmikit.resources))
        return opened[-1]

    yield connect
    for backend in opened:
        backend.close()


@pytest.mark.parametrize(
    ("node", "cause"),
    [("Worker", "no Dask worker has been alive"), ("Scheduler", "scheduler has stopped answering")],
)
def test_silence_between_the_end_of_a_task_and_its_result(start, connect, node, cause):
    address, processes = start()
    backend = connect(address, 1)

    def then_freeze():
        yield -1
        (task,) = backend._futures
        task.exception()  # it ends, and the result stays on the worker
        psutil.Process(processes[node].pid).suspend()

    with pytest.raises(FileError, match=cause):
        list(backend.map(abs, then_freeze()))


def test_tasks_that_cannot_be_sent_do_not_keep_the_client_open(start, connect):
    address, processes = start()
    backend = connect(address, 1)

    def more_than_a_socket_holds():
        psutil.Process(processes["Scheduler"].pid).suspend()
        yield from [os.urandom(8_000_000)] * 3

    with pytest.raises(FileError, match="scheduler has stopped answering"):
        list(backend.map(len, more_than_a_socket_holds()))
    backend.close()
    assert backend._client.status == "closed"


def test_a_worker_that_is_lost_between_stages_is_not_waited_for(start, connect, caplog):
    address, processes = start(second="")
    backend = connect(address, 2)
    psutil.Process(processes["Worker"].pid).suspend()
    assert backend.sees(os.path.abspath("a.txt"))
    processes["Worker"].kill()
    assert list(backend.map(abs, [-1, -2, -3])) == [1, 2, 3]
    assert caplog.text.count("is lost") == 1


def test_a_job_outlasts_a_short_silence_of_the_scheduler(start, connect, monkeypatch):
    address, processes = start()
    backend, pid = connect(address, 1), processes["Scheduler"].pid
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.1)
    psutil.Process(pid).suspend()
    threading.Timer(0.5, psutil.Process(pid).resume).start()
    assert list(backend.map(abs, [-1])) == [1]


def test_a_worker_that_sends_heartbeats_but_cannot_be_reached(start, connect):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        contact = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        impatient = "import dask; dask.config.set({'distributed.comm.timeouts.connect': '1s'})"
        address, _ = start(scheduler=impatient, second=f"contact_address='{contact}'")
        with pytest.raises(FileError, match=f"{contact} is running, but the scheduler cannot"):
            connect(address, 2)
