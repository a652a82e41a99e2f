import gzip
import importlib
import json
import os
import socket
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pyarrow.parquet
import pytest
import reference
import windows_rules

import pmikit
from pmikit.core.errors import FileError, InputError, OptionError
from pmikit.corpus.packing import pack
from pmikit.counts import by_rows, on_cluster
from pmikit.fit.svd import factors, tiles
from pmikit.io.files.compression import COMPRESSIONS
from pmikit.runtime.cluster import client as cluster
from pmikit.runtime.cluster import connection
from pmikit.runtime.scratch import Stored
from pmikit.runtime.workspace import current
from pmikit.text.tokens import index, shards

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(
    "WINELOADER" in os.environ, reason="Dask hangs: it expects the coarse clock of Windows"
)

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


def test_mapped_shares_are_removed_by_windows_rules_too(client, files, monkeypatch):
    windows_rules.enforce(monkeypatch)
    with pmikit.resources(scheduler=client, scratch="room"):
        corpus = pmikit.read(files)
    model = pmikit.build(files, output="model", scheduler=client, **OPTIONS)
    assert sorted(os.listdir()) == sorted([*files, "model", "room"]) and not os.listdir("room")
    np.testing.assert_equal(pack(corpus), pack(pmikit.read(files)))
    assert_same(model, pmikit.load("model", verify=True))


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


@pytest.fixture
def tasks(monkeypatch):
    """The items of each map on the cluster, under the function's name."""
    calls, spread = defaultdict(list), cluster.Cluster.map

    def watched(self, function, items, *limits):
        name = getattr(getattr(function, "func", function), "__name__", "product")
        calls[name].append(items := list(items))
        return spread(self, function, items)

    monkeypatch.setattr(cluster.Cluster, "map", watched)
    return calls


def documents():
    """Rows whose first half is in lower case, and holds the evidence to mend the second's words."""
    texts = [f"the government met. it rained {n} days , so {n % 7} left" for n in range(150)]
    texts += [
        f"The govern-\nment sat {n} times . Was it well-\nknown? l'un l' a." for n in range(150)
    ]
    return [{"text": text * bool(n % 50), "year": n % 3} for n, text in enumerate(texts)]


def write(name, rows):
    lines = [json.dumps(row) if ".jsonl" in name else row["text"] + "\n" for row in rows]
    data = "\n".join(lines).encode()
    if name.endswith(".parquet"):
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), name, row_group_size=20)
    elif compression := COMPRESSIONS.get(Path(name).suffix):
        compress = importlib.import_module(compression).compress
        Path(name).write_bytes(
            b"".join(compress(data[n : n + 999]) for n in range(0, len(data), 999))
        )
    else:
        Path(name).write_bytes(data)


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("a.txt.gz", ""),
        ("a.txt.bz2", "--language fr"),
        ("a.txt", "--unit paragraph"),
        ("a.txt", "--unit sentence"),
        ("a.jsonl", "--unit sentence --keep-columns year"),
        ("a.jsonl.zst", "--where year>0"),
        ("a.jsonl.xz", "--tokenizer social"),
        ("a.parquet", "--where year>0 --keep-columns year"),
    ],
)
def test_one_file_is_shared_out_for_the_same_bytes_and_notes(client, cli, tasks, name, flags):
    write(name, documents())
    command = ["build", name, "--no-vectors", *flags.split()]
    alone = cli(*command, "-o", "alone")
    spread = cli(*command, "-o", "spread", "--scheduler", client.scheduler.address)
    assert len(tasks["_read_share"][0]) >= 3
    assert Path("spread/manifest.json").read_text() == Path("alone/manifest.json").read_text()
    notes = [[line for line in one.err.splitlines() if "note" in line] for one in (alone, spread)]
    assert notes[0] == notes[1]
    assert ("ment" in pmikit.load("spread").corpus.words) == (name in ("a.txt.gz", "a.txt.bz2"))


def test_rows_and_columns_are_those_of_the_whole_file(client, tmp_path):
    lines = [
        f'{{"text": "tea {n}", "n": {n}, "note": "{"long " * 60 * (n < 9)}"}}\n\n'
        for n in range(900)
    ]
    (path := tmp_path / "rows.jsonl").write_text("".join(lines))
    options = {"where": "n>=800", "min_count": 1, "vectors": False}
    hits = pmikit.build(path, scheduler=client, **options).concordance("tea", top=None)
    assert [(hit.row, hit.columns) for hit in hits] == [(n, {"n": n}) for n in range(800, 900)]


