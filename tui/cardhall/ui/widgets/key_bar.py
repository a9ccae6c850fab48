"""The footer: the keys that work now and that no button shows. Each can be clicked."""

from textual import events
from textual.reactive import reactive, var

from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import width
from cardhall.ui.offers import Offer
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.painted import Painted

USUAL = ("help", "menu", "quit", "back")


class KeyBar(Painted):
    DEFAULT_CSS = "KeyBar { height: 1; }"

    offers: var[tuple[Offer, ...]] = var(())
    listed: reactive[list[Offer]] = reactive(list)

    def watch_offers(self, offers: tuple[Offer, ...]) -> None:
        working = [offer for offer in offers if offer.listed and not offer.refusal]
        self.listed = sorted(working, key=lambda o: (not o.button, o.name in ("quit", "back")))

    def paint(self, canvas: Canvas) -> None:
        look = self.look
        canvas.fill(look.theme.panel)
        x = 1
        for offer in self._fitting(canvas.width):
            start = x
            x = canvas.text(x, 0, offer.key, look.theme.accent, bold=True)
            x = canvas.text(x + 1, 0, self._label(offer), look.theme.text)
            canvas.area(start, 0, x - start, 1).spot(offer)
            x += 2

    def on_click(self, event: events.Click) -> None:
        if isinstance(offer := self.target_at(event), Offer):
            event.stop()
            offer.choose()

    def _label(self, offer: Offer) -> str:
        label = self.look.words(offer.label)
        return label if label[:2].isupper() else label[:1].lower() + label[1:]

    def _fitting(self, room: int) -> list[Offer]:
        row = self.parent.query_one_optional(Buttons) if self.parent else None
        keyed = row is not None and row.shows_keys([o for o in self.offers if o.button])
        offers = [offer for offer in self.listed if not (keyed and offer.button)]
        # The least needed first. A button can be clicked, and the menu has everything.
        own = [offer for offer in offers if offer.name not in USUAL]
        plain = [offer for offer in own if not offer.button]
        usual = [offer for action in USUAL for offer in offers if offer.name == action]
        buttons = [offer for offer in own if offer.button]
        widths = [width(offer.key + self._label(offer)) + 3 for offer in offers]
        for offer in [*buttons[::-1], *plain[:0:-1], *usual[:1], *plain[:1], *usual[1:]]:
            if sum(widths) - 1 > room:
                place = offers.index(offer)
                del offers[place], widths[place]
        return offers
