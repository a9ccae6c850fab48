"""Two of the counting lab's setups, side by side."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from textual.reactive import reactive

from cardhall.blackjack.screen.lab_panels import Findings
from cardhall.blackjack.simulate import lab
from cardhall.blackjack.simulate.estimate import Estimate
from cardhall.core.language import Phrase, Words
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import fit, width, wrap
from cardhall.ui.widgets.form import Field, value_in_words
from cardhall.ui.widgets.painted import Painted

# In standard errors: how far apart two wins must be for one to be called the greater.
_CLEAR = 3


class Side(NamedTuple):
    findings: Findings
    fields: Sequence[Field]


class Comparison(Painted):
    sides: reactive[tuple[Side, Side] | None] = reactive(None)
    """The setup that was kept, and the one in the form."""

    def paint(self, canvas: Canvas) -> None:
        words, theme = self.look.words, self.look.theme
        inside = self.panel(canvas, words("lab.screen.compare")).inset(canvas.width > 44)
        if self.sides is None:
            return
        kept, now = self.sides
        differences, figures = _differences(kept, now, words), _figures(kept, now, words)
        said = words(verdict(kept.findings, now.findings) if differences else "lab.compare.same")
        heads = ("", words("lab.compare.kept"), words("lab.compare.now"))
        room = inside.height - len(wrap(said, inside.width)) - 1
        differences = differences[: max(room - len(figures), 2)]
        rows = [heads, *(*differences, *figures)[:room]]
        names = max(width(row[0]) for row in rows)
        longest = max((width(cell) for row in figures for cell in row[1:]), default=0)
        tight = names + 2 * longest + 4 > inside.width
        column = min(max((inside.width - names) // 2, longest - 1), inside.width // 2, 24)
        for y, (name, *cells) in enumerate(rows):
            is_figure = y > len(differences)
            label = inside.area(0, y, inside.width - 2 * column, 1)
            label.line(0, name, theme.text if is_figure else theme.muted)
            for place, cell in enumerate(cells):
                text = cell.replace(" ", "") if is_figure and tight else fit(cell, column - 1)
                area = inside.area(min(names, label.width) + place * column, y, column, 1)
                area.right(0, text, theme.text if y else theme.muted, bold=is_figure)
        inside.paragraph(len(rows) + (len(rows) <= room), said, theme.accent)


def verdict(kept: Findings, now: Findings) -> Phrase:
    """By the win in an hour. The two share their seeds, so the error is if anything too large."""
    if fault := kept.trial.fault or now.trial.fault:
        return Phrase("files.reason", reason=fault.reasons[0])
    if not (kept.hour and now.hour):
        return Phrase("lab.compare.points")
    if not (kept.figures and now.figures):
        return now.waiting
    one, other = kept.hour.win(kept.figures.win), now.hour.win(now.figures.win)
    lead, error = other.value - one.value, math.hypot(one.error or 0, other.error or 0)
    if not error or abs(lead) <= _CLEAR * error:
        return Phrase("lab.compare.close")
    amount = lab.with_error(Estimate(abs(lead), error), 2)
    return Phrase("lab.compare.now_ahead" if lead > 0 else "lab.compare.kept_ahead", amount=amount)


def _differences(kept: Side, now: Side, words: Words) -> list[tuple[str, ...]]:
    fields = [{field.key.name: field for field in side.fields} for side in (kept, now)]
    rows = []
    for name, either in (fields[0] | fields[1]).items():
        cells = [_shown(each.get(name), words) for each in fields]
        if cells[0] != cells[1] and name not in ("compare", "rounds"):
            rows.append((words(either.label), *cells))
    return rows


def _shown(field: Field | None, words: Words) -> str:
    return field.shown or value_in_words(field.key, field.value, words) if field else lab.MISSING


def _figures(kept: Side, now: Side, words: Words) -> list[tuple[str, ...]]:
    """Those for an hour come first."""
    values = [{row[0]: row[1] for row in side.findings.rows(words)} for side in (kept, now)]
    order = ("win_per_hour", "sd_per_hour", "score", "ruin", "n0", "win", "sd", "average_bet")
    names = (words(f"lab.figure.{name}") for name in order)
    return [
        (name, *(each.get(name, lab.MISSING) for each in values))
        for name in names
        if any(name in each for each in values)
    ]
