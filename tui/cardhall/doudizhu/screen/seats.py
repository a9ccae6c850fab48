"""Draws what belongs to one seat: its name plate, and what it last played or said."""

from collections.abc import Sequence

from cardhall.core.cards import Card
from cardhall.core.language import Words
from cardhall.core.money import format_change
from cardhall.doudizhu.engine.bidding import BIDS, CALLS, DOUBLES, GRABS, OPENS
from cardhall.doudizhu.engine.events import Turn
from cardhall.doudizhu.engine.plays import PASS
from cardhall.doudizhu.engine.spelling import briefly
from cardhall.doudizhu.engine.view import DouDizhuView
from cardhall.doudizhu.screen.faces import marked
from cardhall.doudizhu.screen.hand import SHORT, STUBBY, draw_backs, draw_run, size_for
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import Size
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import first_that_fits, width
from cardhall.ui.drawing.themes import blend, ink_on
from cardhall.ui.terminal.terminal_type import MANY_COLOURS

# A hand of so many cards is a warning to the others.
FEW = 2
_YES = [move for question in (BIDS, CALLS, GRABS, DOUBLES, OPENS) for move in question[1:]]


def draw_plate(line: Canvas, look: Look, *labels: str, turn: bool, right: bool = False) -> None:
    """The first label that fits, lit while it is that seat's turn."""
    # Where room is short the arrow takes the margin, so a label does not change with the turn.
    margins = (" ▸ ", "▸") if turn else (" ",)
    padded = (f"{margin}{label} " for label in labels for margin in margins)
    text = first_that_fits(line.width, *padded, "▸" * turn + labels[-1])
    face = look.theme.accent if turn else _shadow(look)
    ink = ink_on(face) if turn else look.theme.felt_text
    line.text((line.width - width(text)) * right, 0, text, ink, face, bold=True)


def labels_of(view: DouDizhuView, seat: int, name: str, words: Words, *more: str) -> list[str]:
    """A name with the seat's role, and then ever shorter. The name is the last to be cut."""
    if view.landlord is None:
        return [" · ".join((name, *more)), name]
    landlord = seat == view.landlord
    role = f"★ {words('doudizhu_ui.landlord')}" if landlord else words("doudizhu_ui.peasant")
    short = f"★ {name.partition(' ')[2]}" if landlord else name
    return [" · ".join((name, role, *more)), f"{name} · {role}", short]


def marks_of(view: DouDizhuView, seat: int, words: Words) -> list[str]:
    """What a seat said that holds for the whole game."""
    marks = ["doubled"] * view.doubles[seat]
    marks += ["open"] * (view.stake.open_hand and seat == view.landlord)
    return [words(f"doudizhu_ui.mark.{mark}") for mark in marks]


def draw_count(
    line: Canvas, view: DouDizhuView, seat: int, look: Look, *, backs: bool, right: bool
) -> None:
    """How many cards an opponent holds, with their backs if there is room; then the result."""
    theme, count, marks = look.theme, view.counts[seat], marks_of(view, seat, look.words)
    held = count * (backs and line.width >= 24)
    cards = str(count) if held > FEW else look.words("doudizhu_ui.cards", count=count)
    if view.net and view.landlord is not None:
        face: str | None = look.tone(view.net[seat])
        texts = [format_change(view.net[seat])]
    else:
        face = theme.bad if 0 < count <= FEW and view.phase == "playing" else None
        texts = [" · ".join([cards, *marks[:n]]) for n in (2, 1)]
        texts += [f"{cards} ×2" if view.doubles[seat] else cards, str(count)]
    text = f" {first_that_fits(line.width - held - 2, *texts)} "
    x = line.width - held - width(text) if right else held
    line.text(x, 0, text, ink_on(face) if face else theme.felt_text, face, bold=bool(face))
    draw_backs(line, line.width - held if right else 0, 0, held, look)


def draw_facing(
    area: Canvas, left: Sequence[Card | None], right: Sequence[Card | None], look: Look
) -> int:
    """The opponents' hands at the top of an area, each towards its seat. Gives the rows used."""
    if not (left or right):
        return 0
    rows = min(max((area.height - 1) // 3, 1 + (area.height >= 5)), SHORT.height)
    # The longer hand gets more of the row. Two that would be crushed get a row each.
    split = area.width * (len(left) + 2) // (len(left) + len(right) + 4)
    rooms = split - 1, area.width - split - 1
    stacked = 2 * (len(left) + len(right)) > area.width + 6 and area.height >= 9
    if stacked:
        room = min(max(area.width * 3 // 4, 2 * max(len(left), len(right)) + 4), area.width)
        rows, rooms = min(area.height // 4, STUBBY.height), (room, room)
    size = size_for(rows, look)
    draw_run(area.area(0, 0, rooms[0], size.height), left, size, look, middle=0)
    place = area.area(area.width - rooms[1], size.height * stacked, rooms[1], size.height)
    draw_run(place, right, size, look, middle=place.width)
    return size.height * (1 + stacked)


def draw_turn(
    area: Canvas,
    turn: Turn,
    size: Size,
    look: Look,
    middle: int,
    *,
    stands: bool = True,
    wild: str = "",
) -> None:
    """A play that has been beaten is dimmed."""
    if turn.play:
        draw_run(area, marked(turn.laid, wild), size, look, middle=middle, beaten=not stands)
    else:
        draw_word(area, PASS, look, middle)


def draw_word(area: Canvas, move: str, look: Look, middle: int) -> None:
    """A pass, or an answer before the play. One that raises the stake is bright."""
    theme, roomy = look.theme, area.height >= 3
    said = look.words(briefly(move))
    text = first_that_fits(area.width, *(f"{' ' * n}{said}{' ' * n}" for n in (1 + roomy, 1, 0)))
    face = theme.felt_print if move in _YES else _shadow(look)
    x, y = min(max(middle - width(text) // 2, 0), area.width - width(text)), area.height // 2
    area.text(x, y, text, ink_on(face) if move in _YES else theme.felt_text, face, bold=True)
    if roomy and (look.ascii or look.few_colours):
        area.area(x - (x > 0), y - 1, width(text) + 2, 3).frame(theme.felt_text)
    elif roomy:
        area.text(x, y - 1, "▄" * width(text), face)
        area.text(x, y + 1, "▀" * width(text), face)


def _shadow(look: Look) -> str:
    """A shade of the felt on which its own text reads better still."""
    depth = 0.7 if look.colours == MANY_COLOURS else 0.4
    return blend(look.theme.felt, ink_on(look.theme.felt_text), depth)
