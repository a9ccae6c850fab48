"""Draws one seat's hands, with their totals, stakes and results."""

from cardhall.blackjack.view import HandView, SeatView, View
from cardhall.money import spell, spell_change
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import INDEX, LARGE, SMALL, Size, draw_fan, draw_line
from cardhall.ui.look import Look
from cardhall.ui.text import first_that_fits, width
from cardhall.ui.themes import blend, ink_on
from cardhall.ui.widgets.felt import draw_badge

# Casino colours, by what each chip is worth.
_CHIPS = ((1000, "#e0a020"), (500, "#7a3fb0"), (100, "#26262c"), (25, "#2f9e57"), (5, "#cc3333"))


def total_in_words(hand: HandView, look: Look) -> str:
    points, soft = hand.total
    if not points:
        return ""
    if hand.natural:
        return look.words("blackjack.title")
    if None in hand.cards:
        return look.words("twentyone.shows", points=points)
    kind = "bust" if points > 21 else "soft" if soft else "hard"
    return look.words(f"twentyone.total.{kind}", points=points)


def draw_seat(canvas: Canvas, view: View, place: int, name: str, size: Size, look: Look) -> None:
    """Side by side; or, with one-line cards, one above another."""
    seat = view.seats[place]
    active = view.decision.hand if view.decision and view.decision.seat == place else None
    several = len(seat.hands) > 1
    areas = _rows(canvas, seat) if size == SMALL else _columns(canvas, seat, size)
    for number, (hand, area) in enumerate(zip(seat.hands, areas, strict=True)):
        total = total_in_words(hand, look)
        label = total if several else " · ".join(filter(None, (name, total)))
        marked = several and number == active
        if size == SMALL:
            draw_line(area.area(0, 0, area.width, area.height - 1), hand.cards, look.theme)
            middle = area.width // 2 + 1
            left = area.area(0, area.height - 1, middle, 1)
            right = area.area(middle, area.height - 1, area.width - middle, 1)
        else:
            draw_fan(area.area(0, 0, area.width, size.height), hand.cards, size, look.theme)
            left, right = (area.area(0, size.height + y, area.width, 1) for y in (0, 1))
        _label(left, first_that_fits(left.width - marked, label, total), marked, look)
        _stake(right, view, hand, 0 if several else seat.insurance, seat.insurance_net, look)
    if size == LARGE and not several and not view.rules.for_points and len(seat.hands[0].cards) < 5:
        _chip_stack(
            canvas.area(canvas.width // 2 - 36, 0, 6, size.height), seat.staked // 100, look
        )


def draw_neighbour(
    canvas: Canvas, view: View, place: int, name: str, size: Size, look: Look
) -> None:
    """Another player's seat: a line of words, and its cards below if there is room."""
    seat, theme = view.seats[place], look.theme
    totals = "/".join("?" if None in h.cards else str(h.total.points or "") for h in seat.hands)
    if seat.net is not None:
        amount = spell_change(seat.net) if seat.net else "±0"
    else:
        amount = "" if view.rules.for_points else f"◉{spell(seat.staked)}"
    turn = view.decision is not None and view.decision.seat == place
    room = canvas.width - turn
    short = name[: max(room - width(f" {totals} {amount}"), 3)]
    label = first_that_fits(room, f"{name} {totals} {amount}", f"{short} {totals} {amount}".strip())
    _label(canvas, label, turn, look, quiet=True)
    cards = [card for hand in seat.hands for card in hand.cards]
    if canvas.height > 1:
        draw_fan(canvas.below(1), cards, size, theme)


def _columns(canvas: Canvas, seat: SeatView, size: Size) -> list[Canvas]:
    """Each hand gets room for its label, and a share of the rest by how many cards it holds."""
    needs = [max(size.width + INDEX * (len(hand.cards) - 1), 12) + 1 for hand in seat.hands]
    spare = canvas.width - sum(needs)
    if spare >= 0:
        widths = [need + spare // len(needs) for need in needs]
    else:
        least = min(12, canvas.width // len(needs))
        rest, wanted = canvas.width - least * len(needs), sum(needs) - least * len(needs)
        widths = [least + rest * (need - least) // wanted for need in needs]
    x = (canvas.width - sum(widths)) // 2
    return [
        canvas.area(x + sum(widths[:n]), 0, wide - (len(needs) > 1), canvas.height)
        for n, wide in enumerate(widths)
    ]


def _rows(canvas: Canvas, seat: SeatView) -> list[Canvas]:
    return [canvas.area(0, 2 * n, canvas.width, 2) for n in range(len(seat.hands))]


def _label(area: Canvas, text: str, marked: bool, look: Look, *, quiet: bool = False) -> None:
    theme = look.theme
    if marked:
        text = first_that_fits(area.width, f" ▸ {text} ", f"▸{text}")
        area.centre(0, text, ink_on(theme.accent), theme.accent, bold=True)
    else:
        area.centre(0, text, theme.felt_text, bold=not quiet)


def _stake(
    area: Canvas, view: View, hand: HandView, insurance: int, insurance_net: int, look: Look
) -> None:
    words = look.words
    if hand.payment:
        result, net = hand.payment
        amount = f" {spell_change(net)}" if net and not view.rules.for_points else ""
        key = f"blackjack.result.{result}"
        texts = [words.both(key) + amount, words(key) + amount, amount.strip() or words(key)]
        if insurance:
            insured = words("twentyone.insurance", amount=spell_change(insurance_net))
            texts.insert(0, f"{texts[0]} · {insured}")
        draw_badge(area, 0, first_that_fits(area.width, *texts), net, look)
    elif not view.rules.for_points:
        stake = f"◉ {spell(hand.stake)}"
        insured = f" · {words('twentyone.insurance', amount=spell(insurance))}" if insurance else ""
        short = f" + {spell(insurance)}" if insurance else ""
        area.centre(
            0, first_that_fits(area.width, stake + insured, stake + short), look.theme.felt_print
        )


def _chip_stack(area: Canvas, amount: int, look: Look) -> None:
    y = area.height - 1
    for worth, colour in (*_CHIPS, (1, "#e8e8e8")):
        count, amount = divmod(amount, worth)
        for _ in range(min(count, area.height)):
            area.text(0, y, "▁▁▁▁▁▁", blend(colour, "#000000", 0.5), colour)
            for x in (1, 4):
                area.text(
                    x,
                    y,
                    "▁",
                    blend(colour, "#000000", 0.5),
                    blend(colour, look.theme.card_face, 0.8),
                )
            y -= 1
