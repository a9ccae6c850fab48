"""A playable blackjack table for anyone's Textual app."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from textual.app import ComposeResult
from textual.message import Message
from textual.widget import Widget

from cardhall.errors import CardhallError
from cardhall.hall.hall import Hall
from cardhall.history.database import Database
from cardhall.language import Phrase, Words
from cardhall.money import as_number
from cardhall.settings.check import check_table
from cardhall.settings.keys import S, build, values_of
from cardhall.settings.preferences import CardSize, Preferences
from cardhall.settings.presets import DEFAULT_PRESET, Presets
from cardhall.ui.blackjack.pane import BlackjackPane
from cardhall.ui.look import HasLook, Look
from cardhall.ui.offers import Chosen
from cardhall.ui.themes import DEFAULT_THEME, load_theme
from cardhall.ui.widgets.felt import Notice
from cardhall.ui.widgets.key_bar import KeyBar
from cardhall.ui.widgets.pane import Pane
from cardhall.ui.widgets.title_bar import TitleBar


class BlackjackTable(Widget, HasLook):
    """Needs 40×16 cells. It reads no settings, and stores nothing unless given a `store`.

    `preset` is a built-in preset's name or the path of a TOML file, and `colours` overrides keys of
    the `theme`. A bad argument raises `CardhallError`.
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
        preset: str | Path = DEFAULT_PRESET,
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
        found = Presets().load(str(preset))
        if found.rules.game != "blackjack":
            raise CardhallError(Phrase("app.not_blackjack", name=found.rules.name))
        rules = _with(found.rules, {} if bankroll is None else {"stakes.bankroll": bankroll})
        for key, reason in found.game.contradictions(rules):
            raise CardhallError(Phrase("hands.at_key", key=key, reason=reason))
        settings = {"language": language, "display.card_size": card_size}
        pace = {"pace.deal_ms": deal_ms, "pace.result_ms": result_ms}
        preferences = _with(Preferences(), settings | pace)
        self.look = Look(
            _with(load_theme(theme), colours or {}), Words(preferences.language), preferences
        )
        self._database = Database(None if store is None else Path(store))
        hall = Hall(self._database, rng=None if seed is None else Random(seed))
        guest = hall.enter()
        self._pane = BlackjackPane(hall.sit_alone(guest, replace(found, rules=rules)), guest.player)
        self._title, self._keys = TitleBar(), KeyBar()

    def focus(self, scroll_visible: bool = True) -> "BlackjackTable":
        """Send the keyboard to this table."""
        self._pane.home().focus(scroll_visible)
        return self

    def compose(self) -> ComposeResult:
        yield from (self._title, self._pane, self._keys)

    def on_unmount(self) -> None:
        self._database.close()

    def on_pane_shown(self, message: Pane.Shown) -> None:
        message.stop()
        self._title.title = self._pane.table.preset.text("name", self.look.words)
        self._title.status, self._keys.offers = self._pane.status(), self._pane.current

    def on_pane_finished(self, message: Pane.Finished) -> None:
        message.stop()
        self.post_message(self.RoundEnded(self, as_number(message.net), as_number(message.balance)))

    def on_pane_failed(self, message: Pane.Failed) -> None:
        message.stop()
        self._pane.remark = Notice(message.error.say(self.look.words), warning=True)
        self._pane.show()

    def on_chosen(self, message: Chosen) -> None:
        message.stop()
        self._pane.on_chosen(message)


def _with(struct: S, changes: Mapping[str, object]) -> S:
    values, problems = check_table(changes, type(struct))
    if problems:
        raise CardhallError(*(Phrase("hands.at_key", key=key, reason=why) for key, why in problems))
    return build(type(struct), values_of(struct) | values)
