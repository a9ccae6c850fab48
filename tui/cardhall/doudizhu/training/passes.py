"""A network's compiled passes: forward, backward, and Adam's step."""

import numpy as np

from cardhall.doudizhu.bots.features import VALUES
from cardhall.doudizhu.bots.network import Array
from cardhall.doudizhu.training.jit import (
    BLOCK,
    add_rows,
    compiled,
    list_positive,
    spread_row,
    vectorised,
)

F32 = np.float32
WEIGHT_DECAY = 0.03
Layers = tuple[Array, ...]


@vectorised
def aligned(rows: int, width: int) -> Array:
    """Starts on a cache line, so that no vector spans two."""
    spare = np.empty(rows * width + 16, F32)
    start = (64 - spare.ctypes.data % 64) // 4
    return spare[int(start) : int(start) + rows * width].reshape((rows, width))


@compiled
def _list_entries(first_slot: int, rows: Array, n: int, entries: Array) -> int:
    """Write the table's rows that a row of slots picks, and count them."""
    count = np.uint64(0)
    for slot in range(rows.shape[1]):
        entries[count] = (first_slot + slot) * VALUES + rows[n, slot]
        count += np.uint64(rows[n, slot] > 0)
    return int(count)


@vectorised
def forward(
    layers: Layers, rows: Array, shared: Array, owners: Array, units: Layers, outputs: Array
) -> None:
    """Each row goes through all layers in turn, so that its `units` stay in the cache.

    These have a row for each of `rows`, or one in all if they are not to be kept.
    """
    table, turned = layers[0], layers[-1].T.copy()
    entries, factors = np.empty(table.shape[1], np.uint16), np.empty(table.shape[1], F32)
    ones, bases = np.ones(table.shape[1], F32), aligned(2, table.shape[1])
    bases[0] = 0
    for n in range(len(rows)):
        if n == 0 or owners[n] != owners[n - 1]:
            count = _list_entries(rows.shape[1], shared, owners[n], entries)
            for unit in range(0, table.shape[1], BLOCK):
                add_rows(bases, 1, bases, 0, table, entries, ones, count, unit)
        at, count = min(n, len(units[0]) - 1), _list_entries(0, rows, n, entries)
        for unit in range(0, table.shape[1], BLOCK):
            add_rows(units[0], at, bases, 1, table, entries, ones, count, unit)
        # Most units are off, and skipping them beats BLAS.
        for depth in range(1, len(units)):
            layer, inputs = layers[depth], units[depth - 1]
            count = list_positive(inputs, at, entries)
            for active in range(count):
                factors[active] = inputs[at, entries[active]]
            for unit in range(0, layer.shape[1], BLOCK):
                add_rows(
                    units[depth], at, layer, len(layer) - 1, layer, entries, factors, count, unit
                )
        inputs = units[-1]
        for output in range(len(turned)):
            total = turned[output, -1]
            for unit in range(inputs.shape[1]):
                total += max(inputs[at, unit], F32(0)) * turned[output, unit]
            outputs[n, output] = total


@vectorised
def backward(
    layers: Layers,
    rows: Array,
    shared: Array,
    owners: Array,
    units: Layers,
    slopes: Array,
    gradients: Layers,
    touched: Array,
) -> None:
    width = layers[0].shape[1]
    entries, work = np.empty(width, np.uint16), aligned(len(layers) + 1, width)
    work[:] = 0
    for n in range(len(rows)):
        for output in range(slopes.shape[1]):
            work[len(units), output] = slopes[n, output]
        for depth in range(len(units), 0, -1):
            layer, gradient, inputs = layers[depth], gradients[depth], units[depth - 1]
            later, earlier = work[depth], work[depth - 1]
            earlier[:] = 0
            for at in range(list_positive(inputs, n, entries)):
                unit, total = entries[at], F32(0)
                active = inputs[n, unit]
                for output in range(layer.shape[1]):
                    total += later[output] * layer[unit, output]
                    gradient[unit, output] += active * later[output]
                earlier[unit] = total
            for output in range(layer.shape[1]):
                gradient[len(layer) - 1, output] += later[output]
        _spread(gradients[0], touched, entries, _list_entries(0, rows, n, entries), work, 0)
        for unit in range(width):
            work[len(layers), unit] += work[0, unit]
        if n + 1 == len(rows) or owners[n] != owners[n + 1]:
            count = _list_entries(rows.shape[1], shared, owners[n], entries)
            _spread(gradients[0], touched, entries, count, work, len(layers))
            work[len(layers)] = 0


@compiled
def _spread(
    table: Array, touched: Array, entries: Array, count: int, slopes: Array, n: int
) -> None:
    for at in range(count):
        touched[entries[at]] = True
    for unit in range(0, table.shape[1], BLOCK):
        spread_row(table, entries, count, slopes, n, unit)


@vectorised
def adam(
    weights: Array, parts: Array, means: Array, squares: Array, rows: Array, rate: float
) -> None:
    slopes = parts[0]
    for row in rows:
        for part in range(1, len(parts)):
            for unit in range(weights.shape[1]):
                slopes[row, unit] += parts[part, row, unit]
                parts[part, row, unit] = 0
        for unit in range(weights.shape[1]):
            # The tiny terms keep a dead unit's averages out of the slow denormal range.
            slope = slopes[row, unit] + F32(1e-15)
            mean = F32(0.9) * means[row, unit] + F32(0.1) * slope
            square = F32(0.998) * squares[row, unit] + F32(0.002) * slope * slope
            step = mean / (np.sqrt(square) + F32(1e-3)) + F32(WEIGHT_DECAY) * weights[row, unit]
            weights[row, unit] -= F32(rate) * step
            means[row, unit], squares[row, unit], slopes[row, unit] = mean, square, 0
