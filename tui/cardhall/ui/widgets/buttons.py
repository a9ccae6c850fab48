"""A row of buttons. One that is refused stays in its place, dimmed."""

from textual import events
from textual.reactive import reactive, var

from cardhall.ui.available_actions import AvailableAction
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import fit, width
from cardhall.ui.drawing.themes import blend, ink_on
from cardhall.ui.widgets.painted import Painted


class Buttons(Painted):
    DEFAULT_CSS = "Buttons { height: 1; }"

    available_actions: var[tuple[AvailableAction, ...]] = var(())
    buttons: reactive[list[AvailableAction]] = reactive(list)

    def watch_available_actions(self, actions: tuple[AvailableAction, ...]) -> None:
        self.buttons = [action for action in actions if action.button]

    def shows_keys(self, actions: list[AvailableAction]) -> bool:
        """Whether these buttons would have room for their keys."""
        return self.size.height == 2 or self._labels(actions, self.size.width)[2]

    def paint(self, canvas: Canvas) -> None:
        actions = self.buttons
        labels, gap, _ = self._labels(actions, canvas.width)
        x = (canvas.width - sum(width(label) + gap for label in labels) + gap) // 2
        theme = self.look.theme
        for action, label in zip(actions, labels, strict=True):
            area = canvas.area(x, 0, width(label), canvas.height)
            face = blend(theme.background, theme.text, 0.06) if action.refusal else theme.accent
            ink = theme.muted if action.refusal else ink_on(face)
            if canvas.height >= 3:
                area.frame(theme.inner_border if action.refusal else theme.accent)
                area.inset(1).centre(1, label[1:-1], ink, face, bold=not action.refusal)
            else:
                area.text(0, 0, label, ink, face, bold=not action.refusal)
            if canvas.height == 2 and not action.refusal and action.key not in label.split():
                area.centre(1, action.key, theme.accent, bold=True)
            area.spot(action)
            x += width(label) + gap

    def on_click(self, event: events.Click) -> None:
        if isinstance(action := self.target_at(event), AvailableAction):
            event.stop()
            action.choose()

    def _labels(self, actions: list[AvailableAction], room: int) -> tuple[list[str], int, bool]:
        """The most generous spelling that fits, its gap, and whether it has the keys."""
        look = self.look
        keys = [" " * width(o.key) if o.refusal else o.key for o in actions]
        both, names = ([say(o.label) for o in actions] for say in (look.words.both, look.words))
        signs = [(o.binding and o.binding.sign) or look.words.short(o.label) for o in actions]
        ends = ["()" if o.refusal else "[]" for o in actions] if look.few_colours else None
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
                + (f"{key} {text}" if keyed and not _names_its_key(action, text) else text)
                + " " * pad
                for action, key, text in zip(actions, keys, texts, strict=True)
            ]
            if ends and pad:
                labels = [
                    end[0] + text[1:-1] + end[1] for text, end in zip(labels, ends, strict=True)
                ]
            if sum(width(label) + gap for label in labels) - gap <= room:
                return labels, gap, keyed
        return [fit(label, room // len(actions) - 1) for label in labels], gap, False


def _names_its_key(action: AvailableAction, text: str) -> bool:
    """The button for a bid of 2 needs no 2 in front."""
    return action.key.isdigit() and action.key in text
