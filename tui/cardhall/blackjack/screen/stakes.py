"""Draws what is on a hand and beside it, and what came of each."""

from itertools import compress

from cardhall.blackjack.engine.events import Result
from cardhall.blackjack.engine.view import BlackjackView, HandView, SeatView, SideBetView
from cardhall.core.language import Phrase, named
from cardhall.core.money import format_change, format_chips
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import first_that_fits, width
from cardhall.ui.drawing.themes import blend, ink_on
from cardhall.ui.widgets.felt import draw_badge
from cardhall.ui.widgets.pending_wager import Place

# Casino colours, by what each chip is worth.
_CHIPS = ((1000, "#e0a020"), (500, "#7a3fb0"), (100, "#26262c"), (25, "#2f9e57"), (5, "#cc3333"))


def draw_stake(area: Canvas, view: BlackjackView, seat: SeatView, number: int, look: Look) -> None:
    """A hand's stake, and at the end its result. The seat's insurance goes with its first hand."""
    words, hand = look.words, seat.hands[number]
    insurance = 0 if number else seat.insurance
    if hand.payment:
        net, result = hand.payment.net, _result(hand)
        amount = f" {format_change(net)}" if net and not view.rules.for_points else ""
        texts = [words.both(result) + amount, words(result) + amount]
        if insurance:
            insured = words("blackjack_ui.insurance", amount=format_change(seat.insurance_net))
            texts.insert(0, f"{texts[0]} · {insured}")
        briefest = f"★{amount}" if hand.payment.bonus else amount.strip() or "±0"
        texts += [words(result)] if view.rules.for_points else [briefest, amount.strip() or "0"]
        draw_badge(area, 0, first_that_fits(area.width, *texts), net, look)
    elif not view.rules.for_points:
        ink = look.theme.accent if hand.house_stake else look.theme.felt_print
        area.centre(0, first_that_fits(area.width, *_stake_forms(hand, insurance, look)), ink)


def _stake_forms(hand: HandView, insurance: int, look: Look) -> list[str]:
    """From the longest to the briefest."""
    own, house, half = map(format_chips, (hand.stake, hand.house_stake, insurance))
    free = f"✦ {look.words('blackjack_ui.free', amount=house)}"
    insured = f"· {look.words('blackjack_ui.insurance', amount=half)}"
    forms = [
        (f"◉ {own}", free, insured),
        (f"◉ {own}", free, f"+ {half}"),
        (f"◉{own}", f"✦{house}", f"+{half}"),
    ]
    staked = hand.stake, hand.house_stake, insurance
    texts = [" ".join(compress(form, staked)) for form in forms]
    return [*texts, texts[-1].replace(" ", "")]


def _result(hand: HandView) -> Phrase:
    assert hand.payment is not None
    result, net, bonus = hand.payment
    if bonus:
        return named(bonus.name)
    returned = hand.stake and not net and result in (Result.BUST, Result.DEALER_BLACKJACK)
    return Phrase("blackjack_ui.returned" if returned else f"blackjack.result.{result}")


def draw_side_bets(area: Canvas, view: BlackjackView, place: int, look: Look) -> None:
    """A seat's side bets on one line. Those not placed show where chips could go."""
    theme, placed = look.theme, view.seats[place].side_bets
    names = {key: look.words(named(bet.name)) for key, bet in view.rules.offered.items()}
    forms = {key: _side_bet_forms(name, placed.get(key), look) for key, name in names.items()}
    for form in range(4):
        labels = {key: texts[form] for key, texts in forms.items() if texts[form]}
        if (wide := sum(width(label) + 1 for label in labels.values()) - 1) <= area.width:
            break
    x = max((area.width - wide) // 2, 0)
    for key, label in labels.items():
        part = area.area(x, 0, width(label), 1)
        if (bet := placed.get(key)) and bet.payment and bet.payment.line:
            part.text(0, 0, label, ink_on(theme.good), theme.good, bold=True)
        else:
            ink = theme.felt_text if bet else blend(theme.felt, theme.felt_print, 0.7)
            part.text(0, 0, label, ink, blend(theme.felt, "#000000", 0.2))
        if place in view.mine:
            part.spot(Place(view.mine.index(place), key))
        x += part.width + 1


def _side_bet_forms(name: str, bet: SideBetView | None, look: Look) -> tuple[str, str, str, str]:
    """From the longest to the briefest."""
    if bet is None:
        return f" ○ {name} ", f" ○ {name} ", f"○{initials(name)}", ""
    amount = format_change(bet.payment.net) if bet.payment else f"◉{format_chips(bet.stake)}"
    line = look.words(named(bet.payment.line.name)) if bet.payment and bet.payment.line else ""
    whole = f" {name}: {line} {amount} " if line else f" {name} {amount} "
    return whole, f" {line or name} {amount} ", f"{initials(name)} {amount}", amount


def initials(name: str) -> str:
    """PP for Perfect Pairs. A name of one word is cut to four cells or so."""
    parts = name.split()
    if parts[1:]:
        return "".join(part[0] for part in parts[:3]).upper()
    return name[:4] if name.isascii() else name[:2]


def draw_chip_stack(area: Canvas, amount: int, look: Look) -> None:
    y = area.height - 1
    for worth, colour in (*_CHIPS, (1, "#e8e8e8")):
        count, amount = divmod(amount, worth)
        edge, stripe = blend(colour, "#000000", 0.5), blend(colour, look.theme.card_face, 0.8)
        for _ in range(min(count, area.height)):
            area.text(0, y, "▁▁▁▁▁▁", edge, colour)
            for x in (1, 4):
                area.text(x, y, "▁", edge, stripe)
            y -= 1
