"""What the counting lab shows: a ramp's figures, the edge by count, and the indices."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace
from textual.content import Content
from textual.reactive import reactive

from cardhall.blackjack.coach.ramp import HI_LO_RAMP, OWN_RAMP, Ramp, most_units, read_ramp
from cardhall.blackjack.screen.lab_setup import Setup
from cardhall.blackjack.screen.lab_trial import Trial
from cardhall.blackjack.simulate import lab
from cardhall.core.language import Phrase, Words
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.fitted import spread, styled
from cardhall.ui.drawing.text import width, wrap
from cardhall.ui.widgets.painted import Painted
from cardhall.ui.widgets.row_list import RowList

if TYPE_CHECKING:
    from cardhall.blackjack.simulate.tally import CountRow, Figures

_MOST_ROWS = 21


@dataclass(frozen=True, eq=False)
class Findings:
    setup: Setup
    trial: Trial
    ramp: Ramp
    figures: "Figures | None"

    @classmethod
    def of(cls, setup: Setup, trial: Trial) -> "Findings":
        rules, tally = trial.rules, trial.tally
        leave_below, unit = setup.entering.leave_below, setup.unit
        if setup.best and trial.halves and not rules.for_points:
            choosing, tally = trial.halves
            ramp = choosing.best_ramp(min(setup.spread, most_units(rules, unit)), leave_below)
        else:
            ramp = trial.own_ramp if setup.ramp == OWN_RAMP else read_ramp(setup.ramp)
        ramp = replace(setup.entering, steps=ramp.steps).held(rules, unit)
        return cls(setup, trial, ramp, tally.figures(ramp) if tally else None)

    @property
    def hour(self) -> lab.Hour | None:
        setup = self.setup
        return None if self.trial.rules.for_points else lab.Hour(setup.rounds_per_hour, setup.unit)

    def rows(self, words: Words) -> list[tuple[str, ...]]:
        figures = self.figures
        return lab.figure_rows(figures, self.hour, self.setup.bankroll, words) if figures else []

    @property
    def setting(self) -> str:
        """For `aids.ramp`, which takes Hi-Lo's ramp for "auto" unless it is spelt another way."""
        text = str(self.ramp) if self.setup.best else self.setup.ramp
        return f"1:1,{text}" if text == HI_LO_RAMP else text

    @property
    def error_notes(self) -> list[Phrase]:
        tally = self.trial.tally
        shares = lab.shares_note(tally.plotted(_MOST_ROWS)) if tally else None
        return [Phrase("lab.note.errors"), *([shares] if shares else [])]

    @property
    def waiting(self) -> Phrase:
        return Phrase("lab.screen.preparing" if self.trial.indices else "lab.screen.working")

    @property
    def notes(self) -> list[Phrase]:
        rules, system = self.trial.rules, self.trial.system
        best = self.setup.best and self.figures and not rules.for_points
        notes = [
            Phrase("lab.screen.best", ramp=str(self.ramp)) if best else None,
            lab.doubt(self.figures) if self.figures else None,
            lab.limit_note(rules, self.ramp, self.setup.unit),
            lab.count_note(rules, system) if system else None,
        ]
        return [note for note in notes if note]


class Results(Painted):
    findings: reactive[Findings | None] = reactive(None)

    def paint(self, canvas: Canvas) -> None:
        words, theme, found = self.look.words, self.look.theme, self.findings
        inside = self.panel(canvas, words("lab.screen.results")).inset(1)
        if found and found.trial.fault:
            inside.paragraph(0, found.trial.fault.say(words.sentence), theme.bad)
        elif found and found.figures:
            y = self._figures(inside, found, found.figures)
            self._verdict(inside.below(y), found, found.figures)
            y += 2
            for note in map(words, found.notes):
                if y + len(wrap(note, inside.width)) <= inside.height:
                    y = inside.paragraph(y, note, theme.muted)
        elif found:
            inside.paragraph(0, words(found.waiting), theme.muted)

    def _figures(self, canvas: Canvas, found: Findings, figures: "Figures") -> int:
        words, theme = self.look.words, self.look.theme
        rows = found.rows(words)
        edge = max(width(name) for name, _, _ in rows) + 20
        if edge + 2 + max(width(meaning) for _, _, meaning in rows) > canvas.width:
            edge, rows[0] = canvas.width, (words("lab.screen.win"), *rows[0][1:])
        for y, (name, value, meaning) in enumerate(rows):
            colour = theme.text if y else theme.good if figures.win.value > 0 else theme.bad
            x = canvas.area(0, y, edge, 1).right(0, value, colour, bold=True)
            canvas.area(0, y, x - 1, 1).line(0, name, theme.text)
            canvas.text(edge + 2, y, meaning, theme.muted)
        return len(rows)

    def _verdict(self, canvas: Canvas, found: Findings, figures: "Figures") -> None:
        """A bar while the rounds are played, and then what they show."""
        words, theme = self.look.words, self.look.theme
        share = found.trial.rounds / found.setup.wanted_rounds
        if share < 1:
            room = canvas.right(0, f" {int(100 * share):3}%", theme.muted)
            canvas.text(0, 0, "─" * room, theme.inner_border)
            canvas.text(0, 0, "━" * round(share * room), theme.accent)
            return
        kind = ("unclear", "wins", "loses")[figures.sign]
        kind = kind if figures.average_bet.value else "no_bets"
        canvas.line(0, words(f"lab.verdict.{kind}"), theme.accent)


