"""A network that learns."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from cardhall.doudizhu.bots.features import VALUES
from cardhall.doudizhu.bots.network import Array
from cardhall.doudizhu.training import passes
from cardhall.doudizhu.training.passes import F32, Layers

Shared = tuple[Array, Array]
"""More slots, and which row of those goes with each row."""


def _nothing_shared(rows: Array) -> Shared:
    return np.zeros((1, 0), np.uint8), np.zeros(len(rows), np.int64)


def _aligned(array: Array) -> Array:
    """A copy that starts on a cache line. NumPy, unlike Numba, gives it huge pages."""
    spare = np.empty(array.size + 16, F32)
    copy = spare[-spare.ctypes.data % 64 // 4 :][: array.size].reshape(array.shape)
    copy[:] = array
    return copy


class Learner:
    """The network of `bots.network`: a table of vectors that are summed, then dense layers.

    A dense layer's last row is its bias. Every width but the last is a multiple of 64.
    """

    def __init__(
        self, slots: int, widths: Sequence[int], rng: np.random.Generator, threads: int = 1
    ) -> None:
        self.layers = [rng.normal(0, 0.05, (slots * VALUES, widths[0])).astype(F32)]
        for inputs, outputs in pairwise(widths):
            layer = rng.normal(0, (2 / inputs) ** 0.5, (inputs + 1, outputs)).astype(F32)
            layer[-1] = 0
            self.layers.append(layer)
        self.layers = list(map(_aligned, self.layers))
        self.layers[-1] *= 0.1
        self.means, self.squares = (
            [_aligned(0 * layer) for layer in self.layers] for _ in range(2)
        )
        self._slopes = [_aligned(np.zeros((threads, *layer.shape), F32)) for layer in self.layers]
        self._touched = np.zeros(len(self.layers[0]), bool)

    @property
    def state(self) -> list[Array]:
        """All that a checkpoint must hold."""
        return [*self.layers, *self.means, *self.squares]

    def forward(self, rows: Array, shared: Shared | None = None) -> Array:
        """The outputs for each row."""
        return self._run(rows, shared or _nothing_shared(rows), 1)[0]

    def learn(
        self, thread: int, rows: Array, shared: Shared | None = None
    ) -> tuple[Array, Callable[[Array], None]]:
        """The outputs, and a function that takes the loss's slope at them for the next `step`."""
        slots = shared or _nothing_shared(rows)
        outputs, units = self._run(rows, slots, len(rows))
        gradients = tuple(parts[thread] for parts in self._slopes)

        def backward(slopes: Array) -> None:
            layers, slopes = tuple(self.layers), np.ascontiguousarray(slopes, F32)
            passes.backward(layers, rows, *slots, units, slopes, gradients, self._touched)

        return outputs, backward

    def _run(self, rows: Array, shared: Shared, kept: int) -> tuple[Array, Layers]:
        units = tuple(passes.aligned(kept, layer.shape[1]) for layer in self.layers[:-1])
        outputs = np.empty((len(rows), self.layers[-1].shape[1]), F32)
        passes.forward(tuple(self.layers), rows, *shared, units, outputs)
        return outputs, units

    def step(self, rate: float) -> None:
        """Move down the gradient that all threads have found."""
        for n, layer in enumerate(self.layers):
            moved = np.arange(len(layer)) if n else np.flatnonzero(self._touched)
            passes.adam(layer, self._slopes[n], self.means[n], self.squares[n], moved, rate)
        self._touched[:] = False

    def export(self) -> list[Array]:
        """The layers at half precision. Unused vectors become zeros, which pack small."""
        used = self.squares[0].any(axis=1, keepdims=True)
        layers = [np.where(used, self.layers[0], 0), *self.layers[1:]]
        return [layer.astype(np.float16) for layer in layers]
