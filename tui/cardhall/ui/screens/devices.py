"""A guest's keys and password: adding one, and removing one."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.protocol import messages as to
from cardhall.protocol.accounts import CODE_MINUTES, Devices
from cardhall.store.accounts import BROWSER_START, Device, devices_of
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import AvailableAction
from cardhall.ui.drawing.blocks import Block, paragraph
from cardhall.ui.drawing.fitted import prose, spread, styled
from cardhall.ui.screens.invite import InviteScreen
from cardhall.ui.screens.page import HallPage
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.dialogs import Tell
from cardhall.ui.widgets.row_list import RowList

Row = Device | Literal["add", "change_password"]


class DeviceList(RowList[Row]):
    def __init__(self, current: str) -> None:
        super().__init__()
        self._current = current

    def heading(self) -> tuple[str, str]:
        return self.look.words("accounts.devices"), ""

    def row_height(self) -> int:
        return 2

    def lay_out(self, row: Row, room: int) -> Content:
        words = self.look.words
        if not isinstance(row, Device):
            about = styled(words(f"accounts.about_{row}"), "$text-muted", room)
            return styled(words(f"accounts.{row}"), "bold $accent", room) + "\n" + about
        note = styled(words("accounts.this_device") * (row.id == self._current), "$accent")
        origin = words("accounts.first_key")
        if row.added is not None:
            time = f"{datetime.fromtimestamp(row.added):%Y-%m-%d %H:%M}"
            origin = words("accounts.added", time=time, address=row.address)
        first = spread(room, styled(words(_label(row)), "bold"), note)
        return first + "\n" + styled(origin, "$text-muted", room)


class DevicesScreen(HallPage):
    """It follows the hall: whoever has just come may be the device that is being added."""

    DEFAULT_CSS = stylesheet(__file__)
    place = "form"

    def __init__(self, devices: Devices) -> None:
        super().__init__()
        self._devices = devices
        self._list = DeviceList(devices.current)
        self._help = Static(id="help")

    def body(self) -> Iterable[Widget]:
        yield from (self._list, self._help)

    def relabel(self) -> None:
        self.title = self.look.words("accounts.devices")
        self._help.update(prose(self.look.words("accounts.help")))
        try:
            rows: list[Row] = [
                "add",
                "change_password",
                *devices_of(self.session.store, self.session.hall.me.id),
            ]
        except CardhallError as error:
            self.request(nav.Report(error))
        else:
            if rows != self._list.rows:
                self._list.set_rows(rows)

    def help_blocks(self) -> list[Block]:
        return [paragraph("accounts.help")]

    def other_actions(self) -> Iterable[AvailableAction]:
        yield AvailableAction("↑↓", Phrase("form.choose"))
        row = self._list.current
        label = "remove" if isinstance(row, Device) else row or "add"
        yield AvailableAction("enter", Phrase(f"accounts.{label}"))

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_actions()

    async def on_row_list_selected(self, message: RowList.Selected) -> None:
        row, devices, words = message.row, self._devices, self.look.words
        if not self.is_active:
            return
        if row == "add":
            await self._carry_out("accounts.add", to.AddDevice())
        elif row == "change_password":
            await self._offer_password()
        elif row.id == devices.current:
            self.explain(Phrase("accounts.in_use"))
        else:
            question = words("accounts.ask_remove", device=_label(row))
            self._confirm("accounts.remove", question, to.RemoveDevice(row.id))

    async def _offer_password(self) -> None:
        devices, words = self._devices, self.look.words
        try:
            new = await self.session.hall.ask(to.ProposePassword())
        except CardhallError as error:
            self.request(nav.Report(error))
            return
        text = f"{words(new.notice(devices.server))}\n\n{words('accounts.ask_password')}"
        self._confirm("accounts.use_password", text, to.UsePassword())

    def _confirm(self, label: str, question: str, act: to.Request[Any]) -> None:
        dialog = Tell(self.look.words(label), question, label)
        dialog.open(self, lambda _: self.call_later(self._carry_out, label, act))

    async def _carry_out(self, label: str, act: to.Request[Any]) -> None:
        try:
            invite = await self.session.hall.ask(act)
        except CardhallError as error:
            self.app.post_message(nav.Report(error))
            return
        self.relabel()
        if invite:
            about = Phrase("accounts.device_code", minutes=CODE_MINUTES)
            self.app.push_screen(InviteScreen(Phrase(label), about, invite))


def _label(device: Device) -> Phrase:
    if device.login:
        return Phrase("accounts.password_for", login=device.login)
    if device.id.startswith(BROWSER_START):
        return Phrase("accounts.browser")
    return Phrase("accounts.key", fingerprint=device.id)
