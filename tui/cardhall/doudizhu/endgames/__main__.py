"""The puzzles' generator: `python -m cardhall.doudizhu.endgames > puzzles.jsonl`."""

import click
from msgspec import json

from cardhall.doudizhu.endgames.generator import generate


@click.command()
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True)
@click.option("--each", type=click.IntRange(1, 1000), default=72, show_default=True)
def main(seed: int, each: int) -> None:
    """Print EACH endgame puzzles of every grade, as JSON lines. The defaults give those shipped."""
    for puzzle in generate(seed, each):
        click.echo(json.encode(puzzle))


if __name__ == "__main__":
    main()
