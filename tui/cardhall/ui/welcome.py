"""What an invited friend is told and asked on their first visit."""

from cardhall.errors import CardhallError
from cardhall.history.names import LONGEST_NAME, tidy
from cardhall.language import Phrase
from cardhall.ui import navigation as nav
from cardhall.ui.themed_app import ThemedApp
from cardhall.ui.widgets.dialogs import Ask, Tell


def welcome(app: ThemedApp) -> None:
    """The name comes first, so that the last thing seen is how to come back."""
    session, words = app.session, app.look.words

    def read(typed: str) -> str:
        if not (name := tidy(typed)):
            raise CardhallError(Phrase("accounts.no_name"))
        session.check_name(name)
        return name

    def show_password() -> None:
        notice, session.password_notice = session.password_notice, None
        if notice:
            text = f"{words(notice)}\n\n{words('accounts.also_printed')}"
            app.push_screen(Tell(words("accounts.password_title"), text))

    def named(name: str | None) -> None:
        if name:
            app.post_message(nav.ChangeSettings({"name": name}))
        show_password()

    if session.unnamed:
        title, question = words("accounts.welcome"), words("accounts.ask_name")
        app.push_screen(Ask(title, question, read, longest=LONGEST_NAME), named)
    else:
        show_password()
