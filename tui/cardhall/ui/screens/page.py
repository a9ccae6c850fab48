"""What every screen shares: a title, a footer of keys, help, and a way back."""

from collections.abc import Iterable
from typing import Any, ClassVar

from textual import events, getters
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.message import Message
from textual.reactive import var
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from cardhall.core.language import Phrase
from cardhall.session.session import Session
from cardhall.settings.actions import ACTIONS, action_label
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import HasActions, as_latin, rebindable
from cardhall.ui.drawing.blocks import Block, heading, paragraph, terms
from cardhall.ui.drawing.fitted import prose
from cardhall.ui.drawing.look import key_label
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.themed_app import ThemedApp
from cardhall.ui.widgets.key_bar import KeyBar
from cardhall.ui.widgets.title_bar import TitleBar

SMALLEST = 40, 16


class Page(Screen[None], HasActions):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        rebindable("mute", listed=False),
        rebindable("menu"),
        rebindable("help"),
        rebindable("back"),
    ]
    WIDE: ClassVar[int] = 72

    app = getters.app(ThemedApp)
    status: var[tuple[str, ...]] = var(())
    """For the right of the title bar."""
    place: str = ""
    """Which actions work here, in the words of the table of actions."""

    @property
    def session(self) -> Session:
        return self.app.session

    @property
    def is_current(self) -> bool:
        """Whether it can be seen.

        Textual counts the screen under any other too, and then each message to a covered screen
        repaints the whole of the one that covers it.
        """
        return super().is_current and (self.is_active or self.app.screen.is_modal)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def relabel(self) -> None:
        """Set the title and other words. Called at the start, and when the settings change."""

    def help_blocks(self) -> list[Block]:
        return [paragraph(f"help.{self.place}")]

    def leave_warning(self) -> str | None:
        """What the person should know before they leave, by whatever way."""
        return None

    def aids_refusal(self) -> Phrase | None:
        """Why the chart and the course may not be opened over this screen."""
        return None

    def farewell(self) -> str | None:
        """What to announce once they have left."""
        return None

    async def leaving(self) -> None:
        """Called just before the screen is closed."""

    def request(self, request: nav.Request) -> None:
        """A key or click that reaches a screen after it has been covered asks for nothing."""
        if self.is_active:
            self.app.post_message(request)

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        return self.app.has_music if action == "mute" else True

    def explain(self, refusal: Phrase) -> None:
        self.app.tell(self.look.words.sentence(refusal))

    def action_back(self) -> None:
        self.request(nav.GoBack(self))

    def action_mute(self) -> None:
        self.request(nav.ChangeSettings({"sound.muted": not self.look.preferences.sound.muted}))

    async def action_menu(self) -> None:
        from cardhall.ui.screens.palette import palette_for

        palette = await palette_for(self.app, self.available_actions)
        if self.is_active:
            await self.app.push_screen(palette)

    def action_more(self) -> None:
        """The menu as a list to touch, which brings up no keyboard."""
        from cardhall.ui.screens.palette import open_menu

        open_menu(self.app, self.query_one("#footer", KeyBar).left_out(), self.action_menu)

    def action_help(self) -> None:
        keys_for = self.look.preferences.keys_for
        keys: list[tuple[str | Phrase, Phrase]] = [
            (" ".join(map(key_label, keys_for(name))), action_label(name))
            for name, action in ACTIONS.items()
            if self.place in action.places.split()
        ]
        keys.append(("^q ^c", Phrase("actions.quit")))
        listed = [] if self.session.touch else [heading("help.keys"), terms(keys)]
        blocks = [*self.help_blocks(), *listed]
        self.request(nav.OpenReader(Phrase("actions.help"), blocks))

    def compose(self) -> ComposeResult:
        yield TitleBar().data_bind(Page.title, Page.status)
        yield from self.body()
        yield KeyBar(id="footer").data_bind(HasActions.available_actions)
        yield Static(id="too-small")

    def on_mount(self) -> None:
        self.watch(self.app, "look", self._follow_settings)

    def on_resize(self, event: events.Resize) -> None:
        columns, rows = event.size
        self.set_class(columns < SMALLEST[0] or rows < SMALLEST[1], "-too-small")
        self.set_class(columns < self.WIDE or rows < 20, "-narrow")
        self.set_class(columns >= 120 and rows >= 40, "-wide")

    def on_key(self, event: events.Key) -> None:
        letter = event.character or ""
        if (
            letter.isalpha()
            and not as_latin(letter).isascii()
            and event.key not in self.active_bindings
        ):
            self.explain(Phrase("app.other_layout"))

    def _follow_settings(self) -> None:
        words = self.look.words("app.too_small", columns=SMALLEST[0], rows=SMALLEST[1])
        self.query_one("#too-small", Static).update(prose(words))
        self.set_class(self.look.large, "-large")
        self.set_class(self.look.short, "-short")
        self.relabel()
        self.refresh_actions()


class HallPage(Page):
    """A page that follows the hall. A run of changes brings one call of `hall_changed`."""

    class Changed(Message, bubble=False):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, HallPage.Changed)

    def hall_changed(self) -> None:
        self.relabel()

    def on_mount(self) -> None:
        self.session.hall.listeners.append(self._post_change)

    def on_unmount(self) -> None:
        self.session.hall.listeners.remove(self._post_change)

    def on_hall_page_changed(self) -> None:
        self.hall_changed()

    def _post_change(self) -> None:
        self.post_message(self.Changed())
