import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
import reference
import scipy.sparse

import pmikit
from pmikit.errors import ResourceError
from pmikit.vectors import factors


@pytest.fixture
def cupy(monkeypatch):
    """NumPy and SciPy under CuPy's names. This runs our code for a GPU, but not CuPy's."""
    module = ModuleType("cupy")
    for name in ("asarray", "concatenate", "empty", "eye", "linalg", "zeros"):
        setattr(module, name, getattr(np, name))
    module.copies = []
    module.asnumpy = lambda array: module.copies.append(array.shape) or np.array(array)
    runtime = SimpleNamespace(getDeviceCount=lambda: 1, memGetInfo=lambda: (2**33, 2**33))
    module.cuda = SimpleNamespace(runtime=runtime)
    monkeypatch.setitem(sys.modules, "cupy", module)
    monkeypatch.setitem(sys.modules, "cupyx.scipy.sparse", scipy.sparse)
    monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    return module


@pytest.fixture(scope="module")
def corpus():
    return pmikit.Corpus.from_tokens(reference.topical_units(0, units=1500, words=1000))


@pytest.mark.parametrize("options", [{}, {"add": 0.1}, {"max_words": 200}], ids=str)
def test_the_gpu_backend_agrees_with_the_cpu(cupy, corpus, options):
    options = {"dim": 8, "min_count": 1, "recipe": "textbook", **options}
    on_cpu = pmikit.build(corpus, **options).vectors
    assert not cupy.copies
    on_gpu = pmikit.build(corpus, device="cuda", **options).vectors
    assert cupy.copies
    np.testing.assert_allclose(on_gpu.singular_values, on_cpu.singular_values, rtol=1e-4)
    np.testing.assert_allclose(on_gpu.matrix, on_cpu.matrix, atol=1e-2)


def test_a_table_too_large_for_the_gpu_is_refused(cupy, corpus):
    cupy.cuda.runtime.memGetInfo = lambda: (1000, 1000)
    with pytest.raises(ResourceError, match=r"on the GPU.*Use device='cpu'"):
        pmikit.build(corpus, dim=8, device="cuda")


def test_without_cupy_the_error_comes_before_reading(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    assert "pip install 'cupy" in cli("build", "absent.txt", "-o", "m", "--device", "cuda").error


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
    assert "pip install 'cupy" in error