def test_text_beside_a_treebank_keeps_its_note_and_columns(client, cli, files, monkeypatch):
    monkeypatch.setattr(sys.modules["pmikit.corpus.reading.on_cluster"], "LEAST_TAGGED_SHARE", 1000)
    Path("c.conllu").write_text("# newdoc id = one\n1\tTea\ttea\tNOUN\t_\t_\t0\troot\t_\t_\n")
    command = ["build", "a.txt", "c.conllu", "--no-vectors", "-o"]
    spread = cli(*command, "spread", "--scheduler", client.scheduler.address)
    assert spread.err.count("only some of the input is annotated") == 1
    cli(*command, "alone")
    assert '"document"' in (manifest := Path("spread/manifest.json").read_text())
    assert manifest == Path("alone/manifest.json").read_text()


def test_an_open_model_is_used_after_its_files_are_replaced(client, files):
    pmikit.build(files, output="m", vectors=False, **OPTIONS)
    with pmikit.resources(scheduler=client):
        before = (model := pmikit.load("m")).embed().vectors
        pmikit.build("b.txt", vectors=False).save("m", overwrite=True)
        assert model.embed().vectors.matrix.tobytes() == before.matrix.tobytes()


def test_a_closed_client_is_refused(client):
    (closed := distributed.Client(client.scheduler.address, set_as_default=False)).close()
    with pytest.raises(OptionError, match="client is closed"):
        pmikit.build([["a", "b"]], scheduler=closed)


def test_malformed_lines_are_named_by_their_place_in_the_whole_file(client, cli):
    lines = [b'{"text": "some words", "n": 1}'] + [b'{"text": "more words"}'] * 1999
    lines[1199] = lines[1899] = b"{"
    Path("a.jsonl.gz").write_bytes(b"".join(gzip.compress(line + b"\n") for line in lines))
    command = ["build", "a.jsonl.gz", "-o", "m", "--no-vectors", "--keep-columns", "n"]
    command += ["--scheduler", client.scheduler.address]
    assert "a.jsonl.gz, line 1,200: this is not JSON" in cli(*command).error
    Path("b.jsonl").write_text('{"text": "", "n": 1}\n{"text": "a"}')
    assert "1 row (no text: b.jsonl)" in cli("build", "b.jsonl", *command[1:]).err
    skipped = "2 rows (malformed: a.jsonl.gz line 1,200, a.jsonl.gz line 1,900)"
    assert cli(*command, "--skip-malformed").err.count(skipped) == 1


def test_a_cluster_drops_the_same_duplicates_and_gives_the_same_account(client, cli):
    rows = (json.dumps({"text": f"word{n % 700} tea" if n % 9 else ""}) for n in range(2000))
    Path("a.jsonl").write_text("\n".join(rows))
    options = {"drop_duplicates": True, "vectors": False}
    spread = pmikit.build("a.jsonl", scheduler=client, **options).corpus
    local = pmikit.build("a.jsonl", **options).corpus
    assert spread.account == local.account and local.document_count == 700
    assert spread.origins.record_numbers.tolist() == local.origins.record_numbers.tolist()


def test_a_default_build_makes_four_passes_with_its_index(client, files, tasks, monkeypatch):
    monkeypatch.setattr(index, "SEGMENT", 1024)
    monkeypatch.setattr(index, "LEAST_TOKENS", 1000)
    model = pmikit.build(files, output="spread", scheduler=client, **OPTIONS)
    given = [item for maps in tasks.values() for items in maps for item in items]
    sharded = sum(len(item.ids) for item in given if isinstance(item, shards.Shard))
    assert sharded == 3 * model.corpus.token_count  # and one recodes
    assert not any(isinstance(item, tuple) and isinstance(item[0], Stored) for item in given)
    pmikit.build(files, output="alone", **OPTIONS)
    assert "corpus.index" in (manifest := Path("spread/manifest.json").read_text())
    assert manifest == Path("alone/manifest.json").read_text()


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


def test_no_task_is_given_the_whole_corpus_or_table(client, files, tasks):
    model = pmikit.build(files, scheduler=client, **OPTIONS)
    sizes = [sum(part.size() for part in share) for share in tasks["_read_share"][-1]]
    assert max(sizes) < 0.6 * sum(sizes)
    parts, tokens = tasks["_count_shard"][-1], model.corpus.token_count
    assert all(isinstance(shard.ids, Stored) and len(shard.ids) < 0.6 * tokens for shard in parts)
    assert sum(len(shard.ids) for shard in parts) == tokens
    groups = tasks["product"][-1]
    assert len(tasks["_sum_rows"][-1]) > 2
    assert len(groups) > 1
    assert all(isinstance(tile.packed, Stored) for group in groups for tile in group)


