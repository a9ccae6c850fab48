"""The part of `cardhall simulate` that counts: its options, and what it prints."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from cardhall.blackjack import lab
from cardhall.blackjack.counting import FARTHEST
from cardhall.blackjack.ramp import FLAT, MOST_UNITS, Ramp, read_ramp
from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.systems import System
from cardhall.cli import figures
from cardhall.cli.figures import change, faint, heading, percent
from cardhall.columns import columns, pad
from cardhall.errors import CardhallError
from cardhall.language import Phrase, Words
from cardhall.settings.folders import canonical

if TYPE_CHECKING:
    from cardhall.blackjack.simulate.tally import Tally

_MOST_ROWS = 21
_PLOT_WIDTH = 40


class CountingPlan(NamedTuple):
    """How the player counts and bets."""

    system: System
    indices: bool
    ramp: Ramp
    spread: int | None
    """With one, the best ramp takes the place of the steps of `ramp`."""

    def ramp_after(self, tally: "Tally") -> Ramp:
        return tally.best_ramp(self.spread, self.ramp.leave_below) if self.spread else self.ramp


def plan_from(
    rules: BlackjackRules,
    ramp: str | None,
    system: str | None,
    indices: bool,
    leave_below: int | None,
    spread: int | None,
) -> CountingPlan | None:
    """`None` if no option asks for a count."""
    best = ramp is not None and canonical(ramp) == "best"
    if spread is not None and not best:
        raise CardhallError(Phrase("lab.refusal.spread"))
    if (ramp, system, leave_below) == (None, None, None) and not indices:
        return None
    figures.check_range("--spread", spread, MOST_UNITS)
    if leave_below is not None and abs(leave_below) > FARTHEST:
        raise CardhallError(Phrase("lab.refusal.leave_below", most=FARTHEST))
    steps = FLAT if ramp is None or best else figures.read_option("--ramp", read_ramp, ramp)
    lab.check_countable(rules)
    if rules.for_points and (best or steps != FLAT):
        raise CardhallError(Phrase("lab.refusal.points"))
    return CountingPlan(
        figures.counting_system(system),
        indices,
        replace(steps, leave_below=leave_below),
        (spread or lab.USUAL_SPREAD) if best else None,
    )


def fields(tally: "Tally", system: System, ramp: Ramp, units: float | None) -> dict[str, object]:
    """`units` is the bankroll."""
    found = tally.figures(ramp)
    return {
        "rounds": found.rounds,
        "ev": found.ev,
        "stderr": found.stderr,
        "seconds": tally.seconds,
        "ramp": str(ramp),
        "win": found.win,
        "sd": found.sd,
        "average_bet": found.average_bet,
        "n0": found.n0,
        "score": found.score,
        "lifetime_ruin": None if units is None else found.lifetime_ruin(units),
        "by_count": [
            {"count": count, "share": row.share, "ev": row.ev}
            for count, row in tally.by_count(system, ramp).items()
        ],
    }


def method(counting: CountingPlan, ramp: Ramp, words: Words) -> str:
    parts = [
        counting.system.name,
        words("lab.with_indices" if counting.indices else "lab.without_indices"),
        words("lab.best_ramp" if counting.spread else "lab.ramp", ramp=ramp),
    ]
    if ramp.leave_below is not None:
        parts.append(words("lab.leaving", at=lab.signed(ramp.leave_below)))
    return " · ".join(parts)


def plot(tally: "Tally", ramp: Ramp, words: Words) -> list[str]:
    """The edge at each count, as a bar to the left or the right of 0."""
    rows = tally.plotted(_MOST_ROWS)
    low, high = min(0, *(row.ev for row in rows)), max(0, *(row.ev for row in rows))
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
            percent(row.share),
            lab.bet_label(row, ramp),
            change(row.ev, 2),
            bar(row.ev),
        )
        for row in rows
    ]
    return columns([(*map(heading, titles), ""), *lines], ">>>><")
