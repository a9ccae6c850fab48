"""`cardhall odds`, `edge` and `chart`: the exact figures for a blackjack preset."""

import json
import re
from collections.abc import Iterator
from itertools import product

import click

from cardhall.blackjack import coach
from cardhall.blackjack.chart import (
    Cell,
    Chart,
    ChartMove,
    card_name,
    cautions,
    column_kind,
    column_name,
)
from cardhall.blackjack.coach.advice import Advice, answer, described
from cardhall.blackjack.coach.indices import kept_indices
from cardhall.blackjack.coach.side_odds import line_chances, side_bet_edges
from cardhall.blackjack.commands import figures
from cardhall.blackjack.commands.figures import change, faint, heading, percent
from cardhall.blackjack.engine.hand import Move, total
from cardhall.blackjack.engine.legality import Question
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.summary import summary
from cardhall.blackjack.odds.position import Position
from cardhall.blackjack.simulate import lab
from cardhall.core.cards import RANKS, Card, parse_cards
from cardhall.core.columns import columns, pad, width
from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.language import Phrase, Words
from cardhall.plain.command_line import json_option, user_words
from cardhall.settings.folders import Home, canonical

# From the 256-colour cube, which a terminal's theme leaves alone, so black letters always read.
COLOURS = {Move.HIT: 217, Move.STAND: 222, Move.DOUBLE: 114, Move.SPLIT: 117, Move.SURRENDER: 252}
BLACK = 16
LINE_WIDTH = 80
# So many squares fit into a line.
MOST_COLUMNS = 18


@click.command()
@figures.preset_argument
@click.option("--hand", required=True, metavar="CARDS", help='Your cards, such as "T 6".')
@click.option("--up", required=True, metavar="CARD", help="The dealer's up card; both, if exposed.")
@click.option("--seen", default="", metavar="CARDS", help="Other cards seen since the shuffle.")
@json_option
def odds(preset: str, hand: str, up: str, seen: str, as_json: bool) -> None:
    """Print the exact value of each move of a blackjack hand."""
    rules, name = figures.blackjack_preset(preset)
    if example := _hand_of_total(hand):
        raise CardhallError(Phrase("odds.refusal.total", found=quoted(hand), example=example))
    position = described(rules, _cards("--hand", hand), _cards("--up", up), _cards("--seen", seen))
    advice = answer(position)
    early = answer(position, Question.SURRENDER) if position.surrenders_first else None
    insurance = position.insurance if len(position.cards) == 2 else None
    if as_json:
        found = {"best": advice.best, "values": advice.values, "dealer": advice.dealer}
        extras = {
            "bust": advice.bust,
            "insurance": insurance,
            "early_surrender": early and early.values,
        }
        click.echo(json.dumps(found | {k: v for k, v in extras.items() if v is not None}))
        return
    words = user_words()
    asked_first = [faint(words("odds.before_peek")), *_moves(early, words)] if early else []
    peeked = rules.peeks and position.up in (1, 10)
    figures.show(
        [heading(_title(position, name, words))],
        asked_first,
        [] if insurance is None else _insurance(position, insurance, words),
        [faint(words("odds.values_peeked" if peeked else "odds.values")), *_moves(advice, words)],
        [] if advice.bust is None else [words("odds.bust", chance=percent(advice.bust))],
        [faint(words("odds.dealer")), *_dealer(advice, words)],
    )


@click.command()
@figures.preset_argument
@json_option
def edge(preset: str, as_json: bool) -> None:
    """Print the exact house edge of a blackjack preset, and those of its side bets."""
    rules, name = figures.blackjack_preset(preset)
    ev = coach.house_edge(rules)
    if as_json:
        click.echo(json.dumps({"ev": ev, "side_bets": side_bet_edges(rules)}))
        return
    words = user_words()
    unit = "points" if rules.for_points else "chips"
    figures.show(
        _table(rules, name, words),
        [
            _edge(ev, words),
            words(f"odds.edge.{_favoured(ev)}_{unit}", amount=f"{abs(ev) * 1000:,.2f}"),
        ],
        *_side_bets(rules, words),
    )


@click.command()
@figures.preset_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(("text", "svg"), case_sensitive=False),
    default="text",
    help="With svg, a pocket card to print.",
)
@click.option(
    "--system", "system_name", metavar="NAME", help="Put this count's indices on the card."
)
@json_option
def chart(preset: str, form: str, system_name: str | None, as_json: bool) -> None:
    """Print the basic-strategy chart of a blackjack preset."""
    rules, name = figures.blackjack_preset(preset)
    if form == "svg" and as_json:
        raise CardhallError(Phrase("odds.card.not_json"))
    if form == "svg":
        click.echo(_card(rules, name, system_name))
        return
    if system_name is not None:
        raise CardhallError(Phrase("odds.card.only_svg"))
    found = coach.strategy_chart(rules)
    if as_json:
        grids: dict[str, dict[str, dict[str, str]]] = {"hard": {}, "soft": {}, "pair": {}}
        for cell, entry in found.cells.items():
            grids[cell.kind].setdefault(cell.row_name, {})[cell.up_name] = entry.code
        click.echo(json.dumps(grids))
        return
    words = user_words()
    entries = sorted(set(found.cells.values()), key=lambda e: ([*Move].index(e.best), e.code))
    legend = [f"{_square(entry)} {words(f'odds.chart.{entry.code}')}" for entry in entries]
    note = Phrase("odds.chart.note_exposed" if rules.exposed else "odds.chart.note")
    notes = [faint(words(each)) for each in (note, *cautions(rules))]
    figures.show(_table(rules, name, words), *_grids(found, words), legend, notes)


