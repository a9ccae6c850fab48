"""What a host does from the screen. The hall decides whether they may."""

from collections.abc import Iterable, Iterator
from typing import Literal

from textual.content import Content
from textual.widget import Widget

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.protocol import messages as to
from cardhall.protocol.accounts import INVITE_HOURS, Invite, Moderation
from cardhall.settings.presets import Preset
from cardhall.store.accounts import Account, players_of
from cardhall.store.names import LONGEST_NAME
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import AvailableAction
from cardhall.ui.drawing.blocks import Block, paragraph
from cardhall.ui.drawing.fitted import spread, styled
from cardhall.ui.screens.invite import InviteScreen
from cardhall.ui.screens.page import HallPage
from cardhall.ui.themed_app import ThemedApp
from cardhall.ui.widgets.dialogs import Ask, Choose, Tell
from cardhall.ui.widgets.row_list import RowList

Row = tuple[Account, bool] | Literal["invite", "offer"]
"""A player, and whether they are connected."""


def ask_whom_to_invite(app: ThemedApp) -> None:
    words = app.look.words

    async def invite(name: str) -> tuple[str, Invite]:
        return name.strip(), await app.session.hall.ask(to.InviteFriend(name))

    def show(answer: tuple[str, Invite]) -> None:
        name = answer[0] or Phrase("host.a_friend")
        about = Phrase("hosting.send_this", name=name, count=INVITE_HOURS)
        app.push_screen(InviteScreen(Phrase("places.invite.label"), about, answer[1]))

    question: Ask[tuple[str, Invite]] = Ask(
        words("places.invite.label"), words("hosting.ask_name"), invite, longest=LONGEST_NAME
    )
    question.open(app.screen, show)


class HostList(RowList[Row]):
    def heading(self) -> tuple[str, str]:
        return self.look.words("hosting.place.label"), ""

    def lay_out(self, row: Row, room: int) -> Content:
        words = self.look.words
        if isinstance(row, str):
            return styled(words(_LABELS[row]), "bold $accent", room)
        account, here = row
        marks = {
            "host.host": account.host,
            "host.muted": account.muted,
            "host.banned": account.banned,
            "hosting.here": here and not account.banned,
        }
        note = styled(" · ".join(words(mark) for mark, on in marks.items() if on), "$text-muted")
        return spread(room, styled(_name(account), "bold" * here), note)


class HostScreen(HallPage):
    place = "tables"

    def __init__(self) -> None:
        super().__init__()
        self._list = HostList()

    def body(self) -> Iterable[Widget]:
        yield self._list

    def relabel(self) -> None:
        hall = self.session.hall
        self.title = self.look.words("hosting.place.label")
        here = {one.person for one in hall.people.values()}
        try:
            others = [one for one in players_of(self.session.store) if one.id != hall.me.id]
        except CardhallError as error:
            self.request(nav.Report(error))
            return
        players = sorted(((one, one.id in here) for one in others), key=lambda row: not row[1])
        rows: list[Row] = ["invite", "offer", *players]
        if rows != self._list.rows:
            current = _identity(self._list.current)
            same = (n for n, row in enumerate(rows) if _identity(row) == current)
            self._list.set_rows(rows, next(same, 0))

    def help_blocks(self) -> list[Block]:
        return [paragraph("hosting.help")]

    def other_actions(self) -> Iterable[AvailableAction]:
        yield AvailableAction("↑↓", Phrase("form.choose"))
        yield AvailableAction("enter", Phrase("lobby.open"))

    async def on_row_list_selected(self, message: RowList.Selected) -> None:
        words = self.look.words
        if message.row == "invite":
            self.request(nav.InviteFriend())
        elif message.row == "offer":
            await self._choose_preset()
        else:
            account = message.row[0]
            choices = [(words(f"hosting.do.{act}"), act) for act in self._possible(*message.row)]
            Choose(_name(account), choices).open(self, lambda act: self._moderate(account, act))

    def _possible(self, account: Account, here: bool) -> Iterator[Moderation]:
        if account.banned:
            yield "unban"
            return
        yield "unmute" if account.muted else "mute"
        if here:
            yield "kick"
        yield "ban"
        if not self.session.served:
            yield "demote" if account.host else "promote"

    def _moderate(self, account: Account, act: Moderation) -> None:
        words, name = self.look.words, _name(account)

        def go_ahead(_: bool = True) -> None:
            done = Phrase(f"hosting.done.{act}", name=name)
            self.call_later(self._ask, to.Moderate(account.id, act), done)

        if act == "ban":
            question = Tell(name, words("hosting.ask_ban", name=name), "hosting.do.ban")
            self.call_after_refresh(question.open, self, go_ahead)
        else:
            go_ahead()

    async def _choose_preset(self) -> None:
        words = self.look.words
        if not self.session.served:
            self.explain(Phrase("hosting.all_offered"))
            return
        own = [preset for preset in await self.session.library.valid() if not preset.for_everyone]
        if not own:
            self.explain(Phrase("hosting.no_presets", key=self.look.key("edit")))
            return

        def offer(preset: Preset) -> None:
            done = Phrase("hosting.done.offer", name=preset.rules.name)
            self.call_later(self._ask, to.OfferPreset(preset.without_files()), done)

        choices = [(preset.text("name", words), preset) for preset in own]
        Choose(words("hosting.offer"), choices).open(self, offer)

    async def _ask(self, request: to.Request[None], done: Phrase) -> None:
        try:
            await self.session.hall.ask(request)
        except CardhallError as error:
            self.app.post_message(nav.Report(error))
        else:
            self.relabel()
            self.explain(done)


_LABELS = {"invite": "places.invite.label", "offer": "hosting.offer"}


def _name(account: Account) -> str:
    return account.name or f"#{account.id}"


def _identity(row: Row | None) -> object:
    return row[0].id if isinstance(row, tuple) else row
