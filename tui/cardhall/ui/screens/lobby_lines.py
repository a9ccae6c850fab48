"""What stands around the lobby's list: the banner, reminders, the table's rules, and the chat."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from textual.containers import VerticalGroup
from textual.content import Content
from textual.style import Style
from textual.widgets import Static

from cardhall.core.cards import parse_cards
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.protocol.client import HallClient
from cardhall.protocol.presence import who_is_where
from cardhall.session.library import PresetListing
from cardhall.session.session import Session
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import LARGE, MEDIUM, draw_card
from cardhall.ui.drawing.fitted import Fitted, spread, styled, wrapped
from cardhall.ui.drawing.look import Look, UsesLook
from cardhall.ui.drawing.text import first_that_fits, fit, width, wrap
from cardhall.ui.widgets.lobby_list import game_label
from cardhall.ui.widgets.painted import Painted

if TYPE_CHECKING:
    from cardhall.ui.screens.today import Reminder

SIGN = (
    "╭─╴╭─╮┌─╮┌─╮╷ ╷╭─╮╷  ╷  ",
    "│  ├─┤├┬╯│ │├─┤├─┤│  │  ",
    "╰─╴╵ ╵╵╰╴└─╯╵ ╵╵ ╵╰─╴╰─╴",
)
_KEY_NAMES = {"reset_bankroll": "afresh"}


class Banner(Painted):
    def paint(self, canvas: Canvas) -> None:
        _draw_banner(canvas, self.look)


class Today(Static, UsesLook):
    """What is waiting for the player, each a link."""

    reminders: Sequence["Reminder"] = ()

    def relabel(self) -> None:
        self.update(Fitted(self._lay_out), layout=False)

    async def read(self, session: Session, listings: list[PresetListing]) -> None:
        def found() -> "list[Reminder]":
            """Imported here, after the first frame and off the event loop."""
            from cardhall.ui.screens.today import reminders

            return reminders(session, {row.key: row.preset for row in listings})

        self.reminders = await asyncio.to_thread(found)
        self.relabel()

    def _lay_out(self, room: int) -> Content:
        look = self.look
        links = [
            _link(look.key(each.action), look.words(each.says), f"remind({n})", muted=each.done)
            for n, each in enumerate(self.reminders)
        ]
        return _as_many_as_fit(links, "   ", room, least=1)


class Company(VerticalGroup, UsesLook):
    """Who is where in a shared hall, and the end of their talk."""

    def __init__(self, hall: HallClient) -> None:
        self._people, self._chat = Static(id="people"), Static(id="chat")
        super().__init__(self._people, self._chat)
        self._hall = hall

    def relabel(self) -> None:
        self._people.update(Fitted(self._lay_out_people), layout=False)
        self._chat.update(Fitted(self._lay_out_chat), layout=False)

    def _lay_out_people(self, room: int) -> Content:
        words, rows = self.look.words, max(self._people.size.height, 1)
        chat = [f"{self.look.key('lobby_chat')} {words('actions.chat')}"] * (not self.look.large)
        places = " · ".join([*chat, *who_is_where(self._hall.people.values(), words)])
        lines = wrap(places[:1000], room)
        return Content("\n".join([*lines[: rows - 1], fit(" ".join(lines[rows - 1 :]), room)]))

    def _lay_out_chat(self, room: int) -> Content:
        rows = self._chat.size.height
        latest = [row for line in self._hall.chat[-rows:] for row in wrap(line.said, room)]
        return Content("\n".join(latest[-rows:]))


def about_table(
    listing: PresetListing, actions: Mapping[str, Phrase], look: Look, room: int, *, narrow: bool
) -> Content:
    """`actions` are those of the lobby that work on this table, with their labels."""
    words = look.words
    if isinstance(preset := listing.preset, CardhallError):
        return wrapped(preset.say(words), room, "$error")
    links = [
        _link(look.key(_KEY_NAMES.get(action, action)), words(label), action)
        for action, label in actions.items()
    ]
    buttons = _as_many_as_fit(links, "  ", room)
    # The list has room for the whole of a built-in table's description.
    about = preset.text("description", words) if narrow or not preset.built_in else ""
    beside = room - buttons.cell_length - 2
    if listing.unfinished:
        about = first_that_fits(beside, words("lobby.unfinished"), words("lobby.in_play"))
    elif width(about) > beside and (preset.built_in or beside < 24):
        about = ""
    rules = " · ".join([*game_label(preset, words), *map(words, preset.game.summary(preset.rules))])
    if about:
        return spread(room, styled(about), buttons) + "\n" + wrapped(rules, room, "$text-muted")
    first, *rest = wrapped(rules, beside, "$text-muted").split()
    return Content("\n").join([spread(room, first, buttons), *rest])


def _link(key: str, label: str, action: str, *, muted: bool = False) -> Content:
    text = styled(key, "bold $accent") + styled(
        f" {label}" if key else label, "$text-muted" if muted else ""
    )
    return text.stylize(Style.from_meta({"@click": f"screen.{action}"}))


def _as_many_as_fit(parts: list[Content], gap: str, room: int, least: int = 0) -> Content:
    while (line := Content(gap).join(parts)).cell_length > room and len(parts) > least:
        parts = parts[:-1]
    return line


def _draw_banner(canvas: Canvas, look: Look) -> None:
    theme = look.theme
    felt = canvas.frame(theme.outer_border)
    felt.fill(theme.felt)
    size = LARGE if felt.height >= LARGE.height else MEDIUM
    step, top = size.width - 3, (felt.height - size.height) // 2
    margin = felt.width // 16
    for place, card in enumerate(parse_cards("As Kh Qc")):
        draw_card(felt, margin + step * place, top, card, size, theme, covered=place < 2)
    for place, other in enumerate([None, *parse_cards("2d R")]):
        x = felt.width - margin - size.width - step * (2 - place)
        draw_card(felt, x, top, other, size, theme, covered=place < 2, words=look.words)
    middle, y = felt.inset(margin + size.width + 2 * step), (felt.height - 4) // 2
    if look.ascii:
        middle.centre(y + 1, "C A R D H A L L", theme.felt_print, bold=True)
    else:
        gap = " " if middle.width >= 34 else ""
        for row, line in enumerate(SIGN, y):
            letters = gap.join(line[x : x + 3] for x in range(0, len(line), 3))
            middle.centre(row, letters, theme.felt_print, bold=True)
    middle.centre(y + 3 + (felt.height > 6), look.words("lobby.motto"), theme.felt_text)
