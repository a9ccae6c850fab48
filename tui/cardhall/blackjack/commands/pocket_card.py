"""The chart as a card to print, in SVG. It is black, white and grey. Sizes are in millimetres."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cardhall.blackjack.chart import (
    Cell,
    Chart,
    ChartMove,
    Column,
    Kind,
    card_name,
    cautions,
    column_kind,
    column_name,
)
from cardhall.blackjack.counting.index_plays import Indices, goes_by_totals
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.course.exercise import signed
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.summary import cloth, summary
from cardhall.blackjack.simulate import lab
from cardhall.core.cards import RANKS, Card
from cardhall.core.language import Phrase, Words
from cardhall.ui.drawing.text import width, wrap

MOST_PLAYS = 20
_PANEL, _MARGIN = 70.0, 4.0
_INSIDE = _PANEL - 2 * _MARGIN
_ROW, _LABEL = 3.7, 10.0
_MOST_COLUMNS = 10
_TITLE, _TEXT, _SMALL = 3.8, 2.5, 2.2
# The font is the reader's, so this is a generous width for a letter, as a share of its height.
_LETTER = 0.56
# Paper and ink. The letters say it all, and the shades show the pattern at a glance.
_SHADES = {
    Move.HIT: ("#fff", "#000"),
    Move.STAND: ("#ccc", "#000"),
    Move.DOUBLE: ("#000", "#fff"),
    Move.SPLIT: ("#666", "#fff"),
    Move.SURRENDER: ("#fff", "#000"),
}
_KINDS: tuple[Kind, ...] = ("hard", "soft", "pair")


class _Panel:
    """One face of the card, which is written from the top down."""

    def __init__(self) -> None:
        self.group, self.y = Element("g"), _MARGIN

    def text(self, x: float, text: str, size: float = _TEXT, **style: str) -> None:
        """In the row that begins at `y`."""
        place = {"x": x, "y": self.y + _ROW / 2 + 0.36 * size, "font_size": size}
        _add(self.group, "text", **place, **style).text = text

    def paragraph(self, text: str, size: float = _SMALL, **style: str) -> None:
        for line in wrap(text, int(_INSIDE / size / (_LETTER + 0.1 * bool(style)))):
            self.text(0, line, size, **style)
            self.y += 1.25 * size
        self.y += 1

    def square(self, x: float, wide: float, entry: ChartMove) -> None:
        paper, ink = _SHADES[entry.best]
        box = {"stroke": "#000", "fill": paper}
        _add(self.group, "rect", x=x, y=self.y, width=wide, height=_ROW, stroke_width=0.1, **box)
        if entry.best is Move.SURRENDER:
            ring = {"x": x + 0.4, "y": self.y + 0.4, "width": wide - 0.8, "height": _ROW - 0.8}
            _add(self.group, "rect", rx=1.2, stroke_width=0.3, **ring, **box)
        weight = "normal" if entry.best is Move.HIT else "bold"
        self.text(x + wide / 2, entry.code, fill=ink, text_anchor="middle", font_weight=weight)


def pocket_card(
    rules: BlackjackRules,
    name: str,
    chart: Chart,
    counting: tuple[System, Indices] | None,
    words: Words,
) -> bytes:
    """A panel for each ten columns of the chart, and one for the indices, to be folded between."""
    stands = [line for line in cloth(rules)[0] if line.key.endswith("stand")]
    panels = [_Panel() for _ in chart.column_groups(_MOST_COLUMNS)]
    for panel, ups in zip(panels, chart.column_groups(_MOST_COLUMNS), strict=True):
        panel.paragraph(name, _TITLE, font_weight="bold")
        panel.paragraph(" · ".join(map(words, [*summary(rules), *stands])))
        if (shown := column_kind(ups[0])) != "up":
            panel.paragraph(words(f"odds.chart.dealer_{shown}"), _TEXT, font_weight="bold")
        for kind in _KINDS:
            _grid(panel, chart, kind, ups, words)
    _legend(last := min(panels, key=lambda panel: panel.y), chart.cells.values(), words)
    never = [Phrase("odds.card.no_insurance")] if rules.insures and not counting else []
    for note in (*never, *cautions(rules)):
        last.paragraph(words(note))
    if counting:
        panels.append(_indices(rules, *counting, words))
    return _document(name, panels, words)


def _grid(panel: _Panel, chart: Chart, kind: Kind, ups: Sequence[Column], words: Words) -> None:
    if not (bands := chart.bands(kind, ups)):
        return
    wide = (_INSIDE - _LABEL) / len(ups)
    panel.text(0, words(f"odds.chart.{kind}"), font_weight="bold")
    for place, up in enumerate(ups):
        x = _LABEL + (place + 0.5) * wide
        panel.text(x, column_name(up), text_anchor="middle", font_weight="bold")
    for band in bands:
        panel.y += _ROW
        label = "–".join(map(str, sorted({band[0], band[-1]})))
        label = "-".join([card_name(band[0])] * 2) if kind == "pair" else label
        panel.text(_LABEL - 1, label, text_anchor="end")
        for place, up in enumerate(ups):
            panel.square(_LABEL + place * wide, wide, chart.cells[Cell(kind, band[0], up)])
    panel.y += _ROW + 1.5


def _legend(panel: _Panel, entries: Iterable[ChartMove], words: Words) -> None:
    x = 0.0
    for entry in sorted(set(entries), key=lambda e: (e.otherwise is not None, e.code)):
        meaning = words(f"odds.chart.{entry.code}")
        wide = 7.5 + width(meaning) * _SMALL * _LETTER
        if x and x + wide > _INSIDE:
            x, panel.y = 0, panel.y + _ROW + 0.5
        panel.square(x, 5, entry)
        panel.text(x + 6, meaning, _SMALL)
        x += wide
    panel.y += _ROW + 1


def _indices(rules: BlackjackRules, system: System, found: Indices, words: Words) -> _Panel:
    panel = _Panel()
    panel.paragraph(system.name, _TITLE, font_weight="bold")
    _tags(panel, system, words)
    panel.paragraph(words(lab.count_note(rules, system)))
    if system.ace_side_count:
        panel.paragraph(words("odds.card.aces", worth=signed(system.ace_side_count)))
    rows = [row[:4] for row in lab.index_rows(found, words)[: MOST_PLAYS + 1]]
    if not rows[1:]:
        panel.paragraph(words("lab.no_plays"))
        return panel
    widths = [max(map(width, column)) + 1 for column in zip(*rows, strict=True)]
    cell = _INSIDE / sum(widths)
    size = min(_TEXT, cell / _LETTER)
    for number, row in enumerate(rows):
        if number % 2:
            _add(panel.group, "rect", x=0, y=panel.y, width=_INSIDE, height=_ROW, fill="#e4e4e4")
        for place, text in enumerate(row):
            weight = "bold" if place == 1 or not number else "normal"
            panel.text(0.5 + cell * sum(widths[:place]), text, size, font_weight=weight)
        panel.y += _ROW
    panel.y += 1
    panel.paragraph(words("lab.screen.index_help"))
    if not goes_by_totals(rules):
        panel.paragraph(words("lab.note.two_cards"))
    return panel


def _tags(panel: _Panel, system: System, words: Words) -> None:
    """A second row has the black cards' tags, where they differ."""
    ranks = RANKS[1:10] + "A"
    red, black = ([signed(system.tag(Card(rank, suit))) for rank in ranks] for suit in "hs")
    names = [rank.replace("T", "10") for rank in ranks]
    rows = {"": names, " ": red}
    if red != black:
        rows = {"": names, words("odds.card.red"): red, words("odds.card.black"): black}
    left = 7 * (red != black)
    for label, cells in rows.items():
        panel.text(0, label, _SMALL)
        for place, text in enumerate(cells):
            x = left + (place + 0.5) * (_INSIDE - left) / len(cells)
            weight = "normal" if label else "bold"
            panel.text(x, text, _SMALL, text_anchor="middle", font_weight=weight)
        panel.y += _ROW
    panel.y += 0.5


def _document(name: str, panels: Sequence[_Panel], words: Words) -> bytes:
    wide, high = _PANEL * len(panels), round(max(panel.y for panel in panels) + _MARGIN)
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {wide:g} {high}")
    svg.attrib |= {"width": f"{wide:g}mm", "height": f"{high}mm", "xml:lang": words.language}
    svg.set("font-family", "Helvetica, Arial, sans-serif")
    SubElement(svg, "title").text = name
    line = {"stroke": "#000", "stroke_width": 0.2}
    _add(svg, "rect", width=wide, height=high, fill="#fff", **line)
    for place, panel in enumerate(panels):
        if x := place * _PANEL:
            _add(svg, "line", x1=x, x2=x, y1=0, y2=high, stroke_dasharray="1 1", **line)
        panel.group.set("transform", f"translate({x + _MARGIN:g})")
        svg.append(panel.group)
    indent(svg, "")
    # In ASCII, so that no shell's redirection can spoil the other characters.
    document: bytes = tostring(svg, "us-ascii")
    return document


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    texts = {
        key.replace("_", "-"): f"{round(value, 2):g}" if isinstance(value, float) else str(value)
        for key, value in attributes.items()
    }
    return SubElement(parent, tag, texts)
