"""The choices of someone who opens a table: who may come, a match, clocks and bots."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from cardhall.core.language import Phrase
from cardhall.protocol.options import NO_CLOCK, Clocks, TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.settings.presets import Preset
from cardhall.ui.available_actions import ActionBinding, AvailableAction
from cardhall.ui.drawing.fitted import styled
from cardhall.ui.widgets.dialogs import Dialog
from cardhall.ui.widgets.row_list import RowList

CLOCKS = ("turn", "betting")
HANDS = (3, 5, 10, 15, 20, 30, 50)
SECONDS = (10, 15, 20, 30, 45, 60, 120)


class Choice(Struct, eq=False):
    name: str
    values: list[Any]
    value: Any

    @property
    def label(self) -> Phrase:
        """Where a match is the only choice, the question is how long it is."""
        if self.name == "fill":
            return Phrase("pace.odd_ones")
        length = self.name == "hands" and 0 not in self.values
        return Phrase("match.length" if length else f"shared.option.{self.name}")

    @property
    def value_in_words(self) -> Phrase:
        match self.name:
            case "coded":
                return Phrase("shared.with_code" if self.value else "shared.everyone")
            case "hands":
                return Phrase("match.hands" if self.value else "match.no", count=self.value)
            case "aids":
                return Phrase("match.with_aids" if self.value else "match.without_aids")
            case "level":
                return Phrase(f"form.value.{self.value}")
            case "fill":
                return Phrase("pace.fill" if self.value else "pace.take_turns")
            case "turn" if self.value == NO_CLOCK:
                return Phrase("pace.no_clock")
            case "turn" | "betting":
                return Phrase("shared.seconds", seconds=f"{self.value:g}")
        return Phrase("files.reason", reason=str(self.value))


def clock_choices(clocks: Clocks) -> Iterator[Choice]:
    yield Choice("turn", [*sorted({*SECONDS, clocks.turn} - {NO_CLOCK}), NO_CLOCK], clocks.turn)
    yield Choice("betting", sorted({*SECONDS, clocks.betting}), clocks.betting)


def in_force(choices: list[Choice]) -> list[Choice]:
    """Some matter only in a match, and one only with a clock."""
    values = {choice.name: choice.value for choice in choices}
    needs = {"betting": "turn", "aids": "hands", "fill": "hands"}
    return [each for each in choices if values.get(needs.get(each.name, ""), True)]


def choices_of(preset: Preset, options: TableOptions, alone: bool = False) -> Iterator[Choice]:
    """Those that make a difference under these rules."""
    clocks, bots = options.clocks, options.bots
    seats, levels = preset.game.seats(preset.rules), preset.game.bot_levels
    if not alone:
        yield Choice("coded", [False, True], options.coded)
    yield Choice("hands", sorted({*HANDS, options.hands}), options.hands)
    yield Choice("aids", [False, True], options.aids)
    if not alone:
        yield from clock_choices(clocks)
    if preset.rotates and not alone:
        yield Choice("fill", [False, True], bool(bots.seats))
    if len(seats) > 1:
        yield Choice("bots", list(range(alone, len(seats))), min(bots.seats, len(seats) - 1))
    if len(levels) > 1:
        yield Choice("level", list(levels), bots.level if bots.level in levels else levels[-1])


class ChoiceRows(RowList[Choice]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(False)", show=False),
        Binding("right,space", "step(True)", show=False),
        Binding("enter", "screen.confirm", show=False),
    ]

    def __init__(self, title: str, choices: Iterable[Choice]) -> None:
        super().__init__()
        self._title, self.choices = title, list(choices)

    def heading(self) -> tuple[str, str]:
        return self._title, ""

    def lay_out(self, row: Choice, room: int) -> Content:
        value = styled(self.look.words(row.value_in_words), "bold")
        label = styled(self.look.words(row.label))
        return self.label_and_value(room, label, self.between_arrows(value))

    def action_step(self, up: bool) -> None:
        if row := self.current:
            place = row.values.index(row.value) + (1 if up else -1)
            row.value = row.values[place % len(row.values)]
            self.set_rows(in_force(self.choices))

    def on_mount(self) -> None:
        self.set_rows(in_force(self.choices))

    def on_row_list_selected(self) -> None:
        self.action_step(True)


class TableSetup(Dialog[TableOptions]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("enter", "confirm", "shared.begin", button=True)
    ]

    def __init__(
        self, title: str, preset: Preset, usual: TableOptions, *, alone: bool = False
    ) -> None:
        super().__init__()
        self._usual, self._alone = usual, alone
        self._rows = ChoiceRows(title, choices_of(preset, usual, alone))

    def parts(self) -> Iterable[Widget]:
        yield self._rows

    def describe(self, action: AvailableAction) -> AvailableAction:
        starts = self._alone and action.label.key == "shared.begin"
        return replace(action, label=Phrase("match.start")) if starts else action

    def action_confirm(self) -> None:
        chosen, usual = {choice.name: choice.value for choice in self._rows.choices}, self._usual
        clocks = replace(usual.clocks, **{name: chosen[name] for name in CLOCKS if name in chosen})
        bots = BotChoice(int(chosen.get("bots", chosen.get("fill", 0))), chosen.get("level"))
        coded = chosen.get("coded", False)
        self.answer(TableOptions(coded, clocks, bots, chosen["hands"], chosen["aids"]))


class ClockSetup(Dialog[Clocks]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("enter", "confirm", "pace.set", button=True)
    ]

    def __init__(self, title: str, clocks: Clocks) -> None:
        super().__init__()
        self._rows = ChoiceRows(title, clock_choices(clocks))

    def parts(self) -> Iterable[Widget]:
        yield self._rows

    def action_confirm(self) -> None:
        self.answer(Clocks(**{choice.name: choice.value for choice in self._rows.choices}))
