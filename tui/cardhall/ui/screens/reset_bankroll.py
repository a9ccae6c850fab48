"""Starting a bankroll afresh, from the lobby or the table."""

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.core.money import chips, format_chips
from cardhall.protocol import messages as to
from cardhall.settings.presets import Preset
from cardhall.ui import navigation as nav
from cardhall.ui.screens.page import Page


def reset_bankroll_availability(preset: Preset, balance: int | None, staked: bool) -> bool | Phrase:
    if (limits := preset.game.limits(preset.rules)) is None:
        return False
    if staked:
        return Phrase("lobby.staked")
    return balance != chips(limits.bankroll) or Phrase("lobby.fresh_already")


def ask_reset_bankroll(page: Page, preset: Preset, balance: int) -> None:
    from cardhall.ui.widgets.dialogs import Tell

    words, limits = page.look.words, preset.game.limits(preset.rules)
    assert limits is not None
    name, start = preset.text("name", words), format_chips(chips(limits.bankroll))

    async def agreed(_: bool) -> None:
        try:
            await page.session.hall.ask(to.ResetBankroll(preset.without_files()))
        except CardhallError as error:
            page.app.post_message(nav.Report(error))
        else:
            page.app.tell(words("lobby.started_afresh", start=start))

    text = words("lobby.ask_afresh", name=name, balance=format_chips(balance), start=start)
    Tell(words("actions.afresh"), text, "lobby.reset_bankroll").open(page, agreed)
