"""A whole run of training: its schedule, its checkpoints and its reports."""

import time
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from cardhall.doudizhu.bots import network
from cardhall.doudizhu.bots.network import Array
from cardhall.doudizhu.training.selfplay import BATCH, Trainer
from cardhall.errors import CardhallError

RATE = 1.5e-3
WARM_UP = 30
"""Batches over which the learning rate rises, while Adam's averages fill."""
HEAT = (0.016, 0.003)
"""The reward for an open mind, at the start and at the end."""
REPORT_GAMES = 100_000


def run(folder: Path, games: int, seed: int) -> Iterator[str]:
    """Train, saving at each line of progress. A resumed run ends as an unbroken one would."""
    folder.mkdir(parents=True, exist_ok=True)
    trainer, checkpoint = Trainer(seed), folder / "checkpoint.npz"
    done, seconds = _restore(trainer, checkpoint) if checkpoint.exists() else (0, 0)
    batches, started = -(-games // BATCH), time.process_time() - seconds
    figures = []
    for batch in range(done, batches):
        left = 1 - batch / batches
        rate = RATE * min(1, (batch + 1) / WARM_UP) * left
        figures.append(trainer.train(batch, rate, HEAT[1] + (HEAT[0] - HEAT[1]) * left))
        if (batch + 1) % (REPORT_GAMES // BATCH) and batch + 1 < batches:
            continue
        seconds = round(time.process_time() - started)
        draft = folder / "draft.npz"
        np.savez(draft, *_state(trainer), progress=[seed, batch + 1, seconds])
        draft.replace(checkpoint)
        network.save(draft, player=trainer.player.export(), bidder=trainer.bidder.export())
        draft.replace(folder / "expert.npz")
        won, error, entropy = np.mean(figures, axis=0)
        figures.clear()
        yield (
            f"{(batch + 1) * BATCH:,} games ({(batch + 1) / batches:.0%}), {seconds} s of CPU: "
            f"landlord wins {won:.1%}, critic's error {error:.4f}, entropy {entropy:.3f}"
        )
    yield f"Trained: {folder / 'expert.npz'}"


def _state(trainer: Trainer) -> list[Array]:
    return [*trainer.player.state, *trainer.critic.state, *trainer.bidder.state]


def _restore(trainer: Trainer, checkpoint: Path) -> tuple[int, int]:
    """Load a checkpoint, and return the batches and the seconds that it took."""
    try:
        with checkpoint.open("rb") as stream, np.load(stream, allow_pickle=False) as file:
            seed, batches, seconds = map(int, file["progress"])
            for n, array in enumerate(_state(trainer)):
                array[:] = file[f"arr_{n}"]
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise CardhallError(f"{checkpoint} cannot be resumed: use another folder") from error
    if seed != trainer.seed:
        raise CardhallError(f"{checkpoint} has seed {seed}: give that, or use another folder")
    return batches, seconds
