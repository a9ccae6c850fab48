"""What the commands and the screen both say about counting. It does not load NumPy."""

from typing import TYPE_CHECKING

from cardhall.blackjack.chart import card_name, column_words
from cardhall.blackjack.hand import Move
from cardhall.blackjack.index_plays import IndexPlay, Indices, goes_by_totals
from cardhall.blackjack.ramp import Ramp
from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.systems import System
from cardhall.errors import CardhallError
from cardhall.language import Phrase, Words

if TYPE_CHECKING:
    from cardhall.blackjack.simulate.tally import CountRow, Figures

USUAL_SPREAD = 12
COMPILED_ROUNDS, ENGINE_ROUNDS = 100_000_000, 100_000
"""How many rounds to play, unless told otherwise."""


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
    return Phrase("lab.note.true")


def figure_rows(figures: "Figures", units: float | None, words: Words) -> list[tuple[str, ...]]:
    """Each figure's name, its value and a note. `units` is the bankroll, if there is one."""
    error, n0, score = figures.win_error, figures.n0, figures.score
    values = {
        "win": signed(100 * figures.win, 2) + ("" if error is None else f" ± {100 * error:,.2f}"),
        "sd": f"{figures.sd:,.2f}",
        "average_bet": f"{figures.average_bet:,.2f}",
        "n0": f"{n0:,.0f}" if n0 else "—",
        "score": f"{score:,.1f}" if score else "—",
    }
    if units is not None:
        values["ruin"] = f"{figures.lifetime_ruin(units):.1%}"
    bankroll = f"{units or 0:,.1f}".removesuffix(".0")
    return [
        (words(f"lab.figure.{name}"), value, words(f"lab.meaning.{name}", units=bankroll))
        for name, value in values.items()
    ]


def doubt(figures: "Figures") -> Phrase | None:
    """A warning, where the win is within two standard errors of 0."""
    unsure = figures.win_error is None or abs(figures.win) < 2 * figures.win_error
    return Phrase("lab.note.noise") if unsure else None


def over_the_limit(rules: BlackjackRules, ramp: Ramp, unit: int) -> Phrase | None:
    """A warning, where the table would not take the ramp's top bet. `unit` is in chips."""
    if rules.for_points or ramp.top * unit <= rules.stakes.max:
        return None
    return Phrase("lab.note.limit", bet=f"{ramp.top * unit:,}", most=f"{rules.stakes.max:,}")


def count_label(row: "CountRow") -> str:
    """The lowest count that the row takes in, or the highest if it has no lowest."""
    if row.open_below:
        return f"≤{signed(row.last)}"
    return "≥" * row.open_above + signed(row.first)


def bet_label(row: "CountRow", ramp: Ramp) -> str:
    bets = {ramp.units(count) for count in range(row.first, row.last + 1)}
    return "–".join(map(str, sorted({min(bets), max(bets)})))


def _situation(play: IndexPlay) -> Phrase:
    kind, total, up = play.cell
    return Phrase(f"lab.situation.{kind}", total=card_name(total), up=column_words(up))
