"""The puzzles' generator: `python -m cardhall.doudizhu.endgames > puzzles.jsonl`."""

import click
from msgspec import json

from cardhall.doudizhu.endgames.generator import generate


@click.command()
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True)
@click.option("--each", type=click.IntRange(1, 1000), default=72, show_default=True)
def main(seed: int, each: int) -> None:
    """Print puzzles as JSON lines: EACH of every grade, but a third as many of three hands.

    The defaults give those shipped.
    """
    for puzzle in generate(seed, each):
        click.echo(json.encode(puzzle))


if __name__ == "__main__":
    main()
