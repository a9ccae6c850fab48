"""The questions before a match against bots."""

import asyncio
from functools import partial

from cardhall.protocol import messages as to
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.settings.presets import Preset
from cardhall.store.matches import unfinished_matches
from cardhall.ui import navigation as nav
from cardhall.ui.themed_app import ThemedApp
from cardhall.ui.widgets.choose_preset import ChoosePreset
from cardhall.ui.widgets.dialogs import Choose
from cardhall.ui.widgets.table_setup import TableSetup


async def offer_match(app: ThemedApp, preset: Preset, ask_rules: bool) -> None:
    """An unfinished match comes first."""
    session, words, page = app.session, app.look.words, app.screen

    def start(preset: Preset, options: TableOptions) -> None:
        app.post_message(nav.OpenTable(to.PlayMatch(preset.without_files(), options)))

    def set_up(preset: Preset) -> None:
        if preset.game.seats(preset.rules)[-1] == 1:
            app.tell(words.sentence("match.one_seat"))
            return
        bots = BotChoice(session.habits.bots.seats or 2, session.habits.bots.level)
        usual = TableOptions(bots=bots, hands=10, aids=True)
        title = words("match.against_bots", name=preset.text("name", words))
        TableSetup(title, preset, usual, alone=True).open(page, partial(start, preset))

    async def new_match() -> None:
        if not ask_rules:
            set_up(preset)
            return
        presets = [p for p in await session.library.valid() if p.game.seats(p.rules)[-1] > 1]
        recent = await asyncio.to_thread(session.archive.presets)
        rules = ChoosePreset(words("shared.which_rules"), presets, words, recent, preset.key)
        rules.open(page, lambda chosen: set_up(chosen[0]))

    def chosen(resume: bool) -> None:
        if resume:
            app.post_message(nav.OpenTable(to.ResumeMatch()))
        else:
            page.call_after_refresh(new_match)

    if stored := await asyncio.to_thread(unfinished_matches, session.store, session.hall.me.id):
        going_on = words("match.go_on", name=stored[0].terms.preset.text("name", words))
        choices = [(going_on, True), (words("match.give_up"), False)]
        Choose(words("actions.match"), choices).open(page, chosen)
    else:
        await new_match()
