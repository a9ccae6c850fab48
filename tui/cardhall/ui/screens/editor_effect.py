"""Beside the editor: what is wrong with the rules, or else their edges and what a change did."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from textual.content import Content

from cardhall.core.game import Rules
from cardhall.core.games import game_of
from cardhall.core.language import Phrase
from cardhall.settings.draft import Fault
from cardhall.ui.background import in_background
from cardhall.ui.drawing.fitted import Fitted, spread, styled, tone, wrapped
from cardhall.ui.drawing.look import UsesLook
from cardhall.ui.drawing.text import percent
from cardhall.ui.game_ui import game_ui
from cardhall.ui.themed_app import ThemedApp
from cardhall.ui.widgets.text_panel import TextPanel

T = TypeVar("T")


@dataclass(frozen=True)
class Effect:
    """What the player expects for one chip, and what the latest change did to that."""

    ev: float | None
    change: float | None
    moved: list[Phrase]


class EffectPanel(TextPanel, UsesLook):
    def __init__(self) -> None:
        super().__init__(id="effect")
        self._faults: Sequence[Fault] = ()
        self._rules: Rules | None = None
        """The last that had no fault."""
        self._side_bets: Mapping[str, float] = {}
        self._effect: Effect | None = None

    async def _in_bulk(self, work: Callable[[], T]) -> T:
        assert isinstance(self.app, ThemedApp)
        return await self.app.session.in_bulk(work)

    def follow(self, rules: Rules | None, faults: Sequence[Fault]) -> None:
        self._faults = faults
        if rules and not faults and rules != self._rules:
            before, self._rules, self._effect = self._rules, rules, None
            in_background(self, "effect", partial(self._work_out, before, rules))
        self.relabel()

    def relabel(self) -> None:
        words, count = self.look.words, len(self._faults)
        title = words("editor.faults", count=count) if count else words("editor.effect")
        self.update(title, Fitted(self._lay_out))

    async def _work_out(self, before: Rules | None, after: Rules) -> None:
        self._side_bets = await self._in_bulk(partial(game_of(after).side_edges, after))
        self.relabel()
        self._effect = await self._in_bulk(partial(_effect, before, after))
        self.relabel()

    def _lay_out(self, room: int) -> Content:
        words, effect, rules = self.look.words, self._effect, self._rules
        if self._faults:
            return wrapped("\n".join(map(self._said, self._faults)), room, "$error")
        if rules is None:
            return Content()
        if effect and effect.ev is None:
            summary = game_of(rules).summary(rules)
            return wrapped("\n".join(f"• {words(rule)}" for rule in summary), room)
        parts = [self._edges(room)]
        if effect is None:
            parts.append(wrapped(words("app.thinking"), room, "$text-muted"))
        elif effect.change is None:
            parts.append(wrapped(words("editor.try_one"), room, "$text-muted"))
        elif (change := round(effect.change, 5)) or effect.moved or not self._side_bets:
            kind = "gains" if change > 0 else "costs" if change < 0 else "same"
            cost = words(f"editor.{kind}", amount=f"{abs(change):.3%}")
            moved = wrapped(words("editor.moved", count=len(effect.moved)), room, "$text-muted")
            cells = wrapped("\n".join(map(words, effect.moved)), room)
            parts += [wrapped(cost, room, tone(change)), moved + "\n" + cells]
        return Content("\n" if self.size.height < 8 else "\n\n").join(parts)

    def _edges(self, room: int) -> Content:
        """The house's. A low panel has them in columns."""
        evs = [(self.look.words("editor.edge"), self._effect.ev if self._effect else None)]
        columns = max(room // 23, 1) if self.size.height < 8 else 1
        each = (room + 3) // columns - 3
        cells = [
            spread(
                each,
                styled(name),
                styled("…" if ev is None else percent(-ev, 3, signed=False), "bold $accent"),
            )
            for name, ev in [*evs, *self._side_bets.items()]
        ]
        rows = (cells[first : first + columns] for first in range(0, len(cells), columns))
        return Content("\n").join(Content("   ").join(row) for row in rows)

    def _said(self, fault: Fault) -> str:
        key = "editor.at_line" if fault.line else "files.reason"
        return f"✗ {self.look.words(key, line=fault.line, reason=fault.reason)}"


def _effect(before: Rules | None, after: Rules) -> Effect:
    game, compare = game_of(after), game_ui(after.game).strategy_changes
    ev = game.edge(after)
    if ev is None or not before or before.game != after.game or (was := game.edge(before)) is None:
        return Effect(ev, None, [])
    return Effect(ev, ev - was, compare(before, after) if compare else [])
