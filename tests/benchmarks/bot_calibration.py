"""Whether the expert's chances to win come true."""

from random import Random
from statistics import fmean

import click

from cardhall.doudizhu.advice import hints
from tests.doudizhu.matches import benchmark_deal
from tests.doudizhu.tables import played

BANDS = 10


def forecasts(number, slip, wild):
    """Each move's chance, and whether its side won. One turn may be played at random instead."""
    round, rng, made = played(benchmark_deal(number, plays={"wild": wild})), Random(number), []
    slip_at = rng.randrange(3, 27) if slip else None
    while round.turn is not None:
        options = hints(round.view(round.turn))
        if options[0].chance is None:
            hint = options[0]
        elif slip_at is not None and len(round.moves) > slip_at and len(options) > 1:
            hint, slip_at = rng.choice(options[1:]), None
            made.append((hint.chance, round.turn))
        else:
            hint = options[0]
            made += [] if slip or len(options) == 1 else [(hint.chance, round.turn)]
        round.apply(hint.move)
    return [(chance, round.net[seat] > 0) for chance, seat in made]


@click.command()
@click.option("--deals", default=1000, show_default=True)
@click.option("--wild", is_flag=True)
def main(deals, wild):
    for title, slip in (("best moves", False), ("other moves", True)):
        pairs = [pair for number in range(deals) for pair in forecasts(number, slip, wild)]
        error = 0
        print(f"{title}: {len(pairs):,} forecasts")
        for band in range(BANDS):
            if inside := [pair for pair in pairs if min(int(pair[0] * BANDS), BANDS - 1) == band]:
                said, won = map(fmean, zip(*inside, strict=True))
                error += abs(said - won) * len(inside) / len(pairs)
                print(f"  said {said:6.1%}, won {won:6.1%} of {len(inside):,}")
        print(f"  mean gap {error:.1%} (target 5%)")


if __name__ == "__main__":
    main()
