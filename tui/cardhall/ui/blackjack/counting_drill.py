"""The counting drill: cards go by, and the player gives their Hi-Lo count."""

from collections.abc import Iterable
from random import Random
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.reactive import reactive
from textual.timer import Timer
from textual.widget import Widget

from cardhall.blackjack.systems import HI_LO
from cardhall.cards import DECK, Card
from cardhall.history.progress import Progress
from cardhall.language import Phrase
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import LARGE, MEDIUM, SMALL, draw_card, draw_fan, size_within
from cardhall.ui.offers import HasOffers, OfferBinding, rebindable
from cardhall.ui.screens.page import Page
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.felt import Caption, Felt, draw_badge

AT_ONCE = 2


def signed(count: int) -> str:
    return f"{count:+}".replace("-", "−") if count else "0"


class CountingFelt(Felt[Any, Any]):
    """Shows the passing cards; then the guess; then every card over its tag."""

    cards: reactive[tuple[Card, ...]] = reactive(())
    guess: reactive[int | None] = reactive(None)
    tagged: reactive[bool] = reactive(False)

    def paint(self, canvas: Canvas) -> None:
        table, theme, cards = self.cloth(canvas), self.look.theme, self.cards
        size = size_within(self.look, LARGE if table.height >= 24 else MEDIUM)
        top = (table.height - size.height - 3) // 2
        if self.tagged:
            across = min((table.width + 1) // 4, 12)
            rows = -(-len(cards) // across)
            left, top = (
                (table.width - 4 * min(across, len(cards)) + 1) // 2,
                (table.height - 2 * rows - 3) // 2,
            )
            for place, card in enumerate(cards):
                x, y = left + 4 * (place % across), top + 2 * (place // across)
                draw_card(table, x, y, card, SMALL, theme)
                table.text(x, y + 1, signed(HI_LO.tag(card)).rjust(3), theme.felt_text)
            top += 2 * rows - size.height
        elif cards:
            draw_fan(table.area(0, top, table.width, size.height), cards, size, theme)
        elif self.guess is not None:
            draw_badge(table, top + size.height // 2, f"◂  {signed(self.guess)}  ▸", 0, self.look)
        self.draw_caption(table.area(0, top + size.height + 1, table.width, 2))


class CountingDrill(Page):
    """Each right answer in a row adds cards and speeds them up."""

    BINDINGS: ClassVar[list[BindingType]] = [
        rebindable("deal", "pass_cards", "drills.next_cards", button=True),
        rebindable("deal", button=True, decides=True),
        OfferBinding("left,down,-", "adjust(-1)", "drills.less", button=True),
        rebindable("deal", "check", "drills.check", button=True, decides=True),
        OfferBinding("right,up,+,=", "adjust(1)", "drills.more", button=True),
        rebindable("other_drill", "back", "drills.strategy"),
    ]

    place = "drills"

    def __init__(self) -> None:
        super().__init__()
        self.felt = CountingFelt()
        self._cards: list[Card] = []
        self._passed = 0
        self._timer: Timer | None = None
        self._tally = Progress()

    def body(self) -> Iterable[Widget]:
        yield self.felt
        yield Buttons().data_bind(HasOffers.offers)

    def relabel(self) -> None:
        words, (asked, missed, *_) = self.look.words, self._tally
        self.title = words("drills.counting")
        self.status = (words("drills.right", right=asked - missed, count=asked),) if asked else ()
        self.refresh_offers()

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        passing = bool(self._cards) and self._passed < len(self._cards) + AT_ONCE
        guessing = self.felt.guess is not None
        offered = {"pass_cards": passing, "deal": not (passing or guessing)}
        offered |= {"adjust": guessing, "check": guessing}
        return offered.get(action, super().availability(action))

    def on_mount(self) -> None:
        self.felt.caption = Caption(self.look.words("drills.how_to_count"))

    def action_deal(self) -> None:
        rng = self.session.hall.rng or Random()
        self._cards = rng.sample(DECK, min(8 + AT_ONCE * self._tally.streak, 24))
        self._passed, self.felt.tagged, self.felt.caption = 0, False, None
        self.action_pass_cards()

    def action_pass_cards(self) -> None:
        if self._timer:
            self._timer.stop()
        self.felt.cards = tuple(self._cards[self._passed : self._passed + AT_ONCE])
        self._passed += AT_ONCE
        if not self.felt.cards:
            self.felt.guess, self.felt.caption = 0, Caption(self.look.words("drills.what_count"))
        elif not self.look.preferences.display.reduced_motion:
            self._timer = self.set_timer(
                max(1.6 - 0.12 * self._tally.streak, 0.6), self.action_pass_cards
            )
        self.relabel()

    def action_adjust(self, step: int) -> None:
        self.felt.guess = (self.felt.guess or 0) + step

    def action_check(self) -> None:
        count, felt = sum(map(HI_LO.tag, self._cards)), self.felt
        right = felt.guess == count
        self._tally = self._tally.after(right, 0)
        key = "drills.count_right" if right else "drills.count_wrong"
        felt.caption = Caption(self.look.words(key, total=signed(count)), warning=not right)
        felt.cards, felt.tagged, felt.guess = tuple(self._cards), True, None
        self.relabel()