class EdgePlot(Painted):
    findings: reactive[Findings | None] = reactive(None)

    def paint(self, canvas: Canvas) -> None:
        words, theme, found = self.look.words, self.look.theme, self.findings
        inside = self.panel(canvas, words("lab.screen.edge")).inset(1)
        if not found or not found.trial.tally:
            return
        rows, x = found.trial.tally.plotted(max(inside.height - 1, 2)), 0
        columns = {
            "count": [lab.count_label(row) for row in rows],
            "share": [lab.share_label(row) for row in rows],
            "bet": [lab.bet_label(row, found.ramp) for row in rows],
            "edge": [lab.edge_text(row.ev) for row in rows],
        }
        if inside.width <= 50:
            columns["edge"] = [cell.replace(" ", "") for cell in columns["edge"]]
        for name, cells in columns.items():
            title = words(f"lab.column.{name}")
            column = inside.area(x, 0, max(map(width, [title, *cells])), inside.height)
            column.right(0, title, theme.muted)
            for y, cell in enumerate(cells, 1):
                raised = name == "bet" and cell not in ("0", "1")
                column.right(y, cell, theme.accent if raised else theme.text, bold=raised)
            x += column.width + 1 + (inside.width > 50)
        self._bars(inside.area(x, 1, inside.width - x, len(rows)), rows)
        if not found.trial.rules.shoe.penetration:
            inside.paragraph(len(rows) + 2, words("lab.note.shuffled"), theme.muted)

    def _bars(self, canvas: Canvas, rows: "list[CountRow]") -> None:
        """Left of the axis for a loss and right for a gain, to half a cell."""
        theme = self.look.theme
        low, high = min(0, *(row.bar for row in rows)), max(0, *(row.bar for row in rows))
        scale = max(canvas.width - 2, 0) / (high - low or 1)
        axis = round(-low * scale + 0.49)
        for y, row in enumerate(rows):
            whole, half = divmod(round(2 * abs(row.bar) * scale), 2)
            canvas.text(axis, y, "│", theme.inner_border)
            if row.bar > 0:
                canvas.text(axis + 1, y, "█" * whole + "▌" * half, theme.good)
            else:
                canvas.text(axis - whole - half, y, "▐" * half + "█" * whole, theme.bad)


class IndexList(RowList[tuple[str, ...]]):
    def __init__(self) -> None:
        super().__init__()
        self._found: Findings | None = None
        self._shown: object = None
        self._widths = [0] * 5

    def follow(self, found: Findings) -> None:
        indices, words = found.trial.indices, self.look.words
        self._found = found
        if self._shown != (shown := (indices, found.trial.fault, self.look)):
            rows = lab.index_rows(indices, words) if indices else []
            self._shown = shown
            self._widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
            self.set_rows(rows if rows[1:] else [], 1)

    @property
    def meaning(self) -> Phrase:
        if not self.highlighted or self.current is None:
            return Phrase("lab.note.gain")
        hand, at, above, below, _ = self.current
        return Phrase("lab.screen.play", hand=hand, at=at, above=above, below=below)

    def heading(self) -> tuple[str, str]:
        system = self._found and self._found.trial.system
        return self.look.words("lab.screen.indices"), system.name if system else ""

    def when_empty(self) -> str:
        if not self._found or self._found.trial.fault:
            return ""
        return self.look.words("lab.no_plays" if self._found.trial.indices else self._found.waiting)

    def lay_out(self, row: tuple[str, ...], room: int) -> Content:
        """The gain is left out where it does not fit, and then the move below the index."""
        shown = next((n for n in (5, 4) if sum(self._widths[:n]) + n <= room), 3)
        gap = " " * max(min((room - 1 - sum(self._widths[:shown])) // (shown - 1), 4), 1)
        style = "not bold $text-muted" if row is self.rows[0] else ""
        cells = [
            spread(size, Content(), styled(cell, style or "bold $accent" * (place == 1)))
            if place in (1, 4)
            else styled(cell, style, size)
            for place, (cell, size) in enumerate(zip(row[:shown], self._widths, strict=False))
        ]
        return spread(room, Content(gap).join(cells).rstrip(), Content())
