"""Numba, with each function's signature kept for the type checker."""

from collections.abc import Callable
from inspect import getmembers, isfunction
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types
from numba.core import cgutils
from numba.cpython.unsafe import numbers

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba's own annotations leave out what is used here.
_njit: Any = numba.njit
_code: Any = cgutils
trailing_zeros: Any = numbers.trailing_zeros

BLOCK = 64
"""How many numbers `add_rows` sums at once."""


def compiled(function: Function) -> Function:
    """Compiled without reference counts, which cost more than the work. It cannot make arrays."""
    return cast(Function, _njit(_nrt=False, nogil=True)(function))


def vectorised(function: Function) -> Function:
    """Compiled with the freedom to reorder sums, which SIMD needs."""
    return cast(
        Function, _njit(_nrt=True, nogil=True, fastmath=True, error_model="numpy")(function)
    )


def make_callable(*modules: ModuleType, allocating: bool = False) -> None:
    """Let compiled code call these modules' functions, which stay plain Python for others."""
    register: Any = extending.register_jitable
    for module in modules:
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                register(_nrt=allocating)(function)


class _Code:
    """Writes vector code for an intrinsic. Numba's own loops keep no total in registers."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self._context, self._builder = context, builder
        self._arguments = list(zip(signature.args, values, strict=True))

    def place(self, argument: int, *index: Any) -> Any:
        kind, value = self._arguments[argument]
        array = self._context.make_array(kind)(self._context, self._builder, value)
        return _code.get_item_pointer(self._context, self._builder, kind, array, index)

    def block(self, argument: int, row: Any, unit: Any) -> Any:
        return self._builder.bitcast(self.place(argument, row, unit), _VECTOR.as_pointer())

    def entry(self, argument: int, at: Any) -> Any:
        return self._builder.zext(self._builder.load(self.place(argument, at)), _WHOLE)


_VECTOR, _WHOLE = ir.VectorType(ir.FloatType(), BLOCK), ir.IntType(64)
_intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic


@_intrinsic
def add_rows(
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
    """`sums[at] = bases[base] + factors[:count] @ table[rows[:count]]`, from `unit` for a block."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        code, unit = _Code(context, builder, signature, values), values[8]
        first = builder.load(code.block(2, values[3], unit), align=4)
        total = _code.alloca_once_value(builder, first)
        with _code.for_range(builder, values[7]) as loop:
            factor = builder.load(code.place(6, loop.index))
            first = builder.insert_element(_VECTOR(None), factor, ir.IntType(32)(0))
            spread = builder.shuffle_vector(
                first, first, ir.VectorType(ir.IntType(32), BLOCK)(None)
            )
            row = builder.load(code.block(4, code.entry(5, loop.index), unit), align=4)
            term = builder.fmul(spread, row, flags=["fast"])
            builder.store(builder.fadd(builder.load(total), term, flags=["fast"]), total)
        builder.store(builder.load(total), code.block(0, values[1], unit), align=4)

    whole = types.int64
    return types.void(sums, whole, bases, whole, table, rows, factors, whole, whole), build


@_intrinsic
def spread_row(
    typing: Any, table: Any, rows: Any, count: Any, slopes: Any, at: Any, unit: Any
) -> Any:
    """`table[rows[:count]] += slopes[at]`, from `unit` for a block."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        code, unit = _Code(context, builder, signature, values), values[5]
        slope = builder.load(code.block(3, values[4], unit), align=4)
        with _code.for_range(builder, values[2]) as loop:
            row = code.block(0, code.entry(1, loop.index), unit)
            builder.store(builder.fadd(builder.load(row, align=4), slope), row, align=4)

    whole = types.int64
    return types.void(table, rows, whole, slopes, whole, whole), build


@_intrinsic
def positive_bits(typing: Any, inputs: Any, at: Any, unit: Any) -> Any:
    """A bit for each number of `inputs[at]` that is above 0, from `unit` for a block."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        block = _Code(context, builder, signature, values).block(0, values[1], values[2])
        above = builder.fcmp_ordered(">", builder.load(block, align=4), _VECTOR(None))
        return builder.bitcast(above, _WHOLE)

    return types.int64(inputs, types.int64, types.int64), build


@compiled
def list_positive(inputs: Any, at: int, entries: Any) -> int:
    """Write the places of the numbers above 0 in `inputs[at]`, and count them."""
    count = 0
    for unit in range(0, inputs.shape[1], BLOCK):
        bits = positive_bits(inputs, at, unit)
        while bits:
            entries[count] = unit + trailing_zeros(bits)
            bits, count = bits & bits - 1, count + 1
    return count