def _card(rules: BlackjackRules, name: str, system_name: str | None) -> bytes:
    from cardhall.blackjack.commands.pocket_card import pocket_card

    counting = None
    if system_name is not None:
        system = figures.counting_system(system_name)
        lab.check_countable(rules)
        counting = system, kept_indices(Home.default().cache, rules, system)
    return pocket_card(rules, name, coach.strategy_chart(rules), counting, user_words())


def _hand_of_total(text: str) -> str | None:
    """Cards that make a total such as "16" or "soft 18". "88" is no total, but a pair."""
    total = re.fullmatch(r"(?:(soft|s)|hard|h)?\s*(\d\d?)", canonical(text))
    if total is None or not 4 <= (points := int(total[2])) <= 21:
        return None
    if points == 21 or (total[1] and points > 11):
        return f"A {RANKS[points - 12]}"
    return f"T {RANKS[points - 11]}" if points > 11 else f"2 {RANKS[points - 3]}"


def _cards(option: str, text: str) -> list[Card]:
    return figures.read_option(option, parse_cards, text)


def _table(rules: BlackjackRules, name: str, words: Words) -> list[str]:
    lines: list[str] = []
    for rule in map(words, summary(rules)):
        if lines and width(longer := f"{lines[-1]} · {rule}") <= LINE_WIDTH:
            lines[-1] = longer
        else:
            lines.append(rule)
    return [heading(name), *map(faint, lines)]


def _title(position: Position, name: str, words: Words) -> str:
    points, soft = total(position.cards)
    cards = " ".join(card.label for card in position.cards)
    key = "odds.title_soft" if soft else "odds.title_hard"
    up = " ".join(card.label for card in position.up_cards)
    return words(key, name=name, cards=cards, total=points, up=up)


def _favoured(ev: float) -> str:
    return "house" if ev <= 0 else "player"


def _edge(ev: float, words: Words) -> str:
    return words(f"odds.edge.{_favoured(ev)}", edge=heading(percent(abs(ev), 4)))


def _side_bets(rules: BlackjackRules, words: Words) -> Iterator[list[str]]:
    for bet, ev in zip(rules.offered.values(), side_bet_edges(rules).values(), strict=True):
        rows = [
            (f"  {plain(line.name)}", line.pays, percent(chance, 4))
            for line, chance in zip(bet.lines, line_chances(rules, bet), strict=True)
        ]
        yield [f"{heading(plain(bet.name))} · {_edge(ev, words)}", *columns(rows, "<>>")]


def _moves(advice: Advice, words: Words) -> list[str]:
    rows = []
    for move in sorted(advice.values, key=lambda m: (m is not advice.best, -advice.values[m])):
        name, value = words(f"blackjack.move.{move}"), advice.values[move]
        if move is advice.best:
            rows.append((heading(f"▸ {name}"), change(value, 2), heading(words("odds.best"))))
        else:
            cost = percent(advice.values[advice.best] - value, 2)
            rows.append((f"  {name}", change(value, 2), faint(words("odds.cost", cost=cost))))
    return columns(rows, "<><")


def _insurance(position: Position, gain: float, words: Words) -> list[str]:
    key = "odds.insure" if gain > 0 else "odds.do_not_insure"
    return [words(key, value=change(gain, 2), tens=percent(position.hidden_natural))]


def _dealer(advice: Advice, words: Words) -> list[str]:
    names = {"natural": words("blackjack.log.blackjack"), "bust": words("blackjack.log.bust")}
    rows = [
        (f"  {names.get(end, end)}", percent(chance), figures.bar(chance, 50, "cyan"))
        for end, chance in advice.dealer.items()
    ]
    return columns(rows, "<><")


def _grids(found: Chart, words: Words) -> Iterator[list[str]]:
    titles = {cell.kind: words(f"odds.chart.{cell.kind}") for cell in found.cells}
    margin = max(5, *map(width, titles.values())) + 1
    for ups, (kind, title) in product(found.column_groups(MOST_COLUMNS), titles.items()):
        shown = column_kind(ups[0])
        lines = [] if shown == "up" else [" " * (margin + 1) + words(f"odds.chart.dealer_{shown}")]
        names = "".join(f"{column_name(up):^4}" for up in ups)
        lines.append(heading(pad(title, margin) + names))
        for points in dict.fromkeys(cell.total for cell in found.cells if cell.kind == kind):
            label = f"{card_name(points)}-{card_name(points)}" if kind == "pair" else str(points)
            squares = (_square(found.cells[Cell(kind, points, up)]) for up in ups)
            lines.append(f"{label:>{margin - 1}} {''.join(squares)}")
        yield lines


def _square(entry: ChartMove) -> str:
    return click.style(f"{entry.code:^4}", fg=BLACK, bg=COLOURS[entry.best])
