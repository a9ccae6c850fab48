"""What each lesson says, with the figures of the table that it is made for."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from cardhall.blackjack.chart import Cell, Chart, Kind, cautions
from cardhall.blackjack.coach import house_edge
from cardhall.blackjack.course import counts
from cardhall.blackjack.course.deviations import edge_at, index_lines
from cardhall.blackjack.course.exercise import figure, signed
from cardhall.blackjack.course.lessons import Course, Lesson
from cardhall.blackjack.course.strategy import dealer_busts, rules_of_thumb
from cardhall.blackjack.hand import Move
from cardhall.blackjack.summary import explanation
from cardhall.cards import Card
from cardhall.language import Phrase
from cardhall.ui.blackjack.chart import GRID_WIDTH, Grid, draw_grid, draw_legend, grids
from cardhall.ui.blackjack.course.tray import draw_tray
from cardhall.ui.blackjack.paytables import paytable_blocks
from cardhall.ui.blocks import Block, example, heading, paragraph, terms
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import draw_line
from cardhall.ui.look import Look
from cardhall.ui.text import percent

_GAP = 3


def lesson_blocks(course: Course, lesson: Lesson) -> list[Block]:
    """Slow: it works the figures out."""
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
            drift = counts.drift(rules, system)
            uneven = Phrase("course.text.true_drift", drift=signed(drift), cards=deck)
            return [
                paragraph("course.text.true"),
                terms([(sum_, Phrase(f"course.text.true_{key}")) for key, sum_ in _DIVISIONS]),
                *([paragraph(uneven)] if drift else []),
            ]
        case Lesson.BETTING:
            name, fresh = counts.count_name(system), system.start_with(decks)
            shown = sorted({fresh - 2, fresh, *_ramp_counts(course)})
            return [
                paragraph(Phrase("course.text.betting", name=name, unit=rules.stakes.min)),
                ramp_block(course, {at: edge_at(rules, system, at) for at in shown}),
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
    """Each tag, with the ranks that have it."""
    ranks = dict.fromkeys(card.rank for card in course.rules.deck)
    cards = [Card(rank, "shdc"[place % 4]) for place, rank in enumerate(ranks)]
    cards.sort(key=lambda card: card.rank == "A")
    tags = sorted(set(map(course.system.tag, cards)), reverse=True)

    def draw(canvas: Canvas, look: Look) -> int:
        for row, tag in enumerate(tags):
            canvas.text(0, 2 * row, signed(tag).rjust(3), look.tone(tag), bold=True)
            alike = [card for card in cards if course.system.tag(card) == tag]
            draw_line(
                canvas.area(5, 2 * row, canvas.width - 5, 1), alike, look.theme, centred=False
            )
        return 2 * len(tags)

    return draw


def ramp_block(course: Course, edges: Mapping[int, float | None] | None = None) -> Block:
    """The bet at each count, as a bar, and what a round is worth there."""
    bets = {
        at: counts.bet_at(course.rules, course.ramp, at) for at in edges or _ramp_counts(course)
    }

    def draw(canvas: Canvas, look: Look) -> int:
        theme, words, left = look.theme, look.words, 24 if edges else 15
        canvas.text(0, 0, words("course.ramp.count"), theme.muted)
        canvas.area(0, 0, 13, 1).right(0, words("table.bet"), theme.muted)
        if edges:
            canvas.area(0, 0, 22, 1).right(0, words("course.ramp.edge"), theme.muted)
        for y, (at, bet) in enumerate(bets.items(), 1):
            sign = "≤" if y == 1 else "≥" if y == len(bets) else " "
            canvas.text(0, y, f"{sign}{signed(at):>3}{bet:>9,}", theme.text)
            if edges and (edge := edges[at]) is not None:
                canvas.text(14, y, percent(edge).rjust(8), look.tone(edge))
            length = min(canvas.width - left, 36) * bet // max(bets.values())
            canvas.text(left, y, "■" * max(length, 1), theme.accent)
        return len(bets) + 2

    return draw


def _ramp_counts(course: Course) -> list[int]:
    starts = [at for at, _ in course.ramp.steps]
    return [starts[0] - 1, *starts]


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
