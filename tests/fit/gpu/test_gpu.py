"""`--device cuda`, on a stand-in for CuPy and, where there is one, on a GPU."""

import sys
from types import SimpleNamespace

import fake_cupy
import numpy as np
import pytest
import reference
import scipy.sparse

import pmikit
from pmikit.core.arrays import on_gpu, on_host, unit_rows
from pmikit.core.errors import InputError, PmikitError, ResourceError
from pmikit.counts.table import Block, StoredTable
from pmikit.fit.gpu import kernels
from pmikit.fit.gpu import table as gpu
from pmikit.fit.refit import sweeps
from pmikit.fit.svd import factors, rough
from pmikit.model import checkpoints


@pytest.fixture
def cupy(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", module := fake_cupy.module())
    monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    return module


@pytest.fixture(params=["stand-in", "real"])
def products(request, monkeypatch):
    """Provide a GPU, and list the widths of the products that are made on it."""
    if request.param == "stand-in":
        request.getfixturevalue("cupy")
    try:
        gpu.check_gpu()
    except PmikitError:
        pytest.skip("there is no GPU")
    widths, add_rows = [], kernels.add_rows
    monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    monkeypatch.setattr(
        kernels, "add_rows", lambda *given: widths.append(given[3].shape[1]) or add_rows(*given)
    )
    return widths


@pytest.fixture(scope="module")
def corpus():
    units = reference.topical_units(0, units=3000, words=2600)
    letters = str.maketrans("0123456789", "aeioubdkst")  # a word with a digit borrows nothing
    return pmikit.Corpus.from_tokens([["xy" + w.translate(letters) for w in u] for u in units])


def assert_alike(found, expected):
    assert not any(map(on_gpu, [found.matrix, *vars(found.fit).values()]))
    np.testing.assert_allclose(found.singular_values, expected.singular_values, rtol=5e-3)
    ours, theirs = (unit_rows(vectors.matrix[::7]) for vectors in (found, expected))
    assert np.abs(ours @ ours.T - theirs @ theirs.T).mean() < 3e-3


@pytest.mark.parametrize("width", [1, 64, 300])
def test_a_table_on_the_gpu_multiplies_as_a_dense_one(products, width):
    rng = np.random.default_rng(width)
    dense = rng.random((9, 700)) * (rng.random((9, 700)) < np.linspace(0, 1, 9)[:, None])
    block, vectors = (rng.standard_normal((n, width), np.float32) for n in (700, 9))
    aims = rng.random(dense.shape) * (dense > 0)
    table = gpu.GpuTable.of(StoredTable(Block.from_scipy(scipy.sparse.csr_array(dense))), 700)
    there = sys.modules["cupy"].asarray
    fit = there(vectors), there(aims[dense > 0])
    for found, expected in [
        (table.times(there(block)), dense @ block),
        (table.transposed().times(there(vectors)), dense.T @ vectors),
        (table.leading(1).times(there(block)), np.zeros((1, width))),
        (table.times(there(block), fit), (dense * (vectors @ block.T) - aims) @ block),
    ]:
        np.testing.assert_allclose(on_host(found), expected, rtol=1e-3, atol=2e-3)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"recipe": "quick"},
        {"left": 2, "sweeps": 3, "subsample": 1e-2},
        {"recipe": "quick", "add": 0.1},
        {"recipe": "textbook"},
        {"recipe": "textbook", "add": 0.1},
        {"recipe": "textbook", "max_words": 200},
    ],
    ids=str,
)
def test_the_gpu_agrees_with_the_cpu_and_with_itself(products, corpus, options, monkeypatch):
    monkeypatch.setattr(rough, "LEADING_ROWS", 2048)
    monkeypatch.setattr(sweeps, "SAMPLE", 64)
    options = {"dim": 8, "min_count": 1, **options}
    on_cpu = pmikit.build(corpus, **options).vectors
    assert not products
    first, second = (pmikit.build(corpus, device="cuda", **options).vectors for _ in range(2))
    assert_alike(first, on_cpu)
    assert first.matrix.tobytes() == second.matrix.tobytes()
    # The SVD, the positions, the refit and spelling each have their own width.
    recipe = options.get("recipe", "tuned")
    assert set(products) - {1} == {"tuned": {64, 3, 32, 8}, "quick": {64, 8}}.get(recipe, {64})


def test_a_refit_starts_on_the_gpu_from_vectors_on_the_host(products, corpus):
    scores = pmikit.ppmi(pmikit.count(corpus))
    start = pmikit.svd(scores, 8)
    with pmikit.resources(device="cuda"):
        found = pmikit.refit(scores, start)
    assert set(products) == {1, 32}
    assert_alike(found, pmikit.refit(scores, start))


def test_a_small_table_stays_on_the_cpu_while_its_positions_do_not(products, corpus, monkeypatch):
    monkeypatch.setattr(factors, "EXACT_CELLS", 300**2)
    options = {"dim": 8, "max_words": 300}
    found = pmikit.build(corpus, device="cuda", **options).vectors
    assert set(products) == {1, 3, 64}
    assert_alike(found, pmikit.build(corpus, **options).vectors)


@pytest.mark.parametrize("recipe", ["quick", "tuned"])
def test_a_long_build_on_the_gpu_keeps_its_counts(products, corpus, tmp_path, monkeypatch, recipe):
    monkeypatch.setattr(checkpoints, "LONG_BUILD_TOKENS", 0)
    text = tmp_path / "text.txt"
    text.write_text("\n".join(map(" ".join, reference.topical_units(0, units=500, words=400))))
    pmikit.build(text, output=tmp_path / "m", dim=8, recipe=recipe, device="cuda")
    assert products
    assert_alike(
        pmikit.load(tmp_path / "m").vectors, pmikit.build(text, dim=8, recipe=recipe).vectors
    )


def test_a_shift_that_leaves_nothing_is_explained_on_the_gpu(products, corpus):
    with pytest.raises(InputError, match="no pair scores above the shift of 50"):
        pmikit.build(corpus, dim=8, shift=50, device="cuda")


def test_a_table_too_large_for_the_gpu_is_refused(cupy, corpus):
    def fail(*_):
        raise type("OutOfMemoryError", (MemoryError,), {"__module__": "cupy.cuda.memory"})("1 GB")

    cupy.empty = fail
    with pytest.raises(ResourceError, match=r"GPU's memory is too small.*1 GB.*device='cpu'"):
        pmikit.build(corpus, dim=8, device="cuda")


def test_without_cupy_the_error_comes_before_reading(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    advice = "no build for" if sys.platform == "darwin" else 'pip install "cupy'
    assert advice in cli("build", "absent.txt", "-o", "m", "--device", "cuda").error


def test_without_a_driver_the_error_names_the_cause(cli, cupy):
    def fail():
        raise RuntimeError("cudaErrorInsufficientDriver")

    cupy.cuda.runtime.getDeviceCount = fail
    error = cli("build", "absent.txt", "-o", "m", "--device", "cuda").error
    assert "needs an NVIDIA GPU and its driver (cudaErrorInsufficientDriver)" in error


def test_without_cudas_libraries_the_error_comes_before_reading(cli, cupy):
    def fail(_):
        raise ImportError("libcusolver.so.11: cannot open shared object file")

    cupy.linalg = SimpleNamespace(eigh=fail)
    error = cli("build", "absent.txt", "-o", "m", "--device", "cuda").error
    assert "libcusolver.so.11" in error
    assert 'pip install "cupy' in error or sys.platform == "darwin"  # which has no CUDA
