"""The lobby: each game's tables, and the places for friends, for learning and for the past."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.reactive import var
from textual.widget import Widget
from textual.widgets import Static

from cardhall.core.errors import CardhallError
from cardhall.core.games import GAMES
from cardhall.core.language import Phrase
from cardhall.protocol import messages as to
from cardhall.protocol.presence import who_is_where
from cardhall.session.library import PresetListing
from cardhall.session.session import Session
from cardhall.settings.keys import Value
from cardhall.settings.presets import Preset
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.destinations import ACTIVITY_ACTIONS, Destination, destinations
from cardhall.ui.drawing.banner import draw_banner
from cardhall.ui.drawing.blocks import Block
from cardhall.ui.drawing.fitted import Fitted, prose, wrapped
from cardhall.ui.game_ui import game_ui
from cardhall.ui.screens.lobby_lines import about_table, chat_lines, reminder_line
from cardhall.ui.screens.page import Page
from cardhall.ui.screens.reset_bankroll import ask_reset_bankroll, reset_bankroll_availability
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.lobby_list import TABS, LobbyList, Row
from cardhall.ui.widgets.picture import Picture
from cardhall.ui.widgets.row_list import RowList

if TYPE_CHECKING:
    from cardhall.ui.screens.today import Reminder


class Lobby(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("enter", "play", "lobby.play"),
        rebindable("previous_place", "turn(-1)", listed=False, priority=True),
        rebindable("next_place", "turn(1)", listed=False, priority=True),
        Binding("tab", "turn(1)", show=False, priority=True),
        rebindable("tables", "go('tables')"),
        rebindable("edit"),
        rebindable("settings"),
        rebindable("lobby_chat", "chat", "actions.chat", listed=False),
        *(
            rebindable(name, f"go('{name}')", listed=False)
            for name in ("daily", "match", "history", *ACTIVITY_ACTIONS)
        ),
        rebindable("bots", listed=False),
        rebindable("rename", listed=False),
        rebindable("delete", listed=False),
        rebindable("afresh", "reset_bankroll", listed=False),
        rebindable("quit"),
    ]

    place = "lobby"
    listings: var[list[PresetListing]] = var(list, init=False)

    class HallChanged(Message, bubble=False):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Lobby.HallChanged)

    def __init__(self, listings: list[PresetListing]) -> None:
        super().__init__()
        self.set_reactive(Lobby.listings, listings)
        self._list = LobbyList()
        self._today = Static(id="today")
        self._reminders: list[Reminder] = []
        self._last_chosen = min(listings, key=_place_in_list)
        self._about, self._company = Static(id="about"), Static(id="company")
        self._chat = Static(id="chat")
        self._balances: object = None
        self._version: object = None

    @property
    def _chosen(self) -> PresetListing:
        """The table under the cursor, or that was last under it."""
        row = self._list.current
        return row if isinstance(row, PresetListing) else self._last_chosen

    @property
    def preset(self) -> Preset | None:
        return self._chosen.preset if isinstance(self._chosen.preset, Preset) else None

    def body(self) -> Iterable[Widget]:
        yield Picture(lambda canvas, picture: draw_banner(canvas, picture.look), id="banner")
        yield self._today
        yield self._list
        yield self._about
        if self.session.hall.shared:
            yield from (self._company, self._chat)

    def relabel(self) -> None:
        hall, words = self.session.hall, self.look.words
        status = [f"{hall.me.avatar} {hall.me.name}"] if hall.me.name else []
        if hall.shared:
            people, tables = (
                len({hall.me.id, *(one.person for one in hall.people.values())}),
                len(hall.tables),
            )
            status.append(words("lobby.company", people=people, tables=tables))
            chat = f"{self.look.key('lobby_chat')} {words('actions.chat')}"
            places = " · ".join([chat, *who_is_where(hall.people.values(), words)])
            self._company.update(prose(places[:1000]), layout=False)
            self.set_class(bool(hall.chat), "-talking")
            self._chat.update(Fitted(self._lay_out_chat), layout=False)
        self.status = tuple(status)
        self._today.update(Fitted(self._lay_out_today), layout=False)
        self._about.update(Fitted(self._lay_out_about), layout=False)

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        preset, listing = self.preset, self._chosen
        match action:
            case "back":
                return False
            case "chat" | "go" if parameters in ((), ("tables",)):
                return self.session.hall.shared
            case "edit" | "rename" | "delete" | "reset_bankroll" | "bots" if (
                self._list.tab not in GAMES
            ):
                return False
            case "rename" | "delete":
                return not (preset and preset.for_everyone) or Phrase("lobby.not_own")
            case "reset_bankroll":
                return preset is not None and reset_bankroll_availability(
                    preset, listing.balance, listing.unfinished
                )
            case "bots":
                return self._next_bots() is not None
        return super().availability(action)

    def describe(self, action: AvailableAction) -> AvailableAction:
        opens = action.label.key == "lobby.play" and self._list.tab not in GAMES
        return replace(action, label=Phrase("lobby.open")) if opens else action

    def other_actions(self) -> Iterable[AvailableAction]:
        yield AvailableAction(
            self.look.key("previous_place") + self.look.key("next_place"), Phrase("lobby.places")
        )

    def help_blocks(self) -> list[Block]:
        rules = self.preset.rules if self.preset else None
        return [*super().help_blocks(), *(game_ui(rules.game).help_blocks(rules) if rules else ())]

    def action_quit(self) -> None:
        self.app.exit()

    def action_play(self) -> None:
        self._list.action_select()

    def action_turn(self, steps: int) -> None:
        self.action_show(TABS[(TABS.index(self._list.tab) + steps) % len(TABS)])

    def action_show(self, tab: str) -> None:
        self._show(tab, self._chosen)

    def action_go(self, action: str) -> None:
        """Drills that are due are those of their own table."""
        due = [
            each.request for each in self._reminders if each.action == action in ACTIVITY_ACTIONS
        ]
        usual = (each for place in self._destinations().values() for each in place)
        self.request([*due, *(each.request for each in usual if each.action == action)][0])

    def action_remind(self, number: int) -> None:
        self.request(self._reminders[number].request)

    def action_chat(self) -> None:
        from cardhall.ui.widgets.talk import Talk

        async def say(text: str) -> None:
            await self.session.hall.ask(to.SayInLobby(text))

        Talk(say).open(self, bool)

    def action_edit(self) -> None:
        self.request(nav.OpenEditor(self.preset or self.session.presets.broken(self._chosen.key)))

    def action_rename(self) -> None:
        from cardhall.ui.screens.own_presets import ask_rename

        ask_rename(
            self, self._chosen.key, self.preset.rules.name if self.preset else self._chosen.key
        )

    def action_delete(self) -> None:
        from cardhall.ui.screens.own_presets import ask_delete

        ask_delete(
            self, self._chosen.key, self.preset.rules.name if self.preset else self._chosen.key
        )

    def action_reset_bankroll(self) -> None:
        if self.preset:
            ask_reset_bankroll(self, self.preset, self._chosen.balance or 0)

    def action_settings(self) -> None:
        self.request(nav.OpenSettings())

    def action_bots(self) -> None:
        if bots := self._next_bots():
            self.request(nav.ChangeSettings(bots[1]))

    def watch_listings(self, listings: list[PresetListing]) -> None:
        wanted, self.app.last_preset = self.app.last_preset or self._chosen.key, None
        chosen = min(listings, key=lambda row: (row.key != wanted, _place_in_list(row)))
        if (tab := self._list.tab) in GAMES:
            self._show(
                chosen.preset.rules.game if isinstance(chosen.preset, Preset) else tab, chosen
            )
        else:
            self._last_chosen = chosen

    def on_mount(self) -> None:
        self.session.hall.listeners.append(self._hall_changed)
        self.watch_listings(self.listings)

    def on_unmount(self) -> None:
        self.session.hall.listeners.remove(self._hall_changed)

    def on_screen_resume(self) -> None:
        if self.is_active:
            self.relabel()
            in_background(self, "listings", partial(self._update, self._balances is not None))

    def on_screen_suspend(self) -> None:
        self.workers.cancel_node(self)

    def on_lobby_hall_changed(self) -> None:
        if not self.is_current:
            return
        self.relabel()
        with suppress(CardhallError):
            other_presets = self.session.presets.version != self._version
            if other_presets or self.session.archive.balances() != self._balances:
                in_background(self, "listings", partial(self._update, True))

    def on_option_list_option_highlighted(self) -> None:
        self._about.update(Fitted(self._lay_out_about), layout=False)
        self.refresh_actions()

    async def on_row_list_selected(self, message: RowList.Selected) -> None:
        if isinstance(message.row, Destination):
            self.request(message.row.request)
            return
        try:
            self.request(nav.Sit(await self.session.library.load(message.row.key)))
        except CardhallError as error:
            self.request(nav.Report(error))

    def _show(self, tab: str, chosen: PresetListing) -> None:
        self._list.tab, self._last_chosen = tab, chosen
        rows = self._rows()
        keys = [row.key if isinstance(row, PresetListing) else "" for row in rows]
        self._list.set_rows(rows, keys.index(chosen.key) if chosen.key in keys else 0)
        self.on_option_list_option_highlighted()

    def _rows(self) -> Sequence[Row]:
        """A broken preset may be of any game."""
        if (tab := self._list.tab) not in GAMES:
            return self._destinations()[tab]
        rows = sorted(self.listings, key=_place_in_list)
        return [r for r in rows if not isinstance(r.preset, Preset) or r.preset.rules.game == tab]

    def _destinations(self) -> dict[str, list[Destination]]:
        sound = (row.preset for row in self.listings if isinstance(row.preset, Preset))
        return destinations(self.session, self.preset or next(sound))

    def _hall_changed(self) -> None:
        self.post_message(self.HallChanged())

    async def _update(self, reread: bool) -> None:
        """Read the presets, then work out the house edges that the store does not have."""
        session = self.session
        self._balances, self._version = session.archive.balances(), session.presets.version
        if reread:
            self.set_reactive(Lobby.listings, await session.library.listings(session.archive))
            self.mutate_reactive(Lobby.listings)
        self._reminders = await asyncio.to_thread(_reminders, session, self.listings)
        self._today.update(Fitted(self._lay_out_today), layout=False)
        for listing in self.listings:
            if not isinstance(preset := listing.preset, Preset) or listing.edge is not None:
                continue
            if (edge := await session.in_bulk(partial(preset.game.edge, preset.rules))) is not None:
                found = replace(listing, edge=edge)
                self.listings = [found if row is listing else row for row in self.listings]
                # The figure is on the screen; a store that cannot keep it will say so at the table.
                with suppress(CardhallError):
                    await session.hall.ask(to.SaveEdge(preset.rules, edge))

    def _next_bots(self) -> tuple[Phrase, dict[str, Value]] | None:
        """The bots that this table would have, and the change of settings that comes next."""
        if (preset := self.preset) is None:
            return None
        bots = self.session.preferences.bots
        seats, levels = preset.game.seats(preset.rules), preset.game.bot_levels
        if len(levels) > 1:
            level = bots.level if bots.level in levels else levels[-1]
            following = levels[(levels.index(level) + 1) % len(levels)]
            label = Phrase("lobby.level", level=Phrase(f"form.value.{level}"))
            return label, {"bots.level": following}
        more: dict[str, Value] = {"bots.seats": (bots.seats + 1) % len(seats)}
        return (Phrase("lobby.bots", count=bots.seats), more) if len(seats) > 1 else None

    def _lay_out_chat(self, room: int) -> Content:
        return chat_lines(self.session.hall.chat, self._chat.size.height, room)

    def _lay_out_today(self, room: int) -> Content:
        return reminder_line(self._reminders, self.look, room)

    def _lay_out_about(self, room: int) -> Content:
        row, narrow = self._list.current, self.has_class("-narrow")
        if not isinstance(row, PresetListing):
            return wrapped(self.look.words(row.says("about")) if row and narrow else "", room)
        labels = {"bots": bots[0]} if (bots := self._next_bots()) else {}
        for action in ("reset_bankroll", "delete", "rename"):
            if self.availability(action) is True:
                labels = {action: Phrase(f"lobby.{action}")} | labels
        if "rename" in labels:
            labels = {"edit": Phrase("actions.edit")} | labels
        return about_table(row, labels, self.look, room, narrow=narrow)


def _reminders(session: Session, listings: list[PresetListing]) -> "list[Reminder]":
    """Imported here, after the first frame and off the event loop."""
    from cardhall.ui.screens.today import reminders

    return reminders(session, {row.key: row.preset for row in listings})


def _place_in_list(listing: PresetListing) -> tuple[int, ...]:
    """The last one played, the host's, the person's own, the built-in, and then the broken."""
    preset = listing.preset
    if not isinstance(preset, Preset):
        return (2,)
    for_points = preset.game.limits(preset.rules) is None
    return (
        not listing.latest,
        not preset.hosted,
        preset.built_in,
        GAMES.index(preset.rules.game),
        for_points,
    )
