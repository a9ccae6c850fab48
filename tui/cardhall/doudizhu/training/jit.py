"""Numba, with each function's signature kept for the type checker."""

from collections.abc import Callable
from inspect import getmembers, isfunction
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types
from numba.core import cgutils

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba's own annotations leave out what is used here.
_njit: Any = numba.njit
_code: Any = cgutils

BLOCK = 64
"""How many numbers `add_rows` sums at once."""


def compiled(function: Function) -> Function:
    """Compiled without reference counts, which cost more than the work. It cannot make arrays."""
    return cast(Function, _njit(_nrt=False)(function))


def vectorised(function: Function) -> Function:
    """Compiled with the freedom to reorder sums, which SIMD needs."""
    return cast(Function, _njit(_nrt=True, fastmath=True, error_model="numpy")(function))


def make_callable(*modules: ModuleType, allocating: bool = False) -> None:
    """Let compiled code call these modules' functions, which stay plain Python for others."""
    register: Any = extending.register_jitable
    for module in modules:
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                register(_nrt=allocating)(function)


def _add_rows(
    typing: Any,
    sums: Any,
    at: Any,
    bases: Any,
    base: Any,
    table: Any,
    rows: Any,
    factors: Any,
    count: Any,
    unit: Any,
) -> Any:
    """`sums[at] = bases[base] + factors[:count] @ table[rows[:count]]`, from `unit` for a `BLOCK`.

    It is written as vectors so that the total stays in registers, which a Numba loop's does not.
    """

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), BLOCK)

        def place(argument: int, *index: Any) -> Any:
            kind = signature.args[argument]
            array = context.make_array(kind)(context, builder, values[argument])
            return _code.get_item_pointer(context, builder, kind, array, index)

        def block(argument: int, row: Any) -> Any:
            return builder.bitcast(place(argument, row, values[8]), vector.as_pointer())

        total = _code.alloca_once_value(builder, builder.load(block(2, values[3]), align=4))
        with _code.for_range(builder, values[7]) as loop:
            row, factor = (builder.load(place(argument, loop.index)) for argument in (5, 6))
            first = builder.insert_element(vector(None), factor, ir.IntType(32)(0))
            spread = builder.shuffle_vector(
                first, first, ir.VectorType(ir.IntType(32), BLOCK)(None)
            )
            term = builder.fmul(spread, builder.load(block(4, row), align=4), flags=["fast"])
            builder.store(builder.fadd(builder.load(total), term, flags=["fast"]), total)
        builder.store(builder.load(total), block(0, values[1]), align=4)

    whole = types.int64
    return types.void(sums, whole, bases, whole, table, rows, factors, whole, whole), build


add_rows: Callable[..., None] = cast(Any, extending.intrinsic)(_add_rows)
