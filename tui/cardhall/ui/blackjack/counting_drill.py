"""The counting drill: cards go by, and the player gives their Hi-Lo count."""

from collections.abc import Iterable
from functools import partial
from random import Random

from textual.timer import Timer
from textual.widget import Widget

from cardhall.blackjack.counting import tag
from cardhall.cards import DECK, Card
from cardhall.history.notes import Progress
from cardhall.language import Phrase
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import LARGE, MEDIUM, SMALL, draw_card, draw_fan, size_within
from cardhall.ui.offers import Offer
from cardhall.ui.screens.page import Page
from cardhall.ui.widgets.felt import Felt, Notice, draw_badge
from cardhall.ui.widgets.painted import drawn

AT_ONCE = 2


def signed(count: int) -> str:
    return f"{count:+}".replace("-", "−") if count else "0"


class CountingFelt(Felt[tuple[Card, ...]]):
    """Shows the passing cards; then the guess; then every card over its tag."""

    guess: drawn[int | None] = drawn(None)
    tagged: drawn[bool] = drawn(False)

    def paint(self, canvas: Canvas) -> None:
        table, theme, cards = self.cloth(canvas), self.look.theme, self.view or ()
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
                table.text(x, y + 1, signed(tag(card)).rjust(3), theme.felt_text)
            top += 2 * rows - size.height
        elif cards:
            draw_fan(table.area(0, top, table.width, size.height), cards, size, theme)
        elif self.guess is not None:
            draw_badge(table, top + size.height // 2, f"◂  {signed(self.guess)}  ▸", 0, self.look)
        self.draw_notice(table.area(0, top + size.height + 1, table.width, 2))


class CountingDrill(Page):
    """Each right answer in a row adds cards and speeds them up."""

    DEFAULT_CSS = "CountingDrill.-wide Buttons { height: 3; }"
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
        yield self.buttons

    def heading(self) -> tuple[str, tuple[str, ...]]:
        words, (asked, missed, _) = self.look.words, self._tally
        right = words("drills.right", right=asked - missed, count=asked)
        return words("drills.counting"), (right,) if asked else ()

    def own_offers(self) -> list[Offer]:
        other = Offer("other_drill", Phrase("drills.strategy"), self.leave)
        if self._passed < len(self._cards) + AT_ONCE and self._cards:
            return [
                Offer("deal", Phrase("drills.next_cards"), self._pass_cards, button=True),
                other,
            ]
        if self.felt.guess is None:
            return [
                Offer("deal", Phrase("actions.deal"), self._begin, button=True, decides=True),
                other,
            ]
        return [
            Offer(
                "less",
                Phrase("drills.less"),
                partial(self._adjust, -1),
                button=True,
                fixed_keys=("left", "down", "-"),
            ),
            Offer("deal", Phrase("drills.check"), self._check, button=True, decides=True),
            Offer(
                "more",
                Phrase("drills.more"),
                partial(self._adjust, 1),
                button=True,
                fixed_keys=("right", "up", "+", "="),
            ),
            other,
        ]

    def on_mount(self) -> None:
        self.felt.notice = Notice(self.look.words("drills.how_to_count"))

    def _begin(self) -> None:
        rng = self.session.hall.rng or Random()
        self._cards = rng.sample(DECK, min(8 + AT_ONCE * self._tally.streak, 24))
        self._passed, self.felt.tagged, self.felt.notice = 0, False, None
        self._pass_cards()

    def _pass_cards(self) -> None:
        if self._timer:
            self._timer.stop()
        self.felt.view = tuple(self._cards[self._passed : self._passed + AT_ONCE])
        self._passed += AT_ONCE
        if not self.felt.view:
            self.felt.guess, self.felt.notice = 0, Notice(self.look.words("drills.what_count"))
        elif not self.look.preferences.display.reduced_motion:
            self._timer = self.set_timer(
                max(1.6 - 0.12 * self._tally.streak, 0.6), self._pass_cards
            )
        self.show()

    def _adjust(self, step: int) -> None:
        self.felt.guess = (self.felt.guess or 0) + step

    def _check(self) -> None:
        count, felt = sum(map(tag, self._cards)), self.felt
        right = felt.guess == count
        self._tally = self._tally.after(right)
        key = "drills.count_right" if right else "drills.count_wrong"
        felt.notice = Notice(self.look.words(key, total=signed(count)), warning=not right)
        felt.view, felt.tagged, felt.guess = tuple(self._cards), True, None
        self.show()
