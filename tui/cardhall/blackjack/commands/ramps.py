"""The part of `cardhall simulate` that counts: its options, and what it prints."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from cardhall.blackjack.coach.ramp import FLAT, Ramp, most_units, ramp_for, read_spread, tidy_ramp
from cardhall.blackjack.commands import figures
from cardhall.blackjack.commands.figures import faint, heading, toned
from cardhall.blackjack.counting import FARTHEST, Rounding
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.simulate import lab
from cardhall.blackjack.simulate.estimate import Estimate
from cardhall.core.columns import columns, pad
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, Words
from cardhall.settings.folders import canonical

if TYPE_CHECKING:
    from cardhall.blackjack.simulate.tally import Tally

_MOST_ROWS = 21
_PLOT_WIDTH = 36


class CountingPlan(NamedTuple):
    """How the player counts and bets."""

    system: System
    indices: bool
    ramp: Ramp
    spread: int | None
    """With one, the best ramp takes the place of the steps of `ramp`."""

    def best_ramp(self, rules: BlackjackRules, unit: int, tally: "Tally") -> Ramp:
        spread = min(self.spread or 1, most_units(rules, unit))
        return replace(self.ramp, steps=tally.best_ramp(spread, self.ramp.leave_below).steps)


def plan_from(
    rules: BlackjackRules,
    ramp: str | None,
    system: str | None,
    indices: bool,
    leave_below: int | None,
    enter_at: int | None,
    estimate: str | None,
    spread: str | None,
) -> CountingPlan | None:
    """`None` if no option asks for a count."""
    best = ramp is not None and canonical(ramp) == "best"
    if spread is not None and not best:
        raise CardhallError(Phrase("lab.refusal.spread"))
    if enter_at is not None and (leave_below is None or not leave_below <= enter_at <= FARTHEST):
        raise CardhallError(Phrase("lab.refusal.enter_at", most=FARTHEST))
    if (ramp, system, leave_below, estimate) == (None, None, None, None) and not indices:
        return None
    top = (
        lab.USUAL_SPREAD if spread is None else figures.read_option("--spread", read_spread, spread)
    )
    if leave_below is not None and abs(leave_below) > FARTHEST:
        raise CardhallError(Phrase("lab.refusal.leave_below", most=FARTHEST))
    text = str(FLAT) if ramp is None or best else figures.read_option("--ramp", tidy_ramp, ramp)
    lab.check_countable(rules)
    if rules.for_points and (best or text != str(FLAT)):
        raise CardhallError(Phrase("lab.refusal.points"))
    counted = figures.counting_system(system)
    steps = replace(ramp_for(rules, counted, text), leave_below=leave_below, enter_at=enter_at)
    return CountingPlan(counted, indices, steps, top if best else None)


def measured(name: str, found: Estimate | None) -> dict[str, float | None]:
    """A figure's two fields of JSON."""
    value, error = found or (None, None)
    return {name: value, "stderr" if name == "ev" else f"{name}_stderr": error}


def hourly(win: Estimate, sd: Estimate, hour: lab.Hour | None) -> dict[str, float | None]:
    """The fields of JSON for an hour, from units for a round."""
    return {
        "rounds_per_hour": hour and hour.rounds,
        **measured("win_per_hour", hour and hour.win(win)),
        **measured("sd_per_hour", hour and hour.sd(sd)),
    }


def fields(
    tally: "Tally", system: System, ramp: Ramp, units: float | None, hour: lab.Hour | None
) -> dict[str, object]:
    """`units` is the bankroll."""
    found = tally.figures(ramp)
    return {
        "rounds": found.rounds,
        **measured("ev", found.ev),
        "seconds": tally.seconds,
        "ramp": str(ramp),
        **measured("win", found.win),
        **measured("sd", found.sd),
        **measured("average_bet", found.average_bet),
        **measured("n0", found.n0),
        **measured("score", found.score),
        **measured("lifetime_ruin", None if units is None else found.lifetime_ruin(units)),
        **hourly(found.win, found.sd, hour),
        "by_count": [
            {"count": count, **measured("share", row.share), **measured("ev", row.ev)}
            for count, row in tally.by_count(system, ramp).items()
        ],
    }


def method(counting: CountingPlan, ramp: Ramp, estimate: Rounding, words: Words) -> list[str]:
    """How the player plays and bets, and on a second line any other conditions."""
    parts = [
        counting.system.name,
        words("lab.with_indices" if counting.indices else "lab.without_indices"),
        words("lab.best_ramp" if counting.spread else "lab.ramp", ramp=ramp),
    ]
    lines, parts = [" · ".join(parts)], []
    if ramp.enter_at is not None:
        parts.append(words("lab.entering", at=lab.signed(ramp.enter_at)))
    if ramp.leave_below is not None:
        parts.append(words("lab.leaving", at=lab.signed(ramp.leave_below)))
    if estimate != "exact" and counting.system.balanced:
        parts.append(words(f"lab.judging.{estimate}"))
    return [*lines, " · ".join(parts)] if parts else lines


def plot(tally: "Tally", ramp: Ramp, words: Words) -> list[str]:
    """The edge at each count, as a bar to the left or the right of 0."""
    rows = tally.plotted(_MOST_ROWS)
    low, high = min(0, *(row.bar for row in rows)), max(0, *(row.bar for row in rows))
    scale = _PLOT_WIDTH / (high - low or 1)
    left = round(-low * scale)

    def bar(ev: float) -> str:
        losing = figures.bar(round(max(-ev, 0) * scale), 1, "red")
        winning = figures.bar(max(ev, 0) * scale, 1, "green")
        return pad(losing, left, ">") + faint("│") + winning

    titles = [words(f"lab.column.{name}") for name in ("count", "share", "bet", "edge")]
    lines = [
        (
            lab.count_label(row),
            lab.share_label(row),
            lab.bet_label(row, ramp),
            toned(lab.edge_text(row.ev), row.bar),
            bar(row.bar),
        )
        for row in rows
    ]
    notes = figures.notes(map(words, filter(None, [lab.shares_note(rows)])))
    return [*columns([(*map(heading, titles), ""), *lines], ">>>><"), *notes]
