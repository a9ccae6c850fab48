"""Asks an invited friend for a name, on their first visit."""

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.store.names import LONGEST_NAME, tidy
from cardhall.ui import navigation as nav
from cardhall.ui.themed_app import ThemedApp
from cardhall.ui.widgets.dialogs import Ask


def welcome(app: ThemedApp) -> None:
    session, words = app.session, app.look.words

    def read(typed: str) -> str:
        if not (name := tidy(typed)):
            raise CardhallError(Phrase("accounts.no_name"))
        session.check_name(name)
        return name

    def named(name: str | None) -> None:
        if name:
            app.post_message(nav.ChangeSettings({"name": name}))

    title, question = words("accounts.welcome"), words("accounts.ask_name")
    app.push_screen(Ask(title, question, read, longest=LONGEST_NAME), named)
