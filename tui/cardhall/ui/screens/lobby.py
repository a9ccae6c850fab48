"""The lobby: the tables, and the places for friends, for learning and for the past."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.protocol import messages as to
from cardhall.session.library import PresetListing
from cardhall.settings.keys import Value
from cardhall.settings.presets import Preset
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.destinations import ACTIVITY_ACTIONS, Destination
from cardhall.ui.drawing.blocks import Block
from cardhall.ui.drawing.fitted import Fitted, wrapped
from cardhall.ui.game_ui import game_ui
from cardhall.ui.screens.lobby_lines import Banner, Company, Today, about_table
from cardhall.ui.screens.page import HallPage
from cardhall.ui.screens.preset_questions import (
    ask_delete,
    ask_rename,
    ask_reset_bankroll,
    reset_bankroll_availability,
)
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.lobby_list import TABS, LobbyList, Tabs
from cardhall.ui.widgets.row_list import RowList


class Lobby(HallPage):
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

    def __init__(self, listings: list[PresetListing]) -> None:
        super().__init__()
        self._list = LobbyList(self.session, listings)
        self._tabs, self._today, self._about = Tabs(), Today(), Static(id="about")
        self._balances: object = None
        self._version: object = None

    @property
    def preset(self) -> Preset | None:
        return self._list.preset

    def body(self) -> Iterable[Widget]:
        yield from (Banner(), self._today, self._tabs, self._list, self._about)
        if self.session.hall.shared:
            yield Company(self.session.hall)

    def relabel(self) -> None:
        hall, words = self.session.hall, self.look.words
        status = [f"{hall.me.avatar} {hall.me.name}"] if hall.me.name else []
        if hall.shared:
            people = {hall.me.id, *(one.person for one in hall.people.values())}
            status.append(words("lobby.company", people=len(people), tables=len(hall.tables)))
            self.set_class(bool(hall.chat), "-talking")
            self.query_one(Company).relabel()
            self._list.follow_hall()
        self.status = tuple(status)
        self._today.relabel()
        self._about.update(Fitted(self._lay_out_about), layout=False)

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        preset, listing = self.preset, self._list.chosen
        match action:
            case "back":
                return False
            case "chat" | "go" if parameters in ((), ("tables",)):
                return self.session.hall.shared
            case "edit" | "rename" | "delete" | "reset_bankroll" | "bots" if (
                not self._list.lists_tables
            ):
                return False
            case "rename" | "delete" if preset and preset.for_everyone:
                return Phrase("lobby.not_own")
            case "delete" if listing.unfinished:
                return Phrase("files.hand_unfinished", name=self._key_and_name()[1])
            case "reset_bankroll":
                return preset is not None and reset_bankroll_availability(
                    preset, listing.balance, listing.unfinished
                )
            case "bots":
                return self._bots_label() is not None
        return super().availability(action)

    def describe(self, action: AvailableAction) -> AvailableAction:
        if self.look.large and action.name in ("lobby_chat", "bots", "edit"):
            label = (
                self._bots_label()
                if action.name == "bots"
                else Phrase(f"actions.{action.name.removeprefix('lobby_')}")
            )
            return replace(action, label=label or action.label, listed=action.name != "edit")
        if self.look.large and action.name.endswith("_place"):
            # The tabs have buttons of their own.
            return replace(action, binding=None)
        opens = action.label.key == "lobby.play" and not self._list.lists_tables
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
        self._list.show(tab, self._list.chosen)
        self.on_option_list_option_highlighted()

    def action_go(self, action: str) -> None:
        """Drills that are due are those of their own table."""
        if action == "match" and self._list.lists_tables and self.preset:
            self.request(nav.OpenMatch(self.preset))
            return
        due = [
            each.request
            for each in self._today.reminders
            if each.action == action in ACTIVITY_ACTIONS
        ]
        usual = (each for place in self._list.destinations().values() for each in place)
        self.request([*due, *(each.request for each in usual if each.action == action)][0])

    def action_remind(self, number: int) -> None:
        self.request(self._today.reminders[number].request)

    def action_chat(self) -> None:
        from cardhall.ui.widgets.talk import Talk

        async def say(text: str) -> None:
            await self.session.hall.ask(to.SayInLobby(text))

        Talk(say).open(self)

    def action_edit(self) -> None:
        self.request(
            nav.OpenEditor(self.preset or self.session.presets.broken(self._list.chosen.key))
        )

    def action_rename(self) -> None:
        ask_rename(self, *self._key_and_name())

    def action_delete(self) -> None:
        ask_delete(self, *self._key_and_name())

    def action_reset_bankroll(self) -> None:
        if self.preset:
            ask_reset_bankroll(self, self.preset, self._list.chosen.balance or 0)

    def action_settings(self) -> None:
        self.request(nav.OpenSettings())

    def action_bots(self) -> None:
        """A key steps to the next choice, and a thumb picks one."""
        key, choices, chosen = self._bots()

        def choose(value: Value) -> None:
            self.app.post_message(nav.ChangeSettings({key: value}))

        if self.look.large:
            from cardhall.ui.widgets.dialogs import Choose

            words = self.look.words
            rows = [(words(label), value) for value, label in choices.items()]
            Choose(words("actions.bots"), rows, chosen).open(self, choose)
        elif values := list(choices):
            choose(values[(values.index(chosen) + 1) % len(values)])

    def on_mount(self) -> None:
        self._set_listings(self._list.listings)

    def on_screen_resume(self) -> None:
        if self.is_active:
            self.relabel()
            in_background(self, "listings", partial(self._update, self._balances is not None))

    def on_screen_suspend(self) -> None:
        self.workers.cancel_node(self)

    def hall_changed(self) -> None:
        if not self.is_current:
            return
        self.relabel()
        with suppress(CardhallError):
            other_presets = self.session.presets.version != self._version
            if other_presets or self.session.archive.balances() != self._balances:
                in_background(self, "listings", partial(self._update, True))

    def on_option_list_option_highlighted(self) -> None:
        self._tabs.tab = self._list.tab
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

    def _set_listings(self, listings: list[PresetListing]) -> None:
        wanted, self.app.last_preset = self.app.last_preset or self._list.chosen.key, None
        self._list.set_listings(listings, wanted)
        self.on_option_list_option_highlighted()

    def _key_and_name(self) -> tuple[str, str]:
        key = self._list.chosen.key
        return key, self.preset.rules.name if self.preset else key

    async def _update(self, reread: bool) -> None:
        """Read the presets, then work out the house edges that the store does not have."""
        session = self.session
        self._balances, self._version = session.archive.balances(), session.presets.version
        if reread:
            self._set_listings(await session.library.listings(session.archive))
        await self._today.read(session, self._list.listings)
        for listing in self._list.listings:
            if not isinstance(preset := listing.preset, Preset) or listing.edge is not None:
                continue
            if (edge := await session.in_bulk(partial(preset.game.edge, preset.rules))) is not None:
                found = replace(listing, edge=edge)
                self._set_listings([found if r is listing else r for r in self._list.listings])
                # The figure is on the screen; a store that cannot keep it will say so at the table.
                with suppress(CardhallError):
                    await session.hall.ask(to.SaveEdge(preset.rules, edge))

    def _bots(self) -> tuple[str, dict[Value, Phrase], Value]:
        """The setting for this table's bots, its values with their labels, and the present one."""
        bots, preset = self.session.preferences.bots, self.preset
        if preset and (levels := preset.game.bot_levels)[1:]:
            by_level: dict[Value, Phrase] = {
                level: Phrase("lobby.level", level=Phrase(f"form.value.{level}"))
                for level in levels
            }
            return "bots.level", by_level, bots.level if bots.level in levels else levels[-1]
        seats = len(preset.game.seats(preset.rules)) if preset else 1
        counts = range(seats if seats > 1 else 0)
        return (
            "bots.seats",
            {n: Phrase("lobby.bots", count=n) for n in counts},
            min(bots.seats, seats - 1),
        )

    def _bots_label(self) -> Phrase | None:
        _, choices, chosen = self._bots()
        return choices.get(chosen)

    def _lay_out_about(self, room: int) -> Content:
        row, narrow = self._list.current, self.has_class("-narrow")
        if not isinstance(row, PresetListing):
            return wrapped(self.look.words(row.says("about")) if row and narrow else "", room)
        labels = {"bots": bots} if (bots := self._bots_label()) else {}
        for action in ("reset_bankroll", "delete", "rename"):
            if self.availability(action) is True:
                labels = {action: Phrase(f"lobby.{action}")} | labels
        if "rename" in labels:
            labels = {"edit": Phrase("actions.edit")} | labels
        return about_table(row, labels, self.look, room, narrow=narrow)
