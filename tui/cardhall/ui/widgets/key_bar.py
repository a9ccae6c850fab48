"""The footer: the actions that work now and that no button shows, by their keys or as buttons."""

from msgspec.structs import replace
from textual.reactive import reactive, var

from cardhall.ui.available_actions import ActionBinding, AvailableAction
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.large_buttons import LargeButton, fit_in_a_row, in_rows
from cardhall.ui.drawing.text import width
from cardhall.ui.widgets.buttons import ButtonBar, Buttons, large_button, large_buttons

USUAL = ("help", "menu", "quit", "back")


class KeyBar(ButtonBar):
    DEFAULT_CSS = "KeyBar { height: 1; }"

    available_actions: var[tuple[AvailableAction, ...]] = var(())
    listed: reactive[list[AvailableAction]] = reactive(list)

    def watch_available_actions(self, actions: tuple[AvailableAction, ...]) -> None:
        working = [action for action in actions if action.listed and not action.refusal]
        self.listed = sorted(working, key=lambda o: (not o.button, o.name in ("quit", "back")))
        self.follow_buttons()

    def large_rows(self, room: int) -> list[list[LargeButton]]:
        """Back and Menu keep to the lower corners. What has no room is in the menu."""
        look, actions = self.look, self.available_actions
        back, menu = (
            [self._large(action) for action in actions if action.name == name][:1]
            for name in ("back", "menu")
        )
        listed = (o for o in self.listed if o.can_be_chosen and not o.button)
        wanted = sorted((o for o in listed if o.name not in USUAL), key=_urgency)
        own = list(map(self._large, wanted))
        if not menu:
            return in_rows(own, room)
        above, main = [], []
        if look.short:
            between = room - sum(button.least_width + 1 for button in back + menu)
            main = large_buttons([o for o in actions if o.button], look, between)
            if not fit_in_a_row(main, between):
                above, main = in_rows(main, room), []
        elif not (self._buttons or fit_in_a_row(back + own + menu, room)):
            above = [_take_fitting(own, [], room, (len(own) + 2) // 2)]
        return [*above, [*back, *main, *_take_fitting(own, back + main + menu, room), *menu]]

    def left_out(self) -> list[AvailableAction]:
        """The actions that work now and have no large button."""
        shown = {button.label for row in self.large_rows(self.size.width) for button in row}
        working = (o for o in self.available_actions if o.can_be_chosen and not o.refusal)
        return [o for o in working if not (o.button or self.look.words(o.label) in shown)]

    def paint_compact(self, canvas: Canvas) -> None:
        look = self.look
        canvas.fill(look.theme.panel)
        x = 1
        for action in self._fitting(canvas.width):
            start = x
            x = canvas.text(x, 0, action.key, look.theme.accent, bold=True)
            x = canvas.text(x + 1, 0, self._label(action), look.theme.text)
            canvas.area(start, 0, x - start, 1).spot(action)
            x += 2

    @property
    def _buttons(self) -> Buttons | None:
        return self.parent.query_one_optional(Buttons) if self.parent else None

    def _large(self, action: AvailableAction) -> LargeButton:
        if action.name == "menu" and action.binding:
            action = replace(action, binding=ActionBinding("", "more"))
        return large_button(action, self.look.words(action.label))

    def _label(self, action: AvailableAction) -> str:
        label = self.look.words(action.label)
        return label if label[:2].isupper() else label[:1].lower() + label[1:]

    def _fitting(self, room: int) -> list[AvailableAction]:
        row = self._buttons
        keyed = row is not None and row.shows_keys([o for o in self.available_actions if o.button])
        actions = [action for action in self.listed if not (keyed and action.button)]
        # The least needed first. A button can be clicked, and the menu has everything.
        own = [action for action in actions if action.name not in USUAL]
        plain = [action for action in own if not action.button]
        usual = [action for name in USUAL for action in actions if action.name == name]
        buttons = [action for action in own if action.button]
        widths = [width(action.key + self._label(action)) + 3 for action in actions]
        for action in [*buttons[::-1], *plain[:0:-1], *usual[:1], *plain[:1], *usual[1:]]:
            if sum(widths) - 1 > room:
                place = actions.index(action)
                del actions[place], widths[place]
        return actions


def _urgency(action: AvailableAction) -> tuple[bool, bool]:
    return action.usual_key != "enter", action.name != "chat"


def _take_fitting(
    waiting: list[LargeButton], beside: list[LargeButton], room: int, most: int = 9
) -> list[LargeButton]:
    taken: list[LargeButton] = []
    for button in list(waiting):
        if len(taken) < most and fit_in_a_row([*beside, *taken, button], room):
            taken.append(button)
            waiting.remove(button)
    return taken
