"""A whole run of training: its schedule, its checkpoints and its reports."""

import time
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from cardhall.core.errors import CardhallError
from cardhall.doudizhu.bots import network
from cardhall.doudizhu.bots.network import Array
from cardhall.doudizhu.training.bidding import STYLES, BidTrainer
from cardhall.doudizhu.training.games import Deals, random_deals
from cardhall.doudizhu.training.learner import Learner
from cardhall.doudizhu.training.selfplay import THREADS, Trainer

BATCH, BATCHES = 250, 4
"""The games for one step of the player, and the batches in a round. The bidder steps each round."""
BID_SHARE = 0.28
"""The share of games that start with bidding. In the rest, the landlord has any hand."""
RATES = (1.3e-3, 2e-3, 1e-3)
"""The highest learning rates of the player, the critic and the bidder."""
WARM_UP = 30
"""Rounds over which the rates rise, while the optimiser's averages fill."""
FALLING = 0.6
"""The last share of the run, over which the rates and the entropy bonus fall."""
ENTROPY_BONUS = (0.016, 0.004)
"""The reward for keeping several moves likely, at the start and at the end."""
SETTLING_ROUNDS, SETTLING_RATE = 1500, 6e-4
"""For the bidder alone, at the end."""
REPORT_ROUNDS = 200


def run(folder: Path, games: int, seed: int) -> Iterator[str]:
    """Train, saving at each line of progress. A resumed run ends as an unbroken one would."""
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint, draft = folder / "checkpoint.npz", folder / "draft.npz"
    trainer = Trainer(rng := np.random.default_rng(seed))
    bids = BidTrainer(trainer, rng)
    state = [*trainer.player.state, *trainer.critic.state, *bids.bidder.state]
    done, seconds = _restore(state, checkpoint, seed) if checkpoint.exists() else (0, 0)
    rounds, started = -(-games // (BATCH * BATCHES)), time.process_time() - seconds
    figures: list[Array] = []
    with ThreadPoolExecutor(THREADS) as pool:
        for number in range(done + 1, rounds + 1):
            left = min(1, (rounds + 1 - number) / rounds / FALLING)
            rng = np.random.default_rng([seed, number])
            figures += _round(pool, trainer, bids, rng, number, left)
            if number % REPORT_ROUNDS and number < rounds:
                continue
            seconds = round(time.process_time() - started)
            np.savez(draft, *state, progress=[seed, number, seconds])
            draft.replace(checkpoint)
            won, error, entropy = np.mean(figures, axis=0)
            figures.clear()
            yield (
                f"{number * BATCH * BATCHES:,} games ({number / rounds:.0%}), {seconds} s of CPU: "
                f"landlord wins {won:.1%}, critic's error {error:.4f}, entropy {entropy:.3f}"
            )
    _settle(bids, np.random.default_rng([seed, 0, 1]))
    network.save(draft, player=trainer.player.export(), bidder=bids.bidder.export())
    draft.replace(folder / "expert.npz")
    yield f"Trained: {folder / 'expert.npz'}"


def _round(
    pool: Executor,
    trainer: Trainer,
    bids: BidTrainer,
    rng: np.random.Generator,
    number: int,
    left: float,
) -> Iterator[Array]:
    *rates, bid_rate = (rate * left * min(1, number / WARM_UP) for rate in RATES)
    entropy_bonus = ENTROPY_BONUS[1] + (ENTROPY_BONUS[0] - ENTROPY_BONUS[1]) * left
    dealt = random_deals(BATCH * BATCHES, rng)
    count = round(BID_SHARE * len(dealt.packs))
    bid = bids.study(STYLES[number % len(STYLES)], dealt.part(slice(count)), rng)
    bids.bidder.step(bid_rate)
    deals = Deals(*map(np.concatenate, zip(bid, dealt.part(slice(count, None)), strict=True)))
    for batch in range(BATCHES):
        parts = [
            deals.part(np.arange(batch * THREADS + thread, len(deals.packs), BATCHES * THREADS))
            for thread in range(THREADS)
        ]
        rngs = rng.spawn(THREADS)
        yield from pool.map(trainer.study, range(THREADS), parts, rngs, repeat(entropy_bonus))
        list(pool.map(Learner.step, (trainer.player, trainer.critic), rates))


def _settle(bids: BidTrainer, rng: np.random.Generator) -> None:
    """Give the bidder its mean weights over many more rounds.

    Bidders who learn from each other go round in circles, from bluffing to trapping and back.
    """
    means = [np.zeros_like(layer) for layer in bids.bidder.layers]
    for number in range(SETTLING_ROUNDS):
        deals = random_deals(round(BID_SHARE * BATCH * BATCHES), rng)
        bids.study(STYLES[number % len(STYLES)], deals, rng)
        bids.bidder.step(SETTLING_RATE)
        for mean, layer in zip(means, bids.bidder.layers, strict=True):
            mean += layer / SETTLING_ROUNDS
    bids.bidder.layers = means


def _restore(state: list[Array], checkpoint: Path, seed: int) -> tuple[int, int]:
    """Load a checkpoint, and return the rounds and the seconds that it took."""
    try:
        with checkpoint.open("rb") as stream, np.load(stream, allow_pickle=False) as file:
            saved_seed, rounds, seconds = map(int, file["progress"])
            for n, array in enumerate(state):
                array[:] = file[f"arr_{n}"]
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise CardhallError(f"{checkpoint} cannot be resumed: use another folder") from error
    if saved_seed != seed:
        raise CardhallError(f"{checkpoint} has seed {saved_seed}: give that, or use another folder")
    return rounds, seconds
