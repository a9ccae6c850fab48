"""The table of a drill: a hand, cards going by or the discard tray; and at the end, the score."""

from cardhall.blackjack.chart import cell_words
from cardhall.blackjack.course.exercise import signed
from cardhall.blackjack.screen.course.drill_run import DrillRun
from cardhall.blackjack.screen.course.placard import draw_placards
from cardhall.blackjack.screen.course.study import Study
from cardhall.blackjack.screen.course.tray import draw_tray
from cardhall.blackjack.screen.felt import BlackjackFelt
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import LARGE, MEDIUM, SMALL, draw_card, draw_fan, size_within
from cardhall.ui.drawing.text import wrap
from cardhall.ui.widgets.felt import draw_badge


class DrillFelt(BlackjackFelt):
    attempt: DrillRun | None = None

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study

    def paint(self, canvas: Canvas) -> None:
        attempt = self.attempt
        if attempt is None or (attempt.exercise.view and attempt.stage != "over"):
            super().paint(canvas)
            return
        table, exercise, stage = self.cloth(canvas), attempt.exercise, attempt.stage
        if stage == "over":
            self._score(table.inset(1), attempt)
        elif exercise.placards:
            draw_placards(table.below(max(table.height - 7, 0) // 2), self.look, exercise.placards)
        elif exercise.tray is not None:
            scaled = stage == "answered" or not exercise.hides_scale
            draw_tray(
                table.inset(0, table.height > 12),
                self.look,
                self._study.rules,
                exercise.tray,
                scaled=scaled,
            )
        elif stage == "answered" and exercise.passing:
            self._tagged(table, attempt)
        else:
            largest = LARGE if table.height >= 15 else MEDIUM if table.height >= 5 else SMALL
            size = size_within(self.look, largest)
            middle = table.area(0, (table.height - size.height) // 2, table.width, size.height)
            draw_fan(middle, exercise.cards or attempt.in_sight or [None], size, self.look.theme)

    def _tagged(self, table: Canvas, attempt: DrillRun) -> None:
        """Every card that went by, over its tag."""
        cards, theme, system = attempt.exercise.passing, self.look.theme, self._study.course.system
        pitch = max(4, *(len(signed(system.tag(card))) + 1 for card in cards))
        across = min((table.width + 1) // pitch, 8, len(cards))
        rows = -(-len(cards) // across)
        left, top = (table.width - pitch * across + 1) // 2, (table.height - 3 * rows + 1) // 2
        for place, card in enumerate(cards):
            x, y = left + pitch * (place % across), top + 3 * (place // across)
            draw_card(table, x, y, card, SMALL, theme)
            table.text(x, y + 1, signed(system.tag(card)).rjust(2), theme.felt_text, bold=True)

    def _score(self, table: Canvas, attempt: DrillRun) -> None:
        theme, words, results = self.look.theme, self.look.words, attempt.results
        ending = "failed" if attempt.failed else "passed" if attempt.pass_mark else "done"
        chart, missed = self._study.course.chart, attempt.missed
        lines = [words("drills.right", right=sum(results), count=len(results))]
        lines += [
            words("course.to_pass", mark=attempt.pass_mark, count=len(results))
        ] * attempt.failed
        if missed:
            lines += ["", *wrap(words("drills.back_tomorrow", count=len(missed)), table.width)]
        room = max(table.height - len(lines) - 4, 0)
        for cell in missed[:room]:
            move = words(f"blackjack.move.{chart.cells[cell].best}")
            lines.append(words.sentence("plain.explained", term=cell_words(cell), meaning=move))
        top = max(table.height - len(lines) - 4, 0) // 2
        draw_badge(
            table, top, words(f"drills.end.{ending}"), -1 if attempt.failed else 1, self.look
        )
        marks = " ".join("✓" if right else "✗" for right in results)
        table.centre(top + 2, marks if len(marks) <= table.width else marks[::2], theme.felt_print)
        for y, line in enumerate(lines, top + 4):
            table.centre(y, line, theme.felt_text, bold=y == top + 4)
