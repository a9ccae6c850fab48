"""A playable blackjack table for anyone's Textual app."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.message import Message
from textual.widget import Widget

from cardhall.api import Preset, changed, resolve
from cardhall.blackjack.screen.pane import BlackjackPane
from cardhall.core.cards import Seeded
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, Words
from cardhall.core.money import as_number
from cardhall.local import PrivateTable
from cardhall.protocol.snapshots import Chips, Snapshot
from cardhall.settings.preferences import CardSize, Preferences
from cardhall.settings.presets import DEFAULT_PRESET
from cardhall.ui.drawing.look import HasLook, Look
from cardhall.ui.drawing.themes import DEFAULT_THEME, load_theme
from cardhall.ui.widgets.felt import Caption
from cardhall.ui.widgets.key_bar import KeyBar
from cardhall.ui.widgets.table_pane import TablePane
from cardhall.ui.widgets.title_bar import TitleBar


class BlackjackTable(Widget, HasLook):
    """Needs 40×16 cells. It reads no settings, and stores nothing unless given a `store`.

    `preset` is anything that `load_preset` takes, and `colours` overrides keys of the `theme`.
    A bad argument raises `CardhallError`.
    """

    DEFAULT_CSS = "BlackjackTable { width: 1fr; height: 1fr; }"

    @dataclass
    class RoundEnded(Message):
        """A round's result is on the screen. Amounts are chips, or points."""

        table: "BlackjackTable"
        net: float
        bankroll: float

        @property
        def control(self) -> "BlackjackTable":
            return self.table

    def __init__(
        self,
        preset: str | Path | Preset = DEFAULT_PRESET,
        *,
        bankroll: int | None = None,
        card_size: CardSize = "auto",
        deal_ms: int = 100,
        result_ms: int = 1000,
        theme: str = DEFAULT_THEME,
        colours: Mapping[str, str] | None = None,
        language: str = "en",
        seed: int | None = None,
        store: str | Path | None = None,
        name: str | None = None,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(name=name, id=id, classes=classes)
        found = resolve(preset)
        if found.rules.game != "blackjack":
            raise CardhallError(Phrase("app.not_blackjack", name=found.rules.name))
        if bankroll is not None:
            found = resolve(Preset(found), {"stakes.bankroll": bankroll})
        settings = {"language": language, "display.card_size": card_size}
        pace = {"pace.deal_ms": deal_ms, "pace.result_ms": result_ms}
        preferences = changed(Preferences(), settings | pace)
        self.look = Look(
            changed(load_theme(theme), colours or {}), Words(preferences.language), preferences
        )
        path, rng = None if store is None else Path(store), None if seed is None else Seeded(seed)
        self._table = PrivateTable(found, path, rng)
        self._pane = BlackjackPane(self._table.client)
        self._title, self._keys = TitleBar(), KeyBar()

    def focus(self, scroll_visible: bool = True) -> "BlackjackTable":
        """Send the keyboard to this table."""
        self._pane.home().focus(scroll_visible)
        return self

    def compose(self) -> ComposeResult:
        yield from (self._title, self._pane, self._keys)

    def on_mount(self) -> None:
        self.watch(self._pane, "snapshot", self._follow)
        self.watch(self._pane, "available_actions", self._list_keys)

    async def on_unmount(self) -> None:
        await self._table.close()

    def on_descendant_focus(self) -> None:
        self._list_keys()

    def on_descendant_blur(self) -> None:
        self._list_keys()

    def on_click(self) -> None:
        if not self.has_focus_within:
            self.focus()

    def on_table_pane_noticed(self, message: TablePane.Noticed) -> None:
        message.stop()
        self._pane.remark = Caption(message.notice.say(self.look.words.sentence), warning=True)

    def _follow(self, old: Snapshot[Any, Any], now: Snapshot[Any, Any]) -> None:
        self._title.title, self._title.status = now.title(self.look.words), self._pane.status()
        if now.tally.rounds > old.tally.rounds:
            balance = now.purse.balance if isinstance(now.purse, Chips) else now.purse.total
            net = now.tally.latest[0].net
            self.post_message(self.RoundEnded(self, as_number(net), as_number(balance)))

    def _list_keys(self) -> None:
        """The keys are listed only while they work, which shows the table that has the keyboard."""
        self._keys.available_actions = self._pane.available_actions if self.has_focus_within else ()
