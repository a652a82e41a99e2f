"""Compile kernels with numba. Only modules of kernels import this one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F, **flags: Any) -> F:
    """Compile on first use, release the interpreter's lock, and cache where a folder allows."""
    try:
        return cast(F, numba.njit(function, nogil=True, cache=True, error_model="numpy", **flags))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return cast(F, numba.njit(function, nogil=True, error_model="numpy", **flags))


def float_kernel(function: F) -> F:
    """A kernel whose sums may be reordered, in one fixed way, to use vector registers."""
    return kernel(function, fastmath={"reassoc", "contract"})


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Define an operation by the LLVM instructions that it emits."""
    return cast(Callable[..., Any], _intrinsic(definition))


def address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    """Emit the address of an element of a contiguous array."""
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start loading an element into the cache. The index need not be in range."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        byte_pointer, i32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, i32, i32, i32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        pointer = builder.bitcast(address(context, builder, array, *args), byte_pointer)
        builder.call(function, [pointer, i32(0), i32(3), i32(1)])

    return types.void(array, types.int64), emit


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """Return the place of the lowest set bit of a 64-bit number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit
