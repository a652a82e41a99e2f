"""Compile kernels with numba. Only modules of kernels import this one."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic as _intrinsic

F = TypeVar("F", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache, which compiles again where its files are damaged or cannot be written."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first load all that it needs to compile, which takes half a second.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # a broken pickle fails in many ways
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().save_overload(*arguments)


def kernel(function: F, **flags: Any) -> F:
    """Compile on first use, release the interpreter's lock, and cache where a folder allows."""
    compiled = numba.njit(function, nogil=True, error_model="numpy", **flags)
    with suppress(RuntimeError):  # neither the package's folder nor the user's cache can be written
        compiled._cache = _Cache(function)  # noqa: SLF001
    return cast(F, compiled)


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
