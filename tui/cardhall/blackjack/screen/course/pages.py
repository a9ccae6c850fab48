"""What each lesson says, with the figures of the table that it is made for."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cardhall.blackjack.chart import Cell, Chart, Kind, cautions
from cardhall.blackjack.coach import house_edge
from cardhall.blackjack.counting import FARTHEST, deck_total
from cardhall.blackjack.course import counts
from cardhall.blackjack.course.deviations import index_lines
from cardhall.blackjack.course.exercise import figure, signed
from cardhall.blackjack.course.lessons import Course, Lesson
from cardhall.blackjack.course.strategy import dealer_busts, rules_of_thumb
from cardhall.blackjack.engine.hand import VALUES, Move
from cardhall.blackjack.engine.summary import explanation
from cardhall.blackjack.screen.chart import GRID_WIDTH, Grid, draw_grid, draw_legend, grids
from cardhall.blackjack.screen.course.placard import table_blocks
from cardhall.blackjack.screen.course.tray import draw_tray
from cardhall.blackjack.screen.paytables import paytable_blocks
from cardhall.blackjack.simulate import lab
from cardhall.core.cards import RANKS, Card
from cardhall.core.language import Phrase
from cardhall.ui.drawing.blocks import Block, example, heading, paragraph, terms
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import draw_line
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import width

if TYPE_CHECKING:
    from cardhall.blackjack.simulate.tally import Tally

_GAP = 3


def lesson_blocks(course: Course, lesson: Lesson, tally: "Tally | None" = None) -> list[Block]:
    """Slow: it works the figures out. A `tally` gives the edge at each bet."""
    rules, system = course.rules, course.system
    decks, deck = rules.decks or 1, len(rules.deck)
    match lesson:
        case Lesson.RULES:
            return _rules(course)
        case Lesson.HARD:
            if rules.exposed:
                return _totals(course, "hard", Phrase("course.text.hard_exposed"))
            return _totals(course, "hard", Phrase("course.text.hard", **dealer_busts(rules)))
        case Lesson.SOFT:
            return _totals(course, "soft", Phrase("course.text.soft"))
        case Lesson.PAIR:
            free = rules.player.free_splits
            key = "course.text.pair_free" if free else "course.text.pair"
            return _totals(course, "pair", Phrase(key))
        case Lesson.TABLE:
            return table_blocks(course)
        case Lesson.SURRENDER:
            return [paragraph("course.text.surrender"), *_chart(course, _surrendered(course.chart))]
        case Lesson.RUNNING:
            start = signed(system.start_with(decks))
            return [
                paragraph(Phrase("course.text.running", system=system.name)),
                tags_block(course),
                paragraph(Phrase("course.text.running_how", start=start)),
            ]
        case Lesson.TRAY:
            step = figure(counts.tray_step(rules))
            leeway = [paragraph("course.text.tray_leeway")] if counts.tray_leeway(rules) else []
            return [
                paragraph(Phrase("course.text.tray", decks=decks, step=step)),
                _tray_block(course, decks * deck // 2),
                paragraph(Phrase("course.text.tray_example", half=figure(decks / 2))),
                *leeway,
            ]
        case Lesson.TRUE:
            drift = deck_total(rules, system)
            uneven = Phrase("course.text.true_drift", drift=signed(drift), cards=deck)
            return [
                paragraph("course.text.true"),
                terms([(sum_, Phrase(f"course.text.true_{key}")) for key, sum_ in _DIVISIONS]),
                *([paragraph(uneven)] if drift else []),
            ]
        case Lesson.BETTING:
            name = counts.count_name(system)
            aces = Phrase("course.text.side_count", worth=signed(system.ace_side_count))
            return [
                paragraph(Phrase("course.text.betting", name=name, unit=rules.stakes.min)),
                ramp_block(course, tally, edges=True),
                *([paragraph(aces)] if system.ace_side_count else []),
                paragraph("course.text.betting_caution"),
            ]
    return [
        paragraph(Phrase("course.text.indices", name=counts.count_name(system))),
        terms(index_lines(rules, system)),
    ]


_DIVISIONS = (("down", "+7 / 2 = +3.5"), ("below", "−3 / 2 = −1.5"), ("half", "+2 / 0.5 = +4"))


def grids_block(shown: Sequence[Grid], known: Mapping[Cell, bool] | None = None) -> Block:
    """Side by side, as far as there is room."""

    def draw(canvas: Canvas, look: Look) -> int:
        ends = [0] * max((canvas.width + _GAP) // (GRID_WIDTH + _GAP), 1)
        for grid in shown:
            place = ends.index(min(ends))
            area = canvas.area(place * (GRID_WIDTH + _GAP), ends[place], GRID_WIDTH, grid.height)
            ends[place] += draw_grid(area, look, grid, known=known) + 1
        return max(ends)

    return draw


def legend_block(chart: Chart) -> Block:
    return lambda canvas, look: draw_legend(canvas, look, chart) + 1


def tags_block(course: Course) -> Block:
    """Each tag, with the ranks that have it. A rank that goes by colour shows all its suits."""
    ranks = dict.fromkeys(card.rank for card in course.rules.deck)
    cards = [Card(rank, "shdc"[place % 4]) for place, rank in enumerate(ranks)]
    by_colour = [c for c in course.rules.deck if course.system.red[VALUES[c.rank] - 1]]
    cards = [card for card in cards if card not in by_colour] + by_colour
    cards.sort(key=lambda card: (card.rank == "A", RANKS.index(card.rank)))
    tags = sorted(set(map(course.system.tag, cards)), reverse=True)
    wide = max(3, *(len(signed(tag)) for tag in tags))

    def draw(canvas: Canvas, look: Look) -> int:
        for row, tag in enumerate(tags):
            canvas.text(0, 2 * row, signed(tag).rjust(wide), look.tone(tag), bold=True)
            alike = [card for card in cards if course.system.tag(card) == tag]
            draw_line(
                canvas.area(wide + 2, 2 * row, canvas.width - wide - 2, 1),
                alike,
                look.theme,
                centred=False,
            )
        return 2 * len(tags)

    return draw


def ramp_block(course: Course, tally: "Tally | None" = None, *, edges: bool = False) -> Block:
    """Each bet as a bar, with its counts, and what the rounds at those counts are worth."""
    rules = course.rules
    starts = [at for at, _ in course.ramp.held(rules, rules.stakes.min).steps]
    spans = list(zip([-FARTHEST, *starts], [*(at - 1 for at in starts), FARTHEST], strict=True))
    labels = [lab.span_label(*span) for span in spans]
    bets = [counts.bet_at(rules, course.ramp, first) for first, _ in spans]
    worth = [tally.edge(*span) if tally else None for span in spans]

    def draw(canvas: Canvas, look: Look) -> int:
        theme, words = look.theme, look.words
        columns = {"course.ramp.count": labels, "table.bet": [f"{bet:,}" for bet in bets]}
        if edges:
            columns["course.ramp.edge"] = [lab.edge_text(each) if tally else "…" for each in worth]
        x = 0
        for key, cells in columns.items():
            column = canvas.area(x, 0, max(map(width, [words(key), *cells])), len(bets) + 1)
            column.right(0, words(key), theme.muted)
            for y, (cell, edge) in enumerate(zip(cells, worth, strict=True), 1):
                toned = edge and key == "course.ramp.edge"
                column.right(y, cell, look.tone(edge.value) if edge and toned else theme.text)
            x += column.width + 2
        for y, bet in enumerate(bets, 1):
            length = min(canvas.width - x, 36) * bet // max(bets)
            canvas.text(x, y, "■" * max(length, 1), theme.accent)
        return len(bets) + 2

    return draw


def _rules(course: Course) -> list[Block]:
    rules, edge = course.rules, house_edge(course.rules)
    side = "house" if edge < 0 else "player"
    worth = Phrase(
        f"odds.edge.{side}_{'points' if rules.for_points else 'chips'}",
        amount=f"{1000 * abs(edge):.1f}",
    )
    round_ = "course.text.round_exposed" if rules.exposed else "course.text.round"
    return [
        paragraph("blackjack_ui.help.aim"),
        example("Ks 7h", "blackjack_ui.help.values"),
        example("Ad 6c", "blackjack_ui.help.aces"),
        example("Qh 6s 9d", "blackjack_ui.help.bust"),
        paragraph(round_),
        heading("help.rules_title"),
        terms([("•", rule) for rule in explanation(rules)]),
        *(paytable_blocks(replace(rules, side_bets={})) if rules.payout.bonuses else []),
        paragraph(worth),
    ]


def _totals(course: Course, kind: Kind, opening: Phrase) -> list[Block]:
    own = [grid for grid in grids(course.chart) if grid.kind == kind]
    moves = {course.chart.cells[cell].best for cell in course.cells(Lesson(kind))}
    doubling = [paragraph("course.text.double")] if kind == "hard" and Move.DOUBLE in moves else []
    if course.rules.exposed:
        return [paragraph(opening), *doubling, *_chart(course, own)]
    thumb = list(rules_of_thumb(course.chart, kind))

    def both(canvas: Canvas, look: Look) -> int:
        """The rules of thumb stand beside the grid, or under it."""
        comma = look.words("course.thumb.comma")
        lines = [
            (name, Phrase("files.reason", reason=comma.join(map(look.words, parts))))
            for name, parts in thumb
        ]
        rows, left = grids_block(own)(canvas, look), GRID_WIDTH + _GAP
        if canvas.width - left >= GRID_WIDTH - 1:
            beside = canvas.area(left, 0, canvas.width - left, canvas.height)
            return max(rows, terms(lines)(beside, look))
        return rows + terms(lines)(canvas.below(rows), look)

    return [paragraph(opening), *doubling, both, *_chart(course, [])]


def _chart(course: Course, shown: Sequence[Grid]) -> list[Block]:
    notes = map(paragraph, cautions(course.rules))
    return [grids_block(shown), legend_block(course.chart), *notes]


def _surrendered(chart: Chart) -> list[Grid]:
    """Only the rows that have a cell to surrender."""
    found = []
    for grid in grids(chart):
        rows = [
            row
            for row in grid.rows
            if any(
                chart.cells[Cell(grid.kind, row[0], up)].best is Move.SURRENDER for up in grid.ups
            )
        ]
        found += [grid._replace(rows=rows)] if rows else []
    return found


def _tray_block(course: Course, cards: int) -> Block:
    def draw(canvas: Canvas, look: Look) -> int:
        cloth = canvas.area(0, 0, min(canvas.width, 44), 10)
        cloth.fill(look.theme.felt)
        draw_tray(cloth.below(1), look, course.rules, cards, scaled=True)
        return 11

    return draw
