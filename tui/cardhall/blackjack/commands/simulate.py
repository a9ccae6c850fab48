"""`cardhall simulate`: many rounds of blackjack, with a flat bet or by the count."""

import json
import os
import secrets
import sys
from typing import TYPE_CHECKING, get_args

import click

from cardhall.blackjack.coach.indices import kept_indices
from cardhall.blackjack.commands import figures, ramps
from cardhall.blackjack.commands.figures import change, faint, heading, toned
from cardhall.blackjack.counting import Rounding
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.stakes import wager_refusal
from cardhall.blackjack.simulate import lab
from cardhall.blackjack.simulate.estimate import Estimate, share_of
from cardhall.core.columns import columns
from cardhall.core.errors import CardhallError
from cardhall.core.game import Spot
from cardhall.core.language import Phrase, Words
from cardhall.core.money import CHIP, as_number, chips, format_change, format_chips
from cardhall.plain.command_line import Whole, json_option, user_words
from cardhall.settings.folders import Home
from cardhall.ui.terminal.terminal_type import is_dumb

if TYPE_CHECKING:
    from cardhall.blackjack.simulate.batch import Batch
    from cardhall.blackjack.simulate.run import Mean, Simulator
    from cardhall.blackjack.simulate.sittings import Sittings
    from cardhall.blackjack.simulate.tally import Tally

USUAL_SITTING = 100


