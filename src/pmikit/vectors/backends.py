"""Where the solver's arrays live: on the CPU, in panels of rows, or on a GPU, whole."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any, TypeVar

import numpy as np

from pmikit.arrays import Array
from pmikit.errors import MissingExtraError, OptionError, ResourceError
from pmikit.extras import import_extra, install_command
from pmikit.runtime import memory
from pmikit.runtime.scratch import SpillStore
from pmikit.vectors.products import LANE, Operator, lanes

R = TypeVar("R")

PANEL_ROWS = 4096


class Cpu:
    """BLAS runs single-threaded on fixed panels, whose sums are added in order.

    That gives the same bytes for any number of threads, and no idle BLAS thread spins against ours.
    """

    xp: Any = np

    def __init__(self, operator: Operator, store: SpillStore, pool: ThreadPoolExecutor) -> None:
        self.size = operator.shape[1]
        self.gram, self.times, self.keep = operator.gram, operator.times, store.put
        self._pool, self._threads = pool, operator.threads

    def block(self) -> Any:
        """Return a block of zeros."""
        return lanes(self.size)

    def panels(self, function: Callable[[slice], R]) -> Iterator[R]:
        """Apply a function to each panel of rows, in order."""
        starts, step = range(0, self.size, PANEL_ROWS), 8 * self._threads
        for first in range(0, len(starts), step):
            some = [slice(start, start + PANEL_ROWS) for start in starts[first : first + step]]
            yield from self._pool.map(function, some)

    def to_host(self, array: Any) -> Array:
        """Return an array as NumPy's."""
        return np.asarray(array)


def find_gpu() -> tuple[Any, Any]:
    """Return CuPy and its sparse module, or say why the GPU cannot be used."""
    cupy = import_extra("cupy", "cuda", "--device cuda")
    try:
        found, cause = cupy.cuda.runtime.getDeviceCount(), "none was found"
    except RuntimeError as error:
        found, cause = 0, str(error)
    if not found:
        raise OptionError(
            f"--device cuda needs an NVIDIA GPU and its driver ({cause}). Use --device cpu."
        )
    try:  # CuPy loads each CUDA library at its first use
        sparse, ones = import_module("cupyx.scipy.sparse"), cupy.asarray(np.eye(2, dtype="f4"))
        cupy.linalg.eigh(sparse.csr_matrix(ones) @ (ones @ ones + 1))
    except (ImportError, OSError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise MissingExtraError(
            f"--device cuda needs CUDA's libraries, and CuPy cannot use them ({cause}). "
            f"Install them: {install_command('cuda')}."
        ) from error
    return cupy, sparse


class Gpu:
    """The table, its transpose and the basis all stay on the device."""

    def __init__(self, operator: Operator, basis_bytes: int) -> None:
        from scipy.sparse import csr_matrix

        self.xp, sparse = find_gpu()
        self._height, self.size = operator.shape
        self._background = operator.background
        cells = sum(tile.cells for tile in operator.tiles)
        needed, free = 24 * cells + basis_bytes, self.xp.cuda.runtime.memGetInfo()[0]
        if needed > free or cells >= 2**31:
            raise ResourceError(
                f"the SVD needs about {memory.spell(needed)} on the GPU, which has "
                f"{memory.spell(free)} free and takes up to 2**31 cells. Use --device cpu."
            )
        blocks = [
            sparse.csr_matrix(csr_matrix(tile.to_scipy(self.size))) for tile in operator.tiles
        ]
        self._table = sparse.vstack(blocks, format="csr")
        self._transposed = self._table.T.tocsr()

    def _multiply(self, table: Any, background: Any, block: Any) -> Any:
        product = table @ block
        if background:
            product += self.xp.asarray(background.times(self.to_host(block)))
        return product

    def gram(self, block: Any) -> Any:
        """Return `table.T @ table @ block`."""
        forward = self._multiply(self._table, self._background, block)
        return self._multiply(
            self._transposed, self._background and self._background.transposed, forward
        )

    def times(self, block: Array) -> Array:
        """Return `table @ block`, from and to the host."""
        return self.to_host(self._multiply(self._table, self._background, self.xp.asarray(block)))

    def keep(self, array: Any) -> Any:
        """Hold on to a finished part of the basis."""
        return array

    def block(self) -> Any:
        """Return a block of zeros."""
        return self.xp.zeros((self.size, LANE), np.float32)

    def panels(self, function: Callable[[slice], R]) -> Iterator[R]:
        """Apply a function to all the rows at once."""
        yield function(slice(None))

    def to_host(self, array: Any) -> Array:
        """Return an array as NumPy's."""
        return np.asarray(self.xp.asnumpy(array))
