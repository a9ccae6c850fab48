"""The training command: `python -m cardhall.doudizhu.training FOLDER`."""

import os
from pathlib import Path

import click

from cardhall.core.errors import CardhallError


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--games", type=click.IntRange(min=1), default=8_400_000, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True)
def train(folder: Path, games: int, seed: int) -> None:
    """Train the Dou Dizhu expert by self-play, and write FOLDER/expert.npz.

    Resumes from the checkpoint in FOLDER, if there is one.
    """
    # The matrices are too small for threads to pay. NumPy reads this when it is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from cardhall.doudizhu.training.schedule import run

    try:
        for line in run(folder, games, seed):
            click.echo(line)
    except (CardhallError, OSError) as error:
        raise click.UsageError(str(error)) from None


if __name__ == "__main__":
    train()