@click.command()
@figures.preset_argument
@click.option("--rounds", type=Whole(), metavar="N", help="How many. Needed unless counting.")
@click.option("--seed", type=Whole(), metavar="N", help="Gives the same result every time.")
@click.option(
    "--bankroll", type=Whole(), metavar="CHIPS", help="A sitting's. [default: the preset's]"
)
@click.option("--bet", type=Whole(), metavar="CHIPS", help="Every round's. [default: the smallest]")
@click.option("--sitting", type=Whole(), metavar="N", help="A sitting's rounds. [default: 100]")
@click.option("--ramp", metavar="RAMP", help='Units to bet by count: "2:2,3:4", auto or best.')
@click.option("--spread", metavar="1-N", help="The best ramp's bets. [default: 1-12]")
@figures.system_option
@click.option("--indices", is_flag=True, help="Play the indices, and insure by the count.")
@click.option("--leave-below", type=Whole(), metavar="N", help="Sit out below this count.")
@click.option("--enter-at", type=Whole(), metavar="N", help="Sit down again only at this count.")
@click.option(
    "--estimate",
    type=click.Choice(get_args(Rounding), case_sensitive=False),
    help="How finely the decks left are judged. [default: exact]",
)
@click.option("--players", type=Whole(), metavar="N", help="At the table, 1 to 7. [default: 1]")
@click.option(
    "--rounds-per-hour",
    type=Whole(),
    metavar="N",
    help="Dealt in an hour. [default: 209 alone, to 52 with seven]",
)
@json_option
def simulate(
    preset: str,
    rounds: int | None,
    seed: int | None,
    bankroll: int | None,
    bet: int | None,
    sitting: int | None,
    ramp: str | None,
    spread: str | None,
    system_name: str | None,
    indices: bool,
    leave_below: int | None,
    enter_at: int | None,
    estimate: Rounding | None,
    players: int | None,
    rounds_per_hour: int | None,
    as_json: bool,
) -> None:
    """Play many rounds of a blackjack preset, and print the mean.

    With --bankroll, --bet or --sitting, as many rounds are then played in sittings, for the risk
    of ruin and a histogram of the results.

    With --ramp, --system, --indices, --leave-below or --estimate, the player counts cards. --bet
    is then one unit.
    """
    rules, name = figures.blackjack_preset(preset)
    counting = ramps.plan_from(
        rules, ramp, system_name, indices, leave_below, enter_at, estimate, spread
    )
    if rounds is None and counting is None:
        raise click.MissingParameter(param_type="option", param_hint="'--rounds'")
    figures.check_range("--rounds", rounds, 10**15)
    figures.check_range("--sitting", sitting, 10**7)
    figures.check_range("--bankroll", bankroll, 999_999_999)
    figures.check_range("--players", players, lab.MOST_PLAYERS)
    figures.check_range("--rounds-per-hour", rounds_per_hour, lab.MOST_PER_HOUR)
    conditions = lab.Conditions(players or 1, estimate or "exact")
    lab.check_players(rules, conditions.players)
    stake, purse = _stakes(rules, bet, bankroll)
    pace = rounds_per_hour or lab.ROUNDS_PER_HOUR[conditions.players - 1]
    hour = None if rules.for_points else lab.Hour(pace, stake // CHIP)
    # A sitting's figures need far fewer rounds than a counter's edge does.
    rounds, in_sittings = rounds or lab.USUAL_ROUNDS, rounds or lab.USUAL_ROUNDS // 5
    asked = (bankroll, bet, sitting) != (None, None, None)
    length = sitting or min(USUAL_SITTING, in_sittings)
    if length > rounds:
        raise CardhallError(Phrase("odds.refusal.sitting", length=length, rounds=rounds))

    from cardhall.blackjack.simulate.batch import Batch
    from cardhall.blackjack.simulate.sittings import Sittings

    words, simulator = user_words(), _simulator(rules, counting, conditions)
    seed = secrets.randbelow(10**9) if seed is None else seed
    plan = Batch(seed, in_sittings // length if asked else 0, length, stake, purse)
    choosing = (rounds + 1) // 2 if counting and counting.spread else 0
    with click.progressbar(
        length=choosing + rounds + plan.sittings * length,
        label=words("odds.simulate.playing"),
        file=sys.stderr,
        hidden=not sys.stderr.isatty() or is_dumb(os.environ),
        fill_char="▰",
        empty_char="▱",
        bar_template="%(label)s  %(bar)s  %(info)s",
    ) as progress:
        if counting:
            steps = counting.ramp
            if choosing:
                others = simulator.tally(
                    choosing, stake, f"{seed} choosing", progress.update, steps
                )
                steps = counting.best_ramp(rules, stake // CHIP, others)
            plan = plan._replace(ramp=steps.held(rules, stake // CHIP))
            tally = simulator.tally(rounds, stake, seed, progress.update, plan.ramp)
            fields = ramps.fields(tally, counting.system, plan.ramp, _in_units(plan), hour)
            sections = [
                ramps.method(counting, plan.ramp, conditions.estimate, words),
                *_counted(rules, counting, tally, simulator, plan, hour, words),
            ]
        else:
            mean = simulator.mean(rounds, stake, seed, progress.update)
            ev = Estimate(mean.ev, mean.stderr)
            fields = {"rounds": rounds, **ramps.measured("ev", ev), "seconds": mean.seconds}
            fields |= ramps.hourly(ev, mean.sd, hour)
            sections = [_mean(mean, simulator, seed, hour, words)]
        sittings = Sittings(plan, simulator.sittings(plan, progress.update)) if asked else None
    if as_json:
        click.echo(json.dumps(fields | (_fields(sittings) if sittings else {})))
        return
    title = [heading(words("odds.simulate.title", name=name, rounds=f"{rounds:,}", count=rounds))]
    if conditions.players > 1:
        title.append(words("lab.among", count=conditions.players))
    notes = [lab.pace_note(conditions.players)] if hour and not rounds_per_hour else []
    figures.show(
        title,
        *sections,
        *(_sittings(sittings, words) if sittings else ()),
        figures.notes(map(words, [*notes, Phrase("lab.assumes")] if counting else notes)),
    )


def _simulator(
    rules: BlackjackRules, counting: ramps.CountingPlan | None, conditions: lab.Conditions
) -> "Simulator":
    from cardhall.blackjack.simulate.run import Simulator

    if counting is None:
        return Simulator(rules, conditions=conditions)
    found = kept_indices(Home.default().cache, rules, counting.system) if counting.indices else None
    return Simulator(rules, system=counting.system, indices=found, conditions=conditions)


def _in_units(plan: "Batch") -> float | None:
    return None if plan.bankroll is None else plan.bankroll / plan.bet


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
    ruin = ramps.measured("ruin", sittings.ruin)
    return {"sittings": sittings.plan.sittings, **ruin, "histogram": bars}


def _mean(
    mean: "Mean", simulator: "Simulator", seed: int, hour: lab.Hour | None, words: Words
) -> list[str]:
    exact = words("odds.simulate.exact"), change(simulator.exact, 4)
    rows = [
        _mean_row(Estimate(mean.ev, mean.stderr), words),
        (*exact, words("odds.simulate.exact_note")),
        *lab.hour_rows(Estimate(mean.ev, mean.stderr), mean.sd, hour, words),
        *_run_rows(mean, simulator, seed, words),
    ]
    return columns([(name, value, faint(note)) for name, value, note in rows], "<><")


def _counted(
    rules: BlackjackRules,
    counting: ramps.CountingPlan,
    tally: "Tally",
    simulator: "Simulator",
    plan: "Batch",
    hour: lab.Hour | None,
    words: Words,
) -> list[list[str]]:
    found = tally.figures(plan.ramp)
    rows = [
        *lab.figure_rows(found, hour, (plan.bankroll or 0) // CHIP, words),
        _mean_row(found.ev, words),
        *_run_rows(tally, simulator, plan.seed, words),
    ]
    notes = [
        lab.doubt(found),
        lab.limit_note(rules, plan.ramp, plan.bet // CHIP),
        Phrase("lab.note.no_edge") if counting.spread and not plan.ramp.steps else None,
        lab.count_note(rules, counting.system),
        Phrase("lab.note.errors"),
    ]
    return [
        columns([(name, value, faint(note)) for name, value, note in rows], "<><"),
        ramps.plot(tally, plan.ramp, words),
        figures.notes(map(words, filter(None, notes))),
    ]


def _mean_row(ev: Estimate, words: Words) -> tuple[str, ...]:
    if ev.error is None:
        return words("odds.simulate.mean"), lab.MISSING, words("odds.simulate.few")
    text = toned(lab.share_text(ev, 4, sign=True), ev.value)
    return words("odds.simulate.mean"), text, words("odds.simulate.error")


def _run_rows(
    run: "Mean | Tally", simulator: "Simulator", seed: int, words: Words
) -> list[tuple[str, ...]]:
    rate = f"{run.rounds / max(run.seconds, 1e-9):,.0f}"
    speed = words("odds.simulate.speed", rate=rate, count=simulator.cores)
    return [
        (words("odds.simulate.seconds"), f"{run.seconds:,.2f}", speed),
        (words("odds.simulate.seed"), str(seed), ""),
    ]


def _sittings(sittings: "Sittings", words: Words) -> list[list[str]]:
    _, count, length, bet, bankroll, ramp = sittings.plan
    title = words(
        "odds.sittings.title_points" if bankroll is None else "odds.sittings.title",
        sittings=f"{count:,}",
        count=count,
        length=f"{length:,}",
        bet="–".join(map(format_chips, sorted({bet, round(bet * ramp.top)}))),
        bankroll=format_chips(bankroll or 0),
    )
    median, error = sittings.median
    if error is None:
        return [[heading(title)], [words("odds.sittings.few")]]
    facts = {} if bankroll is None else {"ruin": heading(lab.share_text(sittings.ruin, 2))}
    facts["ahead"] = lab.share_text(sittings.ahead, 2)
    facts["median"] = f"{format_change(round(median))} ± {format_chips(round(error))}"
    bars = sittings.histogram()
    tallest = max(bar.sittings for bar in bars)
    rows = [
        (
            format_change(low),
            faint(f"≤ {words('odds.sittings.net')} <"),
            format_change(high),
            lab.share_text(share_of(height, count), 1),
            figures.bar(height / tallest, 32, "red" if low < 0 else "green"),
        )
        for low, high, height in bars
    ]
    return [
        [heading(title)],
        columns([(words(f"odds.sittings.{key}"), fact) for key, fact in facts.items()], "<>"),
        columns(rows, "><>><"),
    ]
