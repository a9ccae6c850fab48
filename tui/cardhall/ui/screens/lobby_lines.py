"""The lines around the lobby's list: reminders, the chosen table's rules, and the chat."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from textual.content import Content
from textual.style import Style

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.protocol.snapshots import ChatLine
from cardhall.session.library import PresetListing
from cardhall.ui.drawing.fitted import spread, styled, wrapped
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import first_that_fits, width, wrap

if TYPE_CHECKING:
    from cardhall.ui.screens.today import Reminder

_KEY_NAMES = {"reset_bankroll": "afresh"}


def chat_lines(chat: Sequence[ChatLine], rows: int, room: int) -> Content:
    """The end of the talk, as much as there is room for."""
    latest = [row for line in chat[-rows:] for row in wrap(line.said, room)]
    return Content("\n".join(latest[-rows:]))


def reminder_line(reminders: Sequence["Reminder"], look: Look, room: int) -> Content:
    links = [
        _link(look.key(each.action), look.words(each.says), f"remind({n})", muted=each.done)
        for n, each in enumerate(reminders)
    ]
    return _as_many_as_fit(links, "   ", room, least=1)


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
    rules = " · ".join(map(words, preset.game.summary(preset.rules)))
    if about:
        return spread(room, styled(about), buttons) + "\n" + wrapped(rules, room, "$text-muted")
    first, *rest = wrapped(rules, beside, "$text-muted").split()
    return Content("\n").join([spread(room, first, buttons), *rest])


def _link(key: str, label: str, action: str, *, muted: bool = False) -> Content:
    text = styled(key, "bold $accent") + styled(f" {label}", "$text-muted" if muted else "")
    return text.stylize(Style.from_meta({"@click": f"screen.{action}"}))


def _as_many_as_fit(parts: list[Content], gap: str, room: int, least: int = 0) -> Content:
    while (line := Content(gap).join(parts)).cell_length > room and len(parts) > least:
        parts = parts[:-1]
    return line
