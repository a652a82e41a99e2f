"""A sparse table times a dense block, and the sums behind spelling, in native code.

A lane is one row of a block: 64 floats as a single LLVM vector, which stays in registers while a
sparse column is walked. The readable twins are in `products` and `spelling`.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from pmikit.arrays import Array
from pmikit.runtime.jit import float_kernel, intrinsic, kernel, prefetch

LANE = 64
AHEAD = 6  # columns
_VECTOR = ir.VectorType(ir.FloatType(), LANE)


class _LaneType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("pmikit.Lane")


class _LaneModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


register_model(_LaneType)(_LaneModel)
_lane = _LaneType()


def _row_address(context: Any, builder: Any, kind: Any, block: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, block).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


@intrinsic
def _load(typing: Any, block: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row_address(context, builder, block, *args), align=4)

    return _lane(block, types.int64), emit


@intrinsic
def _store(typing: Any, block: Any, row: Any, lane: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row_address(context, builder, block, *args[:2]), align=4)

    return types.void(block, types.int64, lane), emit


@intrinsic
def _add_scaled(typing: Any, total: Any, factor: Any, lane: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        i32 = ir.IntType(32)
        one = builder.insert_element(ir.Constant(_VECTOR, None), args[1], i32(0))
        every = builder.shuffle_vector(one, one, ir.Constant(ir.VectorType(i32, LANE), None))
        product = builder.fmul(every, args[2], flags=["contract"])
        return builder.fadd(args[0], product, flags=["contract"])

    return _lane(total, types.float32, lane), emit


@kernel
def _fetch_ahead(block: Array, columns: Array, n: int) -> None:
    start = np.int64(columns[min(n + AHEAD, len(columns) - 1)]) * LANE
    for line in range(0, LANE, 16):
        prefetch(block, start + line)


@kernel
def forward(tile: tuple[Array, Array, Array, Array], block: Array, out: Array) -> None:
    """Add `tile @ block` to `out`."""
    columns, starts, values, rows = tile
    for n in range(len(columns)):
        _fetch_ahead(block, columns, n)
        lane = _load(block, columns[n])
        for cell in range(np.uint64(starts[n]), np.uint64(starts[n + 1])):
            _store(out, rows[cell], _add_scaled(_load(out, rows[cell]), values[cell], lane))


@kernel
def backward(tile: tuple[Array, Array, Array, Array], block: Array, out: Array) -> None:
    """Add `tile.T @ block` to `out`."""
    columns, starts, values, rows = tile
    for n in range(len(columns)):
        _fetch_ahead(out, columns, n)
        total = _load(out, columns[n])
        for cell in range(np.uint64(starts[n]), np.uint64(starts[n + 1])):
            total = _add_scaled(total, values[cell], _load(block, rows[cell]))
        _store(out, columns[n], total)


@float_kernel
def borrow(rows: Array, starts: Array, members: Array, weights: Array, out: Array) -> None:
    """Add to each member of each family the direction of the others, times its cosine with them."""
    width = rows.shape[1]
    total = np.zeros(width, np.float32)
    for family in range(len(starts) - 1):
        for column in range(width):
            total[column] = 0
        for member in range(starts[family], starts[family + 1]):
            row = rows[members[member]]
            for column in range(width):
                total[column] += row[column]
        for member in range(starts[family], starts[family + 1]):
            row, borrowed = rows[members[member]], out[members[member]]
            along = squared = np.float32(0)
            for column in range(width):
                others = total[column] - row[column]
                along += others * row[column]
                squared += others * others
            if along > 0 and squared > 1e-6:
                share = weights[family] * along / squared
                for column in range(width):
                    borrowed[column] += share * (total[column] - row[column])
