"""The lobby: every preset, with its rules in a line."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace
from textual.widget import Widget

from cardhall.errors import CardhallError
from cardhall.games import GAMES
from cardhall.hall.hall import whereabouts
from cardhall.history.notes import keep_edge, known_edge
from cardhall.language import Phrase
from cardhall.money import chips
from cardhall.settings.keys import Value
from cardhall.settings.presets import Preset
from cardhall.ui.background import in_background
from cardhall.ui.canvas import Canvas
from cardhall.ui.faces import face_of
from cardhall.ui.offers import Offer, offer
from cardhall.ui.screens.page import Page
from cardhall.ui.text import width
from cardhall.ui.widgets.article import Block
from cardhall.ui.widgets.banner import draw_banner
from cardhall.ui.widgets.picture import Picture
from cardhall.ui.widgets.preset_list import Listing, PresetList
from cardhall.ui.widgets.row_list import RowList


class Lobby(Page):
    DEFAULT_CSS = """
    Lobby #banner { height: 7; }
    Lobby PresetList { height: 1fr; }
    Lobby #about { height: 2; }
    Lobby.-narrow #about { height: 4; }
    Lobby #company { height: 1; }
    Lobby.-wide #company { height: 3; }
    Lobby.-narrow #banner { display: none; }
    Lobby.-wide #banner { height: 15; }
    """
    place = "lobby"

    def __init__(self) -> None:
        super().__init__()
        self.list = PresetList()
        self._about = Picture(self._draw_about, id="about", clicked=self._next_bots)
        self._company = Picture(self._draw_company, id="company")

    @property
    def preset(self) -> Preset | None:
        return self.list.current.preset if self.list.current else None

    def body(self) -> Iterable[Widget]:
        yield Picture(lambda canvas, picture: draw_banner(canvas, picture.look), id="banner")
        yield self.list
        yield self._about
        if self.session.hall.sharing:
            yield self._company

    def heading(self) -> tuple[str, tuple[str, ...]]:
        hall, player = self.session.hall, self.session.guest.player
        status = [f"{player.avatar} {player.name}"] if player.name else []
        if hall.sharing:
            people = len({guest.player.id for guest in hall.guests})
            status.append(self.look.words("lobby.company", people=people, tables=len(hall.tables)))
        return "", tuple(status)

    def own_offers(self) -> list[Offer]:
        app, preset = self.hall_app, self.preset
        offers = [Offer("play", Phrase("lobby.play"), self.list.select, fixed_keys=("enter",))]
        if self.session.hall.sharing:
            offers.append(offer("tables", partial(app.open_tables, preset)))
        offers.append(offer("history", app.open_history))
        if preset and face_of(preset.rules).drills:
            offers.append(offer("drills", partial(app.open_drills, preset)))
        if preset:
            offers.append(offer("edit", partial(app.open_editor, preset)))
        offers.append(offer("settings", app.open_settings))
        if preset and (bots := self._bots(preset)):
            offers.append(offer("bots", partial(self._next_bots, bots[1]), listed=False))
        return offers

    def ways_out(self) -> list[Offer]:
        return [offer("quit", self.app.exit)]

    def lesson(self) -> list[Block]:
        game = face_of(self.preset.rules).help(self.preset.rules) if self.preset else []
        return [*super().lesson(), *game]

    def show(self) -> None:
        super().show()
        self._about.repaint()
        self._company.repaint()

    def on_mount(self) -> None:
        self.session.hall.listen(self._hall_changed)

    def on_unmount(self) -> None:
        self.session.hall.stop_listening(self._hall_changed)

    def on_screen_resume(self) -> None:
        self.hall_app.guarded(self._read_presets)
        in_background(self, "edges", self._find_edges)

    def on_screen_suspend(self) -> None:
        self.workers.cancel_node(self)

    def on_row_list_moved(self) -> None:
        self.show()

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        app = self.hall_app
        if self.is_active:
            app.guarded(lambda: app.sit(self.session.presets.load(message.row.key)))

    def _hall_changed(self) -> None:
        if self.is_active:
            self.call_later(self.show)

    def _read_presets(self) -> None:
        session, listings = self.session, []
        balances, unfinished = session.archive.balances(), session.archive.unfinished()
        for key, preset in session.presets.load_all().items():
            if isinstance(preset, CardhallError):
                listings.append(Listing(key, error=preset))
                continue
            limits = preset.game.limits(preset.rules)
            balance = balances.get(
                (key, limits is not None), chips(limits.bankroll) if limits else None
            )
            edge = known_edge(session.hall.database, preset.rules)
            listings.append(Listing(key, preset, None, balance, edge, key in unfinished))
        self.list.rows = listings = sorted(listings, key=_place_in_list)
        keys = [listing.key for listing in listings]
        if self.hall_app.last_preset in keys:
            self.list.cursor = keys.index(self.hall_app.last_preset)
        self.hall_app.last_preset = None
        self.show()

    async def _find_edges(self) -> None:
        for listing in self.list.rows:
            if (preset := listing.preset) is None or listing.edge is not None:
                continue
            edge = await asyncio.to_thread(preset.game.edge, preset.rules)
            if edge is not None:
                self.list.rows = [
                    replace(row, edge=edge) if row is listing else row for row in self.list.rows
                ]
                # The figure is on the screen; a store that cannot keep it will say so at the table.
                with suppress(CardhallError):
                    keep_edge(self.session.hall.database, preset.rules, edge)

    def _bots(self, preset: Preset) -> tuple[Phrase, dict[str, Value]] | None:
        """The company that this table would have, and the change of settings that comes next."""
        game, bots = preset.game, self.session.preferences.bots
        seats, levels = game.seats(preset.rules), game.bot_levels
        if len(levels) > 1:
            following = levels[(levels.index(bots.level) + 1) % len(levels)]
            label = Phrase("lobby.level", level=Phrase(f"form.value.{bots.level}"))
            return label, {"bots.level": following}
        if len(seats) > 1:
            return Phrase("lobby.bots", count=bots.seats), {
                "bots.seats": (bots.seats + 1) % len(seats)
            }
        return None

    def _next_bots(self, change: dict[str, Value]) -> None:
        self.hall_app.guarded(partial(self.hall_app.change_settings, change))

    def _draw_company(self, canvas: Canvas, picture: Picture) -> None:
        places = whereabouts(self.session.hall, picture.look.words)
        canvas.inset(2).paragraph(0, " · ".join(places), picture.look.theme.accent)

    def _draw_about(self, canvas: Canvas, picture: Picture) -> None:
        look, listing, text = picture.look, self.list.current, canvas.inset(2)
        if listing is None:
            return
        if (preset := listing.preset) is None:
            text.paragraph(
                0, listing.error.say(look.words) if listing.error else "", look.theme.bad
            )
            return
        end = text.width
        if bots := self._bots(preset):
            start = (
                text.right(0, look.words(bots[0]), look.theme.text) - width(look.key("bots")) - 1
            )
            text.text(start, 0, look.key("bots"), look.theme.accent, bold=True)
            text.area(start, 0, text.width - start, 1).spot(bots[1])
            end = start - 2
        about = (
            look.words("lobby.unfinished")
            if listing.unfinished
            else preset.text("description", look.words)
        )
        if end > 30:
            text.area(0, 0, end, 1).line(0, about, look.theme.text)
        rules = " · ".join(map(look.words, preset.game.summary(preset.rules)))
        text.paragraph(1, rules, look.theme.muted)


def _place_in_list(listing: Listing) -> tuple[int, ...]:
    """Built-in tables game by game, those for chips first; then the person's own."""
    preset = listing.preset
    if preset is None or not preset.built_in:
        return (len(GAMES),)
    return GAMES.index(preset.rules.game), preset.game.limits(preset.rules) is None
