"""The replay: a stored hand on the live table's own felt, a step at a time."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace
from textual.binding import BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.reactive import var
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Static

from cardhall.core.errors import CardhallError, plain
from cardhall.core.game import GameRound, Review, Verdict, summary_of
from cardhall.core.language import Phrase, Words
from cardhall.core.record import HandRecord
from cardhall.core.what_if import WhatIf, what_if
from cardhall.formats.browse import Hands
from cardhall.protocol import messages as to
from cardhall.protocol.commands import ShowHand
from cardhall.protocol.snapshots import static_snapshot
from cardhall.settings.presets import Presets
from cardhall.store.bankrolls import same_play
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction, HasActions, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.fitted import prose, spread, styled
from cardhall.ui.drawing.plot import draw_bars
from cardhall.ui.drawing.text import width
from cardhall.ui.game_ui import game_ui
from cardhall.ui.screens.notes import ask_note, toggle_star
from cardhall.ui.screens.page import Page
from cardhall.ui.screens.verdicts import (
    cost_in_words,
    value_in_words,
    verdict_in_words,
    what_if_in_words,
)
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.felt import Caption, Felt, name_of
from cardhall.ui.widgets.pad import Pad, PadKey
from cardhall.ui.widgets.painted import Picture
from cardhall.ui.widgets.row_list import RowList

SPEEDS = (1, 2, 4, 0.5)


def _control(name: str, action: str, sign: str) -> ActionBinding:
    return rebindable(name, action, f"replay.button.{name}", button=True, listed=False, sign=sign)


class ListedMove(Struct, frozen=True):
    """A move, or the result; `at` is how many events lead up to it."""

    at: int
    label: Phrase
    who: str = ""
    verdict: Verdict | None = None
    mistake: bool = False
    automatic: bool = False
    """The clock or autoplay made it for a person."""
    brief: Phrase | None = None
    """For where the label does not fit."""


class MoveList(RowList[ListedMove], can_focus=False):
    def heading(self) -> tuple[str, str]:
        return self.look.words("replay.moves"), ""

    def lay_out(self, row: ListedMove, room: int) -> Content:
        mark = Content()
        if row.automatic:
            mark = styled(self.look.words("replay.automatic"), "$text-muted")
        elif row.verdict and row.verdict.missed:
            mark = styled(self.look.words(f"replay.missed.{row.verdict.missed}"), "bold $error")
        elif row.verdict and row.mistake:
            mark = styled(f"✗ −{cost_in_words(row.verdict)}", "bold $error")
        elif row.verdict and not row.verdict.cost:
            mark = styled("✓", "bold $success")
        label = styled(self.look.words(row.label))
        names = min(max(width(other.who) for other in self.rows), room * 2 // 5)
        who = styled(row.who, "$text-muted", names) + " " if row.who else Content()
        if row.brief and (who + label + mark).cell_length >= room:
            label = styled(self.look.words(row.brief))
        if row.who and mark and (who + label + mark).cell_length >= room:
            who = who.rstrip() + " "
        return spread(room, who + label, mark)


class ReplayScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        _control("previous_hand", "other_hand(False)", "◂◂"),
        _control("to_start", "step(-999)", "|◂"),
        _control("step_back", "step(-1)", "◂"),
        rebindable("autoplay", button=True),
        _control("step_on", "step(1)", "▸"),
        _control("to_end", "step(999)", "▸|"),
        _control("next_hand", "other_hand(True)", "▸▸"),
        rebindable("show_hand"),
        rebindable("what_if"),
        rebindable("solve"),
        rebindable("keep"),
        rebindable("practise"),
        rebindable("note"),
        rebindable("star"),
        rebindable("share"),
        rebindable("reveal"),
        rebindable("speed"),
    ]

    place = "replay"
    stop = var(0, init=False)
    """Which of the places to stop at is on show."""
    reveal = var(False, init=False)

    def __init__(self, hands: Hands, move: int = 0) -> None:
        super().__init__()
        self._hands = hands
        self.felt: Felt[Any, Any] | None = None
        self.moves = MoveList()
        self._no_hand = Static(id="no-hand")
        self._stage = Container(self._no_hand, id="stage")
        self._chances = Picture(self._draw_chances, id="chances")
        self._record: HandRecord | None = None
        self._round: GameRound[Any] | None = None
        self._stops, self._first_stop = [0], move
        self._values, self._remark, self._remarked = Pad(), Static(id="remark"), ""
        self._review_made = Review(())
        self._trial: WhatIf | None = None
        """While there is one, `_round` is the hand as it would have gone."""
        self._solution: Phrase | None = None
        self._speed = 0
        self._timer: Timer | None = None

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self._stage, Vertical(self.moves, self._chances, id="side"))
        yield from (self._remark, self._values)
        yield Buttons().data_bind(HasActions.available_actions)

    def relabel(self) -> None:
        words = self.look.words
        table = _table_name(self._record, words) if self._record else ""
        self.title = words("replay.title", table=table)
        self._no_hand.update(prose(words("replay.faulty")))
        self.watch_stop()

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        if action == "solve":
            return self._record is not None and self._record.game.solves
        if action == "keep":
            return self._record is not None and not (self._hands.id or self._hands.secret)
        if action == "what_if":
            return self._decision is not None or Phrase("study.no_other_move")
        if action in ("practise", "share", "note", "star") and self._trial:
            return Phrase("study.in_what_if")
        if action in ("note", "star"):
            return self._hands.id is not None or Phrase("study.not_stored")
        if action == "practise" and self.stop >= len(self.moves.rows) - 1:
            return Phrase("replay.no_decision")
        if action == "show_hand":
            table = self.session.hall.table
            return bool(table and table.shared and self._hands.id)
        if action == "share":
            return self._record is not None and (self._hands.secret or True)
        return super().availability(action)

    def describe(self, action: AvailableAction) -> AvailableAction:
        labels = {
            "autoplay": Phrase("replay.pause" if self._timer else "replay.play"),
            "reveal": Phrase("replay.hide" if self.reveal else "replay.reveal"),
            "speed": Phrase("replay.speed", times=f"{SPEEDS[self._speed]:g}"),
        }
        if self._trial:
            labels |= {"what_if": Phrase("study.try_next"), "back": Phrase("study.real_hand")}
        return replace(action, label=labels.get(action.name, action.label))

    def validate_stop(self, stop: int) -> int:
        return max(0, min(stop, len(self._stops) - 1))

    def watch_stop(self) -> None:
        record, hand, felt, at = self._record, self._round, self.felt, self._stops[self.stop]
        self.status = self.look.words(self._hands.label), f"{self.stop + 1}/{len(self._stops)}"
        if felt and record and hand:
            place, move = next((n, m) for n, m in enumerate(self.moves.rows) if m.at >= at)
            view = hand.view(record.seat, at, reveal=self.reveal)
            felt.snapshot = static_snapshot(record.deal.rules, view, record.seats, record.names)
            felt.caption = self._comment(move) if move.at == at < len(hand.events) else None
            self.moves.highlighted = place
        if self._solution:
            self.workers.cancel_group(self, "study")
        self._solution = None
        self._show_values()
        self._show_remark()
        self._chances.refresh()
        self.refresh_actions()

    def watch_reveal(self) -> None:
        self.watch_stop()

    def on_mount(self) -> None:
        self._load()
        self.stop = self._first_stop

    def on_screen_suspend(self) -> None:
        self._pause()

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        if message.row.at in self._stops:
            self.action_step(self._stops.index(message.row.at) - self.stop)

    def action_step(self, stops: int) -> None:
        self._pause()
        self.stop += stops

    async def action_other_hand(self, later: bool) -> None:
        self._pause()
        if await asyncio.to_thread(self._hands.move, later):
            self._load()
        else:
            self.explain(Phrase("replay.last_hand" if later else "replay.first_hand"))

    def action_autoplay(self) -> None:
        if self._timer:
            self._pause()
        else:
            self.stop %= max(len(self._stops) - 1, 1)
            self._timer = self.set_interval(1.2 / SPEEDS[self._speed], self._play_on)
            self.refresh_actions()

    def action_speed(self) -> None:
        self._speed = (self._speed + 1) % len(SPEEDS)
        if self._timer:
            self._pause()
            self.action_autoplay()
        self.refresh_actions()

    def action_reveal(self) -> None:
        self.reveal = not self.reveal

    def action_back(self) -> None:
        if self._trial:
            self._end_trial()
        else:
            super().action_back()

    def action_what_if(self) -> None:
        """The best move that was not made; and at each press, the next best."""
        if (verdict := self._decision) and (record := self._record):
            made = record.game.bare_move(record.moves[verdict.index])
            others = [move for move, _ in verdict.values if move != made]
            after = others.index(self._trial.move) + 1 if self._trial else 0
            self.on_pad_pressed(Pad.Pressed(others[after % len(others)]))

    def on_pad_pressed(self, message: Pad.Pressed) -> None:
        verdict, record, move = self._decision, self._record, message.value
        if not (verdict and record and move in dict(verdict.values)):
            return
        self._pause()
        if move == record.game.bare_move(record.moves[verdict.index]):
            self._end_trial()
        else:
            in_background(self, "study", partial(self._try, record, verdict, move))

    async def action_keep(self) -> None:
        if self._record:
            added = await self.session.hall.ask(to.AddHand(self._record))
            self.explain(Phrase("study.kept" if added else "study.kept_already"))

    def action_solve(self) -> None:
        self._pause()
        if self._record:
            in_background(self, "study", partial(self._solve, self._record))

    def action_note(self) -> None:
        if (record := self._record) and (result := self._hands.id):
            ask_note(self, to.SaveNote(result, record.note, record.star), self._noted)

    def action_star(self) -> None:
        if (record := self._record) and (result := self._hands.id):
            toggle_star(self, to.SaveNote(result, record.note, record.star), self._noted)

    def action_practise(self) -> None:
        if self._record:
            self.request(nav.OpenPractice(to.Practise(self._record, self.stop)))

    async def action_show_hand(self) -> None:
        if table := self.session.hall.table:
            refusal = await table.send(ShowHand(self._hands.id))
            self.explain(refusal.lines[0] if refusal else Phrase("pace.you_show"))

    def action_share(self) -> None:
        if self._record:
            self.request(nav.Share(self._record, self._hands.id))

    def _play_on(self) -> None:
        self.stop += 1
        if self.stop == len(self._stops) - 1:
            self._pause()

    def _pause(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
            self.refresh_actions()

    def _load(self) -> None:
        self.workers.cancel_node(self)
        self._trial, self._review_made = None, Review(())
        self._chances.display = False
        self.set_reactive(ReplayScreen.stop, 0)
        try:
            self._record, self._round = record, hand = self._hands.current()
        except CardhallError as error:
            self._record, self._round, self._stops = None, None, [0]
            self.moves.set_rows([])
            self.app.post_message(nav.Report(error))
        else:
            self._lay_table(record, hand)
            in_background(self, "review", partial(self._review, record))
        self.set_class(self._round is None, "-no-hand")
        self.relabel()

    def _lay_table(self, record: HandRecord, hand: GameRound[Any]) -> None:
        felt = game_ui(record.game.name).felt()
        if type(felt) is not type(self.felt):
            self._stage.remove_children(Felt)
            self._stage.mount(felt)
            self.felt, felt.can_focus = felt, False
        view, words = hand.view(record.seat), self.look.words
        state = static_snapshot(record.deal.rules, view, record.seats, record.names).hand
        made = [(at, e.seat or 0) for at, e in enumerate(hand.events) if e.kind == "move"]
        moves = [
            ListedMove(
                at,
                record.game.describe(move),
                name_of(state, seat, words) * (hand.seats > 1),
                automatic=index in record.automatic,
                brief=record.game.briefly(move),
            )
            for index, ((at, seat), move) in enumerate(zip(made, hand.moves, strict=True))
        ]
        end = len(hand.events)
        self.moves.set_rows([*moves, ListedMove(end, summary_of(hand, record.seats))], 0)
        # After the last move, each card is a step: the dealer's drawing is worth watching.
        after = range(made[-1][0] + 2 if made else min(4, end), end - 1)
        self._stops = [*(move.at for move in moves), *after, end]

    async def _review(self, record: HandRecord) -> None:
        standard = self.session.archive.standard
        reviews = [await asyncio.to_thread(record.review, seat, standard) for seat in record.seats]
        verdicts = (verdict for review in reviews for verdict in review.verdicts)
        self._review_made = Review(sorted(verdicts, key=lambda verdict: verdict.index))
        self._show_review()

    def _show_review(self) -> None:
        steps, mistakes = list(self.moves.rows), self._review_made.mistakes
        for verdict in self._review_made.verdicts:
            step = steps[verdict.index]
            steps[verdict.index] = replace(step, verdict=verdict, mistake=verdict in mistakes)
        self.moves.set_rows(steps)
        self._chances.display = any(s.verdict and s.verdict.chance is not None for s in steps)
        self.watch_stop()

    def _comment(self, step: ListedMove) -> Caption:
        words, verdict = self.look.words, step.verdict
        said = Phrase(
            "replay.next_by" if step.who else "replay.next", who=step.who, move=step.label
        )
        if step.automatic:
            return Caption(words("replay.next_automatic", next=said))
        if verdict is None or self._record is None:
            return Caption(words(said))
        record, standard = self._record, self.session.archive.standard
        move = record.moves[verdict.index]
        said = verdict_in_words(record.game, move, verdict, step.mistake, standard)
        return Caption(words(said), warning=step.mistake)

    def _show_values(self) -> None:
        """Each move's value: ✓ marks the best, and ▸ the one on the felt."""
        record, trial, rows = self._record, self._trial, self.moves.rows
        here = rows[self.stop].verdict if self.stop < len(rows) else None
        verdict, words = trial.verdict if trial else here, self.look.words
        if record is None or verdict is None:
            self._values.keys = ()
            return
        made = trial.move if trial else record.game.bare_move(record.moves[verdict.index])
        self._values.keys = tuple(
            PadKey(
                move,
                "▸" * (move == made)
                + "✓" * (move == verdict.best)
                + words(record.game.briefly(move)),
                # A chance would run into the ranks before it.
                "· " * (verdict.chance is not None) + value_in_words(verdict, value),
                lit=move == made,
            )
            for move, value in verdict.values
        )

    def _show_remark(self) -> None:
        record, words = self._record, self.look.words
        said = self._solution or (self._trial and what_if_in_words(self._trial))
        note = f"{'★ ' * record.star}{record.note}" if record else ""
        if (text := words.sentence(said) if said else plain(note)) != self._remarked:
            self._remarked, self._remark.display = text, bool(text)
            self._remark.update(prose(text, "bold" if said else "italic"))

    @property
    def _decision(self) -> Verdict | None:
        """The player's that is on show, or their next; after the last, that one."""
        if self._trial:
            return self._trial.verdict
        choices = [v for v in self._review_made.verdicts if v.values[1:]]
        return next((v for v in choices if v.index >= self.stop), choices[-1] if choices else None)

    async def _try(self, record: HandRecord, verdict: Verdict, move: str) -> None:
        work = partial(what_if, record, self._review_made, verdict, move)
        self._trial = trial = await self.session.in_bulk(work)
        self._round, self._chances.display = trial.record.play(), False
        self._lay_table(trial.record, self._round)
        self.set_reactive(ReplayScreen.stop, len(self._stops) - 1)
        self.watch_stop()

    def _end_trial(self) -> None:
        self.workers.cancel_group(self, "study")
        if (trial := self._trial) and self._record:
            self._trial, self._round = None, self._record.play()
            self._lay_table(self._record, self._round)
            self.set_reactive(ReplayScreen.stop, trial.verdict.index)
            self._show_review()

    async def _solve(self, record: HandRecord) -> None:
        at, shown = self._stops[self.stop], self._trial.record if self._trial else record
        view = replace(shown, deal=shown.with_more_cards()).play().view(None, at, reveal=True)
        self.reveal, self._solution = True, Phrase("app.thinking")
        self._show_remark()
        try:
            self._solution = await self.session.in_bulk(partial(record.game.solve, view))
        except CardhallError as error:
            self._solution = Phrase("files.reason", reason=error.reasons[0])
        self._show_remark()

    def _noted(self, saved: to.SaveNote) -> None:
        if self._record and saved.result == self._hands.id:
            self._record = replace(self._record, note=saved.note, star=saved.star)
            self._show_remark()

    def _draw_chances(self, canvas: Canvas, picture: Picture) -> None:
        look = picture.look
        steps = [
            step for step in self.moves.rows if step.verdict and step.verdict.kind == "estimate"
        ]
        verdicts: list[Verdict] = [step.verdict for step in steps if step.verdict]
        inside = picture.panel(canvas, look.words("replay.chances"))
        at = self._stops[self.stop]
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
    """The name that the table had then; or a built-in preset's present one, translated."""
    rules = record.deal.rules
    preset = Presets().load(record.preset) if record.preset in Presets.built_in() else None
    return preset.text("name", words) if preset and same_play(preset.rules, rules) else rules.name
