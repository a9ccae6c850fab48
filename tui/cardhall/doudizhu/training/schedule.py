"""A whole run of training: its schedule, its checkpoints and its reports."""

import time
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from cardhall.core.errors import CardhallError
from cardhall.doudizhu.bots import network
from cardhall.doudizhu.bots.network import Array
from cardhall.doudizhu.training.bidding import BidTrainer
from cardhall.doudizhu.training.selfplay import BATCH, Trainer

RATES = (9e-4, 1.5e-3)
"""The player's and the critic's highest learning rates."""
CRITIC_ALONE = 1000
"""Batches for which a trained player waits, while the new critic learns to judge it."""
WARM_UP = 300
"""Batches over which a learning rate rises, while Adam's averages fill."""
FALLING = 2 / 3
"""The share of the run over which the rates and the entropy bonus fall."""
ENTROPY_BONUS = (0.012, 0.003)
"""The reward for keeping several moves likely, at the start and at the end."""
BID_RATE = 1e-3
GAMES_PER_BID_BATCH = 1000
"""The bidder is trained last, for one batch to every so many games."""
REPORT_GAMES = 100_000


def run(
    folder: Path, games: int, seed: int, score_share: float, start: Path | None = None
) -> Iterator[str]:
    """Train, saving at each line of progress. A resumed run ends as an unbroken one would."""
    folder.mkdir(parents=True, exist_ok=True)
    trainer, checkpoint, draft = Trainer(seed), folder / "checkpoint.npz", folder / "draft.npz"
    if start:
        _adopt(trainer, start)
    done, seconds = _restore(trainer, checkpoint) if checkpoint.exists() else (0, 0)
    batches, started = -(-games // BATCH), time.process_time() - seconds
    figures = []
    for batch in range(done, batches):
        left = min(1, (1 - batch / batches) / FALLING)
        player, critic = (
            rate * left * min(1, max(0, batch + 1 - wait) / WARM_UP)
            for rate, wait in zip(RATES, (CRITIC_ALONE if start else 0, 0), strict=True)
        )
        entropy_bonus = ENTROPY_BONUS[1] + (ENTROPY_BONUS[0] - ENTROPY_BONUS[1]) * left
        figures.append(trainer.train(batch, (player, critic), entropy_bonus, score_share))
        if (batch + 1) % (REPORT_GAMES // BATCH) and batch + 1 < batches:
            continue
        seconds = round(time.process_time() - started)
        np.savez(draft, *_state(trainer), progress=[seed, batch + 1, seconds])
        draft.replace(checkpoint)
        won, bombs, error, entropy = np.mean(figures, axis=0)
        figures.clear()
        yield (
            f"{(batch + 1) * BATCH:,} games ({(batch + 1) / batches:.0%}), {seconds} s of CPU: "
            f"landlord wins {won:.1%}, {bombs:.2f} bombs a game, "
            f"critic's error {error:.4f}, entropy {entropy:.3f}"
        )
    bids, batches = BidTrainer(trainer), -(-games // GAMES_PER_BID_BATCH)
    for batch in range(batches):
        bids.train(batch, BID_RATE * min((batch + 1) / WARM_UP, 1 - batch / batches))
    network.save(draft, player=trainer.player.export(), bidder=bids.bidder.export())
    draft.replace(folder / "expert.npz")
    yield f"Trained: {folder / 'expert.npz'}"


def _adopt(trainer: Trainer, start: Path) -> None:
    try:
        trainer.player.adopt(network.load(start).player.layers)
    except (CardhallError, ValueError) as error:
        raise CardhallError(f"{start} holds no expert to start from: give an expert.npz") from error


def _state(trainer: Trainer) -> list[Array]:
    return [*trainer.player.state, *trainer.critic.state]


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
