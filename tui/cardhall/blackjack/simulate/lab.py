"""What the commands and the screen both say about counting. It does not load NumPy."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from cardhall.blackjack.chart import card_name, column_words
from cardhall.blackjack.coach.ramp import Ramp
from cardhall.blackjack.counting import FARTHEST, Rounding
from cardhall.blackjack.counting.index_plays import IndexPlay, Indices, goes_by_totals
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.stakes import seat_counts
from cardhall.blackjack.simulate.estimate import Estimate
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, Words

if TYPE_CHECKING:
    from cardhall.blackjack.simulate.tally import CountRow, Figures

USUAL_SPREAD = 12
USUAL_ROUNDS = 100_000_000
"""How many rounds to play, unless told otherwise."""
MISSING = "—"
"""In place of a figure that the rounds cannot support."""
MOST_PLAYERS = 7
ROUNDS_PER_HOUR = (209, 139, 105, 84, 70, 60, 52)
"""With 1 to 7 players, from Jim Kilby's Casino Operations Management."""
MOST_PER_HOUR = 10_000


class Conditions(NamedTuple):
    players: int = 1
    """The counter sits last, and the others follow the chart."""
    estimate: Rounding = "exact"


ALONE = Conditions()


class Hour(NamedTuple):
    """What turns units for a round into chips for an hour."""

    rounds: int
    unit: int

    def win(self, for_a_round: Estimate) -> Estimate:
        return for_a_round.times(self.unit * self.rounds)

    def sd(self, for_a_round: Estimate) -> Estimate:
        return for_a_round.times(self.unit * math.sqrt(self.rounds))


def check_players(rules: BlackjackRules, players: int) -> None:
    if players not in seat_counts(rules):
        raise CardhallError(Phrase("lab.refusal.one_seat"))


def check_countable(rules: BlackjackRules) -> None:
    if rules.decks is None:
        raise CardhallError(Phrase("lab.refusal.infinite"))


def signed(number: float, places: int = 0) -> str:
    return f"{number:+z,.{places}f}".replace("-", "−") if number else f"{0:.{places}f}"


def index_rows(found: Indices, words: Words) -> list[tuple[str, str, str, str, str]]:
    """The headings, then each play with insurance among them, from the greatest gain down."""
    plays = [(_situation(p), p.at, p.above, p.below, p.gain) for p in found.plays]
    if found.insurance is not None:
        insurance = Phrase("lab.insurance"), found.insurance, Move.INSURE, Move.DECLINE
        plays.append((*insurance, found.insurance_gain))
    hand, index, above, below, gain = (
        words(f"lab.column.{name}") for name in ("hand", "index", "above", "below", "gain")
    )
    return [(hand, index, above, below, gain)] + [
        (
            words(situation),
            signed(at),
            (words.short if high is Move.INSURE else words)(f"blackjack.move.{high}"),
            words(f"blackjack.move.{low}"),
            f"{worth * 1e6:,.1f}",
        )
        for situation, at, high, low, worth in sorted(plays, key=lambda play: -play[-1])
    ]


def index_notes(rules: BlackjackRules, system: System) -> list[Phrase]:
    notes = [count_note(rules, system), Phrase("lab.note.gain")]
    return notes if goes_by_totals(rules) else [*notes, Phrase("lab.note.two_cards")]


def count_note(rules: BlackjackRules, system: System) -> Phrase:
    if not rules.shoe.penetration:
        return Phrase("lab.note.shuffled")
    if not system.balanced:
        return Phrase("lab.note.running", start=signed(system.start_with(rules.decks or 1)))
    return Phrase("lab.note.aces" if system.ace_side_count else "lab.note.true")


def with_error(found: Estimate | None, places: int, *, sign: bool = False, unit: str = "") -> str:
    """The error is rounded up, so it is 0 only for an exact figure."""
    if found is None or found.error is None:
        return MISSING
    value = signed(found.value, places) if sign else f"{found.value:,.{places}f}"
    error = math.ceil(round(found.error * 10**places, 6)) / 10**places
    return f"{value} ± {error:,.{places}f}{unit}"


