"""A network that learns: the forward and backward passes, and Adam."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cardhall.doudizhu.bots.features import VALUES
from cardhall.doudizhu.bots.network import Array
from cardhall.doudizhu.training.jit import BLOCK, add_rows, vectorised

F32 = np.float32


@vectorised
def _gather(table: Array, first_slot: int, rows: Array, bases: Array, owners: Array) -> Array:
    """For each row, its owner's base plus the vectors that its slots pick."""
    sums = np.empty((len(rows), table.shape[1]), F32)
    entries, ones = np.empty(rows.shape[1], np.int64), np.ones(rows.shape[1], F32)
    for n in range(len(rows)):
        count = 0
        for slot in range(rows.shape[1]):
            entries[count] = (first_slot + slot) * VALUES + rows[n, slot]
            count += rows[n, slot] > 0
        for unit in range(0, table.shape[1], BLOCK):
            add_rows(sums, n, bases, owners[n], table, entries, ones, count, unit)
    return sums


@vectorised
def _dense(inputs: Array, layer: Array) -> Array:
    """ReLU, then a layer. Three in four units are off, and skipping them beats BLAS."""
    sums = np.empty((len(inputs), layer.shape[1]), F32)
    entries, factors = np.empty(len(layer), np.int64), np.empty(len(layer), F32)
    for n in range(len(inputs)):
        count = 0
        for unit in range(inputs.shape[1]):
            entries[count], factors[count] = unit, inputs[n, unit]
            count += inputs[n, unit] > 0
        for unit in range(0, layer.shape[1], BLOCK):
            add_rows(sums, n, layer, len(layer) - 1, layer, entries, factors, count, unit)
    return sums


@vectorised
def _scatter(table: Array, touched: Array, first_slot: int, rows: Array, slopes: Array) -> None:
    for n in range(len(rows)):
        for slot in range(rows.shape[1]):
            if rows[n, slot]:
                entry = (first_slot + slot) * VALUES + rows[n, slot]
                touched[entry] = True
                for unit in range(table.shape[1]):
                    table[entry, unit] += slopes[n, unit]


@vectorised
def _add_up(slopes: Array, owners: Array, sums: Array) -> None:
    for n in range(len(owners)):
        for unit in range(slopes.shape[1]):
            sums[owners[n], unit] += slopes[n, unit]


@vectorised
def _adam(
    weights: Array, slopes: Array, means: Array, squares: Array, rows: Array, rate: float
) -> None:
    for row in rows:
        for unit in range(weights.shape[1]):
            # The tiny terms keep a dead unit's averages out of the slow denormal range.
            slope = slopes[row, unit] + F32(1e-15)
            mean = F32(0.9) * means[row, unit] + F32(0.1) * slope
            square = F32(0.998) * squares[row, unit] + F32(0.002) * slope * slope
            weights[row, unit] -= F32(rate) * mean / (np.sqrt(square) + F32(1e-3))
            means[row, unit], squares[row, unit], slopes[row, unit] = mean, square, 0


def _aligned(array: Array) -> Array:
    """A copy that starts on a cache line, so that no vector load spans two."""
    spare = np.empty(array.size + 16, F32)
    copy = spare[-spare.ctypes.data % 64 // 4 :][: array.size].reshape(array.shape)
    copy[:] = array
    return copy


class Learner:
    """The network of `bots.network`: a table of vectors that are summed, then dense layers.

    A dense layer's last row is its bias. Every width but the last is a multiple of `BLOCK`.
    """

    def __init__(self, slots: int, widths: Sequence[int], rng: np.random.Generator) -> None:
        self.layers = [rng.normal(0, 0.05, (slots * VALUES, widths[0])).astype(F32)]
        for inputs, outputs in pairwise(widths):
            layer = rng.normal(0, (2 / inputs) ** 0.5, (inputs + 1, outputs)).astype(F32)
            layer[-1] = 0
            self.layers.append(layer)
        self.layers = list(map(_aligned, self.layers))
        self.layers[-1] *= 0.1
        self.means, self.squares, self._slopes = (
            [_aligned(0 * layer) for layer in self.layers] for _ in range(3)
        )

    @property
    def state(self) -> list[Array]:
        """All that a checkpoint must hold."""
        return [*self.layers, *self.means, *self.squares]

    def adopt(self, layers: Sequence[Array]) -> None:
        """Start from trained layers of the same widths."""
        for own, layer in zip(self.layers, layers, strict=True):
            own[:] = layer

    def forward(self, rows: Array, shared: tuple[Array, Array] | None = None) -> list[Array]:
        """Every layer's sums. `shared` gives more slots, and which of those go with each row."""
        table, *hidden, last = self.layers
        bases, owners = np.zeros((1, table.shape[1]), F32), np.zeros(len(rows), np.int64)
        if shared:
            bases, owners = _gather(table, rows.shape[1], shared[0], bases, owners), shared[1]
        outputs = [_gather(table, 0, rows, bases, owners)]
        for layer in hidden:
            outputs.append(_dense(outputs[-1], layer))
        return [*outputs, np.maximum(outputs[-1], F32(0)) @ last[:-1] + last[-1]]

    def learn(
        self,
        rows: Array,
        outputs: Sequence[Array],
        slope: Array,
        rate: float,
        shared: tuple[Array, Array] | None = None,
    ) -> None:
        """Take one step down `slope`, the loss's gradient at the last of `outputs`."""
        slope = slope.astype(F32)
        for n in range(len(self.layers) - 1, 0, -1):
            inputs = np.maximum(outputs[n - 1], F32(0), out=outputs[n - 1])
            self._slopes[n][:-1], self._slopes[n][-1] = inputs.T @ slope, slope.sum(0)
            slope = slope @ self.layers[n][:-1].T
            slope *= inputs > 0
        touched = np.zeros(len(self.layers[0]), bool)
        _scatter(self._slopes[0], touched, 0, rows, slope)
        if shared:
            sums = np.zeros((len(shared[0]), slope.shape[1]), F32)
            _add_up(slope, shared[1], sums)
            _scatter(self._slopes[0], touched, rows.shape[1], shared[0], sums)
        for n, layer in enumerate(self.layers):
            moved = np.arange(len(layer)) if n else np.flatnonzero(touched)
            _adam(layer, self._slopes[n], self.means[n], self.squares[n], moved, rate)

    def export(self) -> list[Array]:
        """The layers at half precision. Unused vectors become zeros, which pack small."""
        used = self.squares[0].any(axis=1, keepdims=True)
        layers = [np.where(used, self.layers[0], 0), *self.layers[1:]]
        return [layer.astype(np.float16) for layer in layers]
