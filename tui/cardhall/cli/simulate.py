"""`cardhall simulate`: many rounds of blackjack, played by the best strategy."""

import json
import os
import secrets
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.stakes import wager_refusal
from cardhall.cli import figures
from cardhall.cli.common import Whole, user_words
from cardhall.cli.figures import change, columns, faint, heading, percent
from cardhall.errors import CardhallError
from cardhall.game import Spot
from cardhall.language import Phrase, Words
from cardhall.money import CHIP, as_number, chips, format_change, format_chips
from cardhall.ui.terminal_type import is_dumb

if TYPE_CHECKING:
    from cardhall.blackjack.simulate.run import Mean, Simulator
    from cardhall.blackjack.simulate.sittings import Sittings

USUAL_SITTING = 100
MOST = {"--rounds": 10**15, "--sitting": 10**7, "--bankroll": 999_999_999}


@click.command()
@figures.preset_argument
@click.option("--rounds", required=True, type=Whole(), metavar="N", help="How many rounds to play.")
@click.option("--seed", type=Whole(), metavar="N", help="Gives the same result every time.")
@click.option(
    "--bankroll", type=Whole(), metavar="CHIPS", help="A sitting's. [default: the preset's]"
)
@click.option("--bet", type=Whole(), metavar="CHIPS", help="Every round's. [default: the smallest]")
@click.option("--sitting", type=Whole(), metavar="N", help="A sitting's rounds. [default: 100]")
@figures.json_option
def simulate(
    preset: str,
    rounds: int,
    seed: int | None,
    bankroll: int | None,
    bet: int | None,
    sitting: int | None,
    as_json: bool,
) -> None:
    """Play many rounds of a blackjack preset, and print the mean.

    With --bankroll, --bet or --sitting, as many rounds are then played in sittings, for the risk
    of ruin and a histogram of the results.
    """
    rules, name = figures.blackjack_preset(preset)
    for option, number in {
        "--rounds": rounds,
        "--sitting": sitting,
        "--bankroll": bankroll,
    }.items():
        if number is not None and not 1 <= number <= MOST[option]:
            most = f"{MOST[option]:,}"
            raise CardhallError(Phrase("odds.refusal.range", option=option, most=most))
    stake, purse = _stakes(rules, bet, bankroll)
    asked = (bankroll, bet, sitting) != (None, None, None)
    length = sitting or min(USUAL_SITTING, rounds)
    if length > rounds:
        raise CardhallError(Phrase("odds.refusal.sitting", length=length, rounds=rounds))

    from cardhall.blackjack.simulate.batch import Batch
    from cardhall.blackjack.simulate.run import Simulator
    from cardhall.blackjack.simulate.sittings import Sittings

    words, simulator = user_words(), Simulator(rules)
    if not simulator.compiled:
        click.echo(words("odds.simulate.slow"), err=True)
    seed = secrets.randbelow(10**9) if seed is None else seed
    plan = Batch(seed, rounds // length if asked else 0, length, stake, purse)
    work = rounds + plan.sittings * length
    with click.progressbar(
        length=work,
        label=words("odds.simulate.playing"),
        file=sys.stderr,
        hidden=not sys.stderr.isatty() or is_dumb(os.environ),
        fill_char="▰",
        empty_char="▱",
        bar_template="%(label)s  %(bar)s  %(info)s",
    ) as progress:
        mean = simulator.mean(rounds, stake, seed, progress.update)
        sittings = Sittings(plan, simulator.sittings(plan, progress.update)) if asked else None
    if as_json:
        click.echo(json.dumps(asdict(mean) | (_fields(sittings) if sittings else {})))
        return
    figures.show(
        [heading(words("odds.simulate.title", name=name, rounds=f"{rounds:,}", count=rounds))],
        _mean(mean, simulator, seed, words),
        *(_sittings(sittings, words) if sittings else ()),
    )


def _stakes(rules: BlackjackRules, bet: int | None, bankroll: int | None) -> tuple[int, int | None]:
    """In hundredths. A round for points is worth one."""
    if rules.for_points:
        if (bet, bankroll) != (None, None):
            raise CardhallError(Phrase("odds.refusal.points"))
        return CHIP, None
    bet = rules.stakes.min if bet is None else bet
    purse = chips(bankroll or rules.stakes.bankroll)
    if reason := wager_refusal(rules, [Spot(bet)], purse):
        raise CardhallError(reason)
    return chips(bet), purse


def _fields(sittings: "Sittings") -> dict[str, object]:
    bars = [
        {"low": as_number(low), "high": as_number(high), "sittings": count}
        for low, high, count in sittings.histogram()
    ]
    return {"sittings": sittings.plan.sittings, "ruin": sittings.ruin, "histogram": bars}


def _mean(mean: "Mean", simulator: "Simulator", seed: int, words: Words) -> list[str]:
    error = "" if mean.stderr is None else percent(mean.stderr, 4)
    rate = f"{mean.rounds / max(mean.seconds, 1e-9):,.0f}"
    rows = [
        ("mean", change(mean.ev, 4), error and words("odds.simulate.error", error=error)),
        ("exact", change(simulator.exact, 4), words("odds.simulate.exact_note")),
        (
            "seconds",
            f"{mean.seconds:,.2f}",
            words("odds.simulate.speed", rate=rate, count=simulator.cores),
        ),
        ("seed", str(seed), ""),
    ]
    return columns([(words(f"odds.simulate.{k}"), v, faint(note)) for k, v, note in rows], "<><")


def _sittings(sittings: "Sittings", words: Words) -> list[list[str]]:
    _, count, length, bet, bankroll, _ = sittings.plan
    title = words(
        "odds.sittings.title_points" if bankroll is None else "odds.sittings.title",
        sittings=f"{count:,}",
        count=count,
        length=f"{length:,}",
        bet=format_chips(bet),
        bankroll=format_chips(bankroll or 0),
    )
    facts = {} if bankroll is None else {"ruin": heading(percent(sittings.ruin, 2))}
    facts |= {"ahead": percent(sittings.ahead, 2), "median": format_change(sittings.quantile(0.5))}
    bars = sittings.histogram()
    tallest = max(bar.sittings for bar in bars)
    rows = [
        (
            format_change(low),
            faint(f"≤ {words('odds.sittings.net')} <"),
            format_change(high),
            percent(height / count),
            figures.bar(height / tallest, 36, "red" if low < 0 else "green"),
        )
        for low, high, height in bars
    ]
    return [
        [heading(title)],
        columns([(words(f"odds.sittings.{key}"), fact) for key, fact in facts.items()], "<>"),
        columns(rows, "><>><"),
    ]
