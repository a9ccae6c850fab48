"""The replay: a stored hand on the live table's own felt, a step at a time."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from textual.containers import Container, Horizontal, Vertical
from textual.timer import Timer
from textual.widget import Widget

from cardhall.errors import CardhallError
from cardhall.game import Round, Verdict
from cardhall.hall.people import Player
from cardhall.hall.practice import PracticeTable
from cardhall.history.browse import Hands
from cardhall.history.record import HandRecord
from cardhall.language import Phrase, Words
from cardhall.settings.presets import Presets
from cardhall.ui.background import in_background
from cardhall.ui.canvas import Canvas
from cardhall.ui.faces import face_of
from cardhall.ui.offers import Offer, offer
from cardhall.ui.screens.page import Page
from cardhall.ui.screens.table import TableScreen
from cardhall.ui.widgets.felt import Felt, Notice
from cardhall.ui.widgets.move_list import MoveList, Step, cost_in_words
from cardhall.ui.widgets.picture import Picture
from cardhall.ui.widgets.plot import draw_bars
from cardhall.ui.widgets.row_list import RowList

SPEEDS = (1, 2, 4, 0.5)
# Estimates are noisy: only the few largest falls in the chance to win are called mistakes.
WORST_FALLS, LEAST_FALL = 3, 0.05


class ReplayScreen(Page):
    DEFAULT_CSS = """
    ReplayScreen > Horizontal { height: 1fr; }
    ReplayScreen #stage { width: 1fr; }
    ReplayScreen #no-hand { height: 1fr; }
    ReplayScreen #side { width: 24; }
    ReplayScreen.-wide #side { width: 36; }
    ReplayScreen.-narrow #side { display: none; }
    ReplayScreen #chances { height: 6; display: none; }
    ReplayScreen.-wide #chances { height: 11; }
    ReplayScreen.-wide Buttons { height: 3; }
    """
    place = "replay"

    def __init__(self, hands: Hands) -> None:
        super().__init__()
        self._hands = hands
        self.felt: Felt[Any] | None = None
        self.moves = MoveList()
        self._no_hand = Picture(_draw_no_hand, id="no-hand")
        self._stage = Container(self._no_hand, id="stage")
        self._chances = Picture(self._draw_chances, id="chances")
        self._record: HandRecord | None = None
        self._round: Round[Any] | None = None
        self._stops = [0]
        self._stop = 0
        self._reveal = False
        self._speed = 0
        self._timer: Timer | None = None

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self._stage, Vertical(self.moves, self._chances, id="side"))
        yield self.buttons

    def heading(self) -> tuple[str, tuple[str, ...]]:
        words = self.look.words
        title = words(
            "replay.title", table=_table_name(self._record, words) if self._record else ""
        )
        return title, (words(self._hands.label), f"{self._stop + 1}/{len(self._stops)}")

    def own_offers(self) -> list[Offer]:
        def control(action: str, sign: str, run: Any) -> Offer:
            return Offer(
                action, Phrase(f"replay.button.{action}"), run, button=True, listed=False, sign=sign
            )

        last = len(self._stops) - 1
        speed = Phrase("replay.speed", times=f"{SPEEDS[self._speed]:g}")
        reveal = Phrase("replay.hide" if self._reveal else "replay.reveal")
        no_decision = None if self._decision() is not None else Phrase("replay.no_decision")
        return [
            control("previous_hand", "◂◂", partial(self._other_hand, later=False)),
            control("to_start", "|◂", partial(self._go, 0)),
            control("step_back", "◂", partial(self._go, self._stop - 1)),
            Offer(
                "autoplay",
                Phrase("replay.pause" if self._timer else "replay.play"),
                self._autoplay,
                button=True,
            ),
            control("step_on", "▸", partial(self._go, self._stop + 1)),
            control("to_end", "▸|", partial(self._go, last)),
            control("next_hand", "▸▸", partial(self._other_hand, later=True)),
            replace(offer("practise", self._practise), refusal=no_decision),
            Offer("reveal", reveal, self._toggle_reveal),
            Offer("speed", speed, self._next_speed),
        ]

    def show(self) -> None:
        record, hand, felt, at = self._record, self._round, self.felt, self._stops[self._stop]
        step = next((step for step in self.moves.rows if step.at >= at), None)
        if felt and record and hand:
            felt.view = hand.view(record.seat, at, reveal=self._reveal)
            felt.notice = (
                self._comment(step) if step and step.at == at and at < len(hand.events) else None
            )
            self.moves.cursor = self.moves.rows.index(step) if step else 0
        if felt:
            felt.display = hand is not None
        self._no_hand.display = hand is None
        self._chances.repaint()
        super().show()

    def on_mount(self) -> None:
        self._load()

    def on_screen_suspend(self) -> None:
        self._pause()

    def on_row_list_moved(self, message: RowList.Moved) -> None:
        if message.row.at in self._stops:
            self._go(self._stops.index(message.row.at))

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        self.on_row_list_moved(RowList.Moved(message.row))

    def _load(self) -> None:
        self.workers.cancel_node(self)
        self._chances.display, self._stop = False, 0
        try:
            self._record, self._round = record, hand = self._hands.current()
        except CardhallError as error:
            self._record, self._round, self._stops, self.moves.rows = None, None, [0], ()
            self.hall_app.report(error)
        else:
            self._lay_table(record, hand)
            in_background(self, "review", partial(self._review, record))
        self.show()

    def _lay_table(self, record: HandRecord, hand: Round[Any]) -> None:
        felt = face_of(record.deal.rules).felt()
        if type(felt) is type(self.felt) and self.felt:
            felt = self.felt
        else:
            self._stage.remove_children(Felt)
            self._stage.mount(felt)
        self.felt, felt.rules = felt, record.deal.rules
        felt.people = tuple(map(Player.named, record.names))
        felt.commitment = record.proof.commitment if record.proof else ""
        made = [
            (at, event.seat or 0) for at, event in enumerate(hand.events) if event.kind == "move"
        ]
        steps = [
            Step(
                at,
                record.game.describe(move),
                felt.name_of(seat, record.seat) if hand.seats > 1 else "",
            )
            for (at, seat), move in zip(made, hand.moves, strict=True)
        ]
        end = len(hand.events)
        self.moves.rows = [*steps, Step(end, hand.outcome(record.seat).summary)]
        # After the last move, each card is a step: the dealer's drawing is worth watching.
        after = range(made[-1][0] + 2 if made else min(4, end), end - 1)
        self._stops = [*(step.at for step in steps), *after, end]

    async def _review(self, record: HandRecord) -> None:
        review = await asyncio.to_thread(record.game.review, record.deal, record.moves, record.seat)
        estimates = [verdict for verdict in review.verdicts if verdict.chance is not None]
        worst = sorted(estimates, key=lambda verdict: -verdict.cost)[:WORST_FALLS]
        steps = list(self.moves.rows)
        for verdict in review.verdicts:
            exact = verdict.chance is None
            mistake = verdict.cost > 0 if exact else verdict in worst and verdict.cost >= LEAST_FALL
            steps[verdict.index] = replace(steps[verdict.index], verdict=verdict, mistake=mistake)
        self.moves.rows, self._chances.display = steps, bool(estimates)
        self.show()

    def _comment(self, step: Step) -> Notice:
        words, verdict = self.look.words, step.verdict
        said = Phrase(
            "replay.next_by" if step.who else "replay.next", who=step.who, move=step.label
        )
        if verdict is None or self._record is None:
            return Notice(words(said))
        kind = "mistake" if step.mistake else "best" if not verdict.cost else "near"
        text = words(
            f"replay.{'exact' if verdict.chance is None else 'estimate'}.{kind}",
            move=step.label,
            best=self._record.game.describe(verdict.best),
            cost=cost_in_words(verdict),
            chance=f"{verdict.chance or 0:.0%}",
        )
        return Notice(text, warning=step.mistake)

    def _go(self, stop: int, *, playing: bool = False) -> None:
        self._stop = max(0, min(stop, len(self._stops) - 1))
        if not playing or self._stop == len(self._stops) - 1:
            self._pause()
        self.show()

    def _other_hand(self, *, later: bool) -> None:
        self._pause()
        if self._hands.move(later):
            self._load()
        else:
            self.hall_app.tell(
                self.look.words("replay.last_hand" if later else "replay.first_hand")
            )

    def _autoplay(self) -> None:
        if self._timer:
            self._pause()
        else:
            self._stop %= max(len(self._stops) - 1, 1)
            seconds = 1.2 / SPEEDS[self._speed]
            self._timer = self.set_interval(seconds, lambda: self._go(self._stop + 1, playing=True))
        self.show()

    def _pause(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None

    def _next_speed(self) -> None:
        self._speed = (self._speed + 1) % len(SPEEDS)
        if self._timer:
            self._pause()
            self._autoplay()
        self.show()

    def _toggle_reveal(self) -> None:
        self._reveal = not self._reveal
        self.show()

    def _decision(self) -> int | None:
        """How many moves came before the one that is about to be made."""
        return self._stop if self._stop < len(self.moves.rows) - 1 else None

    def _practise(self) -> None:
        if self._record and self._round and (made := self._decision()) is not None:
            seat = self._round.events[self._stops[self._stop]].seat or 0
            player = self.session.guest.player
            self.app.push_screen(
                TableScreen(PracticeTable(self._record, made, seat, player), player)
            )

    def _draw_chances(self, canvas: Canvas, picture: Picture) -> None:
        look = picture.look
        steps = [step for step in self.moves.rows if step.verdict]
        verdicts: list[Verdict] = [step.verdict for step in steps if step.verdict]
        inside = picture.panel(canvas, look.words("replay.chances"))
        at = self._stops[self._stop]
        now = next((n for n, step in enumerate(steps) if step.at >= at), len(steps) - 1)

        def colour(index: int) -> str:
            theme = look.theme
            return (
                theme.accent if index == now else theme.bad if steps[index].mistake else theme.muted
            )

        inside.text(0, 0, "100%", look.theme.muted)
        inside.text(2, inside.height - 1, "0%", look.theme.muted)
        bars = inside.area(5, 0, inside.width - 6, inside.height)
        draw_bars(
            bars, [verdict.chance or 0 for verdict in verdicts], colour, span=(0, 1), stretch=True
        )


def _table_name(record: HandRecord, words: Words) -> str:
    """The name that the table had then, translated if it is a built-in preset's."""
    name = record.deal.rules.name
    preset = Presets().load(record.preset) if record.preset in Presets.built_in() else None
    return preset.text("name", words) if preset and preset.rules.name == name else name


def _draw_no_hand(canvas: Canvas, picture: Picture) -> None:
    look, inside = picture.look, picture.panel(canvas, "").inset(2)
    inside.paragraph(
        inside.height // 2 - 1, look.words("replay.faulty"), look.theme.bad, centred=True
    )
