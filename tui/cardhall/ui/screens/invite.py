"""Shows a code that lets one device in: as a QR code, a link and a command."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from cardhall.core.language import Phrase
from cardhall.core.qr import qr_lines
from cardhall.protocol.accounts import Invite
from cardhall.ui.available_actions import ActionBinding
from cardhall.ui.drawing.fitted import prose
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet


class InviteScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [ActionBinding("enter", "copy", "accounts.copy")]

    place = "form"

    def __init__(self, heading: Phrase, about: Phrase, invite: Invite) -> None:
        super().__init__()
        self._heading, self._about, self._invite = heading, about, invite
        self._link = invite.server.link(invite.code)

    def body(self) -> Iterable[Widget]:
        words, server = self.look.words, self._invite.server
        command = server.how_to_connect(self._invite.code)
        with VerticalScroll(), Container(id="invite"):
            if self._link and self.session.unicode:
                yield Static(Content("\n".join(qr_lines(self._link))), id="qr")
            with Container(id="words"):
                yield Static(prose(words(self._about)))
                if self._link:
                    yield Static(prose(words("accounts.scan")), classes="label")
                    yield Static(Content(self._link), classes="code")
                yield Static(prose(words("accounts.by_ssh")), classes="label")
                yield Static(
                    Content(command if isinstance(command, str) else words(command)), classes="code"
                )
                yield Static(
                    prose(words("accounts.host_key", fingerprint=server.fingerprint)),
                    classes="label",
                )

    def relabel(self) -> None:
        self.title = self.look.words(self._heading)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._link or self._invite.server.command(self._invite.code))
        self.app.tell(self.look.words("accounts.copied"))
