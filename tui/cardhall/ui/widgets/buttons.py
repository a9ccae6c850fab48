"""A row of buttons. One that is refused stays in its place, dimmed."""

from textual import events
from textual.reactive import reactive, var

from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import fit, width
from cardhall.ui.drawing.themes import blend, ink_on
from cardhall.ui.offers import Offer
from cardhall.ui.widgets.painted import Painted


class Buttons(Painted):
    DEFAULT_CSS = "Buttons { height: 1; }"

    offers: var[tuple[Offer, ...]] = var(())
    buttons: reactive[list[Offer]] = reactive(list)

    def watch_offers(self, offers: tuple[Offer, ...]) -> None:
        self.buttons = [offer for offer in offers if offer.button]

    def shows_keys(self, offers: list[Offer]) -> bool:
        """Whether these buttons would have room for their keys."""
        return self.size.height == 2 or self._labels(offers, self.size.width)[2]

    def paint(self, canvas: Canvas) -> None:
        offers = self.buttons
        labels, gap, _ = self._labels(offers, canvas.width)
        x = (canvas.width - sum(width(label) + gap for label in labels) + gap) // 2
        theme = self.look.theme
        for offer, label in zip(offers, labels, strict=True):
            area = canvas.area(x, 0, width(label), canvas.height)
            face = blend(theme.background, theme.text, 0.06) if offer.refusal else theme.accent
            ink = theme.muted if offer.refusal else ink_on(face)
            if canvas.height >= 3:
                area.frame(theme.inner_border if offer.refusal else theme.accent)
                area.inset(1).centre(1, label[1:-1], ink, face, bold=not offer.refusal)
            else:
                area.text(0, 0, label, ink, face, bold=not offer.refusal)
            if canvas.height == 2 and not offer.refusal and offer.key not in label.split():
                area.centre(1, offer.key, theme.accent, bold=True)
            area.spot(offer)
            x += width(label) + gap

    def on_click(self, event: events.Click) -> None:
        if isinstance(offer := self.target_at(event), Offer):
            event.stop()
            offer.choose()

    def _labels(self, offers: list[Offer], room: int) -> tuple[list[str], int, bool]:
        """The most generous spelling that fits, its gap, and whether it has the keys."""
        look = self.look
        keys = [" " * width(o.key) if o.refusal else o.key for o in offers]
        both, names = ([say(o.label) for o in offers] for say in (look.words.both, look.words))
        signs = [(o.binding and o.binding.sign) or look.words.short(o.label) for o in offers]
        ends = ["()" if o.refusal else "[]" for o in offers] if look.few_colours else None
        for texts, keyed, pad, gap in (
            (both, True, 3 if self.size.height >= 3 else 2, 2),
            (both, True, 1, 1),
            (both, False, 1, 1),
            (names, True, 1, 1),
            (signs, True, 1, 1),
            (signs, False, 1, 1),
            (signs, False, 0, 1),
        ):
            labels = [
                " " * pad
                + (f"{key} {text}" if keyed and not _names_its_key(offer, text) else text)
                + " " * pad
                for offer, key, text in zip(offers, keys, texts, strict=True)
            ]
            if ends and pad:
                labels = [
                    end[0] + text[1:-1] + end[1] for text, end in zip(labels, ends, strict=True)
                ]
            if sum(width(label) + gap for label in labels) - gap <= room:
                return labels, gap, keyed
        return [fit(label, room // len(offers) - 1) for label in labels], gap, False


def _names_its_key(offer: Offer, text: str) -> bool:
    """The button for a bid of 2 needs no 2 in front."""
    return offer.key.isdigit() and offer.key in text
