"""The questions before a bankroll is started afresh, or a preset renamed or deleted."""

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
    words, limits = page.look.words, preset.game.limits(preset.rules)
    assert limits is not None
    name, start = preset.text("name", words), format_chips(chips(limits.bankroll))
    text = words("lobby.ask_afresh", name=name, balance=format_chips(balance), start=start)
    reset = to.ResetBankroll(preset.without_files())
    done = words("lobby.started_afresh", start=start)
    _confirm(page, words("actions.afresh"), text, "lobby.reset_bankroll", reset, done)


def ask_delete(page: Page, key: str, name: str) -> None:
    title, text = page.look.words("actions.delete"), page.look.words("lobby.ask_delete", name=name)
    _confirm(page, title, text, "lobby.delete", to.DeletePreset(key))


def ask_rename(page: Page, key: str, name: str) -> None:
    from cardhall.ui.widgets.dialogs import Ask

    async def rename(name: str) -> None:
        page.app.last_preset = await page.session.hall.ask(to.RenamePreset(key, name))

    words = page.look.words
    ask: Ask[None] = Ask(words("actions.rename"), words("lobby.ask_rename"), rename, name, 60)
    ask.open(page)


def _confirm(
    page: Page,
    title: str,
    text: str,
    button: str,
    request: to.ResetBankroll | to.DeletePreset,
    done: str = "",
) -> None:
    from cardhall.ui.widgets.dialogs import Tell

    async def agreed(_: bool) -> None:
        try:
            await page.session.hall.ask(request)
        except CardhallError as error:
            page.app.post_message(nav.Report(error, title))
        else:
            if done:
                page.app.tell(done)

    Tell(title, text, button).open(page, agreed)