def share_text(found: Estimate | None, places: int, *, sign: bool = False) -> str:
    return with_error(found and found.times(100), places, sign=sign, unit="%")


def edge_text(found: Estimate | None) -> str:
    return share_text(found, 2, sign=True)


def figure_rows(
    figures: "Figures", hour: Hour | None, bankroll: int, words: Words
) -> list[tuple[str, ...]]:
    """Each figure's name, its value and a note. A table for points has no `hour` or bankroll."""
    values = {
        "win": with_error(figures.win.times(100), 2, sign=True),
        "sd": with_error(figures.sd, 2),
        "average_bet": with_error(figures.average_bet, 2),
        "n0": with_error(figures.n0, 0),
        "score": with_error(figures.score, 1),
    }
    if hour:
        values["ruin"] = share_text(figures.lifetime_ruin(bankroll / hour.unit), 1)
    rows = [
        (words(f"lab.figure.{name}"), value, words(f"lab.meaning.{name}", chips=f"{bankroll:,}"))
        for name, value in values.items()
    ]
    return [*rows, *hour_rows(figures.win, figures.sd, hour, words)]


def hour_rows(
    win: Estimate, sd: Estimate, hour: Hour | None, words: Words
) -> list[tuple[str, ...]]:
    """From the win and its deviation in units for a round."""
    if hour is None:
        return []
    values = {
        "win_per_hour": with_error(hour.win(win), 2, sign=True),
        "sd_per_hour": with_error(hour.sd(sd), 1),
    }
    said = {"rounds": f"{hour.rounds:,}", "unit": f"{hour.unit:,}"}
    return [
        (words(f"lab.figure.{name}"), value, words(f"lab.meaning.{name}", **said))
        for name, value in values.items()
    ]


def pace_note(players: int) -> Phrase:
    return Phrase("lab.note.pace", rounds=ROUNDS_PER_HOUR[players - 1], count=players)


def doubt(figures: "Figures") -> Phrase | None:
    """Why figures are missing, where more rounds would bring them."""
    if figures.sign < 0 or figures.score or not figures.average_bet.value:
        return None
    return Phrase("lab.note.few" if figures.sign else "lab.note.noise")


def limit_note(rules: BlackjackRules, ramp: Ramp, unit: int) -> Phrase | None:
    """Where a ramp bets the table's limit. `unit` is in chips."""
    if not ramp.steps or round(ramp.top * unit) + rules.stakes.step <= rules.stakes.max:
        return None
    return Phrase("lab.note.limit", most=f"{rules.stakes.max:,}")


def share_label(row: "CountRow") -> str:
    return MISSING if row.share.error is None else f"{row.share.value:.1%}"


def shares_note(rows: Iterable["CountRow"]) -> Phrase | None:
    worst = max(row.share.error or 0 for row in rows)
    error = f"{math.ceil(worst * 10**4) / 10**4:.2%}"
    return Phrase("lab.note.shares", error=error) if worst else None


def count_label(row: "CountRow") -> str:
    first = -FARTHEST if row.open_below else row.first
    return span_label(first, FARTHEST if row.open_above else row.last)


def span_label(first: int, last: int) -> str:
    if first == -FARTHEST:
        return "" if last == FARTHEST else f"≤{signed(last)}"
    if last == FARTHEST:
        return f"≥{signed(first)}"
    return signed(first) if first == last else f"{signed(first)}…{signed(last)}"


def bet_label(row: "CountRow", ramp: Ramp) -> str:
    bets = {ramp.units(count) for count in range(row.first, row.last + 1)}
    return "–".join(f"{round(bet, 1):g}" for bet in sorted({min(bets), max(bets)}))


def _situation(play: IndexPlay) -> Phrase:
    kind, total, up = play.cell
    return Phrase(f"lab.situation.{kind}", total=card_name(total), up=column_words(up))
