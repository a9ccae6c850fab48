"""The questions before a preset is renamed or deleted."""

from cardhall.core.errors import CardhallError
from cardhall.protocol import messages as to
from cardhall.ui import navigation as nav
from cardhall.ui.screens.page import Page
from cardhall.ui.widgets.dialogs import Ask, Tell


def ask_rename(page: Page, key: str, name: str) -> None:
    words = page.look.words

    async def rename(name: str) -> bool:
        page.app.last_preset = await page.session.hall.ask(to.RenamePreset(key, name))
        return True

    ask: Ask[bool] = Ask(words("actions.rename"), words("lobby.ask_rename"), rename, name, 60)
    ask.open(page, bool)


def ask_delete(page: Page, key: str, name: str) -> None:
    words = page.look.words

    async def agreed(_: bool) -> None:
        try:
            await page.session.hall.ask(to.DeletePreset(key))
        except CardhallError as error:
            page.app.post_message(nav.Report(error, words("actions.delete")))

    question = words("lobby.ask_delete", name=name)
    Tell(words("actions.delete"), question, "lobby.delete").open(page, agreed)
