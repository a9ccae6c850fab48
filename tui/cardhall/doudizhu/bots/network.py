"""The expert's networks, and their file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.doudizhu.bots.features import (
    HAND_SLOTS,
    MOVE_SLOTS,
    QUESTION_SLOTS,
    TABLE_SLOTS,
    VALUES,
)

Array = NDArray[Any]

WEIGHTS = Path(__file__).with_name("expert.npz")
PLAYER_OUTPUTS = 3
RESULT, OPEN_RESULT, BIDDER_OUTPUTS = range(4, 7)
"""The bidder's last two outputs. One for each bid comes before them."""
BOMB_SCALE = 3
"""Wild cards and no shuffle bring many bombs, so there the networks count in so many stakes."""


@dataclass(frozen=True)
class Network:
    """A table with a vector for each value of each slot, then dense layers with the bias last."""

    layers: Sequence[Array]

    def __call__(self, rows: Sequence[Sequence[int]], shared: Sequence[int] = ()) -> Array:
        """The outputs for each row. The `shared` slots follow those of every row."""
        table, width = self.layers[0], len(rows[0])
        offsets = VALUES * np.arange(width + len(shared))
        units: Array = table[offsets[:width] + rows].sum(axis=1)
        units += table[offsets[width:] + np.array(shared, int)].sum(axis=0)
        for layer in self.layers[1:]:
            # `@` would wake a pool of BLAS threads, which spin on every core for sums this small.
            units = np.einsum("ri,io->ro", np.maximum(units, 0), layer[:-1]) + layer[-1]
        return units


@dataclass(frozen=True)
class Networks:
    player: Network
    """For each move: a preference, the log-odds of winning, and what bombs add to the result."""
    bidder: Network
    """The expected score of each bid; then the side's result in stakes, hidden and open."""


def sigmoid(logits: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


def save(path: Path, **networks: Sequence[Array]) -> None:
    arrays: dict[str, Any] = {
        f"{name}{n}": layer for name, layers in networks.items() for n, layer in enumerate(layers)
    }
    np.savez_compressed(path, **arrays)


def load(path: Path) -> Networks:
    """Read and check a file of weights. It may be a pipe, in which NumPy could not seek."""
    try:
        with np.load(BytesIO(path.read_bytes()), allow_pickle=False) as file:
            return Networks(
                _network(file, "player", MOVE_SLOTS + TABLE_SLOTS, PLAYER_OUTPUTS),
                _network(file, "bidder", QUESTION_SLOTS + HAND_SLOTS, BIDDER_OUTPUTS),
            )
    except FileNotFoundError:
        raise CardhallError(Phrase("bots.weights.missing", path=str(path))) from None
    # Damage surfaces as any of a dozen errors, from zipfile, zlib or NumPy's header parser.
    except Exception as error:
        raise CardhallError(Phrase("bots.weights.damaged", path=str(path))) from error


def shipped() -> Networks | Phrase:
    """The weights in the package, read once for the whole process, or what is wrong with them."""
    with _loading:
        return _read_once(WEIGHTS)


_loading = Lock()


@cache
def _read_once(path: Path) -> Networks | Phrase:
    try:
        return load(path)
    except CardhallError as error:
        return next(reason for reason in error.reasons if isinstance(reason, Phrase))


def _network(file: Any, name: str, slots: int, outputs: int) -> Network:
    count = sum(key.startswith(name) for key in file)
    layers = [file[f"{name}{n}"].astype(np.float32) for n in range(count)]
    fits = all(len(upper) == lower.shape[1] + 1 for lower, upper in pairwise(layers))
    ends = len(layers[0]) == slots * VALUES and layers[-1].shape[1:] == (outputs,)
    if not (fits and ends and all(np.isfinite(layer).all() for layer in layers)):
        raise ValueError(name)
    return Network(layers)
