"""NumPy under CuPy's name, and as strict as CuPy: the two kinds of array may not be mixed.

This runs all of pmikit's code for a GPU but its one CUDA kernel, for which SciPy stands in.
"""

from types import ModuleType, SimpleNamespace

import numpy as np
from scipy.sparse import csr_array


def _inner(value, *, strict):
    if isinstance(value, list | tuple):
        return type(value)(_inner(part, strict=strict) for part in value)
    if isinstance(value, dict):
        return {name: _inner(part, strict=strict) for name, part in value.items()}
    if strict and isinstance(value, np.ndarray):
        raise TypeError("an array on the host was mixed with one on the GPU")
    return value.held if isinstance(value, GpuArray) else value


def _outer(value):
    if isinstance(value, tuple | list):
        return tuple(map(_outer, value))
    return GpuArray(np.asarray(value)) if isinstance(value, np.ndarray | np.generic) else value


def _lifted(function, *, strict=True):
    return lambda *a, **k: _outer(function(*_inner(a, strict=strict), **_inner(k, strict=strict)))


class GpuArray(np.lib.mixins.NDArrayOperatorsMixin):
    __cuda_array_interface__ = base = None

    def __init__(self, held):
        self.held = held

    def get(self):
        return np.array(self.held)

    def __getattr__(self, name):
        if name in ("T", "dtype", "nbytes", "ndim"):
            return _outer(getattr(self.held, name))
        if name in ("any", "astype", "copy", "max", "min", "sum", "take"):
            return _lifted(getattr(self.held, name))
        raise AttributeError(name)

    shape = property(lambda self: self.held.shape)

    def __array__(self, *_, **__):
        raise TypeError("an array on the GPU was taken for one on the host")

    def __array_ufunc__(self, ufunc, method, *arguments, **options):
        return _lifted(ufunc)(*arguments, **options) if method == "__call__" else NotImplemented

    def __array_function__(self, function, types, arguments, options):
        return _lifted(function)(*arguments, **options)

    def __getitem__(self, index):
        return _outer(self.held[_inner(index, strict=False)])

    def __setitem__(self, index, value):
        self.held[_inner(index, strict=False)] = _inner(value, strict=True)

    def __len__(self):
        return len(self.held)

    def __int__(self):
        return int(self.held)

    def __float__(self):
        return float(self.held)


def _add_rows(runs, starts, columns, values, block, out, vectors=None, aims=None, rows=None):
    if vectors is not None:
        own = vectors[np.repeat(rows, np.diff(starts))]
        values = values * (own * block[columns]).sum(axis=1) - aims
    out[:] = csr_array((values, columns, starts), shape=(runs, len(block))) @ block


def module():
    cupy = ModuleType("cupy")
    for name in ("arange", "ascontiguousarray", "concatenate", "empty", "eye", "ones", "zeros"):
        setattr(cupy, name, _lifted(getattr(np, name)))
    cupy.asarray = lambda array: array if isinstance(array, GpuArray) else GpuArray(np.array(array))
    cupy.linalg = SimpleNamespace(eigh=_lifted(np.linalg.eigh))
    cupy.cuda = SimpleNamespace(runtime=SimpleNamespace(getDeviceCount=lambda: 1))
    cupy.RawKernel = lambda *_: lambda grid, threads, arguments: _lifted(_add_rows)(*arguments)
    return cupy
