"""A row of buttons. One that is refused stays in its place, dimmed."""

from collections.abc import Callable, Sequence

from textual import events
from textual.geometry import Size
from textual.reactive import reactive, var

from cardhall.ui.available_actions import AvailableAction
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.large_buttons import HEIGHT, LargeButton, draw_row, fit_in_a_row, in_rows
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import fit, width
from cardhall.ui.drawing.themes import blend, ink_on
from cardhall.ui.widgets.painted import Painted


class ButtonBar(Painted):
    """Under a large look, draws `large_rows`, and is as high as they are."""

    _rows_laid_out = 1

    def large_rows(self, room: int) -> list[list[LargeButton]]:
        raise NotImplementedError

    def paint_compact(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._rows_laid_out = len(self.large_rows(width))
        return HEIGHT * self._rows_laid_out

    def follow_buttons(self) -> None:
        """Other buttons seldom need another height, and a new layout is slow."""
        if self.is_attached and self.look.large:
            self.refresh(layout=len(self.large_rows(self.size.width)) != self._rows_laid_out)

    def paint(self, canvas: Canvas) -> None:
        if not self.look.large:
            self.paint_compact(canvas)
            return
        for number, row in enumerate(self.large_rows(canvas.width)):
            draw_row(canvas.below(HEIGHT * number), row, self.look)

    def on_click(self, event: events.Click) -> None:
        if isinstance(action := self.target_at(event), AvailableAction):
            event.stop()
            action.choose()


def large_buttons(actions: Sequence[AvailableAction], look: Look, room: int) -> list[LargeButton]:
    """With the fullest labels that fit in one row, or else with their plain names."""

    def spelled(say: Callable[[AvailableAction], str]) -> list[LargeButton]:
        return [large_button(action, say(action)) for action in actions]

    names = spelled(lambda o: look.words(o.label))
    brief = spelled(lambda o: _sign(look, o) if look.short else look.words.short(o.label))
    tries = spelled(lambda o: look.words.both(o.label)), names, brief
    return next((buttons for buttons in tries if fit_in_a_row(buttons, room)), names)


def large_button(action: AvailableAction, label: str) -> LargeButton:
    """A decision stands out, and so does what Enter or Space would do."""
    main = (action.binding and action.binding.decides) or action.usual_key in ("enter", "space")
    return LargeButton(label, action, "refused" if action.refusal else "main" if main else "plain")


class Buttons(ButtonBar):
    DEFAULT_CSS = "Buttons { height: 1; }"

    available_actions: var[tuple[AvailableAction, ...]] = var(())
    buttons: reactive[list[AvailableAction]] = reactive(list)

    def watch_available_actions(self, actions: tuple[AvailableAction, ...]) -> None:
        self.buttons = [action for action in actions if action.button]
        self.follow_buttons()

    def shows_keys(self, actions: list[AvailableAction]) -> bool:
        """Whether these buttons would have room for their keys."""
        return self.size.height == 2 or self._labels(actions, self.size.width)[2]

    def large_rows(self, room: int) -> list[list[LargeButton]]:
        return in_rows(large_buttons(self.buttons, self.look, room), room)

    def paint_compact(self, canvas: Canvas) -> None:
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

    def _labels(self, actions: list[AvailableAction], room: int) -> tuple[list[str], int, bool]:
        """The most generous spelling that fits, its gap, and whether it has the keys."""
        look = self.look
        keys = [" " * width(o.key) if o.refusal else o.key for o in actions]
        both, names = ([say(o.label) for o in actions] for say in (look.words.both, look.words))
        signs = [_sign(look, action) for action in actions]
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


def _sign(look: Look, action: AvailableAction) -> str:
    return (action.binding and action.binding.sign) or look.words.short(action.label)


def _names_its_key(action: AvailableAction, text: str) -> bool:
    """The button for a bid of 2 needs no 2 in front."""
    return action.key.isdigit() and action.key in text
