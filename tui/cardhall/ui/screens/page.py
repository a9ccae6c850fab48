"""What every screen shares: a title, a footer of keys, help, and a way back."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget

from cardhall.hall.session import Session
from cardhall.language import Phrase
from cardhall.settings.actions import ACTIONS
from cardhall.ui.canvas import Canvas
from cardhall.ui.look import Look, key_label, look_of
from cardhall.ui.offers import Chosen, Offer, RepeatGuard, key_of, offer, offer_for
from cardhall.ui.widgets.article import Article, Block, heading, paragraph, terms
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.key_bar import KeyBar
from cardhall.ui.widgets.picture import Picture
from cardhall.ui.widgets.title_bar import TitleBar

if TYPE_CHECKING:
    from cardhall.ui.app import CardhallApp

SMALLEST = 40, 16


class Page(Screen[None]):
    DEFAULT_CSS = """
    Page { layers: page cover; overflow: hidden; }
    Page #too-small { layer: cover; dock: top; width: 100%; height: 100%; display: none; }
    Page.-too-small #too-small { display: block; }
    """
    place: str = ""
    """Which actions work here, in the words of the table of actions."""
    WIDE: ClassVar[int] = 72

    def __init__(self) -> None:
        super().__init__()
        self.title_bar, self.key_bar = TitleBar(), KeyBar()
        self.buttons = Buttons()
        """For a screen that wants them in its body."""
        self._guard = RepeatGuard(self)

    @property
    def hall_app(self) -> "CardhallApp":
        return cast("CardhallApp", self.app)

    @property
    def session(self) -> Session:
        return self.hall_app.session

    @property
    def look(self) -> Look:
        return look_of(self)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def heading(self) -> tuple[str, tuple[str, ...]]:
        """The title and the status."""
        raise NotImplementedError

    def own_offers(self) -> list[Offer]:
        return []

    def lesson(self) -> list[Block]:
        return [paragraph(f"help.{self.place}")]

    def offers(self) -> list[Offer]:
        app = self.hall_app
        mute = [offer("mute", app.toggle_music, listed=False)] if app.has_music else []
        usual = [offer("menu", app.open_menu), offer("help", self.open_help)]
        return [*self.own_offers(), *mute, *usual, *self.ways_out()]

    def ways_out(self) -> list[Offer]:
        return [offer("back", self.leave)]

    def leave(self) -> None:
        self.hall_app.leaving([self], self.close)

    def close(self) -> None:
        self.hall_app.go_back(self)

    def hesitation(self) -> str | None:
        """What the person should know before they leave, by whatever way."""
        return None

    def farewell(self) -> str | None:
        """What to announce once they have left."""
        return None

    def open_help(self) -> None:
        keys: list[tuple[str | Phrase, Phrase]] = [
            (
                " ".join(map(key_label, self.look.preferences.keys_for(name))),
                Phrase(f"actions.{name}"),
            )
            for name, action in ACTIONS.items()
            if self.place in action.places.split()
        ]
        keys.append(("^q ^c", Phrase("actions.quit")))
        blocks = [*self.lesson(), heading("help.keys"), terms(keys)]
        self.app.push_screen(Reader(Phrase("actions.help"), blocks))

    def show(self) -> None:
        """Bring the screen up to date."""
        self.title_bar.title, self.title_bar.status = self.heading()
        self.key_bar.offers = self.buttons.offers = tuple(self.offers())

    def settings_changed(self) -> None:
        self.show()

    def press(self, key: str, time: float, chosen: Offer) -> None:
        if chosen.decides and self.look.preferences.pace.repeat_guard:
            self._guard.press(key, time, partial(self.take, chosen))
        else:
            self.take(chosen)

    def take(self, chosen: Offer) -> None:
        """Carry an offer out as it stands now, which may not be as it was when it was chosen."""
        now = chosen.among(self.offers()) if self.is_active else None
        if now and now.refusal:
            self.hall_app.tell(self.look.words(now.refusal))
        elif now and now.run:
            self.hall_app.guarded(now.run)

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield from self.body()
        yield self.key_bar
        yield Picture(_too_small, id="too-small")

    def on_mount(self) -> None:
        self.show()

    def on_screen_resume(self) -> None:
        self.show()

    def on_resize(self, event: events.Resize) -> None:
        columns, rows = event.size
        self.set_class(columns < SMALLEST[0] or rows < SMALLEST[1], "-too-small")
        self.set_class(columns < self.WIDE or rows < 20, "-narrow")
        self.set_class(columns >= 120 and rows >= 40, "-wide")
        self.show()

    def on_key(self, event: events.Key) -> None:
        if self.is_active and (chosen := offer_for(key_of(event), self.offers(), self.look)):
            event.stop()
            self.press(key_of(event), event.time, chosen)

    def on_chosen(self, message: Chosen) -> None:
        self.press("click", message.time, message.offer)


class Reader(Page):
    """A page to read: the help, a chart, the statistics."""

    def __init__(self, title: Phrase, blocks: list[Block]) -> None:
        super().__init__()
        self._heading = title
        self._blocks = blocks

    def body(self) -> Iterable[Widget]:
        yield Article(self._blocks)

    def heading(self) -> tuple[str, tuple[str, ...]]:
        return self.look.words(self._heading), ()

    def offers(self) -> list[Offer]:
        scroll = Offer("scroll", Phrase("help.scroll"), fixed_keys=("↑↓",))
        return [scroll, offer("help", self.leave, listed=False), offer("back", self.leave)]


def _too_small(canvas: Canvas, picture: Picture) -> None:
    words = picture.look.words("app.too_small", columns=SMALLEST[0], rows=SMALLEST[1])
    canvas.paragraph(max(canvas.height // 2 - 2, 0), words, picture.look.theme.text, centred=True)
