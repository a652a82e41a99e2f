import os
import signal
import socket
import sys
from pathlib import Path

import numpy as np
import pytest
import reference

import pmikit
from pmikit.corpus import index, shards
from pmikit.corpus.packing import pack
from pmikit.counts import by_rows, by_shards
from pmikit.errors import FileError, InputError, OptionError
from pmikit.runtime import cluster
from pmikit.runtime.scratch import Stored
from pmikit.vectors import factors, tiles

distributed = pytest.importorskip("distributed")

OPTIONS = {"dim": 6, "max_words": 100}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            memory_limit="2GiB",
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            worker_dashboard_address="127.0.0.1:0",
            local_directory=tmp_path_factory.mktemp("dask"),
            silence_logs=50,
        ) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def files(cli, monkeypatch):
    monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    monkeypatch.setattr(by_rows, "BLOCK_CELLS", 1000)
    monkeypatch.setattr(tiles, "most_cells", lambda width: 500)
    lines = [" ".join(unit) for unit in reference.topical_units(0)]
    Path("a.txt").write_bytes("\r\n".join(["Ünïcode, too", "", *lines[:500]]).encode())
    Path("b.txt").write_text("\n".join(lines[500:]))
    Path("empty.txt").touch()
    return ["a.txt", "empty.txt", "b.txt"]


def assert_same(spread, alone):
    np.testing.assert_equal(pack(spread.corpus), pack(alone.corpus))
    assert spread.vectors.matrix.tobytes() == alone.vectors.matrix.tobytes()


@pytest.mark.parametrize("add", [0, 0.5])
def test_an_address_gives_one_machines_model(client, files, cli, add):
    flags = ["--dim", 6, "--max-words", 100, "--add", add, "--scheduler", client.scheduler.address]
    outcome = cli("build", *files, "-o", "model", *flags)
    assert outcome.status == 0, outcome.err
    assert_same(pmikit.load("model"), pmikit.build(files, add=add, **OPTIONS))
    assert sorted(os.listdir()) == sorted([*files, "model"])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"window": 3, "left": 1, "weighting": "harmonic", "close_gaps": True, "max_contexts": 30},
        {"window": "all"},
    ],
    ids=str,
)
def test_any_number_of_shards_saves_the_same_bytes(client, files, monkeypatch, options):
    monkeypatch.setattr(shards, "LARGEST_SHARD", 1500)
    pmikit.build(files, output="alone", **OPTIONS, **options)
    pmikit.build(files, output="spread", scheduler=client, **OPTIONS, **options)
    assert Path("spread/manifest.json").read_text() == Path("alone/manifest.json").read_text()
    pmikit.load("spread", verify=True)


def test_workers_make_the_same_index(client, monkeypatch):
    monkeypatch.setattr(index, "SEGMENT", 64)
    ids = np.random.default_rng(0).integers(0, 50, 1000, np.int32)
    with pmikit.resources(scheduler=client):
        spread = np.array(index.Index.of(ids).places)
    assert spread.tolist() == index.Index.of(ids).places.tolist()


def test_a_client_gives_the_right_counts_and_stays_open(client, files):
    with pmikit.resources(scheduler=client):
        counts = pmikit.count(corpus := pmikit.read(files))
        found = counts.matrix.toarray()
    assert (found == reference.count(list(corpus.units()), list(counts.words))).all()
    assert client.status == "running"


def test_no_task_is_given_the_whole_corpus_or_table(client, files, monkeypatch):
    calls, spread = {}, cluster.Cluster.map

    def watched(self, function, items):
        name = getattr(getattr(function, "func", function), "__name__", "product")
        calls[name] = function, list(items)
        return spread(self, function, calls[name][1])

    monkeypatch.setattr(cluster.Cluster, "map", watched)
    model = pmikit.build(files, scheduler=client, **OPTIONS)
    sizes = [sum(part.size() for part in share) for share in calls["_read_share"][1]]
    assert max(sizes) < 0.6 * sum(sizes)
    parts, tokens = calls["_count_shard"][1], model.corpus.token_count
    assert all(isinstance(shard.ids, Stored) and len(shard.ids) < 0.6 * tokens for shard in parts)
    assert sum(len(shard.ids) for shard in parts) == tokens
    groups = calls["product"][1]
    assert len(calls["_sum_rows"][1]) > 2
    assert len(groups) > 1
    assert all(isinstance(tile.packed, Stored) for group in groups for tile in group)


def test_a_workers_error_names_the_line_of_the_whole_file(client, files):
    Path("a.txt").write_bytes(b"some words\r\n" * 900 + b"caf\xe9 au lait\n")
    with pytest.raises(InputError, match=r"a\.txt, line 901: the byte 0xe9"):
        pmikit.build("a.txt", scheduler=client)


def test_workers_must_see_the_scratch_folder(client, tmp_path):
    with pytest.raises(FileError, match=r"cannot see .* Pass scratch="):
        cluster.Cluster(client, tmp_path / "absent", pmikit.resources)


def test_an_address_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(OptionError, match="no Dask scheduler answers at"):
            pmikit.build([["a", "b"]], scheduler=address)


def test_without_dask_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert (
        "pip install 'dask[distributed]"
        in cli("build", "a", "-o", "m", "--scheduler", "tcp://127.0.0.1:0").error
    )


def test_nothing_is_lost_when_a_worker_dies_while_counting(client, files, monkeypatch, tmp_path):
    spread, first = cluster.Cluster.map, tmp_path / "killed"

    def fatal(self, function, items):
        def die_once(item):
            result = function(item)  # its files are written, but it never reports them
            try:
                first.touch(exist_ok=False)
            except FileExistsError:
                return result
            os.kill(os.getpid(), signal.SIGKILL)

        counting = getattr(function, "func", None) is by_shards._count_shard
        return spread(self, die_once if counting else function, items)

    monkeypatch.setattr(cluster.Cluster, "map", fatal)
    assert_same(pmikit.build(files, scheduler=client, **OPTIONS), pmikit.build(files, **OPTIONS))
    assert first.exists()
