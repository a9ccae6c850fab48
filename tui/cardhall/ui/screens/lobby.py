"""The lobby: every preset, with its rules in a line."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.reactive import var
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Static

from cardhall.errors import CardhallError
from cardhall.games import GAMES
from cardhall.hall.options import TableOptions
from cardhall.hall.people import BotChoice
from cardhall.hall.session import PresetListing
from cardhall.history.notes import keep_edge
from cardhall.language import Phrase
from cardhall.settings.keys import Value
from cardhall.settings.presets import Preset
from cardhall.ui import navigation as nav
from cardhall.ui.background import in_background
from cardhall.ui.banner import draw_banner
from cardhall.ui.blocks import Block
from cardhall.ui.fitted import Fitted, prose, spread, styled, wrapped
from cardhall.ui.game_ui import game_ui, has_drills
from cardhall.ui.offers import OfferBinding, rebindable
from cardhall.ui.screens.afresh import afresh_availability, ask_afresh
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.text import wrap
from cardhall.ui.widgets.picture import Picture
from cardhall.ui.widgets.preset_list import PresetList
from cardhall.ui.widgets.row_list import RowList


class Lobby(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        OfferBinding("enter", "play", "lobby.play"),
        rebindable("tables"),
        rebindable("lobby_chat", "chat", "actions.chat", listed=False),
        rebindable("daily"),
        rebindable("match"),
        rebindable("history"),
        rebindable("settings"),
        rebindable("drills"),
        rebindable("edit"),
        rebindable("bots", listed=False),
        rebindable("rename", listed=False),
        rebindable("delete", listed=False),
        rebindable("afresh", listed=False),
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
        self._list = PresetList()
        self._about, self._company = Static(id="about"), Static(id="company")
        self._chat = Static(id="chat")
        self._balances: object = None
        self._version: object = None

    @property
    def preset(self) -> Preset | None:
        current = self._list.current
        return current.preset if current and isinstance(current.preset, Preset) else None

    def body(self) -> Iterable[Widget]:
        yield Picture(lambda canvas, picture: draw_banner(canvas, picture.look), id="banner")
        yield self._list
        yield self._about
        if self.session.hall.sharing:
            yield from (self._company, self._chat)

    def relabel(self) -> None:
        hall, guest, words = self.session.hall, self.session.guest, self.look.words
        status = [f"{guest.person.avatar} {guest.person.name}"] if guest.person.name else []
        if hall.sharing:
            people, tables = len({g.person.id for g in hall.guests}), len(hall.listings(guest))
            status.append(words("lobby.company", people=people, tables=tables))
            chat = f"{self.look.key('lobby_chat')} {words('actions.chat')}"
            places = " · ".join([chat, *hall.whereabouts(words)])
            self._company.update(prose(places[:1000]), layout=False)
            self._chat.display = bool(hall.chat.lines)
            self._chat.update(Fitted(self._lay_out_chat), layout=False)
        self.status = tuple(status)
        self._about.update(Fitted(self._lay_out_about), layout=False)

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        preset, listing = self.preset, self._list.current
        match action:
            case "back":
                return False
            case "tables" | "chat":
                return self.session.hall.sharing is not None
            case "drills":
                return bool(preset and has_drills(preset.rules.game))
            case "edit":
                return listing is not None
            case "rename" | "delete":
                return not (preset and preset.for_everyone) or Phrase("lobby.not_own")
            case "afresh" if preset and listing:
                return afresh_availability(preset, listing.balance, listing.unfinished)
            case "afresh":
                return False
            case "match":
                return bool(preset) and (self._has_rivals() or Phrase("match.one_seat"))
            case "bots":
                return self._next_bots() is not None
        return super().availability(action)

    def help_blocks(self) -> list[Block]:
        rules = self.preset.rules if self.preset else None
        return [*super().help_blocks(), *(game_ui(rules.game).help_blocks(rules) if rules else ())]

    def action_quit(self) -> None:
        self.app.exit()

    def action_play(self) -> None:
        self._list.action_select()

    def action_tables(self) -> None:
        self.request(nav.OpenTables(self.preset))

    def action_match(self) -> None:
        from cardhall.ui.widgets.dialogs import Choose

        hall, guest, words = self.session.hall, self.session.guest, self.look.words

        def chosen(answer: tuple[bool]) -> None:
            if answer[0]:
                self.app.post_message(nav.OpenTable(partial(hall.resume_match, guest)))
            else:
                self.call_after_refresh(self._set_up_match)

        if stored := hall.unfinished_match(guest):
            going_on = words("match.go_on", name=stored.terms.preset.text("name", words))
            choices = [(going_on, True), (words("match.give_up"), False)]
            Choose(words("actions.match"), choices).open(self, chosen)
        else:
            self._set_up_match()

    def action_chat(self) -> None:
        from cardhall.ui.widgets.talk import Talk

        async def say(text: str) -> None:
            self.session.hall.say(self.session.guest, text)

        Talk(say).open(self, bool)

    def action_daily(self) -> None:
        self.request(nav.OpenDaily())

    def action_history(self) -> None:
        self.request(nav.OpenHistory())

    def action_drills(self) -> None:
        if self.preset:
            self.request(nav.OpenDrills(self.preset))

    def action_edit(self) -> None:
        if listing := self._list.current:
            self.request(nav.OpenEditor(self.preset or self.session.presets.broken(listing.key)))

    def action_rename(self) -> None:
        from cardhall.ui.widgets.dialogs import Ask

        if (listing := self._list.current) is None:
            return
        words, name = self.look.words, self.preset.rules.name if self.preset else listing.key

        async def rename(name: str) -> bool:
            self.app.last_preset = await self.session.rename_preset(listing.key, name)
            return True

        ask: Ask[bool] = Ask(words("actions.rename"), words("lobby.ask_rename"), rename, name, 60)
        ask.open(self, bool)

    def action_delete(self) -> None:
        from cardhall.ui.widgets.dialogs import Tell

        if (listing := self._list.current) is None:
            return
        words, name = self.look.words, self.preset.rules.name if self.preset else listing.key

        async def agreed(_: bool) -> None:
            try:
                await self.session.delete_preset(listing.key)
            except CardhallError as error:
                self.app.post_message(nav.Report(error, words("actions.delete")))

        question = words("lobby.ask_delete", name=name)
        Tell(words("actions.delete"), question, "lobby.delete").open(self, agreed)

    def action_afresh(self) -> None:
        if self.preset and (listing := self._list.current):
            ask_afresh(self, self.preset, listing.balance or 0)

    def action_settings(self) -> None:
        self.request(nav.OpenSettings())

    def action_bots(self) -> None:
        if bots := self._next_bots():
            self.request(nav.ChangeSettings(bots[1]))

    def watch_listings(self, listings: list[PresetListing]) -> None:
        rows, current = sorted(listings, key=_place_in_list), self._list.current
        wanted, self.app.last_preset = self.app.last_preset or (current and current.key), None
        self._list.set_rows(rows, next((n for n, r in enumerate(rows) if r.key == wanted), None))
        self.on_option_list_option_highlighted()

    def on_mount(self) -> None:
        self.session.guest.listeners.append(self._hall_changed)
        self.watch_listings(self.listings)

    def on_unmount(self) -> None:
        self.session.guest.listeners.remove(self._hall_changed)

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
        self.refresh_offers()

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        try:
            self.request(nav.Sit(self.session.presets.load(message.row.key)))
        except CardhallError as error:
            self.request(nav.Report(error))

    def _has_rivals(self) -> bool:
        return self.preset is not None and self.preset.game.seats(self.preset.rules)[-1] > 1

    def _set_up_match(self) -> None:
        from cardhall.ui.widgets.table_setup import TableSetup

        hall, guest, words = self.session.hall, self.session.guest, self.look.words
        if (preset := self.preset) is None:
            return

        def chosen(options: TableOptions) -> None:
            self.app.post_message(nav.OpenTable(partial(hall.match_alone, guest, preset, options)))

        usual = TableOptions(bots=BotChoice(guest.bots.seats or 2, guest.bots.level), hands=10)
        title = words("match.against_bots", name=preset.text("name", words))
        TableSetup(title, preset, usual, alone=True).open(self, chosen)

    def _hall_changed(self) -> None:
        self.post_message(self.HallChanged())

    async def _update(self, reread: bool) -> None:
        """Read the presets, then work out the house edges that the store does not have."""
        session, database = self.session, self.session.hall.database
        self._balances, self._version = session.archive.balances(), session.presets.version
        if reread:
            self.set_reactive(Lobby.listings, await asyncio.to_thread(session.listings))
            self.mutate_reactive(Lobby.listings)
        for listing in self.listings:
            if not isinstance(preset := listing.preset, Preset) or listing.edge is not None:
                continue
            if (edge := await session.in_bulk(partial(preset.game.edge, preset.rules))) is not None:
                found = replace(listing, edge=edge)
                self.listings = [found if row is listing else row for row in self.listings]
                # The figure is on the screen; a store that cannot keep it will say so at the table.
                with suppress(CardhallError):
                    await database.run(partial(keep_edge, database, preset.rules, edge))

    def _next_bots(self) -> tuple[Phrase, dict[str, Value]] | None:
        """The bots that this table would have, and the change of settings that comes next."""
        if (preset := self.preset) is None:
            return None
        bots = self.session.preferences.bots
        seats, levels = preset.game.seats(preset.rules), preset.game.bot_levels
        if len(levels) > 1:
            following = levels[(levels.index(bots.level) + 1) % len(levels)]
            label = Phrase("lobby.level", level=Phrase(f"form.value.{bots.level}"))
            return label, {"bots.level": following}
        more: dict[str, Value] = {"bots.seats": (bots.seats + 1) % len(seats)}
        return (Phrase("lobby.bots", count=bots.seats), more) if len(seats) > 1 else None

    def _lay_out_chat(self, room: int) -> Content:
        """The end of the talk, as much as there is room for."""
        rows = self._chat.size.height
        latest = (line.said for line in self.session.hall.chat.lines[-rows:])
        return Content("\n".join([row for line in latest for row in wrap(line, room)][-rows:]))

    def _button(self, action: str, label: str) -> Content:
        button = styled(self.look.key(action), "bold $accent") + styled(f" {label}")
        return button.stylize(Style.from_meta({"@click": f"screen.{action}"}))

    def _lay_out_about(self, room: int) -> Content:
        words, listing = self.look.words, self._list.current
        if listing is None:
            return Content()
        if isinstance(preset := listing.preset, CardhallError):
            return wrapped(preset.say(words), room, "$error")
        labels = {"bots": bots[0]} if (bots := self._next_bots()) else {}
        for action in ("afresh", "delete", "rename"):
            if self.availability(action) is True:
                labels = {action: Phrase(f"lobby.{action}")} | labels
        if "rename" in labels:
            labels = {"edit": Phrase("actions.edit")} | labels
        buttons = [self._button(action, words(label)) for action, label in labels.items()]
        while (button := Content("  ").join(buttons)).cell_length > room:
            del buttons[-1]
        about = (
            words("lobby.unfinished") if listing.unfinished else preset.text("description", words)
        )
        first = spread(room, styled(about if room - button.cell_length > 32 else ""), button)
        rules = " · ".join(map(words, preset.game.summary(preset.rules)))
        return first + "\n" + wrapped(rules, room, "$text-muted")


def _place_in_list(listing: PresetListing) -> tuple[int, ...]:
    """The host's; built-in tables game by game, those for chips first; then the person's own."""
    preset = listing.preset
    if isinstance(preset, Preset) and preset.hosted:
        return (-1,)
    if not isinstance(preset, Preset) or not preset.built_in:
        return (len(GAMES),)
    return GAMES.index(preset.rules.game), preset.game.limits(preset.rules) is None
