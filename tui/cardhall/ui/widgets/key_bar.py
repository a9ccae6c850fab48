"""The footer: the keys that work now. Each can be clicked."""

from textual import events

from cardhall.ui.canvas import Canvas
from cardhall.ui.offers import Chosen, Offer
from cardhall.ui.text import width
from cardhall.ui.widgets.painted import Painted, drawn

# What stays when the bar is too narrow, the most needed last. The menu has all the rest.
KEPT = ("help", "menu", "quit", "back")


class KeyBar(Painted):
    DEFAULT_CSS = "KeyBar { height: 1; }"

    offers: drawn[tuple[Offer, ...]] = drawn(())

    def paint(self, canvas: Canvas) -> None:
        look = self.look
        canvas.fill(look.theme.panel)
        x = 1
        for offer in self._fitting(canvas.width):
            start = x
            x = canvas.text(x, 0, offer.key(look), look.theme.accent, bold=True)
            x = canvas.text(x + 1, 0, self._label(offer), look.theme.text)
            canvas.area(start, 0, x - start, 1).spot(offer)
            x += 2

    def on_click(self, event: events.Click) -> None:
        if isinstance(offer := self.target_at(event), Offer) and offer.run:
            event.stop()
            self.post_message(Chosen(offer))

    def _label(self, offer: Offer) -> str:
        label = self.look.words(offer.label)
        return label[:1].lower() + label[1:]

    def _fitting(self, room: int) -> list[Offer]:
        offers = [offer for offer in self.offers if offer.listed and not offer.refusal]
        while sum(width(o.key(self.look) + self._label(o)) + 3 for o in offers) - 1 > room:
            # A button shows its own key, so it is the first to go.
            offers.remove(
                min(
                    reversed(offers),
                    key=lambda o: KEPT.index(o.action) if o.action in KEPT else -1 - o.button,
                )
            )
        return offers
