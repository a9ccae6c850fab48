"""The questions before a match against bots."""

import asyncio
from functools import partial

from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.settings.presets import Preset
from cardhall.ui import navigation as nav
from cardhall.ui.themed_app import ThemedApp
from cardhall.ui.widgets.dialogs import Choose
from cardhall.ui.widgets.table_setup import TableSetup


async def offer_match(app: ThemedApp, preset: Preset) -> None:
    """An unfinished match comes first."""
    hall, guest, words, page = app.session.hall, app.session.guest, app.look.words, app.screen

    def start(options: TableOptions) -> None:
        app.post_message(nav.OpenTable(partial(hall.match_alone, guest, preset, options)))

    def set_up() -> None:
        if preset.game.seats(preset.rules)[-1] == 1:
            app.tell(words("match.one_seat"))
            return
        bots = BotChoice(guest.bots.seats or 2, guest.bots.level)
        usual = TableOptions(bots=bots, hands=10, aids=True)
        title = words("match.against_bots", name=preset.text("name", words))
        TableSetup(title, preset, usual, alone=True).open(page, start)

    def chosen(answer: tuple[bool]) -> None:
        if answer[0]:
            app.post_message(nav.OpenTable(partial(hall.resume_match, guest)))
        else:
            page.call_after_refresh(set_up)

    if stored := await asyncio.to_thread(hall.unfinished_match, guest):
        going_on = words("match.go_on", name=stored.terms.preset.text("name", words))
        choices = [(going_on, True), (words("match.give_up"), False)]
        Choose(words("actions.match"), choices).open(page, chosen)
    else:
        set_up()
