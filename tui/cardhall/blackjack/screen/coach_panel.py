"""The coach's panel: what each move is worth."""

from textual.reactive import reactive

from cardhall.blackjack.coach.advice import Advice
from cardhall.blackjack.engine.hand import Move
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import first_that_fits, percent
from cardhall.ui.widgets.painted import Painted


def _ranked(advice: Advice) -> list[Move]:
    return sorted(advice.values, key=lambda move: (move != advice.best, -advice.values[move]))


def advice_in_a_line(advice: Advice, look: Look) -> str:
    """For a screen that is too narrow for the panel."""
    ranked = _ranked(advice)
    say = look.words.short
    values = (f"{say(f'blackjack.move.{m}')} {percent(advice.values[m], 0)}" for m in ranked)
    return "▸ " + " · ".join(values)


class CoachPanel(Painted):
    advice: reactive[Advice | None] = reactive(None)
    waiting: reactive[str] = reactive("")
    """What to say while there is no advice."""

    def paint(self, canvas: Canvas) -> None:
        look, advice = self.look, self.advice
        theme, words = look.theme, look.words
        inside = self.panel(canvas, words("blackjack_ui.coach.title")).inset(1)
        if advice is None:
            inside.paragraph(0, self.waiting, theme.muted)
            return
        ranked = _ranked(advice)
        for y, move in enumerate(ranked):
            best = move == advice.best
            key = f"blackjack.move.{move}"
            label = first_that_fits(inside.width - 9, words(key), words.short(key))
            name = f"{'▸' if best else ' '} {label}"
            inside.text(0, y, name, theme.accent if best else theme.text, bold=best)
            inside.right(y, percent(advice.values[move]), look.tone(advice.values[move]), bold=best)
        rest = inside.below(len(ranked) + (inside.height - len(ranked) > 4))
        if advice.bust is not None:
            self._chance(rest, 0, words("blackjack_ui.coach.you_bust"), advice.bust)
        self._dealer(rest.below(advice.bust is not None), advice)

    def _chance(self, area: Canvas, y: int, label: str, chance: float) -> None:
        area.text(0, y, label, self.look.theme.muted)
        area.right(y, f" {chance:.0%}", self.look.theme.text)

    def _dealer(self, area: Canvas, advice: Advice) -> None:
        theme, words = self.look.theme, self.look.words
        self._chance(
            area, 0, words("blackjack_ui.coach.dealer_busts"), advice.dealer.get("bust", 0)
        )
        ends = {end: chance for end, chance in advice.dealer.items() if end != "bust"}
        names = {
            end: words("blackjack_ui.coach.natural") if end == "natural" else end for end in ends
        }
        if area.height > len(ends):
            for y, (end, chance) in enumerate(ends.items(), 1):
                self._chance(area, y, f"  {names[end]}", chance)
                area.text(6, y, "━" * round(chance * (area.width - 11)), theme.accent)
            return
        if area.width < 3 * len(ends) and "22" in ends:
            pushes = ends.pop("22")
            if area.height > 3:
                area = area.below(1)
                self._chance(area, 0, "  22", pushes)
        wide = area.width // len(ends)
        for place, (end, chance) in enumerate(ends.items()):
            column = area.area(area.width - wide * (len(ends) - place), 1, wide, 2)
            column.right(0, names[end], theme.muted)
            column.right(1, f"{100 * chance:.0f}{'%' * (wide > 3)}", theme.text)