def test_a_workers_error_names_the_line_of_the_whole_file(client, files):
    Path("a.txt").write_bytes(b"some words\r\n" * 900 + b"caf\xe9 au lait\n")
    with pytest.raises(InputError, match=r"a\.txt, line 901: the byte 0xe9"):
        pmikit.build("a.txt", scheduler=client)


def test_a_cluster_names_and_skips_the_same_damaged_files(client, files):
    Path("late.txt").write_bytes(b"some words\n" * 900 + b"caf\xe9\n")
    Path("other.csv").write_text("size,colour\n1,red\n")
    files = ["late.txt", *files, "other.csv"]
    with pytest.raises(InputError, match=r"2 files .* late\.txt, line 901.* other\.csv: which"):
        pmikit.build(files, scheduler=client)
    options = {"skip_malformed": True, "vectors": False}
    spread = pmikit.build(files, scheduler=client, **options).corpus
    np.testing.assert_equal(pack(spread), pack(pmikit.build(files, **options).corpus))
    assert list(spread.units()) == list(pmikit.read(files[1:-1]).units())


def test_workers_must_see_the_scratch_folder(client, tmp_path):
    with pytest.raises(FileError, match=r"cannot see .* With scratch="):
        cluster.Cluster(client, tmp_path / "absent", pmikit.resources)


def test_an_address_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(OptionError, match="no Dask scheduler answers at"):
            pmikit.build([["a", "b"]], scheduler=address)


def test_without_dask_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert (
        'pip install "dask[distributed]'
        in cli("build", "a", "-o", "m", "--scheduler", "tcp://127.0.0.1:0").error
    )


def test_nothing_is_lost_when_a_worker_dies_while_counting(client, files, monkeypatch, tmp_path):
    spread, first = cluster.Cluster.map, tmp_path / "killed"

    def fatal(self, function, items, *limits):
        def die_once(item):
            result = function(item)  # its files are written, but it never reports them
            try:
                first.touch(exist_ok=False)
            except FileExistsError:
                return result
            psutil.Process().kill()

        counting = getattr(function, "func", None) is on_cluster._count_shard
        return spread(self, die_once if counting else function, items)

    monkeypatch.setattr(cluster.Cluster, "map", fatal)
    assert_same(pmikit.build(files, scheduler=client, **OPTIONS), pmikit.build(files, **OPTIONS))
    assert first.exists()


def test_tasks_that_run_again_late_change_nothing(client, files, monkeypatch):
    """A worker that is cut off goes on with its tasks, and still has the shared disk."""
    submit, sent = client.submit, []

    def run_again(tasks):
        for task in tasks:
            with suppress(Exception):  # its input may be gone, and nobody hears of it
                task()

    def after_earlier_ones(task, **options):
        sent.append(task)
        if len(sent) % 8 == 0:
            submit(run_again, sent[-8:-4], pure=False).result()
        return submit(task, **options)

    monkeypatch.setattr(client, "submit", after_earlier_ones)
    pmikit.build(files, output="spread", scheduler=client, **OPTIONS)
    submit(run_again, sent[:30] + sent[-5:]).result()
    assert sorted(os.listdir()) == sorted([*files, "spread"])
    assert_same(pmikit.load("spread", verify=True), pmikit.build(files, **OPTIONS))


def test_a_late_task_does_not_bring_the_scratch_folder_back(client, tmp_path):
    backend = cluster.Cluster(client, tmp_path, pmikit.resources)
    backend.folder = tmp_path / "removed"
    with pytest.raises(FileError, match="cannot make a scratch folder"):
        list(backend.map(lambda _: current().scratch, [0]))
    assert not backend.folder.exists()


@pytest.mark.parametrize("kind", [TimeoutError, ConnectionResetError])
def test_a_tasks_own_error_is_not_blamed_on_the_scheduler(client, tmp_path, kind):
    def fail(message):
        raise kind(message)

    with pytest.raises(kind, match="of the disk"):
        list(cluster.Cluster(client, tmp_path, pmikit.resources).map(fail, ["of the disk"]))
