"""Draws one seat's hands, with their totals, stakes and results."""

from cardhall.blackjack.view import BlackjackView, HandView, SeatView
from cardhall.money import CHIP, format_change, format_chips
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import INDEX, LARGE, MEDIUM, SLIM, SMALL, Size, draw_fan, draw_line
from cardhall.ui.look import Look
from cardhall.ui.text import first_that_fits, width
from cardhall.ui.themes import blend, ink_on
from cardhall.ui.widgets.felt import draw_badge

LEAST_COLUMNS = 9
# Casino colours, by what each chip is worth.
_CHIPS = ((1000, "#e0a020"), (500, "#7a3fb0"), (100, "#26262c"), (25, "#2f9e57"), (5, "#cc3333"))


def total_in_words(hand: HandView, look: Look) -> str:
    points, soft = hand.total
    if not points:
        return ""
    if hand.natural:
        return look.words("blackjack_ui.total.natural")
    if None in hand.cards:
        return look.words("blackjack_ui.shows", points="A" if points == 11 and soft else points)
    kind = "bust" if points > 21 else "soft" if soft else "hard"
    return look.words(f"blackjack_ui.total.{kind}", points=points)


def draw_seat(
    canvas: Canvas, view: BlackjackView, place: int, name: str, size: Size, look: Look
) -> None:
    """Side by side; or, split hands of one-line cards, one above another."""
    seat, theme = view.seats[place], look.theme
    active = view.decision.hand if view.decision and view.decision.seat == place else None
    several = len(seat.hands) > 1
    if size == MEDIUM and sum(_needs(seat, size)) > canvas.width + 1:
        size = SLIM
    for number, (hand, area) in enumerate(
        zip(seat.hands, _columns(canvas, seat, size), strict=True)
    ):
        if size == SMALL and several:
            line = canvas.area(0, number, canvas.width, 1)
            words, stake = line.area(0, 0, 9, 1), line.area(line.width - 8, 0, 8, 1)
            draw_line(line.area(10, 0, line.width - 18, 1), hand.cards, theme, centred=False)
        else:
            cards = area if several else canvas
            draw_fan(cards.area(0, 0, cards.width, size.height), hand.cards, size, theme)
            words, stake = (area.area(0, size.height + y, area.width, 1) for y in (0, 1))
        total = total_in_words(hand, look)
        label = total if several else " · ".join(filter(None, (name, total)))
        marked = several and number == active
        _label(
            words,
            first_that_fits(words.width - marked, label, total, str(hand.total.points)),
            marked,
            look,
        )
        _stake(stake, view, hand, 0 if several else seat.insurance, seat.insurance_net, look)
    left = (canvas.width - (size.width + 1) * max(len(seat.hands[0].cards), 2)) // 2 - 10
    if size == LARGE and not several and not view.rules.for_points and left >= 0:
        _chip_stack(canvas.area(left, 0, 6, size.height), seat.staked // CHIP, look)


def draw_neighbour(
    canvas: Canvas, view: BlackjackView, place: int, name: str, size: Size, look: Look
) -> None:
    """Another player's seat: a line of words, and its cards below if there is room."""
    seat, theme = view.seats[place], look.theme
    totals = "/".join("?" if None in h.cards else str(h.total.points or "") for h in seat.hands)
    if seat.net is not None:
        amount = format_change(seat.net) if seat.net else "±0"
    else:
        amount = "" if view.rules.for_points else f"◉{format_chips(seat.staked)}"
    turn = view.decision is not None and view.decision.seat == place
    room = canvas.width - turn
    short = name[: max(room - width(f" {totals} {amount}"), 3)]
    label = first_that_fits(room, f"{name} {totals} {amount}", f"{short} {totals} {amount}".strip())
    _label(canvas, label, turn, look, quiet=True)
    cards = [card for hand in seat.hands for card in hand.cards]
    if canvas.height > 1:
        draw_fan(canvas.below(1), cards, size, theme)


def _needs(seat: SeatView, size: Size) -> list[int]:
    """The columns that each hand takes at its most overlapped, with a gap."""
    return [max(size.width + INDEX * (len(h.cards) - 1), LEAST_COLUMNS) + 1 for h in seat.hands]


def _columns(canvas: Canvas, seat: SeatView, size: Size) -> list[Canvas]:
    """If the hands do not all fit, the longest give way, and are drawn with one-line cards."""
    widths = _needs(seat, size)
    while sum(widths) > canvas.width + 1 and max(widths) > 1:
        widths[widths.index(max(widths))] -= 1
    share = (canvas.width + 1 - sum(widths)) // len(widths)
    x = (canvas.width + 1 - sum(widths) - share * len(widths)) // 2
    return [
        canvas.area(x + sum(widths[:n]) + share * n, 0, wide + share - 1, canvas.height)
        for n, wide in enumerate(widths)
    ]


def _label(area: Canvas, text: str, marked: bool, look: Look, *, quiet: bool = False) -> None:
    theme = look.theme
    if marked:
        text = first_that_fits(area.width, f" ▸ {text} ", f"▸{text}")
        area.centre(0, text, ink_on(theme.accent), theme.accent, bold=True)
    else:
        area.centre(0, text, theme.felt_text, bold=not quiet)


def _stake(
    area: Canvas,
    view: BlackjackView,
    hand: HandView,
    insurance: int,
    insurance_net: int,
    look: Look,
) -> None:
    words = look.words
    if hand.payment:
        result, net, _ = hand.payment
        amount = f" {format_change(net)}" if net and not view.rules.for_points else ""
        key = f"blackjack.result.{result}"
        texts = [words.both(key) + amount, words(key) + amount, amount.strip() or words(key)]
        if insurance:
            insured = words("blackjack_ui.insurance", amount=format_change(insurance_net))
            texts.insert(0, f"{texts[0]} · {insured}")
        draw_badge(area, 0, first_that_fits(area.width, *texts), net, look)
    elif not view.rules.for_points:
        stake = f"◉ {format_chips(hand.stake)}"
        insured = (
            f" · {words('blackjack_ui.insurance', amount=format_chips(insurance))}"
            if insurance
            else ""
        )
        short = f" + {format_chips(insurance)}" if insurance else ""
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
