"""The footer: the keys that work now and that no button shows. Each can be clicked."""

from textual import events
from textual.reactive import reactive, var

from cardhall.ui.available_actions import AvailableAction
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import width
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.painted import Painted

USUAL = ("help", "menu", "quit", "back")


class KeyBar(Painted):
    DEFAULT_CSS = "KeyBar { height: 1; }"

    available_actions: var[tuple[AvailableAction, ...]] = var(())
    listed: reactive[list[AvailableAction]] = reactive(list)

    def watch_available_actions(self, actions: tuple[AvailableAction, ...]) -> None:
        working = [action for action in actions if action.listed and not action.refusal]
        self.listed = sorted(working, key=lambda o: (not o.button, o.name in ("quit", "back")))

    def paint(self, canvas: Canvas) -> None:
        look = self.look
        canvas.fill(look.theme.panel)
        x = 1
        for action in self._fitting(canvas.width):
            start = x
            x = canvas.text(x, 0, action.key, look.theme.accent, bold=True)
            x = canvas.text(x + 1, 0, self._label(action), look.theme.text)
            canvas.area(start, 0, x - start, 1).spot(action)
            x += 2

    def on_click(self, event: events.Click) -> None:
        if isinstance(action := self.target_at(event), AvailableAction):
            event.stop()
            action.choose()

    def _label(self, action: AvailableAction) -> str:
        label = self.look.words(action.label)
        return label if label[:2].isupper() else label[:1].lower() + label[1:]

    def _fitting(self, room: int) -> list[AvailableAction]:
        row = self.parent.query_one_optional(Buttons) if self.parent else None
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
